"""The tree of calls that gives a recursive definition its value, with the binding that each call chooses.

Where a definition takes the best move against the worst reply, this is a strategy, such as a mistake tree.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from weakref import WeakKeyDictionary

from shatterproof.clock import tick
from shatterproof.kernel.api import Conditions, Env, Proof, System, Value, bindings, entries, is_closed, is_small, items
from shatterproof.language.syntax import Definition, Node
from shatterproof.present.evidence.findings import Recursion
from shatterproof.present.evidence.lookup import NO_VALUE
from shatterproof.present.evidence.record import Recorder

MOST_CALLS, _MOST_LEVELS = 1023, 64
_MOST_REPLIES = 16
_MAXIMISES = {"max": True, "exists": True, "min": False, "least": False, "forall": False}


@dataclass(eq=False)
class Invocation:
    """One call of the definition."""

    node: Node
    arguments: Env
    level: int = 0
    parent: "Invocation | None" = None
    value: Value = False
    choices: dict[str, Value] = field(default_factory=dict)
    """The bindings that decide its extrema and quantifiers, the outer first."""
    calls: list["Invocation"] = field(default_factory=list)

    def walk(self) -> Iterator["Invocation"]:
        yield self
        for call in self.calls:
            yield from call.walk()

    @property
    def system(self) -> System | None:
        return next((value for value in self.arguments.values() if isinstance(value, System)), None)

    @property
    def answer(self) -> bool | None:
        """True if all its sets hold the point that its caller chose, and False if none does."""
        system, chosen = self.system, list(self.parent.choices.values()) if self.parent else []
        if system is None or len(chosen) != 1 or chosen[0] not in system.labels.items:
            return None
        held = {chosen[0] in items(member) for member in items(system)}
        return held.pop() if len(held) == 1 else None


@dataclass(frozen=True)
class CallTree:
    root: Invocation
    levelled: bool
    """Only the worst reply counts, so all branches are cut to the length of the shortest."""
    complete: bool
    """False if it was cut for its size."""

    @property
    def depth(self) -> int:
        return max(call.level for call in self.root.walk())


_trees: WeakKeyDictionary[Proof, dict[Hashable, CallTree | None]] = WeakKeyDictionary()


def call_tree(proof: Proof, finding: Recursion) -> CallTree | None:
    """None if the first call chooses nothing. Each call is evaluated again, so this is made only on request."""
    known, key = _trees.setdefault(proof, {}), (finding.node, *finding.arguments.values())
    if key not in known:
        tree = None
        with suppress(*NO_VALUE), proof.in_force():
            tree = _grown(Recorder(proof), finding.definition, Invocation(finding.node, finding.arguments))
        known[key] = tree
    return known[key]


def _grown(recorder: Recorder, definition: Definition, root: Invocation) -> CallTree | None:
    """Level by level."""
    level, count, levelled = [root], 1, False
    while True:
        for call in level:
            call.value = recorder.of(definition.body, call.arguments)
            (body := _Body(recorder, definition, call)).visit(definition.body, call.arguments)
            levelled = body.worst_reply if call is root else levelled
        if not (root.choices and root.calls):
            return None
        below = [inner for call in level for inner in call.calls]
        count += len(below)
        ended = not below or (levelled and not all(call.calls for call in level))
        if ended or count > MOST_CALLS or below[0].level > _MOST_LEVELS:
            for call in level:
                call.calls, call.choices = [], {} if call.calls else call.choices
            return CallTree(root, levelled, complete=ended)
        level = below


class _Body:
    """Goes down the parts of the definition's body that decide one call, and enters its choices and calls."""

    def __init__(self, recorder: Recorder, definition: Definition, call: Invocation) -> None:
        self._recorder, self._definition, self._call = recorder, definition, call
        self._maximises: bool | None = None
        """Of the first choice. From then on, an extremum or a quantifier of the other sense is the opponent's."""
        self.worst_reply = False

    def visit(self, node: Node, env: Env) -> None:
        tick()
        recorder, callee = self._recorder, node.callee
        if callee is not None:
            inner = {name: recorder.of(arg, env) for name, arg in zip(callee.arguments, node.args, strict=True)}
            if callee is self._definition:
                self._call.calls.append(Invocation(node, inner, self._call.level + 1, self._call))
            elif not callee.recursive and callee.body.kind != "family" and all(map(is_closed, inner.values())):
                self.visit(callee.body, inner)
        elif node.kind == "if":
            self.visit(node.args[1 if recorder.of(node.args[0], env) is True else 2], env)
        elif node.kind == "binding":
            self._binding(node, env)
        else:
            for part in self._parts(node, env):
                self.visit(part, env)

    def _parts(self, node: Node, env: Env) -> list[Node]:
        if node.kind == "logic":
            return [part.node for part in self._recorder.record(node, env).deciding]
        if node.kind == "builtin" and node.name in ("min", "max") and len(node.args) > 1 and not self._replies(node):
            value = self._recorder.of(node, env)
            return [arg for arg in node.args if self._recorder.of(arg, env) == value][-1:]
        return list(node.args) if node.kind in ("builtin", "fold", "chain") else []

    def _recurs(self, node: Node) -> bool:
        return any(part.callee is self._definition for part in node.walk())

    def _replies(self, node: Node) -> bool:
        """Whether all the parts or bindings of an extremum or a quantifier count, as the opponent's replies."""
        opposed = self._maximises is (not _MAXIMISES[node.name]) and self._recurs(node)
        self.worst_reply |= opposed and node.name == "min"
        return opposed

    def _binding(self, node: Node, env: Env) -> None:
        binders, body = node.args[:-1], node.args[-1]
        if node.name in _MAXIMISES and not self._replies(node):
            for inner in islice(self._recorder.deciding(node, env), 1):
                if self._maximises is None and self._recurs(node):
                    self._maximises = _MAXIMISES[node.name]
                for binder in binders:
                    self._call.choices.setdefault(binder.name, inner[binder.name])
                self.visit(body, inner)
        elif self._recurs(body):
            every = bindings(
                self._recorder, binders, env, lambda _, d: entries(d) if is_small(d) else None, Conditions()
            )
            found = list(islice(every, _MOST_REPLIES + 1))
            if len(found) <= _MOST_REPLIES and all(counts is True and not left for _, counts, left in found):
                for inner, _, _ in found:
                    self.visit(body, inner)
