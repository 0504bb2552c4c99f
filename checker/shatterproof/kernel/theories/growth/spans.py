"""The dimension of a space of functions."""

from collections import Counter
from collections.abc import Iterable

from flint import fmpq_mat

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra.polynomials import Term, terms_of
from shatterproof.kernel.core.values.collections import limit_items


def span_dimension(functions: Iterable[Term]) -> int:
    """Over the rationals, taking different monomials to be independent: so no less than over the reals.

    A function with a monomial of its own is independent of all the others, and needs no row in the matrix.
    """
    every = [terms_of(function) for function in dict.fromkeys(ticking(functions))]
    uses = Counter(monomial for row in every for monomial in row)
    rows = [row for row in every if all(uses[monomial] > 1 for monomial in row)]
    monomials = sorted({monomial for row in rows for monomial in row})
    limit_items(len(rows) * len(monomials))
    rank = fmpq_mat([[row.get(monomial, 0) for monomial in monomials] for row in rows]).rank() if rows else 0
    return len(every) - len(rows) + int(rank)
