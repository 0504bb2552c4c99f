"""The outline of a field's positive part in the unit square. It holds exactly the points that are labelled inside."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from contourpy import FillType, contour_generator

from shatterproof.kernel.api import Array
from shatterproof.present.figures.fields import AffineForm, Field
from shatterproof.present.figures.scene import XY, Polyline, area, box

_MOST_LINES = 16
_MOST_GRID_POINTS = 200
"""The grid passes through this many points at most: those nearest the boundary."""


def region(field: Field, places: Array, inside: Array, detail: int) -> list[Polyline]:
    """Closed loops, each outline before its holes."""
    if field.lines is not None and len(field.lines) <= _MOST_LINES and np.all((field.at(*places.T) > 0) == inside):
        return _polygons(field, field.lines)
    return _contours(field, places, inside, detail)


def _polygons(field: Field, lines: Sequence[AffineForm]) -> list[Polyline]:
    """Cut the square along every line, keep the cells that are inside, and cancel the edges that they share."""
    cells = [list(box(0, 0, 1, 1)[:-1])]
    for a, b, c in dict.fromkeys(lines):
        halves = (_clipped(cell, (side * a, side * b, side * c)) for cell in cells for side in (1, -1))
        cells = [half for half in halves if len(half) > 2]
    centres = np.array([[sum(axis) / len(cell) for axis in zip(*cell, strict=True)] for cell in cells])
    kept = [cell for cell, height in zip(cells, field.at(*centres.T), strict=True) if height > 0]
    edges = dict.fromkeys(edge for cell in kept for edge in pairwise([*cell, cell[0]]))
    onwards: dict[XY, list[XY]] = {}
    for start, end in edges:
        if (end, start) not in edges:
            onwards.setdefault(start, []).append(end)
    loops: list[Polyline] = []
    for start, ends in onwards.items():
        while ends:
            loop = [start, ends.pop()]
            while loop[-1] != start and onwards.get(loop[-1]):
                loop.append(onwards[loop[-1]].pop())
            loops.append(loop)
    return sorted(loops, key=area, reverse=True)


def _clipped(cell: list[XY], line: AffineForm) -> list[XY]:
    """The part of a convex cell on the positive side. Neighbours get the same floats for a corner that they share."""
    a, b, c = line
    corners = [(corner, a * corner[0] + b * corner[1] + c) for corner in cell]
    result = []
    for first, second in pairwise([*corners, corners[0]]):
        if first[1] >= 0:
            result.append(first[0])
        if first[1] * second[1] < 0:
            ((x, y), here), ((x2, y2), there) = sorted((first, second))
            share = here / (here - there)
            result.append((x + share * (x2 - x), y + share * (y2 - y)))
    return result


def _contours(field: Field, places: Array, inside: Array, detail: int) -> list[Polyline]:
    """The points are nodes of the grid, and there the exact labels replace the signs of the floats."""
    on_grid = np.argsort(np.abs(field.at(*places.T)), kind="stable")[:_MOST_GRID_POINTS]
    axes = [np.union1d(np.linspace(0, 1, detail), column) for column in places[on_grid].T]
    heights = field.at(*np.meshgrid(*axes))
    columns, rows = (np.searchsorted(axis, column) for axis, column in zip(axes, places[on_grid].T, strict=True))
    heights[rows, columns] = np.maximum(np.abs(heights[rows, columns]), 1e-5) * np.where(inside[on_grid], 1, -1)
    filled: Any = contour_generator(axes[0], axes[1], heights, fill_type=FillType.OuterOffset).filled(0, np.inf)
    loops = (part[start:stop] for part, cuts in zip(*filled, strict=True) for start, stop in pairwise(cuts))
    return [_thinned(loop, places[on_grid], 12 / detail) for loop in loops]


def _thinned(loop: Array, places: Array, turn: float) -> Polyline:
    """Keep a corner each time the outline has turned by so much, and all corners close to a point."""
    steps = np.diff(loop, axis=0)
    bends = np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
    turned = np.diff(np.cumsum(bends) // turn, prepend=0) > 0
    on_frame = np.any((loop < 1e-9) | (loop > 1 - 1e-9), axis=1)
    close = np.abs(loop[:, None] - places).max(axis=2).min(axis=1) < 0.02
    kept = np.r_[True, turned | (on_frame[:-2] != on_frame[2:]), True] | close
    return [(u, v) for u, v in loop[kept].tolist()]


def borders(loops: Sequence[Polyline]) -> Iterator[Polyline]:
    """The parts of the loops that bound the member, and not just the view."""

    def on_frame(edge: tuple[XY, XY]) -> bool:
        return any(max(ends) < 1e-9 or min(ends) > 1 - 1e-9 for ends in zip(*edge, strict=True))

    for loop in loops:
        for hidden, run in groupby(pairwise(loop), on_frame):
            if not hidden:
                edges = list(run)
                yield [edges[0][0], *(end for _, end in edges)]


def clearance(loops: Sequence[Polyline], places: Array) -> float:
    """The least distance from one of the places to the borders."""
    edges = np.array([edge for border in borders(loops) for edge in pairwise(border)]).reshape(-1, 2, 2)
    return float(distances(places, edges[:, 0], edges[:, 1]).min(initial=1))


def distances(places: Array, starts: Array, ends: Array) -> Array:
    """By place and by segment."""
    offsets, along = places[:, None] - starts, ends - starts
    shares = np.clip((offsets * along).sum(axis=2) / ((along**2).sum(axis=1) + 1e-30), 0, 1)
    return np.asarray(np.linalg.norm(offsets - shares[..., None] * along, axis=2))


def stretches(field: Field, places: Array, inside: Array, spread: Array) -> list[Polyline]:
    """The same on the line, as bands across the square. The point at `places[i]` is drawn at `spread[i]`."""
    drawn = np.union1d(np.linspace(0, 1, 700), spread)
    order = np.argsort(spread)
    along = np.interp(drawn, np.r_[0, spread[order], 1], np.r_[0, places[order, 0], 1])
    held = field.at(along, np.full_like(along, 0.5)) > 0
    held[np.searchsorted(drawn, spread)] = inside
    cuts = np.r_[0, (drawn[1:] + drawn[:-1]) / 2, 1][np.flatnonzero(np.diff(np.r_[False, held, False]))]
    return [band(start, stop) for start, stop in cuts.reshape(-1, 2).tolist()]


def band(start: float, stop: float) -> Polyline:
    """A stretch of the line."""
    return box(start, 0.14, stop - start, 0.72)


def hull(places: Sequence[XY]) -> Polyline:
    """The convex hull as a closed loop."""

    def chain(ordered: Sequence[XY]) -> list[XY]:
        kept: list[XY] = []
        for place in ordered:
            while len(kept) > 1 and area([kept[-2], kept[-1], place, kept[-2]]) <= 0:
                kept.pop()
            kept.append(place)
        return kept

    ordered = sorted(set(places))
    return chain(ordered) + chain(ordered[::-1])[1:]
