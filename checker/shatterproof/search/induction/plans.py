"""A step of induction before its argument is found, and the formula that it leaves to refute."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, TypeVar

from shatterproof.kernel.api import (
    Argument,
    ByInduction,
    Evaluator,
    Instance,
    Law,
    LeastCounterexample,
    Named,
    OtherBinding,
    Problem,
    Quantified,
    Recurrence,
    SignedPowers,
    Symbol,
    Truth,
    WithInstances,
    WithLaws,
    symbols_in,
)
from shatterproof.language.lazy import cached_property
from shatterproof.language.syntax import Node
from shatterproof.search.prover import Prover


@dataclass(frozen=True, eq=False)
class Cited:
    """An instance of a lemma or of an earlier claim, and its reading."""

    instance: Instance
    read: tuple[Node, Mapping[str, Node]]


Premise: TypeAlias = Named[str] | Law | Cited
P = TypeVar("P")


@dataclass(frozen=True, eq=False)
class Plan:
    """Its fields are those of `ByInduction`."""

    prover: Prover
    goal: Quantified
    measure: str | None = None
    successors: tuple[str, ...] = ()
    hypotheses: tuple[Named[str], ...] = ()
    cases: tuple[Named[str], ...] = ()
    laws: tuple[Law, ...] = ()
    cited: tuple[Cited, ...] = ()
    auxiliary: tuple[str, ...] = ()
    signed_powers: bool = False

    def step(self, argument: Argument) -> ByInduction:
        about, instances = self.prover.name.about(self.goal), tuple(each.instance for each in self.cited)
        measure = self.measure if self.hypotheses else None
        hypotheses, cases = (tuple(map(OtherBinding, part)) for part in (self.hypotheses, self.cases))
        step = ByInduction(about, argument, measure, hypotheses, cases, self.successors, self.laws, instances)
        return replace(step, auxiliary=self.auxiliary, signed_powers=self.signed_powers)

    @cached_property
    def auxiliary_nodes(self) -> list[Node]:
        return self.step(Argument()).auxiliary_nodes(self.prover.proof.context(), self.goal)

    @property
    def evaluator(self) -> Evaluator:
        plain = self.prover.proof.evaluator()
        return SignedPowers(plain.facts, plain.data, {}) if self.signed_powers else plain

    @cached_property
    def least(self) -> LeastCounterexample:
        return self.step(Argument()).least_counterexample(self.prover.proof.context(), self.goal)

    def statement(self) -> WithLaws:
        statement = WithInstances(self.least, [each.read for each in self.cited])
        return WithLaws(statement, self.laws, self.auxiliary_nodes, self.signed_powers)

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.prover.proof.evaluator(), self.statement())

    @property
    def root(self) -> Truth:
        return self.problem.root

    @cached_property
    def symbols(self) -> list[Symbol]:
        """The applied functions of the formula."""
        return sorted({symbol for symbol in symbols_in(self.root) if symbol.function and symbol.variables})

    def with_laws(self, laws: Iterable[Law]) -> Plan:
        return replace(self, laws=tuple(dict.fromkeys((*self.laws, *laws))))

    def optional(self) -> list[list[Premise]]:
        """The premises that were put in on the chance of being needed, in groups."""
        recurrences = [law for law in self.laws if isinstance(law, Recurrence)]
        groups = self.cases[1:], self.hypotheses[len(self.hypotheses) < 2 :], recurrences, self.cited
        return [list(group) for group in groups if group]

    def without(self, dropped: Sequence[Premise]) -> Plan:
        def kept(premises: Sequence[P]) -> tuple[P, ...]:
            return tuple(each for each in premises if not any(each is other for other in dropped))

        hypotheses, cases = kept(self.hypotheses), kept(self.cases)
        return replace(self, hypotheses=hypotheses, cases=cases, laws=kept(self.laws), cited=kept(self.cited))
