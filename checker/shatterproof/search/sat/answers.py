"""One run of the SAT solver, and what comes of it."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from shatterproof.kernel.api import Clause, CubeAndConquer, Lrat, Refutation
from shatterproof.language.errors import InputError
from shatterproof.search.sat.solver import LoggingSolver
from shatterproof.search.sat.trim import BrokenTrace, stored, trimmed


@dataclass(frozen=True)
class Unsatisfiable:
    proof: Refutation
    """For `check_refutation`, with the whole list of clauses."""
    core: list[int]
    """The indices of the clauses that the proof uses, rising."""

    @property
    def lrat(self) -> Lrat:
        """The proof, where it is that of one run of the solver."""
        assert not isinstance(self.proof, CubeAndConquer)
        return self.proof


@dataclass(frozen=True)
class Satisfied:
    model: list[int]
    """The true literal of each variable, from 1 to the highest in the clauses."""


@overload
def attempt(clauses: Sequence[Clause], conflicts: None) -> Unsatisfiable | Satisfied: ...
@overload
def attempt(clauses: Sequence[Clause], conflicts: int | None) -> Unsatisfiable | Satisfied | None: ...
def attempt(clauses: Sequence[Clause], conflicts: int | None) -> Unsatisfiable | Satisfied | None:
    """Solve `clauses` afresh, in this process. None if that takes more than `conflicts`."""
    if not all(clauses):
        empty = [len(clause) for clause in clauses].index(0)
        return Unsatisfiable(stored([b"%d 0 %d 0\n" % (len(clauses) + 1, empty + 1)]), [empty])
    with LoggingSolver(clauses) as solver:
        answer = solver.solve(conflicts)
        if answer is None:
            return None
        if answer:
            return Satisfied(solver.model())
        trace = solver.trace()
    try:
        return Unsatisfiable(*trimmed(trace, len(clauses)))
    except BrokenTrace as error:
        raise InputError(
            f"a proof was cut short in {tempfile.gettempdir()}: is the disk full? Set TMPDIR to a folder with room"
        ) from error
