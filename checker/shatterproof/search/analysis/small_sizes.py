"""Tries a statement at its first few integers, and at simple reals. That costs less than a slice of any proof."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from shatterproof.kernel.api import (
    Blocked,
    Collection,
    Conditions,
    Entry,
    Env,
    IntegerRange,
    Quantified,
    Rational,
    Reals,
    TooLarge,
    bindings,
    entries,
    extent,
    is_rational,
    is_small,
    normal,
    rank,
    ratio,
)
from shatterproof.search.analysis.evaluation import BoxEvaluator
from shatterproof.search.analysis.well_definedness import require_defined
from shatterproof.search.prover import Prover, Work
from shatterproof.search.trials import add_witness

_STEPS: list[Rational] = [0, 1, -1, ratio(1, 2), 2, -2, ratio(-1, 2), ratio(1, 10), ratio(9, 10), 3, -3, 5, -5, 10, -10]
"""From the point of a range that is nearest to zero."""
_INTEGERS, _MOST_POINTS, _MOST_VARIABLES, _MOST_NODES = 4, 100, 5, 2000


def on_a_small_grid(prover: Prover, goal: Quantified) -> Work[bool]:
    """True if a point decides the quantifier. Points that need steps of their own are left to subdivision."""
    if len(goal.binders) > _MOST_VARIABLES:
        return False
    evaluator = BoxEvaluator(prover, goal)
    for values in islice(_points(prover, goal), _MOST_POINTS):
        result = yield from evaluator.point(values, most=_MOST_NODES)
        if result.holds:
            require_defined(prover, goal)
            return add_witness(prover, goal, result.example)
        if not result.ruled_out:
            break
    return False


def _points(prover: Prover, goal: Quantified) -> Iterator[Env]:
    reals = len(_STEPS) if len(goal.binders) <= 2 else 5

    def choose(name: str, domain: Collection) -> Iterator[Entry]:
        if is_small(domain):
            return islice(entries(domain), _INTEGERS)
        if not isinstance(domain, Reals):
            raise Blocked("this is no range of numbers")
        integer = isinstance(domain, IntegerRange)
        low, high = extent({}, name, domain)
        start = sorted((low, 0, high), key=rank)[1]
        if not is_rational(start):
            return iter(())
        near = (normal(start + step) for step in _STEPS)
        return islice(((x, True) for x in near if domain.contains(x) is True), _INTEGERS if integer else reals)

    with suppress(Blocked, TooLarge):
        for env, _, _ in bindings(prover.proof.evaluator(), goal.binders, dict(goal.env), choose, Conditions()):
            yield {binder.name: env[binder.name] for binder in goal.binders}
