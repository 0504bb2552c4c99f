"""What is known, from their form alone, of statements about symbolic points once their witnesses have names."""

from collections.abc import Iterator, Sequence

from shatterproof.kernel.goals import HullsMeet, Realizes
from shatterproof.kernel.polynomials import Poly, Term, coefficients, determinant, total
from shatterproof.kernel.systems import coordinates
from shatterproof.search.signs.arguments import Lemma, identity
from shatterproof.search.signs.dependences import (
    Row,
    at_point,
    dependence_identities,
    is_separable,
    member_atoms,
    weighted_identity,
)
from shatterproof.search.signs.draft import Draft
from shatterproof.search.signs.plane import Plane, axes_of, slopes

_MOST_DEPENDENT_POINTS = 9
_MOST_PLANAR_POINTS = 5
_MOST_CRAMER_POINTS = 5


def _weighted(hull: HullsMeet, weights: Sequence[Term]) -> tuple[list[Row], list[Term]]:
    """The points, and weights that combine them, and 1, to zero."""
    signed = [weight if i < len(hull.first) else -weight for i, weight in enumerate(weights)]
    return [coordinates(point) for point in hull.first + hull.second], signed


def of_hulls(hull: HullsMeet, weights: Sequence[Term]) -> Iterator[Lemma]:
    """The weights add up; and by Cramer's rule, points with such weights are not in general position."""
    rows, signed = _weighted(hull, weights)
    sides = signed[: len(hull.first)], signed[len(hull.first) :]
    for parts in (*sides, [total(side) for side in sides]):
        yield identity([*((1, [part]) for part in parts), (-1, [total(parts)])])
    matrix = [(1, *row) for row in rows]
    if len(matrix) == len(matrix[0]) <= _MOST_CRAMER_POINTS:
        sums = [total(w * x for w, x in zip(signed, column, strict=True)) for column in zip(*matrix, strict=True)]
        for i, weight in enumerate(signed):
            others = matrix[:i] + matrix[i + 1 :]
            minors = (determinant(tuple(row[:j] + row[j + 1 :] for row in others)) for j in range(len(sums)))
            terms = [((-1) ** (i + j), [minor, sums[j]]) for j, minor in enumerate(minors)]
            yield identity([*terms, (-1, [weight, determinant(tuple(matrix))])])


def of_member(draft: Draft, goal: Realizes) -> Iterator[Lemma]:
    """Among the values of the atoms at the points, with the parameters t1, t2, ..."""
    family, rows = goal.family, sorted(map(coordinates, goal.inside + goal.outside), key=repr)
    if is_separable(family):
        return
    axes = axes_of(family) if len(rows) <= _MOST_PLANAR_POINTS else []
    for h in member_atoms(family) if len(rows) <= _MOST_DEPENDENT_POINTS else []:
        yield from dependence_identities(draft, family, h, rows)
        for way in (1, -1) if axes else ():
            plane = Plane([tuple(at_point(axis, row) for axis in axes[::way]) for row in rows], 0)
            values, along = [at_point(h, row) for row in rows], slopes(family, h, axes)[::way]
            yield from (*plane.relations(), *plane.tie_relations(), *plane.of_pairs(values, along))
            yield from (lemma for _, lemma in plane.of_triples(values, along))


def of_member_and_hulls(goal: Realizes, hull: HullsMeet, weights: Sequence[Term]) -> Iterator[Lemma]:
    """The weighted sum of an atom loses its affine part. Around a lone point, what is left of squares is squares."""
    family, (rows, signed) = goal.family, _weighted(hull, weights)
    for h in member_atoms(family) if set(hull.first + hull.second) <= set(goal.inside + goal.outside) else []:
        parts = coefficients(h, family.point)
        affine = [(c, monomial[0].term if monomial else 1) for monomial, c in parts.items() if len(monomial) <= 1]
        yield weighted_identity(h, affine, rows, signed)
        squares = {family.point.index(m[0]): c for m, c in parts.items() if len(m) == 2 and m[0] == m[1]}
        for side in (hull.first, hull.second) if squares and len(squares) + len(affine) == len(parts) else ():
            yield from [_around(coordinates(side[0]), squares, rows, signed)] if len(side) == 1 else []


def _around(centre: Row, squares: dict[int, Term], rows: Sequence[Row], weights: Sequence[Term]) -> Lemma:
    weighted = list(zip(weights, rows, strict=True))
    terms: list[tuple[int, list[Term | Poly]]] = []
    for j, c in squares.items():
        terms += [(1, [c, w, row[j] - centre[j], row[j] - centre[j]]) for w, row in weighted]
        terms += [(2, [c, centre[j], total(w * row[j] for w, row in weighted)])]
        terms += [(-1, [c, centre[j], centre[j], total(weights)])]
    rest = total(c * w * row[j] * row[j] for j, c in squares.items() for w, row in weighted)
    return identity([*terms, (-1, [rest])])
