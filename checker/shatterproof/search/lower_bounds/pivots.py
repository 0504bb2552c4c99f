"""Points at each of which one polynomial of the membership is pivotal: its sign alone says whether the point is held.

The membership, or its negation, is read as a union of cells, each an intersection of sides. A side with a fixed normal
gets the point of a sphere that lies farthest out along it. A cell that is one inequality gets the corners of a
simplex. The cells are then set apart along the first axis. These are guesses, which the kernel has to confirm.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Family,
    Literal,
    Poly,
    Rational,
    Symbol,
    Term,
    Undefined,
    collect,
    factors_in,
    negate,
    numbered,
    point_of,
    ratio,
    substitute,
)
from shatterproof.search.nnf import is_comparison, signed
from shatterproof.search.substitution import solve

Sparse = Mapping[int, Rational]
"""A vector, by its coordinates that are not zero."""
_MOST_BRANCHES = 4
_RADII = (1, 2, 3, 4, 5, 7, 10, 15, 25, 50, 100, 1000)
_PLACES: tuple[tuple[Rational, Rational], ...] = (1, 0), (1, 1), (ratio(1, 2), ratio(1, 2)), (1, -1)
"""Where the family has a domain or a constraint: sizes for the layout, and multiples of its reach to move it by."""


class Pivot(NamedTuple):
    """The point is held just if `side` is positive there, as long as no side is further than its `gap` from zero."""

    point: Sparse
    side: Poly
    gap: Rational
    outward: Sparse
    """The direction in which the side falls, if that is fixed."""


def layouts(family: Family) -> Iterator[tuple[int, list[Pivot]]]:
    """Branches, each with pivots for it."""
    for index, branch in enumerate(family.branches[:_MOST_BRANCHES]):
        if isinstance(branch.member, Literal):
            readings = [(cells, sign) for sign in (1, -1) if (cells := _cells(branch.member, sign))]
            for cells, sign in sorted(readings, key=lambda reading: len(reading[0])):
                pivots = _apart(family, [_of_cell(family, sides) for sides in cells])
                turned = [p if sign > 0 else p._replace(side=-p.side, outward=_times(p.outward, -1)) for p in pivots]
                yield from ((index, placed) for placed in _placed(family, turned, branch.allowed is True))
                if pivots and len(cells) == 1:
                    break


def with_heights(
    family: Family, branch: int, demands: Sequence[tuple[Poly, Mapping[int, Term], Term]]
) -> list[Term] | None:
    """Parameters with which each side has the given height at the given point."""
    try:
        equations = [_at(family.point, side, point) - height for side, point, height in demands]
    except Undefined:
        return None
    return solve(equations, family.branches[branch].parameters)


def _at(axes: Sequence[Symbol], side: Poly, point: Mapping[int, Term]) -> Term:
    values: dict[Symbol, Term] = dict.fromkeys(side.variables.intersection(axes), 0)
    zeros = values.keys() - {axes[axis] for axis in point}
    rest = collect({monomial: c for monomial, c in side.terms.items() if zeros.isdisjoint(monomial)})
    return substitute(rest, values | {axes[axis]: x for axis, x in point.items()})


def _cells(member: Literal, sign: int) -> list[list[Poly]]:
    """For each cell, polynomials that are positive in it and negative beyond. Nothing if it is not of this form."""
    cells = [factors_in(negate(denied)) for denied in factors_in(member.negation if sign > 0 else member)]
    sides = [[signed(side) for side in cell if is_comparison(side)] for cell in cells]
    return sides if list(map(len, sides)) == list(map(len, cells)) else []


def _first(family: Family, side: Poly) -> int:
    """The place of its first parameter."""
    return next((place for place, t in enumerate(numbered("t", family.arity)) if t in side.variables), 0)


def _largest(numbers: Iterable[Rational]) -> Rational:
    return max((max(x, -x) for x in numbers), default=0)


def _of_cell(family: Family, sides: list[Poly]) -> list[Pivot]:
    axes = {x: axis for axis, x in enumerate(family.point)}
    movable = sorted((side for side in sides if not side.variables <= axes.keys()), key=partial(_first, family))
    normals = [outward(side, axes) for side in movable]
    if movable and all(normals):
        # Of parallel sides, only one can be pivotal.
        parallel = {tuple(sorted(_unit(u).items())): (side, u) for side, u in zip(movable, normals, strict=True)}
        return _on_a_sphere(list(parallel.values()))
    if len(movable) != 1:
        return []
    [side] = movable
    corners: list[Sparse] = [{axis: 2} for axis in sorted(axes[x] for x in side.variables & axes.keys())]
    room = len(side.variables - axes.keys())
    return [Pivot(corner, side, 1, {}) for corner in ([{}, *corners] if room > len(corners) else corners[:room])]


def outward(side: Poly, axes: Mapping[Symbol, int]) -> Sparse:
    """Nothing, unless the side is linear in the point, with constant coefficients."""
    own = {m: c for m, c in side.terms.items() if any(not symbol.variables.isdisjoint(axes) for symbol in m)}
    return {axes[m[0]]: -c for m, c in own.items()} if all(len(m) == 1 and m[0] in axes for m in own) else {}


def _unit(vector: Sparse) -> Sparse:
    return _times(vector, ratio(1, _largest(vector.values())))


def _times(vector: Sparse, factor: Rational) -> Sparse:
    return {axis: x * factor for axis, x in vector.items()}


def _on_a_sphere(sides: Sequence[tuple[Poly, Sparse]]) -> list[Pivot]:
    """Even coordinates, so that there are whole numbers between them, on the smallest sphere that will do."""
    units = [{axis: float(x) for axis, x in _unit(u).items()} for _, u in sides]
    for radius in _RADII:
        points = [{axis: 2 * round(radius * x / math.hypot(*u.values())) for axis, x in u.items()} for u in units]
        pivots = []
        for own, (side, u) in zip(points, sides, strict=True):
            tick()
            others = [_dot(u, point) for point in points if point is not own]
            gap = _dot(u, own) - max(others, default=0)
            if gap <= 0:
                break
            pivots.append(Pivot(own, side, min(ratio(gap, 2), _largest(u.values())), u))
        else:
            return pivots
    return []


def _dot(first: Sparse, second: Sparse) -> Rational:
    return sum(x * second[axis] for axis, x in first.items() if axis in second)


def _apart(family: Family, cells: Sequence[list[Pivot]]) -> list[Pivot]:
    """The cells in a row about the origin, in the order of their parameters."""
    cells = sorted(filter(None, cells), key=lambda cell: _first(family, cell[0].side))
    reach = _largest(pivot.point.get(0, 0) for cell in cells for pivot in cell)
    step = 2 * reach + 4 if all(pivot.outward for cell in cells for pivot in cell) else 16
    shifts = (ratio(step * (2 * place + 1 - len(cells)), 2) for place in range(len(cells)))
    return [
        pivot._replace(point={**pivot.point, 0: pivot.point.get(0, 0) + shift})
        for cell, shift in zip(cells, shifts, strict=True)
        for pivot in cell
    ]


def _placed(family: Family, pivots: list[Pivot], free: bool) -> Iterator[list[Pivot]]:
    """The layout as it is; and unless nothing restricts points or parameters, moved off the origin and made small."""
    if pivots and family.domain is True:
        yield pivots
    if pivots and not (free and family.domain is True):
        reach = _largest(x for pivot in pivots for x in pivot.point.values()) + 2
        for size, shift in _PLACES:
            scale, centre = (1, shift * reach) if size == 1 else (ratio(size, reach), shift)
            rows = [[p.point.get(axis, 0) * scale + centre for axis in range(family.dimension)] for p in pivots]
            if all(family.at(family.domain, point_of(row)) is True for row in rows):
                moved = zip(pivots, rows, strict=True)
                yield [p._replace(point=dict(enumerate(row)), gap=p.gap * scale) for p, row in moved]
