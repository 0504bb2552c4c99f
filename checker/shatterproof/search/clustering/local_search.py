"""Local search in floats for maximum coverage: centres for k balls of a given radius that hold many points."""

import math

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array, ratio
from shatterproof.search.clustering.geometry import PointSet, RationalPoint

_STARTS = 4
_PASSES = 3
_TRIALS = 40
_STRIDES = [0.7**power for power in range(2, 16)]


def good_centres(point_set: PointSet, k: int, radius: float) -> list[RationalPoint]:
    """Move each ball in turn to where it holds the most of what the others miss."""
    random, best = np.random.RandomState(0), (-1, point_set.floats[:1])
    for _ in range(_STARTS):
        centres, held = point_set.floats[[0] * k], np.zeros((k, len(point_set.all)), dtype=bool)
        for ball in [*range(k)] * _PASSES:
            held[ball] = False
            if len(missed := np.flatnonzero(~held.any(axis=0))):
                centres[ball] = _densest(point_set, missed, centres[ball], radius, random)
                held[ball] = point_set.gaps(centres[ball, None], point_set.all)[0] < radius
        if (count := point_set.repeats[held.any(axis=0)].sum()) > best[0]:
            best = count, centres
    scale = 10 ** max(6 - math.floor(math.log10(radius)), 0)
    return [[ratio(round(x * scale), scale) for x in centre] for centre in best[1].tolist()]


def _densest(point_set: PointSet, points: Array, centre: Array, radius: float, random: np.random.RandomState) -> Array:
    """Try some of the points as the centre, and then ever shorter moves. A near miss counts a little."""
    trials = point_set.floats[random.choice(points, _TRIALS)]
    for stride in _STRIDES:
        tick()
        trials = np.vstack([centre, trials])
        gaps = point_set.gaps(trials, points) / radius
        worth = np.where(gaps < 1, 1, np.maximum(0.3 - (gaps - 1) / stride, 0))
        centre = trials[np.argmax(worth @ point_set.repeats[points])]
        points = points[point_set.gaps(centre[None], points)[0] < 4 * radius]
        trials = centre + random.normal(size=(_TRIALS, len(centre))) * stride * radius
    return centre
