"""Tasks for `vc`, `growth` and `shatter_dim` of a family: which bounds to try next, from below and from above.

The modules that do the work are imported when it starts, so that a claim loads only those that it needs.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, count

from shatterproof.kernel.api import (
    INF,
    Cite,
    Closure,
    Extended,
    Family,
    Growth,
    LowerCurve,
    N,
    ShatterDimension,
    VcDimension,
    degree,
    exponent_range,
    growth_range,
    rank,
    vc_range,
)
from shatterproof.search import combinations, orders, structure
from shatterproof.search.exclusion import MOST_POINTS, exclude
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.reasons import non_polynomial_part

Space = Family | Closure
_Asked = OpenGoal[VcDimension | Growth | ShatterDimension]
_QUICK_SHATTERING, _QUICK_COUNTING, _BEARABLE_COUNTING = 7, 4, 6
"""Up to so many points, first principles come before a cited theorem; up to the last, they get a head start."""
_MOST_FLIPS = 12
_MOST_SPLIT = 12
_NEXT, _UNHOPED, _LATER, _LAST, _UNSETTLED = 1, 2, 3, 5, 7
"""Delays: for a theorem that an argument may forestall, for the bound that goes against the claim, for a loose theorem,
for one that should not be needed, and for bounds that only an `unknown` reports."""


def tasks(prover: Prover, open_goal: _Asked) -> Iterator[Task]:
    goal = open_goal.goal
    assert isinstance(goal.space, Space)
    bounds = _FamilyTasks(prover, open_goal, goal.space)
    if isinstance(goal.space, Closure):
        yield bounds.alternation(2, both=False)
    yield from bounds.arguments(structure.tasks(prover, open_goal))
    yield from bounds.arguments(combinations.tasks(prover, open_goal))
    match goal:
        case VcDimension():
            yield from bounds.for_vc()
        case ShatterDimension():
            yield from bounds.for_exponent()
        case Growth(n=int(n)):
            yield from bounds.for_growth(n)
        case Growth():
            yield from bounds.for_all_n()


class _FamilyTasks:
    def __init__(self, prover: Prover, open_goal: _Asked, space: Space) -> None:
        self._prover, self._asked, self._space = prover, open_goal, space
        self._arguments: list[Task] = []

    def arguments(self, found: Iterable[Task]) -> Iterator[Task]:
        """Tasks that argue from the structure of the family. They are remembered, to tell when all have ended."""
        for task in found:
            self._arguments.append(task)
            yield task

    def for_vc(self) -> Iterator[Task]:
        low, high = vc_range(self._prover.facts, self._space)
        if low != high and self._asked.exact:
            yield self._by_formula()
            low, high = vc_range(self._prover.facts, self._space)
        for cut, hopes_low in self._open_queries(low, high):
            yield from self._both_ways(cut + 1, 2 ** (cut + 1) - 1, hopes_low)
        if low != high and self._asked.exact:
            # The first size that is not soon shattered is the one to try from above, and failing that the next.
            first = int(low) + 1
            self._note_above(first, 2**first - 1, self._prover.has_ended(self._excluding(first, 2**first - 1)))
            yield from self._at_least(first, 2**first)
            for n in range(first, int(min(high, max(first, MOST_POINTS))) + 1):
                yield from _delayed(self._at_most(n, 2**n - 1), int(n > _QUICK_SHATTERING))
                if not self._prover.has_ended(self._excluding(n, 2**n - 1)):
                    break
            yield from _delayed(self._cited("Dudley") if high == INF else (), _LAST)
        elif self._asked.finite and not self._asked.queries and low != high == INF and isinstance(self._space, Family):
            self._note("below", "no rule shows that such a family shatters sets of every size")
            yield from _delayed(self._cited("Dudley", "Warren"), _NEXT)
            yield Task(("any bound", self._space), partial(self._any_bound, self._space), _NEXT)
        if low != high and not self._asked.exact:
            # These serve an `unknown`, which should give the bounds that are cheap to get.
            yield Task(("cheap bounds", self._space), self._cheaply, _UNSETTLED - 1)
            yield from _delayed(self._cited("Dudley", "Warren") if high == INF else (), _UNSETTLED + 1)

    def for_growth(self, n: int) -> Iterator[Task]:
        low, high = growth_range(self._prover.facts, self._space, n)
        cuts = self._open_queries(low, high) + ([(int(low), False)] if self._asked.exact and low != high else [])
        if cuts and n > _QUICK_COUNTING:
            yield from _delayed(self.for_all_n(n), 0 if n > _BEARABLE_COUNTING else _LATER)
        for cut, hopes_low in cuts:
            yield from self._both_ways(n, cut, hopes_low)

    def for_exponent(self) -> Iterator[Task]:
        """Every bound from above rests on some theorem, so the cheapest come first."""
        low, high = exponent_range(self._prover.facts, self._space)
        if self._asked.exact or (self._asked.finite and high == INF) or self._open_queries(low, high):
            self._note("below", f"no curve has been found whose flips give {low + 1}")
            yield from self._several_curves(low)
            yield from self._cited("Warren", "Cover")
            yield from self.for_all_n()

    def for_all_n(self, n: int | None = None) -> Iterator[Task]:
        """From the VC dimension and other cited theorems, and from flips along a curve. Only `n` may be needed."""
        prover, space = self._prover, self._space
        if isinstance(space, Closure):
            return
        yield from self._cited("Cover")
        last_resort = self._excluding(MOST_POINTS, 2**MOST_POINTS - 1)
        yield Task(("from vc", space, prover.theorems or n), partial(_from_vc, prover, space, n, last_resort))
        yield from _delayed(self._cited("Warren"), 1)
        yield from _delayed(self._several_curves(1) if n is None else (), _LAST)
        most = int(min(exponent_range(prover.facts, space)[1], _MOST_FLIPS))
        reached = int(prover.facts.highest(LowerCurve, space, lambda fact: degree(fact.curve, [N]), -1))
        for cuts in range(max(reached, min(1, most)), most + 1):
            yield from _delayed((self.alternation(cuts, both) for both in (True, False) if both or cuts > reached), 1)

    def alternation(self, cuts: int, both: bool) -> Task:
        def work() -> Work[bool]:
            from shatterproof.search.lower_bounds.bounds import prove_alternation

            return prove_alternation(self._prover, self._space, cuts, both)

        return Task(("flips", self._space, cuts, both), work)

    def _several_curves(self, known: Extended) -> Iterator[Task]:
        def work(family: Family) -> Work[bool]:
            from shatterproof.search.lower_bounds.formulas import cut_several_curves

            return cut_several_curves(self._prover, family, 2)

        # On the line, one curve does as well.
        if isinstance(space := self._space, Family) and space.dimension > 1 and known < space.arity:
            yield Task(("curves", space), partial(work, space))

    def _by_formula(self) -> Task:
        def work() -> Work[None]:
            from shatterproof.search.lower_bounds.bounds import prove_by_formula

            if isinstance(self._space, Family):
                prove_by_formula(self._prover, self._space)
            yield from ()

        return Task(("formula", self._space), work)

    def _cheaply(self) -> Work[None]:
        from shatterproof.search.lower_bounds.bounds import prove_cheaply

        return prove_cheaply(self._prover, self._space)

    def _open_queries(self, low: Extended, high: Extended) -> list[tuple[int, bool]]:
        return [(query.cut, query.hopes_low) for query in self._asked.queries if low <= query.cut < high]

    def _both_ways(self, n: int, bound: int, hopes_low: bool) -> Iterator[Task]:
        """Whether some n points have more than `bound` traces."""
        below, above = self._at_least(n, bound + 1), self._at_most(n, bound)
        return chain(above, _delayed(below, _UNHOPED)) if hopes_low else chain(below, _delayed(above, _UNHOPED))

    def _at_least(self, n: int, traces: int) -> list[Task]:
        self._note("below", f"the search has found no {_points_with(n, traces)}")
        by_orders = orders.tasks(self._prover, self._space, n, shattered=True) if traces == 2**n else ()
        return [*by_orders, self._reaching(n, traces)]

    def _reaching(self, n: int, traces: int) -> Task:
        def work() -> Work[bool]:
            from shatterproof.search.lower_bounds.bounds import prove_traces

            return prove_traces(self._prover, self._space, n, traces)

        return Task(("at least", self._space, n, traces), work)

    def _at_most(self, n: int, bound: int) -> Iterator[Task]:
        shattering, excluding = bound == 2**n - 1, self._excluding(n, bound)
        if shattering:
            work = partial(structure.unshattered, self._prover, self._space, n)
            yield from self.arguments([Task(("unshattered", self._space, n), work)])
            if vc_range(self._prover.facts, self._space)[1] < n:
                return
            yield from self.arguments(orders.tasks(self._prover, self._space, n, shattered=False))
        self._note_above(n, bound, self._prover.has_ended(excluding))
        dudley, warren = self._cited("Dudley") if shattering else (), _delayed(self._cited("Warren"), _LATER)
        if n <= _QUICK_SHATTERING:
            yield from chain([excluding], _delayed(dudley, _LAST), warren)
        else:
            yield from chain(_delayed(dudley, _NEXT), [excluding], warren)

    def _excluding(self, n: int, bound: int) -> Task:
        def work() -> Work[None]:
            if not (isinstance(self._space, Family) and (yield from exclude(self._prover, self._space, n, bound))):
                self._note_above(n, bound, ended=True)

        return Task(("at most", self._space, n, bound), work)

    def _any_bound(self, family: Family) -> Work[None]:
        """Some number of points that is not shattered."""
        for n in range(1, MOST_POINTS + 1):
            # No size is named, since the lower bound may pass it while this attempt lasts.
            self._note("above", "the search for a size at which no set is shattered has not finished")
            if (yield from exclude(self._prover, family, n, 2**n - 1)):
                return
        self._note_above(MOST_POINTS, 2**MOST_POINTS - 1, ended=True)

    def _cited(self, *theorems: str) -> Iterator[Task]:
        def work(theorem: str) -> Work[None]:
            _cite(self._prover, self._space, theorem)
            yield from ()

        for theorem in theorems if self._prover.theorems and isinstance(self._space, Family) else ():
            yield Task(("cite", self._space, theorem), partial(work, theorem))

    def _note_above(self, n: int, bound: int, ended: bool) -> None:
        asked = _points_with(n, bound + 1)
        if isinstance(self._space, Closure):
            self._note("above", "no rule bounds unions or intersections of any number of sets")
        elif not ended:
            self._note("above", f"the attempt to rule out {asked} has not finished")
        elif part := non_polynomial_part(self._space):
            self._note("above", f"`{part}` is not a polynomial in the parameters")
        elif n > MOST_POINTS:
            self._note("above", f"no structure was found, and the sign lemmas stop at {MOST_POINTS} points")
        else:
            self._note("above", f"the sign lemmas do not rule out {asked}")
        spent = ended and all(map(self._prover.has_ended, self._arguments))
        if spent and not self._asked.finite and not self._prover.has_ended(self._reaching(n, bound + 1)):
            self._prover.note(self._asked.goal, "outlook", "so more time can only raise the lower bound")
        else:
            self._prover.notes[self._asked.goal].pop("outlook", None)

    def _note(self, side: str, words: str) -> None:
        self._prover.note(self._asked.goal, side, f"from {side}, {words}")


def _points_with(n: int, traces: int) -> str:
    return f"{n} shattered points" if traces == 2**n else f"{n} points with {traces} traces"


def _delayed(later: Iterable[Task], rounds: int) -> Iterator[Task]:
    return (replace(task, delay=task.delay + rounds) for task in later)


def _from_vc(prover: Prover, family: Family, n: int | None, last_resort: Task) -> Work[None]:
    """Growth is at most B(n, d + 1), which Sauer's lemma, cited or carried, gives for all n and `split` for small n.

    A loose bound on d is used too, once the exact value has taken too long.
    """
    from shatterproof.search import counting

    used, transcendental = INF, bool(non_polynomial_part(family))
    if prover.theorems and family.arity > _QUICK_SHATTERING:
        _cite(prover, family, "Dudley")
    for level in (turn // 2 for turn in count()):
        alive = yield from prover.pursue(
            [OpenGoal(VcDimension(family), exact=True)], level, 1 if transcendental else 10**9
        )
        low, high = vc_range(prover.facts, family)
        if rank(high) < rank(used) and (low == high or not alive or level > _LATER + 1):
            used = int(high)
            if prover.theorems:
                _cite(prover, family, "Sauer-Shelah", used)
            elif n is not None and n <= _MOST_SPLIT:
                yield from counting.split(prover, n, used + 1)
            else:
                counting.by_sauers_lemma(prover, prover.name.call("vc", family), used)
        # Only a bound from above is of use here, so more shattered points are no reason to go on.
        spent = low > _QUICK_SHATTERING or (level > _LATER and prover.has_ended(last_resort))
        hopeless = transcendental and high == INF and spent
        if low == high or hopeless or (not alive and level > _LAST):
            return


def _cite(prover: Prover, space: Space, theorem: str, bound: int | None = None) -> bool:
    """The kernel checks the hypotheses, so the search need not."""
    return prover.add(Cite(theorem, prover.name.call("vc", space), bound))
