"""The ends of a graph's edges, from a table with a row for each edge."""

import re
from functools import partial
from typing import NamedTuple

from shatterproof.language import limits
from shatterproof.readers.source import Source, counted, listed, quoted
from shatterproof.readers.table import SAMPLE, Row, Table, filled, folded, looks_numeric

_ENDS = (("source", "target"), ("from", "to"), ("src", "dst"), ("fromnodeid", "tonodeid"), ("tail", "head"))
_NUMBERED_END = re.compile(r"(node|vertex|id|nodeid)[12ab]")
_DIMACS = re.compile(r"^p[ \t]+(?:edges?|col|sp|tw|ds)[ \t]+(\d{1,18})[ \t]+\d+[ \t]*$", re.MULTILINE)
_LINKS = ("-", "--", "->", "<->", "–", "—", "→", "↔")
_ATTRIBUTES = re.compile(r"[ \t,;]\{.*\}[ \t]*$")


class Edges(NamedTuple):
    form: str
    vertices: list[str]
    """Those that the file declares, whether or not an edge meets them."""
    ends: list[str]


def read(source: Source) -> Edges:
    source.allow("columns", "header", "separator")
    lines = source.lines()
    if source.text.startswith("%%MatrixMarket"):
        return _matrix_market(source, lines)
    if problem := _DIMACS.search(source.text[:100_000]):
        bare = ["" if line.split()[:1] in (["c"], ["p"]) else line.strip().lstrip("ae") for line in lines]
        return _numbered(source, "a DIMACS file", int(problem[1]), bare)
    if "{" in source.text:  # as networkx writes an edge's attributes
        lines = [_ATTRIBUTES.sub("", line) for line in lines]
    table = Table(source, lines)
    if table.width < 2:
        raise source.error("an edge needs two vertices; write a vertex v that has no edge as: v v", table.lines[-1])
    sample = [row for row in table.rows[:SAMPLE] if len(row) >= table.width]
    later = sample[len(sample) // 2 :]
    numeric = [i for i in range(table.width) if all(looks_numeric(row[i]) for row in later)]
    table.take_top(partial(_is_data, table, numeric))
    table.require_rectangle()
    pair = table.chosen_columns() or _named_ends(table.header or []) or _first_two(table, numeric)
    if len(pair) != 2:
        raise source.error("columns must name two columns, the ends of each edge")
    ends = [""] * (2 * len(table.rows))
    ends[::2], ends[1::2] = map(table.column, pair)
    _require_whole(table, ends)
    if others := [table.name(i) for i in range(table.width) if i not in pair]:
        source.remarks.append(f"left out column{'s' * (len(others) > 1)} {listed(others)}")
    return Edges(f"columns {listed(map(table.name, pair))}" if table.header else "an edge list", [], ends)


def _require_whole(table: Table, ends: list[str]) -> None:
    source = table.source
    if not all(ends):
        raise source.error("an end of this edge is empty", table.lines[ends.index("") // 2])
    for i, end in enumerate(ends) if "(" in source.text or "[" in source.text else ():
        if end[0] in "([" and ")" not in end and "]" not in end:
            message = f"{quoted(end)} is only a part of a name in brackets; put quotes around each vertex"
            raise source.error(message, table.lines[i // 2])


def _named_ends(row: Row) -> list[int] | None:
    names = list(map(folded, row))
    for first, second in _ENDS:
        if first in names and second in names:
            return [names.index(first), names.index(second)]
    numbered = [i for i, name in enumerate(names) if _NUMBERED_END.fullmatch(name)]
    return numbered if len(numbered) == 2 else None


def _is_data(table: Table, numeric: list[int], row: Row) -> bool:
    options = table.source.options
    if row[0] and filled(row) != table.width and not looks_numeric(row[0]):
        # Where vertices have names, a short row is a title only if a header or an empty line comes after it.
        top = table.rows.index(row)
        below = range(top + 1, min(top + 6, len(table.rows)))
        apart = any(_named_ends(table.rows[i]) or table.lines[i] > table.lines[i - 1] + 1 for i in below)
        return not (0 in numeric or apart or "header" in options)
    if options.get("header") in ("no", False):
        return True
    columns = options.get("columns")
    if _named_ends(row) or (isinstance(columns, list) and {folded(str(c)) for c in columns} <= set(map(folded, row))):
        return looks_numeric(row[0])
    if not numeric or any(looks_numeric(cell) for cell in row[: table.width]):
        return True
    return any(cell in other for other in table.rows[:SAMPLE] if other is not row for cell in row[:2] if cell)


def _first_two(table: Table, numeric: list[int]) -> list[int]:
    """The first two columns, unless the table may well mean something else."""
    source, first, line = table.source, table.rows[0], table.lines[0]
    if table.width > 2 and len(table.rows) in (table.width, table.width - 1):
        square = all(cell in ("0", "1") for row in table.rows for cell in row[1:])
        if square:
            raise source.error('this looks like an adjacency matrix; read it with matrix(PATH, rows="sets")', line)
    if table.width > 2 and all(row[1] in _LINKS for row in table.rows):
        return [0, 2]
    if table.header:
        return [1, 2] if table.width > 2 and not table.header[0] else [0, 1]
    if table.width > 4 or (table.separator == " " and not set(range(2, table.width)) <= set(numeric)):
        raise source.error(f"which of the {table.width} columns are an edge's ends? Say columns=[1, 2]", line)
    if "header" not in source.options and len(table.rows) > 1 and not looks_numeric(first[0]):
        set_apart = table.separator != " " or table.lines[1] > line + 1
        if set_apart and not any(cell in row[:2] for row in table.rows[1:] for cell in first[:2]):
            names = listed(map(quoted, first[:2]))
            raise source.error(f'{names} may be column names or vertices; say header="yes" or header="no"', line)
    return [0, 1]


def _matrix_market(source: Source, lines: list[str]) -> Edges:
    top = next((i for i, line in enumerate(lines) if line.strip()), 0)
    size = re.fullmatch(r"(\d{1,18})\s+\1\s+(\d{1,18})", lines[top].strip())
    if size is None:
        raise source.error("a graph needs a square Matrix Market matrix in coordinate form", top + 1)
    edges = _numbered(source, "a Matrix Market file", int(size[1]), [""] * (top + 1) + lines[top + 1 :])
    if len(edges.ends) != 2 * int(size[2]):
        raise source.error(f"the file has {counted(len(edges.ends) // 2, 'entry', 'entries')}, not {size[2]}", top + 1)
    return edges


def _numbered(source: Source, form: str, size: int, lines: list[str]) -> Edges:
    """The edges of a graph whose vertices are declared to be 1..size."""
    if size > limits.ITEMS:
        raise source.error(f"a graph may have at most {limits.ITEMS:,} vertices")
    vertices = list(map(str, range(1, size + 1)))
    known, ends = set(vertices), []
    for number, line in enumerate(lines, 1):
        if pair := line.split()[:2]:
            if len(pair) < 2 or not known.issuperset(pair):
                raise source.error(f"expected an edge between two of the vertices 1 to {size}", number)
            ends += pair
    return Edges(form, vertices, ends)
