"""Trying particular values on a statement that something exists."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.evaluator.binders import Quantified, bindings
from shatterproof.kernel.knowledge.goals import Exists
from shatterproof.kernel.rules.witness import given
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import Collection, collection
from shatterproof.search.prover import Prover, Work

_TRIAL_ROUNDS = 4


def first_domain(prover: Prover, goal: Quantified) -> Collection:
    return collection(prover.ask(lambda: prover.proof.evaluator().value(goal.binders[0].args[0], dict(goal.env)))[0])


def add_witness(prover: Prover, goal: Exists, values: Mapping[str, Value]) -> bool:
    """A binding that goes past a bound is recorded as a value that the extremum reaches."""
    if isinstance(goal, Quantified) and goal.bound is not None:
        if any(binder.name not in values for binder in goal.binders):
            completed, _ = prover.ask(partial(_completed, prover, goal, values))
            values = completed if isinstance(completed, Mapping) else values
        goal = replace(goal, bound=None)
    return prover.add("witness", prover.name.about(goal) | {"values": prover.name.values(values)})


def _completed(prover: Prover, goal: Quantified, values: Mapping[str, Value]) -> Mapping[str, Value]:
    """With values for the listed variables too: the first at which the term goes past the bound."""
    evaluator = prover.proof.evaluator()
    for env, guard, _ in bindings(evaluator, goal.binders, dict(goal.env), partial(given, values)):
        if guard is True and goal.decides(evaluator, env) is True:
            return {binder.name: env[binder.name] for binder in goal.binders}
    return values


def try_values(prover: Prover, goal: Exists, values: Mapping[str, Value]) -> Work[bool]:
    """Add the witness step, if the values make the statement true once its inner goals have had a few rounds.

    If the statement is undefined at the values, the error that names them is raised.
    """

    def holds() -> Value:
        return goal.holds(prover.proof.evaluator(), partial(given, values))

    try:
        value, trouble = yield from prover.settle(partial(prover.ask, holds), True, _TRIAL_ROUNDS)
    except Rejected:
        return False
    return value is True and trouble is False and add_witness(prover, goal, values)
