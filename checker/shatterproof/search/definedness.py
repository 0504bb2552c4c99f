"""Well-definedness goals: that a quantifier or an extremum has a value at every binding."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from shatterproof.kernel.api import BySigns, Enclose, Exists, IllDefined
from shatterproof.search import statements
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work

_MAY_BE_NEEDLESS = 4
"""The delay while the value is wanted too. Most steps that settle a value also show that it is defined."""


def tasks(prover: Prover, open_goal: OpenGoal[IllDefined]) -> Iterator[Task]:
    goal = open_goal.goal
    delay = _MAY_BE_NEEDLESS if goal.statement in open_goal.beside else 0
    yield Task(("evidently defined", goal), partial(_evidently, prover, goal), delay)
    for task in statements.tasks(prover, OpenGoal[Exists](goal, hoped=False)):
        yield replace(task, delay=task.delay + delay)


def _evidently(prover: Prover, goal: IllDefined) -> Work[None]:
    """Most terms have no well-definedness condition left once evaluated on symbols, and so need no solver."""
    about = prover.name.about(goal)
    if not prover.add(BySigns(about)):
        prover.add(Enclose(about, ("bound",)))
    yield from ()
