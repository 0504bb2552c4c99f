"""Inferences about the sign of a term that hold at each point by itself.

Each takes the term, what the inference is applied at, and `signs_of`, which gives the signs of other terms.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeAlias

from shatterproof.kernel.core.algebra import ranges, reals
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, coefficients, linear_in, total
from shatterproof.kernel.core.evaluator.knowledge import Curves
from shatterproof.kernel.core.signs.possible import ANY, BOTH, NEGATIVE, POSITIVE, Interior, Signs, between, interior
from shatterproof.kernel.theories.analysis.factors import factorised, is_quick_to_factor

SignsOf: TypeAlias = Callable[[Term], Signs]


def strictly_between(least: int, most: int) -> Signs:
    """The signs of the numbers that lie strictly between two numbers with these signs."""
    return between(least or 1, most or -1)


def product_signs(factors: Iterable[tuple[Signs, int]]) -> Signs:
    """Of factors with these signs, each to a power."""
    result = POSITIVE
    for signs, exponent in factors:
        result = frozenset(a * b**exponent for a in result for b in signs)
    return result


def termwise(term: Poly, signs_of: SignsOf) -> Signs:
    """Terms that all have one sign add up to that sign. This sees that exp(-x) > 0 where intervals see >= 0."""
    seen: set[int] = set()
    vanishes = True
    for monomial, c in sorted(term.terms.items()):
        powers = [(_symbol_signs(symbol, signs_of), times) for symbol, times in Counter(monomial).items()]
        signs = product_signs([(POSITIVE if c > 0 else NEGATIVE, 1), *powers])
        seen, vanishes = seen | (signs - {0}), vanishes and 0 in signs
        if seen == BOTH:
            return ANY
    return frozenset(seen | {0} if vanishes else seen)


def _symbol_signs(symbol: Symbol, signs_of: SignsOf) -> Signs:
    match symbol.function:
        case "exp" | "pi" | "factorial":
            return POSITIVE
        case "inverse":
            return signs_of(symbol.args[0]) - {0} or ANY
        case "root":
            return signs_of(symbol.args[0]) - {-1} or ANY
        case "ln":
            return signs_of(symbol.args[0] - 1)
        case "fraction":
            return between(0, 1)
    low, high = ranges.sign(symbol.low), ranges.sign(symbol.high)
    return strictly_between(low, high) if isinstance(symbol, Interior) else between(low, high)


def by_factors(term: Poly, signs_of: SignsOf) -> Signs:
    if not is_quick_to_factor(term):
        return ANY
    constant, parts = factorised(term)
    return product_signs([(signs_of(part), exponent) for part, exponent in [(constant, 1), *parts]])


def by_fraction(term: Poly, symbol: Symbol, signs_of: SignsOf) -> Signs:
    """A fractional part is zero, or lies strictly between 0 and 1."""
    if symbol.function != "fraction":
        return ANY
    zero, more = (signs_of(reals.substitute(term, {symbol: value})) for value in (0, interior(symbol, 0, 1, term)))
    return zero | more


def rewritten(term: Poly, symbol: Symbol, signs_of: SignsOf) -> Term | None:
    """A term of the same sign: without a denominator, or with a rising function applied to each of two sides."""
    if symbol.function == "inverse":
        whole, odd = reals.cleared(term, symbol)
        denominator = signs_of(symbol.term) if odd else POSITIVE
        return whole * min(denominator) if len(denominator) == 1 else None
    if symbol.function not in ("root", "exp", "ln") or (parts := linear_in(term, symbol)) is None:
        return None
    side, inner = max(signs_of(parts[0])) or -1, symbol.args[0]
    factor, other = parts[0] * side, parts[1] * -side  # side * term = factor * symbol - other
    if symbol.function == "ln" and signs_of(factor) == POSITIVE:
        return (inner - reals.exp(reals.multiply(other, reals.inverse(factor)))) * side
    if symbol.function == "exp" and signs_of(factor) == POSITIVE == signs_of(other):
        return (inner + reals.ln(factor) - reals.ln(other)) * side
    if symbol.function == "root" and -1 not in signs_of(factor) and -1 not in signs_of(other):
        index = reals.index_of(symbol)
        return (reals.multiply(reals.power(factor, index), inner) - reals.power(other, index)) * side
    return None


def by_rewriting(term: Poly, symbol: Symbol, signs_of: SignsOf) -> Signs:
    simpler = rewritten(term, symbol, signs_of)
    return ANY if simpler is None else signs_of(simpler)


def by_curves(term: Poly, symbol: Symbol, signs_of: SignsOf) -> Signs:
    """A term that moves one way with a symbol lies between its values on the curves that enclose the symbol.

    It does so if the coefficients of the symbol's powers have one sign; for higher powers, only from 0 upwards.
    """
    parts = {len(monomial): c for monomial, c in coefficients(term, [symbol]).items()}
    is_linear, slope = max(parts) == 1, frozenset().union(*(signs_of(c) for power, c in parts.items() if power))
    if not slope or slope >= BOTH or not (is_linear or ranges.sign(symbol.low) >= 0):
        return ANY

    def on(curve: Term) -> Term:
        return total(reals.multiply(c, reals.power(curve, power)) for power, c in parts.items())

    lines = [[on(c) for c in side if is_linear or -1 not in signs_of(c)] for side in _curves(symbol, signs_of)]
    under, over = lines[::-1] if -1 in slope else lines
    least = max((min(signs_of(bound)) for bound in under), default=-1)
    return between(least, 1 if least == 1 else min((max(signs_of(bound)) for bound in over), default=1))


def _curves(symbol: Symbol, signs_of: SignsOf) -> Curves:
    """For n >= 1, the sum ln n! lies between the integral of ln from 1 to n, and that plus ln n."""
    if symbol.function != "factorial" or -1 in signs_of(symbol.args[0] - 1):
        return symbol.curves
    [n] = symbol.args
    integral = reals.multiply(n, reals.ln(n)) - n + 1
    return (reals.exp(integral),), (reals.exp(integral + reals.ln(n)),)
