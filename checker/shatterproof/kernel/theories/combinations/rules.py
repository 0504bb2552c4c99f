"""Bounds on growth that pass between a family and the families that determine it."""

from dataclasses import dataclass

from shatterproof.kernel.core.algebra.numbers import INF, rank
from shatterproof.kernel.core.algebra.polynomials import Term, product, total
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.rules.step import Context, Polynomial, Step, expect, polynomials_over
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.values.comparison import at_most
from shatterproof.kernel.facts import Fact, GrowthAtLeast, GrowthAtMost, LowerCurve, UpperCurve
from shatterproof.kernel.theories.combinations.views import Subfamily, require_determined
from shatterproof.kernel.theories.growth.bounds import N, growth_range, growth_value, with_crossing
from shatterproof.kernel.theories.growth.quantities import Growth


@dataclass(frozen=True)
class Determined(Step):
    """About `growth(F, n)`, or with `inf` for n, about every n. Traces multiply over views, and add over subfamilies.

    `bounds` has, for each subfamily, a known upper bound on the growth of each view: a number, or a curve in n.
    """

    rule = "determined"
    about: str
    subfamilies: tuple[Subfamily, ...]
    bounds: tuple[tuple[Polynomial, ...], ...]

    def check(self, context: Context) -> list[Fact]:
        family, n = _family_and_size(context, self.about)
        require_determined(context, family, self.subfamilies)
        require(len(self.bounds) == len(self.subfamilies), "each subfamily needs its bounds")
        products = []
        for subfamily, stated in zip(self.subfamilies, self.bounds, strict=True):
            bounds = polynomials_over([N], len(subfamily.views), stated)
            for view, bound in zip(subfamily.views, bounds, strict=True):
                known = _is_above(context.facts, view.target(context), n, bound)
                require(known, "the growth of a view is not known to be within its bound")
            products.append(product(bounds))
        if n is None:
            return with_crossing(UpperCurve(family, total(products)))
        return [GrowthAtMost(family, n, expect(total(products), int))]


@dataclass(frozen=True)
class Determines(Step):
    """About `growth(F, n)`, or with `inf` for n, about every n. The one view that determines F has as many traces.

    `bound` is a known lower bound on the growth of F: a number, or a curve in n.
    """

    rule = "determines"
    about: str
    whole: Subfamily
    bound: Polynomial

    def check(self, context: Context) -> list[Fact]:
        family, n = _family_and_size(context, self.about)
        require(len(self.whole.views) == 1, "a lower bound passes to one view only")
        require_determined(context, family, [self.whole])
        target, [bound] = self.whole.views[0].target(context), polynomials_over([N], 1, [self.bound])
        unknown = "the growth of the family is not known to reach the bound"
        if n is None:
            require(context.facts.find(LowerCurve, family, lambda fact: fact.curve == bound) is not None, unknown)
            return with_crossing(LowerCurve(target, bound))
        traces = expect(bound, int)
        require(traces > 0 and rank(traces) <= rank(growth_range(context.facts, family, n)[0]), unknown)
        return [GrowthAtLeast(target, n, traces)]


def _family_and_size(context: Context, about: str) -> tuple[Family, int | None]:
    family, points = context.arguments(about, "growth")
    n = None if points == INF else expect(points, int)
    require(n is None or n >= 0, "the number of points is out of range")
    return expect(family, Family), n


def _is_above(facts: Knowledge, family: Family, n: int | None, bound: Term) -> bool:
    if n is None:
        return facts.find(UpperCurve, family, lambda fact: fact.curve == bound) is not None
    return at_most(growth_value(facts, family, Growth(family, n), n), expect(bound, int)) is True
