"""`axis_formula` steps: finds a table of parameters, and writes it as polynomials in the labels."""

from collections.abc import Mapping, Sequence
from itertools import islice

from shatterproof.kernel.api import (
    AXES,
    AxisGroup,
    AxisLabels,
    AxisPoint,
    AxisTable,
    AxisWitness,
    FamilyReading,
    Symbol,
    Term,
    lone_symbol,
    numbered,
    product,
    reading_of,
    show,
    substitute,
    total,
    variable,
    variables_of,
)
from shatterproof.language.scope import QUALIFIER
from shatterproof.search.dimension.families import NamedFamily
from shatterproof.search.dimension_witnesses.layouts import Scalars, axis_layouts, scalar_choices, sums_at
from shatterproof.search.dimension_witnesses.tables import TableSearch
from shatterproof.search.prover import Meter, Prover, Work

_SLICE = 100
_MOST_CHOICES = 150
_MOST_WORK = 150_000


def shatter_axes(prover: Prover, named: NamedFamily, groups: int, singles: int) -> Work[None]:
    """Add a step with so many points for each axis, and so many more."""
    reading, meter = reading_of(named.family), Meter(_SLICE)
    for points in axis_layouts(reading, groups, singles):
        for scalars in islice(scalar_choices(reading, points[0].elsewhere, singles), _MOST_CHOICES):
            table = yield from TableSearch(reading, points, groups, scalars, meter).run()
            if table and prover.add(_step(prover, named, points[:groups], points[groups:], scalars, table)):
                return
            if meter.spent > _MOST_WORK:
                return


def _step(
    prover: Prover,
    named: NamedFamily,
    groups: Sequence[AxisPoint],
    singles: Sequence[AxisPoint],
    scalars: Scalars,
    table: AxisTable,
) -> AxisWitness:
    reading = reading_of(named.family)

    def texts(*terms: Term) -> tuple[str, ...]:
        return tuple(prover.name.tidy(_text(term)) for term in terms)

    sums, summands = _sums(reading, groups[0], table) if scalars.offset else ({}, [])
    values = scalars.values(_in_labels("z", scalars.levels), sums) | _in_labels("y", table)
    running = [x for x in reading.point if x in reading.running]
    return AxisWitness(
        named.about,
        named.sizes,
        tuple(AxisGroup(texts(*p.elsewhere.values()), texts(*(p.own[x] for x in running))) for p in groups),
        texts(*(values[t] for t in reading.parameters)),
        tuple(texts(*p.elsewhere.values()) for p in singles),
        texts(*summands),
    )


def _text(term: Term) -> str:
    if (symbol := lone_symbol(term)).function == "root" and symbol.args[1] == 2:
        return f"{QUALIFIER}sqrt({_text(symbol.args[0])})"
    return show(substitute(term, {AXES: variable("n").term}), None, QUALIFIER)


def _sums(reading: FamilyReading, point: AxisPoint, table: AxisTable) -> tuple[dict[Symbol, Term], list[Term]]:
    """The family's sums at the base point, in n and s1, s2, ...; and the terms of which those are the sums."""
    terms = sums_at(reading, point.elsewhere)
    rows = {labels: {symbol: substitute(term, row) for symbol, term in terms.items()} for labels, row in table.items()}
    sums: dict[Symbol, Term] = {}
    summands: list[Term] = []
    for symbol, term in _in_labels("y", rows).items():
        if variables_of(term) <= {AXES}:
            sums[symbol] = AXES.term * term
        else:
            summands.append(term)
            sums[symbol] = numbered("s", len(summands))[-1].term
    return sums, summands


def _in_labels(letter: str, table: Mapping[AxisLabels, Mapping[Symbol, Term]]) -> dict[Symbol, Term]:
    """Multilinear interpolation of each column."""

    def indicator(labels: AxisLabels) -> Term:
        pairs = zip(numbered(letter, len(labels)), labels, strict=True)
        return product(y.term if label else 1 - y.term for y, label in pairs)

    columns = next(iter(table.values()))
    return {t: total(indicator(labels) * row[t] for labels, row in table.items()) for t in columns}
