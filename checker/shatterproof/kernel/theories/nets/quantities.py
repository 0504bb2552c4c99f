"""The two maxima behind `is_net` and `sample_error`. Each gives the points weights, and weighs the members by them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from shatterproof.clock import ticking
from shatterproof.kernel.core.evaluator.knowledge import Quantity
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.spaces.masks import mask_of
from shatterproof.kernel.core.values.collections import Collection, Set, items


class Weights(NamedTuple):
    points: Set
    classes: tuple[tuple[int, int], ...]
    """Each weight, with the mask of the points that have it."""

    def most(self, sure: int, possible: int) -> int:
        """The greatest weight of a subset between two masks. With the masks swapped, it is the least."""
        return sum(weight * (mask & (possible if weight > 0 else sure)).bit_count() for weight, mask in self.classes)


@dataclass(frozen=True)
class Heaviest(Quantity):
    """The greatest score of a member, or 0 if there is no member. Repeats in a list count."""

    family: Family
    points: Collection
    sample: Collection

    def weight(self, in_points: int, in_sample: int) -> int:
        """Of a point that occurs so often in each."""
        raise NotImplementedError

    def score(self, weights: Weights, sure: int, possible: int) -> int:
        """The greatest score of a subset between two masks."""
        raise NotImplementedError


class MostHeld(Heaviest):
    """The most points that a member holds while it misses the sample. One point of the sample outweighs all others."""

    name = "most_held"

    def weight(self, in_points: int, in_sample: int) -> int:
        return -int(self.points.count) if in_sample else in_points

    def score(self, weights: Weights, sure: int, possible: int) -> int:
        return max(0, weights.most(sure, possible))


class LargestGap(Heaviest):
    """The largest gap between a member's share of the points and its share of the sample, times both sizes."""

    name = "largest_gap"

    def weight(self, in_points: int, in_sample: int) -> int:
        return in_points * int(self.sample.count) - in_sample * int(self.points.count)

    def score(self, weights: Weights, sure: int, possible: int) -> int:
        return max(weights.most(sure, possible), -weights.most(possible, sure))


@lru_cache(maxsize=128)
def weights_of(goal: Heaviest) -> Weights:
    """The goal's collections are exact, and their `count` is their size."""
    points, sample = (Counter(items(listed, ordered=False)) for listed in (goal.points, goal.sample))
    union, classes = Set.of([*points, *sample]), dict[tuple[int, int], list[int]]()
    for index, point in enumerate(ticking(union.items)):
        classes.setdefault((points.get(point, 0), sample.get(point, 0)), []).append(index)
    return Weights(union, tuple((goal.weight(*counts), mask_of(indices)) for counts, indices in classes.items()))
