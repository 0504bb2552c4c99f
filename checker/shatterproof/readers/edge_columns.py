"""Which two columns of a table are the ends of its edges."""

import re

from shatterproof.readers.formats import adjacency
from shatterproof.readers.headers import are_default_names
from shatterproof.readers.table import INDEX_NAMES, SAMPLE, Row, Table, are_consecutive, folded

END_NAMES = (("source", "target"), ("from", "to"), ("src", "dst"), ("fromnodeid", "tonodeid"), ("tail", "head"))
_NUMBERED_END = re.compile(r"(node|vertex|id|nodeid)[12ab]")
_PAIRED = re.compile(r"(.+)[1a] \1[2b]|u v|i j")
_QUANTITY = re.compile(
    r"(edge)?(weight|score|cost|length|distance|count|value|rating|time|timestamp|year|capacity)s?|w"
)
_OWNER = re.compile(r":$|: | -> ")
_LINKS = ("-", "--", "->", "<->", "–", "—", "→", "↔")


def named_ends(row: Row) -> list[int] | None:
    names = list(map(folded, row))
    for first, second in END_NAMES:
        if first in names and second in names:
            return [names.index(first), names.index(second)]
    numbered = [i for i, name in enumerate(names) if _NUMBERED_END.fullmatch(name)]
    return numbered if len(numbered) == 2 else None


def default_ends(table: Table, numeric: list[int]) -> list[int]:
    """The first two columns after any that numbers the rows, unless the table may well mean something else."""
    source, line, header = table.source, table.lines[0], table.header
    names = list(map(folded, header or []))
    indexed = bool(header) and table.width > 2 and names[0] in INDEX_NAMES
    indexed = indexed and (not names[0] or len(set(table.column(0))) == len(table.rows))
    _refuse_matrix(table, indexed)
    if all(_OWNER.search(row[0]) for row in table.rows):
        raise source.error('this looks like lists of neighbours; say format="adjlist", or columns=[1, 2]', line)
    if table.width == 2 and not (header and not header[0]):
        return [0, 1]
    if table.width > 2 and all(row[1] in _LINKS for row in table.rows):
        return [0, 2]
    paired = [i for i in range(len(names) - 1) if _PAIRED.fullmatch(f"{names[i]} {names[i + 1]}")]
    start = paired[0] if len(paired) == 1 else int(indexed)
    if start + 2 > table.width or (len(paired) != 1 and _has_rival(table, numeric, start)):
        mend = 'Say columns=[1, 2] or the like, or format="sif" or format="adjlist"'
        raise source.error(f"which of the {table.width} columns are an edge's ends? {mend}", line)
    return [start, start + 1]


def _has_rival(table: Table, numeric: list[int], start: int) -> bool:
    """Whether a later column could be an end just as well as the two from `start` on."""
    if start + 2 == table.width:
        return False
    names = list(map(folded, table.header or [""] * table.width))
    if (table.width > 4 and not table.header) or any(map(_QUANTITY.fullmatch, names[start : start + 2])):
        return True
    first, second, *others = map(table.column, range(start, table.width))
    ends, linked = {*first, *second}, not set(first).isdisjoint(second)
    for i, cells in enumerate(others, start + 2):
        if _QUANTITY.fullmatch(names[i]):
            continue
        if i not in numeric:
            spaced = table.separator == " " and not table.header
            if spaced or not ends.isdisjoint(cells) or not (linked or len(set(cells)) < len(set(second))):
                return True
        elif all(map(str.isdigit, cells)) and start == 0:
            numbered = len(first) > 1 and are_consecutive(first) and table.separator != " "
            if (numbered and (table.header or first[0] == "0")) or (0 in numeric) != (1 in numeric):
                return True
    return not table.header and _is_adjacency_list(table.rows)


def _is_adjacency_list(rows: list[Row]) -> bool:
    """Whether each vertex starts one row, and is in the rows of all those that are in its own."""
    around = {row[0]: row[1:] for row in rows}
    return len(around) == len(rows) and all(u in around.get(v, ()) for u, others in around.items() for v in others)


def _refuse_matrix(table: Table, indexed: bool) -> None:
    rows = table.rows[table.width > 2 and are_default_names(table.rows[0]) and len(table.rows) > table.width :]
    sample, starts = rows[: max(table.width + 1, SAMPLE)], {int(indexed), int(table.width == len(rows) + 1)}
    both_sides = table.header != ["", "0", "1"] and len(set((table.header or [])[1:]) & {row[0] for row in sample}) > 1
    if both_sides or any(_is_matrix([row[start:] for row in sample]) for start in starts):
        mend = 'say format="adjacency", or columns=[1, 2] if the rows are edges'
        raise table.source.error(f"this looks like an adjacency matrix; {mend}", table.lines[0])


def _is_matrix(rows: list[Row]) -> bool:
    """Whether the cells are all 0 or 1, or are a square of numbers that is symmetric or has zeros on its diagonal."""
    cells = [list(map(adjacency.entry, row)) for row in rows]
    size, values = len(cells[0]), {value for row in cells for value in row}
    if size <= 2 or len(cells) < 2 or None in values:
        return cells == [[0, 1], [1, 0]]
    if values <= {0, 1} or len(cells) != size:
        return values <= {0, 1}
    return all(cells[i][i] == 0 for i in range(size)) or cells == list(map(list, zip(*cells, strict=True)))
