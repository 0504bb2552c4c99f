"""Statements about all integers or all reals of a range, and extrema over them."""

from collections.abc import Iterable, Sequence
from functools import partial

from shatterproof.kernel.api import IllDefined, Quantified, Rational, is_closed
from shatterproof.search.analysis.decision import BUDGET, decide
from shatterproof.search.analysis.optimum import optimise
from shatterproof.search.analysis.well_definedness import require_defined
from shatterproof.search.prover import Prover, Task, Work


def tasks(prover: Prover, goal: Quantified, thresholds: Sequence[Rational] = ()) -> Iterable[Task]:
    """The `thresholds` are the numbers with which an extremum is compared."""
    if not all(is_closed(value) for _, value in goal.env):
        return []
    if goal.node.name in ("forall", "exists") or isinstance(goal, IllDefined):
        return [Task(("subdivide", goal), partial(_statement, prover, goal))]
    return [Task(("optimise", goal), partial(optimise, prover, goal, thresholds))]


def _statement(prover: Prover, goal: Quantified) -> Work[None]:
    require_defined(prover, goal)
    yield from decide(prover, goal, goal, BUDGET)
