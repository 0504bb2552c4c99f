"""Factors of a polynomial in its symbols."""

from flint import fmpq_mpoly_ctx

from shatterproof.kernel.algebra.numbers import Rational, normal
from shatterproof.kernel.algebra.polynomials import Poly, Term, collect, height

_MOST_DEGREE, _MOST_BITS, _MOST_SYMBOLS = 200, 2000, 6


def factorised(term: Poly) -> tuple[Rational, list[tuple[Term, int]]]:
    """A constant, and irreducible polynomials with their exponents, whose product is the term."""
    symbols = sorted(term.symbols)
    ring = fmpq_mpoly_ctx.get(("s", len(symbols)), "lex")
    whole = ring.from_dict({tuple(map(monomial.count, symbols)): c for monomial, c in term.terms.items()})
    constant, parts = whole.factor()
    found: list[tuple[Term, int]] = []
    for part, times in parts:
        monomials = (tuple(s for s, n in zip(symbols, row, strict=True) for _ in range(n)) for row in part.monoms())
        found.append((collect(dict(zip(monomials, part.coeffs(), strict=True))), int(times)))
    return normal(constant), found


def factors(term: Poly) -> list[tuple[Term, int]]:
    """Factors and their exponents, a constant among them; none if it does not split, or is too large to try."""
    degree = max(map(len, term.terms))
    if not 1 < degree <= _MOST_DEGREE or height(term) > _MOST_BITS or len(term.symbols) > _MOST_SYMBOLS:
        return []
    constant, parts = factorised(term)
    return [(constant, 1), *parts] if sum(times for _, times in parts) > 1 else []
