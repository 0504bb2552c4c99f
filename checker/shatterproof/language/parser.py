"""One statement to a parse tree, or a message that says what to type instead."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from shatterproof.language import limits
from shatterproof.language.errors import InputError
from shatterproof.language.source import Source

# Each symbol is read as if its spelling had been typed.
_SYMBOLS = {
    **{"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "∩": "&", "∪": "|", "∞": "inf"},
    **{"∀": "forall", "∃": "exists", "∈": "in", "¬": "not", "∧": "and", "∨": "or", "⇒": "implies", "⇔": "iff"},
}
_MENDS = {
    "%": "write `mod` for a remainder",
    "!": "write `factorial(n)`, or `not` for negation",
    "'": 'text goes in straight double quotes, as in "iris.csv"',
    "“": 'text goes in straight double quotes, as in "iris.csv"',
    '"': "this quote is never closed",
    ";": "put each statement on a line of its own",
    "–": "write `-` for a minus",
    ".": "write a decimal as `1.0` and a range as `1..5`",
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ENDS_A_TERM = {"NUMBER", "NAME", "RPAR", "RSQB"}


@cache
def _grammar() -> Lark:
    text = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", propagate_positions=True)


@lru_cache(maxsize=64)
def parse(source: Source) -> Tree[Token]:
    if len(source.text) > limits.STATEMENT_CHARACTERS:
        limit = f"{limits.STATEMENT_CHARACTERS:,}"
        raise InputError(f"a statement may have {limit} characters; read data from a file", source.place(0))
    parser = _grammar().parse_interactive()
    opened: list[Token] = []
    last = None
    try:
        for token in _tokens(source):
            if token in _CLOSERS:
                opened.append(token)
                if len(opened) > limits.NESTING:
                    raise InputError(f"brackets may nest {limits.NESTING} deep", source.place(token.start_pos or 0))
            parser.feed_token(token)
            if token in _CLOSERS.values():
                opened.pop()
            last = token
        tree: Tree[Token] = parser.feed_eof(last)  # type: ignore[no-untyped-call]
    except UnexpectedToken as error:
        raise _misplaced(source, error, last, opened) from None
    return tree


def _tokens(source: Source) -> Iterator[Token]:
    """The tokens of the statement, with each mathematical symbol standing for its spelling."""
    offset = 0
    for piece in re.findall(rf'(?:"[^"\n]*"|#[^\n]*|[^{"".join(_SYMBOLS)}])++|.', source.text, re.DOTALL):
        try:
            for token in _grammar().lex(_SYMBOLS.get(piece, piece)):
                token.start_pos = offset + (token.start_pos or 0)
                token.end_pos = offset + min(token.end_pos or 0, len(piece))
                yield token
        except UnexpectedCharacters as error:
            mend = f": {_MENDS[error.char]}" if error.char in _MENDS else ""
            place = source.place(offset + (error.pos_in_stream or 0))
            raise InputError(f"unexpected character {error.char!r}{mend}", place) from None
        offset += len(piece)


def _misplaced(source: Source, error: UnexpectedToken, last: Token | None, opened: list[Token]) -> InputError:
    token = error.token
    if token.type == "$END":
        if opened:
            return InputError(f"this `{opened[-1]}` is never closed", source.place(opened[-1].start_pos or 0))
        wanted = "`:` and a body" if "COLON" in error.expected else "more"
        message = f"the statement ends where {wanted} should follow (indent a line to continue a statement)"
        return InputError(message, source.place(last.end_pos or 0 if last else 0))
    mend = ""
    if last is None and token.type in ("AND", "OR", "IMPLIES", "IFF", "FOR", "WHERE"):
        mend = "indent a line to continue the statement above it"
    elif last and last.type in _ENDS_A_TERM and token.type in ("NAME", "NUMBER", "LPAR") and "TIMES" in error.expected:
        mend = f"write `{last}*{token}` for a product"
    elif token.type in ("RELATION", "EQ", "AND", "OR", "NOT", "FORALL", "EXISTS") and opened and opened[-1] == "(":
        mend = "a formula used as an argument needs brackets of its own"
    elif token in _CLOSERS.values() and opened and token != _CLOSERS[opened[-1]]:
        mend = f"the open bracket needs `{_CLOSERS[opened[-1]]}`"
    elif token.type == "COLON" and opened and opened[-1] == "{":
        mend = "write `set(x in D where C: TERM)`, or begin the statement with `family NAME =`"
    elif "COLON" in error.expected and len(error.expected) < 5:
        mend = "`:` should come first"
    elif error.expected <= {"IN", "NAME", "EQ", "LPAR", "LBRACE"}:
        spelled = {"IN": "`in`", "NAME": "a name", "EQ": "`=`", "LPAR": "`(`", "LBRACE": "`{`"}
        mend = " or ".join(sorted(spelled[name] for name in error.expected)) + " should stand here"
    return InputError(f"unexpected `{token[:40]}`{mend and ': '}{mend}", source.place(token.start_pos or 0))
