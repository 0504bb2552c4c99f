"""The rule for statements about all finite sets and systems: ground instances of true formulas, and then `signs`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import prod
from typing import TypeAlias

from shatterproof.kernel.core.algebra.polynomials import Symbol, Term
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.evaluator.statements import Chooser, Env, Evaluating, Exists
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, atoms, implies, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.problem import has_value
from shatterproof.kernel.core.rules.step import About, Context, Earlier, Named, Polynomial, Step
from shatterproof.kernel.core.signs.possible import unestimated
from shatterproof.kernel.core.spaces.domains import Reals, Systems
from shatterproof.kernel.core.values.collections import Collection
from shatterproof.kernel.core.values.comparison import at_most, less
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.facts import Fact
from shatterproof.kernel.theories.reuse.instances import universal_parts
from shatterproof.kernel.theories.systems.laws import SET_LAWS, parsed_law
from shatterproof.kernel.theories.systems.reading import SetReading
from shatterproof.kernel.theories.systems.terms import FiniteSets, SetTerm, as_integer, as_term, spelled, terms_in
from shatterproof.language.syntax import Node

TermName: TypeAlias = Polynomial | str
"""A number, or the text of a term that has occurred."""


def _as_item(value: Value, domain: Value) -> Value:
    """Among points or sets, a number stands for a point, and a system for the set of its members."""
    if isinstance(domain, SetTerm):
        return as_term(value, domain.depth - 1)
    return as_term(value, domain.depth) if type(domain) is FiniteSets else value


class Grounding:
    """A binding that decides the goal or has no value, as constants; and the names that formulas have brought in.

    If there is such a binding at which `measure` is not negative, it is one of least measure among those.
    """

    def __init__(self, context: Context, goal: Quantified, measure: str | None = None) -> None:
        self.context, self.goal, self.reading = context, goal, SetReading(context.evaluator)
        self.terms: dict[str, SetTerm] = {}
        self.symbols: dict[str, Symbol] = {}
        self.statements: dict[str, Literal] = {}
        self.env: Env = {}
        self.covers = True
        """Whether the constants can stand for every binding. A domain that is not read exactly may hold other kinds."""
        self._constants: set[str] = set()
        variables = *dict(goal.env), *(binder.name for binder in goal.binders)
        self.measure = None if measure is None else context.parse(measure, variables)

        def choose(name: str, domain: Collection) -> Iterable[Entry]:
            self.covers = not self.reading.inexact
            self.env[name], inside = self.constant(name, domain)
            return [(self.env[name], inside)]

        self.root = any_of(tolerantly(partial(goal.holds, self.reading, choose), False))
        self.mentioned = [term for term in self.reading.made if "$" not in spelled(term)]
        """The terms that the statement names, but for those with a variable of an inner quantifier."""
        self.declare(self.root, *self.env.values(), *self.mentioned)

    def constant(self, name: str, domain: Value) -> Entry:
        require(name not in self._constants, "a name is used twice")
        self._constants.add(name)
        return self.reading.fresh(name, domain)

    def occurring(self, part: object) -> Iterator[SetTerm | Symbol | Literal]:
        """The statements, terms and symbols in a formula or a value, perhaps with repeats."""
        if isinstance(part, Literal):
            for atom in atoms(part):
                if statement := self.reading.statements.get(atom):
                    yield atom
                yield from self.occurring(statement.key if statement else atom.meaning)
        for term in terms_in(part):
            for inner in [term] if isinstance(term, SetTerm) else sorted(term.symbols):
                yield inner
                yield from self.occurring(inner.args)
                yield from self.occurring(self.reading.quantities.get(inner)) if isinstance(inner, Symbol) else ()

    def declare(self, *parts: object) -> None:
        for found in (found for part in parts for found in self.occurring(part)):
            if isinstance(found, Literal):
                self.statements[self.reading.statements[found].name] = found
            elif isinstance(found, Symbol):
                self.symbols[found] = found
            elif found.depth >= 0:
                self.terms[found.text] = found

    def value(self, name: TermName) -> Value:
        if isinstance(name, Polynomial):
            return name.over(self.symbols)
        require(name in self.terms, "a term has not occurred")
        return self.terms[name]

    def values(self, named: Named[TermName]) -> Env:
        return {variable: self.value(name) for variable, name in named}

    def statement(self, name: str) -> Literal:
        require(name in self.statements, "a statement has not occurred")
        return self.statements[name]

    def no_counterexample(self, forall: Quantified, values: Mapping[str, Value], shift: int = 0) -> Truth:
        """For a statement that has a value at each binding. Its points are sets nested `shift` deep."""

        def choose(name: str, domain: Collection) -> Iterable[Entry]:
            require(name in values, "a variable has no value")
            if isinstance(domain, FiniteSets):
                domain = replace(domain, depth=domain.depth + shift)
            value = _as_item(values[name], domain)
            return [(value, self.reading.contains(domain, value))]

        before = self.reading.inexact
        found, failure = tolerantly(partial(forall.holds, self.reading, choose), False)
        # Where an inexact condition fails, the statement has a value, but `found` need not be that value.
        return negate(found) if self.reading.inexact == before else any_of((failure, negate(found)))

    def instance(self, claim: Node, values: Mapping[str, Value]) -> Truth:
        """Of a true `forall`. Its points may be sets here, if it reads both ways: it then looks into no point.

        For such a statement it makes no difference if finitely many sets are replaced by different integers.
        """
        forall, first = Quantified.of(claim, len(claim.args) - 1, {}), claim.args[0]
        domain, value = self.reading.value(first.args[0], {}, Conditions()), values.get(first.name)
        shift = value.depth - domain.depth if isinstance(domain, FiniteSets) and isinstance(value, SetTerm) else 0
        require(shift >= 0, "points and sets are mixed up")
        if shift:
            at_integers = partial(forall.holds, self.reading, lambda name, of: [self.reading.fresh(f"${name}", of)])
            require(self.reading.exactly(at_integers, None)[0] is not None, "a lemma cannot be read at integer points")
        return self.no_counterexample(forall, values, shift)


@dataclass(frozen=True)
class OfLaw:
    law: str
    values: Named[TermName]

    def formula(self, at: Grounding) -> Truth:
        require(self.law in SET_LAWS, "there is no such law")
        return at.instance(parsed_law(SET_LAWS[self.law]), at.values(self.values))


@dataclass(frozen=True)
class OfLemma:
    lemma: Earlier
    values: Named[TermName]
    part: int = 0

    def formula(self, at: Grounding) -> Truth:
        parts = universal_parts(at.context.proved(self.lemma).claim)
        require(0 <= self.part < len(parts), "the earlier claim has no such `forall`")
        return at.instance(parts[self.part], at.values(self.values))


@dataclass(frozen=True)
class OfSmaller:
    """The induction hypothesis: no binding of a smaller measure, which is not negative, decides the goal."""

    smaller: Named[TermName]

    def formula(self, at: Grounding) -> Truth:
        if (measure := at.measure) is None:
            raise Rejected("the induction hypothesis needs a measure")
        require(at.covers, "for an induction, it must be known where each domain has a value")
        values = at.values(self.smaller)
        require(
            values.keys() == at.env.keys() >= {binder.name for binder in at.goal.binders}, "a variable has no value"
        )
        for name, constant in at.env.items():
            if isinstance(constant, SetTerm) and not constant.is_system:
                values[name] = as_term(values[name], constant.depth)  # the measure must not see a system's ground set
        wd = Conditions()
        own, other = (at.reading.value(measure, dict(at.goal.env) | env, wd) for env in (at.env, values))
        require(wd.failure is False, "the measure may have no value")
        falls = all_of((at_most(0, as_integer(other)), less(other, as_integer(own))))
        return implies(falls, at.no_counterexample(at.goal, values))


@dataclass(frozen=True)
class NamedExample:
    """If something exists, give it a new name."""

    example: str
    tag: int

    def formula(self, at: Grounding) -> Truth:
        statement = at.reading.statements[atom := at.statement(self.example)]
        item, inside = at.constant(f"w${self.tag}", statement.domain)
        return implies(atom, all_of((inside, statement.holds(item))))


@dataclass(frozen=True)
class SpecialCase:
    """If this item has the property, then some item has. For a membership or an equation, it puts equals for equals."""

    statement: str
    item: TermName

    def formula(self, at: Grounding) -> Truth:
        statement = at.reading.statements[atom := at.statement(self.statement)]
        item = _as_item(at.value(self.item), statement.domain)
        inside = at.reading.contains(statement.domain, item)
        if isinstance(statement.domain, Systems):  # for a negative n, `1..n` is a set but has not n points
            inside = all_of((inside, *(at_most(0, n) for n in statement.domain.parts())))
        if isinstance(statement.domain, Reals):  # with an end that has no value, comparisons need not agree
            inside = all_of((inside, has_value(tuple(statement.domain.parts()))))
        return implies(all_of((inside, statement.holds(item))), atom)


@dataclass(frozen=True)
class ImageSize:
    """`set(a in X, b in Y: ...)` has no more items than there are bindings.

    With one variable and no `where` it has as many, unless two different items have one image.
    """

    image: str

    def formula(self, at: Grounding) -> Truth:
        reading, term = at.reading, at.value(self.image)
        if not isinstance(term, SetTerm) or (image := reading.unfolded(term)).head != "image":
            raise Rejected("a set is not an image")
        node, env = reading.images[image]
        *binders, body = node.args
        names = {binder.name for binder in binders}
        require(all(names.isdisjoint(b.args[0].free) for b in binders[1:]), "one domain depends on another")
        domains = [reading.value(binder.args[0], env, Conditions()) for binder in binders]
        sizes: list[Term] = [reading.size(as_term(domain)) for domain in domains]
        size, bindings = reading.size(term), prod(sizes)
        if len(binders) > 1 or binders[0].args[1:]:
            return at_most(size, bindings)

        def mapped(item: Value) -> tuple[Value, Truth]:
            return reading.exactly(partial(reading.value, body, env | {binders[0].name: item}), item)

        def is_lost(a: Value) -> Truth:
            def collides(b: Value) -> Truth:
                return all_of((negate(reading.same(a, b)), reading.same(mapped(a)[0], mapped(b)[0])))

            return any_of((mapped(a)[1], reading.some(as_term(domains[0]), ("collides", image, a), collides)))

        lost = reading.some(as_term(domains[0]), ("is lost", image), is_lost)
        return all_of((at_most(size, bindings), any_of((at_most(bindings, size), lost))))


SetPremise: TypeAlias = OfLaw | OfLemma | OfSmaller | NamedExample | SpecialCase | ImageSize


@dataclass(frozen=True, eq=False)
class GroundFormula(Exists):
    """A formula with no quantifiers."""

    sort = "ground"
    formula: Truth

    @staticmethod
    def of(at: Grounding, premises: Iterable[SetPremise]) -> GroundFormula:
        formulas = [at.root]
        for premise in premises:
            formulas.append(premise.formula(at))
            at.declare(formulas[-1])
        return GroundFormula(all_of(formulas))

    @property
    def parts(self) -> tuple[Value, ...]:
        return ()

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        return self.formula


@dataclass(frozen=True)
class BySets(Step):
    """Nothing exists that the statement asks for, among finite sets and systems of any size.

    If something did, the constants would have values that make the statement and each premise true, an example taking
    its value when it is named. The argument refutes their conjunction.
    """

    rule = "sets"
    about: About
    premises: tuple[SetPremise, ...]
    argument: Argument
    measure: str | None = None
    """For an induction: an integer, as a term in the statement's variables."""

    def check(self, context: Context) -> list[Fact]:
        if not isinstance(goal := context.to_refute(self.about), Quantified):
            raise Rejected("this step should be about a quantifier")
        with unestimated():
            ground = GroundFormula.of(Grounding(context, goal, self.measure), self.premises)
        self.argument.refute(context, ground)
        return goal.refuted()
