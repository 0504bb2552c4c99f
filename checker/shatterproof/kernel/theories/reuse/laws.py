"""Lemmas on function symbols, which the sign atoms take for free variables. None speaks of a term without a value."""

from dataclasses import dataclass
from functools import reduce

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import Term, is_whole, symbols_of, terms_of, total
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, iff, implies, negate
from shatterproof.kernel.core.rules.arguments import Lemma, Replay
from shatterproof.kernel.core.rules.step import Polynomial
from shatterproof.kernel.core.signs.atoms import is_zero, sign_atoms, sign_of
from shatterproof.kernel.core.values.comparison import is_defined


@dataclass(frozen=True)
class TrueSign(Lemma):
    """Where a polynomial's functions have values, it has the sign that the evaluator gives it.

    Sign atoms take functions for free variables. This tells them that exp(x) > 0, or that exp(x) exp(y) = exp(x + y).
    """

    sign_of: Polynomial

    def apply(self, to: Replay) -> Truth:
        return to.problem.assume(true_sign(to.term(self.sign_of)))


def true_sign(term: Term) -> Truth:
    value = total(reduce(reals.multiply, [c, *(s.term for s in m)]) for m, c in terms_of(term).items())
    agree = (
        iff(*pair) for sign in (sign_atoms(value), sign_of(value)) for pair in zip(sign_atoms(term), sign, strict=True)
    )
    return implies(is_defined(term), all_of(agree))


@dataclass(frozen=True)
class Congruence(Lemma):
    """Two applications of one function have equal values where both have one, and their arguments are equal.

    An application's value depends on nothing but the function's name and the values of its arguments.
    """

    congruent: tuple[Polynomial, Polynomial]

    def apply(self, to: Replay) -> Truth:
        return to.problem.assume(congruence(*map(to.term, self.congruent)))


def congruence(left: Term, right: Term) -> Truth:
    first, second = reals.lone_symbol(left), reals.lone_symbol(right)
    alike = first.function == second.function != "" and len(first.args) == len(second.args)
    require(alike, "the terms do not apply one function")
    equal = (is_zero(u - v) for u, v in zip(first.args, second.args, strict=True))
    return implies(all_of((is_defined(left), is_defined(right), *equal)), negate(any_of(sign_atoms(left - right))))


@dataclass(frozen=True)
class Rounding(Lemma):
    """The fractional parts in a term lie in [0, 1). If they make the term an integer, it does not lie in (0, 1).

    A fractional part differs from its argument by an integer. So putting the argument for it, where it stands alone
    with a whole coefficient, changes a term by an integer.
    """

    rounded: Polynomial

    def apply(self, to: Replay) -> Truth:
        return to.problem.assume(rounding(to.term(self.rounded)))


def rounding(term: Term) -> Truth:
    parts = [symbol.term for symbol in sorted(symbols_of(term)) if symbol.function == "fraction"]
    require(len(parts) > 0, "the term has no fractional part")
    facts = [all_of((negate(sign_atoms(part)[1]), sign_atoms(part - 1)[1])) for part in parts]
    if is_whole(unrounded(term)):
        facts.append(negate(all_of((sign_atoms(term)[0], sign_atoms(term - 1)[1]))))
    return implies(is_defined(term), all_of(facts))


def unrounded(term: Term) -> Term:
    """A term that differs from this one by an integer."""
    rounded = {m[0]: c for m, c in terms_of(term).items() if len(m) == 1 and m[0].function == "fraction"}
    changes = ((unrounded(part.args[0]) - part.term) * c for part, c in rounded.items() if type(c) is int)
    return total((term, *changes))
