"""Derivatives of real terms."""

from collections import Counter

from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, collect, terms_of, total
from shatterproof.kernel.core.algebra.reals import PI, index_of, inverse, multiply, power, sin


def derivative(term: Term, x: Symbol) -> Term:
    """Of a term without `max`, `fraction` and `factorial`."""
    parts = []
    for monomial, c in terms_of(term).items():
        for symbol, times in Counter(monomial).items():
            if x in symbol.variables:
                index = monomial.index(symbol)
                others = collect({monomial[:index] + monomial[index + 1 :]: c * times})
                parts.append(multiply(others, _of_symbol(symbol, x)))
    return total(parts)


def _of_symbol(symbol: Symbol, x: Symbol) -> Term:
    if not symbol.function:
        return 1
    inner = symbol.args[0]
    outer: Term
    match symbol.function:
        case "product":
            return multiply(derivative(inner, x), symbol.args[1]) + multiply(inner, derivative(symbol.args[1], x))
        case "exp":
            outer = symbol.term
        case "ln":
            outer = inverse(inner)
        case "sin":
            outer = sin(inner + PI * ratio(1, 2))
        case "root":
            outer = power(symbol.term, 1 - index_of(symbol)) * ratio(1, index_of(symbol))
        case "inverse":
            outer = -(symbol.term * symbol.term)
        case _:
            raise AssertionError(f"`{symbol.function}` has no derivative")
    return multiply(outer, derivative(inner, x))
