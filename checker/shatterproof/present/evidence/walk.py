"""The findings of a verified claim, from a walk down the parts that decide it in the record of its evaluation."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from weakref import WeakKeyDictionary

from shatterproof.clock import OutOfTime, tick
from shatterproof.kernel.api import (
    RELATIONS,
    Collection,
    Conditions,
    Entry,
    Env,
    Literal,
    Proof,
    Value,
    Verified,
    bindings,
    collection,
    entries,
    equal,
    exact_set,
    is_closed,
    is_rational,
    is_small,
    items,
    mean_parts,
    range_space,
)
from shatterproof.language.syntax import QUANTIFIERS, Definition, Node
from shatterproof.present.evidence.calls import CALLS, Call, name_of, realized
from shatterproof.present.evidence.findings import (
    AllBindings,
    Case,
    Compared,
    DecidingBinding,
    Equivalence,
    Finding,
    Marked,
    Recursion,
    Substitution,
    Summed,
    quoted,
)
from shatterproof.present.evidence.lookup import NO_VALUE, is_graph
from shatterproof.present.evidence.record import Evaluated, Recorder
from shatterproof.present.evidence.subsets import is_subsets, selected

_MOST_FINDINGS = 60
_MOST_CASES, _MOST_CASES_IN_FULL = 8, 256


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
            with proof.in_force():
                walk.enter(proof.claim, {})
        except OutOfTime:
            return Evidence(walk.findings, complete=False)
        _found[proof] = Evidence(walk.findings, complete=True)
    return _found[proof]


def unfolded(verified: Verified, full: bool) -> list[Finding]:
    """The findings, with a `Case` for each binding of a small quantifier under which another has a witness."""
    findings = evidence(verified).findings
    if not any(isinstance(finding, AllBindings) and finding.listed and _nests(finding.node) for finding in findings):
        return findings
    walk = _Walk(verified.proof, verified.value, *((_MOST_CASES_IN_FULL, 10**4) if full else (_MOST_CASES,)))
    with verified.proof.in_force():
        walk.enter(verified.proof.claim, {})
    return walk.findings


def _nests(node: Node) -> bool:
    """Whether a quantifier has one of the other sort inside it."""
    inner = {part.name for part in node.args[-1].walk() if part.kind == "binding"}
    return node.name in QUANTIFIERS and bool(inner & (set(QUANTIFIERS) - {node.name}))


def is_written_out(node: Node) -> bool:
    """Whether a term is its own value, such as 3, 1/2 or {1, 2}."""
    if node.kind == "fold":
        return node.name == "/" and all(arg.kind == "number" for arg in node.args)
    if node.kind == "builtin" and node.name in ("<tuple>", "<list>", "<set>", "<minus>", "inf", "true", "false"):
        return all(map(is_written_out, node.args))
    return node.kind in ("number", "text")


class _Walk:
    def __init__(self, proof: Proof, answer: Value, cases: int = 0, most: int = _MOST_FINDINGS) -> None:
        self._most_cases, self._most, self._depth = cases, most, 0
        self.proof, self.recorder, self.answer = proof, Recorder(proof), answer
        self.findings: list[Finding] = []
        self._entered: set[Node] = set()

    def enter(self, node: Node, env: Env, recorded: Evaluated | None = None) -> None:
        if len(self.findings) >= self._most or node in self._entered:
            return
        tick()
        if not node.free:
            self._entered.add(node)
        with suppress(*NO_VALUE):
            match node.kind:
                case "use" if node.definition and node.definition.body.kind != "family":
                    self._use(node, node.definition, env)
                case "logic" | "chain":
                    self._formula(recorded or self.recorder.record(node, env), env)
                case "if":
                    self._conditional(node, env)
                case "binding":
                    self._binding(node, env)
                case "builtin" if node.name in CALLS:
                    value = recorded.value if recorded else self.recorder.of(node, env)
                    call = Call(self.proof, node, [self.recorder.of(arg, env) for arg in node.args], value)
                    self.findings += () if isinstance(value, Literal) else CALLS[node.name](call)
                case "builtin" | "fold":
                    for arg in node.args:
                        self.enter(arg, env)

    def _use(self, node: Node, definition: Definition, env: Env) -> None:
        args = node.args
        inner = {name: self.recorder.of(arg, env) for name, arg in zip(definition.arguments, args, strict=True)}
        if not all(map(is_closed, inner.values())):
            return
        if definition.recursive:
            return self.findings.append(Recursion(node, definition, inner))
        start = len(self.findings)
        self.enter(definition.body, inner)
        used = {name for finding in self.findings[start:] for node in quoted(finding) for name in node.free}
        renamed = {name: arg for name, arg in zip(inner, args, strict=True) if name in used and name != arg.text}
        if renamed:
            self.findings.append(Substitution(definition.name, renamed))

    def _conditional(self, node: Node, env: Env) -> None:
        """The condition, whose truth says nothing of the claim's, and the branch that is taken."""
        condition, then, otherwise = node.args
        recorded = self.recorder.record(condition, env)
        self._depth += 1
        self.enter(condition, env, recorded)
        self._depth -= 1
        if isinstance(recorded.value, bool):
            self.enter(then if recorded.value else otherwise, env)

    def _formula(self, whole: Evaluated, env: Env) -> None:
        node, holds, parts = whole.node, whole.value, whole.deciding
        if not isinstance(holds, bool):
            return
        if node.kind == "chain":
            links = [
                Compared((left.node, right.node), (left.value, right.value), relation, holds)
                for (left, right), relation in zip(pairwise(parts), node.name.split(), strict=True)
                if RELATIONS[relation](Conditions(), left.value, right.value) is holds
            ]
            self.findings += links if holds else links[:1]
        elif node.name == "iff" and (truths := {p.node: p.value for p in parts if isinstance(p.value, bool)}):
            self.findings.append(Equivalence(truths, holds))
        for part in parts:
            self.enter(part.node, env, part)

    def _binding(self, node: Node, env: Env) -> None:
        name, binder, body, value = node.name, node.args[0], node.args[-1], self.recorder.of(node, env)
        if name in QUANTIFIERS and value is (name == "exists"):
            as_claim = value is self.answer and not self._depth
            for inner in self.recorder.completed(node, env, self.recorder.loop(node, env).bindings[-1]):
                if (recorded := self.recorder.record(body, inner)).value is value:
                    return self._decided(DecidingBinding(node, inner, value, as_claim=as_claim), recorded)
        elif name in ("min", "max", "least", "argmin", "argmax"):
            for inner in islice(self.recorder.extremal(node, env, value), 1):
                holds = name == "least" and body.kind == "use" and is_rational(value)  # no need to evaluate it again
                recorded = Evaluated(body, True, ()) if holds else self.recorder.record(body, inner)
                reached = equal(recorded.value, value) is True if name in ("min", "max") else is_closed(value)
                self._decided(DecidingBinding(node, inner, recorded.value, reached), recorded)
        elif name not in QUANTIFIERS or isinstance(value, bool):
            listed: float = 0
            with suppress(*NO_VALUE):  # a loop over traces may be settled without a list of them
                listed = domain.count if is_small(domain := collection(self.recorder.of(binder.args[0], env))) else 0
            self.findings.append(AllBindings(node, env, listed, node is self.proof.claim))
            self._summed(node, env)
            self._mark(binder, env, bound=False)
            if 0 < listed <= self._most_cases and _nests(node):
                self._cases(node, env)

    def _summed(self, node: Node, env: Env) -> None:
        if node.name in ("prob", "expect"):
            total, cases = mean_parts(node)
            loop = self.recorder.loop(total, env)
            count = collection(self.recorder.of(node.args[0].args[0], env)).size()
            if len(node.args) > 2 or len(node.args[0].args) > 1:
                count = self.recorder.of(cases, env)
            self.findings.append(Summed(node, loop.value, count, loop.method))
        elif node.name in ("count", "sum") and (loop := self.recorder.loop(node, env)).method:
            self.findings.append(Summed(node, loop.value, None, loop.method))

    def _cases(self, node: Node, env: Env) -> None:
        """All of them or none, and none unless each has a witness to show."""

        def choose(_: str, domain: Collection) -> Iterable[Entry] | None:
            return entries(domain) if is_small(domain) and domain.count <= self._most_cases else None

        binders, start = node.args[:-1], len(self.findings)
        cases = list(islice(bindings(self.recorder, binders, env, choose, Conditions()), self._most_cases + 1))
        if len(cases) > self._most_cases or any(left for *_, left in cases):
            return
        for inner in (inner for inner, counts, _ in cases if counts is True):
            self.findings.append(case := Case({binder.name: inner[binder.name] for binder in binders}))
            self._under(case, node.args[-1], inner, None)
            if not any(isinstance(finding, DecidingBinding) for finding in case.below):
                del self.findings[start:]
                return

    def _under(self, finding: Case | DecidingBinding, body: Node, env: Env, recorded: Evaluated | None) -> None:
        start = len(self.findings)
        self._depth += 1
        self.enter(body, env, recorded)
        self._depth -= 1
        finding.below.extend(self.findings[start:])

    def _decided(self, finding: DecidingBinding, body: Evaluated) -> None:
        self.findings.append(finding)
        binders, env = finding.node.args[:-1], finding.env
        for index, binder in enumerate(binders):
            if binder.args[0].free.isdisjoint(later.name for later in binders[index:]):  # else a variable is shadowed
                self._mark(binder, env, bound=True)
                if is_graph(graph := env[binder.name]):
                    finding.positions[binder.name] = items(self.recorder.of(binder.args[0], env)).index(graph) + 1
        self._under(finding, body.node, env, body)
        domain, *where = binders[0].args
        if finding.node.name in ("min", "max") and is_subsets(domain) and binders[0].name not in finding.node.free:
            for condition in (condition for condition in where if condition.kind == "binding"):
                self._under(finding, condition, env, None)
            self.findings += filter(None, [selected(self.recorder, finding)])

    def _mark(self, binder: Node, env: Env, bound: bool) -> None:
        """A variable over `subsets(P)` picks out points; one over `trace(F, P)` or `trace(F, P | N)` is a member."""

        def points_of(node: Node) -> tuple[Value, ...]:
            return exact_set(self.recorder.of(node, env)).items

        domain = binder.args[0]
        if bound and is_subsets(domain):
            self.findings.append(Marked(binder.name, points_of(domain.args[0]), tuple(items(env[binder.name]))))
        elif (domain.kind, domain.name) == ("builtin", "trace"):
            space, where = range_space(self.recorder.of(domain.args[0], env)), domain.args[1]
            name, points = name_of(domain.args[0], space), points_of(where)
            member = realized(self.proof, name, space, points, env[binder.name], binder.name) if bound else None
            if (where.kind, where.name) == ("fold", "|"):
                self.findings.append(Marked(where.args[1].text, points, points_of(where.args[1]), member))
            if member:
                self.findings.append(member)
