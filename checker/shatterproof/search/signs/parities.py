"""Dudley's argument for symmetric differences, whose members go by the sign of a product of polynomials.

Move each boundary by a small e, so that no point lies on it. The product is then a polynomial in e whose coefficients
lie in one space of functions. A dependence among the points cancels each of these coefficients.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import prod
from typing import TypeVar

from shatterproof.kernel.api import (
    Family,
    Monomial,
    Poly,
    Term,
    atoms,
    coefficients,
    polynomial_of,
    product,
    replace_atoms,
    total,
)
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.prover import Work
from shatterproof.search.signs.decomposition import at_point, echelon, is_separable
from shatterproof.search.signs.labellings import Labellings

T = TypeVar("T")
_MOST_FACTORS = 4
_MOST_TERMS = 200
_MOST_POINTS = 9


@dataclass(frozen=True)
class Parity:
    """A member is decided by the parity of the number of the `factors` that are positive."""

    factors: list[Poly]
    basis: list[tuple[Monomial, Term]]
    """Of the functions of the point in the products of some factors, each with its pivot."""


def parity_in(family: Family, n: int) -> Parity | None:
    """If the family has that form, and n points, or a few, are dependent."""
    if len(family.branches) != 1 or is_separable(family):
        return None
    [branch] = family.branches
    bits = list(atoms(branch.member))
    factors = list(map(polynomial_of, bits))
    if not 1 < len(bits) <= _MOST_FACTORS or prod(len(h.terms) for h in factors) > _MOST_TERMS:
        return None
    odd = {(replace_atoms(branch.member, chosen.__contains__) is True) == len(chosen) % 2 for chosen in _subsets(bits)}
    if len(odd) > 1 or not all(h.plain for h in factors):
        return None
    basis = echelon(
        [f for chosen in _subsets(factors) for f in coefficients(product(chosen), branch.parameters).values()]
    )
    return Parity(factors, basis) if len(basis) < min(n, _MOST_POINTS) else None


def by_parity(parity: Parity, members: Labellings) -> Work[bool]:
    return members.refuted_by(list(_identities(parity, members)))


def _identities(parity: Parity, members: Labellings) -> Iterator[IdentityLemma]:
    """One for each power of e in the product of all the h - e."""
    rows = members.rows[: len(parity.basis) + 1]
    weights = members.smt.multipliers(tuple(tuple(at_point(f, row) for _, f in parity.basis) for row in rows))
    weighted = list(zip(weights, rows, strict=True))
    for size in range(1, len(parity.factors) + 1):
        groups = list(combinations(parity.factors, size))
        parts = coefficients(total(map(product, groups)), members.family.point)
        left = [(1, [w, *(at_point(h, row) for h in group)]) for w, row in weighted for group in groups]
        right = [
            (-1, [parts.get(pivot, 0), total(w * at_point(f, row) for w, row in weighted)]) for pivot, f in parity.basis
        ]
        yield identity([*left, *right])


def _subsets(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))
