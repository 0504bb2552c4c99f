"""SAT solving as work that takes turns with other tasks."""

from collections.abc import Sequence

from shatterproof.kernel.api import Clause
from shatterproof.search.prover import Work
from shatterproof.search.sat.cubes import CUBE_CONFLICTS
from shatterproof.search.sat.decide import Satisfied, Unsatisfiable, decide

SLICE_CONFLICTS = 2000
FIRST_CONFLICTS = 10 * SLICE_CONFLICTS
_WAITED_SLICES = 30


def solve_afresh(clauses: Sequence[Clause], branch: Sequence[int] = ()) -> Work[Unsatisfiable | Satisfied]:
    """A solver that logs a proof cannot take turns, so a hard formula lets the other tasks go first.

    It is then split into cubes on the variables of `branch`. Without those, cubes cost many times the work, so the
    whole formula first gets the budget of one.
    """
    answer = decide(clauses, FIRST_CONFLICTS)
    if answer is None:
        yield from (None for _ in range(_WAITED_SLICES))
        answer = (None if branch else decide(clauses, CUBE_CONFLICTS)) or decide(clauses, None, branch)
    assert answer is not None
    return answer
