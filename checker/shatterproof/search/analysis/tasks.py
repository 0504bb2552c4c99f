"""Statements about all integers or all reals of a range, and extrema over them."""

from collections.abc import Iterable, Sequence
from functools import partial

from shatterproof.kernel.api import IllDefined, Quantified, Rational, is_closed
from shatterproof.search.analysis.decision import BUDGET, decide
from shatterproof.search.analysis.optimum import optimise
from shatterproof.search.analysis.well_definedness import require_defined
from shatterproof.search.prover import Prover, Task, Work

_IN_SEVERAL, _IN_ONE, _ON_INTEGERS = -5, -2, 2
"""The delay of Taylor's theorem. It leads in several variables, where no subdivision gets past a tie along a curve."""
_FUNCTIONS = {"exp", "ln", "log2", "log", "sqrt", "sin", "cos", "^"}


def tasks(prover: Prover, goal: Quantified, thresholds: Sequence[Rational] = ()) -> Iterable[Task]:
    """The `thresholds` are the numbers with which an extremum is compared."""
    if not all(is_closed(value) for _, value in goal.env):
        return []
    if goal.node.name in ("forall", "exists") or isinstance(goal, IllDefined):
        real = any("reals" in binder.args[0].text for binder in goal.binders)
        several = real and len(goal.binders) > 1
        delay = _IN_SEVERAL if several else _IN_ONE if real else _ON_INTEGERS
        subdividing = Task(("subdivide", goal), partial(_statement, prover, goal))
        calculus = Task(("calculus", goal), partial(_by_calculus, prover, goal), delay)
        return [calculus, subdividing] if several else [subdividing, calculus]
    return [Task(("optimise", goal), partial(optimise, prover, goal, thresholds))]


def _statement(prover: Prover, goal: Quantified) -> Work[None]:
    require_defined(prover, goal)
    yield from decide(prover, goal, goal, BUDGET)


def _by_calculus(prover: Prover, goal: Quantified) -> Work[None]:
    if any(node.kind in ("builtin", "fold") and node.name in _FUNCTIONS for node in goal.node.walk()):
        from shatterproof.search.analysis.calculus import settle_by_calculus

        yield from settle_by_calculus(prover, goal)
