"""Which module works on which kind of goal. A module is imported only when a claim has such a goal."""

from collections.abc import Iterable
from importlib import import_module
from itertools import chain
from typing import assert_never

from shatterproof.kernel.api import (
    Goal,
    Growth,
    HullsMeet,
    IllDefined,
    LargestGap,
    MostHeld,
    MostSets,
    Outliers,
    Quantified,
    Radius,
    Realizes,
    ShatterDimension,
    Shatters,
    Solvable,
    System,
    Traces,
    VcDimension,
)
from shatterproof.search import periodic
from shatterproof.search.clustering import examples as balls
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task


def strategy(prover: Prover, open_goal: OpenGoal[Goal]) -> Iterable[Task]:
    tasks: Iterable[Task] = import_module(f"shatterproof.search.{_module(open_goal.goal)}").tasks(prover, open_goal)
    return chain(periodic.tasks(prover, open_goal), tasks, balls.tasks(prover, open_goal.goal))


def _module(goal: Goal) -> str:
    match goal:
        case VcDimension():
            return "large_systems" if isinstance(goal.space, System) else "families"
        case Growth() | ShatterDimension():
            return "families"
        case MostSets():
            return "counting"
        case Traces() | Shatters() | Realizes():
            return "realizability.tasks"
        case Radius() | Outliers():
            return "clustering.tasks"
        case MostHeld() | LargestGap():
            return "nets.tasks"
        case HullsMeet():
            return "hulls"
        case IllDefined():
            return "definedness"
        case Quantified():
            return "statements" if goal.node.name in ("forall", "exists") else "extrema"
        case Solvable():
            return "statements"
        case _:
            assert_never(goal)
