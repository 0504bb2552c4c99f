"""The intermediate value theorem."""

from dataclasses import dataclass, replace
from functools import partial

from shatterproof.kernel.core.algebra.numbers import Rational
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, variable
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.logic.circuit import Truth, atoms, replace_atoms
from shatterproof.kernel.core.rules.step import Binders, Context, Named, Step
from shatterproof.kernel.core.rules.witness import given
from shatterproof.kernel.core.signs.possible import NEGATIVE, POSITIVE, possible_signs
from shatterproof.kernel.facts import AtLeast, AtMost, Fact, Witnessed
from shatterproof.kernel.theories.analysis.slopes import is_smooth


@dataclass(frozen=True)
class SignChange(Step):
    """A term that is continuous from `low` to `high`, with opposite signs there, has a root, which is a witness.

    The statement is evaluated with a symbol for the whole closed segment, and must have a value throughout. What is
    left open must be true wherever the term is zero. That includes the ranges and each `where`.
    """

    rule = "sign_change"
    about: Binders
    variable: str
    low: Rational
    high: Rational
    values: Named[str] = ()
    """Those of the other variables."""

    def check(self, context: Context) -> list[Fact]:
        goal = context.to_refute(self.about)
        assert isinstance(goal, Quantified)
        self.vanishing(context, goal)
        if goal.bound is None:
            return [Witnessed(goal, {})]
        return [(AtLeast if goal.node.name == "max" else AtMost)(replace(goal, bound=None), goal.bound)]

    def vanishing(self, context: Context, goal: Quantified) -> Poly:
        """The term, which is one of those that the statement compares with zero."""
        require(self.variable in (binder.name for binder in goal.binders), "the statement has no such variable")
        require(self.low < self.high, "the segment is empty")
        x = variable(self.variable, self.low, self.high)
        values = {name: context.term(text) for name, text in self.values} | {self.variable: x.term}
        holds = goal.holds(context.evaluator, partial(given, values), context.wd)
        require(context.wd.failure is False, "the statement may be undefined on the segment")
        for term in (atom.meaning for atom in atoms(holds)):
            if isinstance(term, Poly) and term.variables == {x} and where_zero(holds, term) is True:
                require(is_smooth(term, {x: x.term}, possible_signs), "the term may not be continuous on the segment")
                require(_changes_sign(term, x, self.low, self.high), "the term does not change sign")
                return term
        raise Rejected("no root is shown to make the statement true")


def where_zero(formula: Truth, term: Poly) -> Truth:
    """What a formula over sign atoms comes to where the term of one of them is zero."""
    return replace_atoms(formula, lambda atom: atom.meaning not in (term, -term) and atom)


def _changes_sign(term: Poly, x: Symbol, *ends: Rational) -> bool:
    return {possible_signs(substitute(term, {x: end})) for end in ends} == {POSITIVE, NEGATIVE}
