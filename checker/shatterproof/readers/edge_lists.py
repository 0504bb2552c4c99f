"""A graph, from a table with a row for each edge."""

import re
from collections.abc import Callable
from functools import partial

from shatterproof.readers.delimited import Delimited
from shatterproof.readers.edge_columns import END_NAMES, default_ends, named_ends
from shatterproof.readers.formats import adjacency
from shatterproof.readers.headers import TOP, ambiguous, are_default_names, may_be_default_header, repeated_header
from shatterproof.readers.labels import labelled, refuse_stray
from shatterproof.readers.source import Source, counted, listed, quoted
from shatterproof.readers.structures import Edges
from shatterproof.readers.table import SAMPLE, Row, Table, filled, folded, looks_numeric

BULK_CHARACTERS = 200_000
"""The size of file from which NumPy repays its import."""

_NATURAL = r"(?:0|[1-9][0-9]{0,17}+)"
_INTEGER_PAIRS = re.compile(rf"((?:#[ \t].*\n)*+)(?:{_NATURAL}[ \t]{_NATURAL}(?:\n|\Z))++\n*")
_OTHER_FORMATS = ' (if this is no edge list, say format="metis", "adjlist", "sif" or "graph6")'
_ATTRIBUTES = re.compile(r"[ \t,;]\{([^:]*:.*)?\}[ \t]*$")


def read(source: Source) -> Edges:
    source.allow("columns", "header", "separator", "comments")
    if len(source.text) >= BULK_CHARACTERS and not source.options and (plain := _INTEGER_PAIRS.fullmatch(source.text)):
        return _in_bulk(source, plain.end(1))
    lines = source.lines()
    if "{" in source.text:  # as networkx writes an edge's attributes
        lines = [_ATTRIBUTES.sub("", line) for line in lines]
    table = Delimited(source, lines)
    if table.width < 2:
        message = f"an edge needs two vertices; write a vertex v that has no edge as: v v{_OTHER_FORMATS}"
        raise source.error(message, table.lines[-1])
    if "columns" not in source.options and adjacency.naming_row(table):
        return adjacency.from_table(table)
    sample = [row for row in table.rows[:SAMPLE] if len(row) >= table.width]
    later = sample[len(sample) // 2 :]
    numeric = [i for i in range(table.width) if all(looks_numeric(row[i]) for row in later)]
    table.take_top(partial(_is_data, table, numeric))
    source.advice = _OTHER_FORMATS * (table.separator == " ")
    table.require_rectangle()
    source.advice = ""
    pair = table.chosen_columns() or named_ends(table.header or []) or default_ends(table, numeric)
    if len(pair) != 2:
        raise source.error("columns must name two columns, the ends of each edge")
    ends = [""] * (2 * len(table.rows))
    ends[::2], ends[1::2] = map(table.column, pair)
    _require_whole(table, ends)
    table.refuse_total()
    _refuse_header(table, pair, ends)
    if 0 not in numeric:
        source.refuse_comments_like(lambda text: _may_be_edge(table, numeric, table.cells(text)))
    vertices, index = labelled(source, ends)
    if not all(type(vertex) is int for vertex in vertices):
        refuse_stray(source, ends)
    if not table.header and "header" not in source.options:
        _refuse_counts(source, table.lines[0], table.rows[0], len(table.rows) - 1, lambda: len(set(ends[2:])))
    source.note_left_out([table.name(i) for i in range(table.width) if i not in pair])
    form = f"columns {listed(map(table.name, pair))}" if table.header else "an edge list"
    return Edges(form, vertices, list(map(index.__getitem__, ends)))


def _in_bulk(source: Source, start: int) -> Edges:
    """The graph of a text that is pairs of plain integers from `start` on, with less time and memory than a table."""
    import numpy as np

    if comments := source.text.count("\n", 0, start):
        source.remarks.append(f"skipped {counted(comments, 'comment line')}")
    given = np.fromstring(source.text[start:], np.int64, sep=" ")
    first = list(map(str, given[:2]))
    _refuse_counts(source, comments + 1, first, len(given) // 2 - 1, lambda: len(np.unique(given[2:])))
    if given.max() < 2 * len(given):  # a table of all the numbers is then quicker than a sort
        occurs = np.bincount(given) > 0
        names, ends = np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[given]
    else:
        names, ends = np.unique(given, return_inverse=True)
    return Edges("an edge list", names.tolist(), ends)


def _refuse_counts(source: Source, line: int, first: Row, rows: int, vertices: Callable[[], int]) -> None:
    """A first row that counts the vertices and the `rows` after it: `n m`, `m n`, or `n n m` as in Matrix Market."""
    if len(first) > 3 or not all(cell.isdecimal() and len(cell) < 19 for cell in first):
        return
    counts = list(map(int, first))
    fits = [counts[0]] if rows > 1 and rows in (counts[-1], 2 * counts[-1]) and len(set(counts[:-1])) == 1 else []
    fits += [counts[1]] if len(counts) == 2 and rows == counts[0] > 2 else []
    if fits and max(fits) >= vertices():
        raise ambiguous(
            source, line, " ".join(first), "a header that counts the vertices and edges", "an edge", "header"
        )


def _require_whole(table: Table, ends: list[str]) -> None:
    source = table.source
    if not all(ends):
        raise source.error("an end of this edge is empty", table.lines[ends.index("") // 2])
    for i, end in enumerate(ends) if "(" in source.text or "[" in source.text else ():
        if end[0] in "([" and ")" not in end and "]" not in end:
            message = f"{quoted(end)} is only a part of a name in brackets; put quotes around each vertex"
            raise source.error(message, table.lines[i // 2])


def _may_be_edge(table: Table, numeric: list[int], row: Row) -> bool:
    names = [row[0].lstrip("#%/"), *row[1:]]
    return len(row) == table.width and not named_ends(names) and all(looks_numeric(row[i]) for i in numeric)


def _is_data(table: Delimited, numeric: list[int], row: Row) -> bool:
    options = table.source.options
    if row not in table.rows[:TOP]:
        return True
    top = table.rows.index(row)
    later = {cell for other in table.rows[top + 1 : SAMPLE] for cell in other}
    full = next((i for i in range(top + 1, len(table.rows)) if filled(table.rows[i]) == table.width), top + 1)
    apart = any(map(table.is_set_apart, range(top, min(full, TOP))))
    header_follows = any(map(named_ends, table.rows[top + 1 : top + 6]))
    known = later.issuperset(filter(None, row))
    if row[0] and filled(row) != table.width and not looks_numeric(row[0]):
        # Where vertices have names, a short row is a title only if it reads as one, or something sets it apart.
        return known or not (0 in numeric or apart or header_follows or "header" in options or table.is_title(top))
    if table.is_title(top) and later.isdisjoint(row) and (apart or header_follows or 0 in numeric):
        return False
    if table.source.choice("header", "yes", "no") == "no":
        return True
    columns = options.get("columns")
    if isinstance(columns, list) and {folded(str(c)) for c in columns} <= set(map(folded, row)):
        return looks_numeric(row[0])
    if pair := named_ends(row):  # unless the vertices have such names, as node1 and node7 do
        stems = {re.sub(r"\d+$", "0", row[i]) for i in pair}
        return looks_numeric(row[0]) or any(re.sub(r"\d+$", "0", cell) in stems for cell in later)
    if not numeric or any(looks_numeric(cell) for cell in row[: table.width]):
        return True
    return not later.isdisjoint(filter(None, row[:2]))


def _refuse_header(table: Delimited, pair: list[int], ends: list[str]) -> None:
    """A first row that is an edge to which no other row is linked, or that has the names of an edge's ends."""
    first = ends[:2]
    if table.header and not looks_numeric(table.header[0]) and table.header in table.rows:
        raise repeated_header(table.source, table.header_line, table.lines[table.rows.index(table.header)])
    if table.header or len(ends) < 4:
        return
    if looks_numeric(first[0]) and not any(cell[:1].isalpha() for cell in table.rows[0][max(pair) + 1 :]):
        suspect = table.is_compact() and are_default_names(table.rows[0])
        suspect = suspect and (table.width > 2 or may_be_default_header(table.source, first, ends[2:], len(table.rows)))
    else:
        weighted = any(looks_numeric(cell) for i, cell in enumerate(table.rows[0]) if i not in pair)
        lettered = list(map(str.lower, first)) == ["a", "b"] and table.separator == " " and max(map(len, ends)) == 1
        suspect = not weighted and not lettered and set(first).isdisjoint(ends[2:])
        unlike = table.is_set_apart(0) or all(map(looks_numeric, ends[2:SAMPLE]))  # as the title `Figure 3` is
        suspect |= unlike and not looks_numeric(first[0]) and first[0] not in ends[1:]
        suspect |= tuple(map(folded, first)) in END_NAMES
    if suspect:
        table.refuse_first_row("column names", "an edge")
