"""Derivatives of real terms."""

from collections import Counter

from shatterproof.kernel.algebra.numbers import ratio
from shatterproof.kernel.algebra.polynomials import Symbol, Term, collect, terms_of, total
from shatterproof.kernel.algebra.reals import PI, inverse, multiply, power, sin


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
    match symbol.function, *symbol.args:
        case [""]:
            return 1
        case "product", left, right:
            return multiply(derivative(left, x), right) + multiply(left, derivative(right, x))
        case "exp", inner:
            outer = symbol.term
        case "ln", inner:
            outer = inverse(inner)
        case "sin", inner:
            outer = sin(inner + PI * ratio(1, 2))
        case "root", inner, int(index):
            outer = power(symbol.term, 1 - index) * ratio(1, index)
        case "inverse", inner:
            outer = -(symbol.term * symbol.term)
        case _:
            raise AssertionError(f"`{symbol.function}` has no derivative")
    return multiply(outer, derivative(inner, x))
