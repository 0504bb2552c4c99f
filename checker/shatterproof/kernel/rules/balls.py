"""How large k balls must be, and how large they need be, to hold given points."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from shatterproof.kernel.algebra.numbers import Rational, ratio
from shatterproof.kernel.algebra.polynomials import total
from shatterproof.kernel.builtins.clustering import Cover, Need, Points, rational_points
from shatterproof.kernel.clock import tick, ticking
from shatterproof.kernel.errors import require
from shatterproof.kernel.knowledge.facts import Fact
from shatterproof.kernel.logic.circuit import all_of, any_of, at_least, negate, new_atom
from shatterproof.kernel.logic.clauses import Clauses
from shatterproof.kernel.rules.arguments import check_clauses
from shatterproof.kernel.rules.step import Step, typed
from shatterproof.kernel.spaces.data import Json, rational
from shatterproof.kernel.spaces.families import Branch, Family, numbered
from shatterproof.kernel.spaces.masks import positions
from shatterproof.kernel.values.arithmetic import at_most
from shatterproof.kernel.values.points import coordinates, point_of


def ball(step: Step) -> list[Fact]:
    """About `radius(P, k)`. From above: `centres` and a `squared` radius, to which the definition is applied.

    From below: `groups` of weighted points, taken from `among`. The weighted mean of the squared distances from any
    centre is at least the group's variance, so no ball whose squared radius is below the least variance holds a whole
    group. The `proof` shows that each way to share out all but `spared` of the points puts a whole group into one ball.

    Or from below: sets of points that lie `apart`. Two points in one ball are such a group, with equal weights.
    """
    value, k = step.arguments("radius", object, int)
    points = rational_points(value)
    require(k > 0 and points.count > 0, "there should be some balls and some points")
    require(any(key in step.stored for key in ("centres", "groups", "apart")), "there are neither centres nor groups")
    parts = ("centres", "covers", _cover), ("groups", "needs", _need), ("apart", "needs", _apart)
    return [((topic, points, k), check(step, points, k)) for key, topic, check in parts if key in step.stored]


def _cover(step: Step, points: Points, k: int) -> Cover:
    from shatterproof.kernel.spaces.members import cut_out

    d, squared = len(coordinates(points.items[0])), rational(step.stored.get("squared"))
    centres = [list(map(rational, typed(centre, list, "a centre"))) for centre in step.field("centres", list)]
    require(0 < len(centres) <= k, "there are too many centres, or none")
    require(all(len(centre) == d for centre in centres), "a centre has the wrong dimension")
    require(bool(squared >= 0), "the squared radius is negative")
    gaps = [x.term - t.term for x, t in zip(numbered("x", d), numbered("t", d), strict=True)]
    branch = Branch(d, True, at_most(total(gap * gap for gap in gaps), squared), ())
    missed = (1 << points.count) - 1
    for mask in cut_out(Family(d, True, (branch,), "", ()), branch, points.items, centres):
        missed &= ~mask
    return Cover(tuple(map(point_of, centres)), squared, tuple(positions(missed)))


def _need(step: Step, points: Points, k: int) -> Need:
    among, spared = step.field("among", list), step.field("spared", int)
    require(all(type(i) is int and 0 <= i < points.count for i in among), "there is no such point")
    chosen, repeats = [points.items[i] for i in among], Counter(points.items)
    require(len(set(chosen)) == len(chosen), "a point is listed twice")
    require(spared >= 0, "fewer than no points are spared")
    sharing, variances = Sharing([repeats[point] for point in chosen], k, spared), []
    for stored in step.field("groups", list):
        tick()
        group = _weighted(stored, len(chosen))
        variances.append(variance([(coordinates(chosen[j]), weight) for j, weight in group]))
        sharing.split(j for j, _ in group)
    require(len(variances) > 0, "there is no group")
    if not sharing.clauses.contradictory:
        require("proof" in step.stored, "the groups do not clash by themselves, and there is no proof")
        check_clauses(sharing.clauses.flush(), step.stored["proof"])
    return Need(tuple(among), spared, min(variances))


def _apart(step: Step, points: Points, k: int) -> Need:
    """Smaller balls hold at most one point each of a set, and so miss all but k. No copy of a point is in two sets."""
    sets = [typed(stored, list, "a set of points") for stored in step.field("apart", list)]
    require(len(sets) > 0 and all(len(each) > k for each in sets), "a set has too few points, or there is none")
    among = [i for each in sets for i in each]
    require(all(type(i) is int and 0 <= i < points.count for i in among), "there is no such point")
    require(Counter(points.items[i] for i in among) <= Counter(points.items), "a point is listed too often")
    pairs = ticking(pair for each in sets for pair in combinations(each, 2))
    squared = min(variance([(coordinates(points.items[i]), 1) for i in pair]) for pair in pairs)
    return Need(tuple({points.items[i]: i for i in among}.values()), len(among) - k * len(sets) - 1, squared)


def _weighted(stored: Json, count: int) -> list[tuple[int, Rational]]:
    pairs = typed(stored, list, "a group")
    require(len(pairs) > 0 and all(type(pair) is list and len(pair) == 2 for pair in pairs), "a group is malformed")
    require(all(type(j) is int and 0 <= j < count for j, _ in pairs), "a group has no such point")
    group = [(j, rational(weight)) for j, weight in pairs]
    require(all(weight > 0 for _, weight in group), "a weight is not positive")
    return group


def variance(weighted: Sequence[tuple[Sequence[Rational], Rational]]) -> Rational:
    mass = sum(weight for _, weight in weighted)
    sums = [sum(weight * row[axis] for row, weight in weighted) for axis in range(len(weighted[0][0]))]
    squares = sum(weight * x * x for row, weight in weighted for x in row)
    return ratio(mass * squares - sum(x * x for x in sums), mass * mass)


class Sharing:
    """That points, each with its number of repeats, go into k balls, all but `spared` of them.

    Give each point to one ball that holds it, and number the balls as they first come up. Then point j, counting from
    0, is in one of the first j + 1.
    """

    def __init__(self, repeats: Sequence[int], k: int, spared: int) -> None:
        self.clauses = Clauses()
        self.goes = [[new_atom(None, c + 1, j) for c in range(min(k, j + 1))] for j in range(len(repeats))]
        missed = zip((negate(any_of(balls)) for balls in self.goes), repeats, strict=True)
        self.clauses.assume(negate(at_least(spared + 1, [bit for bit, n in missed for _ in range(min(n, spared + 1))])))

    def split(self, group: Iterable[int]) -> None:
        """No one ball gets all of these points."""
        for together in zip(*(self.goes[j] for j in group), strict=False):
            self.clauses.assume(negate(all_of(map(self.clauses.value, together))))
