"""Few patterns that stand for all the least unshattered orders: each keeps only the comparisons that it needs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from shatterproof.kernel.api import Array, Family, LabelledPoints, OrderPattern
from shatterproof.search.orders.growth import Level
from shatterproof.search.sat.solver import Solver

_MOST_NUMBERINGS = 500


def patterns_for(family: Family, level: Level) -> Iterator[OrderPattern]:
    """Each unshattered order has one of these at one of its places, which are numberings of the order's own points."""
    left, missed = level.unshattered, level.missed
    if not len(left):
        return
    points = LabelledPoints(family, left.shape[2])
    with Solver(points.clauses.flush()) as solver:
        while len(left):
            cores = (_core(solver, points, pattern) for pattern in _weakest_first(left[0], int(missed[0])))
            if (pattern := next(filter(None, cores), None)) is None:
                return
            pattern = _minimal(solver, points, pattern)
            numberings = _numberings(pattern)
            occurs, places = _occurs(pattern, left, numberings), []
            while (counts := occurs.sum(0)).any():
                places.append(tuple(numberings[best := counts.argmax()].tolist()))
                left, missed, occurs = (each[~occurs[:, best]] for each in (left, missed, occurs))
            yield replace(pattern, places=tuple(places))


def _minimal(solver: Solver, points: LabelledPoints, pattern: OrderPattern) -> OrderPattern:
    """By deletion, first of the comparisons between points with one label."""
    for spare in sorted(pattern.before, key=lambda each: pattern.labels[each[1]] != pattern.labels[each[2]]):
        if spare in pattern.before:
            fewer = tuple(each for each in pattern.before if each != spare)
            pattern = _core(solver, points, replace(pattern, before=fewer)) or pattern
    return pattern


def _weakest_first(ranks: Array, mask: int) -> Iterator[OrderPattern]:
    """If members are monotone in each cut, only comparisons of an inside point with an outside point matter."""
    labels, orders = tuple(bool(mask >> i & 1) for i in range(ranks.shape[1])), np.argsort(ranks).tolist()
    every = [(key, i, j) for key, order in enumerate(orders) for i, j in combinations(order, 2)]
    mixed = tuple((key, i, j) for key, i, j in every if labels[i] != labels[j])
    yield OrderPattern(labels, mixed, ())
    yield OrderPattern(labels, (*mixed, *((key, i, j) for key, i, j in every if labels[i] == labels[j])), ())


def _core(solver: Solver, points: LabelledPoints, pattern: OrderPattern) -> OrderPattern | None:
    """With just the comparisons that its refutation uses; None if a member gives its labelling."""
    numbers = [points.clauses.numbers.get(atom, 0) for atom in points.assumptions(pattern)]
    if solver.solve(None, filter(None, numbers)):
        return None
    core, own = set(solver.core()), numbers[len(pattern.labels) :]
    return replace(pattern, before=tuple(each for each, n in zip(pattern.before, own, strict=True) if n in core))


def _numberings(pattern: OrderPattern) -> Array:
    """The ranks along the first key that the pattern allows its points, beginning with their own numbers."""
    size = len(pattern.labels)
    earlier = [{i for key, i, j in pattern.before if key == 0 and j == point} for point in range(size)]
    orders: list[tuple[int, ...]] = [()]
    for _ in range(size):
        longer = [(*order, j) for order in orders for j in range(size) if j not in order and earlier[j] <= set(order)]
        orders = longer[:_MOST_NUMBERINGS]
    return np.argsort(np.array(orders))


def _occurs(pattern: OrderPattern, ranks: Array, numberings: Array) -> Array:
    """For each order and each numbering."""
    occurs = np.ones((len(ranks), len(numberings)), bool)
    for key, i, j in pattern.before:
        if key:
            occurs &= ranks[:, key, numberings[:, i]] < ranks[:, key, numberings[:, j]]
    return occurs
