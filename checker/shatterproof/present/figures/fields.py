"""A member of a family as a signed distance field on the unit square, in floats, positive inside the member."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import cast

import numpy as np

from shatterproof.kernel.api import (
    Array,
    Literal,
    Poly,
    Rational,
    Symbol,
    Term,
    Truth,
    Undefined,
    Value,
    bounds,
    fold,
    is_extended,
    polynomial_of,
    ratio,
    substitute,
    variable,
)
from shatterproof.numerics.floats import FloatEnv, as_float

AffineForm = tuple[float, float, float]
"""a u + b v + c."""
U, V = variable("u"), variable("v")

_THICKNESS = 0.004
"""A closed member grows by up to this share of the view, so that one without area shows. An open one shrinks."""
_STEP = 1e-6


@dataclass(frozen=True)
class Field:
    at: Callable[[Array, Array], Array]
    lines: list[AffineForm] | None
    """The lines that contain its boundary; None if that is curved."""


def near(number: Value) -> Rational:
    """A rational number as close as any picture needs. An infinity is passed on, for the caller to look out for."""
    return cast(Rational, number if is_extended(number) else bounds(number)[0])


def to_float(number: Value) -> float:
    return as_float(near(number))


def at_least(need: int, parts: Sequence[Field]) -> Field:
    def at(u: Array, v: Array) -> Array:
        heights = [part.at(u, v) for part in parts]
        return reduce(np.minimum, heights) if need == len(parts) else np.sort(heights, axis=0)[-need]

    straight = all(part.lines is not None for part in parts)
    return Field(at, [line for part in parts for line in part.lines or []] if straight else None)


def field_of(formula: Truth, values: dict[Symbol, Term], places: Array) -> Field:
    """`values` give the parameters, and the point in terms of U and V. No boundary is moved across the `places`."""

    def atom(literal: Literal) -> Field:
        try:
            term = substitute(polynomial_of(literal), values)
        except Undefined:
            term = 0
        if isinstance(term, Poly) and any(symbol.variables for symbol in term.symbols):
            return _atom(scaled_down(term)[0], places)
        return _constant(bool(near(term) > 0))

    return fold(formula, _constant, atom, _complement, at_least)


def scaled_down(term: Poly) -> tuple[Poly, Rational]:
    """The term over its largest coefficient, which keeps it within the range of floats; and that coefficient."""
    scale = max(max(c, -c) for c in term.terms.values())
    return cast(Poly, term * ratio(1, scale)), scale


def _constant(inside: bool) -> Field:
    return Field(lambda u, _: np.full(np.shape(u), 1.0 if inside else -1.0), [])


def _complement(field: Field) -> Field:
    return Field(lambda u, v: -field.at(u, v), field.lines)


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
    return np.asarray(here / np.maximum(np.maximum(slope, np.abs(here)), 1e-300))


def _floats(term: Poly, u: Array, v: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.fmin(np.fmax(FloatEnv({U: u, V: v}).term(term)[0] + 0.0 * u, -1e100), 1e100)
