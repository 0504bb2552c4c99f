"""Factors of a polynomial in its symbols."""

from flint import fmpq_mpoly_ctx

from shatterproof.kernel.core.algebra.numbers import Rational, normal
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, collect, height, spelling

_MOST_DEGREE, _MOST_BITS, _MOST_SYMBOLS = 200, 2000, 6


def is_quick_to_factor(term: Poly) -> bool:
    """FLINT does not look at the clock. These limits are fixed by the certificate format."""
    degree = max(map(len, term.terms))
    return degree <= _MOST_DEGREE and height(term) <= _MOST_BITS and len(term.symbols) <= _MOST_SYMBOLS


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
    return normal(constant), sorted(found, key=lambda factor: spelling(factor[0]))
