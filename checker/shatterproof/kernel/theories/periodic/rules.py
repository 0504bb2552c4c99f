"""Families whose members repeat as one parameter grows: their traces, and that they shatter sets of every size."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, Rational
from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, variable
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.logic.circuit import Truth
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.signs.atoms import instance, is_zero
from shatterproof.kernel.core.spaces.families import Branch, Family
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.comparison import real
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.facts import AllTraces, Fact, GrowthAtLeast, LowerCurve, Shattered
from shatterproof.kernel.theories.growth.bounds import DOUBLING
from shatterproof.kernel.theories.periodic.period import PHASE, Sample, one_period
from shatterproof.kernel.theories.traces.quantities import Realizes
from shatterproof.kernel.theories.traces.rules import family_and_points


@dataclass(frozen=True)
class OnePeriod(Step):
    """About `trace(F, P)`, or against `realizes(F, A, B)`, where F has one real parameter.

    Write the parameter as `unit` * y. At each point, membership repeats in y after the `period`. So `one_period` lists
    every trace. Conversely, a listed labelling is a trace if the parameter is allowed there.
    """

    rule = "one_period"
    about: str
    unit: str
    start: Rational
    period: Rational

    def samples(self, family: Family, branch: Branch, points: Sequence[Value], unit: Term) -> list[Sample]:
        require(family.arity == 1, "the family should have one real parameter")
        require(is_zero(unit) is False, "the unit is not known to differ from zero")
        formulas = [family.at(branch.member, point, [reals.multiply(unit, PHASE.term)]) for point in points]
        return one_period(formulas, self.start, self.period)

    def check(self, context: Context) -> list[Fact]:
        unit = real(context.term(self.unit))
        if context.parse(self.about).name == "trace":
            return self._traces(context, unit)
        if not isinstance(goal := context.statement(self.about), Realizes):
            raise Rejected("this step should be about `trace` or `realizes`")
        goal.family.admit(context.wd, points := goal.inside + goal.outside)
        for branch in goal.family.branches:
            masks = {sample.mask for sample in self.samples(goal.family, branch, points, unit)}
            require(2 ** len(goal.inside) - 1 not in masks, "the labelling occurs in the period")
        return goal.refuted()

    def _traces(self, context: Context, unit: Term) -> list[Fact]:
        family, points = family_and_points(context, self.about, "trace")
        masks = set()
        for branch in family.branches:
            for sample in self.samples(family, branch, points.items, unit):
                allowed = family.at(branch.allowed, None, [reals.multiply(unit, sample.middle)])
                require(allowed is True, "the parameter is not known to be allowed throughout the period")
                masks.add(sample.mask)
        system = System(points, dict.fromkeys(sorted(masks), True))
        facts: list[Fact] = [AllTraces((family, points), system), GrowthAtLeast(family, points.count, len(masks))]
        return [*facts, Shattered((family, points))] if len(masks) >> points.count else facts


@dataclass(frozen=True)
class StraightLine:
    """The vector `base`, with a multiple of the variable in place of its entry at `axis`."""

    base: tuple[Rational, ...]
    axis: int

    def at(self, term: Term, length: int) -> list[Term]:
        require(len(self.base) == length and 0 <= self.axis < length, "a line has the wrong dimension")
        return [term if axis == self.axis else entry for axis, entry in enumerate(self.base)]


@dataclass(frozen=True)
class NestedIntervals(Step):
    """About `vc(F)`: sets of every size are shattered.

    Take the `points` at integers s >= 1, and the `parameters` at `unit` * w for real w >= 1. Membership depends only on
    the product s w, and has the `period` in it. It holds throughout one open interval, and fails throughout another.

    Let I be an interval of w, and s so large that s I spans two periods. Then I has a subinterval whose members hold
    the point at s, and one whose members miss it. So if each labelling of n points has an interval, then one large s
    gives each labelling of n + 1 points an interval.
    """

    rule = "nested_intervals"
    about: str
    branch: int
    points: StraightLine
    parameters: StraightLine
    unit: str
    period: Rational

    def intervals(self, family: Family, unit: Term) -> tuple[Sample, Sample]:
        """One on which the product gives membership, and one on which it does not."""
        branch = family.branch(self.branch)

        def at(formula: Truth, s: Term, w: Symbol) -> Truth:
            parameters = self.parameters.at(reals.multiply(unit, w.term), branch.arity)
            return family.at(formula, point_of(self.points.at(s, family.dimension)), parameters)

        s, w = variable("s", 1, INF, integer=True), variable("w", 1, INF)
        require(at(family.domain, s.term, w) is True, "the points are not known to lie in the domain")
        require(at(branch.allowed, s.term, w) is True, "the parameters are not known to be allowed")
        s, w, wave = variable("s"), variable("w"), at(branch.member, 1, PHASE)
        by_product = instance(wave, {PHASE: s.term * w.term})
        require(at(branch.member, s.term, w) == by_product, "membership does not depend on the product alone")
        gaps = {sample.mask: sample for sample in one_period([wave], 0, self.period)[::-1] if sample.low < sample.high}
        require(len(gaps) == 2, "membership should hold on one interval, and fail on another")
        return gaps[1], gaps[0]

    def check(self, context: Context) -> list[Fact]:
        family = expect(context.arguments(self.about, "vc")[0], Family)
        self.intervals(family, real(context.term(self.unit)))
        return [LowerCurve(family, DOUBLING)]
