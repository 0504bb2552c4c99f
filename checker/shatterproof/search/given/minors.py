"""Identities whose multipliers are determinants, for coefficients that a linear program cannot take."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from shatterproof.kernel.polynomials import Poly, Symbol, coefficients, determinant, symbols_of, total
from shatterproof.search.signs.arguments import Lemma, identity

_MOST_ROWS = 7
_MOST_CHOICES = 40


def eliminations(rows: Sequence[Poly], parameters: Sequence[Symbol]) -> Iterator[Lemma]:
    """Combinations of all the rows in which the parameters cancel."""
    parts = [coefficients(row, parameters) for row in rows]
    monomials = sorted({monomial for part in parts for monomial in part if monomial})
    for columns in islice(combinations(monomials, len(rows) - 1), _MOST_CHOICES) if 0 < len(rows) <= _MOST_ROWS else []:
        matrix = tuple(tuple(part.get(monomial, 0) for monomial in columns) for part in parts)
        minors = [determinant(matrix[:i] + matrix[i + 1 :]) * (-1) ** i for i in range(len(rows))]
        pairs = list(zip(minors, rows, strict=True))
        rest = total(row * minor for minor, row in pairs)
        if any(minor != 0 for minor in minors) and symbols_of(rest).isdisjoint(parameters):
            yield identity([*((1, pair) for pair in pairs), (-1, [rest])])
