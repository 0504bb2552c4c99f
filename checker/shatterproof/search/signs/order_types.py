"""The theory of order types: for atoms that are affine in two functions of the point, or polynomials on the line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from shatterproof.kernel.api import Family, Poly, Term, balanced, coefficients, degree, sign_atoms, symbols_of
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.nnf import literals_of, signed
from shatterproof.search.prover import Work
from shatterproof.search.sat.solver import Solver
from shatterproof.search.signs.decomposition import Vector, at_point, axes_of, member_atoms, slopes
from shatterproof.search.signs.labellings import Labellings
from shatterproof.search.signs.plane import Plane
from shatterproof.search.signs.real_arithmetic import factors_of

_HIGHEST_DEGREE = {1: 4, 2: 1}


def _fits(family: Family, h: Poly) -> bool:
    """Whether h is affine in the plane, or of low degree on the line."""
    polynomial = not any(symbol.function and not symbol.variables.isdisjoint(family.point) for symbol in h.symbols)
    return polynomial and 0 < degree(h, family.point) <= _HIGHEST_DEGREE.get(family.dimension, 0)


def sort_keys(family: Family) -> list[Term | None]:
    """The orders in which the theory applies.

    None is along a generic direction, so that no points tie. The other is by the first of two functions in which all
    atoms are affine: ties cost time, but the atoms' coefficients show.
    """
    strictly = [None] if any(_fits(family, h) for h in member_atoms(family)) else []
    return [*strictly, *(axis for axis in axes_of(family)[:1] if not any(s.function for s in symbols_of(axis)))]


class OrderTypeTheory:
    """A second solver holds one member with all its identities, and is given the model's signs for the points."""

    def __init__(self, members: Labellings) -> None:
        self._members, self._smt = members, members.smt
        family, rows = members.family, members.rows
        self._sides = {signed(literal) for branch in family.branches for literal in literals_of(branch.member)}
        self._on_points: list[Term] = []
        self._identities: list[tuple[Poly, Sequence[int], IdentityLemma]] = []
        """Each with its atom, and the points at which that atom must alternate in sign for it to tell anything."""
        self._clauses = members.template()
        if members.slope is not None and family.dimension == 1:
            self._assume_sorted([row[0] for row in rows])
            self._identities = [
                i for h in member_atoms(family) if _fits(family, h) for i in _on_the_line(family, h, rows)
            ]
        else:
            self._in_the_plane(family, rows, members.slope)
        for _, _, lemma in self._identities:
            self._clauses.assume(balanced(lemma.terms, self._clauses))
        self._solver = Solver(self._clauses.flush())

    def _assume_sorted(self, keys: Sequence[Term]) -> None:
        for before, after in combinations(keys, 2):
            self._clauses.assume(sign_atoms(after - before)[0])

    def _in_the_plane(self, family: Family, rows: Sequence[Vector], slope: Term | None) -> None:
        x, y = axes_of(family) if slope is None else (symbol.term for symbol in family.point)
        plane = Plane([(at_point(x, row), at_point(y, row)) for row in rows], slope or 0)
        for lemma in (*plane.relations(), *(plane.tie_relations() if slope is None else ())):
            self._smt.add(lemma)
        self._on_points = [*plane.orientations.values(), *(plane.differences() if slope is None else ())]
        self._assume_sorted([] if slope is None else plane.keys)
        for h in member_atoms(family):
            if slope is None or _fits(family, h):
                values, coefficients = [at_point(h, row) for row in rows], slopes(family, h, (x, y))
                for chosen, lemma in plane.of_triples(values, coefficients):
                    self._identities.append((h, () if slope is None else chosen, lemma))
                self._identities += [(h, (), lemma) for lemma in plane.of_pairs(values, coefficients) if slope is None]

    def impossible(self, masks: Iterable[int]) -> Iterator[int]:
        numbers, holds = self._clauses.numbers, self._smt.holds
        atoms = (atom for term in self._on_points for atom in sign_atoms(term) if atom in numbers)
        signs = [numbers[atom] if holds(atom) else -numbers[atom] for atom in atoms]
        for mask in masks:
            if self._solver.solve(None, signs + self._members.assumptions(self._clauses, mask)) is False:
                yield mask

    def add(self, mask: int) -> Work[None]:
        return self._members.add(mask, self._relevant_to(mask))

    def _relevant_to(self, mask: int) -> Iterator[IdentityLemma]:
        """The identities whose atom can alternate in sign as the labelling would have it."""
        for h, chosen, lemma in self._identities:
            asked = h in self._sides, -h in self._sides
            if any(all(asked[(k + start + (mask >> i & 1)) % 2] for k, i in enumerate(chosen)) for start in (0, 1)):
                yield lemma


def _on_the_line(
    family: Family, h: Poly, rows: Sequence[Vector]
) -> Iterator[tuple[Poly, Sequence[int], IdentityLemma]]:
    """The divided difference of a polynomial, over one point more than its degree, is its leading coefficient."""
    order = degree(h, family.point)
    scale, factors = factors_of(coefficients(h, family.point)[family.point * order])
    values = [at_point(h, row) for row in rows]
    for chosen in combinations(range(len(rows)), order + 1):
        gaps = {(i, j): rows[j][0] - rows[i][0] for i, j in combinations(chosen, 2)}
        terms = [
            ((-1) ** (order - position), [values[i], *(gap for pair, gap in gaps.items() if i not in pair)])
            for position, i in enumerate(chosen)
        ]
        yield h, chosen, identity([*terms, (-scale, [*factors, *gaps.values()])])
