"""Tasks for `radius` and `outliers`, and so for `enclosing_ball` and `clusterable`."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from operator import gt

import numpy as np

from shatterproof.kernel.api import (
    Balls,
    FarApart,
    Outliers,
    Points,
    Radius,
    Rational,
    Term,
    is_rational,
    less,
    multiply,
    outlier_range,
    ranges,
    show,
)
from shatterproof.numerics.floats import as_float
from shatterproof.search.clustering.assignment import BallAssigner
from shatterproof.search.clustering.geometry import Fits, PointSet, RationalPoint
from shatterproof.search.clustering.local_search import good_centres
from shatterproof.search.clustering.packing import packings
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work

_point_set = lru_cache(maxsize=2)(PointSet)


def tasks(prover: Prover, open_goal: OpenGoal[Radius | Outliers]) -> Iterator[Task]:
    goal = open_goal.goal
    if isinstance(goal, Radius):
        yield Task(goal, partial(_radius, prover, goal))
        return
    points, k, b = goal.points, goal.k, goal.b
    low, high = outlier_range(prover.facts, points, k, b)
    prover.note(goal, "range", f"it is from {low} to {high}")
    cuts = [query.cut for query in open_goal.queries if low <= query.cut < high]
    if open_goal.exact or not open_goal.queries:
        cuts = [high - 1 if low else 0] if low < high else []
    if any(cuts):
        yield Task((points, k, b), partial(_estimate, prover, points, k, b))
    for spared in cuts:
        if k > 1 and spared:
            # It is enough if no one ball holds its share of the points.
            lost = points.count + (spared - points.count) // k
            if lost < outlier_range(prover.facts, points, 1, b)[1]:
                yield Task((points, 1, b, lost), partial(_outliers, prover, points, 1, b, lost))
        yield Task((points, k, b, spared), partial(_outliers, prover, points, k, b, spared), k > 1 and spared > 0)


def _radius(prover: Prover, goal: Radius) -> Work[None]:
    """Ask for smaller balls than the best so far, until there are none."""
    points, k, about = goal.points, goal.k, prover.name.quantity(goal)
    point_set = _point_set(points)
    assigner = BallAssigner(point_set, k, 0)
    centres: list[RationalPoint] | None = [point_set.rationals[i] for i in point_set.farthest_first(k, point_set.all)]
    while centres:
        balls, moved = point_set.recentred(centres)
        squared, _ = point_set.covering_radius(centres, point_set.all)
        squared, best = (moved, [ball.centre for ball in balls]) if moved <= squared else (squared, centres)
        prover.add(_cover(about, best, squared))
        prover.note(goal, "range", f"its square is at most {show(squared)}")
        assigner.include([point for ball in balls for point in ball.weights])
        centres = (yield from assigner.decide(partial(gt, squared), as_float(squared))) if squared else None
    if squared:
        prover.add((yield from assigner.refutation(about)))


@lru_cache(maxsize=4)
def _guesses(points: Points, k: int, b: Term) -> tuple[list[RationalPoint], list[list[int]]]:
    """Centres whose balls hold many points, and packings to go with them."""
    point_set, (fits, under) = _point_set(points), _limit(b)
    centres = [point_set.rationals[i] for i in np.argsort(-point_set.repeats, kind="stable")[:k]]
    if 1e-100 < (roughly := as_float(under)) < 1e100:
        centres = good_centres(point_set, k, math.sqrt(roughly))
    return centres, list(packings(point_set, centres, fits, roughly))


def _estimate(prover: Prover, points: Points, k: int, b: Term) -> Work[None]:
    """Quick bounds from both sides, which meet where the points lie in clear clusters."""
    (centres, sets), about = _guesses(points, k, b), prover.name.quantity(Radius(points, k))
    prover.add(_cover(about, centres, _limit(b)[1]))
    if sets:
        prover.add(FarApart(about, tuple(tuple(_point_set(points).positions[i] for i in each) for each in sets)))
    yield from ()


def _outliers(prover: Prover, points: Points, k: int, b: Term, spared: int) -> Work[None]:
    point_set, (fits, under), about = _point_set(points), _limit(b), prover.name.quantity(Radius(points, k))
    guessed, sets = _guesses(points, k, b) if spared else ([], [])
    enough = bool(guessed) and fits(point_set.covering_radius(guessed, point_set.all, spared)[0])
    if enough or sum(len(each) - k for each in sets) > spared:
        yield from _estimate(prover, points, k, b)
        return
    assigner = BallAssigner(point_set, k, spared, sets)
    centres = yield from assigner.decide(fits, as_float(under))
    if centres is None:
        prover.add((yield from assigner.refutation(about)))
    else:
        squared, _ = point_set.covering_radius(centres, point_set.all, spared)
        prover.add(_cover(about, centres, max(squared, under)))


def _limit(b: Term) -> tuple[Fits, Rational]:
    """Which squared radii are within b^2, and a rational one that is close to it."""
    limit = multiply(b, b)
    under = limit if is_rational(limit) else ranges.exact(ranges.enclose(limit, 40)[0]) or 0
    return lambda squared: less(limit, squared) is not True, under


def _cover(about: str, centres: Sequence[RationalPoint], squared: Rational) -> Balls:
    return Balls(about, tuple(map(tuple, centres)), squared)
