"""Which module works on which kind of goal. A module is imported only when a claim has such a goal."""

from collections.abc import Iterable
from importlib import import_module

from shatterproof.kernel.api import HullsMeet, IllDefined, Quantified, Quantity, Realizes, System
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task

_QUANTITIES = {
    "vc": "families",
    "growth": "families",
    "shatter_dim": "families",
    "B": "counting",
    "trace": "realizability.tasks",
    "shatters": "realizability.tasks",
    "radius": "clustering.tasks",
    "outliers": "clustering.tasks",
}
_STATEMENTS = {Realizes: "realizability.tasks", HullsMeet: "hulls"}


def strategy(prover: Prover, open_goal: OpenGoal) -> Iterable[Task]:
    goal = open_goal.goal
    if isinstance(goal, Quantity):
        module = "large_systems" if isinstance(goal.args[0], System) else _QUANTITIES[goal.name]
    elif isinstance(goal, IllDefined):
        module = "definedness"
    elif isinstance(goal, Quantified) and goal.node.name not in ("forall", "exists"):
        module = "extrema"
    else:
        module = _STATEMENTS.get(type(goal), "statements")
    tasks: Iterable[Task] = import_module(f"shatterproof.search.{module}").tasks(prover, open_goal)
    return tasks
