"""What to tell a user whose text is refused. Nothing here decides what is accepted, or what it means."""

import re
from difflib import get_close_matches

from lark import Token, UnexpectedToken

from shatterproof.language.errors import InputError
from shatterproof.language.habits import BUILDER, instead
from shatterproof.language.source import Source
from shatterproof.language.syntax import AGGREGATES

_CHARACTERS = {
    "%": "write `mod` for a remainder",
    "!": "write `factorial(n)`, or `not` for negation",
    "'": 'text goes in straight double quotes, as in "iris.csv"',
    "“": 'text goes in straight double quotes, as in "iris.csv"',
    '"': "this quote is never closed",
    ";": "put each statement on a line of its own",
    "`": "remove the code fence",
    "–": "write `-` for a minus",
    ".": "write a decimal as `1.0` and a range as `1..5`",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ENDS_A_TERM = {"NUMBER", "NAME", "RPAR", "RSQB"}
_OPENING_WORDS = ("claim", "refute", "let", "family", "forall", "exists", "not")
_TITLE = re.compile(r"[A-Z][a-z]+( [\w,'-]+)+[.:]?")
_IF = "write `if CONDITION then A else B`, with all three parts"
_AMBIGUOUS = {"log": "`log` has two readings: say `ln` or `log2`", "lg": "`lg` has two readings: say `log2`"}


def unexpected_character(source: Source, offset: int) -> str:
    mend = instead(source, offset) or _CHARACTERS.get(source.text[offset], "")
    return f"unexpected character {source.text[offset]!r}{mend and ': '}{mend}"


def unknown_name(name: str, known: list[str], defining: str, source: Source, offset: int) -> str:
    if name == defining:
        return f"`{name}` is used in its own definition: write `let recursive {name}(...) = ...`"
    if (bare := name.partition(".")[2]) in known:
        return f"`{bare[:80]}` is not a standard name, or has another meaning here; write it without `standard.`"
    if name in _AMBIGUOUS:
        return _AMBIGUOUS[name]
    if name in AGGREGATES:
        return f"`{name}` needs a variable, as in `{name}(i in 1..5: ...)`"
    if mend := instead(source, offset):
        return f"unknown name `{name[:80]}`: {mend}"
    close = get_close_matches(name.lower()[:80], sorted(known), 1, 0.7)
    mend = f"did you mean `{close[0]}`?" if close else "bind it with `forall`, or define it above with `let`"
    return f"unknown name `{name[:80]}`: {mend}"


def unknown_claim(name: str, known: list[str], own: str) -> str:
    if name == own:
        return f"`{name}` cannot build on itself"
    close = get_close_matches(name[:80], known, 1, 0.7)
    mend = f"did you mean `{close[0]}`?" if close else "`by` names claims above this one, or in a `--using` file"
    return f"there is no earlier claim `{name[:80]}`: {mend}"


def misplaced(
    source: Source, error: UnexpectedToken, last: Token | None, opened: list[Token], unfinished: Token | None
) -> InputError:
    """`last` is the token before the one at fault. There the brackets `opened` are open, and an `if` `unfinished`."""
    token = error.token
    if unfinished and (token.type in ("$END", "THEN", "ELSE") or token in (*_CLOSERS.values(), ",")):
        return InputError(_IF, source.place(unfinished.start_pos or 0))
    if token.type == "$END":
        if opened:
            return InputError(f"this `{opened[-1]}` is never closed", source.place(opened[-1].start_pos or 0))
        wanted = "`:` and a body" if "COLON" in error.expected else "more"
        message = f"the statement ends where {wanted} should follow (indent a line to continue a statement)"
        return InputError(message, source.place(last.end_pos or 0 if last else 0))
    mend = ""
    before = instead(source, last.start_pos or 0) if last and last.type == "NAME" and len(last) > 2 else ""
    if habit := instead(source, token.start_pos or 0) or before:
        mend = habit
    elif last is None and token.type in ("AND", "OR", "IMPLIES", "IFF", "FOR", "WHERE"):
        mend = "indent a line to continue the statement above it"
    elif token.type in ("THEN", "ELSE") or last == "if":
        mend = _IF
    elif last and last.type == "BY":
        mend = "the name of an earlier claim should stand here"
    elif last and last != last.lower() and last.lower() in _OPENING_WORDS:
        mend = f"write `{last.lower()}` in lower case"
    elif _TITLE.fullmatch(source.excerpt()):
        mend = "put `#` before a title or a comment"
    elif last and last.type in _ENDS_A_TERM and token.type in ("NAME", "NUMBER", "LPAR") and "TIMES" in error.expected:
        mend = f"write `{last}*{token}` for a product"
    elif token.type in ("RELATION", "EQ", "AND", "OR", "NOT", "FORALL", "EXISTS") and opened and opened[-1] == "(":
        mend = "a formula used as an argument needs brackets of its own"
    elif token in _CLOSERS.values() and opened and token != _CLOSERS[opened[-1]]:
        mend = f"the open bracket needs `{_CLOSERS[opened[-1]]}`"
    elif token.type == "COLON" and opened and opened[-1] == "{":
        mend = BUILDER
    elif "COLON" in error.expected and len(error.expected) < 5:
        mend = "`:` should come first"
    elif error.expected <= {"IN", "NAME", "EQ", "LPAR", "LBRACE"}:
        spelled = {"IN": "`in`", "NAME": "a name", "EQ": "`=`", "LPAR": "`(`", "LBRACE": "`{`"}
        mend = " or ".join(sorted(spelled[name] for name in error.expected)) + " should stand here"
    return InputError(f"unexpected `{token[:40]}`{mend and ': '}{mend}", source.place(token.start_pos or 0))
