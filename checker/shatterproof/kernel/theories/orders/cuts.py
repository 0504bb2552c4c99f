"""A family whose members compare keys of the point with thresholds, read as a formula over cuts of linear orders."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, collect, spelling
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, atoms, negate
from shatterproof.kernel.core.signs.atoms import polynomial_of, sign_atoms
from shatterproof.kernel.core.spaces.families import Branch, Family, numbered
from shatterproof.kernel.core.values.comparison import is_defined

_MOST_CUTS = 64


@dataclass(frozen=True)
class KeyCut:
    """The points with `key > threshold` if it is strict, and otherwise those with `key >= threshold`.

    The key is a function of the point alone, and the threshold of the parameters alone. So if points are sorted by the
    key, with ties in any order, the cut is a final segment.
    """

    key: Poly
    threshold: Term
    strict: bool


class KeyCuts:
    """The cuts of all the branches of a family."""

    def __init__(self, family: Family) -> None:
        self.of: dict[Literal, KeyCut] = {}
        """For each atom that mentions the point. It says that the point is in a strict cut, or not in a weak one."""
        point, parameters = frozenset(family.point), frozenset(numbered("t", family.arity))
        for atom in atoms(*(branch.member for branch in family.branches)):
            if not (term := polynomial_of(atom)).variables <= parameters:
                require(len(self.of) < _MOST_CUTS, "the family has too many comparisons")
                require(term.plain or is_defined(term) is True, "a comparison may have no value")
                own = collect({m: c for m, c in term.terms.items() if any(s.variables - parameters for s in m)})
                if not (isinstance(own, Poly) and own.variables <= point):
                    raise Rejected("a comparison does not separate the point from the parameters")
                scale, key = own.primitive
                self.of[atom] = KeyCut(key, (own - term) * ratio(1, scale), bool(scale > 0))
        self.keys = sorted({cut.key for cut in self.of.values()}, key=spelling)

    def in_branch(self, branch: Branch) -> list[KeyCut]:
        return [self.of[atom] for atom in atoms(branch.member) if atom in self.of]

    def nestings(self, branch: Branch) -> Iterator[tuple[Truth, KeyCut, KeyCut]]:
        """Conditions under which one cut lies within another, as far as the branch itself compares thresholds."""
        mentioned = set(atoms(branch.allowed, branch.member))
        for inner, outer in permutations(self.in_branch(branch), 2):
            if inner.key == outer.key:
                higher, lower = sign_atoms(inner.threshold - outer.threshold)
                if isinstance(higher, bool) or higher in mentioned or lower in mentioned:
                    yield negate(lower) if inner.strict or not outer.strict else higher, inner, outer
