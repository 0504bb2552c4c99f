"""Looking things up in a proof: its facts, the terms of its steps, and the values of parts of its claim."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar, cast

from shatterproof.kernel.api import (
    Accepted,
    AnyStep,
    Blocked,
    Bound,
    Conditions,
    Env,
    Fact,
    Family,
    Kind,
    Polynomial,
    Proof,
    Rejected,
    Structure,
    Symbol,
    Term,
    Value,
    Witnessed,
    polynomials_over,
)
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.syntax import Node

F = TypeVar("F", bound=Fact)
S = TypeVar("S")
NO_VALUE = (Blocked, InputError, Rejected)
"""A part that the verdict does not need may have no value, or none that the facts give."""


def facts_of(proof: Proof, sort: type[F]) -> Iterator[tuple[F, AnyStep]]:
    """All of one class, whatever their subjects, each with the step that shows it."""
    return ((fact, each.step) for each in proof.steps.values() for fact in each.facts if isinstance(fact, sort))


def upper_bounds(proof: Proof, rule: type[S]) -> Iterator[tuple[S, Family, int]]:
    """The steps of a rule about n points of a family, the last first; each with that family and n."""
    for each in reversed(list(proof.steps.values())):
        if isinstance(each.step, rule):
            yield each.step, *cast(tuple[Family, int], each.subject)


def witness_of(fact: Fact | None) -> Mapping[str, Value]:
    return fact.values if isinstance(fact, Witnessed) else (isinstance(fact, Bound) and fact.witness) or {}


def is_graph(value: Value) -> bool:
    return isinstance(value, Structure) and value.kind is Kind.GRAPH


def n_and_k(accepted: Accepted) -> tuple[int, int]:
    """Of a step about `B(n, k)`."""
    return cast(tuple[int, int], accepted.subject)


def terms_in(symbols: Sequence[Symbol], stated: Sequence[Polynomial]) -> list[Term]:
    return polynomials_over(symbols, len(stated), stated)


def known_value(proof: Proof, node: Node, env: Env) -> Value | None:
    """The kernel's value for a part of the claim, if these variables and the facts give it one."""
    with suppress(*NO_VALUE):
        return proof.evaluator().value(node, env, Conditions()) if node.free <= env.keys() else None
    return None


def primal_text(family: Family) -> str:
    """The term for the family of which this one was made as the dual; empty if it was not."""
    call = f"{QUALIFIER}dual("
    return family.text[len(call) : -1] if family.text.startswith(call) else ""


def primal_of(proof: Proof, family: Family) -> Family | None:
    with suppress(*NO_VALUE):
        if (text := primal_text(family)) and isinstance(primal := proof.context().term(text), Family):
            return primal
    return None


def mentions(proof: Proof, function: str) -> bool:
    """Whether the claim uses this built-in function."""
    return any((node.kind, node.name) == ("builtin", function) for node in proof.claim.walk())
