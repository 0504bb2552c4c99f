"""Where a family with symbolic sizes has a value, what its `vc` is, and how a step names it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import Operator
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, conjuncts, negate
from shatterproof.kernel.core.rules.step import Context, expect
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily, size_symbol
from shatterproof.kernel.core.values.cases import choice
from shatterproof.kernel.core.values.comparison import less
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.facts import VcAtLeast, VcAtMost, VcBound
from shatterproof.kernel.theories.dimension.reading import reading_of
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.syntax import Definition


@builtin("<defined>(F)")
def _defined(_: Conditions, family: SymbolicFamily) -> Truth:
    """A condition on the sizes under which a `family` definition has a value. The evaluator asks it of each."""
    return instance(reading_of(family.general).defined, family.instance)


def family_named(context: Context, about: str, sizes: Sequence[str]) -> SymbolicFamily:
    """The general family that a step is about: a term in which the variables `sizes` stand for its sizes, in order."""
    env: dict[str, Value] = {name: size_symbol(number).term for number, name in enumerate(sizes, 1)}
    family = expect(context.evaluator.value(context.parse(about, tuple(env)), env, Conditions()), SymbolicFamily)
    require(family == family.general, "each size of the family should be a variable of its own, in order")
    context.subject = (family,)
    return family


@dataclass(frozen=True)
class FamilyFunction(Operator):
    """A function of the sizes of one family, and perhaps of more arguments."""

    quantity: str = ""
    family: str = ""
    """With n1, n2, ... for the sizes."""

    @staticmethod
    def of(quantity: str, family: SymbolicFamily, low: int) -> "FamilyFunction":
        return FamilyFunction(f"{quantity}_{family.general.digest}", low, INF, True, quantity, family.general.term)

    def written(self, args: Sequence[str], prefix: str) -> str:
        text, rest = self.family.replace(QUALIFIER, prefix), []
        for number, arg in enumerate(args, 1):
            rest += [] if size_symbol(number) in self.family else [arg]
            text = text.replace(size_symbol(number), arg)
        return f"{prefix}{self.quantity}({', '.join((text, *rest))})"


def vc_of(facts: Knowledge, family: SymbolicFamily) -> Value:
    """An unknown function of the sizes, or infinity. Each fact puts its bound in place of a value that passes it.

    That changes nothing where the family is defined, since the true value passes no bound.
    """
    general = family.general
    if general.maker == "complements":  # a set is shattered by a family just if it is by the complements
        return vc_of(facts, expect(family.args[0], SymbolicFamily))
    lower, upper = facts.every(VcAtLeast, general), facts.every(VcAtMost, general)
    defined = conjuncts(reading_of(general).defined) if isinstance(general.maker, Definition) else set()

    def applies(fact: VcBound) -> Truth:
        return fact.when in defined or instance(fact.when, family.instance)

    at_sizes = partial(substitute, values=family.instance)
    infinite = less(0, FamilyFunction.of("infinite_vc", family, 0)(*family.sizes))
    value = choice([(FamilyFunction.of("vc", family, -1)(*family.sizes), negate(infinite)), (INF, infinite)])
    for fact in (*upper, *lower):
        bound = at_sizes(fact.bound)
        passes = less(bound, value) if isinstance(fact, VcAtMost) else less(value, bound)
        met = [other for other in upper if isinstance(fact, VcAtLeast) and other.bound == fact.bound]
        replaced = all_of((applies(fact), any_of((passes, *map(applies, met)))))
        value = choice([(bound, replaced), (value, negate(replaced))])
    return value
