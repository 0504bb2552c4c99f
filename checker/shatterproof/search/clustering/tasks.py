"""Tasks for `radius` and `outliers`, and so for `enclosing_ball` and `clusterable`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from operator import gt

from shatterproof.kernel import ranges
from shatterproof.kernel.arithmetic import less, multiply
from shatterproof.kernel.builtins.clustering import Points, outlier_range
from shatterproof.kernel.cases import Value
from shatterproof.kernel.data import Json
from shatterproof.kernel.facts import Quantity
from shatterproof.kernel.numbers import INF, Rational, is_rational
from shatterproof.kernel.text import show
from shatterproof.search.clustering.cloud import Cloud, Place
from shatterproof.search.clustering.sharing import Sharer
from shatterproof.search.given.places import as_float
from shatterproof.search.naming import stored_number
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.wants import Want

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
        cuts = [min(2 * low, (low + high - 1) // 2)] if low < high else []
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


def _outliers(prover: Prover, points: Points, k: int, b: Value, spared: int) -> Work[None]:
    cloud, limit = _cloud(points), multiply(b, b)
    under = limit if is_rational(limit) or limit == INF else ranges.exact(ranges.enclose(limit, 40)[0]) or 0
    sharer = Sharer(cloud, k, spared)
    centres = yield from sharer.decide(lambda s: less(limit, s) is not True, INF if under == INF else as_float(under))
    if centres is None:
        _add(prover, points, k, (yield from sharer.refutation()))
    else:
        squared, _ = cloud.reach(centres, cloud.all, spared)
        _add(prover, points, k, _cover(centres, squared if under == INF else max(squared, under)))


def _cover(centres: Sequence[Place], squared: Rational) -> dict[str, Json]:
    return {"centres": [list(map(stored_number, centre)) for centre in centres], "squared": stored_number(squared)}


def _add(prover: Prover, points: Points, k: int, fields: dict[str, Json]) -> None:
    prover.add("ball", prover.name.about(Quantity("radius", (points, k))) | fields)
