"""Tasks for `max` and `min` over a domain that is not listed: whether some binding goes past a bound."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from shatterproof.kernel.domains import Reals
from shatterproof.kernel.numbers import Extended, floor, is_rational, rank
from shatterproof.search import statements
from shatterproof.search.prover import Prover, Task, Work, limited
from shatterproof.search.wants import Want

_LOOSE_SLICES = 4


def tasks(prover: Prover, want: Want) -> Iterator[Task]:
    goal = want.goal
    if isinstance(statements.first_domain(prover, goal), Reals):
        from shatterproof.search.analysis import tasks as analysis

        yield from analysis.tasks(prover, want)
        return
    sign = 1 if goal.node.name == "max" else -1
    low, high = prover.facts.bounds(goal)
    reached, limit = (low, high) if sign > 0 else (-high, -low)
    for bound, hoped, delay in _bounds(want, sign, reached):
        if rank(reached) <= rank(bound) < rank(limit):
            past = Want(replace(goal, bound=sign * bound), hoped)
            yield from (replace(task, delay=task.delay + delay) for task in statements.tasks(prover, past))
    # If the exact value is hard, looser bounds that come quickly still give a time-out a range to report.
    for share in (1, 2, 4, 8) if want.exact and is_rational(reached) else ():
        if rank(bound := reached + 1 + floor(abs(reached)) // share) < rank(limit):
            for task in statements.tasks(prover, Want(replace(goal, bound=sign * bound), False)):
                yield Task(("loosely", task.key), partial(_briefly, task), task.delay + 2)


def _briefly(task: Task) -> Work[None]:
    yield from limited(task.start(), _LOOSE_SLICES)


def _bounds(want: Want, sign: int, reached: Extended) -> Iterator[tuple[Extended, bool, int]]:
    """For a maximum: the bounds to try, whether a binding past each is hoped for, and how late.

    To reach a threshold is, for whole numbers, to go past the integer below it. Improving on the best so far always
    ends in the exact value.
    """
    for test in sorted(want.tests, key=lambda test: test.above == (sign > 0)):
        threshold, strictly_past = sign * test.threshold, test.above == (sign > 0)
        yield (threshold, test.hoped, 0) if strictly_past else (-floor(-threshold) - 1, not test.hoped, 0)
    yield reached, True, 0 if want.exact or not want.tests else 3
