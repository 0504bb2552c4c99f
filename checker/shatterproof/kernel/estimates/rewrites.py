"""Arguments that get rid of one symbol, and hold at each point by itself."""

from collections.abc import Iterator

from shatterproof.kernel.algebra import reals
from shatterproof.kernel.algebra.polynomials import Poly, Symbol, Term, coefficients, symbols_of, total
from shatterproof.kernel.estimates.estimator import BOTH, POSITIVE, Estimator, Signs, between


def line(term: Term, symbol: Symbol) -> tuple[Term, Term] | None:
    """(a, b) with term = a * symbol + b, if no higher power of the symbol occurs."""
    parts = coefficients(term, [symbol])
    return (parts[symbol,], parts.get((), 0)) if set(parts) <= {(), (symbol,)} else None


def cleared(term: Term, inverse: Symbol) -> tuple[Term, bool]:
    """The term times the power of the denominator that removes it, and whether that power is odd."""
    parts = coefficients(term, [inverse])
    top = max(map(len, parts))
    return total(reals.multiply(c, reals.power(inverse.args[0], top - len(m))) for m, c in parts.items()), top % 2 == 1


def without(term: Poly, symbol: Symbol, signs_of: Estimator) -> Term | None:
    """A term of the same sign: without a denominator, or with a rising function applied to each of two sides."""
    if symbol.function == "inverse":
        whole, odd = cleared(term, symbol)
        denominator = signs_of(symbol.term) if odd else POSITIVE
        return whole * min(denominator) if len(denominator) == 1 else None
    if symbol.function not in ("root", "exp", "ln") or (parts := line(term, symbol)) is None:
        return None
    side, inner = max(signs_of(parts[0])) or -1, symbol.args[0]
    factor, other = parts[0] * side, parts[1] * -side  # side * term = factor * symbol - other
    if symbol.function == "ln" and signs_of(factor) == POSITIVE:
        return (inner - reals.exp(reals.multiply(other, reals.inverse(factor)))) * side
    if symbol.function == "exp" and signs_of(factor) == POSITIVE == signs_of(other):
        return (inner + reals.ln(factor) - reals.ln(other)) * side
    if symbol.function == "root" and -1 not in signs_of(factor) and -1 not in signs_of(other):
        index = symbol.args[1]
        return (reals.multiply(reals.power(factor, index), inner) - reals.power(other, index)) * side
    return None


def has_curves(symbol: Symbol) -> bool:
    return any(symbol.curves) or symbol.function == "factorial"


def hides_curves(symbol: Symbol) -> bool:
    return any(has_curves(part) or hides_curves(part) for arg in symbol.args for part in symbols_of(arg))


def by_curves(term: Poly, symbol: Symbol, signs_of: Estimator) -> Iterator[Signs]:
    """A term that moves one way with a symbol lies between its values on the curves that enclose the symbol."""
    if (parts := line(term, symbol)) and not (slope := signs_of(parts[0])) >= BOTH:
        lines = [[reals.multiply(parts[0], curve) + parts[1] for curve in side] for side in _curves(symbol, signs_of)]
        under, over = lines[::-1] if -1 in slope else lines
        yield from (between(min(signs_of(bound)), 1) for bound in under)
        yield from (between(-1, max(signs_of(bound))) for bound in over)


def _curves(symbol: Symbol, signs_of: Estimator) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """For n >= 1, the sum ln n! lies between the integral of ln from 1 to n, and that plus ln n."""
    if symbol.function != "factorial" or -1 in signs_of(symbol.args[0] - 1):
        return symbol.curves
    [n] = symbol.args
    integral = reals.multiply(n, reals.ln(n)) - n + 1
    return (reals.exp(integral),), (reals.exp(integral + reals.ln(n)),)
