"""No three points are shattered by convex parts of lines, such as segments and rays, in any dimension.

A member that holds all three makes them collinear, and then one that holds the outer two holds the middle one.
"""

from collections.abc import Iterator

from shatterproof.kernel.api import (
    Family,
    Poly,
    Term,
    atoms,
    coefficients,
    degree,
    polynomial_of,
    power,
    total,
)
from shatterproof.search.identities import IdentityLemma, identity
from shatterproof.search.prover import Work
from shatterproof.search.signs.decomposition import at_point, member_atoms
from shatterproof.search.signs.dependences import cofactors
from shatterproof.search.signs.labellings import Labellings
from shatterproof.search.signs.real_arithmetic import factors_of

OUTER_AND_ALL = 0b101, 0b111
_MOST_POLYNOMIALS = 60
_MOST_AXES = 8


def may_lie_on_lines(family: Family) -> bool:
    """Whether each atom is affine in the point, and one of them may be part of an equation."""
    polynomials = member_atoms(family)
    if not 2 <= family.dimension <= _MOST_AXES or len(polynomials) > _MOST_POLYNOMIALS:
        return False
    if not all(h.plain and degree(h, family.point) <= 1 for h in polynomials):
        return False
    used = set(atoms(*(branch.member for branch in family.branches)))
    return any(atom.rival in used and degree(polynomial_of(atom), family.point) for atom in used)


def by_collinearity(members: Labellings) -> Work[bool]:
    """The points are sorted strictly along a direction."""
    identities = [lemma for h in member_atoms(members.family) for lemma in _identities(members, h)]
    return members.refuted_by(identities)


def _identities(members: Labellings, h: Poly) -> Iterator[IdentityLemma]:
    """Weights that cancel 1 and one direction leave of h its slopes times the signed areas of the projections."""
    assert members.slope is not None
    rows, point = members.rows, members.family.point
    parts, axes = coefficients(h, point), range(len(point))
    slopes = {j: factors_of(parts[x,]) for j, x in enumerate(point) if (x,) in parts}
    along = [cofactors([(1, row[i]) for row in rows]) for i in axes]
    areas = [[total(w * row[j] for w, row in zip(weights, rows, strict=True)) for j in axes] for weights in along]
    directions: list[dict[int, Term]] = [{i: 1} for i in axes]
    for direction in [*directions, {i: power(members.slope, i) for i in axes}] if slopes else ():
        weights = [total(along[i][k] * c for i, c in direction.items()) for k in range(len(rows))]
        left = [(1, [w, at_point(h, row)]) for w, row in zip(weights, rows, strict=True)]
        right = [(-s, [*f, c, areas[i][j]]) for j, (s, f) in slopes.items() for i, c in direction.items()]
        yield identity([*left, *right])
