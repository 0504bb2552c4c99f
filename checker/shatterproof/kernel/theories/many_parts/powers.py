"""Interpolation by any number of powers of the point, as with the polynomials of degree D."""

from dataclasses import dataclass
from itertools import count

from shatterproof.kernel.core.algebra.numbers import Rational, is_rational
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, coefficients, linear_in, variables_of
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.logic.circuit import atoms, negate
from shatterproof.kernel.core.rules.step import Context, Step
from shatterproof.kernel.core.signs.atoms import polynomial_of
from shatterproof.kernel.facts import Fact, VcAtLeast
from shatterproof.kernel.theories.dimension.coordinate_form import INDEX, POWER, FamilyReading
from shatterproof.kernel.theories.dimension.quantities import family_named
from shatterproof.kernel.theories.dimension.reading import reading_of


@dataclass(frozen=True)
class DistinctPowers(Step):
    """On the line, membership is the sign of h, in which m free parameters multiply x^e, x^(e + a), x^(e + 2 a), ...

    Set the other parameters to 0. Then h = g(x) + x^e P(x^a), for a fixed g and any polynomial P of degree below m. At
    the points x = 1, ..., m the numbers x^a are distinct, as a > 0. A product of m - 1 linear factors vanishes at all
    of them but a chosen one. Combinations of these products give P, and so h, any values (Lagrange).
    """

    rule = "powers"
    about: str
    sizes: tuple[str, ...]

    def check(self, context: Context) -> list[Fact]:
        family = family_named(context, self.about, self.sizes)
        return [VcAtLeast(family, number_of_powers(reading_of(family)))]


def number_of_powers(reading: FamilyReading) -> Term:
    """Require such an h: one sum whose exponents rise evenly. A power beside it counts if it extends them downwards."""
    require(len(reading.point) == 1 == len(reading.sums), "this is for one sum on the line")
    free = reading.domain is True and reading.allowed is True and reading.independent
    require(free and reading.running.isdisjoint(reading.point), "the point and the parameters should be free")
    found = list(atoms(reading.member))
    single = len(found) == 1 and reading.member in (found[0], negate(found[0])) and isinstance(found[0].meaning, Poly)
    require(single, "the family is not given by one inequality")
    [x], [(total, summand)] = reading.point, reading.sums.items()
    unknowns = {total, *reading.parameters}
    factors = coefficients(polynomial_of(found[0]), unknowns)
    require(unknowns.isdisjoint(variables_of(factors.pop((), 0))), "a parameter does not enter linearly")
    require(is_rational(factors.pop((total,), None)), "the sum should have a constant factor")
    require(all(len(monomial) == 1 for monomial in factors), "a parameter does not enter linearly")
    beside = {_exponent(factor, x) for factor in factors.values()}
    a, b = _exponents(reading, summand, x)
    return reading.length + next(below for below in count() if b - a * below not in beside)


def _exponent(factor: Term, x: Symbol) -> int:
    """The e of c x^e."""
    match list(coefficients(factor, [x]).items()):
        case [(monomial, c)] if is_rational(c):
            return len(monomial)
    raise Rejected("a parameter should multiply one power of the point")


def _exponents(reading: FamilyReading, summand: Term, x: Symbol) -> tuple[Rational, Rational]:
    """The a and b of c t[i] x^(a i + b), where a > 0."""
    running = reading.running & reading.parameters.keys()
    match list(coefficients(summand, running).items()):
        case [((_,), Poly() as factor)] if [len(monomial) for monomial in factor.terms] == [1]:
            [power] = factor.symbols
            if power.operator == POWER and power.args[0] == x.term:
                a, b = linear_in(power.args[1], INDEX) or (0, 0)
                if is_rational(a) and is_rational(b) and a > 0:
                    return a, b
    raise Rejected("each term of the sum should be a parameter times a higher power of the point")
