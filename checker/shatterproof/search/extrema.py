"""Optimisation by decision queries: `max` and `min` over an unlisted domain, as "does a binding pass this bound?"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from shatterproof.kernel.api import Extended, Quantified, Reals, floor, is_rational, rank, ratio
from shatterproof.search import statements
from shatterproof.search.open_goals import OpenGoal, Query
from shatterproof.search.prover import Prover, Task, Work, limited
from shatterproof.search.trials import first_domain

_LOOSE_SLICES = 4
_PAST_ROUNDING = ratio(1, 2**64)
"""An irrational value is recorded rounded, so its own witness goes past it. This share more takes a better one."""


def tasks(prover: Prover, open_goal: OpenGoal[Quantified]) -> Iterator[Task]:
    goal = open_goal.goal
    if isinstance(first_domain(prover, goal), Reals):
        from shatterproof.search.analysis import tasks as analysis

        for query in open_goal.queries if goal.node.name != "least" else ():
            if query.above == (goal.node.name == "max"):
                yield from statements.by_earlier_claims(prover, replace(goal, bound=query.threshold))
        yield from analysis.tasks(prover, goal, [query.threshold for query in open_goal.queries])
        return
    sign = 1 if goal.node.name == "max" else -1
    low, high = prover.facts.bounds(goal)
    reached, limit = (low, high) if sign > 0 else (-high, -low)

    def past(bound: Extended, hoped: bool) -> list[Task]:
        is_open = rank(reached) <= rank(bound) < rank(limit)
        return list(statements.tasks(prover, OpenGoal(replace(goal, bound=sign * bound), hoped))) if is_open else []

    asked = [task for query in open_goal.queries for task in past(*_bound(query, sign))]
    yield from asked
    answered = bool(open_goal.queries) and all(query.is_decided(low, high) for query in open_goal.queries)
    if open_goal.exact or (not answered and all(map(prover.has_ended, asked))):
        yield from (improving := past(reached, True))  # this ends in the exact value, if that is rational
        if is_rational(reached) and improving and all(map(prover.has_ended, improving)):
            yield from past(reached + (1 + max(reached, -reached)) * _PAST_ROUNDING, True)
    # If the exact value is hard, looser bounds that come quickly still give a time-out a range to report.
    if open_goal.exact and is_rational(reached):
        for share in 1, 2, 4, 8:
            for task in past(reached + 1 + floor(max(reached, -reached)) // share, False):
                yield Task(("loosely", task.key), partial(_briefly, task), task.delay + 2)


def _briefly(task: Task) -> Work[None]:
    yield from limited(task.start(), _LOOSE_SLICES)


def _bound(query: Query, sign: int) -> tuple[Extended, bool]:
    """For a maximum: the bound to try, and whether a binding past it is hoped for.

    To reach a threshold is, for whole numbers, to go past the integer below it.
    """
    threshold = sign * query.threshold
    return (threshold, query.hoped) if query.above == (sign > 0) else (-floor(-threshold) - 1, not query.hoped)
