"""Solves polynomial equations by substitution and Gaussian elimination, for some variables as terms in the others.

A lift such as r2 - a^2 - b^2 is inverted on the way: r2 goes first, and what remains is linear in a and b.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Family,
    Poly,
    Symbol,
    Term,
    Undefined,
    Value,
    coefficients,
    coordinates,
    inequality,
    is_rational,
    ratio,
    substitute,
    symbols_of,
    variables_of,
)

Assignment = dict[Symbol, Term]
Guess = Callable[[Sequence[Poly], frozenset[Symbol]], Assignment]
"""From equations that no substitution simplifies, and their unknowns: values for one or more of these."""


def interpolating(family: Family, points: Sequence[Value], values: Sequence[Term]) -> list[Term] | None:
    """Parameters with which the h of the family's one inequality takes these values at these points."""
    branch, h = inequality(family)
    at_points = (substitute(h, dict(zip(family.point, coordinates(point), strict=True))) for point in points)
    return solve([left - right for left, right in zip(at_points, values, strict=True)], branch.parameters)


def solve(equations: Iterable[Term], unknowns: Sequence[Symbol]) -> list[Term] | None:
    """Terms for the unknowns with which every equation expands to zero. An unknown that is left free is 0."""
    solved = eliminate(equations, unknowns)
    if solved is None:
        return None
    free = {unknown: 0 for unknown in unknowns if unknown not in solved}
    try:
        return [substitute(solved.get(unknown, 0), free) for unknown in unknowns]
    except Undefined:
        return None


def most_nonlinear(equations: Sequence[Poly], unknowns: frozenset[Symbol]) -> Symbol:
    """The unknown that does most to keep the equations from being linear."""
    counts = Counter(dict.fromkeys(sorted(unknowns), 0))
    for monomial in (monomial for equation in equations for monomial in equation.terms):
        own = [unknown for symbol in monomial for unknown in sorted(symbol.variables & unknowns)]
        if len(own) > 1 or any(symbol.function for symbol in monomial):
            counts.update(own)
    return counts.most_common(1)[0][0]


def _one(equations: Sequence[Poly], unknowns: frozenset[Symbol]) -> Assignment:
    return {most_nonlinear(equations, unknowns): 1}


def eliminate(equations: Iterable[Term], unknowns: Sequence[Symbol], guess: Guess = _one) -> Assignment | None:
    """Terms for some unknowns, in the free ones and the other variables, with which every equation expands to zero."""
    sought = frozenset(unknowns)
    solved: Assignment = {}
    left = list(equations)
    while left := [equation for equation in left if equation != 0]:
        tick()
        if any(sought.isdisjoint(variables_of(equation)) for equation in left):
            return None
        step = _pivot(left, unknowns) or _pivot(left := _reduced(left, sought), unknowns)
        if not step and not (remaining := sought & frozenset().union(*map(variables_of, left))):
            return None
        step = step or guess([equation for equation in left if isinstance(equation, Poly)], remaining)
        try:
            left = [_put(equation, step) for equation in left]
            solved = {unknown: _put(term, step) for unknown, term in solved.items()} | step
        except Undefined:
            return None
    return solved


def _put(term: Term, values: Assignment) -> Term:
    return term if variables_of(term).isdisjoint(values) else substitute(term, values)


def _pivot(equations: Sequence[Term], unknowns: Sequence[Symbol]) -> Assignment:
    """An unknown that occurs in some equation only as a rational multiple of itself."""
    for equation in equations:
        if isinstance(equation, Poly):
            nonlinear = {symbol for monomial in equation.terms if len(monomial) > 1 for symbol in monomial}
            nonlinear.update(*(symbol.variables for symbol in equation.symbols if symbol.function))
            for unknown in unknowns:
                if unknown not in nonlinear and (slope := equation.terms.get((unknown,))):
                    return {unknown: unknown.term - equation * ratio(1, slope)}
    return {}


def _reduced(equations: Sequence[Term], unknowns: frozenset[Symbol]) -> list[Term]:
    """Gaussian elimination on the monomials in the unknowns, highest first."""
    rows = list(equations)
    for index in range(len(rows)):
        tick()
        own = {symbol for row in rows for symbol in symbols_of(row) if symbol.variables & unknowns}
        slopes = {m: c for m, c in coefficients(rows[index], own).items() if m and is_rational(c)}
        leading = max(slopes, key=len, default=None)
        for other in range(len(rows)):
            if leading and other != index and (multiple := coefficients(rows[other], own).get(leading)):
                rows[other] = rows[other] - rows[index] * (multiple * ratio(1, slopes[leading]))
    return [row for row in rows if row != 0]
