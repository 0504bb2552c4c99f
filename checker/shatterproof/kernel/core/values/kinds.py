"""What a value is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import TypeAlias

from flint import fmpq

from shatterproof.kernel.core.algebra.polynomials import Poly, variable
from shatterproof.kernel.core.logic.circuit import Key, Literal, Truth, any_of


class Kind(StrEnum):
    """The values are the words for error messages."""

    FORMULA = "a formula"
    NUMBER = "a number"
    TEXT = "a text"
    POINT = "a point"
    LIST = "a list"
    SET = "a set"
    SYSTEM = "a set system"
    FAMILY = "a family"
    GRAPH = "a graph"
    FUNCTION = "a function"


class Structure:
    """A collection, a family, a graph or a function."""

    kind: Kind

    @property
    def exact(self) -> bool:
        """Whether Python's `==` and hash on this are the language's equality."""
        return False

    @property
    def term(self) -> str | None:
        """A term for it in the claim language, if that is not made by listing its items."""
        return None

    def parts(self) -> Iterable[Value]:
        """The values that it is made of, as far as they may be open.

        A class that does not name them counts as depending on a variable, and so is never taken for a closed value.
        """
        return (variable("<unnamed parts>").term,)

    def order_key(self, key_of: Callable[[Value], Key]) -> Key:
        """A description by content, from those of its parts."""
        return self.kind.name, tuple(map(key_of, self.parts()))


class Cases:
    """A value that depends on open atoms, as a table of cases of which exactly one applies."""

    def __init__(self, table: Sequence[Entry]) -> None:
        self.values: Sequence[Value] = [value for value, _ in table]
        self.truths = [truth for _, truth in table]

    def among(self, start: int, stop: int) -> Truth:
        """Whether the case is one of those from `start` up to, but not including, `stop`."""
        return any_of(self.truths[start:stop])

    def table(self) -> list[Entry]:
        return [(value, self.among(index, index + 1)) for index, value in enumerate(self.values)]


Number: TypeAlias = int | fmpq | float | Poly
Value: TypeAlias = bool | Literal | int | fmpq | float | Poly | str | tuple["Value", ...] | Structure | Cases
"""A truth, a number, a text, a point, a structure, or a table of cases."""
Entry: TypeAlias = tuple[Value, Truth]
"""A value, and the truth that it counts."""
