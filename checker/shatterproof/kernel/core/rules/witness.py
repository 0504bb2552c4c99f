"""The rules that apply the definition of a statement: to given values, or to all of them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from shatterproof.kernel.core.algebra import ranges
from shatterproof.kernel.core.algebra.numbers import is_extended
from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.binders import Quantified, bindings, is_small
from shatterproof.kernel.core.rules.step import About, Context, Named, Step
from shatterproof.kernel.core.spaces.domains import Subsets, Systems
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import Collection, Set, as_set, entries
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.core.values.parts import is_closed
from shatterproof.kernel.facts import AtLeast, AtMost, Bound, Fact, Witnessed
from shatterproof.language.syntax import QUANTIFIERS


@dataclass(frozen=True)
class Witness(Step):
    """Values that make the statement true; for an extremum, a binding whose term the extremum therefore reaches."""

    rule = "witness"
    about: About
    values: Named[str]

    def check(self, context: Context) -> list[Fact]:
        goal, values = context.statement(self.about), {name: context.term(text) for name, text in self.values}
        if type(goal) is Quantified and goal.node.name not in QUANTIFIERS:
            require(goal.bound is None, "a witness needs no bound")
            return [_reached(context, goal, values)]
        taken: dict[str, Value] = {}

        def choose(name: str, domain: Collection) -> Iterable[Entry]:
            taken.update({name: values[name]} if name in values else {})
            return given(values, name, domain)

        require(goal.holds(context.evaluator, choose, context.wd), "the witness does not do what it should")
        return [Witnessed(goal, taken)]


def given(values: Mapping[str, Value], name: str, domain: Collection) -> Iterable[Entry]:
    """A chooser that takes the given value. A system's points are renamed 1..n, in order."""
    if name not in values:
        require(is_small(domain), f"no value is given for `{name}`")
        return entries(domain)
    value = values[name]
    if isinstance(domain, Systems) and isinstance(value, System):
        value = System(Set(range(1, value.labels.count + 1)), value.members)
    elif isinstance(domain, Subsets | System):
        value = as_set(value)
    return [(value, domain.contains(value))]


def _reached(context: Context, goal: Quantified, values: Mapping[str, Value]) -> Bound:
    evaluator, wd, name, body = context.evaluator, context.wd, goal.node.name, goal.node.args[-1]
    for env, guard, _ in bindings(evaluator, goal.binders, dict(goal.env), partial(given, values), wd):
        require(guard, "the witness is not known to be in range")
        require(name != "least" or evaluator.truth(body, env, wd), "the witness does not meet the condition")
        reached = env[goal.binders[0].name] if name == "least" else evaluator.value(body, env, wd)
        if isinstance(reached, Poly) and is_closed(reached):  # irrational: rounded away from the extremum
            reached = ranges.rational_bounds(reached)[0 if name == "max" else 1]
        if not is_extended(reached):
            raise Rejected("the value at the witness is not an exact number")
        return (AtLeast if name == "max" else AtMost)(goal, reached, {b.name: env[b.name] for b in goal.binders})
    raise Rejected("the witness is not in range")


@dataclass(frozen=True)
class Enumerate(Step):
    """The kernel goes through all the bindings, and none decides the quantifier."""

    rule = "enumerate"
    about: About

    def check(self, context: Context) -> list[Fact]:
        goal = context.to_refute(self.about)
        found = goal.holds(context.evaluator, lambda _, domain: entries(domain), context.wd)
        require(found is False, "not every binding is ruled out")
        return goal.refuted()
