"""Rounds a configuration in floats to the coarsest grid that keeps its traces, widening the margins if need be."""

from collections.abc import Iterator

import numpy as np

from shatterproof.kernel.api import Value
from shatterproof.search.lower_bounds.member_optimisation import MemberBatch
from shatterproof.search.lower_bounds.point_optimisation import move
from shatterproof.search.lower_bounds.rounding import float_points, round_members, round_points
from shatterproof.search.naming import Witness
from shatterproof.search.prover import Work

_LARGEST = (1, 2, 3, 4, 6, 8, 12, 20, 30, 50, 100, 300, 1000, 10**4, 10**6)
_DENOMINATORS = (1, 2, 4, 5, 10, 20, 50, 100, 1000, 10**4, 10**5, 10**6, 10**9, 10**12)
_CHEAP_CELLS = 5000
"""With no more members times points, it is worth fitting anew the members that rounding has broken."""
_WIDENED_AFTER, _REPAIRED_AFTER = 4, 8
"""Grids that have failed."""


def round_to_grid(batch: MemberBatch, size: float) -> Work[Witness | None]:
    """Exact points, and members for all the labellings that are met."""
    model, batch = batch.model, batch.rows(np.flatnonzero(batch.met))
    wanted = len(batch.met)
    tried: list[list[Value]] = []
    cheap = batch.labels.size <= _CHEAP_CELLS
    for scale, parts in _grids(batch):
        points = round_points(model, batch.points, batch.margin, scale, parts)
        if points is None or points in tried or len(set(points)) < min(len(points), wanted.bit_length() - 1):
            continue
        tried.append(points)
        moved = batch.copy()
        moved.points, moved.margin = float_points(points, model.family.dimension) / scale, batch.margin / 2
        moved.assess()
        if 0 < len(moved.missing) <= wanted * (1 if cheap or len(tried) > _REPAIRED_AFTER else 0.2):
            moved.repair(moved.missing, 8)
        if cheap and 0 < len(moved.missing) <= wanted // 32:
            moved.retry(moved.missing, 8)
        if moved.met.all() and len(members := round_members(moved, points, scale)) == wanted:
            return Witness(points, members)
        if cheap and len(tried) == _WIDENED_AFTER:
            batch = _widened(batch, size)
        yield from model.pause()
    return None


def _widened(batch: MemberBatch, size: float) -> MemberBatch:
    """The same traces, with points placed so that they can be rounded more boldly."""
    wider = batch.copy()
    for _ in range(3):
        wider.margin *= 2
        wider.assess()
        for _ in range(3):
            if (violated := np.flatnonzero(wider.loss > 0)).size:
                wider.refine(2)
                move(wider, violated, 0.1 * size)
        kept = wider.copy()
        kept.margin = batch.margin
        kept.assess()
        if not kept.met.all():
            break
        batch = kept
    return batch


def _grids(batch: MemberBatch) -> Iterator[tuple[float, int]]:
    """Scales and denominators, coarsest first. Where the family allows scaling, the points become whole."""
    if not batch.model.scalable:
        return ((1.0, parts) for parts in _DENOMINATORS)
    reach = np.abs(batch.points).max(initial=0) or 1.0
    return ((largest / reach, 1) for largest in _LARGEST)
