"""For each case of a case analysis: rational points that meet its conditions, and a member that comes close.

Both are the clearest of a seeded sample. Floats only rank them; each is then checked exactly.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from flint import fmpq, fmpq_mat

from shatterproof.kernel.api import (
    Array,
    Family,
    Inequalities,
    Poly,
    Rational,
    Symbol,
    Term,
    normal,
    point_of,
    terms_of,
)
from shatterproof.present.evidence.cases import ByExtremePoints, BySignsOfMultipliers
from shatterproof.present.evidence.members import Member

Row = tuple[Rational, ...]
_CONFIGURATIONS, _MEMBERS, _RANKED = 1500, 60_000, 1500
_UNITS = (1, 1, 1, 1, fmpq(1, 8), 4)
"""Where the members have a fixed size, some cases need the points close together and others far apart."""


@dataclass(frozen=True)
class Example:
    rows: list[Row]
    outside: list[int]
    clarity: float
    meeting: Row | None = None
    """The weighted mean of the points outside."""


def value(term: Term, family: Family, row: Row) -> Rational:
    at = dict(zip(family.point, row, strict=True))
    return sum(c * math.prod(at[symbol] for symbol in monomial) for monomial, c in terms_of(term).items())


def flat(row: Sequence[Rational]) -> Row:
    """Space is drawn in oblique projection."""
    return tuple(row) if len(row) < 3 else (row[0] + row[1] * fmpq(2, 5), row[2] + row[1] * fmpq(1, 3))


def _configurations(family: Family, n: int) -> Iterator[tuple[list[Row], float]]:
    """Each with the least distance between two points, as a share of the greatest."""
    draw = random.Random(0)
    for _ in range(_CONFIGURATIONS):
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


def _clearest(examples: Iterator[tuple[int, Example]]) -> dict[int, list[Example]]:
    found: dict[int, list[Example]] = {}
    for case, example in examples:
        if example.clarity > 0:
            found.setdefault(case, []).append(example)
    return {case: sorted(alike, key=lambda example: -example.clarity) for case, alike in found.items()}


def of_multipliers(cases: BySignsOfMultipliers) -> dict[int, list[Example]]:
    """By the number of points of the dependence that are inside."""
    member, family = cases.member, cases.member.family

    def examples() -> Iterator[tuple[int, Example]]:
        for rows, spread in _configurations(family, cases.size + len(cases.keyed)):
            leads = [_least(member, side, rows) for side in cases.keyed]
            chosen = [rows[index] for index, _ in leads]
            if len(free := sorted(row for row in rows if row not in chosen)) != cases.size:
                continue
            entries = [value(feature, family, row) for feature in cases.features for row in free]
            kernel, nullity = fmpq_mat(cases.size - 1, cases.size, entries).numer_denom()[0].nullspace()
            multipliers = [int(kernel[i, 0]) for i in range(cases.size)]
            if nullity > 1 or not all(multipliers):
                continue
            rests = [m * value(cases.rest, family, row) for m, row in zip(multipliers, free, strict=True)]
            negate = sum(rests) > 0 or (sum(rests) == 0 and 2 * sum(m > 0 for m in multipliers) < cases.size)
            inside = [row for m, row in zip(multipliers, free, strict=True) if (m > 0) != negate]
            outside = {row: abs(m) for m, row in zip(multipliers, free, strict=True) if row not in inside}
            sizes = list(map(abs, multipliers))
            clarity = spread * (min(sizes) / max(sizes)) ** 0.5 * math.prod(min(lead, 0.2) for _, lead in leads)
            if cases.rest != 0:
                clarity *= min(0.2, abs(float(sum(rests))) / float(sum(map(abs, rests)) or 1))
            if family.dimension > 1:
                clarity *= min(0.15, _flatness(free))
            total = sum(outside.values()) or 1
            meeting = tuple(sum(fmpq(m, total) * row[j] for row, m in outside.items()) for j in range(family.dimension))
            example = Example([*inside, *outside, *chosen], list(range(len(inside), cases.size)), clarity, meeting)
            yield len(inside), example

    return _clearest(examples())


def _flatness(rows: Sequence[Row]) -> float:
    """How far three points are, at the least, from appearing to lie on a line."""
    places = [complex(*map(float, flat(row))) for row in rows]
    triangles = ((q - p, r - p) for p, q, r in combinations(places, 3))
    return min((abs((u.conjugate() * v).imag) / max(map(abs, (u, v, u - v))) ** 2 for u, v in triangles), default=1)


def of_extremes(cases: ByExtremePoints) -> dict[int, list[Example]]:
    """By the sign of the weights of the points outside, which is 0 where a point is not chosen."""
    member, family, n = cases.member, cases.member.family, len(cases.sides)
    keys = list(map(member.key, cases.sides))

    def examples() -> Iterator[tuple[int, Example]]:
        for rows, spread in _configurations(family, n):
            leads = [_least(member, side, rows) for side in cases.sides]
            chosen = [rows[index] for index, _ in leads]
            clarity = spread * min(0.25, *(lead for _, lead in leads))
            if spare := [i for i, row in enumerate(rows) if row not in chosen]:
                yield 0, Example(rows, spare[:1], clarity)
                continue
            terms = [w * value(key, family, row) for w, key, row in zip(cases.weights, keys, chosen, strict=True)]
            excess, size = sum(terms) + cases.constant, abs(sum(terms[j] for j in cases.having(1) or cases.having(-1)))
            sign = 1 if excess > 0 else -1
            margin = min(0.2, abs(float(excess)) / float(size + abs(excess) or 1))
            yield sign, Example(chosen, cases.having(sign), clarity * margin)

    return _clearest(examples())


def closest_member(member: Inequalities, example: Example, corner: Row, sizes: Row) -> Member | None:
    """One that holds the points inside, and so as few as it can of those outside. The rest describes the view."""
    family, [branch] = member.family, member.family.branches
    draw, shape = np.random.default_rng(0), (branch.arity, _MEMBERS)
    unit = 2.0 ** round(math.log2(float(sizes[0]) / 16))
    sample = np.round(draw.normal(size=shape) * 4.0 ** draw.integers(0, 4, size=shape) * 16) / 32 * unit
    places = np.array([[float(x) for x in row] for row in example.rows])
    inside = [i for i in range(len(places)) if i not in example.outside]

    def height(side: Poly, at: Array) -> Array:
        """By point and member."""
        arrays: dict[Symbol, Array] = dict(zip(family.point, at.T[:, :, None], strict=True))
        arrays |= dict(zip(branch.parameters, sample[:, None], strict=True))
        terms = (float(c) * math.prod(arrays[symbol] for symbol in monomial) for monomial, c in side.terms.items())
        return sum(terms, np.zeros((len(at), sample.shape[1])))

    def least(measure: Callable[[Poly], Array]) -> Array:
        return np.asarray(np.min([measure(side) for side in member.sides], axis=0))

    def depth(side: Poly) -> Array:
        """To first order, as a share of the view."""
        here, steps = height(side, places), np.diag([float(size) / 1000 for size in sizes[: family.dimension]])
        slopes = [(height(side, places + step) - here) * 1000 for step in steps]
        return np.asarray(here / (np.linalg.norm(slopes, axis=0) + 1e-12))

    sample = sample[:, np.all(least(lambda side: height(side, places[inside])) > 0, axis=0)][:, :_RANKED]
    shares = np.stack(np.meshgrid(*[np.linspace(0, 1, 13)] * family.dimension), -1).reshape(-1, family.dimension)
    grid = shares * [float(size) for size in sizes[: family.dimension]] + [float(start) for start in corner]
    covered, depths = least(lambda side: height(side, grid)) > 0, least(depth)
    cut_off = covered[np.any(shares % 1 == 0, axis=1)].mean(axis=0)
    taken, margin = (depths[example.outside] > 0).sum(axis=0), np.minimum(np.abs(depths).min(axis=0), 0.04)
    for index in np.argsort(taken / 2 + covered.mean(axis=0) + cut_off - 50 * margin, kind="stable")[:200]:
        parameters = tuple(normal(fmpq(*float(x).as_integer_ratio())) for x in sample[:, index])
        if family.realizes(parameters, [point_of(example.rows[i]) for i in inside], []) is True:
            return Member(branch, parameters)
    return None
