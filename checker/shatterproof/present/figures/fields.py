"""A member of a family as a function on the unit square, in floats, that is positive inside the member."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from shatterproof.kernel.algebra.numbers import Rational, is_infinite, is_rational, ratio
from shatterproof.kernel.algebra.polynomials import Poly, Symbol, Term, terms_of, variable
from shatterproof.kernel.algebra.reals import substitute
from shatterproof.kernel.errors import Undefined
from shatterproof.kernel.logic.circuit import Truth, below
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.verify import bounds

Array = Any
Line = tuple[float, float, float]
"""a u + b v + c."""
U, V = variable("u"), variable("v")

_THICKNESS = 0.004
"""A closed member grows by up to this share of the view, so that one without area shows. An open one shrinks."""
_STEP = 1e-6
_FUNCTIONS: dict[str, Callable[..., Array]] = {
    **{"pi": lambda: np.pi, "exp": np.exp, "ln": np.log, "sin": np.sin, "root": lambda x, n: np.power(x, 1 / n)},
    **{"inverse": np.reciprocal, "fraction": lambda x: x % 1, "max": np.maximum, "product": np.multiply},
}


@dataclass(frozen=True)
class Field:
    at: Callable[[Array, Array], Array]
    lines: list[Line] | None
    """The lines on which alone its sign can change; None if it has curves."""


def near(number: Value) -> Rational:
    """A rational number as close as any picture needs."""
    return number if is_rational(number) or is_infinite(number) else bounds(number)[0]


def to_float(number: Value) -> float:
    rational = near(number)
    try:
        return float(rational)
    except OverflowError:
        return np.inf if rational > 0 else -np.inf


def at_least(need: int, parts: Sequence[Field]) -> Field:
    def at(u: Array, v: Array) -> Array:
        heights = [part.at(u, v) for part in parts]
        return reduce(np.minimum, heights) if need == len(parts) else np.sort(heights, axis=0)[-need]

    straight = all(part.lines is not None for part in parts)
    return Field(at, [line for part in parts for line in part.lines or []] if straight else None)


def field_of(formula: Truth, values: dict[Symbol, Term], places: Array) -> Field:
    """`values` give the parameters, and the point in terms of U and V. No boundary is moved across the `places`."""
    if isinstance(formula, bool):
        return Field(lambda u, _: np.full(np.shape(u), 1.0 if formula else -1.0), [])
    if not formula.positive:
        inner = field_of(formula.negation, values, places)
        return Field(lambda u, v: -inner.at(u, v), inner.lines)
    if parts := [field_of(part, values, places) for part in below(formula)]:
        return at_least(formula.need if formula.tally else len(parts), parts)
    try:
        term = substitute(formula.meaning, values)
    except Undefined:
        term = 0
    if isinstance(term, Poly) and any(symbol.variables for symbol in term.symbols):
        return _atom(term * ratio(1, max(map(abs, term.terms.values()))), places)
    return field_of(bool(near(term) > 0), values, places)


def heights_and_slope(term: Poly, places: Array) -> tuple[Array, float]:
    """Its values at the places, over its usual slope there: so roughly their distances from where it is zero."""
    u, v = places.T
    here, right, above = (_floats(term, u + du, v + dv) for du, dv in ((0, 0), (0.01, 0), (0, 0.01)))
    slope = float(np.mean(np.hypot(right - here, above - here))) / 0.01 or 1.0
    return here / slope, slope


def _atom(term: Poly, places: Array) -> Field:
    """The distance from where the term is zero, less a margin that leaves each of the places on its side."""
    heights = _distances(term, *places.T)
    shift = float(np.min(heights[heights > 1e-12] / 2, initial=_THICKNESS))
    if not set(term.terms) <= {(), (U,), (V,)}:
        return Field(lambda u, v: _distances(term, u, v) - shift, None)
    a, b, c = (to_float(term.terms.get(monomial, 0)) for monomial in ((U,), (V,), ()))
    slope = float(np.hypot(a, b)) or 1.0
    a, b, c = a / slope, b / slope, c / slope - shift
    return Field(lambda u, v: a * u + b * v + c, [(a, b, c)])


def _distances(term: Poly, u: Array, v: Array) -> Array:
    """Its value over its slope, which close to where it is zero is the distance from there. Far off, it is 1 or -1."""
    here = _floats(term, u, v)
    slope = np.hypot(_floats(term, u + _STEP, v) - here, _floats(term, u, v + _STEP) - here) / _STEP
    return here / np.maximum(np.maximum(slope, np.abs(here)), 1e-300)


def _floats(term: Poly, u: Array, v: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.fmin(np.fmax(_evaluated(term, u, v) + 0.0 * u, -1e100), 1e100)


def _evaluated(term: Term, u: Array, v: Array) -> Array:
    def symbol(s: Symbol) -> Array:
        return _FUNCTIONS[s.function](*(_evaluated(arg, u, v) for arg in s.args)) if s.function else u if s == U else v

    return sum(reduce(np.multiply, map(symbol, monomial), to_float(c)) for monomial, c in terms_of(term).items())
