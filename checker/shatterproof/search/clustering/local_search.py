"""Local search in floats for maximum coverage: centres for k balls of a given radius that hold many points."""

import math

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array, ratio
from shatterproof.search.clustering.geometry import PointSet, RationalPoint

_STARTS = 4
_SHAKES = 20
_PASSES = 3
_TRIALS = 40
_CELLS = 10_000
_STRIDES = [0.6**power for power in range(1, 16)]


def good_centres(point_set: PointSet, k: int, radius: float) -> list[RationalPoint]:
    """Iterated local search: a few fresh starts, and then starts near the best centres so far."""
    random, best = np.random.RandomState(0), (-1, point_set.floats[:1])
    for start in range(_STARTS + min(_SHAKES, len(point_set.all) // _TRIALS)):
        if start < _STARTS:
            centres, held = point_set.floats[[0] * k], np.zeros((k, len(point_set.all)), dtype=bool)
            strides = _STRIDES
        else:
            strides = _STRIDES[1 + start % 4 :]
            centres = best[1] + random.normal(size=best[1].shape) * strides[0] * radius / 2
            held = point_set.gaps(centres, point_set.all) < radius
        for ball in [*range(k)] * min(k, _PASSES):
            held[ball] = False
            if len(missed := np.flatnonzero(~held.any(axis=0))):
                jumps = point_set.floats[random.choice(missed, _TRIALS if start < _STARTS else 0)]
                trials = np.vstack([centres[ball], jumps])
                centres[ball] = _densest(point_set, missed, trials, radius, strides, random)
                held[ball] = point_set.gaps(centres[ball, None], point_set.all)[0] < radius
        if (count := point_set.repeats[held.any(axis=0)].sum()) > best[0]:
            best = count, centres
        if count == point_set.repeats.sum():
            break
    scale = 10 ** max(6 - math.floor(math.log10(radius)), 0)
    return [[ratio(round(x * scale), scale) for x in centre] for centre in best[1].tolist()]


def _densest(
    point_set: PointSet,
    points: Array,
    trials: Array,
    radius: float,
    strides: list[float],
    random: np.random.RandomState,
) -> Array:
    """Take the best trial, and make ever shorter moves, which concern only the rim. A near miss counts a little."""
    for stride in strides:
        tick()
        gaps = point_set.gaps(trials, points) / radius
        worth = np.where(gaps < 1, 1, np.maximum(0.3 - (gaps - 1) / stride, 0))
        centre: Array = trials[chosen := np.argmax(worth @ point_set.repeats[points])]
        points = points[np.abs(gaps[chosen] - 1) < 5 * stride]
        moves = random.normal(size=(max(_TRIALS // 2, _CELLS // (len(points) + 100)), len(centre)))
        trials = np.vstack([centre, centre + moves * stride * radius * 0.7])
    return centre
