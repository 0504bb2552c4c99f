"""Symmetry breaking, for a statement whose atoms all say whether a set belongs to an unknown system.

A *move* renames the possible sets of every unknown at once: a swap exchanges two points, and a flip turns some points
from inside each set to outside and back. If a move gives the very same formula, it takes models to models. So the
greatest model, in one fixed lexicographic order, is made no greater by any such move; and that may be asserted.
"""

from collections.abc import Callable
from functools import cached_property, partial

from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import (
    Literal,
    Truth,
    all_of,
    any_of,
    atoms,
    conjuncts,
    implies,
    negate,
    replace_atoms,
)
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.spaces.domains import membership
from shatterproof.kernel.core.spaces.systems import Membership, membership_of

Move = Callable[[int], int]
"""From the mask of a set to that of its image. Each move is its own inverse."""


class Symmetries:
    def __init__(self, statement: Truth, clauses: PlaistedGreenbaum) -> None:
        self._statement, self._clauses = statement, clauses
        self._alike: dict[int, set[int]] = {}
        self._flippable: set[int] = set()

    def swap(self, first: int, second: int) -> None:
        require(self.can_swap(first, second), "the statement is not symmetric in these points")
        self._lead(partial(_swapped, first, second))

    def flip(self, *points: int) -> None:
        kept = self._rebuilt is not None and all(map(self.can_flip, points))
        require(kept, "the statement is not symmetric in the sides of these points")
        flipped = sum(1 << point for point in set(points))
        self._lead(lambda mask: mask ^ flipped)

    def can_swap(self, first: int, second: int) -> bool:
        """Swaps that keep the formula, and link some points, together give every permutation of those points."""
        if second not in self._alike.get(first, ()) and self._keeps(partial(_swapped, first, second)):
            alike = self._alike.get(first, {first}) | self._alike.get(second, {second})
            self._alike.update(dict.fromkeys(alike, alike))
        return second in self._alike.get(first, ())

    def can_flip(self, point: int) -> bool:
        if point not in self._flippable and self._keeps(lambda mask: mask ^ 1 << point):
            self._flippable.add(point)
        return point in self._flippable

    def _keeps(self, move: Move) -> bool:
        return self._rebuilt is not None and replace_atoms(self._statement, partial(_image, move)) is self._rebuilt

    @cached_property
    def _rebuilt(self) -> Truth | None:
        """The statement as `replace_atoms` gives it back, if all its atoms are memberships."""
        only_memberships = all(isinstance(atom.meaning, Membership) for atom in atoms(self._statement))
        return replace_atoms(self._statement, lambda atom: atom) if only_memberships else None

    def _lead(self, move: Move) -> None:
        """Assert that at the first atom where the model and its image differ, the model has the set."""
        tied: Truth = True
        for atom in self._compared:
            image = _image(move, atom)
            if membership_of(atom).index < membership_of(image).index:
                own, other = self._clauses.value(atom), self._clauses.value(image)
                self._clauses.assume(any_of((negate(tied), own, negate(other))))
                tied = all_of((tied, implies(own, other)))

    @cached_property
    def _compared(self) -> list[Literal]:
        """The atoms, in order. One that the statement fixes has its image fixed alike, so they never differ there."""
        fixed = conjuncts(self._statement)
        free = (atom for atom in atoms(self._statement) if atom not in fixed and atom.negation not in fixed)
        return sorted(free, key=membership_of)


def _swapped(first: int, second: int, mask: int) -> int:
    return mask ^ (1 << first | 1 << second) if (mask >> first ^ mask >> second) & 1 else mask


def _image(move: Move, atom: Literal) -> Literal:
    return membership(membership_of(atom).name, move(membership_of(atom).index))
