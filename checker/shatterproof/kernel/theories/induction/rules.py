"""Induction, as the principle of the least counterexample."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, symbols_of
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.binders import Quantified, Test, bindings, is_small, some
from shatterproof.kernel.core.evaluator.statements import Chooser, Env, Evaluating, Exists
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, atoms, implies, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import About, Context, Named, Step
from shatterproof.kernel.core.rules.witness import given
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.spaces.domains import IntegerRange, Reals
from shatterproof.kernel.core.values.collections import Collection
from shatterproof.kernel.core.values.comparison import less, real
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.facts import Fact
from shatterproof.kernel.theories.induction.laws import Recurrence, SplitRange, TermByTerm
from shatterproof.kernel.theories.induction.powers import SignedPowers
from shatterproof.kernel.theories.reuse.instances import WithInstances
from shatterproof.kernel.theories.reuse.rules import Instance
from shatterproof.language.syntax import Node

Law: TypeAlias = Recurrence | SplitRange | TermByTerm
Substitution: TypeAlias = Mapping[str, Node]


@dataclass(frozen=True, eq=False, kw_only=True)
class LeastCounterexample(Quantified):
    """A binding decides the quantifier or has no value, and the following is true of it. Only for refutations.

    If there is such a binding at all, take one whose `measure` is the least natural number; or any, if none is a
    natural number. Then no binding whose measure is a smaller natural number decides the quantifier: `hypotheses`
    say so for some bindings. Each of `cases` says that if the variables equal some terms, the statement fails at
    those terms too, which is how a base case is worked out.
    """

    measure: Node | None = None
    hypotheses: Sequence[Substitution] = ()
    cases: Sequence[Substitution] = ()
    successors: Sequence[str] = ()
    """Integer variables whose value is written n + 1, as every integer can be. The chooser is asked for that n."""
    indices: Sequence[str] = ()
    """More integer variables, of which the statement says nothing."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    @staticmethod
    def about(
        goal: Quantified,
        measure: Node | None,
        hypotheses: Sequence[Substitution],
        cases: Sequence[Substitution] = (),
    ) -> LeastCounterexample:
        fields = goal.node, goal.digest, goal.left, goal.env, goal.bound, goal.formulas
        return LeastCounterexample(*fields, measure=measure, hypotheses=hypotheses, cases=cases)

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        names = [*self.indices, *(binder.name for binder in self.binders)]
        require(len({*names}) == len(names), "two variables have one name")
        require(all(name.isalnum() and name not in dict(self.env) for name in self.indices), "an index is misnamed")
        for name in self.indices:
            choose(name, IntegerRange())

        def shifted(name: str, domain: Collection) -> Iterable[Entry] | None:
            if name not in self.successors:
                return choose(name, domain)
            require(isinstance(domain, IntegerRange), "only an integer is written as a successor")
            return [(real(n) + 1, domain.contains(real(n) + 1)) for n, _ in choose(name, IntegerRange()) or ()]

        return super().holds(evaluator, shifted, wd)

    def decides(self, evaluator: Evaluating, env: Env, wd: Conditions) -> Truth:
        plain = partial(super().decides, evaluator)

        def values_of(terms: Substitution, wd: Conditions) -> dict[str, Value]:
            require(terms.keys() <= {binder.name for binder in self.binders}, "a term is for no variable")
            return env | {name: evaluator.value(term, env, wd) for name, term in terms.items()}

        def found(values: Env, test: Test, wd: Conditions) -> Truth:
            chosen = bindings(evaluator, self.binders, dict(self.env), partial(given, values), wd)
            return some(((other, guard, test) for other, guard, _ in chosen), wd)

        def decides_earlier(other: Env, wd: Conditions) -> Truth:
            if self.measure is None:
                raise Rejected("an induction hypothesis needs a measure")
            there, here = (evaluator.value(self.measure, at, wd) for at in (other, env))
            return all_of((IntegerRange(0, INF).contains(there), less(there, here), plain(other, wd)))

        def hypothesis(terms: Substitution, wd: Conditions) -> Truth:
            return negate(found(values_of(terms, wd), decides_earlier, wd))

        def case(terms: Substitution, wd: Conditions) -> Truth:
            values = values_of(terms, wd)
            same = all_of(is_zero(real(values[name]) - real(env[name])) for name in terms)
            return implies(same, found(values, plain, wd))

        parts = [*(partial(hypothesis, t) for t in self.hypotheses), *(partial(case, t) for t in self.cases)]
        fails = any_of(tolerantly(partial(plain, env), False))
        return all_of((fails, *(any_of(tolerantly(part, True)) for part in parts)))


@dataclass(frozen=True, eq=False)
class WithLaws(Exists):
    """A statement together with laws of its symbols. Each law may speak of those that the laws before it bring in."""

    sort = "with laws"
    statement: WithInstances
    laws: Sequence[Law]
    auxiliary: Sequence[Node] = ()
    """Terms of which nothing is asserted. The laws may speak of their symbols too."""
    signed_powers: bool = False

    @property
    def parts(self) -> tuple[Value, ...]:
        return self.statement.parts

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        evaluator = SignedPowers(evaluator.facts, evaluator.data, {}) if self.signed_powers else evaluator
        env = dict(self.statement.goal.env)

        def noting(name: str, domain: Collection) -> Iterable[Entry] | None:
            if not isinstance(domain, Reals) or is_small(domain):
                return choose(name, domain)
            [(env[name], _)] = chosen = list(choose(name, domain) or ())
            return chosen

        formulas, symbols = [self.statement.holds(evaluator, noting, wd)], dict[str, Symbol]()
        if formulas[0] is False:
            return False
        for node in self.auxiliary:
            require(node.free <= env.keys(), "an auxiliary term has a variable that is no symbol")
            symbols.update((symbol, symbol) for symbol in symbols_of(real(evaluator.value(node, env, Conditions()))))
        unchosen = {name: real(env[name]) for name in indices_of(self.laws)}
        for law in self.laws:
            symbols.update((symbol, symbol) for symbol in symbols_in(formulas[-1]))
            match law:
                case Recurrence():
                    formulas.append(law.formula(symbols))
                case SplitRange():
                    formulas.append(law.formula(evaluator, symbols))
                case TermByTerm():
                    formulas.append(law.formula(evaluator, symbols, unchosen[law.index], unchosen.values()))
                    del unchosen[law.index]
        return all_of(formulas)


def indices_of(laws: Iterable[Law]) -> list[str]:
    return [law.index for law in laws if isinstance(law, TermByTerm)]


def symbols_in(formula: Truth) -> Iterator[Symbol]:
    """Those of its sign atoms, and of their arguments."""

    def within(terms: Iterable[Term]) -> Iterator[Symbol]:
        for symbol in sorted({symbol for term in terms for symbol in symbols_of(term)}):
            yield symbol
            yield from within(symbol.args)

    return within(atom.meaning for atom in atoms(formula) if isinstance(atom.meaning, Poly))


@dataclass(frozen=True)
class OtherBinding:
    values: Named[str]
    """Terms for some of the statement's variables. The others keep their values."""


@dataclass(frozen=True)
class ByInduction(Step):
    """There is no least counterexample, given the laws and what earlier claims say, and so there is none at all.

    With no measure there is no induction, and only the laws are used.
    """

    rule = "induction"
    about: About
    argument: Argument
    measure: str | None = None
    hypotheses: tuple[OtherBinding, ...] = ()
    cases: tuple[OtherBinding, ...] = ()
    successors: tuple[str, ...] = ()
    """In `laws` and `instances`, each of these stands for the integer before the variable's value."""
    laws: tuple[Law, ...] = ()
    instances: tuple[Instance, ...] = ()
    auxiliary: tuple[str, ...] = ()
    signed_powers: bool = False

    def auxiliary_nodes(self, context: Context, goal: Quantified) -> list[Node]:
        return [context.parse(text, _variables(goal)) for text in self.auxiliary]

    def least_counterexample(self, context: Context, goal: Quantified) -> LeastCounterexample:
        def parse(text: str) -> Node:
            return context.parse(text, _variables(goal))

        hypotheses, cases = (
            [{name: parse(text) for name, text in at.values} for at in part] for part in (self.hypotheses, self.cases)
        )
        least = LeastCounterexample.about(goal, parse(self.measure) if self.measure else None, hypotheses, cases)
        return replace(least, successors=self.successors, indices=indices_of(self.laws))

    def check(self, context: Context) -> list[Fact]:
        if type(goal := context.to_refute(self.about)) is not Quantified:
            raise Rejected("this step should be about a quantifier")
        least = self.least_counterexample(context, goal)
        instances = [instance.read(context, [*_variables(goal), *least.indices]) for instance in self.instances]
        statement, auxiliary = WithInstances(least, instances), self.auxiliary_nodes(context, goal)
        self.argument.refute(context, WithLaws(statement, self.laws, auxiliary, self.signed_powers))
        return goal.refuted()


def _variables(goal: Quantified) -> tuple[str, ...]:
    return *dict(goal.env), *(binder.name for binder in goal.binders)
