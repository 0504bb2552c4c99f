"""An upper bound for families whose members are zero sets, such as lines, circles, conics and their unions."""

from dataclasses import dataclass

from shatterproof.kernel.core.algebra.polynomials import Term, coefficients, product
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Solvable
from shatterproof.kernel.core.logic.circuit import all_of, any_of, iff, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Polynomial, Step, expect, polynomials_over
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.spaces.families import Family, numbered
from shatterproof.kernel.facts import Fact, GrowthAtMost
from shatterproof.kernel.theories.growth.spans import span_dimension
from shatterproof.language import limits


@dataclass(frozen=True)
class ZeroSets(Step):
    """About `growth(F, n)`, which is below 2^n.

    Each member is the set where a product of factors is zero. As polynomials in the point, all these products lie in
    a space V of dimension m. Evaluation at a point is a linear form on V. If the forms of n points are dependent, one
    is a combination of the others, and a member that holds the others holds that point too. They are dependent if
    n > m. They are also dependent if n = m and some product that is not the zero polynomial vanishes at all the points;
    and if none does, no member holds them all, provided that no factor is ever the zero polynomial.

    Repeated points have dependent forms, so fewer points need no argument of their own.
    """

    rule = "zero_sets"
    about: str
    factors: tuple[tuple[Polynomial, ...], ...]
    """For each branch: polynomials in x1, x2, ... and t1, t2, ..."""
    argument: Argument

    def terms(self, family: Family) -> list[list[Term]]:
        require(len(self.factors) == len(family.branches), "each branch needs its factors")
        pairs = zip(family.branches, self.factors, strict=True)
        return [list(polynomials_over(family.point + b.parameters, len(stated), stated)) for b, stated in pairs]

    def space_dimension(self, family: Family) -> int:
        """The m of the argument."""
        products = map(product, self.terms(family))
        return span_dimension(f for h in products for f in coefficients(h, numbered("t", family.arity)).values())

    def exception(self, family: Family, n: int) -> Solvable:
        """That a member is not the zero set; or, where that matters, that all the coefficients of a factor are zero."""
        require(n >= (m := self.space_dimension(family)), "there are too few points for a dependence")
        cases = []
        for branch, factors in zip(family.branches, self.terms(family), strict=True):
            differs = all_of((family.domain, negate(iff(branch.member, any_of(map(is_zero, factors))))))
            vanishes = any_of(all_of(map(is_zero, coefficients(h, family.point).values())) for h in factors)
            cases.append(all_of((branch.allowed, any_of((differs, n == m and vanishes)))))
        return Solvable(family.point + numbered("t", family.arity), any_of(cases))

    def check(self, context: Context) -> list[Fact]:
        value, points = context.arguments(self.about, "growth")
        family, n = expect(value, Family), expect(points, int)
        require(1 <= n <= limits.VARIABLES, "the number of points is out of range")
        self.argument.refute(context, self.exception(family, n))
        return [GrowthAtMost(family, n, 2**n - 1)]
