"""A polygon whose sides face inwards or outwards by the sign of one term in the parameters, such as its area.

So it is with a triangle that is given by its vertices, through orientations or barycentric coordinates.
"""

from collections.abc import Sequence
from itertools import combinations, product
from math import prod
from operator import mul

from shatterproof.kernel.api import (
    Literal,
    Poly,
    Rational,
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
from shatterproof.search.combinations.renaming import Renaming

_MOST_LINES = 6
_SHORT = 12
_SIGNS = (1, 0, -1)
_HALFLINES = ({1}, {-1}, {1, 0}, {0, -1})
_Signs = tuple[int, ...]
_Factors = dict[Literal, tuple[Rational, list[tuple[Term, int]]]]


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
    every = dict.fromkeys(f for _, own in factors.values() for f, _ in own if isinstance(f, Poly))
    lines = [factor for factor in every if factor.variables & names.point]
    if len(lines) > _MOST_LINES or any(degree(line, names.point) > 1 for line in lines):
        return None
    found = (_on_lines(names, member, factors, three) for three in combinations(lines, 3))
    return next((formula for formula in found if formula is not None), None)


def _on_lines(names: Renaming, member: Truth, factors: _Factors, lines: Sequence[Poly]) -> Truth | None:
    """Each factor must be the sum of some of the lines, up to a constant, as in a sum of absolute areas."""
    weights, area = signed_area(lines, list(map(names.moving, lines))) or ((), 0)
    if not isinstance(area, Poly):
        return None
    scale, unit = area.primitive
    sums: dict[Term, tuple[int, ...]] = {}
    for chosen, sign in product(product((0, 1), repeat=3), (1, -1)):
        taken = tuple(sign * c * weight for c, weight in zip(chosen, weights, strict=True))
        sums[total(line * c for line, c in zip(lines, taken, strict=True))] = taken
    if any(factor not in sums for _, own in factors.values() for factor, _ in own):
        return None

    def held(turn: int) -> set[tuple[_Signs, bool]]:
        """At sample values of the lines that give the area this sign: their signs, and whether the member holds."""
        found = set()
        for values in product(range(-2, 3), repeat=3):
            if _sign(sum(map(mul, values, weights))) == (turn if scale > 0 else -turn):
                true = {
                    atom: c * prod(sum(map(mul, values, sums[f])) ** k for f, k in own) > 0
                    for atom, (c, own) in factors.items()
                }
                found.add((tuple(map(_sign, values)), replace_atoms(member, true.__getitem__) is True))
        return found

    def fits(halflines: Sequence[set[int]], table: set[tuple[_Signs, bool]]) -> bool:
        return all(all(map(set.__contains__, halflines, signs)) == holds for signs, holds in table)

    tables = {turn: held(turn) for turn in _SIGNS}
    left, right = (next((h for h in product(_HALFLINES, repeat=3) if fits(h, tables[t])), None) for t in (1, -1))
    if left is None or right is None or left == right or not all(any(h for _, h in tables[t]) for t in (1, -1)):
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


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _within(term: Term, halfline: set[int]) -> Truth:
    towards, away = sign_atoms(term * sum(halfline))
    return negate(away) if 0 in halfline else towards
