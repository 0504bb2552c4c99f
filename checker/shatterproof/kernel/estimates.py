"""The signs that a real term may have, as its variables run through their ranges.

Each argument here gives a set that holds every sign which the term has where it is defined, so the sets intersect.
Which arguments are tried, and for how long, affects only how small the set comes out.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, reduce

from shatterproof.kernel import ranges, reals
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.factors import factors
from shatterproof.kernel.numbers import INF, Extended, is_infinite, ratio
from shatterproof.kernel.polynomials import (
    Poly,
    Symbol,
    Term,
    coefficients,
    symbols_of,
    terms_of,
    total,
    variable,
    variables_of,
)

Signs = frozenset[int]
"""The signs, among -1, 0 and 1, that a term may have."""

ANY, POSITIVE, NEGATIVE = frozenset((-1, 0, 1)), frozenset([1]), frozenset([-1])
BOTH = POSITIVE | NEGATIVE
PRECISIONS = (80, 400, 2000, 10_000, 50_000)
_EFFORT, _COSTLY = 70, 10
"""A step that leads to a simpler term costs 1. One that may lead anywhere is costly."""
_MOST_TERMS, _MOST_VARIABLES = 150, 3


class _Inner(Symbol):
    """A real variable that lies strictly between its bounds."""


@lru_cache(maxsize=16384)
def possible_signs(term: Term, effort: int = _EFFORT) -> Signs:
    """Every sign that the term has for some values of its variables, and as few others as can be shown."""
    tick()
    signs = ANY
    with suppress(Blocked, TooLarge, Undefined):
        for found in _arguments(term, effort):
            signs &= found
            if len(signs) <= 1:
                break
    return signs or ANY


def _arguments(term: Term, effort: int) -> Iterator[Signs]:
    yield _termwise(term, effort)
    variables = sorted(variables_of(term))
    for precision in PRECISIONS[: 1 if variables else None]:
        yield _between(*map(ranges.sign, ranges.enclose(term, precision)))
    if effort <= 0:
        return
    for symbol in sorted(term.symbols):
        if any(_curves(symbol, effort)):
            yield from _by_curves(term, symbol, effort - 1)
        elif symbol.function == "fraction" and symbol.variables and len(variables) <= _MOST_VARIABLES:
            parts = (0, _inner(f"{symbol} {effort}", 0, 1))
            yield frozenset().union(
                *(possible_signs(reals.substitute(term, {symbol: p}), effort - _COSTLY) for p in parts)
            )
            break
        elif symbol.function and _hides_curves(symbol) and (simpler := _without(term, symbol, effort - 1)) is not None:
            yield possible_signs(simpler, effort - _COSTLY)
            break
    if any(any(x.curves) for x in variables):
        return
    if len(variables) > _MOST_VARIABLES or len(term.terms) > _MOST_TERMS:
        return
    elif closed := [x for x in variables if not isinstance(x, _Inner) and (x.low, x.high) != (-INF, INF)]:
        inside = signs_inside(term, closed[0], effort)
        yield ANY if inside >= BOTH else inside.union(*signs_at_ends(term, closed[0], effort).values())
    else:
        yield from _within_bounds(term, variables, effort)


def _within_bounds(term: Poly, variables: list[Symbol], effort: int) -> Iterator[Signs]:
    moving = [symbol for symbol in sorted(term.symbols) if symbol.function and (symbol.variables or not variables)]
    functions = {symbol.function for symbol in moving}
    if variables and len(parts := factors(term)) > 1:
        yield reduce(_times, (_power(possible_signs(part, effort - 1), times) for part, times in parts))
    for symbol in moving:
        if (simpler := _without(term, symbol, effort - 1)) is not None:
            yield possible_signs(simpler, effort - _COSTLY if symbol.function != "inverse" else effort - 1)
            if symbol.function != "exp":
                return
            break
    wears_out = len(variables) == 1 and functions <= {"exp"} and all(_is_linear(symbol.args[0]) for symbol in moving)
    rest = effort - (1 if wears_out else _COSTLY * len(variables) ** 2)
    if variables and _is_defined(term, {}, effort):
        for x in variables:
            if isinstance(x, _Inner):
                yield _by_slope(_rescaled(term, x), x, effort, rest)
                if x.high == INF and x.low > 0 and functions & {"ln", "sin"}:
                    reciprocal = reals.inverse(_inner(f"1/{x}", 0, ratio(1, x.low)))
                    yield possible_signs(reals.substitute(term, {x: reciprocal}), effort - 1)


def _between(least: int, most: int) -> Signs:
    return frozenset(range(least, most + 1))


def _times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def _power(signs: Signs, times: int) -> Signs:
    return frozenset(sign**times for sign in signs)


def _is_linear(term: Term) -> bool:
    symbols = ([symbol for symbol in monomial if symbol.variables] for monomial in terms_of(term))
    return all(len(moving) <= 1 and not any(symbol.function for symbol in moving) for moving in symbols)


def _termwise(term: Term, effort: int) -> Signs:
    """Terms that all have one sign add up to that sign. This sees that exp(-x) > 0 where intervals see >= 0."""
    seen: set[int] = set()
    vanishes = True
    for monomial, c in terms_of(term).items():
        powers = (_power(_symbol_signs(symbol, effort), monomial.count(symbol)) for symbol in set(monomial))
        signs = reduce(_times, powers, POSITIVE if c > 0 else NEGATIVE)
        seen, vanishes = seen | signs - {0}, vanishes and 0 in signs
        if seen == BOTH:
            return ANY
    return frozenset(seen | {0} if vanishes else seen)


def _symbol_signs(symbol: Symbol, effort: int) -> Signs:
    match symbol.function:
        case "exp" | "pi" | "factorial":
            return POSITIVE
        case "inverse" | "root":
            return possible_signs(symbol.args[0], effort) - {0 if symbol.function == "inverse" else -1} or ANY
        case "ln":
            return possible_signs(symbol.args[0] - 1, effort)
        case "fraction":
            return _between(0, 1)
    low, high = ranges.sign(symbol.low), ranges.sign(symbol.high)
    return _between(low or 1, high or -1) if isinstance(symbol, _Inner) else _between(low, high)


def line(term: Term, symbol: Symbol) -> tuple[Term, Term] | None:
    """(a, b) with term = a * symbol + b, if no higher power of the symbol occurs."""
    parts = coefficients(term, [symbol])
    return (parts[symbol,], parts.get((), 0)) if set(parts) <= {(), (symbol,)} else None


def _curves(symbol: Symbol, effort: int) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Terms below a symbol and terms above it. ln n! lies between the integral of ln from 1 to n, and that + ln n."""
    if symbol.function != "factorial" or -1 in possible_signs(symbol.args[0] - 1, effort):
        return symbol.curves
    [n] = symbol.args
    integral = reals.multiply(n, reals.ln(n)) - n + 1
    return (reals.exp(integral),), (reals.exp(integral + reals.ln(n)),)


def _hides_curves(symbol: Symbol) -> bool:
    inner = (part for arg in symbol.args for part in symbols_of(arg))
    return any(any(part.curves) or part.function == "factorial" or _hides_curves(part) for part in inner)


def _by_curves(term: Term, symbol: Symbol, effort: int) -> Iterator[Signs]:
    """A term that moves one way with a symbol lies between its values on the curves."""
    if (parts := line(term, symbol)) and not (slope := possible_signs(parts[0], effort)) >= BOTH:
        lines = [[reals.multiply(parts[0], curve) + parts[1] for curve in side] for side in _curves(symbol, effort)]
        under, over = lines[::-1] if -1 in slope else lines
        yield from (_between(min(possible_signs(bound, effort)), 1) for bound in under)
        yield from (_between(-1, max(possible_signs(bound, effort))) for bound in over)


def _inner(name: str, low: Extended, high: Extended) -> Poly:
    symbol = _Inner(variable(f"<{name}>", low, high))
    symbol.low, symbol.high = low, high
    return symbol.term


def signs_inside(term: Term, x: Symbol, effort: int = _EFFORT) -> Signs:
    """For x strictly between its bounds. A negative x is written as minus a positive one."""
    inner = -_inner(f"-{x}", -x.high, -x.low) if ranges.sign(x.high) <= 0 else _inner(x, x.low, x.high)
    return possible_signs(reals.substitute(term, {x: inner}), effort)


def signs_at_ends(term: Term, x: Symbol, effort: int = _EFFORT) -> dict[Extended, Signs]:
    """At each finite bound of x, unless the term has no value there."""
    signs = {}
    for end in (x.low, x.high):
        if not is_infinite(end):
            with suppress(Undefined):
                signs[end] = possible_signs(reals.substitute(term, {x: end}), effort)
    return signs


def cleared(term: Term, inverse: Symbol) -> tuple[Term, bool]:
    """The term times the power of the denominator that removes it, and whether that power is odd."""
    parts = coefficients(term, [inverse])
    top = max(map(len, parts))
    return total(reals.multiply(c, reals.power(inverse.args[0], top - len(m))) for m, c in parts.items()), top % 2 == 1


def _without(term: Poly, symbol: Symbol, effort: int) -> Term | None:
    """A term of the same sign without a denominator; or with a rising function applied to two sides."""
    if symbol.function == "inverse" and not _has_bare_logarithms(term):
        whole, odd = cleared(term, symbol)
        side = _symbol_signs(symbol, effort) if odd else POSITIVE
        return whole * min(side) if len(side) == 1 else None
    undone = symbol.function in ("root", "exp") or (symbol.function == "ln" and _hides_curves(symbol))
    if not undone or (parts := line(term, symbol)) is None:
        return None
    for side in (1, -1):
        factor, other = parts[0] * side, parts[1] * -side
        if symbol.function == "ln" and possible_signs(factor, effort) == POSITIVE:
            return (symbol.args[0] - reals.exp(reals.multiply(other, reals.inverse(factor)))) * side
        signs = possible_signs(factor, effort) | possible_signs(other, effort)
        if symbol.function == "root" and -1 not in signs:
            radicand, index = symbol.args
            return (reals.multiply(reals.power(factor, index), radicand) - reals.power(other, index)) * side
        if symbol.function == "exp" and signs == POSITIVE and symbol.variables:
            return (symbol.args[0] + reals.ln(factor) - reals.ln(other)) * side
    return None


def _has_bare_logarithms(term: Poly) -> bool:
    """Whether it has logarithms, and one derivative would get rid of them all. Clearing a denominator spoils that."""
    moving = ([symbol for symbol in monomial if symbol.variables] for monomial in term.terms)
    sizes = {len(symbols) for symbols in moving if any(symbol.function == "ln" for symbol in symbols)}
    return sizes == {1}


def _is_defined(term: Term, end: Mapping[Symbol, Term], effort: int) -> bool:
    """Whether the term is differentiable for all values of its variables; or, at an `end`, continuous."""
    for symbol in symbols_of(term):
        if symbol.function and symbol.variables:
            if symbol.function in ("max", "fraction", "factorial"):
                return False
            if not all(_is_defined(arg, end, effort) for arg in symbol.args):
                return False
            banned = {"ln": {0, -1}, "root": {-1} if end else {0, -1}, "inverse": {0}}.get(symbol.function)
            if banned and banned & possible_signs(reals.substitute(symbol.args[0], end), effort):
                return False
    return True


def _by_slope(term: Term, x: Symbol, effort: int, rest: int) -> Signs:
    """The mean value theorem: a function that moves one way lies between its limits at the ends."""
    ends = [
        possible_signs(reals.substitute(term, {x: end}), effort - 1)
        if not is_infinite(end) and _is_defined(term, {x: end}, effort)
        else ANY
        for end in (x.low, x.high)
    ]
    if rest < 0 or set(ends) == {POSITIVE, NEGATIVE} or all(signs >= BOTH for signs in ends):
        return ANY
    slope = possible_signs(reals.derivative(term, x), rest)
    if slope >= BOTH:
        return ANY
    lower, upper = ends[::-1] if -1 in slope else ends
    return _between(min(lower), max(upper)) if 0 in slope else _between(min(lower) or 1, max(upper) or -1)


def _rescaled(term: Term, x: Symbol) -> Term:
    """Divided by an exponential, which keeps the sign: by the slowest, so that derivatives wear its factor out."""
    exponents = {total(s.args[0] for s in m if s.function == "exp" and x in s.variables) for m in terms_of(term)}
    if len(exponents) == 1 or (x.high == INF and all(map(_is_linear, exponents))):
        slowest = min(sorted(exponents, key=str), key=lambda exponent: _rate(exponent, x), default=0)
        return reals.multiply(term, reals.exp(-slowest))
    return term


def _rate(exponent: Term, x: Symbol) -> float:
    """Only a guide to which exponential to divide by."""
    return float(ranges.enclose(reals.derivative(exponent, x), PRECISIONS[0])[0])
