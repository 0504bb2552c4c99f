"""A real term as a quotient of irreducible factors, and the logarithm of such a quotient as a sum."""

from collections import Counter
from functools import lru_cache, reduce

from flint import fmpq

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.algebra.polynomials import (
    Monomial,
    Poly,
    Symbol,
    Term,
    collect,
    degree,
    product,
    symbols_of,
    terms_of,
    total,
    variable,
)
from shatterproof.kernel.core.signs.possible import NEGATIVE, POSITIVE
from shatterproof.kernel.theories.analysis.factors import factorised, is_quick_to_factor
from shatterproof.kernel.theories.analysis.rewrites import SignsOf


@lru_cache(maxsize=4096)
def quotient(term: Term) -> tuple[tuple[Term, int], ...]:
    """Factors with whole exponents, whose product is the term wherever it has a value."""
    powers: Counter[Term] = Counter()
    for factor, times in _factors(term):
        powers[factor] += times
    return tuple((factor, times) for factor, times in powers.items() if times and factor != 1)


def _factors(term: Term) -> list[tuple[Term, int]]:
    if not isinstance(term, Poly):
        return [(term, 1)]
    if inverse := next((symbol for symbol in sorted(term.symbols) if symbol.function == "inverse"), None):
        below = [(factor, -times * degree(term, [inverse])) for factor, times in quotient(inverse.args[0])]
        return [*quotient(reals.cleared(term, inverse)[0]), *below]
    if exponentials := [symbol for symbol in sorted(term.symbols) if symbol.function == "exp"]:
        powers, meanings = _as_powers(exponentials)
        factors = quotient(reals.substitute(term, powers))
        return [(reals.substitute(factor, meanings), times) for factor, times in factors]
    constant, parts = factorised(term) if is_quick_to_factor(term) else (1, [(term, 1)])
    return [(constant, 1), *parts]


def _as_powers(exponentials: list[Symbol]) -> tuple[dict[Symbol, Term], dict[Symbol, Term]]:
    """Each as a product of powers of new variables, as exp(2 h) is the square of exp(h); and what those stand for."""
    exponents = {symbol: terms_of(symbol.args[0]) for symbol in exponentials}
    units: dict[Monomial, fmpq] = {
        monomial: reduce(fmpq.gcd, (fmpq(each.get(monomial, 0)) for each in exponents.values()), fmpq(0))
        for exponent in exponents.values()
        for monomial in exponent
    }
    bases = {monomial: collect({monomial: unit}) for monomial, unit in units.items()}
    names = {monomial: variable(f"<exp {base}>") for monomial, base in bases.items()}
    powers = {
        symbol: product(reals.power(names[m].term, int(c / units[m])) for m, c in exponent.items())
        for symbol, exponent in exponents.items()
    }
    return powers, {names[monomial]: reals.exp(base) for monomial, base in bases.items()}


def expanded(term: Term, signs_of: SignsOf) -> Term:
    """The same number, with ln(a/b) as ln |a| - ln |b|, and roots as exponentials, where the factors keep a sign."""
    moving = [symbol for symbol in sorted(symbols_of(term)) if symbol.variables]
    functions = [symbol for symbol in moving if symbol.function in ("exp", "inverse", "ln", "root")]
    return reals.substitute(term, {symbol: _expanded(symbol, signs_of) for symbol in functions})


def _expanded(symbol: Symbol, signs_of: SignsOf) -> Term:
    inner = expanded(symbol.args[0], signs_of)
    if symbol.function in ("exp", "inverse"):
        return reals.exp(inner) if symbol.function == "exp" else reals.inverse(inner)
    logarithms = []
    for factor, times in quotient(inner):
        if (signs := signs_of(factor)) not in (POSITIVE, NEGATIVE):
            return symbol.term
        logarithms.append(reals.ln(factor * min(signs)) * times)
    whole = total(logarithms)
    return whole if symbol.function == "ln" else reals.exp(whole * ratio(1, reals.index_of(symbol)))
