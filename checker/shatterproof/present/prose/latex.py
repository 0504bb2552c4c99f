"""Text and formulas for pdflatex, in ASCII and with no package."""

import re
import unicodedata
from collections.abc import Iterator

from shatterproof.present.prose.words import pieces

_TEXT = {
    **{character: f"\\{character}" for character in "#$%&{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "_": r"\_"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}", "`": "{`}"},
    **{"[": "{[}", "]": "{]}", "-": "-{}", "ß": r"\ss{}", "ø": r"\o{}", "ł": r"\l{}", "–": "--", "—": "---", "’": "'"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030b\u030c\u0327\u030a", "`'^~\"Hvcr", strict=True))
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_SYMBOLS = {
    **{letter: f"\\{name} " for letter, name in zip("αβγδεζηθικλμνξπρστφχψω", _GREEK.split(), strict=True)},
    **{"≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "−": "-", "×": r"\times ", "∞": r"\infty "},
    **{"∀": r"\forall ", "∃": r"\exists ", "∈": r"\in "},
}
_MATH = {
    **_SYMBOLS,
    **{name: f"\\{name} " for name in [*_GREEK.split(), "forall", "exists", "in", "ln", "exp", "sin", "min", "max"]},
    **{
        word: rf"\mathrel{{\mathrm{{{word}}}}}" for word in ("and", "or", "not", "where", "for", "let", "family", "mod")
    },
    **{
        "<=": r"\le ",
        ">=": r"\ge ",
        "!=": r"\ne ",
        "==": "=",
        "*": r"\cdot ",
        "...": r"\ldots ",
        "..": r"\mathbin{..}",
    },
    **{"inf": r"\infty ", "eps": r"\varepsilon ", "log2": r"\log_2 ", "implies": r"\Rightarrow "},
    **{"iff": r"\Leftrightarrow ", "&": r"\cap ", "|": r"\cup ", "\\": r"\setminus ", "{": r"\{", "}": r"\}"},
    **{",": r",\allowbreak ", "'": r"{{}^\prime}"},
    **{character: character for character in "+-/=<>()[]:;."},
}
_TOKEN = re.compile(r'"[^"]*"|\d+(?:\.\d+)?(?:e[-+]?\d+)?|\w+|\*\*|[<>!=]=|\.\.\.?|\S')


def escaped(text: str) -> str:
    return "".join(map(_character, text))


def _character(character: str) -> str:
    if character in _TEXT or (character.isascii() and character.isprintable()):
        return _TEXT.get(character, character)
    if character in _SYMBOLS:
        return f"${_SYMBOLS[character]}$"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def typeset(sentence: str) -> str:
    return "".join(f"${mathematics(part)}$" if is_formula else escaped(part) for part, is_formula in pieces(sentence))


def mathematics(text: str) -> str:
    """Token by token, so that a formula that was cut short still compiles."""
    return "".join(_run(_TOKEN.findall(text)[::-1])) or "{}"


def _run(tokens: list[str]) -> Iterator[str]:
    """Tokens are taken from the end of the list."""
    while tokens:
        token = tokens.pop()
        yield f"^{{{''.join(_run(_exponent(tokens)))}}}" if token in ("^", "**") else _token(token)


def _exponent(tokens: list[str]) -> list[str]:
    """Take a sign, an operand with its arguments and indices, and any further powers."""
    taken: list[str] = []
    depth = 0
    while tokens and (depth > 0 or not taken or taken[-1] in ("-", "^", "**") or tokens[-1] in ("(", "[", "^", "**")):
        taken.append(tokens.pop())
        depth += (taken[-1] in ("(", "[")) - (taken[-1] in (")", "]"))
    bracketed = taken[:1] == ["("] and taken[-1] == ")" and not {",", "^", "**"} & {*taken} and taken.count("(") == 1
    return (taken[1:-1] if bracketed else taken)[::-1]


def _token(token: str) -> str:
    if token in _MATH:
        return _MATH[token]
    if not token.isascii() or not re.fullmatch(r"[\w.+-]+", token):
        return rf"\mbox{{{escaped(token)}}}"
    if token.replace(".", "").isdigit():
        return token
    if indexed := re.fullmatch(r"([A-Za-z])(\d*)", token):
        return f"{{{indexed[1]}_{{{indexed[2]}}}}}" if indexed[2] else f"{token} "
    return rf"\mathrm{{{token.replace('_', _TEXT['_'])}}}"
