"""Tasks for the VC dimension of a finite system that is too large for the evaluator to search by itself."""

from collections.abc import Iterator
from functools import partial

from shatterproof.kernel.knowledge.facts import Quantity
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.collections import Set
from shatterproof.search.open_goals import Want
from shatterproof.search.prover import Prover, Task, Work


def tasks(prover: Prover, want: Want) -> Iterator[Task]:
    """Whether k points are shattered is settled one way or the other by the same search."""
    [system] = want.goal.args
    low, high = prover.facts.bounds(want.goal, -1, system.points.count)
    sizes = sorted({test.cut + 1 for test in want.tests if low <= test.cut < high})
    for k in [low + 1] if want.exact and low < high else sizes:
        yield Task(("shattered", want.goal, k), partial(_shattered, prover, want.goal, system, k))


def _shattered(prover: Prover, goal: Quantity, system: System, k: int) -> Work[None]:
    found = system.incidence.shattered(k)
    if found is None:
        prover.add("enumerate", prover.name.about(goal) | {"bound": k - 1})
    else:
        points = Set(system.labels.items[index] for index in found)
        prover.add("witness", prover.name.about(goal) | {"points": prover.name.text(points)})
    yield from ()
