"""Points of real space. On the line a point is a number."""

from collections.abc import Sequence
from typing import cast

from shatterproof.kernel.core.algebra.numbers import is_rational
from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.values.comparison import kind, real
from shatterproof.kernel.core.values.kinds import Kind, Value
from shatterproof.kernel.core.values.text import show


def coordinates(point: Value, dimension: int | None = None) -> tuple[Term, ...]:
    if type(point) is tuple and dimension in (None, len(point)) and all(map(is_rational, point)):
        return cast(tuple[Term, ...], point)
    if kind(point) not in (Kind.POINT, Kind.NUMBER):
        raise Undefined(f"a point should stand here, not {kind(point)}")
    result = tuple(map(real, point if isinstance(point, tuple) else (point,)))
    if dimension not in (None, len(result)):
        raise Undefined(f"{show(point)} should have {dimension} coordinate{'s' * (dimension != 1)}")
    return result


def point_of(terms: Sequence[Value]) -> Value:
    return terms[0] if len(terms) == 1 else tuple(terms)


def rows_of(points: Sequence[Value]) -> list[tuple[Term, ...]]:
    """The coordinates of points that must all have the same dimension."""
    dimension = len(coordinates(points[0])) if points else None
    return [coordinates(point, dimension) for point in points]
