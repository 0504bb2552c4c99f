"""One walk of a verified claim from the top, which finds the parts that decide it.

The walk knows the truth of each part that it enters, so it evaluates only to choose between parts. It never goes
through the bindings of a quantifier that all of them decide.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from weakref import WeakKeyDictionary

from shatterproof.kernel.api import (
    RELATIONS,
    AtLeast,
    AtMost,
    Collection,
    Conditions,
    Entry,
    Env,
    IntegerRange,
    OutOfTime,
    Proof,
    Quantified,
    Value,
    Verified,
    Witnessed,
    bindings,
    collection,
    encoding,
    entries,
    equal,
    exact_set,
    given,
    is_closed,
    is_small,
    items,
    less,
)
from shatterproof.language.syntax import Definition, Node
from shatterproof.present.evidence.calls import CALLS, Call, fitted, name_of
from shatterproof.present.evidence.findings import Compared, Decided, Finding, Marked, Throughout, Within
from shatterproof.present.evidence.members import NO_VALUE, witness_of

_MOST_FINDINGS = 60


@dataclass(frozen=True)
class Evidence:
    findings: list[Finding]
    """In the order of the claim, and each binding before what is found under it."""
    complete: bool


_found: WeakKeyDictionary[Proof, Evidence] = WeakKeyDictionary()


def evidence(verified: Verified) -> Evidence:
    """If the time limit passes, what was found until then."""
    proof = verified.proof
    if proof not in _found:
        walk = _Walk(proof, verified.value)
        try:
            walk.enter(proof.claim, {}, verified.value)
        except OutOfTime:
            return Evidence(walk.findings, complete=False)
        _found[proof] = Evidence(walk.findings, complete=True)
    return _found[proof]


def is_literal(node: Node) -> bool:
    """Whether the text of a term says its value as well as anything could."""
    if node.kind == "fold":
        return node.name == "/" and all(arg.kind == "number" for arg in node.args)
    if node.kind == "builtin" and node.name in ("<tuple>", "<list>", "<set>", "<minus>", "inf", "true", "false"):
        return all(map(is_literal, node.args))
    return node.kind in ("number", "text")


class _Walk:
    def __init__(self, proof: Proof, answer: Value) -> None:
        self.proof, self.evaluator, self.answer = proof, proof.evaluator(), answer
        self.findings: list[Finding] = []
        self._entered: set[Node] = set()
        self._partial = False
        """Whether the last scan of bindings left some out, so that its best term need not be the extremum."""

    def enter(self, node: Node, env: Env, value: Value = None) -> Value:
        """Record what decides a part. Returns its value, if that was given or came to light."""
        if len(self.findings) >= _MOST_FINDINGS or node in self._entered:
            return value
        if not node.free:
            self._entered.add(node)
        with suppress(*NO_VALUE):
            match node.kind:
                case "use" if node.definition and node.definition.body.kind != "family":
                    return self._use(node.definition, node.args, env, value)
                case "logic" if isinstance(value, bool):
                    self._logic(node, env, value)
                case "chain" if isinstance(value, bool):
                    self._chain(node, env, value)
                case "binding":
                    return self._binding(node, env, value)
                case "builtin" if node.name in CALLS:
                    value = self._value(node, env, value)
                    self.findings += CALLS[node.name](Call(self.proof, node, self._values(node.args, env), value))
                case "builtin" | "fold":
                    for arg in node.args:
                        self.enter(arg, env)
        return value

    def _value(self, node: Node, env: Env, known: Value = None) -> Value:
        return self.evaluator.value(node, env, Conditions()) if known is None else known

    def _values(self, nodes: Iterable[Node], env: Env) -> list[Value]:
        return [self.evaluator.value(node, env, Conditions()) for node in nodes]

    def _use(self, definition: Definition, args: Sequence[Node], env: Env, value: Value) -> Value:
        inner, start = dict(zip(definition.arguments, self._values(args, env), strict=True)), len(self.findings)
        if not all(map(is_closed, inner.values())):
            return value
        value = self.enter(definition.body, inner, value)
        quoted = {name for finding in self.findings[start:] for node in finding.quoted for name in node.free}
        renamed = {name: arg for name, arg in zip(inner, args, strict=True) if name in quoted and name != arg.text}
        if renamed:
            self.findings.append(Within(definition.name, renamed))
        return value

    def _logic(self, node: Node, env: Env, holds: bool) -> None:
        name, args = node.name, node.args
        if name == "not":
            self.enter(args[0], env, not holds)
        elif name == "iff":
            if isinstance(first := self.evaluator.truth(args[0], env, Conditions()), bool):
                self.enter(args[0], env, first)
                for arg in args[1:]:
                    self.enter(
                        arg,
                        env,
                        first == holds if holds or len(args) == 2 else self.evaluator.truth(arg, env, Conditions()),
                    )
        else:
            # For each operand, the truth with which it would settle the whole by itself.
            settling = [False, True] if name == "implies" else [name == "or"] * len(args)
            if holds == (name == "and"):
                for arg, truth in zip(args, settling, strict=True):
                    self.enter(arg, env, not truth)
            else:
                self._first_settling(args, settling, env)

    def _first_settling(self, args: Sequence[Node], settling: Sequence[bool], env: Env) -> None:
        """Some operand settles the whole. If the others are known not to, the last needs no evaluation."""
        others_known = True
        for arg, truth in zip(args, settling, strict=True):
            found = truth if others_known and arg is args[-1] else self.evaluator.truth(arg, env, Conditions())
            if found is truth:
                self.enter(arg, env, truth)
                return
            others_known &= isinstance(found, bool)

    def _chain(self, node: Node, env: Env, holds: bool) -> None:
        relations, start = node.name.split(), len(self.findings)
        literals = [self.evaluator.value(arg, env, Conditions()) for arg in node.args if is_literal(arg)]
        same = literals[0] if holds and literals and set(relations) == {"="} else None
        values = [self._value(arg, env, self.enter(arg, env, same)) for arg in node.args]
        links = [
            Compared(sides, pair, relation, holds)
            for sides, pair, relation in zip(pairwise(node.args), pairwise(values), relations, strict=True)
            if holds or RELATIONS[relation](Conditions(), *pair) is False
        ]
        self.findings[start:start] = links if holds else links[:1]

    def _binding(self, node: Node, env: Env, value: Value) -> Value:
        name, binder, body = node.name, node.args[0], node.args[-1]
        if name in ("forall", "exists") and value is (name == "exists"):
            if (inner := self._deciding(node, env)) is not None:
                self._decided(Decided(node, inner, as_claim=value is self.answer))
                self.enter(body, inner, value)
        elif name in ("min", "max"):
            self._partial = False
            if best := self._extreme(node, env, value):
                value = self._value(node, env, value) if self._partial else best.value
                self._decided(replace(best, reached=equal(best.value, value) is True))
                self.enter(body, best.env, best.value)
        elif name in ("least", "argmin", "argmax"):
            value = self._value(node, env, value)
            place = value if is_closed(value) or name != "least" else self._least_witness(node, env)
            if place is not None and is_closed(place) and self._domain(binder, env).contains(place) is True:
                inner = {**env, binder.name: place}
                term = None if name == "least" else self.evaluator.value(body, inner, Conditions())
                self._decided(Decided(node, inner, term, reached=is_closed(value)))
                self.enter(body, inner, True if name == "least" else None)
        elif name not in ("forall", "exists") or isinstance(value, bool):
            domain = self._domain(binder, env)
            self.findings.append(
                Throughout(node, env, domain.count if is_small(domain) else 0, node is self.proof.claim)
            )
            self._mark(binder, env, bound=False)
        return value

    def _domain(self, binder: Node, env: Env) -> Collection:
        return collection(self.evaluator.value(binder.args[0], env, Conditions()))

    def _candidates(self, node: Node, env: Env) -> Iterator[Env]:
        """The bindings that the evaluator lists and, where it lists none, those that a witness supplies."""

        def choose(_: str, domain: Collection) -> Iterable[Entry] | None:
            long = (
                node.name in ("min", "max")
                and isinstance(domain, IntegerRange)
                and domain.count <= encoding.get().listed_for_extrema
            )
            return entries(domain) if long or is_small(domain) else None

        for outer, guard, left in bindings(self.evaluator, node.args[:-1], env, choose, Conditions()):
            self._partial |= guard is not True or left > 0
            if guard is True and not left:
                yield outer
            elif guard is True and (values := self._witness(goal := Quantified.of(node, left, outer))):
                found = bindings(self.evaluator, goal.binders, outer, partial(given, values), Conditions())
                yield from (inner for inner, counts, _ in found if counts is True)

    def _witness(self, goal: Quantified) -> Value:
        facts = self.proof.facts
        if goal.node.name in ("forall", "exists"):
            return witness_of(facts.find(Witnessed, goal))
        low, high = facts.bounds(goal)
        return witness_of(
            facts.find(AtLeast, goal, lambda f: f.bound == low)
            if goal.node.name == "max"
            else facts.find(AtMost, goal, lambda f: f.bound == high)
        )

    def _least_witness(self, node: Node, env: Env) -> Value:
        return (self._witness(Quantified.of(node, 1, env)) or {}).get(node.args[0].name)

    def _deciding(self, node: Node, env: Env) -> Env | None:
        body, wanted = node.args[-1], node.name == "exists"
        return next(
            (at for at in self._candidates(node, env) if self.evaluator.truth(body, at, Conditions()) is wanted), None
        )

    def _extreme(self, node: Node, env: Env, value: Value) -> Decided | None:
        """The first binding with the best term. If the extremum is known already, the scan stops there."""
        best: Decided | None = None
        for inner in self._candidates(node, env):
            term = self.evaluator.value(node.args[-1], inner, Conditions())
            self._partial |= not is_closed(term)
            if best is None or (less(best.value, term) if node.name == "max" else less(term, best.value)) is True:
                best = Decided(node, inner, term)
            if value is not None and equal(term, value) is True:
                break
        return best

    def _decided(self, finding: Decided) -> None:
        self.findings.append(finding)
        binders = finding.node.args[:-1]
        for index, binder in enumerate(binders):
            if binder.args[0].free.isdisjoint(later.name for later in binders[index:]):  # or `env` hides what it used
                self._mark(binder, finding.env, bound=True)

    def _mark(self, binder: Node, env: Env, bound: bool) -> None:
        """A variable over `subsets(P)` picks out points; one over `trace(F, P)` or `trace(F, P | N)` is a member."""
        domain = binder.args[0]
        if domain.kind != "builtin" or domain.name not in ("subsets", "trace"):
            return
        first = self.evaluator.value(domain.args[0], env, Conditions())
        if domain.name == "subsets":
            if bound:
                self.findings.append(Marked(binder.name, exact_set(first).items, tuple(items(env[binder.name]))))
            return
        where = domain.args[1]
        points = exact_set(self.evaluator.value(where, env, Conditions())).items
        name = name_of(domain.args[0], first)
        member = fitted(self.proof, name, first, points, env[binder.name], binder.name) if bound else None
        if (where.kind, where.name) == ("fold", "|"):
            marked = exact_set(self.evaluator.value(where.args[1], env, Conditions())).items
            self.findings.append(Marked(where.args[1].text, points, marked, member))
        if member:
            self.findings.append(member)
