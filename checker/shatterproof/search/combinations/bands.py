"""A band low <= f <= high, such as a ring, as the one inequality (f - low)(high - f) >= 0, for Dudley's argument."""

from shatterproof.kernel.api import (
    Extended,
    Family,
    Literal,
    all_of,
    coefficients,
    factors_in,
    negate,
    polynomials_of,
    rank,
    sign_atoms,
    span_dimension,
)
from shatterproof.search.cases import by_cases
from shatterproof.search.combinations.inversion import cancelling
from shatterproof.search.nnf import is_comparison, signed
from shatterproof.search.prover import Prover, Work

_MOST_TERMS = 60


def by_a_product(prover: Prover, family: Family, most: Extended) -> Work[bool]:
    """Show that some number of points, at most this, is not shattered."""
    if len(family.branches) != 1:
        return False
    [branch] = family.branches
    parts = factors_in(branch.member)
    sides = [
        p for p in parts if isinstance(p, Literal) and any(h.variables & {*family.point} for h in polynomials_of(p))
    ]
    if len(sides) != 2 or sides[0].positive != sides[1].positive or not all(map(is_comparison, sides)):
        return False
    first, second = map(signed, sides)
    if not all(h.plain and len(h.terms) <= _MOST_TERMS for h in (first, second)):
        return False
    if (factor := cancelling(first, second, family.point)) is None or factor < 0:
        return False
    h, width = first * second, first + second * factor
    m = span_dimension(coefficients(h, branch.parameters).values())
    if rank(m) > rank(most):
        return False
    from shatterproof.search.combinations.bounds import through_a_normal_form
    from shatterproof.search.combinations.features import Part

    def bounding(other: Family) -> Work[bool]:
        yield from ()
        return any(by_cases(prover, other, n, 2**n - 1) for n in (m, m + 1) if rank(n) <= rank(most))

    signs = [above if sides[0].positive else negate(under) for above, under in map(sign_atoms, (h, width))]
    member = all_of((*signs, *(part for part in parts if part not in sides)))
    part = Part(member, tuple(x.term for x in family.point), tuple(t.term for t in branch.parameters))
    return (yield from through_a_normal_form(prover, family, part, bounding))
