"""Where a family with symbolic sizes has a value, what its `vc` and `growth` are, and how a step names it."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import Operator, Term
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, conjuncts, negate
from shatterproof.kernel.core.rules.step import Context, expect
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.spaces.symbolic import SymbolicFamily, size_symbol
from shatterproof.kernel.core.values.arithmetic import SAUER
from shatterproof.kernel.core.values.cases import choice
from shatterproof.kernel.core.values.comparison import less
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.facts import SauerBound, VcAtLeast, VcAtMost, VcBound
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
    require(len(sizes) == len(family.sizes), "the step should name each size of the family once")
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


def _bounds(facts: Knowledge, sort: type[VcBound], family: SymbolicFamily) -> list[tuple[Term, Truth]]:
    """Each at the family's sizes, with the truth that it applies where the family is defined."""
    general = family.general
    if general.maker == "complements":  # a set is shattered by a family just if it is by the complements
        return _bounds(facts, sort, expect(family.args[0], SymbolicFamily))
    defined = conjuncts(reading_of(general).defined) if isinstance(general.maker, Definition) else set()
    return [
        (substitute(fact.bound, family.instance), fact.when in defined or instance(fact.when, family.instance))
        for fact in facts.every(sort, general)
    ]


def _unless(condition: Truth, value: Value, otherwise: Value) -> Value:
    return choice([(otherwise, condition), (value, negate(condition))])


def vc_of(facts: Knowledge, family: SymbolicFamily) -> Value:
    """An unknown function of the sizes, or infinity. Each fact puts its bound in place of a value that passes it.

    That changes nothing where the family is defined, since the true value passes no bound.
    """
    if family.maker == "complements":
        return vc_of(facts, expect(family.args[0], SymbolicFamily))
    infinite = less(0, FamilyFunction.of("infinite_vc", family, 0)(*family.sizes))
    value = _unless(infinite, FamilyFunction.of("vc", family, -1)(*family.sizes), INF)
    upper = _bounds(facts, VcAtMost, family)
    for bound, applies in upper:
        value = _unless(all_of((applies, less(bound, value))), value, bound)
    for bound, applies in _bounds(facts, VcAtLeast, family):
        is_exact = any_of(also for other, also in upper if other == bound)
        value = _unless(all_of((applies, any_of((is_exact, less(value, bound))))), value, bound)
    return value


def growth_of(facts: Knowledge, family: SymbolicFamily, n: Term) -> Value:
    """In the same way. If the VC dimension is at most d, the growth is at most B(n, d + 1)."""
    value: Value = FamilyFunction.of("growth", family, 0)(*family.sizes, n)
    for bound, applies in _bounds(facts, VcAtMost, family) if facts.find(SauerBound, None) else ():
        most = SAUER(n, bound)
        value = _unless(all_of((applies, less(most, value))), value, most)
    return value
