"""Semidefinite cuts: squares of linear forms that are negative at the values which an LP gives to the monomials."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import fmpq

from shatterproof.kernel.api import Symbol, Term, collect, ratio, terms_of
from shatterproof.search.linear_theory import LpValues, value_of
from shatterproof.search.simplest import nearest

_DENOMINATORS = (4, 64, 4096)


def negative_squares(symbols: Sequence[Symbol], values: LpValues) -> Iterator[Term]:
    """Simple linear forms whose squares have negative values, in groups of variables whose products all have one."""
    groups: list[list[Symbol]] = []
    for symbol in symbols:
        groups.append([symbol])
        for group in groups[:-1]:
            group += [symbol] if all((other, symbol) in values for other in group) else []
    for group in groups:
        basis: list[Term] = [symbol.term for symbol in group]
        basis += [1] if all((symbol,) in values for symbol in group) else []
        simple = (a + b * sign for a, b in combinations(basis, 2) for sign in (1, -1))
        exact = _negative_direction(basis, values)
        if exact is not None:
            rounded = (collect({m: nearest(c, bound) for m, c in terms_of(exact).items()}) for bound in _DENOMINATORS)
            yield next(form for form in (*simple, *rounded, exact) if value_of(form * form, values) < 0)


def _negative_direction(basis: list[Term], values: LpValues) -> Term | None:
    """By Gram-Schmidt, in the form that the values define."""
    while basis:
        first, *basis = basis
        norm = value_of(first * first, values)
        crossing = [value_of(first * other, values) for other in basis]
        if norm < 0:
            return first
        if norm == 0:
            for other, cross in zip(basis, crossing, strict=True):
                if cross:
                    return other - first * ratio(abs(fmpq(value_of(other * other, values))) + 1, 2 * cross)
        else:
            basis = [other - first * ratio(cross, norm) for other, cross in zip(basis, crossing, strict=True)]
    return None
