"""Instances of lemmas about binomials and logarithms, by matching their applied symbols against those of a plan.

A trigger is a call whose arguments are distinct variables. A lemma's first triggers must cover its variables.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from shatterproof.kernel.api import (
    Earlier,
    Instance,
    Symbol,
    Term,
    instance_of,
    symbols_in,
    universal_parts,
)
from shatterproof.language.syntax import Node
from shatterproof.search.induction.plans import Cited, Plan
from shatterproof.search.prover import Prover
from shatterproof.search.reuse.terms import polynomials_in, text_of

_FUNCTIONS = ("binom", "sauer", "factorial", "ln")
_MOST_MATCHES = 12


@dataclass(frozen=True)
class Match:
    cited: Cited
    symbols: frozenset[Symbol]
    """The applied functions of the instance."""
    is_linear: bool


class Library:
    def __init__(self, prover: Prover, claims: Mapping[Earlier, Node]) -> None:
        self._prover = prover
        self._lemmas = [
            (earlier, part, forall, triggers)
            for earlier, claim in {claim.digest: (earlier, claim) for earlier, claim in claims.items()}.values()
            for part, forall in enumerate(universal_parts(claim))
            if (triggers := _triggers(forall))
        ]
        self._known: dict[tuple[Node, tuple[Symbol, ...]], Match] = {}

    def matches(self, plan: Plan, symbols: Sequence[Symbol]) -> Iterator[Match]:
        env = dict(plan.goal.env) | plan.problem.fresh[0]
        for earlier, part, forall, triggers in self._lemmas:
            fitting = [symbol for symbol in symbols if any(symbol.function == call.name for call in triggers)]
            for chosen in permutations(fitting[:_MOST_MATCHES], len(triggers)):
                if (values := _bound(triggers, chosen)) is None:
                    continue
                if (forall, chosen) not in self._known:
                    texts = {name: text_of(self._prover, value) for name, value in values.items()}
                    nodes = {name: self._prover.proof.context().parse(t, tuple(env)) for name, t in texts.items()}
                    truth = instance_of(self._prover.proof.evaluator(), forall, nodes, env)
                    terms = polynomials_in(truth)
                    self._known[forall, chosen] = Match(
                        Cited(Instance(earlier, tuple(texts.items()), part), (forall, nodes)),
                        frozenset(s for s in symbols_in(truth) if s.function and s.variables),
                        all(len(monomial) <= 1 for term in terms for monomial in term.terms),
                    )
                if (match := self._known[forall, chosen]).symbols and match.cited not in plan.cited:
                    yield match

    def closed(self, plan: Plan, linear: bool = True) -> Plan:
        """With the instances that bring in no new symbol."""
        found = (m for m in self.matches(plan, plan.symbols) if m.symbols <= {*plan.symbols})
        return citing(plan, [match for match in found if match.is_linear or not linear])


def citing(plan: Plan, matches: Sequence[Match]) -> Plan:
    return replace(plan, cited=(*plan.cited, *(match.cited for match in matches))) if matches else plan


def _triggers(forall: Node) -> list[Node]:
    uncovered, found = {binder.name for binder in forall.args[:-1]}, []
    for call in forall.args[-1].walk():
        names = {arg.name for arg in call.args if arg.kind == "local"}
        if call.kind == "builtin" and call.name in _FUNCTIONS and len(names) == len(call.args) and names & uncovered:
            found.append(call)
            uncovered -= names
    return found if not uncovered and len(found) <= 2 else []


def _bound(triggers: Sequence[Node], symbols: Sequence[Symbol]) -> dict[str, Term] | None:
    values: dict[str, Term] = {}
    for call, symbol in zip(triggers, symbols, strict=True):
        pairs = zip(call.args, symbol.args, strict=False)
        if call.name != symbol.function or any(values.setdefault(arg.name, term) != term for arg, term in pairs):
            return None
    return values
