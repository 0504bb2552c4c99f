"""The lemma that ties the values of a strictly increasing function to its arguments."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Truth, all_of, iff, implies
from shatterproof.kernel.core.rules.arguments import Lemma, Replay
from shatterproof.kernel.core.rules.step import Polynomial
from shatterproof.kernel.core.signs.atoms import sign_atoms, sign_of
from shatterproof.kernel.core.values.comparison import is_defined, less


@dataclass(frozen=True)
class Monotone(Lemma):
    """For the two terms u and v, f(u) - f(v) has the sign of u - v. The `function` f is `exp`, `ln` or an odd `power`.

    Each rises strictly where it has a value: `ln` on the positive numbers, and the others on the whole line. The lemma
    says nothing unless u and v both have values and lie there, and so never speaks of a term that has none.
    Of `exp` it also says that both values are positive.
    """

    monotone: tuple[Polynomial, Polynomial]
    function: str
    exponent: int = 1

    def apply(self, to: Replay) -> Truth:
        u, v = map(to.term, self.monotone)
        return to.problem.assume(monotonicity(u, v, self.function, self.exponent))


MonotoneLemma: TypeAlias = Monotone


def monotonicity(u: Term, v: Term, function: str, exponent: int = 1) -> Truth:
    """What `Monotone` asserts."""
    guards, positive = [is_defined(u), is_defined(v)], []
    if function == "power":
        require(exponent > 0 and exponent % 2 == 1, "the exponent is not odd and positive")
        values = [reals.power(u, exponent), reals.power(v, exponent)]
    elif function == "exp" and exponent == 1:
        values = [reals.exp(u), reals.exp(v)]
        positive = [sign_atoms(value)[0] for value in values]
    else:
        require(function == "ln" and exponent == 1, "the function is not known to be monotone")
        guards += [less(0, u), less(0, v)]
        require(False not in guards, "an argument lies where the function has no value")
        values = [reals.ln(u), reals.ln(v)]
    # Identities speak of a term's own atoms, and statements of its sign once denominators and maxima are gone.
    rise, run = values[0] - values[1], sign_of(u - v)
    alike = (iff(*sides) for sign in (sign_atoms(rise), sign_of(rise)) for sides in zip(sign, run, strict=True))
    return implies(all_of(guards), all_of((*positive, *alike)))
