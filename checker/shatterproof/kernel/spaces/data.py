"""Users' data, in the form in which certificates carry it."""

from collections.abc import Callable
from typing import Any

from shatterproof.kernel.algebra.numbers import INF, Rational, parse_number
from shatterproof.kernel.clock import tick, ticking
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import List, is_exact, make_point, make_set
from shatterproof.kernel.values.points import point_of
from shatterproof.language.errors import InputError, Place

Json = Any
Reader = Callable[[str, str, dict[str, Value], Place], Json]
"""From the name of a reading function, its path, its options and the place of the call."""


class Data:
    """The data of one claim, by the text of the call that reads it. Without a reader, no file is ever opened."""

    def __init__(self, table: dict[str, Json], reader: Reader | None, decoded: dict[int, tuple[Json, Value]]) -> None:
        self.table = table
        self._reader = reader
        self._decoded = decoded

    def load(self, key: str, function: str, path: str, options: dict[str, Value], place: Place) -> Value:
        if self._reader and place.file != "<step>":  # a step has no folder, and may only name what the claim read
            read = self._reader(function, path, options, place)
            if self.table.setdefault(key, read) is not read:
                raise InputError(f"`{key}` names two files in one claim; spell one of the paths differently")
        require(key in self.table, f"the certificate does not carry {key}")
        stored = self.table[key]
        if id(stored) not in self._decoded:
            self._decoded[id(stored)] = stored, decode(stored)
        return self._decoded[id(stored)][1]


def rational(stored: Json) -> Rational:
    if type(stored) is int:
        return stored
    require(type(stored) is str, "a number is neither an integer nor a string")
    return parse_number(stored)


def decode(stored: Json) -> Value:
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
            return make_point(*map(decode, parts))
        case {"list": list(parts)}:
            return List(map(decode, ticking(parts)))
        case {"set": list(parts)}:
            return make_set((decode(part), True) for part in parts)
        case {"table": list(rows)}:
            return _table(rows)
        case {"system": {"ground": list(labels), "sets": list(sets)}} if all(type(row) is list for row in sets):
            return _incidences(labels, [index for row in sets for index in row], [len(row) for row in sets])
        case {"graph": {"vertices": list(labels), "edges": list(ends)}} if len(ends) % 2 == 0:
            return _incidences(labels, ends, None)
    raise Rejected("the data are malformed")


def _table(rows: list[Json]) -> List:
    points = []
    for row in rows:
        tick()
        require(type(row) is list and len(row) == len(rows[0]) > 0, "the rows of a table differ in length")
        points.append(point_of([cell if type(cell) is int else rational(cell) for cell in row]))
    table = List(points)
    table.exact = True
    return table


def _incidences(labels: list[Json], indices: list[Json], lengths: list[int] | None) -> Value:
    """A system whose sets have these lengths, or a graph."""
    import numpy as np

    from shatterproof.kernel.spaces.sparse import Graph, relabelled, sparse_system

    names = [label if type(label) is int else decode(label) for label in labels]
    require(all(map(is_exact, names)) and len(set(names)) == len(names), "the labels are not distinct values")
    require(set(map(type, indices)) <= {int}, "an index is not an integer")
    require(not indices or 0 <= min(indices) <= max(indices) < len(names), "an index is out of range")
    points, held = relabelled(names, indices)
    if lengths is None:
        return Graph(points, held.reshape(-1, 2))
    return sparse_system(points, len(lengths), np.repeat(np.arange(len(lengths)), lengths), held)
