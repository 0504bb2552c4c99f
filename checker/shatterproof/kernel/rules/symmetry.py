"""Breaking the symmetry between the points of an unknown system.

If swapping two points leaves a formula as it is, the formula has a model that the swap does not make greater. The
greatest model, in one fixed lexicographic order, serves for all swaps at once.
"""

from functools import cached_property, partial

from shatterproof.kernel.errors import require
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, any_of, atoms, implies, negate, replace_atoms
from shatterproof.kernel.logic.clauses import Clauses
from shatterproof.kernel.spaces.domains import membership
from shatterproof.kernel.spaces.systems import Membership


class Symmetries:
    def __init__(self, formula: Truth) -> None:
        self._formula = formula
        self._alike: dict[int, set[int]] = {}

    def has(self, first: int, second: int) -> bool:
        """Swaps that keep the formula, and link some points, together give every permutation of those points."""
        if second not in self._alike.get(first, ()):
            swap = partial(_swapped, first, second)
            if self._rebuilt is None or replace_atoms(self._formula, swap) is not self._rebuilt:
                return False
            alike = self._alike.get(first, {first}) | self._alike.get(second, {second})
            self._alike.update(dict.fromkeys(alike, alike))
        return True

    def break_in(self, clauses: Clauses, first: int, second: int) -> None:
        """Assume that at the first atom where a model and its image differ, the model has the value true."""
        require(self.has(first, second), "the statement is not symmetric in these points")
        tied: Truth = True
        for atom in sorted(atoms(self._formula), key=lambda atom: (atom.meaning.name, atom.meaning.index)):
            image = _swapped(first, second, atom)
            if atom.meaning.index < image.meaning.index:
                own, other = clauses.value(atom), clauses.value(image)
                clauses.assume(any_of((negate(tied), own, negate(other))))
                tied = all_of((tied, implies(own, other)))

    @cached_property
    def _rebuilt(self) -> Truth | None:
        """The formula as `replace_atoms` gives it back, if all its atoms are memberships."""
        only_memberships = all(isinstance(atom.meaning, Membership) for atom in atoms(self._formula))
        return replace_atoms(self._formula, lambda atom: atom) if only_memberships else None


def _swapped(first: int, second: int, atom: Bit) -> Bit:
    """The atom for the same set with two points exchanged."""
    mask, both = atom.meaning.index, 1 << first | 1 << second
    return membership(atom.meaning.name, mask if mask & both in (0, both) else mask ^ both)
