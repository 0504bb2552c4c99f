"""Upper bounds on the VC dimension from the structure of a family's formula, by sorting and the pigeonhole principle.

`plans` reads a bound off the formula, and `arguments` proves it. They are imported when the work starts.
"""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import (
    INF,
    Cite,
    Closure,
    Extended,
    Family,
    Growth,
    ShatterDimension,
    VcDimension,
    rank,
    vc_range,
)
from shatterproof.search.exclusion import MOST_POINTS, by_case_analysis
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work, finish, limited

_MOST_REWRITINGS = 2
_SLICES_FOR_A_NORMAL_FORM = 100
_CITED = 4
_UNSETTLED = 5
"""The delay for a bound that is too weak for the claim, and that only an `unknown` reports."""


def tasks(prover: Prover, open_goal: OpenGoal[VcDimension | Growth | ShatterDimension]) -> Iterator[Task]:
    """The best bound, if it would help. Bounds on growth ask for the exact VC dimension, and so come here too."""
    if isinstance(goal := open_goal.goal, VcDimension) and isinstance(family := goal.space, Family):
        low, high = vc_range(prover.facts, family)
        cuts = [query.cut for query in open_goal.queries if low <= query.cut < high]
        if low != high and (open_goal.exact or (open_goal.finite and high == INF and not cuts)):
            yield Task(("structure", family), partial(_bound, prover, family, high))
        elif cuts:
            yield Task(("structure", family, max(cuts)), partial(_bound, prover, family, max(cuts) + 1))
            yield Task(("best structure", family), partial(_best_bound, prover, family), _UNSETTLED)
        if prover.theorems and low != high and (cuts or open_goal.exact):
            yield Task(("four colours", family), partial(_by_four_colours, prover, family), _CITED)


def _best_bound(prover: Prover, family: Family) -> Work[None]:
    """That of the structure, lowered for as long as a case analysis can."""
    yield from _bound(prover, family, vc_range(prover.facts, family)[1])
    while True:
        low, n = vc_range(prover.facts, family)
        if type(n) is not int or not max(low, 0) < n <= MOST_POINTS:
            return
        if not (yield from by_case_analysis(prover, family, n, 2**n - 1)):
            return


def _by_four_colours(prover: Prover, family: Family) -> Work[None]:
    """The kernel checks the hypotheses, so the search need not."""
    prover.add(Cite("Appel-Haken", prover.name.call("vc", family)))
    yield from ()


def unshattered(prover: Prover, space: Family | Closure, n: int) -> Work[bool]:
    """Add a step which shows that no n points are shattered. This is tried before the signs of polynomials."""
    return isinstance(space, Family) and (yield from _bound(prover, space, n))


def _bound(prover: Prover, family: Family, most: Extended, rewritten: int = 0) -> Work[bool]:
    """Show that some number of points, at most this, is not shattered. A normal form gives the plainer argument."""
    from shatterproof.search.combinations.bands import by_a_product
    from shatterproof.search.combinations.normal_forms import normal_forms
    from shatterproof.search.zero_sets import by_zero_sets

    for form in normal_forms(family) if rewritten < _MOST_REWRITINGS else ():
        from shatterproof.search.combinations.bounds import through_a_normal_form
        from shatterproof.search.combinations.features import Part

        bounding = partial(_bound, prover, most=most, rewritten=rewritten + 1)
        # All in one slice, so that no search over labellings ends first.
        if finish(limited(through_a_normal_form(prover, family, Part(*form), bounding), _SLICES_FOR_A_NORMAL_FORM)):
            return True
    if (yield from _by_plan(prover, family, most)):
        return True
    if (yield from by_zero_sets(prover, family, most)):
        return True
    if not rewritten:
        return (yield from by_a_product(prover, family, most))
    return type(most) is int and (yield from by_case_analysis(prover, family, most, 2**most - 1))


def _by_plan(prover: Prover, family: Family, most: Extended) -> Work[bool]:
    """Add the step of the best plan, if that needs no more points than this."""
    from shatterproof.search.structure.plans import Plan, best_plan

    def planned() -> Work[Plan | None]:
        yield from ()
        return best_plan(family)

    plan = yield from prover.once(("plan", family), planned)
    if plan is None or rank(plan.n) > rank(most):
        return False
    from shatterproof.search.structure.arguments import argued

    step = yield from argued(prover, family, plan)
    return step is not None and prover.add(step)
