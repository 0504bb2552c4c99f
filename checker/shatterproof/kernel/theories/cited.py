"""Cited theorems. Each gives an upper bound, once the kernel has checked its hypotheses."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.algebra.polynomials import Monomial, Poly, Term, coefficients, degree, total
from shatterproof.kernel.core.algebra.reals import power
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Literal
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.spaces.families import Branch, Family, complements, polynomials_of
from shatterproof.kernel.core.values.arithmetic import sauer_sum
from shatterproof.kernel.facts import DualBound, Fact, GrowthAtMost, UpperCurve
from shatterproof.kernel.theories.cases.inequalities import Inequalities
from shatterproof.kernel.theories.dimension.sauer import sauer_facts
from shatterproof.kernel.theories.growth.bounds import N, with_crossing
from shatterproof.kernel.theories.growth.lower import inequality
from shatterproof.kernel.theories.growth.spans import span_dimension


@dataclass(frozen=True)
class Cite(Step):
    rule = "cite"
    theorem: str
    about: str = ""
    bound: int | None = None
    """For Sauer-Shelah on a family: a bound on its VC dimension."""

    def check(self, context: Context) -> list[Fact]:
        require(self.theorem in THEOREMS, "no such theorem can be cited")
        return THEOREMS[self.theorem](self, context)

    def family(self, context: Context) -> Family:
        return expect(context.arguments(self.about, "vc")[0], Family)


Steps: TypeAlias = Cite


def sauer_shelah(step: Cite, context: Context) -> list[Fact]:
    """With VC dimension at most d, n points have at most sauer(n, d) traces."""
    return sauer_facts(context, step.about, step.bound)


def features(family: Family) -> dict[Monomial, Term]:
    """The one inequality as a sum of products: each function of the parameters with its function of the point."""
    return _separated(family, *inequality(family))


def _separated(family: Family, branch: Branch, h: Poly) -> dict[Monomial, Term]:
    own = [symbol for symbol in h.symbols if not symbol.variables.isdisjoint(branch.parameters)]
    require(all(symbol.variables.isdisjoint(family.point) for symbol in own), "a function mixes point and parameters")
    return coefficients(h, own)


def dudley(step: Cite, context: Context) -> list[Fact]:
    """Sets {f + g >= 0}, for a fixed f and g in a space of dimension m, shatter no m + 1 points; nor do complements."""
    family = step.family(context)
    m = span_dimension(function for monomial, function in features(family).items() if monomial)
    return [GrowthAtMost(family, m + 1, 2 ** (m + 1) - 1)]


def cover(step: Cite, context: Context) -> list[Fact]:
    """Functions in a space of dimension m have at most 2 sauer(n - 1, m - 1) patterns of strict signs on n points.

    If the constants are in the space, a small one can be added, so that every trace is such a pattern. The space is
    spanned by all the branches, each of which is one inequality.
    """
    family = step.family(context)
    functions = [f for branch in family.branches for f in features(replace(family, branches=(branch,))).values()]
    m = span_dimension(functions)
    require(span_dimension([*functions, 1]) == m, "the constants are not in the span")
    return with_crossing(UpperCurve(family, sauer_sum(N.term - 1, m - 1) * 2))


def warren(step: Cite, context: Context) -> list[Fact]:
    """m >= k polynomials of degree at most D in k variables have at most (8 e D m / k)^k patterns in {-, 0, +}.

    This is Warren's bound in the form due to Pollack and Roy, with 22 for 8e. The patterns decide the trace.
    """
    family = step.family(context)
    bounds = []
    for branch in family.branches:
        polynomials, k = polynomials_of(branch.member), branch.arity
        require(all(_is_polynomial(p, branch.parameters) for p in polynomials), "an atom is not a polynomial")
        top = max([1, *(degree(p, branch.parameters) for p in polynomials)])
        bounds.append(power((N.term * len(polynomials) + k) * ratio(22 * top, k), k) if k else 1)
    return with_crossing(UpperCurve(family, total(bounds)))


def _is_polynomial(term: Poly, parameters: Monomial) -> bool:
    return not any(symbol.function and not symbol.variables.isdisjoint(parameters) for symbol in term.symbols)


def appel_haken(step: Cite, context: Context) -> list[Fact]:
    """Planar graphs have four colours, so intersections of k halfspaces of 3-space shatter no 4k + 1 points.

    Shattered points are the vertices of a polytope. Its graph is planar, so some k + 1 of them are pairwise not
    adjacent. To miss just these, one halfspace must miss two. But the vertices that a halfspace misses are connected.

    This covers sides that are affine in three functions of the point, such as disks; and unions, by their complements.
    """
    family = step.family(context)
    require(len(family.branches) == 1, "this is for a family without finite parameters")
    member = family.branches[0].member
    [branch] = (complements(family, "") if isinstance(member, Literal) and member.negation.inputs else family).branches
    sides = Inequalities(family, branch).sides
    require(len(sides) > 0, "a member has no side")
    functions = [function for side in sides for function in _separated(family, branch, side).values()]
    require(span_dimension([*functions, 1]) <= 4, "the sides are not affine in three functions of the point")
    n = 4 * len(sides) + 1
    return [GrowthAtMost(family, n, 2**n - 1)]


def assouad(step: Cite, context: Context) -> list[Fact]:
    """The dual of a system of VC dimension d has VC dimension below 2^(d + 1): `restrict`, for every d at once."""
    return [DualBound(None)]


THEOREMS: dict[str, Callable[[Cite, Context], list[Fact]]] = {
    "Sauer-Shelah": sauer_shelah,
    "Dudley": dudley,
    "Cover": cover,
    "Warren": warren,
    "Appel-Haken": appel_haken,
    "Assouad": assouad,
}
