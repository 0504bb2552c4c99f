"""Checks candidate witnesses for an existential statement, and adds the `witness` step."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from shatterproof.kernel.api import (
    Blocked,
    Collection,
    Conditions,
    Env,
    Exists,
    Quantified,
    Rejected,
    Value,
    Witness,
    bindings,
    collection,
    given,
)
from shatterproof.search.prover import Prover, Work

_TRIAL_ROUNDS = 4


def first_domain(prover: Prover, goal: Quantified) -> Collection:
    domain, _ = prover.ask(partial(prover.proof.evaluator().value, goal.binders[0].args[0], dict(goal.env)))
    if isinstance(domain, Blocked):
        raise domain
    return collection(domain)


def add_witness(prover: Prover, goal: Exists, values: Mapping[str, Value]) -> bool:
    """A binding that goes past a bound is recorded as a value that the extremum reaches."""
    subject = replace(goal, bound=None) if isinstance(goal, Quantified) else goal
    return prover.add(Witness(prover.name.about(subject), prover.name.values(values)))


def try_values(prover: Prover, goal: Exists, values: Mapping[str, Value]) -> Work[bool]:
    """Add the witness step, if the values make the statement true once its inner goals have had a few rounds.

    If the statement is undefined at the values, the error that names them is raised.
    """

    def holds(wd: Conditions) -> Value:
        return goal.holds(prover.proof.evaluator(), partial(given, values), wd)

    try:
        value, failure = yield from prover.settle(partial(prover.ask, holds), True, _TRIAL_ROUNDS)
    except Rejected:
        return False
    if value is not True or failure is not False:
        return False
    if isinstance(goal, Quantified) and goal.node.name in ("max", "min"):
        return (yield from _reach(prover, goal, values))
    return add_witness(prover, goal, values)


def _reach(prover: Prover, goal: Quantified, values: Mapping[str, Value]) -> Work[bool]:
    """The witness of an extremum names its listed variables too, and needs the exact value of its term."""

    def first_past(wd: Conditions) -> Env:
        evaluator = prover.proof.evaluator()
        found = bindings(evaluator, goal.binders, dict(goal.env), partial(given, values), wd)
        return next((env for env, guard, _ in found if guard is True and goal.decides(evaluator, env, wd) is True), {})

    env, _ = prover.ask(first_past)
    if isinstance(env, Blocked) or not env:
        return False
    yield from prover.settle(lambda: prover.ask(partial(prover.proof.evaluator().value, goal.node.args[-1], env)))
    return add_witness(prover, goal, {binder.name: env[binder.name] for binder in goal.binders})
