"""Greedy packings, for lower bounds on outliers: sets of points so far apart that each needs a ball of its own."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array
from shatterproof.search.clustering.geometry import Fits, PointSet, RationalPoint

_MOST_EXTRA = 30
"""The kernel compares all the pairs in a set."""
_THRIFT = 8
"""Small sets make short SAT proofs, and large ones use up fewer of the points that the balls hold."""
_MOST_FAILURES = 200


def packings(point_set: PointSet, centres: Sequence[RationalPoint], fits: Fits, roughly: float) -> Iterator[list[int]]:
    """Sets of more points than centres. A point is used at most as often as it is repeated.

    Each set has a point that the balls miss, then if it can one from each ball, and then more that they miss. The
    worst misses come first, and take the deepest points that will do, first of all in their nearest ball. That leaves
    the rim for the near misses, which only the far side of a ball serves.
    """
    k, distances = len(centres), point_set.distances(centres, point_set.all)
    gaps, nearest = distances.min(axis=0), distances.argmin(axis=0)
    outwards = np.argsort(gaps, kind="stable")
    held, missed = np.split(outwards, [np.sum(gaps <= math.sqrt(roughly))])
    missed, unused, failures = missed[::-1], point_set.repeats.copy(), 0
    while len(missed) and failures < _MOST_FAILURES:
        own = nearest[held] == nearest[missed[0]]
        order = np.concatenate([missed[:1], held[own], held[~own], missed[1:]])
        extra = min(1 + _THRIFT * k * len(missed) // (len(held) + 1), _MOST_EXTRA)
        if len(chosen := _packing(point_set, order, k + extra, fits, roughly)) > k:
            yield chosen
            unused[chosen] -= 1
            held, missed = held[unused[held] > 0], missed[unused[missed] > 0]
        else:
            missed, failures = missed[1:], failures + 1


def _packing(point_set: PointSet, order: Array, most: int, fits: Fits, roughly: float) -> list[int]:
    chosen: list[int] = []
    while len(order) and len(chosen) < most:
        tick()
        point, order = int(order[0]), order[1:]
        if not any(fits(point_set.squared_radius(point, other)) for other in chosen):
            chosen.append(point)
            order = order[point_set.may_be_far([point], order, roughly)[0]]
    return chosen
