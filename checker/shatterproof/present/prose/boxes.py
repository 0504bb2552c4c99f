"""A formula as it is set on the page: a row of symbols, scripts and fractions. `formulas` makes these."""

import typing
from dataclasses import dataclass

Role = typing.Literal[
    "variable", "name", "number", "text", "word", "relation", "operator", "prefix", "comma", "open", "close", "space"
]
"""A `name` is upright, a `word` such as `and` has space around it, and `text` is whatever must stay as it is."""


@dataclass(frozen=True)
class Glyphs:
    role: Role
    text: str


@dataclass(frozen=True)
class Scripted:
    base: "Row"
    below: "Row" = ()
    above: "Row" = ()


@dataclass(frozen=True)
class Fraction:
    above: "Row"
    below: "Row"
    binomial: bool = False


@dataclass(frozen=True)
class Radical:
    body: "Row"


@dataclass(frozen=True)
class Tall:
    """Brackets that must grow with what they hold."""

    left: str
    body: "Row"
    right: str


Box = Glyphs | Scripted | Fraction | Radical | Tall
Row = tuple[Box, ...]


def bracketed(body: Row, left: str = "(", right: str = ")") -> Row:
    if right and any(isinstance(box, Fraction | Tall) for box in body):
        return (Tall(left, body, right),)
    return Glyphs("open", left), *body, *([Glyphs("close", right)] if right else [])


def may_break_after(box: Box) -> bool:
    return isinstance(box, Glyphs) and box.role in ("relation", "operator", "comma", "word")
