"""Decides a list of clauses, with a proof or a model."""

from collections.abc import Sequence

from shatterproof.kernel.api import Clause
from shatterproof.search.sat import cubes
from shatterproof.search.sat.answers import Satisfied, Unsatisfiable, attempt
from shatterproof.search.sat.workers import NeedsPool, current

__all__ = ["Satisfied", "Unsatisfiable", "decide"]


def decide(
    clauses: Sequence[Clause], conflicts: int | None = None, branch: Sequence[int] = ()
) -> Unsatisfiable | Satisfied | None:
    """A refutation or a model of `clauses`; None only if neither is found within `conflicts`.

    With no budget, and within `workers`, a hard formula is split into cubes on the variables of `branch`.
    """
    workers = current.get(None)
    if conflicts is not None or workers is None:
        return attempt(clauses, conflicts)
    if not cubes.begun(clauses, branch, workers) and (answer := attempt(clauses, cubes.EASY_CONFLICTS)):
        return answer
    if workers.in_worker:
        raise NeedsPool
    return cubes.conquer(clauses, branch, workers)
