"""A polygon whose sides face inwards or outwards by the sign of one term in the parameters, such as its area.

So it is with a triangle that is given by its vertices, through orientations or barycentric coordinates.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from shatterproof.kernel.api import (
    Poly,
    Term,
    Truth,
    all_of,
    any_of,
    atoms,
    coefficients,
    degree,
    factorised,
    negate,
    polynomial_of,
    replace_atoms,
    sign_atoms,
    total,
)

if TYPE_CHECKING:
    from shatterproof.search.combinations.normal_forms import Renaming

_SHORT = 12
_SIGNS = (1, 0, -1)
_HALFLINES = ({1}, {-1}, {1, 0}, {0, -1})
_Signs = tuple[int, ...]


def signed_area(lines: Sequence[Poly], moving: Sequence[Term]) -> tuple[_Signs, Term] | None:
    """Signs with which the lines add up to a term in the parameters alone, and that term."""
    for signs in product((1, -1), repeat=len(lines)):
        if total(part * sign for part, sign in zip(moving, signs, strict=True)) == 0:
            return signs, total(line * sign for line, sign in zip(lines, signs, strict=True))
    return None


def by_orientation(names: Renaming, member: Truth) -> Truth | None:
    """As an intersection of three halfplanes, with free coefficients."""
    if names.family.dimension != 2 or any(degree(polynomial_of(a), names.point) > 2 for a in atoms(member)):
        return None
    factors = {atom: factorised(polynomial_of(atom)) for atom in atoms(member)}
    every = dict.fromkeys(factor for _, own in factors.values() for factor, _ in own)
    lines = [factor for factor in every if factor.variables & names.point]
    if len(lines) != 3 or any(degree(line, names.point) > 1 for line in lines):
        return None
    weights, area = signed_area(lines, list(map(names.moving, lines))) or ((), 0)
    if not isinstance(area, Poly):
        return None
    scale, unit = area.primitive
    if not set(every) <= {*lines, unit, -unit}:
        return None

    def held(turn: int) -> dict[_Signs, bool]:
        """For each possible choice of signs of the lines, where the area has this sign."""
        found = {}
        for signs in product(_SIGNS, repeat=3):
            terms = {sign * weight for sign, weight in zip(signs, weights, strict=True)} - {0}
            if len(terms) == 2 or sum(terms) == (turn if scale > 0 else -turn):
                known = dict(zip(lines, signs, strict=True)) | {unit: turn, -unit: -turn}
                true = {a: c * prod(known[f] ** k for f, k in own) > 0 for a, (c, own) in factors.items()}
                found[signs] = replace_atoms(member, true.__getitem__) is True
        return found

    def fits(halflines: Sequence[set[int]], table: dict[_Signs, bool]) -> bool:
        return all(all(map(set.__contains__, halflines, signs)) == holds for signs, holds in table.items())

    tables = {turn: held(turn) for turn in _SIGNS}
    left, right = (next((h for h in product(_HALFLINES, repeat=3) if fits(h, tables[t])), None) for t in (1, -1))
    if left is None or right is None or not (any(tables[1].values()) and any(tables[-1].values())) or left == right:
        return None
    may_be_flat = replace_atoms(names.branch.allowed, lambda atom: atom not in sign_atoms(unit) and atom) is not False
    if may_be_flat and not (fits(left, tables[0]) or fits(right, tables[0])):
        return None
    flips = [weight if scale > 0 else -weight for weight in weights]  # so that the sides add up to the area
    sides = [_freed(names, line * flip) * flip for line, flip in zip(lines, flips, strict=True)]
    positive, negative = sign_atoms(names.fresh(unit))
    turn = negate(negative) if fits(left, tables[0]) else positive
    return all_of(
        any_of((all_of((turn, _within(side, one))), all_of((negate(turn), _within(side, other)))))
        for side, one, other in zip(sides, left, right, strict=True)
    )


def by_free_sides(names: Renaming, member: Truth) -> Truth | None:
    """Sides with long coefficients, such as an orientation times the area, get a parameter for each."""
    sides = {atom: polynomial_of(atom) for atom in atoms(member)}
    if len(sides) < 3 or any(len(h.terms) <= _SHORT or degree(h, names.point) != 1 for h in sides.values()):
        return None
    return replace_atoms(member, lambda atom: sign_atoms(_freed(names, sides[atom]))[0])


def _freed(names: Renaming, line: Term) -> Term:
    parts = coefficients(line, names.point)
    slopes = total(names.fresh(parts.get((x,), 0)) * x.term for x in names.family.point)
    return slopes + names.fresh(parts.get((), 0))


def _within(term: Term, halfline: set[int]) -> Truth:
    towards, away = sign_atoms(term * sum(halfline))
    return negate(away) if 0 in halfline else towards
