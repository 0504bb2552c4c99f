"""Inferences from calculus. They work on open ranges, where a tie or a singularity at an end does no harm."""

from collections.abc import Mapping

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, Extended, is_rational, ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, spelling, symbols_of, total
from shatterproof.kernel.core.signs.possible import (
    ANY,
    BOTH,
    NEGATIVE,
    POSITIVE,
    Interior,
    Signs,
    at_ends,
    between,
    in_interior,
    interior,
)
from shatterproof.kernel.theories.analysis.derivatives import derivative
from shatterproof.kernel.theories.analysis.rewrites import SignsOf, strictly_between


def by_ends(term: Poly, x: Symbol, signs_of: SignsOf) -> Signs:
    """A variable with bounds is at one of them, or strictly between them."""
    if isinstance(x, Interior):
        return ANY
    signs = signs_of(in_interior(term, x))
    return ANY if signs >= BOTH else signs.union(*map(signs_of, at_ends(term, x).values()))


def by_reciprocal(term: Poly, x: Symbol, signs_of: SignsOf) -> Signs:
    """With 1/t for an x that runs from a positive bound to infinity, which makes the far end one like any other."""
    if not (isinstance(x, Interior) and x.high == INF and is_rational(x.low) and x.low > 0):
        return ANY
    return signs_of(reals.substitute(term, {x: reals.inverse(interior(f"1/{x}", 0, ratio(1, x.low), term))}))


def is_smooth(term: Term, end: Mapping[Symbol, Term], signs_of: SignsOf) -> bool:
    """Whether the term is differentiable for all values of its variables; or, at an `end`, continuous."""
    for symbol in sorted(symbols_of(term)):
        if symbol.function and symbol.variables:
            if symbol.function not in ("exp", "sin", "product", "ln", "root", "inverse"):
                return False
            if not all(is_smooth(arg, end, signs_of) for arg in symbol.args):
                return False
            banned = {"ln": {0, -1}, "root": {-1} if end else {0, -1}, "inverse": {0}}.get(symbol.function)
            if banned and banned & signs_of(reals.substitute(symbol.args[0], end)):
                return False
    return True


def exponents(term: Poly, x: Symbol) -> list[Term]:
    """Those of the exponentials in x that its terms have as factors."""
    found = {total(s.args[0] for s in m if s.function == "exp" and x in s.variables) for m in term.terms}
    return sorted(found, key=spelling)


def by_slope(term: Poly, x: Symbol, exponent: Term, signs_of: SignsOf, of_slope: SignsOf) -> Signs:
    """The mean value theorem: a smooth function that moves one way lies between its limits at the ends.

    The term is first divided by exp(`exponent`), which keeps its sign. `of_slope` is asked about the derivative.
    """
    if not (isinstance(x, Interior) and is_smooth(term, {}, signs_of)):
        return ANY
    scaled = reals.multiply(term, reals.exp(-exponent))

    def limit(end: Extended) -> Signs:
        if is_rational(end) and is_smooth(scaled, {x: end}, signs_of):
            return signs_of(reals.substitute(scaled, {x: end}))
        return ANY

    ends = [limit(x.low), limit(x.high)]
    if set(ends) == {POSITIVE, NEGATIVE} or all(signs >= BOTH for signs in ends):
        return ANY
    slope = of_slope(derivative(scaled, x))
    if slope >= BOTH:
        return ANY
    lower, upper = ends[::-1] if -1 in slope else ends
    return (between if 0 in slope else strictly_between)(min(lower), max(upper))
