"""Trying particular values on a statement that something exists."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from shatterproof.kernel.binders import Quantified
from shatterproof.kernel.cases import Value
from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.goals import Exists
from shatterproof.kernel.rules.witness import given
from shatterproof.search.prover import Prover, Work

TRIAL_ROUNDS = 4


def holds_at(
    prover: Prover, goal: Exists, values: Mapping[str, Value], rounds: int = TRIAL_ROUNDS
) -> Work[bool | None]:
    """Whether the values make the statement true, once its inner goals have had so many rounds; None if still open.

    If the statement is undefined at the values, the error that names them is raised.
    """

    def holds() -> Value:
        return goal.holds(prover.proof.evaluator(), partial(given, values))

    try:
        value, trouble = yield from prover.settle(partial(prover.ask, holds), True, rounds)
    except Rejected:
        return None
    return value if isinstance(value, bool) and trouble is False else None


def add_witness(prover: Prover, goal: Exists, values: Mapping[str, Value]) -> bool:
    """A binding that goes past a bound is recorded as a value that the extremum reaches."""
    subject = replace(goal, bound=None) if isinstance(goal, Quantified) else goal
    return prover.add("witness", prover.name.about(subject) | {"values": prover.name.values(values)})


def try_values(
    prover: Prover, goal: Exists, values: Mapping[str, Value], rounds: int = TRIAL_ROUNDS
) -> Work[bool | None]:
    """As `holds_at`, and add the witness step if they do."""
    holds = yield from holds_at(prover, goal, values, rounds)
    return (add_witness(prover, goal, values) or None) if holds else holds
