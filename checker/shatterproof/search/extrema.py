"""Tasks for `max` and `min` over a domain that is not listed: whether some binding goes past a bound."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from shatterproof.kernel.algebra.numbers import Extended, floor, is_rational, rank, ratio
from shatterproof.kernel.spaces.domains import Reals
from shatterproof.search import statements
from shatterproof.search.open_goals import Test, Want
from shatterproof.search.prover import Prover, Task, Work, limited
from shatterproof.search.trials import first_domain

_LOOSE_SLICES = 4
_PAST_ROUNDING = ratio(1, 2**64)
"""An irrational value is recorded rounded, so its own witness goes past it. This share more takes a better one."""


def tasks(prover: Prover, want: Want) -> Iterator[Task]:
    goal = want.goal
    if isinstance(first_domain(prover, goal), Reals):
        from shatterproof.search.analysis import tasks as analysis

        yield from analysis.tasks(prover, want)
        return
    sign = 1 if goal.node.name == "max" else -1
    low, high = prover.facts.bounds(goal)
    reached, limit = (low, high) if sign > 0 else (-high, -low)

    def past(bound: Extended, hoped: bool) -> list[Task]:
        is_open = rank(reached) <= rank(bound) < rank(limit)
        return list(statements.tasks(prover, Want(replace(goal, bound=sign * bound), hoped))) if is_open else []

    asked = [task for test in want.tests for task in past(*_bound(test, sign))]
    yield from asked
    answered = bool(want.tests) and all(test.is_decided(low, high) for test in want.tests)
    if want.exact or (not answered and all(map(prover.has_ended, asked))):
        yield from (improving := past(reached, True))  # this ends in the exact value, if that is rational
        if is_rational(reached) and improving and all(map(prover.has_ended, improving)):
            yield from past(reached + (1 + abs(reached)) * _PAST_ROUNDING, True)
    # If the exact value is hard, looser bounds that come quickly still give a time-out a range to report.
    for share in (1, 2, 4, 8) if want.exact and is_rational(reached) else ():
        for task in past(reached + 1 + floor(abs(reached)) // share, False):
            yield Task(("loosely", task.key), partial(_briefly, task), task.delay + 2)


def _briefly(task: Task) -> Work[None]:
    yield from limited(task.start(), _LOOSE_SLICES)


def _bound(test: Test, sign: int) -> tuple[Extended, bool]:
    """For a maximum: the bound to try, and whether a binding past it is hoped for.

    To reach a threshold is, for whole numbers, to go past the integer below it.
    """
    threshold = sign * test.threshold
    return (threshold, test.hoped) if test.above == (sign > 0) else (-floor(-threshold) - 1, not test.hoped)
