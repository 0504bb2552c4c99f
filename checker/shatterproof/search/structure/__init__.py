"""TO WRITE. Keep this file light: import the working modules only when a task starts."""

from collections.abc import Iterator

from shatterproof.kernel.api import Closure, Family, Growth, ShatterDimension, VcDimension
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work


def tasks(prover: Prover, open_goal: OpenGoal[VcDimension | Growth | ShatterDimension]) -> Iterator[Task]:
    yield from ()


def unshattered(prover: Prover, space: Family | Closure, n: int) -> Work[bool]:
    """Add a step which shows that no n points are shattered. This is tried before the signs of polynomials."""
    yield from ()
    return False
