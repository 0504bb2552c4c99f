"""From a configuration in floats to one that a person can read: wide margins first, then the coarsest grid."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shatterproof.kernel.values.cases import Value
from shatterproof.search.lower_bounds.member_optimisation import Ensemble
from shatterproof.search.lower_bounds.point_optimisation import move
from shatterproof.search.lower_bounds.rounding import float_points, round_members, round_points
from shatterproof.search.naming import Member
from shatterproof.search.prover import Work

_LARGEST = (1, 2, 3, 4, 6, 8, 12, 20, 30, 50, 100, 300, 1000, 10**4, 10**6)
_DENOMINATORS = (1, 2, 4, 5, 10, 20, 50, 100, 1000, 10**4, 10**5, 10**6, 10**9, 10**12)
_CHEAP_CELLS = 5000
"""With no more members times points, it is worth fitting anew the members that rounding has broken."""
_WIDENED_AFTER, _MENDED_AFTER = 4, 8
"""Grids that have failed."""


class Witness(NamedTuple):
    points: list[Value]
    members: dict[int, Member]
    """By the trace that each cuts out."""


def polished(ensemble: Ensemble, size: float) -> Work[Witness | None]:
    """Exact points, and members for all the labellings that are met."""
    landscape, ensemble = ensemble.landscape, ensemble.rows(np.flatnonzero(ensemble.met))
    wanted = len(ensemble.met)
    tried: list[list[Value]] = []
    cheap = ensemble.labels.size <= _CHEAP_CELLS
    for scale, parts in _grids(ensemble):
        points = round_points(landscape, ensemble.points, ensemble.margin, scale, parts)
        if points is None or points in tried or len(set(points)) < min(len(points), wanted.bit_length() - 1):
            continue
        tried.append(points)
        moved = ensemble.copy()
        moved.points, moved.margin = float_points(points, landscape.family.dimension) / scale, ensemble.margin / 2
        moved.assess()
        if 0 < len(moved.missing) <= wanted * (1 if cheap or len(tried) > _MENDED_AFTER else 0.2):
            moved.mend(moved.missing, 8)
        if cheap and 0 < len(moved.missing) <= wanted // 32:
            moved.retry(moved.missing, 8)
        if moved.met.all() and len(members := round_members(moved, points, scale)) == wanted:
            return Witness(points, members)
        if cheap and len(tried) == _WIDENED_AFTER:
            ensemble = _widened(ensemble, size)
        yield from landscape.pause()
    return None


def _widened(ensemble: Ensemble, size: float) -> Ensemble:
    """The same traces, with points placed so that they can be rounded more boldly."""
    wider = ensemble.copy()
    for _ in range(3):
        wider.margin *= 2
        wider.assess()
        for _ in range(3):
            if (strained := np.flatnonzero(wider.loss > 0)).size:
                wider.polish(2)
                move(wider, strained, 0.1 * size)
        kept = wider.copy()
        kept.margin = ensemble.margin
        kept.assess()
        if not kept.met.all():
            break
        ensemble = kept
    return ensemble


def _grids(ensemble: Ensemble) -> Iterator[tuple[float, int]]:
    """Scales and denominators, coarsest first. Where the family allows scaling, the points become whole."""
    if not ensemble.landscape.scalable:
        return ((1.0, parts) for parts in _DENOMINATORS)
    reach = np.abs(ensemble.points).max(initial=0) or 1.0
    return ((largest / reach, 1) for largest in _LARGEST)
