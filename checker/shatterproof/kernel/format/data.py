"""Users' data, in the form in which certificates carry it."""

from typing import cast

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import INF, Rational, parse_number
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.values.collections import List, Set, is_exact, make_point, make_set
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.format.text import Json


def rational(stored: Json) -> Rational:
    if type(stored) is int:
        return stored
    if type(stored) is not str:
        raise Rejected("a number is neither an integer nor a string")
    return parse_number(stored)


def decode_value(stored: Json) -> Value:
    match stored:
        case bool():
            return stored
        case "inf" | "-inf":
            return INF if stored == "inf" else -INF
        case int() | str():
            return rational(stored)
        case {"text": str(text)}:
            return text
        case {"point": list(parts)} if len(parts) > 1:
            return make_point(*map(decode_value, parts))
        case {"list": list(parts)}:
            return List(map(decode_value, ticking(parts)))
        case {"set": list(parts)}:
            return make_set((decode_value(part), True) for part in parts)
        case {"table": list(rows)}:
            return _table(rows)
        case {"system": {"ground": list(labels), "sets": list(sets)}}:
            listed = list(map(_row, sets))
            return _incidences(labels, [index for row in listed for index in row], list(map(len, listed)))
        case {"graph": {"vertices": list(labels), "edges": list(ends)}} if len(ends) % 2 == 0:
            return _incidences(labels, ends, None)
    raise Rejected("the data are malformed")


def _row(stored: Json) -> list[Json]:
    if not isinstance(stored, list):
        raise Rejected("the data are malformed")
    return stored


def _table(rows: list[Json]) -> List:
    points = []
    for row in map(_row, rows):
        tick()
        require(len(row) == len(_row(rows[0])) > 0, "the rows of a table differ in length")
        points.append(point_of([cell if type(cell) is int else rational(cell) for cell in row]))
    table = List(points)
    table.exact = True
    return table


def _incidences(labels: list[Json], indices: list[Json], lengths: list[int] | None) -> Value:
    """A system whose sets have these lengths, or a graph."""
    import numpy as np

    from shatterproof.kernel.theories.graphs.sparse import Graph, SparseSystem

    names = cast(list[Value], labels) if set(map(type, labels)) <= {int} else list(map(decode_value, labels))
    require(names is labels or all(map(is_exact, names)), "the labels are not exact values")
    require((points := Set.of(names)).count == len(names), "the labels are not distinct values")
    require(set(map(type, indices)) <= {int}, "an index is not an integer")
    try:
        held = np.fromiter(indices, np.int64, len(indices))
    except OverflowError:
        raise Rejected("an index is out of range") from None
    require(bool(np.all((held >= 0) & (held < len(names)))), "an index is out of range")
    if points.items != tuple(names):
        held = np.array([points.index[name] for name in names], np.int64)[held]
    if lengths is None:
        return Graph(points, held.reshape(-1, 2))
    return SparseSystem(points, len(lengths), np.repeat(np.arange(len(lengths)), lengths), held)
