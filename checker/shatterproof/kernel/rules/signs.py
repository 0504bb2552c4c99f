"""Statements about all finite systems of a size, or all real configurations: lemmas, then a SAT refutation."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

from shatterproof.kernel.algebra.polynomials import Term, total
from shatterproof.kernel.algebra.reals import power, substitute
from shatterproof.kernel.errors import require
from shatterproof.kernel.knowledge.facts import Fact, Quantity
from shatterproof.kernel.knowledge.goals import Chooser, Exists, choose_reals, labelling
from shatterproof.kernel.logic.circuit import Truth, all_of, at_least
from shatterproof.kernel.rules.arguments import check_argument
from shatterproof.kernel.rules.step import Step, polynomial, typed
from shatterproof.kernel.spaces.families import Family
from shatterproof.kernel.values.arithmetic import at_most, less
from shatterproof.kernel.values.points import point_of

MOST_POINTS = 64


@dataclass(frozen=True)
class Exceeds(Exists):
    """Some n points or fewer have more than `bound` traces.

    A labelling that is not listed counts as realised. The statement is symmetric in the points, so they may be taken
    sorted. With a `key` they are sorted weakly by it, and fewer points are n points with repeats. Without one they are
    sorted strictly by x1 + t x2 + t^2 x3 + ..., which for some t tells distinct points apart; fewer points are then
    filled up with others, from outside the domain if need be, unless only n shattered points would do.
    """

    family: Family
    n: int
    bound: int
    labellings: tuple[int, ...]
    key: Term | None

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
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
        return [(("all", self.family), (self.n, self.bound))]


def goal_of(step: Step) -> Exists:
    if not isinstance(step.subject, Quantity):
        return step.to_refute()
    family, n = step.arguments("growth", Family, int)
    bound, labellings = step.field("bound", int), [typed(m, int, "a labelling") for m in step.field("labellings", list)]
    require(0 <= n <= MOST_POINTS and bound >= min(n, 1), "the number of points or the bound is out of range")
    require(all(0 <= mask < 2**n for mask in labellings), "a labelling is out of range")
    require(len(set(labellings)) == len(labellings), "a labelling is repeated")
    key = polynomial(step.stored["key"], {x: x for x in family.point}) if "key" in step.stored else None
    return Exceeds(family, n, bound, tuple(labellings), key)


def refute(step: Step) -> list[Fact]:
    """Nothing exists that the statement asks for; for `growth`, no points with more traces than `bound`."""
    goal = goal_of(step)
    check_argument(step, goal, step.stored)
    return goal.refuted()
