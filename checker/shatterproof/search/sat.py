"""Decides a list of clauses, with a proof or a model."""

from collections.abc import Sequence

from shatterproof.kernel.lrat import Clause
from shatterproof.search.answers import Refuted, Satisfied, attempt

__all__ = ["Refuted", "Satisfied", "decide"]


def decide(
    clauses: Sequence[Clause], conflicts: int | None = None, branch: Sequence[int] = ()
) -> Refuted | Satisfied | None:
    """A refutation or a model of `clauses`; None only if neither is found within `conflicts`."""
    return attempt(clauses, conflicts)
