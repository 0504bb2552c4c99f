"""Python objects as exact data. A library is looked at only if the caller has already imported it."""

import json
import numbers
import sys
import unicodedata
from collections.abc import Sequence, Set
from decimal import Decimal
from typing import Any

from shatterproof.language import limits
from shatterproof.language.errors import InputError
from shatterproof.readers.coordinates import left_out
from shatterproof.readers.numerals import number, plain_numbers, ratio
from shatterproof.readers.source import Data, counted, listed
from shatterproof.readers.structures import Hypergraph
from shatterproof.readers.table import INDEX_NAMES, folded

_INFINITIES = {"inf": "inf", "-inf": "-inf", "Infinity": "inf", "-Infinity": "-inf", "oo": "inf", "-oo": "-inf"}


def from_python(value: object, remarks: list[str] | None = None) -> Data:
    """The data for a number, truth value, string, tuple, list, range, set, array, data frame or networkx graph.

    Whatever is left out is told in `remarks`.
    """
    inexact = isinstance(value, float | Decimal) or _is(value, "numpy", "floating") or _is(value, "sympy", "Number")
    if inexact and not isinstance(value, numbers.Rational) and str(value) in _INFINITIES:
        return _INFINITIES[str(value)]
    return _convert(value, 0, [] if remarks is None else remarks)


def is_symbolic(value: object) -> bool:
    """Whether it is a sympy expression, inequality or `Lambda` that is not a plain number."""
    return _is(value, "sympy", "Basic") and not _is(value, "sympy", "Number", "Tuple", "Point", "Set", "MatrixBase")


def float_text(value: Any) -> str:
    """The decimal of a sympy `Float`. If that holds a Python float, sympy would print it rounded to 15 digits."""
    is_double = value._prec == sys.float_info.mant_dig and type(value)(float(value)) == value
    return repr(float(value)) if is_double else str(value).removesuffix(".")


def system_from_python(value: Any, remarks: list[str]) -> Data | None:
    """A collection of sets, on their union; or a table of zeros and ones, with a row for each set. None for others."""
    if isinstance(value, list | tuple | set | frozenset) and value and all(isinstance(x, Set) for x in value):
        labels = {_key(label): label for member in _limited(value) for label in _items(member, 1, remarks)}
        places = {key: place for place, key in enumerate(sorted(labels))}
        sets = sorted([places[_key(label)] for label in _items(member, 1, remarks)] for member in value)
        return Hypergraph([labels[key] for key in places], sets).data()
    if _is(value, "pandas", "DataFrame"):
        return _incidence_frame(value, remarks)
    rows = value.tolist() if _is(value, "numpy", "ndarray") and value.ndim == 2 else value
    if not (isinstance(rows, list) and rows and all(map(_is_row, rows))):
        return None
    return _incidence(rows, range(1, len(rows[0]) + 1))


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) or (_is(value, "numpy", "ndarray") and value.ndim == 1)


def _is_bit(cell: object) -> bool:
    return (isinstance(cell, numbers.Real) or _is(cell, "numpy", "bool_")) and cell in (0, 1)


def _incidence_frame(frame: Any, remarks: list[str]) -> Data | None:
    """The columns name the points, unless they are only numbered. Leading columns of text name the sets."""
    start = next((i for i in range(frame.shape[1]) if not _names_rows(frame.iloc[:, i])), 0)
    table = frame.iloc[:, start:]
    names = list(table.columns)
    if names and folded(str(names[0])) in INDEX_NAMES and table.iloc[:, 0].is_unique:
        return None  # in two rows, their numbers look like a point's column
    if start:
        remarks.append(f"left out column{'s' * (start > 1)} {listed(frame.columns[:start])}, as naming the sets")
    labels: Sequence[Data]
    if list(frame.columns) == list(range(frame.shape[1])) and frame.columns.name is None:
        labels = range(1, len(names) + 1)
        remarks.append("the columns are only numbered, so the points are counted from 1")
    else:
        try:
            labels = [from_python(name if isinstance(name, numbers.Number | tuple) else str(name)) for name in names]
        except InputError:  # such as NaN; the frame may still hold points
            return None
    is_whole = len(set(map(_key, labels))) == len(names) and not table.isna().any(axis=None)
    return _incidence(table.to_numpy(object).tolist(), labels) if is_whole else None


def _names_rows(column: Any) -> bool:
    """By its cells, since a column of objects or of categories may hold zeros and ones too."""
    if column.dtype.kind in "biuf":
        return False
    cells = column.dropna().tolist()
    is_binary = set(map(str, cells)) <= {"0", "1", "False", "True"}
    return not is_binary and not any(isinstance(cell, numbers.Number) for cell in cells)


def _incidence(rows: list[Any], labels: Sequence[Data]) -> Data | None:
    for row in _limited(rows):
        if len(row) != len(labels) or not all(map(_is_bit, row)):
            return None
    return Hypergraph(labels, [[i for i, cell in enumerate(row) if cell] for row in rows]).data()


def _is(value: object, module: str, *names: str) -> bool:
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, name) for name in names))


def _convert(value: Any, depth: int, remarks: list[str]) -> Data:
    if depth > limits.NESTING:
        raise InputError(f"the value is nested more than {limits.NESTING} deep, or holds itself")
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        return ratio(int(value))
    if isinstance(value, float):
        return _decimal(float.__repr__(value))
    if isinstance(value, str):
        return {"text": unicodedata.normalize("NFC", str.__str__(value))}
    if isinstance(value, tuple) or _is(value, "sympy", "Tuple", "Point"):
        items = _items(value, depth, remarks)
        if not items:
            raise InputError("a point needs at least one coordinate; pass [] for an empty list")
        return items[0] if len(items) == 1 else {"point": items}
    if isinstance(value, list | range):
        return {"list": _items(value, depth, remarks)}
    if isinstance(value, set | frozenset) or _is(value, "sympy", "FiniteSet"):
        by_key = {_key(item): item for item in _items(value, depth, remarks)}
        return {"set": [by_key[key] for key in sorted(by_key)]}
    if isinstance(value, Decimal) or _is(value, "numpy", "floating"):
        return _decimal(str(value))
    if _is(value, "numpy", "bool_"):
        return bool(value)
    if _is(value, "sympy", "Rational") or _is(value, "flint", "fmpq"):
        return ratio(int(value.p), int(value.q))
    if _is(value, "flint", "fmpz"):
        return ratio(int(value))
    if isinstance(value, numbers.Rational) and not _is(value, "numpy", "timedelta64"):
        return ratio(int(value.numerator), int(value.denominator))
    if _is(value, "sympy", "Float"):
        return _decimal(float_text(value))
    if _is(value, "numpy", "ndarray"):
        return _array(value, depth, remarks)
    if _is(value, "pandas", "DataFrame"):
        return _frame(value, remarks)
    if _is(value, "pandas", "Series", "Index"):
        return _array(value.to_numpy(), depth, remarks)
    if _is(value, "networkx", "Graph"):
        return _graph(value, depth, remarks)
    raise InputError(_refusal(value))


def _refusal(value: object) -> str:
    kind = type(value).__name__
    if _is(value, "sympy", "Expr") or _is(value, "flint", "arb"):
        return f"{value} is not an exact rational number; pass a fraction, or pass the term by itself"
    if hasattr(value, "to_numpy"):
        return f"cannot use a {kind}; pass its numeric columns with .to_numpy()"
    if hasattr(value, "__iter__") and not isinstance(value, bytes | dict):
        return f"cannot use a {kind}; pass list(...) of it"
    return f"cannot use a {kind}; pass a number, string, tuple, list, set, NumPy array, data frame or networkx graph"


def _decimal(text: str) -> Data:
    if (value := number(text)) is None:
        raise InputError(f"{text} is not a finite number; remove it or put a value in its place")
    return value


def _limited(values: Any) -> Any:
    if len(values[: limits.ITEMS + 1] if isinstance(values, range) else values) > limits.ITEMS:
        raise InputError(f"a list or set may have at most {limits.ITEMS:,} items")
    return values


def _items(values: Any, depth: int, remarks: list[str]) -> list[Data]:
    return [_convert(value, depth + 1, remarks) for value in _limited(values)]


def _key(item: Data) -> tuple[int, int, str]:
    """Equal for equal data, and in an order that does not depend on hashing."""
    return (0, item, "") if type(item) is int else (1, 0, json.dumps(item))


def _array(array: Any, depth: int, remarks: list[str]) -> Data:
    """A vector is a list, and a matrix is a list of points, one for each row."""
    import numpy as np

    if _is(array, "numpy.ma", "MaskedArray") and np.ma.is_masked(array):
        raise InputError("the array has masked entries; remove their rows or fill them")
    array = np.asarray(array)
    if array.ndim == 0:
        return _convert(array[()], depth + 1, remarks)
    if array.ndim != 2 or not len(_limited(array)):
        return {"list": _items(array, depth, remarks)}
    if array.dtype.kind not in "biuf" or not array.shape[1]:
        return {"list": [_convert(tuple(row), depth + 1, remarks) for row in array]}
    return _table([_numbers(_cells(column)) for column in (array.astype(int) if array.dtype.kind == "b" else array).T])


def _frame(frame: Any, remarks: list[str]) -> Data:
    """The points that `points` reads from the frame's CSV file."""
    if not len(_limited(frame)):
        return {"list": []}
    names = list(map(str, frame.columns))
    columns = {i: _cells(frame.iloc[:, i].to_numpy()) for i in range(len(names))}
    reasons = left_out(names, columns)
    remarks += [f"left out column {names[i] or i + 1}, which {why}" for i, why in reasons.items() if why]
    coordinates = [_numbers(cells) for i, cells in columns.items() if i not in reasons]
    if not coordinates:
        raise InputError("the data frame has no column of numbers to give the coordinates")
    return _table(coordinates)


def _cells(column: Any) -> list[str]:
    """A float32 must print itself: as a Python float, its 0.1 would be 0.10000000149011612."""
    if column.dtype == object:
        return list(map(_cell, column))
    return list(map(str, column.tolist() if column.dtype.kind in "iu" or column.dtype == float else column))


def _cell(value: object) -> str:
    """A number of another library may print itself rounded, or as a word. A NaN may be a gap in a column of text."""
    is_foreign = (
        hasattr(value, "__float__") and not isinstance(value, int | float) and not _is(value, "numpy", "generic")
    )
    return str(_convert(value, 0, []) if is_foreign else value)


def _numbers(cells: list[str]) -> list[Data]:
    return plain_numbers(cells) or [_decimal(cell) for cell in cells]


def _table(columns: list[list[Data]]) -> Data:
    return {"table": list(map(list, zip(*columns, strict=True)))}


def _graph(graph: Any, depth: int, remarks: list[str]) -> Data:
    if graph.is_directed():
        raise InputError("the graph is directed; pass G.to_undirected() if the directions do not matter")
    vertices = _items(graph, depth, remarks)
    if len(set(map(_key, vertices))) < len(vertices):
        raise InputError("two vertices have the same exact value, as 1 and (1,) do; relabel the graph")
    if loops := sum(vertex in around for vertex, around in graph.adjacency()):
        remarks.append(f"dropped {counted(loops, 'loop')}")
    index = {vertex: i for i, vertex in enumerate(graph)}
    edges = [end for u, around in graph.adjacency() for v in around if index[u] < index[v] for end in (u, v)]
    return {"graph": {"vertices": vertices, "edges": [index[end] for end in edges]}}
