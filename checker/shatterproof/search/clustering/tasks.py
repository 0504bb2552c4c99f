"""Tasks for `radius` and `outliers`, and so for `enclosing_ball` and `clusterable`."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from operator import gt

import numpy as np

from shatterproof.kernel.algebra import ranges
from shatterproof.kernel.algebra.numbers import INF, Rational, is_rational
from shatterproof.kernel.builtins.clustering import Points, outlier_range
from shatterproof.kernel.knowledge.facts import Quantity
from shatterproof.kernel.spaces.data import Json
from shatterproof.kernel.values.arithmetic import less, multiply
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.text import show
from shatterproof.numerics.floats import as_float
from shatterproof.search.clustering.assignment import Sharer
from shatterproof.search.clustering.geometry import Cloud, Fits, Place
from shatterproof.search.clustering.local_search import good_centres
from shatterproof.search.clustering.packing import far_apart
from shatterproof.search.naming import stored_number
from shatterproof.search.open_goals import Want
from shatterproof.search.prover import Prover, Task, Work

_cloud = lru_cache(maxsize=2)(Cloud)


def tasks(prover: Prover, want: Want) -> Iterator[Task]:
    goal = want.goal
    if goal.name == "radius":
        yield Task(goal, partial(_radius, prover, goal))
        return
    points, k, b = goal.args
    low, high = outlier_range(prover.facts, points, k, b)
    prover.note(goal, "range", f"it is from {low} to {high}")
    cuts = [test.cut for test in want.tests if low <= test.cut < high]
    if want.exact or not cuts:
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


def _radius(prover: Prover, goal: Quantity) -> Work[None]:
    """Ask for smaller balls than the best so far, until there are none."""
    points, k = goal.args
    cloud = _cloud(points)
    sharer = Sharer(cloud, k, 0)
    centres: list[Place] | None = [cloud.places[i] for i in cloud.spread(k)]
    while centres:
        balls, moved = cloud.relaxed(centres)
        squared, _ = cloud.reach(centres, cloud.all)
        squared, best = (moved, [ball.centre for ball in balls]) if moved <= squared else (squared, centres)
        if k > 1 or not squared:
            _add(prover, points, k, _cover(best, squared))
        prover.note(goal, "range", f"its square is at most {show(squared)}")
        sharer.include([point for ball in balls for point in ball.weights])
        centres = (yield from sharer.decide(partial(gt, squared), as_float(squared))) if squared else None
    if squared:
        _add(prover, points, k, (_cover(best, squared) if k == 1 else {}) | (yield from sharer.refutation()))


def _estimate(prover: Prover, points: Points, k: int, b: Value) -> Work[None]:
    """Quick bounds from both sides, which meet where the points lie in clear clusters."""
    cloud, (fits, under) = _cloud(points), _limit(b)
    centres = [cloud.places[i] for i in np.argsort(-cloud.repeats, kind="stable")[:k]]
    if 1e-100 < (about := as_float(under)) < 1e100:
        centres = good_centres(cloud, k, math.sqrt(about))
    _add(prover, points, k, _cover(centres, under))
    if sets := list(far_apart(cloud, centres, fits, about)):
        _add(prover, points, k, {"apart": [[cloud.positions[i] for i in each] for each in sets]})
    yield from ()


def _outliers(prover: Prover, points: Points, k: int, b: Value, spared: int) -> Work[None]:
    cloud, (fits, under) = _cloud(points), _limit(b)
    sharer = Sharer(cloud, k, spared)
    centres = yield from sharer.decide(fits, as_float(under))
    if centres is None:
        _add(prover, points, k, (yield from sharer.refutation()))
    else:
        _add(prover, points, k, _cover(centres, max(cloud.reach(centres, cloud.all, spared)[0], under)))


def _limit(b: Value) -> tuple[Fits, Rational]:
    """Which squared radii are within b^2, and a rational one that is close to it if it is finite."""
    limit = multiply(b, b)
    if limit == INF:
        return lambda _: True, 0
    under = limit if is_rational(limit) else ranges.exact(ranges.enclose(limit, 40)[0]) or 0
    return lambda squared: less(limit, squared) is not True, under


def _cover(centres: Sequence[Place], squared: Rational) -> dict[str, Json]:
    return {"centres": [list(map(stored_number, centre)) for centre in centres], "squared": stored_number(squared)}


def _add(prover: Prover, points: Points, k: int, fields: dict[str, Json]) -> None:
    prover.add("ball", prover.name.about(Quantity("radius", (points, k))) | fields)
