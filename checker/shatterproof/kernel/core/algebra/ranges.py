"""Interval arithmetic: bounds on all the values that a term takes where it is defined.

An end is a rational, an infinity, or an exact Arb number. Each operation on ends gives a rational or an Arb ball that
holds the true result, and a ball is then rounded outwards. Arb comparisons are only ever made between exact numbers.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeAlias

from flint import arb, ctx, fmpq

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import (
    INF,
    Extended,
    Rational,
    bits,
    floor,
    is_extended,
    is_infinite,
    is_rational,
    normal,
    ratio,
)
from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, terms_of
from shatterproof.kernel.core.algebra.reals import index_of

End: TypeAlias = int | fmpq | float | arb
Range = tuple[End, End]
EVERYTHING: Range = (-INF, INF)
PRECISIONS = (80, 400, 2000, 10_000, 50_000)
"""In bits, and fixed by the certificate format. Each is tried if those before it leave a constant's sign open."""


def enclose(term: Term, precision: int) -> Range:
    with ctx.workprec(precision):
        return _enclose(term, {})


def rational_bounds(number: Term | Extended) -> tuple[Extended, Extended]:
    """Bounds that are rational or infinite, and exact for a number that is."""
    if is_extended(number):
        return number, number
    low, high = map(exact, enclose(number, PRECISIONS[0]))
    return -INF if low is None else low, INF if high is None else high


def sign(end: End) -> int:
    return int(end > 0) - int(end < 0)


def exact(end: End) -> Rational | None:
    """The end as a rational, or None if it is infinite or would take too many digits."""
    if not isinstance(end, arb):
        return end if is_rational(end) else None
    mantissa, exponent = end.man_exp()
    return normal(fmpq(2) ** int(exponent) * mantissa) if abs(exponent) < 1_000_000 else None


def _hull(results: Iterable[End]) -> Range:
    """Bounds on all the results."""
    finite: list[End] = []
    infinite: list[End] = []
    for result in results:
        (infinite if type(result) is float else finite).append(result)
    if arb not in map(type, finite):
        low, high = min(finite, default=INF), max(finite, default=-INF)
    elif all(map(arb.is_finite, balls := list(map(arb, finite)))):
        low, high = min(map(arb.lower, balls)), max(map(arb.upper, balls))
    else:
        return EVERYTHING
    return -INF if -INF in infinite else low, INF if INF in infinite else high


def _times(a: End, b: End) -> End:
    if is_infinite(a) or is_infinite(b):
        return sign(a) * sign(b) * INF if sign(a) * sign(b) else 0
    return a * b


def _product(left: Range, right: Range) -> Range:
    ends = left[:1] if left[0] is left[1] else left
    return _hull([_times(a, b) for a in ends for b in right])


def _power(base: Range, times: int) -> Range:
    if times == 1:
        return base
    ends = [arb(end) if is_rational(end) and bits(end) * times > 100_000 else end for end in base]
    results = [end**times if not isinstance(end, arb) or end != 0 else 0 for end in ends]
    return _hull([*results, 0] if sign(base[0]) * sign(base[1]) < 0 else results)


def _enclose(term: Term, known: dict[Symbol, Range]) -> Range:
    low: End = 0
    high: End = 0
    for monomial, c in sorted(terms_of(term).items()):
        tick()
        part: Range = c, c
        for symbol, times in Counter(monomial).items():
            if symbol not in known:
                elementary = symbol.function and not symbol.operator
                known[symbol] = _function(symbol, known) if elementary else (symbol.low, symbol.high)
            part = _product(part, _power(known[symbol], times))
        low = -INF if is_infinite(low) or is_infinite(part[0]) else _hull([low + part[0]])[0]
        high = INF if is_infinite(high) or is_infinite(part[1]) else _hull([high + part[1]])[1]
    return low, high


def _rising(function: Callable[[arb], arb], low: End, high: End, bottom: End) -> Range:
    """For a function that rises from `bottom` to infinity; an infinite `low` stands for the start of its domain."""
    least = bottom if is_infinite(low) else _hull([function(arb(low))])[0]
    return bottom if is_infinite(least) else least, INF if is_infinite(high) else _hull([function(arb(high))])[1]


def _function(symbol: Symbol, known: dict[Symbol, Range]) -> Range:
    if symbol.function == "pi":
        return _hull([arb.pi()])
    (low, high), *others = (_enclose(arg, known) for arg in symbol.args)
    match symbol.function:
        case "exp":
            return _rising(arb.exp, low, high, 0)
        case "ln" if sign(high) > 0:
            return _rising(arb.log, low if sign(low) > 0 else -INF, high, -INF)
        case "root" if sign(high) > 0:
            return _rising(lambda x: x ** arb(ratio(1, index_of(symbol))), low if sign(low) > 0 else -INF, high, 0)
        case "inverse" if sign(low) * sign(high) >= 0 and (side := sign(low) + sign(high)):  # of one sign
            return _hull(0 if is_infinite(end) else fmpq(1) / end if sign(end) else side * INF for end in (low, high))
        case "sin":
            return (-1, 1) if is_infinite(low) or is_infinite(high) else _sine(low, high)
        case "fraction":
            first, last = exact(low), exact(high)
            if first is None or last is None or floor(first) != floor(last):
                return 0, 1
            return normal(first - floor(first)), normal(last - floor(first))
        case "factorial":
            return _rising(lambda x: (x + 1).gamma(), _greater(low, 1, 0), _greater(high, 1, 1), 1)
        case "max":
            return _greater(low, others[0][0], 0), _greater(high, others[0][1], 1)
        case "product":
            return _product((low, high), others[0])
    return EVERYTHING


def _greater(a: End, b: End, side: int) -> End:
    """max(a, b), rounded down (side 0) or up (side 1)."""
    if is_infinite(a) or is_infinite(b):
        infinity, other = (a, b) if is_infinite(a) else (b, a)
        return infinity if infinity > 0 else other
    if is_rational(a) and is_rational(b):
        return max(a, b)
    return max(_hull([arb(end)])[side] for end in (a, b))


def _sine(low: End, high: End) -> Range:
    """Between its values at the ends, unless a turning point may lie between them."""
    ball = arb(low).union(arb(high))
    if not ball.cos().contains(0):
        return _hull([arb(low).sin(), arb(high).sin()])
    least, most = _hull([ball.sin()])
    return least if least > -1 else -1, most if most < 1 else 1
