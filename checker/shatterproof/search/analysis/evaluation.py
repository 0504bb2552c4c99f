"""Interval evaluation of a statement on a box, and exact evaluation at a point, with the work counted."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from math import lcm

from shatterproof.kernel.api import (
    Blocked,
    Box,
    Collection,
    Conditions,
    Entry,
    Env,
    Evaluator,
    IntegerRange,
    Leaf,
    Literal,
    Poly,
    Quantified,
    Reals,
    Symbol,
    Term,
    TooLarge,
    Truth,
    Undefined,
    Value,
    Witnessed,
    all_of,
    any_of,
    at,
    atoms,
    bindings,
    entries,
    extent,
    is_closed,
    is_small,
    real,
    substitute,
    symbols_of,
    terms_of,
    variables_of,
    within,
)
from shatterproof.language.syntax import Node
from shatterproof.search.analysis.sample_points import Extent, zeros
from shatterproof.search.prover import Evaluated, Meter, Prover, Work

SLICE = 4000
"""The work of one slice. A unit is one node of the claim, evaluated on exact numbers."""
_MOST_NODES = 400_000
_SYMBOLIC = 12
"""How much dearer a node is on symbols."""
_HARD_POINT = 6 * SLICE
"""Charged for a point with inner goals, whose slices tend to grow with it."""
_OPEN_SIGN = 100
"""The work of failing to find a sign, for each function in the term."""


class _Exhausted(Exception):
    pass


class _Metered(Evaluator):
    """Counts the nodes that it evaluates, and gives up after the `most`."""

    nodes = 0
    most = _MOST_NODES

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        self.nodes += 1
        if self.nodes > self.most:
            raise _Exhausted
        return super().value(node, env, wd)


@dataclass
class BoxResult:
    """What came of one evaluation."""

    value: Truth | Blocked = False
    failure: Truth = False
    extents: dict[str, Extent] = field(default_factory=dict)
    """The variables that ranged over too many numbers to list."""
    names: dict[Symbol, str] = field(default_factory=dict)
    terms: dict[str, Term] = field(default_factory=dict)
    """What stood for each variable: its symbol, or an end of its range and a symbol for the distance from that."""
    example: dict[str, Value] = field(default_factory=dict)
    """The first binding that made the statement true."""
    waits: bool = False
    """Whether steps about inner goals might change it."""

    @property
    def ruled_out(self) -> bool:
        """Whether the statement is false throughout, so that the piece is ruled out."""
        return self.value is False and self.failure is False

    @property
    def holds(self) -> bool:
        return self.value is True and self.failure is False

    @cached_property
    def comparisons(self) -> list[Poly]:
        """The terms whose signs are open, those on which definedness hangs first."""
        open_parts = [part for part in (self.failure, self.value) if isinstance(part, Literal)]
        return [atom.meaning for atom in atoms(*open_parts) if isinstance(atom.meaning, Poly)]

    @cached_property
    def breakpoints(self) -> list[tuple[str, Term]]:
        """Values of the variables, by name, at which an open comparison may tie or an irrational end lies."""
        found = (zero for term in self.comparisons[:8] for zero in zeros(term))
        ends = ((x, 0) for x, name in self.names.items() if self.terms[name] != x.term)
        marks = ((self.names[x], {x: value}) for x, value in chain(found, ends) if x in self.names)
        return [(name, mark) for name, at in marks if is_closed(mark := substitute(self.terms[name], at))]

    def involved(self) -> list[str]:
        """The variables on which the open comparisons depend; all of them, if that cannot be told."""
        symbols = frozenset().union(*map(variables_of, self.comparisons))
        known = bool(symbols) and symbols <= self.names.keys()
        return [name for name in self.extents if not known or name in {self.names[symbol] for symbol in symbols}]

    def period(self) -> int:
        """A modulus by whose residues the floors and remainders in the open comparisons would be told."""
        return lcm(*(period for term in self.comparisons for period in _periods(term)))


_Recorder = Callable[[BoxResult, str, Collection], Iterable[Entry] | None]
"""A chooser that records in the result what it chose."""


def _periods(term: Term) -> Iterator[int]:
    for symbol in symbols_of(term):
        yield from (period for arg in symbol.args for period in _periods(arg))
        if symbol.function == "fraction":
            yield from (int(c.denominator) for m, c in terms_of(symbol.args[0]).items() if m)


class BoxEvaluator(Meter):
    """Evaluates one goal. The slices of its inner goals count as its own work."""

    def __init__(self, prover: Prover, goal: Quantified) -> None:
        super().__init__(SLICE)
        self.prover, self.goal = prover, goal

    def piece(self, box: Box, leaf: Leaf = "bound", rounds: int = 0) -> Work[BoxResult]:
        """A term that is undefined on symbols is no error yet: a point must confirm it."""

        def choose(result: BoxResult, name: str, domain: Collection) -> Iterable[Entry] | None:
            if is_small(domain) or not isinstance(domain, Reals):
                return _if_listed(domain)
            low, high = extent(box, name, domain)
            options = within(box, leaf, name, domain)
            if options != []:
                result.extents.setdefault(name, Extent(low, high, isinstance(domain, IntegerRange)))
            for value, _ in options if isinstance(options, list) else ():
                result.terms[name] = term = real(value)
                result.names = dict.fromkeys(variables_of(term), name) | result.names
            return options

        return (yield from self._evaluate(choose, rounds, leaf != "list"))

    def point(self, values: Mapping[str, Value], rounds: int = 0, most: int = _MOST_NODES) -> Work[BoxResult]:
        """Raises the error that names the point, if the statement has no value there."""

        def choose(_: BoxResult, name: str, domain: Collection) -> Iterable[Entry] | None:
            return [(values[name], domain.contains(values[name]))] if name in values else _if_listed(domain)

        return (yield from self._evaluate(choose, rounds, False, most))

    def _evaluate(self, choose: _Recorder, rounds: int, symbolic: bool, most: int = _MOST_NODES) -> Work[BoxResult]:
        """Evaluate, with at `most` so many nodes; and again, while inner goals advance in their `rounds`."""
        results: list[BoxResult] = []

        def question() -> Evaluated:
            proof, result = self.prover.proof, BoxResult()
            results.append(result)
            evaluator = _Metered(proof.facts, proof.data, proof.constants)
            evaluator.most = most
            try:
                result.value, result.failure = self.prover.ask(partial(self._holds, evaluator, choose, result))
            except Undefined:
                if not symbolic:
                    raise
                result.failure = True
            except (TooLarge, _Exhausted):
                result.value = Blocked("this is too large to evaluate")
            self.spent += (evaluator.nodes + 4) * (_SYMBOLIC if symbolic else 1)
            self.spent += _OPEN_SIGN * sum(bool(s.function) for term in result.comparisons for s in term.symbols)
            outcome = result.value, result.failure
            result.waits = not result.ruled_out and bool(self.prover.open_goals_of(outcome, False).by_goal)
            return outcome

        question()
        if rounds and results[-1].waits:
            self.charge(0 if symbolic else _HARD_POINT)
            for _ in self.prover.settle(question, not symbolic, rounds):
                self.charge(SLICE)
                yield
        yield from self.pause()
        return results[-1]

    def _holds(self, evaluator: Evaluator, choose: _Recorder, result: BoxResult, wd: Conditions) -> Truth:
        """As `Quantified.holds`, but binders over other large domains are left to a goal of their own."""
        goal = self.goal

        def outcome(env: Env, guard: Truth, left: int) -> Truth:
            if left and not (all(map(is_closed, env.values())) and goal.bound is None):
                raise Blocked("a domain depends on a number that is not known")
            inner = Quantified.of(goal.node, left, env) if left else None
            truth = at(env, guard, partial(goal.decides, evaluator), False, wd) if inner is None else inner.truth(facts)
            if truth is True and guard is True:
                result.example = {binder.name: env[binder.name] for binder in goal.binders if binder.name in env}
                if inner and (witnessed := facts.find(Witnessed, inner)):
                    result.example |= witnessed.values
            return all_of((guard, truth))

        facts = self.prover.facts
        found = bindings(evaluator, goal.binders, dict(goal.env), partial(choose, result), wd)
        return any_of(outcome(*binding) for binding in found)


def _if_listed(domain: Collection) -> Iterable[Entry] | None:
    return entries(domain) if is_small(domain) else None
