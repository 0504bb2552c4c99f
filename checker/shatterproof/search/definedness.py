"""Tasks for showing that a quantifier or an extremum has a value at every binding, where no other step shows it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from shatterproof.kernel.evaluator.binders import IllDefined
from shatterproof.search import statements
from shatterproof.search.open_goals import Want
from shatterproof.search.prover import Prover, Task, Work

_MAY_BE_NEEDLESS = 4
"""The delay while the value is wanted too. Most steps that settle a value also show that it is defined."""


def tasks(prover: Prover, want: Want) -> Iterator[Task]:
    goal = want.goal
    delay = _MAY_BE_NEEDLESS if goal.statement in want.beside else 0
    yield Task(("evidently defined", goal), partial(_evidently, prover, goal), delay)
    for task in statements.tasks(prover, replace(want, hoped=False)):
        yield replace(task, delay=task.delay + delay)


def _evidently(prover: Prover, goal: IllDefined) -> Work[None]:
    """Most terms raise no doubt when they are evaluated on symbols, and then no solver is needed."""
    about = prover.name.about(goal)
    if not prover.add("signs", about):
        prover.add("enclose", about | {"pieces": ["bound"]})
    yield from ()
