"""Lower bounds on growth: from shattered points, and from parameters given as terms in place of single members."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, variable
from shatterproof.kernel.core.algebra.reals import power, substitute
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.statements import Solvable
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, below, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Polynomial, Step, expect, polynomials_over
from shatterproof.kernel.core.signs.atoms import polynomial_of
from shatterproof.kernel.core.spaces.families import Branch, Closure, Family, numbered
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.arithmetic import sauer_sum
from shatterproof.kernel.core.values.collections import exact_set
from shatterproof.kernel.core.values.comparison import less
from shatterproof.kernel.core.values.points import coordinates, point_of
from shatterproof.kernel.facts import AtLeast, Fact, GrowthAtLeast, LowerCurve, Shattered
from shatterproof.kernel.theories.growth.bounds import DOUBLING, N, with_crossing
from shatterproof.kernel.theories.growth.quantities import VcDimension
from shatterproof.kernel.theories.growth.upper import MOST_POINTS
from shatterproof.kernel.theories.traces.quantities import shatters
from shatterproof.kernel.theories.traces.rules import family_and_points

S = variable("s")
"""The variable of a curve in space."""
Flipping = tuple[int, list[Term]]
"""A branch, and its parameters as terms in the cuts."""


def inequality(family: Family) -> tuple[Branch, Poly]:
    """The one branch of a family whose members are h > 0, or are h <= 0; and h."""
    match family.branches:
        case [Branch(member=Literal() as member) as branch]:
            atom = member if member.positive else member.negation
            if not below(atom):
                return branch, polynomial_of(atom)
    raise Rejected("the family is not given by one inequality without finite parameters")


@dataclass(frozen=True)
class ShatteredPoints(Step):
    """About `vc(F)`. The facts so far, or the finite system itself, show that `points` are shattered."""

    rule = "shattered"
    about: str
    points: str

    def check(self, context: Context) -> list[Fact]:
        space = expect(context.arguments(self.about, "vc")[0], System, Family, Closure)
        points = exact_set(context.term(self.points))
        require(shatters(context.facts, space, points, context.wd), "the points are not known to be shattered")
        n = points.count
        return [AtLeast(VcDimension(space), n, {"points": points}), GrowthAtLeast(space, n, 2**n)]


@dataclass(frozen=True)
class Interpolate(Step):
    """About `shatters(F, P)`. With `parameters` in y1..yn, h takes the value yi at point i; so it takes any signs."""

    rule = "interpolate"
    about: str
    parameters: tuple[Polynomial, ...]

    def check(self, context: Context) -> list[Fact]:
        family, points = family_and_points(context, self.about, "shatters")
        (branch, h), values = inequality(family), numbered("y", points.count)
        parameters = polynomials_over(values, branch.arity, self.parameters)
        require(family.at(branch.allowed, None, parameters), "the family is not known to allow these parameters")
        for point, y in zip(points.items, values, strict=True):
            at_point = substitute(h, dict(zip(family.point, coordinates(point), strict=True)))
            reached = substitute(at_point, dict(zip(branch.parameters, parameters, strict=True)))
            require(reached == y.term, "the parameters do not interpolate")
        return [Shattered((family, points)), GrowthAtLeast(family, points.count, 2**points.count)]


def _in_order(cuts: Sequence[Symbol]) -> list[Truth]:
    marks: list[Term] = [0, *(cut.term for cut in cuts), 1]
    return [less(a, b) for a, b in combinations(marks, 2)]


def _fails(family: Family, curve: Sequence[Term], cuts: Sequence[Symbol], members: dict[bool, Flipping]) -> Truth:
    """That s lies between two of 0, the cuts and 1, and a member fails to have flipped at each cut before it."""
    marks: list[Term] = [0, *(cut.term for cut in cuts), 1]
    point = point_of(curve)
    failures: list[Truth] = []
    for passed in range(len(cuts) + 1):
        between = all_of(less(m, S.term) if i <= passed else less(S.term, m) for i, m in enumerate(marks))
        for start, (index, parameters) in members.items():
            branch = replace(family, branches=(family.branches[index],))
            sides = ([point], []) if start == (passed % 2 == 0) else ([], [point])
            good = all_of((family.at(family.domain, point), branch.realizes(parameters, *sides)))
            failures.append(all_of((between, negate(good))))
    return any_of(failures)


def misses_a_flip(family: Family, curve: Sequence[Term], d: int, members: dict[bool, Flipping]) -> Solvable:
    """That for some cuts 0 < c1 < ... < cd < 1 and some s between them, a member fails to have flipped at each cut."""
    cuts = numbered("c", d)
    return Solvable((S, *cuts), all_of((*_in_order(cuts), _fails(family, curve, cuts, members))))


@dataclass(frozen=True)
class CutMember:
    """A member of one branch, whose parameters are polynomials in the cuts c1..cd."""

    branch: int
    parameters: tuple[Polynomial, ...]

    def read(self, family: Family, d: int) -> Flipping:
        require(0 <= d <= MOST_POINTS, "the number of cuts is out of range")
        return self.branch, polynomials_over(numbered("c", d), family.branch(self.branch).arity, self.parameters)


def stated_flips(
    family: Family, curve: Sequence[Polynomial], d: int, inside: CutMember | None, outside: CutMember | None
) -> Solvable:
    """`misses_a_flip`, for the curve that a step states, and its members that start inside and outside."""
    given = (True, inside), (False, outside)
    members = {start: member.read(family, d) for start, member in given if member is not None}
    require(len(members) > 0, "no member is given")
    return misses_a_flip(family, polynomials_over([S], family.dimension, curve), d, members)


@dataclass(frozen=True)
class Alternate(Step):
    """About `shatter_dim(F)`. Along a `curve`, membership starts `inside` or `outside`, and flips at any d `cuts`.

    Take n points on the curve. Putting at most d cuts in the n gaps before them, and the rest after the last, gives
    sauer(n, d) traces; with both starts, there are 2 sauer(n - 1, d). If a member can leave out any one stretch, then
    intersections of members cut out every subset, and likewise for unions of members that hold one stretch.
    """

    rule = "alternate"
    about: str
    cuts: int
    curve: tuple[Polynomial, ...]
    argument: Argument
    inside: CutMember | None = None
    outside: CutMember | None = None

    def space(self, context: Context) -> Family | Closure:
        return expect(context.arguments(self.about, "shatter_dim")[0], Family, Closure)

    def goal(self, space: Family | Closure) -> Solvable:
        family = space.base if isinstance(space, Closure) else space
        return stated_flips(family, self.curve, self.cuts, self.inside, self.outside)

    def check(self, context: Context) -> list[Fact]:
        space, d = self.space(context), self.cuts
        self.argument.refute(context, self.goal(space))
        if isinstance(space, Closure) and d >= 2 and (self.inside if space.meet else self.outside):
            return [LowerCurve(space, DOUBLING), GrowthAtLeast(space, 0, 1)]
        curve = sauer_sum(N.term - 1, d) * 2 if self.inside and self.outside else sauer_sum(N.term, d)
        return with_crossing(LowerCurve(space, curve))


@dataclass(frozen=True)
class CutCurve:
    """A curve in s, on which membership starts `inside` or not, and flips at so many `cuts`."""

    curve: tuple[Polynomial, ...]
    cuts: int
    inside: bool


@dataclass(frozen=True)
class SeveralCurves(Step):
    """About `shatter_dim(F)`. One `member` flips at any cuts on each of the `curves`, whatever the cuts on the others.

    The d cuts are numbered through, curve by curve. Give each its own run of q = floor(n/d) points on its curve.
    It may lie in any of the q + 1 gaps of that run, so n points have (q + 1)^d traces, which is at least ((n + 1)/d)^d.
    """

    rule = "curves"
    about: str
    curves: tuple[CutCurve, ...]
    member: CutMember
    argument: Argument

    @property
    def cuts(self) -> int:
        return sum(curve.cuts for curve in self.curves)

    def goal(self, family: Family) -> Solvable:
        require(min((curve.cuts for curve in self.curves), default=0) > 0, "there should be curves, each with a cut")
        member, cuts = self.member.read(family, self.cuts), numbered("c", self.cuts)
        ordered: list[Truth] = []
        failures, left = [], cuts
        for each in self.curves:
            own, left = left[: each.cuts], left[each.cuts :]
            curve = polynomials_over([S], family.dimension, each.curve)
            ordered += _in_order(own)
            failures.append(_fails(family, curve, own, {each.inside: member}))
        return Solvable((S, *cuts), all_of((*ordered, any_of(failures))))

    def check(self, context: Context) -> list[Fact]:
        family, d = expect(context.arguments(self.about, "shatter_dim")[0], Family), self.cuts
        self.argument.refute(context, self.goal(family))
        return [LowerCurve(family, power((N.term + 1) * ratio(1, d), d)), GrowthAtLeast(family, d, 2**d)]
