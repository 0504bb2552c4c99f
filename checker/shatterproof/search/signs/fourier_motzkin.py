"""Fourier-Motzkin elimination of the parameters of a separable family, which leaves conditions on the points.

Each monomial counts as a variable. The circuits, the least combinations of atoms in which the parameters cancel, are
found once for the family; each, taken at some points, is an identity that leaves a condition on those.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import combinations, product
from operator import or_
from typing import NamedTuple

from shatterproof.clock import ticking
from shatterproof.kernel.api import (
    Blocked,
    Branch,
    Family,
    Literal,
    Poly,
    Term,
    Truth,
    any_of,
    collect,
    negate,
    sign_atoms,
    sign_of,
    spelling,
    total,
    variables_of,
)
from shatterproof.search.circuits import positive_circuits
from shatterproof.search.identities import adding_up, identity
from shatterproof.search.nnf import literals_of, signed
from shatterproof.search.prover import Work
from shatterproof.search.signs.decomposition import Renaming, Vector, at_point, member_atoms, of_point
from shatterproof.search.signs.lemma_solver import LemmaSolver

_MOST_INSTANCES = 150_000
_LEMMAS_IN_A_SLICE = 1000


def _point_part(family: Family, h: Poly) -> Term:
    return collect({monomial: c for monomial, c in h.terms.items() if of_point(family, monomial)})


def features(family: Family) -> list[Poly]:
    """The functions of the point that atoms compare with parameters."""
    parts = (part for h in member_atoms(family) if (part := _point_part(family, h)) != h and isinstance(part, Poly))
    return sorted({Poly({m: c for m, c in part.terms.items() if m}).primitive[1] for part in parts}, key=spelling)


def _literal(term: Term, strict: bool) -> Truth:
    """That the term is positive, or if not `strict`, at least 0."""
    above, below = sign_atoms(term) if variables_of(term) else sign_of(term)
    return above if strict else negate(below)


class _Demand(NamedTuple):
    """A literal that the family may demand: of its constraint (`inside` is None), or for a point on one side."""

    literal: Literal
    inside: bool | None


def _circuits(family: Family, branch: Branch) -> list[dict[_Demand, int]]:
    """The least sets of demands whose parameters cancel, with positive weights."""
    demands = [_Demand(literal, None) for literal in literals_of(branch.allowed)]
    for literal in literals_of(branch.member):
        demands += [_Demand(literal, True), _Demand(literal.negation, False)]
    vectors = {d: {m: int(c) for m, c in signed(d.literal).terms.items() if not of_point(family, m)} for d in demands}
    return positive_circuits({demand: vector for demand, vector in vectors.items() if vector})


class _Placed(NamedTuple):
    """A demand at one point, whose bit is set in `inside` or in `outside`."""

    inside: int
    outside: int
    literal: Literal
    part: int
    """The number of its polynomial's part without parameters."""


@dataclass(frozen=True, eq=False, slots=True)
class CircuitInstance:
    """A circuit at some points. Where its literals hold, the weighted sum of its parts is positive, or at least 0."""

    inside: int
    outside: int
    literals: tuple[Literal, ...]
    parts: tuple[int, ...]
    weights: tuple[int, ...]
    strict: bool


class FourierMotzkin:
    def __init__(self, smt: LemmaSolver, family: Family, rows: Sequence[Vector]) -> None:
        self._smt, self._family, self._rows = smt, family, rows
        self._placed, self._sum = cache(self._at_each_point), cache(self._weighted_sum)
        circuits = [circuit for branch in family.branches for circuit in _circuits(family, branch)]
        if sum(len(rows) ** len(circuit) for circuit in circuits) > _MOST_INSTANCES:
            raise Blocked("eliminating the parameters gives too many conditions")
        self.parts: list[Term] = []
        self.instances = [instance for circuit in circuits for instance in self._instances_of(circuit)]
        self.implications: list[tuple[list[Literal], Literal]] = []
        """In the solver: literals of a named member, and the condition on the points that follows from them."""
        for feature in features(family):
            for a, b, c in combinations([at_point(feature, row) for row in rows], 3):
                smt.add(adding_up((b - a, c - b)))

    def _at_each_point(self, demand: _Demand) -> list[_Placed]:
        h, placed = signed(demand.literal), []
        for i, row in enumerate([()] if demand.inside is None else self._rows):
            self.parts.append(at_point(_point_part(self._family, h), row))
            literal = _literal(at_point(h, row), demand.literal.positive)
            assert isinstance(literal, Literal)  # it has parameters, which no point takes away
            sides = (demand.inside is True) << i, (demand.inside is False) << i
            placed.append(_Placed(*sides, literal, len(self.parts) - 1))
        return placed

    def _weighted_sum(self, parts: tuple[int, ...], weights: tuple[int, ...]) -> Term:
        return total(self.parts[part] * weight for part, weight in zip(parts, weights, strict=True))

    def _instances_of(self, circuit: dict[_Demand, int]) -> Iterator[CircuitInstance]:
        weights, strict = tuple(circuit.values()), any(demand.literal.positive for demand in circuit)
        for choice in ticking(product(*map(self._placed, circuit))):
            insides, outsides, literals, parts = zip(*choice, strict=True)
            inside, outside = reduce(or_, insides), reduce(or_, outsides)
            if not inside & outside:
                yield CircuitInstance(inside, outside, literals, parts, weights, strict)

    def add(self, mask: int, renaming: Renaming) -> Work[None]:
        """Add the lemmas for a member that is to hold the points of the mask, and no others."""

        @cache
        def renamed(literal: Literal) -> tuple[Term, Truth]:
            return (term := renaming.term(signed(literal))), _literal(term, literal.positive)

        for instance in self.instances:
            if instance.inside & mask == instance.inside and not instance.outside & mask:
                rest = self._sum(instance.parts, instance.weights)
                condition = _literal(rest, instance.strict)
                if self._smt.problem.clauses.value(condition) is True:
                    continue
                terms, literals = zip(*map(renamed, instance.literals), strict=True)
                if isinstance(condition, Literal):
                    self.implications.append((list(literals), condition))
                lemma = identity([*((w, [t]) for w, t in zip(instance.weights, terms, strict=True)), (-1, [rest])])
                self._smt.add(lemma, implied=any_of((*map(negate, literals), condition)))
                if len(self._smt.lemmas) % _LEMMAS_IN_A_SLICE == 0:
                    yield
