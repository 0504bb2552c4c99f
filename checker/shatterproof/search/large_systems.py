"""Tasks for the VC dimension of a finite system that is too large for the evaluator to search by itself."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from shatterproof.kernel.api import (
    AtMost,
    Blocked,
    Context,
    Fact,
    Rejected,
    Set,
    ShatteredPoints,
    System,
    Unshattered,
    VcDimension,
)
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work


class _Exhausted(Unshattered):
    """Is stored as a plain `unshattered` step. Only the search's own proof takes it on trust."""

    def check(self, context: Context) -> list[Fact]:
        [system] = context.arguments(self.about, "vc")
        assert isinstance(system, System)
        return [AtMost(VcDimension(system), self.bound)]


def tasks(prover: Prover, open_goal: OpenGoal[VcDimension]) -> Iterator[Task]:
    """Whether k points are shattered is settled one way or the other by the same search."""
    system = open_goal.goal.space
    assert isinstance(system, System)
    low, high = map(int, prover.facts.bounds(open_goal.goal, -1, system.points.count))
    sizes = sorted({query.cut + 1 for query in open_goal.queries if low <= query.cut < high})
    for k in [low + 1] if open_goal.exact and low < high else sizes:
        yield Task(("shattered", open_goal.goal, k), partial(_shattered, prover, open_goal.goal, system, k))


def _shattered(prover: Prover, goal: VcDimension, system: System, k: int) -> Work[None]:
    about = prover.name.quantity(goal)
    shattered = yield from prover.once(("shattering", goal), partial(_routine, prover, about, system))
    if (found := shattered(k)) is None:
        prover.add(_Exhausted(about, k - 1))
    else:
        prover.add(ShatteredPoints(about, prover.name.text(Set(system.labels.items[index] for index in found))))


def _routine(prover: Prover, about: str, system: System) -> Work[Callable[[int], tuple[int, ...] | None]]:
    """The final checker's, if the system comes from data alone."""
    yield from ()
    if prover.shattering and (data := prover.proof.setting.data):
        with suppress(Blocked, Rejected):
            return prover.shattering(data, about)
    return system.incidence.shattered
