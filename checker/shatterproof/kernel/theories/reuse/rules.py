"""The rules by which a proof builds on earlier claims. Each carries their certificates, which are checked anew."""

from dataclasses import dataclass

from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import About, Context, Earlier, Named, Step
from shatterproof.kernel.facts import Fact
from shatterproof.kernel.theories.reuse.instances import WithInstances, universal_parts
from shatterproof.language.syntax import Node


@dataclass(frozen=True)
class Lend(Step):
    """All that the steps of an earlier proof have shown.

    Facts are about content and never about names, so they serve here only where the definitions mean the same.
    """

    rule = "by"
    earlier: Earlier

    def check(self, context: Context) -> list[Fact]:
        return list(context.proved(self.earlier).facts)


@dataclass(frozen=True)
class Instance:
    earlier: Earlier
    values: Named[str]
    """For its variables: terms in those of the statement at hand."""
    part: int = 0
    """Picks among the `forall`s of a conjunction."""

    def read(self, context: Context, variables: list[str]) -> tuple[Node, dict[str, Node]]:
        parts = universal_parts(context.proved(self.earlier).claim)
        require(0 <= self.part < len(parts), "the earlier claim has no such `forall`")
        return parts[self.part], {name: context.parse(text, tuple(variables)) for name, text in self.values}


@dataclass(frozen=True)
class ByInstances(Step):
    """Nothing exists that the statement asks for, given what earlier claims say at terms in its variables."""

    rule = "instances"
    about: About
    instances: tuple[Instance, ...]
    argument: Argument

    def check(self, context: Context) -> list[Fact]:
        if not isinstance(goal := context.to_refute(self.about), Quantified):
            raise Rejected("this step should be about a quantifier")
        variables = [*dict(goal.env), *(binder.name for binder in goal.binders)]
        instances = [instance.read(context, variables) for instance in self.instances]
        self.argument.refute(context, WithInstances(goal, instances))
        return goal.refuted()
