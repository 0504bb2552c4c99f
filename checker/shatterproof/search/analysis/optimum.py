"""`least`, `min` and `max` by bisection on the objective: each bound is passed by a witness or shown to hold."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from shatterproof.kernel.api import (
    INF,
    Blocked,
    Extended,
    IntegerRange,
    Quantified,
    Rational,
    bits,
    is_infinite,
    rank,
    ratio,
)
from shatterproof.search.analysis.decision import BUDGET, decide
from shatterproof.search.analysis.roots import find_root
from shatterproof.search.analysis.sample_points import FARTHEST, absolute, farther
from shatterproof.search.analysis.well_definedness import require_defined
from shatterproof.search.prover import Prover, Work, limited
from shatterproof.search.simplest import simplest
from shatterproof.search.trials import first_domain

_MOST_BOUNDS = 60
_SHORT_BITS, _MOST_DOUBLINGS = 16, 2
"""Near a bound of 0 that is never reached, no value is close enough, and each has twice the digits of the last."""
_ALGEBRA_SLICES = 10
_CLOSE_ENOUGH = 10**9
_SHORT = BUDGET // 40
_FIRST_FINITE = 0, -1, -(10**3), -(10**12)


def optimise(prover: Prover, goal: Quantified, thresholds: Sequence[Rational]) -> Work[None]:
    """Written for a maximum; for a minimum all signs are turned."""
    side = 1 if goal.node.name == "max" else -1

    def known() -> tuple[Extended, Extended]:
        """The best value that has been reached, and the best that might be."""
        reached, possible = prover.facts.bounds(goal)[::side]
        return side * reached, side * possible

    tried: set[Extended] = set()
    by_roots = False  # a root that a change of sign shows passes a bound, but gives no value of its own

    def attempt(bound: Extended, budget: int = BUDGET) -> Work[bool | None]:
        """Whether some binding goes past the bound; None if that stays open, or is no news."""
        nonlocal by_roots
        reached, possible = known()
        if bound in tried or not rank(reached) <= rank(bound) < rank(possible):
            return None
        tried.add(bound)
        past = replace(goal, bound=side * bound)
        if by_roots and (yield from find_root(prover, past)):
            return True
        passed = yield from decide(prover, past, goal, budget)
        if passed is None and not by_roots and (by_roots := (yield from find_root(prover, past))):
            return True
        if passed is None and bound == reached:  # the value may be exact, by algebra that subdivision does not see
            from shatterproof.search.symbolic import by_signs

            with suppress(Blocked):
                yield from limited(by_signs(prover, past), _ALGEBRA_SLICES)
        yield
        return passed

    is_least = goal.node.name == "least"
    if not is_least:
        require_defined(prover, replace(goal, bound=-side * INF))
    yield from attempt(-INF)
    for finite in _FIRST_FINITE if by_roots else ():
        if is_infinite(known()[0]):
            yield from attempt(finite)
    yield from attempt(known()[0], BUDGET if is_least else _SHORT)
    for threshold in thresholds:
        yield from attempt(side * threshold - is_least)
    if is_least and not isinstance(first_domain(prover, goal), IntegerRange):
        prover.note(goal, "attained", "`least` has a value only if one number comes first")
    length = doublings = 0
    for _ in range(_MOST_BOUNDS):
        if not by_roots:
            yield from attempt(known()[0], _SHORT)
        reached, possible = known()
        if reached == possible or is_infinite(reached) or (bound := _between(reached, possible)) is None:
            return
        doublings += not is_infinite(possible) and bits(reached) >= 2 * max(length, _SHORT_BITS)
        length = bits(reached)
        if doublings > _MOST_DOUBLINGS or (yield from attempt(bound)) is None:
            return


def _between(reached: Rational, possible: Extended) -> Rational | None:
    """The next bound to try, unless the two are close enough."""
    if is_infinite(possible):
        return farther(absolute(reached)) if absolute(reached) < FARTHEST else None
    third = ratio(possible - reached, 3)
    return simplest(reached + third, possible - third) if third * _CLOSE_ENOUGH > min(1, absolute(reached)) else None
