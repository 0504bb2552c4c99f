"""Distances and minimum enclosing balls of given points: exact, behind a floating-point filter."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np
from flint import fmpq, fmpq_mat

from shatterproof.clock import tick
from shatterproof.kernel.api import Array, Points, Rational, coordinates, normal, ratio
from shatterproof.numerics.floats import as_float

RationalPoint = Sequence[Rational]
Fits = Callable[[Rational], bool]
"""Whether a ball may have this squared radius."""
_MOST_MOVES = 30


@dataclass(frozen=True)
class Ball:
    """The smallest ball around some points. Its centre is the mean under the `weights`, and its size their variance."""

    centre: RationalPoint
    squared: Rational
    weights: dict[int, Rational]


def squared_distance(first: RationalPoint, second: RationalPoint) -> Rational:
    return normal(sum([(a - b) * (a - b) for a, b in zip(first, second, strict=True)]))


class PointSet:
    """The distinct points, numbered as they first come up."""

    def __init__(self, points: Points) -> None:
        first: dict[object, int] = {}
        repeats = Counter(first.setdefault(point, position) for position, point in enumerate(points.items))
        self.positions, self.repeats = list(repeats), np.array(list(repeats.values()))
        self.rationals = [cast(RationalPoint, coordinates(points.items[position])) for position in self.positions]
        self.all = np.arange(len(self.rationals))
        floats = np.array([[as_float(x) for x in row] for row in self.rationals])
        self.floats = np.clip(floats, -1e100, 1e100)
        self._float_error = 1e-14 * (float(np.abs(floats).max()) + 1e-100) * floats.shape[1]
        """More than floats are off in any distance."""
        self._float_error = self._float_error if self._float_error < 1e80 else math.inf

    def distances(self, centres: Sequence[RationalPoint], points: Array) -> Array:
        """Roughly, by centre and point."""
        return self.gaps(np.clip([[as_float(x) for x in centre] for centre in centres], -1e100, 1e100), points)

    def gaps(self, centres: Array, points: Array) -> Array:
        """The same, for centres in floats."""
        floats = self.floats[points]
        squares = (np.square(floats[:, axis] - centres[:, axis, None]) for axis in range(floats.shape[1]))
        return np.asarray(np.sqrt(sum(squares)))

    def squared_radius(self, first: int, second: int) -> Rational:
        """Of the smallest ball around two points."""
        return ratio(squared_distance(self.rationals[first], self.rationals[second]), 4)

    def covering_radius(self, centres: Sequence[RationalPoint], points: Array, spared: int = 0) -> tuple[Rational, int]:
        """The least squared radius with which the balls hold all but `spared` of the points; and a point that far."""
        tick()
        rough = self.distances(centres, points).min(axis=0)
        order = np.argsort(-rough, kind="stable") if spared else rough.argmax(keepdims=True)
        last = int(np.searchsorted(np.cumsum(self.repeats[points[order]]), spared, side="right"))
        edge = rough[order[min(last, len(order) - 1)]]
        spared -= int(self.repeats[points[rough > edge + self._float_error]].sum())
        close = points[np.abs(rough - edge) <= self._float_error].tolist()
        exact = [(min(squared_distance(centre, self.rationals[i]) for centre in centres), i) for i in close]
        for squared, i in sorted(exact, reverse=True):
            if (spared := spared - self.repeats[i]) < 0:
                return squared, i
        return 0, int(points[0])

    def may_be_far(self, some: Sequence[int], others: Array, squared: float) -> Array:
        """For each pair, whether it may be too far apart for a ball of about this squared radius."""
        least: float = 2 * math.sqrt(squared) * (1 - 1e-9) - self._float_error
        return self.gaps(self.floats[some], others) >= least

    def farthest_first(self, count: int, points: Array) -> list[int]:
        """Gonzalez's traversal: each point is the furthest from those before it."""
        chosen: list[int] = []
        gaps = self.distances(self.rationals[:1], points)[0]
        for _ in range(min(count, len(points))):
            tick()
            chosen.append(int(points[furthest := gaps.argmax()]))
            new = self.gaps(self.floats[chosen[-1:]], points)[0]
            gaps = np.minimum(gaps, new) if len(chosen) > 1 else new
            gaps[furthest] = -1
        return chosen

    def recentred(self, centres: Sequence[RationalPoint]) -> tuple[list[Ball], Rational]:
        """Lloyd's iteration with minimum enclosing balls, for as long as it shrinks the largest."""
        best: tuple[list[Ball], Rational] | None = None
        for _ in range(_MOST_MOVES):
            nearest = self.distances(centres, self.all).argmin(axis=0)
            balls = [self.smallest_ball(np.flatnonzero(nearest == c)) for c in np.unique(nearest)]
            centres, squared = [ball.centre for ball in balls], max(ball.squared for ball in balls)
            if best and squared >= best[1]:
                break
            best = balls, squared
        assert best is not None
        return best

    def smallest_ball(self, points: Array) -> Ball:
        """An active-set method on the dual: give weight to the furthest point, until no point is outside."""
        weights: dict[int, Rational] = {int(points[0]): 1}
        while True:
            columns = zip(*([weight * x for x in self.rationals[i]] for i, weight in weights.items()), strict=True)
            centre = [normal(sum(column)) for column in columns]
            squared, furthest = self.covering_radius([centre], points)
            if squared == squared_distance(centre, self.rationals[next(iter(weights))]):
                return Ball(centre, squared, weights)
            weights = self._balanced({**weights, furthest: 0})

    def _balanced(self, weights: dict[int, Rational]) -> dict[int, Rational]:
        """Move towards the weights whose mean is equally far from all the points, dropping each that falls to 0.

        If the last point is an affine combination of the others, there are none: move along that dependence.
        """
        while len(weights) > 1:
            origin, *others = (self.rationals[i] for i in weights)
            edges = fmpq_mat([[x - o for x, o in zip(row, origin, strict=True)] for row in others])
            gram, m = (edges * edges.transpose()).tolist(), len(others)
            reduced, _ = fmpq_mat([[*row, row[i] / 2] for i, row in enumerate(gram)]).rref()
            dependent = reduced[m - 1, m - 1] == 0
            if dependent:
                move = [*(-reduced[i, m - 1] for i in range(m - 1)), fmpq(1)]
            else:
                move = [reduced[i, m] - weight for i, weight in enumerate(list(weights.values())[1:])]
            moves = list(zip(weights.items(), [-sum(move), *move], strict=True))
            step = min([-fmpq(weight) / rate for (_, weight), rate in moves if rate < 0] + [fmpq(1)] * (not dependent))
            weights = {i: new for (i, weight), rate in moves if (new := normal(weight + step * rate)) > 0}
            if step == 1 and not dependent:
                break
        return weights
