"""Linearisation: the lifted parameters of a branch, in which each of its comparisons is linear."""

from functools import lru_cache
from typing import NamedTuple

from flint import fmpq_mat

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.polynomials import Monomial, coefficients, terms_of
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, atoms
from shatterproof.kernel.core.signs.atoms import polynomial_of
from shatterproof.kernel.core.spaces.families import Branch, numbered
from shatterproof.kernel.core.values.comparison import is_defined

MOST_LIFTED = 8


class Lifting(NamedTuple):
    """Each member has a vector u of `dimension` reals, such that `formula` says which points it holds."""

    formula: Truth
    dimension: int
    affine: bool
    """Whether the last coordinate of u is always 1."""
    forms: dict[Literal, dict[Monomial, tuple[int, ...]]]
    """An atom holds where this is positive: the sum over monomials in the point, each times its vector, times u."""


@lru_cache(maxsize=64)
def lifting(branch: Branch, dimension: int) -> Lifting | None:
    """None if the branch has none that is short enough.

    The constraint on the parameters holds for every member, so it may be joined to the formula or left out. It is
    joined where that costs no further coordinate.
    """
    plain, joined = (_lifted(part, dimension) for part in (branch.member, all_of((branch.allowed, branch.member))))
    return joined if plain and joined and joined.dimension == plain.dimension else plain


def _lifted(formula: Truth, dimension: int) -> Lifting | None:
    """The coefficients of the point's monomials are terms in the parameters. u is a basis of their span.

    The basis is in reduced echelon form, so a coefficient's coordinates are its own entries in the pivot columns.
    These are whole, as in any atom. The constant column is last: if it has a pivot, that row is the constant 1.
    """
    tick()
    point = numbered("x", dimension)
    parts = {atom: coefficients(polynomial_of(atom), point) for atom in atoms(formula)}
    rows = [terms_of(term) for part in parts.values() for term in part.values()]
    columns = sorted({monomial for row in rows for monomial in row}, reverse=True)
    if any(not symbol.variables.isdisjoint(point) for monomial in columns for symbol in monomial):
        return None
    if len(rows) * len(columns) > 100_000 or any(is_defined(polynomial_of(atom)) is not True for atom in parts):
        return None
    echelon, rank = fmpq_mat(len(rows), len(columns), [row.get(m, 0) for row in rows for m in columns]).rref()
    if rank > MOST_LIFTED:
        return None
    pivots = [next(m for j, m in enumerate(columns) if echelon[i, j] != 0) for i in range(rank)]
    forms = {
        atom: {power: tuple(int(terms_of(term).get(m, 0)) for m in pivots) for power, term in part.items()}
        for atom, part in parts.items()
    }
    return Lifting(formula, rank, () in pivots, forms)
