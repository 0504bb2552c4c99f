"""Tasks for the VC dimension of a finite system that is too large for the evaluator to search by itself."""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.api import Set, ShatteredPoints, System, Unshattered, VcDimension
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work


def tasks(prover: Prover, open_goal: OpenGoal[VcDimension]) -> Iterator[Task]:
    """Whether k points are shattered is settled one way or the other by the same search."""
    system = open_goal.goal.space
    assert isinstance(system, System)
    low, high = map(int, prover.facts.bounds(open_goal.goal, -1, system.points.count))
    sizes = sorted({query.cut + 1 for query in open_goal.queries if low <= query.cut < high})
    for k in [low + 1] if open_goal.exact and low < high else sizes:
        yield Task(("shattered", open_goal.goal, k), partial(_shattered, prover, open_goal.goal, system, k))


def _shattered(prover: Prover, goal: VcDimension, system: System, k: int) -> Work[None]:
    found = system.incidence.shattered(k)
    if found is None:
        prover.add(Unshattered(prover.name.quantity(goal), k - 1))
    else:
        points = Set(system.labels.items[index] for index in found)
        prover.add(ShatteredPoints(prover.name.quantity(goal), prover.name.text(points)))
    yield from ()
