"""A record of the kernel's evaluation of a claim: the parts that it looks at, and the bindings at which it stops.

The loops of quantifiers and aggregates are taken from the verification, so they do not run again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from shatterproof.kernel.api import (
    AtLeast,
    AtMost,
    Conditions,
    Env,
    Evaluator,
    Fact,
    Loop,
    Proof,
    Quantified,
    Value,
    Witnessed,
    bindings,
    bounds,
    given,
    is_closed,
    rank,
)
from shatterproof.language.syntax import QUANTIFIERS, Node
from shatterproof.present.evidence.lookup import witness_of


@dataclass(frozen=True)
class Evaluated:
    node: Node
    value: Value
    parts: Sequence["Evaluated"]
    """For a connective or a comparison, the operands that were evaluated."""

    @property
    def deciding(self) -> Sequence["Evaluated"]:
        """The evaluator stops at an operand that settles `and`, `or` or `implies`. Otherwise all operands count."""
        settled = {"and": False, "or": True, "implies": True}.get(self.node.name)
        return self.parts[-1:] if self.value is settled else self.parts


class Recorder(Evaluator):
    """It adds no meaning of its own: each value comes from the kernel's evaluator."""

    def __init__(self, proof: Proof) -> None:
        constants = dict(proof.constants)
        super().__init__(proof.facts, proof.data, constants)
        self._verified, self._plain = proof.loops, Evaluator(proof.facts, proof.data, constants)
        self._parts: list[Evaluated] | None = None

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        siblings, parts = self._parts, list[Evaluated]()
        self._parts = parts if node.kind in ("logic", "chain") else None
        try:
            if node.kind != "binding":
                value = super().value(node, env, wd)
            else:
                value = loop.value if (loop := self._known_loop(node, env)) else self._plain.value(node, env, wd)
        finally:
            self._parts = siblings
        if siblings is not None:
            siblings.append(Evaluated(node, value, parts))
        return value

    def record(self, node: Node, env: Env) -> Evaluated:
        self._parts = recorded = list[Evaluated]()
        try:
            self.value(node, env, Conditions())
        finally:
            self._parts = None
        return recorded[0]

    def of(self, node: Node, env: Env) -> Value:
        return self.value(node, env, Conditions())

    def loop(self, node: Node, env: Env) -> Loop:
        """An inner loop whose record a later one has replaced is run once more, at this binding only."""
        if (known := self._known_loop(node, env)) is not None:
            return known
        self._plain.binding(node, env, Conditions())
        return self._plain.loops[node][-1]

    def _known_loop(self, node: Node, env: Env) -> Loop | None:
        statement = partial(Quantified.of, node, len(node.args) - 1)
        loops = (*self._verified.get(node, ()), *self._plain.loops.get(node, ()))
        return next((loop for loop in loops if statement(loop.env) == statement(env)), None)

    def extremal(self, node: Node, env: Env, value: Value) -> Iterator[Env]:
        """The bindings of an extremum's loop that reach it; or failing that, those that bound it, the best first."""
        if node.name.startswith("arg"):
            chosen: list[tuple[Value, ...]] = [(value,)] if is_closed(value) else []
        else:
            loop, sign = self.loop(node, env), -1 if node.name == "max" else 1
            rows = [(at, term) for at, (term, counts) in zip(loop.bindings, loop.terms, strict=True) if counts is True]
            chosen = [at for at, term in rows if term == value] or [
                at for at, _ in sorted(rows, key=lambda row: rank(sign * bounds(row[1])[sign > 0]))
            ]
        return (inner for listed in chosen for inner in self.completed(node, env, listed))

    def deciding(self, node: Node, env: Env) -> Iterator[Env]:
        """The bindings that prove an `exists`, refute a `forall`, or reach an extremum."""
        value, body = self.of(node, env), node.args[-1]
        if node.name not in QUANTIFIERS:
            return self.extremal(node, env, value) if is_closed(value) else iter(())
        if value is not (node.name == "exists"):
            return iter(())
        found = self.completed(node, env, self.loop(node, env).bindings[-1])
        return (inner for inner in found if self.of(body, inner) is value)

    def completed(self, node: Node, env: Env, listed: tuple[Value, ...]) -> Iterator[Env]:
        """A binding of the first variables, with the values that a witness gives for the others."""
        binders = node.args[:-1]
        inner = env | {binder.name: value for binder, value in zip(binders, listed, strict=False)}
        if len(listed) == len(binders):
            yield inner
        elif values := witness_of(self._witness(goal := Quantified.of(node, len(binders) - len(listed), inner))):
            found = bindings(self, goal.binders, inner, partial(given, values), Conditions())
            yield from (binding for binding, counts, _ in found if counts is True)

    def _witness(self, goal: Quantified) -> Fact | None:
        low, high = self.facts.bounds(goal)
        if goal.node.name == "max":
            return self.facts.find(AtLeast, goal, lambda fact: fact.bound == low)
        return self.facts.find(Witnessed, goal) or self.facts.find(AtMost, goal, lambda fact: fact.bound == high)
