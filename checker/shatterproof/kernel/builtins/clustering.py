"""Covering given points with k balls of one radius.

The points are a `List` or a `Set`, as the claim has them, and a position counts from 0 among its items. The topic
("covers", points, k) holds a `Cover`: the balls to show or draw, and the points that they leave out. The topic
("needs", points, k) holds a `Need`. Both come from steps of the rule `ball`.

No radius is negative. So the radius of no points is 0, and for b < 0 no deletion helps: `outliers` is then `inf`.
"""

from dataclasses import dataclass

from shatterproof.kernel.algebra.numbers import INF, Extended, Rational, is_rational, ratio
from shatterproof.kernel.builtins.table import Call, builtin
from shatterproof.kernel.errors import Blocked
from shatterproof.kernel.knowledge.facts import Facts, Quantity
from shatterproof.kernel.values.arithmetic import at_most, integer, less, multiply, number, power
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import List, Set, is_closed, items
from shatterproof.kernel.values.guards import demand
from shatterproof.kernel.values.points import rows_of

Points = List | Set


@dataclass(frozen=True)
class Cover:
    """The balls with these centres and this squared radius hold all the points but those at the positions `missed`."""

    centres: tuple[Value, ...]
    squared: Rational
    missed: tuple[int, ...]


@dataclass(frozen=True)
class Need:
    """To hold all but `spared` of the points at the positions `among`, the balls need this squared radius or more."""

    among: tuple[int, ...]
    spared: int
    squared: Rational


def rational_points(value: Value) -> Points:
    points = value if isinstance(value, Points) else List(items(value, ordered=False))
    if not all(is_rational(x) for row in rows_of(points.items) for x in row):
        raise Blocked("balls are fitted only to points with rational coordinates", points)
    return points


def _how_many(k: Value, points: Points) -> int:
    return points.count if k == INF else min(integer(k, 0), points.count)


def squared_range(facts: Facts, points: Points, k: int) -> tuple[Extended, Extended]:
    high = -facts.best(("covers", points, k), lambda cover: None if cover.missed else -cover.squared, -INF)
    return facts.best(("needs", points, k), lambda need: need.squared, 0), high


def outlier_range(facts: Facts, points: Points, k: int, b: Value) -> tuple[int, int]:
    """For b >= 0. Besides what the facts on k balls say, k balls hold at most k times what one can."""
    n, squared = points.count, multiply(b, b)

    def kept(cover: Cover) -> int | None:
        return n - len(cover.missed) if at_most(cover.squared, squared) is True else None

    def lost(need: Need) -> int | None:
        return need.spared + 1 if less(squared, need.squared) is True else None

    low = facts.best(("needs", points, k), lost, 0)
    low = facts.best(("needs", points, 1), lambda need: n - k * (n - (lost(need) or 0)), low)
    return low, n - facts.best(("covers", points, k), kept, 0)


@builtin("enclosing_ball(P): the centre and the squared radius of the smallest ball around P", informed=True)
def _enclosing_ball(call: Call, value: Value) -> Value:
    """There is only one: if two balls of one radius hold the points, then so does a smaller ball between them."""
    points = rational_points(value)
    demand(points.count > 0, "there is no smallest ball around no points")
    low, _ = squared_range(call.facts, points, 1)
    cover = call.facts.find(("covers", points, 1), lambda cover: not cover.missed and cover.squared == low)
    if cover is None:
        raise Blocked("the smallest ball is not known", Quantity("radius", (points, 1)))
    return cover.centres[0], cover.squared


@builtin("radius(P, k): the least b for which k balls of radius b, centred anywhere, cover P", informed=True)
def _radius(call: Call, value: Value, k: Value) -> Value:
    k = _how_many(k, points := rational_points(value))
    if k == 0:
        return INF if points.count else 0
    squared = call.facts.quantity(Quantity("radius", (points, k)), *squared_range(call.facts, points, k), integer=False)
    return power(squared, ratio(1, 2))


@builtin("outliers(P, k, b): the fewest points to delete, so that k balls of radius b cover the rest", informed=True)
def _outliers(call: Call, value: Value, k: Value, b: Value) -> Value:
    k = _how_many(k, points := rational_points(value))
    negative = less(number(b), 0)
    if not (is_closed(b) and isinstance(negative, bool)):
        raise Blocked("the radius must be known exactly here; for an unknown b, compare `radius(P, k)` with it", b)
    if b == INF:
        return 0
    if negative or k == 0:
        return INF if negative else points.count
    return call.facts.quantity(Quantity("outliers", (points, k, b)), *outlier_range(call.facts, points, k, b))
