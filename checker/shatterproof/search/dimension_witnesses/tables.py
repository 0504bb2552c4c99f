"""Backtracking search for the vector parameters at an axis, one row of values for each labelling of the axis.

The candidates for a row are the values that work in dimension 1. A row is kept if the kernel's test passes in every
dimension, for the labellings that have a row so far.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, product

from shatterproof.kernel.api import (
    AXES,
    AxisLabels,
    AxisPoint,
    AxisTable,
    CellValues,
    Every,
    FamilyReading,
    Literal,
    Poly,
    Rejected,
    Symbol,
    Term,
    Truth,
    Undefined,
    all_of,
    atoms,
    flaw_on_axis,
    instance,
    inverse,
    is_defined,
    negate,
    ratio,
    replace_atoms,
    size_by_axes,
    substitute,
    sum_over_axes,
    total,
)
from shatterproof.search.dimension_witnesses.layouts import Scalars, sums_at
from shatterproof.search.prover import Meter, Work
from shatterproof.search.substitution import solve

_SIZES: tuple[Term, ...] = 1, 2, ratio(1, 2), 3, inverse(AXES.term), ratio(3, 2), 4, ratio(1, 4)
_VALUES: tuple[Term, ...] = 0, *(size * sign for size in _SIZES for sign in (1, -1))
_MOST_WORK = 1500
"""For each row. A unit is about one substitution into a formula."""


class TableSearch:
    """For given points and scalars. The groups come first among the points."""

    def __init__(
        self, reading: FamilyReading, points: Sequence[AxisPoint], groups: int, scalars: Scalars, meter: Meter
    ):
        self._reading, self._points, self._scalars, self._meter = reading, points, scalars, meter
        self._vectors = [t for t in reading.parameters if t in reading.running]
        self._terms = sums_at(reading, points[0].elsewhere)
        self._labellings = list(product((1, 0), repeat=groups))
        self._limit = meter.spent + _MOST_WORK * len(self._labellings)
        self._sources = {labels: self._candidates(labels) for labels in self._labellings}
        self._found: dict[AxisLabels, list[CellValues]] = {labels: [] for labels in self._labellings}

    def run(self) -> Work[AxisTable | None]:
        for labels in self._labellings:
            if (yield from self._candidate(labels, 0)) is None:
                return None
        return (yield from self._extend({}))

    def _extend(self, table: AxisTable) -> Work[AxisTable | None]:
        if len(table) == len(self._labellings):
            return table
        labels, index = self._labellings[len(table)], 0
        while self._meter.spent < self._limit and (row := (yield from self._candidate(labels, index))) is not None:
            longer, index = {**table, labels: row}, index + 1
            yield from self._meter.pause(4 * len(longer) * len(self._points))
            if self._passes(longer) and (found := (yield from self._extend(longer))):
                return found
        return None

    def _candidate(self, labels: AxisLabels, index: int) -> Work[CellValues | None]:
        found = self._found[labels]
        while len(found) <= index and self._meter.spent < self._limit:
            if (row := next(self._sources[labels], False)) is False:
                break
            found += [] if row is None or row is True else [row]
            yield from self._meter.pause(1)
        return found[index] if index < len(found) else None

    def _passes(self, table: AxisTable) -> bool:
        with suppress(Undefined, Rejected):
            return all(self._passes_at(table, own, z) for own in reversed(list(table)) for z in self._scalars.levels)
        return False

    def _passes_at(self, table: AxisTable, own: AxisLabels, z: AxisLabels) -> bool:
        levels, sums = self._scalars.levels[z], {}
        for symbol, term in self._terms.items() if self._scalars.offset else ():
            terms = {labels: substitute(term, row) for labels, row in table.items()}
            sums[symbol] = AXES.term * terms[own] if len({*terms.values()}) == 1 else sum_over_axes(terms, terms[own])
        fixed = self._scalars.values(levels, sums)
        member = {labels: {**fixed, **row} for labels, row in table.items()}
        labelled = list(zip(self._points, own + z, strict=True))
        defined = all(is_defined(term) is True for term in fixed.values())
        return defined and flaw_on_axis(self._reading, labelled, member, own) is None

    def _candidates(self, labels: AxisLabels) -> Iterator[CellValues | None]:
        """Rows that work in dimension 1, with a None for each value that does not."""
        with suppress(Undefined):
            demands = all_of(chain.from_iterable(self._demands(labels, z) for z in self._scalars.levels))
            if demands is not False:
                yield from (row for row in self._interpolated(labels) if _on_the_line(demands, row) is True)
                yield from _solutions(demands, self._vectors, {})

    def _demands(self, labels: AxisLabels, z: AxisLabels) -> Iterator[Truth]:
        reading = self._reading
        known = {**size_by_axes(reading), **self._scalars.values(self._scalars.levels[z], self._terms)}

        def flat(bit: Literal) -> Truth:
            return bit.meaning.body if isinstance(bit.meaning, Every) else instance(bit, reading.sums)

        self._meter.charge(2 * len(self._points))
        yield _on_the_line(replace_atoms(reading.allowed, flat), known)
        member = replace_atoms(reading.member, flat)
        for point, label in zip(self._points, labels + z, strict=True):
            yield _on_the_line(member if label else negate(member), {**known, **point.own})

    def _interpolated(self, labels: AxisLabels) -> Iterator[CellValues]:
        """If one term decides membership: rows with which it is 2 more, or 2 less, at each point than at the base."""
        reading, sides = self._reading, [atom.meaning for atom in atoms(self._reading.member)]
        if len(self._vectors) > 1 and len(sides) == 1 and isinstance(sides[0], Poly):
            levels = next(iter(self._scalars.levels.values()))
            side = substitute(substitute(sides[0], reading.sums), {**size_by_axes(reading), **levels})
            rises = [substitute(side, p.own) - substitute(side, p.elsewhere) for p in self._points[: len(labels)]]
            for sign in 1, -1:
                equations = [total([rise, sign * (2 - 4 * y)]) for rise, y in zip(rises, labels, strict=True)]
                if (row := solve(equations, self._vectors)) is not None:
                    yield dict(zip(self._vectors, row, strict=True))


def _on_the_line(formula: Truth, values: CellValues) -> Truth:
    return instance(formula, {symbol: substitute(term, {AXES: 1}) for symbol, term in values.items()})


def _solutions(formula: Truth, unknowns: Sequence[Symbol], row: CellValues) -> Iterator[CellValues | None]:
    if formula is False or not unknowns:
        yield row if formula is True else None
        return
    for value in _VALUES:
        chosen = {unknowns[0]: value}
        yield from _solutions(_on_the_line(formula, chosen), unknowns[1:], {**row, **chosen})
