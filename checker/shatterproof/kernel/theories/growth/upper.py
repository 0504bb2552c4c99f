"""An upper bound on the growth of a family, by refuting that some configuration has more traces."""

from dataclasses import dataclass
from itertools import combinations

from shatterproof.kernel.core.algebra.polynomials import Term, total
from shatterproof.kernel.core.algebra.reals import power, substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Chooser, Evaluating, Exists, choose_reals
from shatterproof.kernel.core.logic.circuit import Truth, all_of, at_least
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Polynomial, Step, expect, polynomials_over
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.values.comparison import at_most, less
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.facts import Fact, GrowthAtMost
from shatterproof.kernel.theories.traces.quantities import labelling

MOST_POINTS = 64


@dataclass(frozen=True)
class Exceeds(Exists):
    """Some n points or fewer have more than `bound` traces.

    A labelling that is not listed counts as realised. The statement is symmetric in the points, so they may be taken
    sorted. With a `key` they are sorted weakly by it, and fewer points are n points with repeats. Without one they are
    sorted strictly by x1 + t x2 + t^2 x3 + ..., which for some t tells distinct points apart; fewer points are then
    filled up with others, from outside the domain if need be, unless only n shattered points would do.
    """

    sort = "exceeds"
    family: Family
    n: int
    bound: int
    labellings: tuple[int, ...]
    key: Term | None

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        family, axes = self.family, range(self.family.dimension)
        rows = [choose_reals(choose, (f"P[{i + 1}][{j + 1}]" for j in axes)) for i in range(self.n)]
        points = list(map(point_of, rows))
        if self.key is None:
            [t] = choose_reals(choose, ["t"])
            keys, before = [total(power(t, j) * row[j] for j in axes) for row in rows], less
        else:
            keys, before = [substitute(self.key, dict(zip(family.point, row, strict=True))) for row in rows], at_most
        filled_up = self.key is None and self.bound < 2**self.n - 1
        realised = [labelling(family, points, mask).truth(evaluator.facts, mask) for mask in self.labellings]
        enough = at_least(self.bound + 1 - (2**self.n - len(realised)), realised)
        domain = [] if filled_up else [family.at(family.domain, point) for point in points]
        return all_of((*domain, *(before(*pair) for pair in combinations(keys, 2)), enough))

    def refuted(self) -> list[Fact]:
        return [GrowthAtMost(self.family, self.n, self.bound)]


@dataclass(frozen=True)
class FewTraces(Step):
    """About `growth(F, n)`, which is at most `bound`. The other fields are those of `Exceeds`."""

    rule = "few_traces"
    about: str
    bound: int
    labellings: tuple[int, ...]
    argument: Argument
    key: Polynomial | None = None

    def goal(self, context: Context) -> Exceeds:
        value, points = context.arguments(self.about, "growth")
        family, n = expect(value, Family), expect(points, int)
        require(0 <= n <= MOST_POINTS and self.bound >= min(n, 1), "the number of points or the bound is out of range")
        require(all(0 <= mask < 2**n for mask in self.labellings), "a labelling is out of range")
        require(len(set(self.labellings)) == len(self.labellings), "a labelling is repeated")
        key = None if self.key is None else polynomials_over(family.point, 1, [self.key])[0]
        return Exceeds(family, n, self.bound, self.labellings, key)

    def check(self, context: Context) -> list[Fact]:
        goal = self.goal(context)
        self.argument.refute(context, goal)
        return goal.refuted()
