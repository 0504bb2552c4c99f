"""Enumerates points on the axes, and values for the scalar parameters, simplest first."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

from shatterproof.kernel.api import (
    AXES,
    AxisPoint,
    CellValues,
    FamilyReading,
    Poly,
    Rational,
    Symbol,
    Term,
    atoms,
    coefficients,
    in_domain,
    is_rational,
    ratio,
    root,
    size_by_axes,
    substitute,
    total,
    variables_of,
)

_HALF = ratio(1, 2)
_BASES: tuple[Rational, ...] = 0, 1, 2, _HALF, -1
_OFFSETS = (1, -1, 2, -2), (-1, 1, -2, 2), (1, 2, 3, 4)
_SCALES: tuple[Term, ...] = 1, AXES.term * 2, 2, _HALF, ratio(1, 4)
_LEVELS: tuple[Rational, ...] = 1, -1, 0, _HALF, -_HALF, 2
_LEVEL_PAIRS = (-1, 1), (1, -1), (-_HALF, _HALF), (_HALF, -_HALF), (-1, 0), (0, -1), (0, 1), (1, 0), (2, 0), (0, 2)
"""For a scalar that follows the label of the base point: its level for the label 0, and for 1."""
_MOST_VARIED = 3


class Offset(NamedTuple):
    """A scalar that cancels the sums at the base point: `scalar^degree = rest + level`, with `rest` in those sums."""

    scalar: Symbol
    degree: int
    rest: Term


class Scalars(NamedTuple):
    """A level for each scalar, for each labelling of the single points. It is the value, unless there is an offset."""

    levels: Mapping[tuple[int, ...], CellValues]
    offset: Offset | None

    def values(self, levels: CellValues, sums: CellValues) -> dict[Symbol, Term]:
        if self.offset is None:
            return dict(levels)
        scalar, degree, rest = self.offset
        return {**levels, scalar: root(substitute(rest, {**levels, **sums}) + levels[scalar], degree)}


def axis_layouts(reading: FamilyReading, groups: int, singles: int) -> Iterator[list[AxisPoint]]:
    """The groups, each one step away from a common base point; and then that point, if a single one is asked for."""
    running, seen = [x for x in reading.point if x in reading.running], []
    for scale, base, offsets in product(_SCALES, _BASES, _OFFSETS):
        origin: dict[Symbol, Term] = dict.fromkeys(reading.point, base)
        moved = [origin | {x: total([base, scale * offset])} for offset in offsets for x in running]
        points = [AxisPoint(own, origin) for own in moved[:groups] + [origin] * singles]
        if running and points not in seen and all(in_domain(reading, point) for point in points):
            seen.append(points)
            yield points


def sums_at(reading: FamilyReading, point: CellValues) -> dict[Symbol, Term]:
    """The term of each sum, in the parameters."""
    return {symbol: substitute(term, {**size_by_axes(reading), **point}) for symbol, term in reading.sums.items()}


def scalar_choices(reading: FamilyReading, base: CellValues, singles: int) -> Iterator[Scalars]:
    scalars = [t for t in reading.parameters if t not in reading.running]
    varied, fixed = scalars[:_MOST_VARIED], dict.fromkeys(scalars[_MOST_VARIED:], 1)
    offsets = [*_offsets(reading, base, scalars), None]
    rows = sorted(product(_LEVELS, repeat=len(varied)), key=lambda row: sum(map(_LEVELS.index, row)))
    for row, offset in product(rows, offsets):
        levels: dict[Symbol, Term] = {**fixed, **dict(zip(varied, row, strict=True))}
        if not singles:
            yield Scalars({(): levels}, offset)
            continue
        for t, pair in product(varied, _LEVEL_PAIRS):
            if levels[t] == _LEVELS[0]:  # its level is replaced, so one of them will do
                yield Scalars({(label,): levels | {t: level} for label, level in enumerate(pair)}, offset)


def _offsets(reading: FamilyReading, base: CellValues, scalars: list[Symbol]) -> Iterator[Offset]:
    """Each scalar that occurs beside a sum, as a multiple of itself or of its square, and not within any sum."""
    terms = sums_at(reading, base)
    inner = frozenset[Symbol]().union(*map(variables_of, terms.values()))
    known = {**size_by_axes(reading), **base, **{symbol: 0 for symbol, term in terms.items() if term == 0}}
    for atom, t in product(atoms(reading.member), scalars):
        if isinstance(atom.meaning, Poly) and t not in inner:
            parts = coefficients(substitute(atom.meaning, known), [t])
            rest = parts.pop((), 0)
            if len(parts) == 1 and t not in variables_of(rest) and not variables_of(rest).isdisjoint(terms):
                [(monomial, slope)] = parts.items()
                if is_rational(slope) and len(monomial) <= 2:
                    yield Offset(t, len(monomial), rest * ratio(-1, slope))
