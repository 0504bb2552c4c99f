"""A linear relaxation for members that are linear in their parameters, under nonlinear conditions on these.

An inequality keeps its meaning when it is multiplied by a condition, which is positive. The products of the conditions
with the parameters may be linearly dependent, and then the rescaled parameters lie in a subspace. For example, normals
that go once round the origin have positive multiples that add up to zero.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np

from shatterproof.kernel.api import Array, Monomial, Term, terms_of
from shatterproof.numerics.floats import as_float
from shatterproof.search.lifting.linearisation import LiftedBranch
from shatterproof.search.nnf import literals_of, signed


class WeightedParts:
    """Each polynomial of the member is a part. Its weight is a condition in which none of its parameters occurs."""

    def __init__(self, lifted: LiftedBranch) -> None:
        self._lifted, parameters = lifted, lifted.branch.parameters
        conditions = [signed(literal) for literal in literals_of(lifted.branch.allowed)]
        self.conditions = _coefficients(conditions, lifted.monomials)
        self._parts = [[i for i, t in enumerate(parameters) if t in p.symbols] for p in lifted.polynomials]
        weights: dict[int, Term] = {}
        for part in self._parts:
            apart = [g for g in conditions if g.symbols.isdisjoint(parameters[i] for i in part)]
            weights |= dict.fromkeys(part, apart[0]) if apart else {}
        products = [weights.get(i, 1) * t.term for i, t in enumerate(parameters)]
        matrix = _coefficients(products, sorted({monomial for each in products for monomial in terms_of(each)}))
        self.basis = np.linalg.svd(matrix)[0][:, : np.linalg.matrix_rank(matrix)]
        """Its columns span the rescaled parameters."""

    def orders(self) -> Iterator[Array]:
        """The parameters as they are, and with those of two parts exchanged, which may well give the same member."""
        yield (same := np.arange(self._lifted.branch.arity))
        for first, second in combinations(self._parts, 2):
            if len(first) == len(second):
                order = same.copy()
                order[first + second] = second + first
                yield order


@lru_cache(maxsize=4)
def weighted_parts(lifted: LiftedBranch) -> WeightedParts | None:
    """None unless the member is homogeneous in its parameters, and the subspace is a proper one."""
    if not lifted.only_condition_nonlinear or lifted.tables[0][:, :, 0].any():
        return None
    parts = WeightedParts(lifted)
    return parts if parts.basis.shape[1] < lifted.branch.arity else None


def _coefficients(terms: Sequence[Term], monomials: Sequence[Monomial]) -> Array:
    return np.clip([[as_float(terms_of(term).get(m, 0)) for m in monomials] for term in terms], -1e100, 1e100)
