"""For each case of a case analysis, the clearest of a seeded sample of rational points that meet its conditions."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from flint import fmpq, fmpq_mat

from shatterproof.kernel.api import (
    Family,
    Inequalities,
    Poly,
    Rational,
    Term,
    normal,
    point_of,
    terms_of,
)
from shatterproof.present.evidence.cases import ByExtremePoints, BySignsOfMultipliers

Row = tuple[Rational, ...]
_CONFIGURATIONS = 2000
"""For up to four points. More points seldom fall well, and get a larger sample."""
_UNITS = (1, 1, 1, 1, fmpq(1, 8), fmpq(1, 16), 4)
"""Where the members have a fixed size, some cases need the points close together and others far apart."""


@dataclass(frozen=True)
class Example:
    rows: list[Row]
    outside: list[int]
    clarity: float
    multipliers: tuple[int, ...] = ()


def value(term: Term, family: Family, row: Row) -> Rational:
    at = dict(zip(family.point, row, strict=True))
    return sum(c * math.prod(at[symbol] for symbol in monomial) for monomial, c in terms_of(term).items())


def flat(row: Sequence[Rational]) -> Row:
    """Space is drawn in oblique projection."""
    return tuple(row) if len(row) < 3 else (row[0] + row[1] * fmpq(2, 5), row[2] + row[1] * fmpq(1, 3))


def _configurations(family: Family, n: int) -> Iterator[tuple[list[Row], float]]:
    """Each with the least distance between two points, as a share of the greatest."""
    draw = random.Random(0)
    for _ in range(_CONFIGURATIONS * (4 if n > 4 else 1)):
        unit, low = draw.choice(_UNITS), -5 if family.domain is True else draw.choice((-5, 1))
        rows: list[Row] = [tuple(normal(draw.randint(low, low + 10) * unit) for _ in family.point) for _ in range(n)]
        places = [[float(x) for x in flat(row)] for row in rows]
        gaps = [math.dist(p, q) for p, q in combinations(places, 2)] or [1]
        if min(gaps) and (family.domain is True or all(family.at(family.domain, point_of(r)) is True for r in rows)):
            yield rows, min(gaps) / max(gaps) * (1 if unit == 1 else 0.5)


def _least(member: Inequalities, side: Poly, rows: Sequence[Row]) -> tuple[int, float]:
    """The point of least key, and its lead over the next as a share of the spread."""
    key = member.key(side)
    (least, index), *others = sorted((value(key, member.family, row), i) for i, row in enumerate(rows))
    return index, float(others[0][0] - least) / float(others[-1][0] - least or 1)


def _clearest(examples: Iterator[tuple[int, Example]]) -> dict[int, Example]:
    ranked = sorted(examples, key=lambda pair: pair[1].clarity)
    return {case: example for case, example in ranked if example.clarity > 0}


def of_multipliers(cases: BySignsOfMultipliers) -> dict[int, Example]:
    """By the number of points of the dependence that are inside."""
    member, family, size = cases.member, cases.member.family, cases.size

    def examples() -> Iterator[tuple[int, Example]]:
        for rows, spread in _configurations(family, size + len(cases.keyed)):
            leads = [_least(member, side, rows) for side in cases.keyed]
            chosen = [rows[index] for index, _ in leads]
            free = sorted(row for row in rows if row not in chosen)
            if len(free) != size or not (multipliers := _multipliers(cases, free)):
                continue
            rests = [float(m * value(cases.rest, family, row)) for row, m in multipliers.items()]
            sizes = [abs(m) for m in multipliers.values()]
            clarity = spread * (min(sizes) / max(sizes)) ** 0.5 * math.prod(min(lead, 0.2) for _, lead in leads)
            if cases.rest != 0 and not (cases.is_equation and sum(rests) == 0):
                clarity *= min(0.2, abs(sum(rests)) / (sum(map(abs, rests)) or 1))
                clarity *= min(0.15, _flatness(free)) if family.dimension > 1 else 1
            elif cases.axes and family.dimension > 1:
                clarity *= min(0.15, _flatness(free))
            clarity /= _sprawl(member, cases.keyed, rows) ** 8
            if cases.axes:
                free.sort(key=lambda row: multipliers[row] < 0)
            else:
                clarity /= max(sizes) ** 0.5
            outside = [i for i, row in enumerate(free) if multipliers[row] < 0]
            if cases.is_equation:
                outside = [size - 1] if sum(rests) == 0 else []
            yield size - len(outside), Example(free + chosen, outside, clarity, tuple(multipliers[row] for row in free))

    return _clearest(examples())


def _multipliers(cases: BySignsOfMultipliers, rows: Sequence[Row]) -> dict[Row, int] | None:
    """With the signs that the argument gives them; None if one is 0, or if there is a choice."""
    family, size = cases.member.family, cases.size
    entries = [value(feature, family, row) for feature in cases.features for row in rows]
    kernel, nullity = fmpq_mat(size - 1, size, entries).numer_denom()[0].nullspace()
    whole = [int(kernel[i, 0]) for i in range(size)]
    if nullity > 1 or not all(whole):
        return None
    excess = sum(m * value(cases.rest, family, row) for m, row in zip(whole, rows, strict=True))
    if excess:
        negate = excess > 0
    elif (positive := sum(m > 0 for m in whole)) in (0, size):
        negate = (positive == 0) == cases.member.sides[cases.side]
    else:
        negate = 2 * positive < size
    return {row: m // math.gcd(*whole) * (-1 if negate else 1) for row, m in zip(rows, whole, strict=True)}


def _sprawl(member: Inequalities, sides: Sequence[Poly], rows: Sequence[Row]) -> float:
    """How far the points reach from the corner that the sides make, from 1 up. A small member needs them near."""
    keys = [[float(value(member.key(side), member.family, row)) for row in rows] for side in sides]
    shares = [[(key - min(column)) / (max(column) - min(column) or 1) for key in column] for column in keys]
    return max([1.0, *map(sum, zip(*shares, strict=True))])


def _flatness(rows: Sequence[Row]) -> float:
    """How far three points are, at the least, from appearing to lie on a line."""
    places = [complex(*map(float, flat(row))) for row in rows]
    triangles = ((q - p, r - p) for p, q, r in combinations(places, 3))
    return min((abs((u.conjugate() * v).imag) / max(map(abs, (u, v, u - v))) ** 2 for u, v in triangles), default=1)


def of_extremes(cases: ByExtremePoints) -> dict[int, Example]:
    """By the sign of the weights of the points outside, which is 0 where a point is not chosen."""
    member, family, n = cases.member, cases.member.family, len(cases.sides)
    keys = list(map(member.key, cases.sides))

    def examples() -> Iterator[tuple[int, Example]]:
        for rows, spread in _configurations(family, n):
            leads = [_least(member, side, rows) for side in cases.sides]
            chosen = [rows[index] for index, _ in leads]
            clarity = spread * min(0.25, *(lead for _, lead in leads))
            if spare := [i for i, row in enumerate(rows) if row not in chosen]:
                size = max(float(max(axis) - min(axis)) for axis in zip(*rows, strict=True)) if cases.constant else 1
                yield 0, Example([*rows[: spare[0]], *rows[spare[0] + 1 :], rows[spare[0]]], [n - 1], clarity / size**2)
                continue
            terms = [
                float(w * value(key, family, row)) for w, key, row in zip(cases.weights, keys, chosen, strict=True)
            ]
            excess, width = (
                sum(terms) + float(cases.constant),
                abs(sum(terms[j] for j in cases.having(1) or cases.having(-1))),
            )
            sign = 1 if excess > 0 else -1
            margin = min(0.2, abs(excess) / (width + abs(excess) or 1))
            yield sign, Example(chosen, cases.having(sign), clarity * margin)

    return _clearest(examples())
