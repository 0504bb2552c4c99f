"""How the words and signs of the claim language are written in mathematics."""

import re

from shatterproof.present.prose.boxes import Glyphs, Role, Row, Scripted, bracketed

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
GREEK = dict(zip(_GREEK.split(), "αβγδϵζηθικλμνξπρστϕχψω", strict=True)) | {"eps": "ε"}
BRACKETS = {"(": ")", "[": "]", "{": "}"}
ENCLOSING = {"abs": ("|", "|"), "floor": ("⌊", "⌋"), "ceil": ("⌈", "⌉"), "norm": ("‖", "‖")}
FUNCTIONS = {"exp", "ln", "log2", "sin", "cos", "sign", "max", "min"}
"""A factor before one of these needs no sign."""
LARGE = {"sum": Glyphs("prefix", "∑"), "prod": Glyphs("prefix", "∏")}
AVERAGES = {"prob": Glyphs("name", "Pr"), "expect": Glyphs("name", "𝔼")}


def _signs(role: Role, written: dict[str, str]) -> dict[str, Glyphs]:
    return {text: Glyphs(role, sign) for typed, sign in written.items() for text in (typed, sign)}


_WORDS = "and or not where for let recursive family mod if then else"
BETWEEN = {
    **_signs("relation", {"<=": "≤", ">=": "≥", "!=": "≠", "==": "=", "<": "<", ">": ">", ":": ":", "->": "→"}),
    **_signs("relation", {"in": "∈", "not in": "∉", "implies": "⇒", "iff": "⇔", "⊆": "⊆", "⊂": "⊂", "≈": "≈"}),
    **_signs("relation", {"⊊": "⊂", "⊇": "⊇", "⊃": "⊃", "⊋": "⊃"}),
    **_signs("operator", {"&": "∩", "|": "∪", "\\": "∖", "×": "×"}),
    **_signs("prefix", {"forall": "∀", "exists": "∃"}),
    **_signs("comma", {",": ",", ";": ";"}),
    **_signs("word", {word: word for word in _WORDS.split()}),
}
"""All that stands between terms."""


def name(text: str, primes: int = 0) -> Row:
    """A letter is slanted, with its digits or what follows `_` as a subscript. A longer name is upright."""
    below: Row = ()
    parts = re.fullmatch(r"([^\W\d_]+)(?:(\d+)|_(\d+|[^\W_]))", text)
    if parts and (len(parts[1]) == 1 or parts[1] in GREEK or text == "log2"):
        text, index = parts[1], parts[2] or parts[3]
        below = (Glyphs("number" if index.isdigit() else "variable", index),)
    text = "∞" if text == "inf" else GREEK.get(text, text)
    base = (Glyphs("variable" if len(text) == 1 and text.isalpha() else "name", text),)
    return (Scripted(base, below, (Glyphs("name", "′"),) * primes),) if below or primes else base


def number(text: str) -> Row:
    digits, _, exponent = text.lower().replace("...", "…").partition("e")
    if not exponent:
        return (Glyphs("number", digits),)
    above = (Glyphs("prefix", "−"),) * exponent.startswith("-") + number(exponent.lstrip("+-").lstrip("0") or "0")
    power = Scripted(number("10"), (), above)
    return (power,) if digits == "1" else (Glyphs("number", digits), Glyphs("operator", "×"), power)


def whole_numbers(first: Row, last: Row) -> Row:
    """The set `first..last`."""
    low, high, dots = _whole(first), _whole(last), name("…")
    if last == name("inf"):
        second = (*first, Glyphs("operator", "+"), *number("1")) if low is None else number(str(low + 1))
        items = [first, second, dots]
    elif low is not None and high is not None and 0 <= high - low <= 2:
        items = [number(str(item)) for item in range(low, high + 1)]
    else:
        items = [first, dots, last]
    return bracketed(tuple(box for item in items for box in (BETWEEN[","], *item))[1:], "{", "}")


def _whole(row: Row) -> int | None:
    match row:
        case (Glyphs("number", digits),) if digits.isdecimal() and len(digits) < 10:
            return int(digits)
    return None
