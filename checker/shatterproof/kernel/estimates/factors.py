"""Factors of a polynomial in its symbols."""

from flint import fmpq_mpoly_ctx

from shatterproof.kernel.polynomials import Poly, Term, collect, height

_MOST_DEGREE, _MOST_BITS, _MOST_SYMBOLS = 200, 2000, 6


def factors(term: Poly) -> list[tuple[Term, int]]:
    """Factors and their exponents, a constant among them; none if it does not split, or is too large to try."""
    symbols = sorted(term.symbols)
    if not 1 < max(map(len, term.terms)) <= _MOST_DEGREE or height(term) > _MOST_BITS or len(symbols) > _MOST_SYMBOLS:
        return []
    ring = fmpq_mpoly_ctx.get(("s", len(symbols)), "lex")
    whole = ring.from_dict({tuple(map(monomial.count, symbols)): c for monomial, c in term.terms.items()})
    constant, parts = whole.factor()
    if sum(times for _, times in parts) < 2:
        return []
    found: list[tuple[Term, int]] = [(collect({(): constant}), 1)]
    for part, times in parts:
        monomials = (tuple(s for s, n in zip(symbols, row, strict=True) for _ in range(n)) for row in part.monoms())
        found.append((collect(dict(zip(monomials, part.coeffs(), strict=True))), int(times)))
    return found
