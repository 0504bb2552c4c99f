"""Powers of a base of either sign, with an exponent that is an integer by its form."""

from functools import partial, reduce

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import is_infinite, ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, collect, is_whole
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.statements import Env
from shatterproof.kernel.core.logic.circuit import negate
from shatterproof.kernel.core.values.arithmetic import multiply, power
from shatterproof.kernel.core.values.cases import choice, lift
from shatterproof.kernel.core.values.comparison import less, negative
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.language.syntax import Node


class SignedPowers(Evaluator):
    """Gives x^n the value (-1)^n (-x)^n where x < 0. The plain evaluator asks for a base of known sign."""

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        if node.kind in ("fold", "builtin") and node.name == "^" and node.args[1].free:
            return lift(_power, wd, *(self.value(arg, env, wd) for arg in node.args))
        return super().value(node, env, wd)


def _power(wd: Conditions, base: Value, exponent: Value) -> Value:
    if is_infinite(base) or not (isinstance(exponent, Poly) and is_whole(exponent)):
        return power(wd, base, exponent)

    def reflected(wd: Conditions) -> Value:
        return lift(multiply, wd, _alternating(exponent), power(wd, negative(base), exponent))

    below = less(base, 0)
    cases = (partial(power, base=base, exponent=exponent), negate(below)), (reflected, below)
    return choice([(wd.under(applies, compute, 0), applies) for compute, applies in cases])


def _alternating(exponent: Poly) -> Term:
    """(-1)^exponent: the product of (-1)^m = 1 - 4 fraction(m/2) over its monomials m with an odd coefficient."""
    halves = (collect({monomial: ratio(1, 2)}) for monomial, c in exponent.terms.items() if c % 2)
    return reduce(reals.multiply, [1, *(1 - reals.fraction(half) * 4 for half in halves)])
