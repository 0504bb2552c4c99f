"""Forbidden patterns: labellings of a few points that no member has, each with its refutation."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Self

from shatterproof.kernel.api import (
    Argument,
    Array,
    Family,
    Forbidden,
    Realizes,
    Symbol,
    Term,
    Value,
    coefficients,
    numbered,
    polynomials_of,
    product,
    symbols_of,
    total,
)
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.lifting.linearisation import NO_POINT, Constraint
from shatterproof.search.prover import Prover, Work
from shatterproof.search.signs.arguments import argument_from
from shatterproof.search.signs.dependences import cofactors

_MOST_ROWS = 7
_MOST_CHOICES = 40


@dataclass(frozen=True)
class ForbiddenPattern:
    """No member holds the points at the positions `inside` and none of those at `outside`."""

    inside: list[int]
    outside: list[int]
    argument: Argument
    lemmas: Sequence[IdentityLemma] = ()

    @classmethod
    def of(cls, positions: Array, labels: Array, argument: Argument, lemmas: Sequence[IdentityLemma] = ()) -> Self:
        return cls(positions[labels].tolist(), positions[~labels].tolist(), argument, lemmas)

    def stated(self, branch: int | None) -> Forbidden:
        return Forbidden(tuple(self.inside), tuple(self.outside), self.argument, branch)


class PatternWriter:
    def __init__(self, prover: Prover, family: Family, points: Sequence[Value]) -> None:
        self._prover, self._family, self._points = prover, family, points

    def goal(self, positions: Array, labels: Array) -> Realizes:
        sides = (tuple(self._points[i] for i in positions[side].tolist()) for side in (labels, ~labels))
        return Realizes(self._family, *sides)

    def by_lemmas(
        self, positions: Array, labels: Array, lemmas: Sequence[IdentityLemma]
    ) -> Work[ForbiddenPattern | None]:
        argument = yield from argument_from(self._prover, self.goal(positions, labels), lemmas)
        return ForbiddenPattern.of(positions, labels, argument, lemmas) if argument else None

    def by_minors(
        self, positions: Array, labels: Array, cores: Iterable[Sequence[Constraint]]
    ) -> Work[ForbiddenPattern | None]:
        """For irrational points, whose Farkas multipliers are determinants. The cores are of rationals near them."""
        parameters = numbered("t", self._family.arity)
        options = (_eliminations([row for c in core for row in self._rows(c)], parameters) for core in cores)
        lemmas = [lemma for each in options for lemma in islice(each, 1)]
        return (yield from self.at_irrationals(positions, labels, list(dict.fromkeys(lemmas))))

    def at_irrationals(
        self, positions: Array, labels: Array, lemmas: Sequence[IdentityLemma]
    ) -> Work[ForbiddenPattern | None]:
        """A labelling that is false as it stands mentions no number, and then no lemma may do so."""
        bare = yield from self.by_lemmas(positions, labels, [])
        return bare or (yield from self.by_lemmas(positions, labels, lemmas))

    def _rows(self, constraint: Constraint) -> list[tuple[Term, ...]]:
        """The factors of the constraint at the true point; nothing if the kernel decides it there."""
        if constraint.atom is None or constraint.point == NO_POINT:
            return [constraint.factors]
        lifted, literal = constraint.atom
        truth = self._family.at(literal, self._points[constraint.point], [t.term for t in lifted.branch.parameters])
        return [(polynomial,) for polynomial in polynomials_of(truth)]


def by_identity(positions: Array, labels: Array, lemma: IdentityLemma) -> ForbiddenPattern:
    """One identity among atoms that are all asserted is a contradiction as it stands, and needs no clauses."""
    return ForbiddenPattern.of(positions, labels, Argument((lemma.stated(),)), [lemma])


def _eliminations(factors: Sequence[Sequence[Term]], parameters: Sequence[Symbol]) -> Iterator[IdentityLemma]:
    """Combinations of all the products in which the parameters cancel, with determinants for multipliers."""
    rows = list(map(product, factors))
    parts = [coefficients(row, parameters) for row in rows]
    monomials = sorted({monomial for part in parts for monomial in part if monomial})
    for columns in islice(combinations(monomials, len(rows) - 1), _MOST_CHOICES) if 0 < len(rows) <= _MOST_ROWS else []:
        matrix = tuple(tuple(part.get(monomial, 0) for monomial in columns) for part in parts)
        minors = cofactors(matrix)
        rest = total(row * minor for minor, row in zip(minors, rows, strict=True))
        if any(minor != 0 for minor in minors) and symbols_of(rest).isdisjoint(parameters):
            yield identity([*((1, (minor, *own)) for minor, own in zip(minors, factors, strict=True)), (-1, [rest])])
