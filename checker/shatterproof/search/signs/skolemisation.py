"""Skolemisation of affirmed `realizes` and `hulls_meet` statements, with convexity identities for the witnesses."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, product
from typing import TypeVar

from shatterproof.kernel.api import (
    Blocked,
    Exists,
    Family,
    HullsMeet,
    Literal,
    Realizes,
    Term,
    coefficients,
    coordinates,
    total,
    variables_of,
)
from shatterproof.search.identities import IdentityLemma, adding_up, identity
from shatterproof.search.open_goals import is_goal
from shatterproof.search.prover import Work
from shatterproof.search.signs.decomposition import (
    Expansion,
    Renaming,
    Vector,
    at_point,
    axes_of,
    expansion,
    is_separable,
    member_atoms,
    spelt,
)
from shatterproof.search.signs.dependences import (
    affine_weights,
    cofactors,
    dependence_identities,
    inner_product,
    weighted_identity,
)
from shatterproof.search.signs.fourier_motzkin import FourierMotzkin
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.plane import Plane

G = TypeVar("G", bound=Exists)
_MOST_DEPENDENT_POINTS = 9
_FEW_POINTS = 5


class Skolemiser:
    """Names what a model says exists, and adds the lemmas about it in two stages."""

    def __init__(self, smt: LemmaSolver) -> None:
        self._smt = smt
        self._named: set[Literal] = set()
        self._related: set[Literal] = set()
        self._members: list[tuple[Literal, Realizes]] = []
        self._hulls: list[tuple[Literal, HullsMeet]] = []
        self._conditions = cache(partial(FourierMotzkin, smt))

    def name(self, statements: Sequence[Literal]) -> Work[bool]:
        """True if any was new."""
        new = [statement for statement in statements if statement not in self._named]
        self._named.update(new)
        for statement in new:
            self._smt.witness(statement)
        for hull, meeting in _symbolic(new, HullsMeet):
            self._hulls.append((hull, meeting))
            yield from self._smt.add_all(_of_hulls(meeting, self._smt.witness(hull)))
        for member, goal in _symbolic(new, Realizes):
            self._members.append((member, goal))
            yield from self._add(member, () if self._hulls else _of_dependences(self._smt, goal))
        for (member, goal), (hull, meeting) in product(self._members, self._hulls):
            if member in new or hull in new:
                yield from self._add(member, _of_member_and_hulls(goal, meeting, self._smt.witness(hull)))
        return bool(new)

    def relate(self, statements: Sequence[Literal]) -> Work[bool]:
        """Add the more numerous lemmas, which tie members to the places of their points. True if any was new."""
        before = len(self._smt.lemmas)
        for member, goal in _symbolic([atom for atom in statements if atom not in self._related], Realizes):
            self._related.add(member)
            family, rows = goal.family, _rows(goal)
            if len(rows) <= _FEW_POINTS and is_separable(family):
                mask = sum(1 << rows.index(row) for row in {*map(coordinates, goal.inside)})
                with suppress(Blocked):
                    yield from self._conditions(family, rows).add(mask, Renaming(self._smt.witness(member)))
                _link_orientations(self._smt, rows if family.dimension == 2 else ())
            elif len(rows) <= _FEW_POINTS:
                yield from self._add(member, _of_affine_weights(family, rows))
        return len(self._smt.lemmas) > before

    def _add(self, member: Literal, identities: Iterable[IdentityLemma]) -> Work[None]:
        """Identities with the parameters t1, t2, ..., for this member."""
        return self._smt.add_all(map(Renaming(self._smt.witness(member)).lemma, identities))


def _symbolic(statements: Sequence[Literal], kind: type[G]) -> list[tuple[Literal, G]]:
    return [(atom, goal) for atom in statements if isinstance(goal := atom.meaning, kind) and not is_goal(goal)]


def _rows(goal: Realizes) -> tuple[Vector, ...]:
    return tuple(sorted(map(coordinates, goal.inside + goal.outside), key=spelt))


def _of_dependences(smt: LemmaSolver, goal: Realizes) -> Iterator[IdentityLemma]:
    if len(rows := _rows(goal)) <= _MOST_DEPENDENT_POINTS and not is_separable(goal.family):
        for h in member_atoms(goal.family):
            yield from dependence_identities(smt, goal.family, h, rows)


def _weighted(hull: HullsMeet, weights: Sequence[Term]) -> tuple[list[Vector], list[Term]]:
    """The points, and weights that combine them, and 1, to zero."""
    signed = [weight if i < len(hull.first) else -weight for i, weight in enumerate(weights)]
    return [coordinates(point) for point in hull.first + hull.second], signed


def _of_hulls(hull: HullsMeet, weights: Sequence[Term]) -> Iterator[IdentityLemma]:
    """The weights add up; and the weighted heights of the points over any hyperplane through some of them cancel.

    Points too few to span the space are projected on each choice of enough axes.
    """
    rows, signed = _weighted(hull, weights)
    sides = signed[: len(hull.first)], signed[len(hull.first) :]
    yield from map(adding_up, (*sides, [total(side) for side in sides]))
    size = min(len(rows) - 1, d := len(rows[0]))
    for axes in combinations(range(d), size) if len(rows) <= _FEW_POINTS else ():
        vectors = [(1, *(row[axis] for axis in axes)) for row in rows]
        sums = [inner_product(signed, column) for column in zip(*vectors, strict=True)]
        for face in combinations(vectors, size):
            normal = cofactors(list(zip(*face, strict=True)))
            heights = [
                (1, [weight, inner_product(normal, vector)]) for weight, vector in zip(signed, vectors, strict=True)
            ]
            yield identity([*heights, *((-1, pair) for pair in zip(normal, sums, strict=True))])


def _of_affine_weights(family: Family, rows: Sequence[Vector]) -> Iterator[IdentityLemma]:
    """Convexity, with determinants for weights: of the coordinates, or of the family's own two axes."""
    axes = axes_of(family) or [x.term for x in family.point]
    places = {tuple(at_point(axis, row) for axis in axes): row for row in rows}
    for size in range(2, len(axes) + 3):
        for chosen, weights in affine_weights(list(places), size):
            points = [places[place] for place in chosen]
            yield adding_up(weights)
            yield from _of_weights(family, points, weights, centres=points if size == 3 else ())


def _link_orientations(smt: LemmaSolver, rows: Sequence[Vector]) -> None:
    """If the statement mentions orientations, add the identities that link them to the coordinates."""
    plane = Plane(rows, 0)
    if smt.mentions(plane.orientations.values()):
        for lemma in plane.tie_relations():
            smt.add(lemma, [True])


def _of_member_and_hulls(goal: Realizes, hull: HullsMeet, weights: Sequence[Term]) -> Iterator[IdentityLemma]:
    """The weights by which the hulls meet are an affine dependence among the member's points."""
    if set(hull.first + hull.second) <= set(goal.inside + goal.outside):
        lone = [coordinates(side[0]) for side in (hull.first, hull.second) if len(side) == 1]
        yield from _of_weights(goal.family, *_weighted(hull, weights), lone)


def _of_weights(
    family: Family, rows: Sequence[Vector], weights: list[Term], centres: Sequence[Vector]
) -> Iterator[IdentityLemma]:
    """The weighted sum of an atom loses its affine part. Around each centre, what is left of squares is squares."""
    for h in member_atoms(family):
        parts = coefficients(h, family.point)
        plain = {monomial: c for monomial, c in parts.items() if variables_of(c).isdisjoint(family.point)}
        affine: Expansion = [(c, m[0].term if m else 1) for m, c in plain.items() if len(m) <= 1]
        pairs = expansion(family, h, whole=True) if axes_of(family) else None
        yield weighted_identity(h, pairs or affine, rows, weights)
        squares = {family.point.index(m[0]): c for m, c in plain.items() if len(m) == 2 and m[0] == m[1]}
        if squares and len(squares) + len(affine) == len(parts):
            yield from (_around(centre, squares, rows, weights) for centre in centres)


def _around(centre: Vector, squares: dict[int, Term], rows: Sequence[Vector], weights: Sequence[Term]) -> IdentityLemma:
    weighted = list(zip(weights, rows, strict=True))
    terms: list[tuple[int, list[Term]]] = []
    for j, c in squares.items():
        terms += [(1, [c, w, row[j] - centre[j], row[j] - centre[j]]) for w, row in weighted]
        terms += [(2, [c, centre[j], total(w * row[j] for w, row in weighted)])]
        terms += [(-1, [c, centre[j], centre[j], total(weights)])]
    rest = total(c * w * row[j] * row[j] for j, c in squares.items() for w, row in weighted)
    return identity([*terms, (-1, [rest])])
