"""Arguments from calculus. They work on open ranges, where a tie or a singularity at an end does no harm."""

from collections.abc import Mapping
from contextlib import suppress

from shatterproof.kernel.algebra import ranges, reals
from shatterproof.kernel.algebra.numbers import INF, Extended, is_infinite, ratio
from shatterproof.kernel.algebra.polynomials import Poly, Symbol, Term, symbols_of, terms_of, total, variable
from shatterproof.kernel.errors import Undefined
from shatterproof.kernel.estimates.derivatives import derivative
from shatterproof.kernel.estimates.estimator import (
    ANY,
    BOTH,
    NEGATIVE,
    POSITIVE,
    Estimator,
    Signs,
    between,
    strictly_between,
)


class Inner(Symbol):
    """A real variable that lies strictly between its bounds."""


def inner(name: str, low: Extended, high: Extended) -> Poly:
    symbol = Inner(variable(f"<{name}>", low, high))
    symbol.low, symbol.high = low, high
    return symbol.term


def inside(term: Term, x: Symbol) -> Term:
    """The term for x strictly between its bounds. A negative x is written as minus a positive one."""
    value = -inner(f"-{x}", -x.high, -x.low) if ranges.sign(x.high) <= 0 else inner(x, x.low, x.high)
    return reals.substitute(term, {x: value})


def at_ends(term: Term, x: Symbol) -> dict[Extended, Term]:
    """The term at each finite bound of x, unless it has no value there."""
    values = {}
    for end in (x.low, x.high):
        if not is_infinite(end):
            with suppress(Undefined):
                values[end] = reals.substitute(term, {x: end})
    return values


def turned_over(term: Term, x: Symbol) -> Term:
    """With 1/t for an x that runs from a positive bound to infinity, which makes the far end one like any other."""
    return reals.substitute(term, {x: reals.inverse(inner(f"1/{x}", 0, ratio(1, x.low)))})


def is_smooth(term: Term, end: Mapping[Symbol, Term], signs_of: Estimator) -> bool:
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


def by_slope(term: Term, x: Symbol, signs_of: Estimator, cost: int) -> Signs:
    """The mean value theorem: a smooth function that moves one way lies between its limits at the ends."""
    term = _rescaled(term, x)

    def limit(end: Extended) -> Signs:
        reached = not is_infinite(end) and is_smooth(term, {x: end}, signs_of)
        return signs_of(reals.substitute(term, {x: end})) if reached else ANY

    ends = [limit(x.low), limit(x.high)]
    if set(ends) == {POSITIVE, NEGATIVE} or all(signs >= BOTH for signs in ends):
        return ANY
    slope = signs_of.deeper(cost)(derivative(term, x))
    if slope >= BOTH:
        return ANY
    lower, upper = ends[::-1] if -1 in slope else ends
    return (between if 0 in slope else strictly_between)(min(lower), max(upper))


def is_linear(term: Term) -> bool:
    symbols = ([symbol for symbol in monomial if symbol.variables] for monomial in terms_of(term))
    return all(len(moving) <= 1 and not any(symbol.function for symbol in moving) for moving in symbols)


def _rescaled(term: Term, x: Symbol) -> Term:
    """Divided by an exponential, which keeps the sign: by the slowest, so that derivatives wear its factor out."""
    exponents = {total(s.args[0] for s in m if s.function == "exp" and x in s.variables) for m in terms_of(term)}
    if len(exponents) == 1 or (x.high == INF and all(map(is_linear, exponents))):
        slowest = min(sorted(exponents, key=str), key=lambda exponent: _rate(exponent, x))
        return reals.multiply(term, reals.exp(-slowest))
    return term


def _rate(exponent: Term, x: Symbol) -> float:
    """Only a guide to which exponential to divide by."""
    return float(ranges.enclose(derivative(exponent, x), 53)[0])
