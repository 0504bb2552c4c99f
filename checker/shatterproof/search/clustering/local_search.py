"""Centres for balls of a given radius that hold many of the points, by local search in floats."""

import math

import numpy as np

from shatterproof.kernel.algebra.numbers import ratio
from shatterproof.kernel.clock import tick
from shatterproof.kernel.spaces.members import Array
from shatterproof.search.clustering.geometry import Cloud, Place

_STARTS = 4
_PASSES = 3
_TRIALS = 40
_STRIDES = [0.7**power for power in range(2, 16)]


def good_centres(cloud: Cloud, k: int, radius: float) -> list[Place]:
    """Move each ball in turn to where it holds the most of what the others miss."""
    random, best = np.random.RandomState(0), (-1, cloud.floats[:1])
    for _ in range(_STARTS):
        centres, held = cloud.floats[[0] * k], np.zeros((k, len(cloud.all)), dtype=bool)
        for ball in [*range(k)] * _PASSES:
            held[ball] = False
            if len(missed := np.flatnonzero(~held.any(axis=0))):
                centres[ball] = _densest(cloud, missed, centres[ball], radius, random)
                held[ball] = cloud.gaps(centres[ball, None], cloud.all)[0] < radius
        if (count := cloud.repeats[held.any(axis=0)].sum()) > best[0]:
            best = count, centres
    scale = 10 ** max(6 - math.floor(math.log10(radius)), 0)
    return [[ratio(round(x * scale), scale) for x in centre] for centre in best[1].tolist()]


def _densest(cloud: Cloud, points: Array, centre: Array, radius: float, random: np.random.RandomState) -> Array:
    """Try some of the points as the centre, and then ever shorter moves. A near miss counts a little."""
    trials = cloud.floats[random.choice(points, _TRIALS)]
    for stride in _STRIDES:
        tick()
        trials = np.vstack([centre, trials])
        gaps = cloud.gaps(trials, points) / radius
        worth = np.where(gaps < 1, 1, np.maximum(0.3 - (gaps - 1) / stride, 0))
        centre = trials[np.argmax(worth @ cloud.repeats[points])]
        points = points[cloud.gaps(centre[None], points)[0] < 4 * radius]
        trials = centre + random.normal(size=(_TRIALS, len(centre))) * stride * radius
    return centre
