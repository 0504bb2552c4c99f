"""A claim with the steps accepted so far. Facts enter only here, and only through a rule."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from hashlib import sha256

from shatterproof.kernel.builtins import library
from shatterproof.kernel.errors import Blocked, Rejected, TooLarge, require
from shatterproof.kernel.evaluator.binders import Env
from shatterproof.kernel.evaluator.evaluate import Evaluator
from shatterproof.kernel.knowledge.facts import Fact, Facts
from shatterproof.kernel.logic.circuit import Truth
from shatterproof.kernel.rules import RULES
from shatterproof.kernel.rules.step import Step
from shatterproof.kernel.spaces.data import Data, Json, Reader
from shatterproof.kernel.spans import Span, dumps
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import is_closed
from shatterproof.kernel.values.guards import attempt
from shatterproof.language.errors import InputError
from shatterproof.language.scope import Scope
from shatterproof.language.syntax import Node, definitions_used

# What a step of the wrong shape can set off inside a rule. All of them reject it.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, MemoryError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Accepted:
    stored: Json
    facts: list[Fact]
    premises: frozenset[str]
    """The digests of the steps whose facts it read."""


@dataclass
class Memory:
    """What has been checked or decoded in this run, so that it is not done twice."""

    accepted: dict[Hashable, Accepted] = field(default_factory=dict)
    settled: dict[Hashable, tuple[Value, frozenset[str]]] = field(default_factory=dict)
    decoded: dict[int, tuple[Json, Value]] = field(default_factory=dict)


class Proof:
    def __init__(self, claim: Node, table: dict[str, Json], reader: Reader | None, memory: Memory) -> None:
        self.claim = claim
        self.definitions = definitions_used(claim)
        self.scope = Scope(library(standard=False), self.definitions)
        self.data = Data(table, reader, memory.decoded)
        self.facts = Facts()
        self.steps: dict[str, Accepted] = {}
        self.constants: dict[Hashable, Value] = {}
        self._memory = memory

    def evaluator(self) -> Evaluator:
        return Evaluator(self.facts, self.data, self.constants)

    def evaluate(self, node: Node | None = None, env: Env | None = None) -> tuple[Value, Truth]:
        """The value of the claim or a part of it, and its doubt. If evaluation is blocked, the value is `Blocked`."""
        self.facts.used = set()
        try:
            return attempt(lambda: self.evaluator().value(node or self.claim, env or {}))
        except Blocked as blocked:
            return blocked, False
        except RecursionError:
            raise TooLarge("the definitions are nested too deeply", (node or self.claim).place) from None

    def step(self, stored: Json) -> Step:
        return Step(stored, self.claim, self.scope, self.evaluator())

    def add(self, stored: Json) -> None:
        """Check a step, and take in its facts."""
        spans: list[Span] = []  # they are told apart by identity, and an accepted step keeps its own alive
        digest = sha256(f"{dumps(stored, spans)} {list(map(id, spans))}".encode()).hexdigest()
        if digest in self.steps:
            return
        accepted = self._memory.accepted.get((digest, self._context()))
        if accepted is None or not accepted.premises <= self.steps.keys():
            accepted = self._check(stored)
            self._memory.accepted[digest, self._context()] = accepted
        self.steps[digest] = accepted
        self.facts.add(accepted.facts, digest)

    def conclude(self) -> tuple[Value, Truth]:
        """Evaluate the claim, unless this run has settled it from steps that are all here."""
        value, premises = self._memory.settled.get((self.claim.digest, self._context()), (None, None))
        if premises is not None and premises <= self.steps.keys():
            self.facts.used = set(premises)
            return value, False
        value, trouble = self.evaluate()
        if trouble is False and not isinstance(value, Blocked) and is_closed(value):
            self._memory.settled[self.claim.digest, self._context()] = value, frozenset(self.facts.used)
        return value, trouble

    def _context(self) -> Hashable:
        """Facts are about content, so they carry over to another claim if its names and its data are the same."""
        return tuple(d.text for d in self.definitions), *((key, id(v)) for key, v in sorted(self.data.table.items()))

    def _check(self, stored: Json) -> Accepted:
        step = self.step(stored)
        rule = step.field("rule", str)
        require(rule in RULES, "no such rule exists")
        self.facts.used = set()
        try:
            facts, trouble = attempt(lambda: RULES[rule](step))
        except InputError as error:
            raise Rejected(error.message) from error
        except Blocked as blocked:
            raise Rejected(blocked.reason) from blocked
        except _MALFORMED as error:
            raise Rejected(f"the step is malformed ({type(error).__name__})") from error
        require(trouble is False, "a term in the step may be undefined")
        return Accepted(stored, facts, frozenset(self.facts.used))
