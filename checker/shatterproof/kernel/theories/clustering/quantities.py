"""`radius`, `outliers` and `enclosing_ball`. A position counts from 0 among the items of the list or set of points.

No radius is negative. So the radius of no points is 0, and for b < 0 no deletion helps: `outliers` is then `inf`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import combinations

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, Extended, is_rational, ratio
from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.functions import Call, builtin
from shatterproof.kernel.core.evaluator.knowledge import Knowledge, Quantity
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, negate
from shatterproof.kernel.core.values.arithmetic import integer, power
from shatterproof.kernel.core.values.cases import choice, order_encoded
from shatterproof.kernel.core.values.collections import List, Set, items
from shatterproof.kernel.core.values.comparison import at_most, greatest, least, less, number, real
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.core.values.points import point_of, rows_of
from shatterproof.kernel.core.values.presence import needs_cases, presence_cases
from shatterproof.kernel.facts import Covered, RadiusAtLeast, SetFits, SetNeeds
from shatterproof.kernel.theories.clustering.smallest import Places, ball_centre, ball_radius, groupings

Points = List | Set
FEW_POINTS = 32
"""What is shown about no more points than this carries over to other lists, such as the samples of one population."""
_MOST_GROUPED = 8


@dataclass(frozen=True)
class Radius(Quantity):
    """Its bounds are on the square of the radius."""

    name = "radius"
    points: Points
    k: int


@dataclass(frozen=True)
class Outliers(Quantity):
    name = "outliers"
    points: Points
    k: int
    b: Term


def rational_points(value: Value) -> Points:
    points = value if isinstance(value, Points) else List(items(value, ordered=False))
    if not _are_rational(points):
        raise Blocked("balls are fitted only to points with rational coordinates", points)
    return points


@lru_cache(maxsize=16)
def _are_rational(points: Points) -> bool:
    return all(is_rational(x) for row in rows_of(points.items) for x in row)


def _is_rational(value: Value) -> bool:
    listed = value if isinstance(value, Points) else None if needs_cases(value) else List(items(value, ordered=False))
    return listed is not None and _are_rational(listed)


def _by_places(function: Callable[[Places], Value], value: Value, wd: Conditions) -> Value:
    """A function of points that are symbolic or irrational, in each case of which are there."""

    def of(points: Sequence[Value], _: Conditions) -> Value:
        return function(tuple(rows_of(points)))

    cases = [(wd.under(applies, partial(of, points), None), applies) for [points], applies in presence_cases(value)]
    return choice((result, applies) for result, applies in cases if result is not None)


def _few(places: Places) -> Places:
    if len(places) > _MOST_GROUPED:
        raise Blocked(f"symbolic or irrational points are divided among balls only up to {_MOST_GROUPED} points")
    return places


def _least_radius(k: float, places: Places) -> Value:
    """Over the ways to divide the points, the least of the largest radius of a group."""
    if not (k and places):
        return INF if places else 0
    divisions = groupings(_few(places), k) if k > 1 else [[places]]
    return least([(greatest([(ball_radius(group), True) for group in groups]), True) for groups in divisions])


def _fewest_deleted(k: float, b: Value, places: Places) -> Value:
    """It is more than m just if no deletion of m points is enough."""

    def fit(kept: Places) -> Truth:
        return any_of(all_of(at_most(ball_radius(group), b) for group in groups) for groups in groupings(kept, k))

    n, negative = len(_few(places)), less(b, 0)
    enough = [any_of(map(fit, combinations(places, n - m))) if k else b == INF for m in range(n)]
    levels = [(m + 1, any_of((negative, negate(truth)))) for m, truth in enumerate(enough)]
    return order_encoded([(0, True), *levels, (INF, negative)])


def _limit(k: Value) -> float:
    return INF if k == INF else integer(k, 0)


def _how_many(k: Value, points: Points) -> int:
    return int(min(_limit(k), points.count))


def squared_range(facts: Knowledge, points: Points, k: int) -> tuple[Extended, Extended]:
    high = facts.lowest(Covered, (points, k), lambda cover: None if cover.missed else cover.squared, INF)
    return facts.highest(RadiusAtLeast, (points, k), lambda need: need.squared, 0), high


def outlier_range(facts: Knowledge, points: Points, k: int, b: Term) -> tuple[int, int]:
    """For b >= 0. Besides what the facts on k balls say, k balls hold at most k times what one can."""
    n, squared = points.count, reals.multiply(b, b)

    def missed(cover: Covered) -> int | None:
        return len(cover.missed) if at_most(cover.squared, squared) is True else None

    def lost(need: RadiusAtLeast) -> int | None:
        return need.spared + 1 if less(squared, need.squared) is True else None

    low = facts.highest(RadiusAtLeast, (points, k), lost, 0)
    low = facts.highest(RadiusAtLeast, (points, 1), lambda need: n - k * (n - (lost(need) or 0)), low)
    high = facts.lowest(Covered, (points, k), missed, n)
    if low == 0 < high and n <= FEW_POINTS:
        held = set(points.items)
        if facts.find(SetNeeds, k, lambda f: f.points <= held and less(squared, f.squared) is True):
            low = 1
        elif facts.find(SetFits, k, lambda f: held <= f.points and at_most(f.squared, squared) is True):
            high = 0
    return int(low), int(high)


@builtin("enclosing_ball(P): the centre and the squared radius of the smallest ball around P", informed=True)
def _enclosing_ball(call: Call, wd: Conditions, value: Value) -> Value:
    """There is only one: if two balls of one radius hold the points, then so does a smaller ball between them."""
    if not _is_rational(value):
        places = rows_of(items(value, ordered=False))
        return point_of(ball_centre(places)), reals.power(ball_radius(places), 2)
    points = rational_points(value)
    wd.demand(points.count > 0, "there is no smallest ball around no points")
    low, _ = squared_range(call.facts, points, 1)
    cover = call.facts.find(Covered, (points, 1), lambda cover: not cover.missed and cover.squared == low)
    if cover is None:
        raise Blocked("the smallest ball is not known", Radius(points, 1))
    return cover.centres[0], cover.squared


@builtin("radius(P, k): the least b for which k balls of radius b, centred anywhere, cover P", informed=True)
def _radius(call: Call, wd: Conditions, value: Value, k: Value) -> Value:
    if not _is_rational(value):
        return _by_places(partial(_least_radius, _limit(k)), value, wd)
    k = _how_many(k, points := rational_points(value))
    if k == 0:
        return INF if points.count else 0
    squared = call.facts.number(Radius(points, k), *squared_range(call.facts, points, k), integer=False)
    return power(wd, squared, ratio(1, 2))


@builtin("outliers(P, k, b): the fewest points to delete, so that k balls of radius b cover the rest", informed=True)
def _outliers(call: Call, wd: Conditions, value: Value, k: Value, b: Value) -> Value:
    if not _is_rational(value):
        return _by_places(partial(_fewest_deleted, _limit(k), number(b)), value, wd)
    k = _how_many(k, points := rational_points(value))
    negative = less(number(b), 0)
    if not (is_closed(b) and isinstance(negative, bool)):
        raise Blocked("the radius must be known exactly here; for an unknown b, compare `radius(P, k)` with it", b)
    if b == INF:
        return 0
    if negative or k == 0:
        return INF if negative else points.count
    return call.facts.number(Outliers(points, k, real(b)), *outlier_range(call.facts, points, k, real(b)))
