"""Rational solutions of equations, near given values: by substitution, rational roots and chords of quadrics."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice, product

from flint import fmpq_poly

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Poly,
    Rational,
    Symbol,
    Term,
    Undefined,
    degree,
    is_rational,
    normal,
    substitute,
    variable,
)
from shatterproof.search.substitution import Assignment, eliminate, most_nonlinear

_ALONG = variable("along")
_SMALL = (0, *(sign * size for size in range(1, 13) for sign in (1, -1)))
_BASES = 2


def on_equations(equations: Sequence[Term], near: Mapping[Symbol, Rational]) -> list[Rational] | None:
    """A rational solution, with luck close to `near`."""

    def guess(left: Sequence[Poly], unknowns: frozenset[Symbol]) -> Assignment:
        own: Assignment = {unknown: near[unknown] for unknown in sorted(unknowns)}
        if all(substitute(equation, own) == 0 for equation in left):
            return own
        plain = [equation for equation in left if equation.plain]
        for equation in (equation for equation in plain if len(equation.symbols) == 1):
            [x] = equation.symbols
            return {x: min(_roots(equation, x), key=lambda root: max(root - near[x], near[x] - root), default=near[x])}
        chord = next(filter(None, (_chord(equation, own) for equation in plain)), None)
        return chord or {(unknown := most_nonlinear(left, unknowns)): near[unknown]}

    if (solved := eliminate(equations, list(near), guess)) is None:
        return None
    try:
        values = [substitute(solved.get(x, x.term), near) for x in near]
    except Undefined:
        return None
    rational = list(filter(is_rational, values))
    return rational if len(rational) == len(values) else None


def _roots(term: Term, x: Symbol) -> list[Rational]:
    """The rational roots of a polynomial in x alone."""
    if not isinstance(term, Poly):
        return []
    polynomial = fmpq_poly([term.terms.get((x,) * power, 0) for power in range(degree(term, [x]) + 1)])
    return sorted(normal(root) for root, _ in polynomial.roots())


def _chord(equation: Poly, near: Assignment) -> Assignment | None:
    """The line from a rational point of a quadric towards `near` meets it again in a rational point."""
    found = []
    for base in _bases(equation):
        line = {x: _ALONG.term * (near[x] - start) + start for x, start in base.items()}
        for along in _roots(substitute(equation, line), _ALONG):
            found.append(
                (max(along - 1, 1 - along), {x: substitute(term, {_ALONG: along}) for x, term in line.items()})
            )
    return min(found, key=lambda pair: pair[0])[1] if found else None


@lru_cache(maxsize=256)
def _bases(equation: Poly) -> list[dict[Symbol, Rational]]:
    """Some rational points of a quadric, unless it is linear in a variable and so needs none."""
    *others, last = sorted(equation.symbols)
    if degree(equation, equation.symbols) != 2 or any(degree(equation, [x]) == 1 for x in equation.symbols):
        return []
    rows = sorted(product(_SMALL, repeat=min(len(others), 2)), key=lambda row: sum(map(abs, row)))
    starts = (dict(zip(others, [*row, *[0] * len(others)], strict=False)) for row in rows)
    tick()
    points = (start | {last: root} for start in starts for root in _roots(substitute(equation, start), last))
    return list(islice(points, _BASES))
