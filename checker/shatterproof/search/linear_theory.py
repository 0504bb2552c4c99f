"""The theory solver for polynomial inequalities: simplex on their linearisation, with each monomial for a variable."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shatterproof.kernel.api import Monomial, Rational, Term, normal, terms_of
from shatterproof.search import simplex

LpValues = Mapping[Monomial, Rational]
"""A value for each monomial, which need not be the product of its variables' values. One that is left out is 0."""


class Infeasible(NamedTuple):
    """The rows in a Farkas combination, and the terms of its identity: each a coefficient times factors."""

    used: list[int]
    terms: list[tuple[Rational, tuple[Term, ...]]]


def check(rows: Sequence[simplex.LinearRow[Monomial]], factors: Sequence[tuple[Term, ...]]) -> LpValues | Infeasible:
    """Each row is the expanded product of its `factors`."""
    found = simplex.solve(rows)
    if isinstance(found, dict):
        return {**found, (): 1}
    terms = [(c, factors[i]) for i, c in sorted(found.multipliers.items())]
    return Infeasible(sorted(found.multipliers), terms + ([(-found.constant, ())] if found.constant != 0 else []))


def value_of(term: Term, values: LpValues) -> Rational:
    return normal(sum([c * values.get(monomial, 0) if monomial else c for monomial, c in terms_of(term).items()]))
