"""A claim with the steps accepted so far. Facts enter only here, and only through a rule."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from types import MappingProxyType

from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.core.encoding import DEFAULT_ENCODING, Encoding, encoding
from shatterproof.kernel.core.errors import Blocked, MayBeUndefined, Rejected, TooLarge, require
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.functions import Data, Request, library
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.evaluator.statements import Env, Exists, Loop
from shatterproof.kernel.core.logic.circuit import Truth
from shatterproof.kernel.core.logic.clauses import PlaistedGreenbaum
from shatterproof.kernel.core.rules.step import Context, Earlier, Proved, SatChecker
from shatterproof.kernel.core.sat.refutation import Refutation, check_refutation
from shatterproof.kernel.core.signs.possible import Estimates, Signs, estimates
from shatterproof.kernel.core.values.conditions import with_failure
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.facts import Fact
from shatterproof.kernel.theories import AnyStep
from shatterproof.language.errors import InputError
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import Node, definitions_used


@dataclass(frozen=True)
class Accepted:
    step: AnyStep
    subject: Exists | tuple[Value, ...]
    """What it is about: a statement, or the arguments of a call."""
    facts: tuple[Fact, ...]
    premises: frozenset[int]
    """The steps whose facts it read."""


@dataclass
class Cache:
    """What the proofs of one run have checked, so as not to do it twice. Searches and verdicts have one each."""

    numbers: dict[AnyStep, int] = field(default_factory=dict)
    """Each step is known by a number, since its content is slow to hash."""
    accepted: dict[Hashable, Accepted] = field(default_factory=dict)
    settled: dict[Hashable, tuple[Value, frozenset[int]]] = field(default_factory=dict)
    data: dict[int, Value] = field(default_factory=dict)
    """Keeps alive the data that are known by their identity."""
    earlier: dict[Hashable, Proved] = field(default_factory=dict)


def check_sat(clauses: Callable[[], PlaistedGreenbaum], proof: Refutation) -> None:
    check_refutation(clauses().flush(), proof)


def _carries_none(earlier: Earlier, setting: "Setting") -> Proved:
    raise Rejected("no earlier claim can be used here")


@dataclass(frozen=True)
class Setting:
    """All that a proof takes from outside its steps."""

    data: dict[str, Value] = field(default_factory=dict)
    read: Data | None = None
    """Gives the data that are missing. Without it, no file is ever opened."""
    encoding: Encoding = DEFAULT_ENCODING
    estimates: Callable[[Poly], Signs | None] = lambda _: None
    check_sat: SatChecker = check_sat
    cache: Cache = field(default_factory=Cache)
    check_earlier: Callable[[Earlier, "Setting"], Proved] = _carries_none

    def data_key(self) -> tuple[tuple[str, int], ...]:
        """The data, by their identity."""
        self.cache.data.update((id(value), value) for value in self.data.values())
        return tuple(sorted((key, id(value)) for key, value in self.data.items()))


IN_A_STEP = "<step>"
"""The file that a text inside a step is said to be from."""


def _term(scope: Scope, text: str, variables: tuple[str, ...] = ()) -> Node:
    return scope.term(Source(text, IN_A_STEP), variables)


class Proof:
    def __init__(self, claim: Node, setting: Setting) -> None:
        self.claim, self.setting = claim, setting
        self.definitions = definitions_used(claim)
        self.scope = Scope(library(standard=False), self.definitions)
        self.constants: dict[Hashable, Value] = {}
        self.loops: Mapping[Node, list[Loop]] = {}
        """Those of the latest evaluation, so that an explanation need not run them again."""
        self._parsed = lru_cache(maxsize=16)(partial(_term, self.scope))
        """Steps in a row are often about one long term, whose value is then among the constants."""
        self._steps: dict[int, Accepted] = {}
        self._table: dict[tuple[type, Hashable], list[tuple[Fact, int]]] = {}
        self._estimates = Estimates(setting.estimates)
        self.facts = Knowledge(MappingProxyType(self._table))
        self.steps: Mapping[int, Accepted] = MappingProxyType(self._steps)

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Within the block, formulas are built with this proof's encoding and estimates."""
        tokens = encoding.set(self.setting.encoding), estimates.set(self._estimates)
        try:
            yield
        finally:
            encoding.reset(tokens[0])
            estimates.reset(tokens[1])

    def evaluator(self) -> Evaluator:
        return Evaluator(self.facts, self.data, self.constants)

    def context(self) -> Context:
        return Context(self.claim, self._parsed, self.evaluator(), self.setting.check_sat, self.proved)

    def proved(self, earlier: Earlier) -> Proved:
        """Check the certificate of an earlier claim, once however many steps and claims carry it."""
        known, key = self.setting.cache.earlier, (earlier, self.setting.data_key())
        if key not in known:
            known[key] = self.setting.check_earlier(earlier, self.setting)
        return known[key]

    def data(self, request: Request) -> Value:
        table, read = self.setting.data, self.setting.read
        if read and request.place.file != IN_A_STEP:  # a step has no folder, and may only name what the claim read
            value = read(request)
            if table.setdefault(request.key, value) is not value:
                raise InputError(f"`{request.key}` names two files in one claim; spell one of the paths differently")
        require(request.key in table, f"the certificate does not carry {request.key}")
        return table[request.key]

    def evaluate(self, node: Node | None = None, env: Env | None = None) -> tuple[Value | Blocked, Truth]:
        """The value of the claim or a part of it, and the failure of its well-definedness conditions."""
        self.facts.used, evaluator = set(), self.evaluator()
        self.loops = evaluator.loops
        try:
            with self.in_force():
                return with_failure(partial(evaluator.value, node or self.claim, env or {}))
        except Blocked as blocked:
            return blocked, False
        except RecursionError:
            raise TooLarge("the definitions are nested too deeply", (node or self.claim).place) from None

    def add(self, step: AnyStep) -> None:
        """Check a step, and take in its facts."""
        cache = self.setting.cache
        if (number := cache.numbers.setdefault(step, len(cache.numbers))) in self._steps:
            return
        accepted = cache.accepted.get((number, self._surroundings()))
        if accepted is None or not accepted.premises <= self._steps.keys():
            accepted = self._check(step)
            if not self._estimates.answered:
                cache.accepted[number, self._surroundings()] = accepted
        self._steps[number] = accepted
        for fact in accepted.facts:
            self._table.setdefault((type(fact), fact.subject), []).append((fact, number))

    def conclude(self) -> tuple[Value | Blocked, Truth]:
        """Evaluate the claim, unless this run has settled it from steps that are all here."""
        settled = self.setting.cache.settled
        known = settled.get((self.claim.digest, self._surroundings()))
        if known is not None and known[1] <= self._steps.keys():
            self.facts.used = set(known[1])
            return known[0], False
        value, failure = self.evaluate()
        if failure is False and not isinstance(value, Blocked) and is_closed(value) and not self._estimates.answered:
            settled[self.claim.digest, self._surroundings()] = value, frozenset(self.facts.used)
        return value, failure

    def _surroundings(self) -> Hashable:
        """Facts are about content, so they carry over to another claim if its names and its data are the same.

        What rests on an estimate is never cached, since the other certificate would not have to derive it.
        """
        return self.setting.encoding, *(d.text for d in self.definitions), *self.setting.data_key()

    def _check(self, step: AnyStep) -> Accepted:
        self.facts.used = set()
        context = self.context()
        try:
            with self.in_force():
                facts = step.check(context)
                if context.wd.failure is not False:
                    raise MayBeUndefined("a term in the step may be undefined")
        except InputError as error:
            raise Rejected(error.message) from error
        except Blocked as blocked:
            raise Rejected(blocked.reason) from blocked
        except RecursionError as error:
            raise Rejected("the step is nested too deeply") from error
        return Accepted(step, context.subject, tuple(facts), frozenset(self.facts.used))
