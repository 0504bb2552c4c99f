"""The theory solver for polynomial inequalities: simplex on their linearisation, with each monomial for a variable.

Both `signs.lazy_smt` and `realizability.case_splitting` choose inequalities, and learn from the cores found here.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from shatterproof.kernel.api import (
    Monomial,
    Products,
    Rational,
    Symbol,
    Term,
    collect,
    normal,
    product,
    symbols_of,
    terms_of,
)
from shatterproof.search import simplex
from shatterproof.search.identities import IdentityLemma, identity

LpValues = Mapping[Monomial, Rational]
"""A value for each monomial, which need not be the product of its variables' values. One that is left out is 0."""


class Inequality:
    """The product of the `factors` is positive, or if not `strict`, not negative."""

    def __init__(self, factors: tuple[Term, ...], strict: bool) -> None:
        self.factors, self.strict = factors, strict
        self.term = factors[0] if len(factors) == 1 else product(factors)
        self.row = dict(sorted(terms_of(self.term).items()))

    @property
    def sides(self) -> list[Term]:
        """The greater and the lesser, both with positive coefficients."""
        return [collect({m: c * sign for m, c in self.row.items() if c * sign > 0}) for sign in (1, -1)]

    def holds(self, values: LpValues) -> bool:
        value = value_of(self.term, values)
        return value > 0 or (value == 0 and not self.strict)


Row = TypeVar("Row", bound=Inequality)


@dataclass(frozen=True, eq=False)
class InfeasibleCore(Generic[Row]):
    """Inequalities that contradict one another, and the terms of their Farkas identity."""

    constraints: tuple[Row, ...]
    terms: Products

    @cached_property
    def lemma(self) -> IdentityLemma:
        return identity(self.terms)


def check(rows: Sequence[Row]) -> LpValues | InfeasibleCore[Row]:
    found = simplex.solve([(each.row, each.strict) for each in rows])
    if isinstance(found, dict):
        return {**found, (): 1}
    used = sorted(found.multipliers)
    scale = math.lcm(*(int(c.denominator) for c in found.multipliers.values()))
    terms = [(found.multipliers[i] * scale, rows[i].factors) for i in used]
    return InfeasibleCore(tuple(rows[i] for i in used), [*terms, (-found.constant * scale, ())])


def squares_among(monomials: Iterable[Monomial]) -> list[tuple[Term, ...]]:
    """The factors of each monomial that is a square, which the linearisation does not know to be at least 0."""
    return [tuple(symbol.term for symbol in m) for m in sorted(set(monomials)) if m and m[::2] == m[1::2]]


def symbols_among(rows: Iterable[Inequality]) -> list[Symbol]:
    return sorted({symbol for each in rows for symbol in symbols_of(each.term)})


def without(monomial: Monomial, symbol: Symbol) -> Monomial:
    """The monomial divided by one of its symbols."""
    index = monomial.index(symbol)
    return monomial[:index] + monomial[index + 1 :]


def multiplied_out(monomial: Monomial, values: LpValues) -> Rational:
    """The value that the monomial should have: the product of its variables' values."""
    return math.prod(values.get((symbol,), 0) for symbol in monomial)


def value_of(term: Term, values: LpValues) -> Rational:
    return normal(sum([c * values.get(monomial, 0) if monomial else c for monomial, c in terms_of(term).items()]))
