"""The feature vectors of given points, in rationals and in floats."""

from collections.abc import Sequence

import numpy as np

from shatterproof.clock import ticking
from shatterproof.kernel.api import (
    Branch,
    Family,
    Rational,
    Symbol,
    Term,
    Undefined,
    Value,
    coordinates,
    is_rational,
    polynomials_of,
    ranges,
    ratio,
    substitute,
)
from shatterproof.numerics.floats import as_float
from shatterproof.search.simplest import simplest

_BITS = 70


class PointFeatures:
    """The `axes` are the coordinates, and then the functions of them alone that the family uses, such as ln(x).

    An irrational value is replaced by a rational near it, so what is found with it is only a guess.
    """

    def __init__(self, family: Family, points: Sequence[Value]) -> None:
        symbols = {s for p in polynomials_of(*(branch.member for branch in family.branches)) for s in p.symbols}
        functions = sorted(s for s in symbols if s.function and s.variables <= {*family.point})
        self.axes = (*family.point, *functions)
        exact = [coordinates(point) for point in ticking(points)]
        if functions:
            exact = [(*place, *(_at(f, family.point, place) for f in functions)) for place in ticking(exact)]
        self.irrational = {i for i, place in enumerate(exact) if not all(map(is_rational, place))}
        self.rationals = [tuple(map(_nearby, place)) for place in exact]
        floats = [as_float(x) for place in ticking(self.rationals) for x in place]
        self.floats = np.array(floats).reshape(len(points), len(self.axes))

    def at(self, point: int) -> dict[Symbol, Rational]:
        return dict(zip(self.axes, self.rationals[point], strict=True))

    def linearisable(self, branch: Branch) -> bool:
        """Whether the branch is made of polynomials in the axes and the parameters."""
        known = {*self.axes, *branch.parameters}
        plain = all(polynomial.plain for polynomial in polynomials_of(branch.allowed))
        return plain and all(polynomial.symbols <= known for polynomial in polynomials_of(branch.member))


def _at(function: Symbol, point: Sequence[Symbol], place: Sequence[Term]) -> Term:
    try:
        return substitute(function.term, dict(zip(point, place, strict=True)))
    except Undefined:  # it stands behind a guard
        return 0


def _nearby(number: Term) -> Rational:
    """Equal numbers, however they are written, nearly always get the same rational."""
    if is_rational(number):
        return number
    low = ranges.exact(ranges.enclose(number, 2 * _BITS)[0]) or 0
    reach = ratio(max(low, -low) + ratio(1, 2**_BITS), 2**_BITS)
    return simplest(low - reach, low + reach)
