"""How large k balls must be, and how large they need be, to hold given points."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import cast

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import Rational, ratio
from shatterproof.kernel.core.algebra.polynomials import total
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import all_of, any_of, at_least, negate, new_atom
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.arguments import check_clauses
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.sat.refutation import Refutation
from shatterproof.kernel.core.spaces.families import Branch, Family, numbered
from shatterproof.kernel.core.spaces.masks import positions
from shatterproof.kernel.core.values.comparison import at_most
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.points import coordinates, point_of
from shatterproof.kernel.facts import Covered, Fact, RadiusAtLeast, SetFits, SetNeeds
from shatterproof.kernel.theories.clustering.quantities import FEW_POINTS, Points, rational_points


def _points_and_balls(context: Context, about: str) -> tuple[Points, int]:
    value, balls = context.arguments(about, "radius")
    points, k = rational_points(value), expect(balls, int)
    require(k > 0 and points.count > 0, "there should be some balls and some points")
    return points, k


def _carried_over(fact: Covered | RadiusAtLeast) -> list[Fact]:
    """With what follows for other lists of these points."""
    points, k = fact.subject
    if points.count > FEW_POINTS:
        return [fact]
    if isinstance(fact, RadiusAtLeast):
        return [fact, SetNeeds(k, frozenset(points.items[i] for i in fact.among), fact.squared)]
    return [fact, SetFits(k, frozenset(p for i, p in enumerate(points.items) if i not in fact.missed), fact.squared)]


@dataclass(frozen=True)
class Balls(Step):
    """About `radius(P, k)`, from above. The definition is applied to `centres` and a `squared` radius."""

    rule = "balls"
    about: str
    centres: tuple[tuple[Rational, ...], ...]
    squared: Rational

    def check(self, context: Context) -> list[Fact]:
        from shatterproof.kernel.theories.traces.members import cut_out

        points, k = _points_and_balls(context, self.about)
        d = len(coordinates(points.items[0]))
        require(0 < len(self.centres) <= k, "there are too many centres, or none")
        require(all(len(centre) == d for centre in self.centres), "a centre has the wrong dimension")
        require(self.squared >= 0, "the squared radius is negative")
        gaps = [x.term - t.term for x, t in zip(numbered("x", d), numbered("t", d), strict=True)]
        branch = Branch(d, True, at_most(total(gap * gap for gap in gaps), self.squared), ())
        missed = (1 << points.count) - 1
        for mask in cut_out(Family(d, True, (branch,), "", ()), branch, points.items, self.centres):
            missed &= ~mask
        centres = tuple(map(point_of, self.centres))
        return _carried_over(Covered((points, k), centres, self.squared, tuple(positions(missed))))


@dataclass(frozen=True)
class HeavyGroups(Step):
    """About `radius(P, k)`, from below: `groups` of weighted points, each by its place in `among`.

    The weighted mean of the squared distances from any centre is at least the group's variance, so no ball whose
    squared radius is below the least variance holds a whole group. The `proof` shows that each way to assign all but
    `spared` of the points to the balls puts a whole group into one.
    """

    rule = "groups"
    about: str
    among: tuple[int, ...]
    spared: int
    groups: tuple[tuple[tuple[int, Rational], ...], ...]
    proof: Refutation | None = None

    def check(self, context: Context) -> list[Fact]:
        points, k = _points_and_balls(context, self.about)
        require(all(0 <= i < points.count for i in self.among), "there is no such point")
        chosen, repeats = [points.items[i] for i in self.among], Counter(points.items)
        require(len(set(chosen)) == len(chosen), "a point is listed twice")
        require(self.spared >= 0, "fewer than no points are spared")
        require(len(self.groups) > 0 and all(self.groups), "there is no group, or one is empty")
        assignment, variances = Assignment([repeats[point] for point in chosen], k, self.spared), []
        for group in self.groups:
            tick()
            require(all(0 <= j < len(chosen) for j, _ in group), "a group has no such point")
            require(all(weight > 0 for _, weight in group), "a weight is not positive")
            variances.append(variance([(chosen[j], weight) for j, weight in group]))
            assignment.split(j for j, _ in group)
        check_clauses(context, assignment.clauses, self.proof)
        return _carried_over(RadiusAtLeast((points, k), self.among, self.spared, min(variances)))


@dataclass(frozen=True)
class FarApart(Step):
    """About `radius(P, k)`, from below: `sets` of points, with no copy of a point in two.

    A ball whose squared radius is below the variance of every pair holds at most one point of a set. So k such balls
    miss all but k points of each.
    """

    rule = "apart"
    about: str
    sets: tuple[tuple[int, ...], ...]

    def check(self, context: Context) -> list[Fact]:
        (points, k), sets = _points_and_balls(context, self.about), self.sets
        require(len(sets) > 0 and all(len(each) > k for each in sets), "a set has too few points, or there is none")
        among = [i for each in sets for i in each]
        require(all(0 <= i < points.count for i in among), "there is no such point")
        require(Counter(points.items[i] for i in among) <= Counter(points.items), "a point is listed too often")
        pairs = ticking(pair for each in sets for pair in combinations(each, 2))
        squared = min(variance([(points.items[i], 1) for i in pair]) for pair in pairs)
        distinct = tuple({points.items[i]: i for i in among}.values())
        return _carried_over(RadiusAtLeast((points, k), distinct, len(among) - k * len(sets) - 1, squared))


def variance(points: Sequence[tuple[Value, Rational]]) -> Rational:
    """Of weighted points with rational coordinates."""
    weighted = [(cast(tuple[Rational, ...], coordinates(point)), weight) for point, weight in points]
    mass = sum(weight for _, weight in weighted)
    sums = [sum(weight * row[axis] for row, weight in weighted) for axis in range(len(weighted[0][0]))]
    squares = sum(weight * x * x for row, weight in weighted for x in row)
    return ratio(mass * squares - sum(x * x for x in sums), mass * mass)


class Assignment:
    """That points, each with its number of repeats, go into k balls, all but `spared` of them.

    Give each point to one ball that holds it, and number the balls as they first come up. Then point j, counting from
    0, is in one of the first j + 1.
    """

    def __init__(self, repeats: Sequence[int], k: int, spared: int) -> None:
        self.clauses = PlaistedGreenbaum()
        self.goes = [[new_atom(None, ("ball", c), j) for c in range(min(k, j + 1))] for j in range(len(repeats))]
        missed = zip((negate(any_of(balls)) for balls in self.goes), repeats, strict=True)
        self.clauses.assume(negate(at_least(spared + 1, [bit for bit, n in missed for _ in range(min(n, spared + 1))])))

    def split(self, group: Iterable[int]) -> None:
        """No one ball gets all of these points."""
        for together in zip(*(self.goes[j] for j in group), strict=False):
            self.clauses.assume(negate(all_of(map(self.clauses.value, together))))
