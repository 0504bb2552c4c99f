"""A set system, from its incidence matrix."""

import re
from functools import lru_cache, partial
from itertools import chain, compress

from shatterproof.clock import ticking
from shatterproof.readers import formats
from shatterproof.readers.delimited import Delimited
from shatterproof.readers.headers import has_gap, is_prose
from shatterproof.readers.labels import distinct_labels, spelled_alike
from shatterproof.readers.numerals import short_number
from shatterproof.readers.source import Reading, Source, quoted
from shatterproof.readers.structures import Hypergraph
from shatterproof.readers.table import INDEX_NAMES, SAMPLE, Row, Table, are_consecutive, filled, folded

_WORDS = {"+": 1, "-": -1, "−": -1, "–": -1, "true": 1, "false": 0, "yes": 1, "no": 0}
_RUN = re.compile(r"[01]+|[-+−]+")


def read(source: Source) -> Reading:
    form = formats.published(source, "matrix")
    source.allow("rows", *(["entries"] if form else ["header", "labels", "separator", "comments"]))
    rows_are = source.choice("rows", "sets", "points")
    if rows_are is None:
        raise source.error('say what the rows are, rows="sets" or rows="points": the wrong one gives the dual system')
    system = _of_matrix_market(source, rows_are) if form else _of_table(source, rows_are)
    return source.reading(
        system.data(), f"{system.summary()}, {'from a Matrix Market file ' * bool(form)}with the {rows_are} as rows"
    )


def _of_matrix_market(source: Source, rows_are: str) -> Hypergraph:
    matrix = formats.parse(source, "mtx")
    inside = source.choice("entries", "nonzero", "positive")
    signs = len(matrix.real) == matrix.height * matrix.width and set(matrix.real.values()) == {1, -1}
    if signs and inside is None:
        raise source.error('-1 may mean outside or inside; say entries="positive" or entries="nonzero"')
    pairs = [pair for pair, value in matrix.real.items() if value > 0] if inside == "positive" else matrix.support()
    count, size = matrix.height, matrix.width
    if rows_are == "points":
        count, size, pairs = size, count, [(j, i) for i, j in pairs]
    sets: list[list[int]] = [[] for _ in ticking(range(count))]
    for i, j in pairs:
        sets[i].append(j)
    source.remarks.append(f"{inside or 'nonzero'} entries are inside")
    return Hypergraph(range(1, size + 1), sets)


def _of_table(source: Source, rows_are: str) -> Hypergraph:
    table = Delimited(source, source.lines())
    _spread_runs(table)
    labelled = _has_row_labels(table)
    table.take_top(partial(_is_data, table, labelled))
    table.require_rectangle()
    _refuse_second_reading(table, labelled)
    table.refuse_total()
    entries = _entries(table, labelled)
    if rows_are == "sets":
        names = table.header[labelled:] if table.header else None
        places = [table.header_line] * table.width
    else:
        names, places = table.column(0) if labelled else None, table.lines
        entries = list(map(list, zip(*entries, strict=True)))
    points = range(len(entries[0]))
    ground = distinct_labels(source, _distinct(source, names, places)) if names else [point + 1 for point in points]
    sets = [list(compress(points, row)) for row in entries]
    if table.header:
        source.remarks.append(f"line {table.header_line} names the columns")
    if labelled:
        source.remarks.append("the first column names the rows")
    return Hypergraph(ground, sets)


def _refuse_second_reading(table: Delimited, labelled: bool) -> None:
    source = table.source
    if labelled:
        source.refuse_comments_like(lambda text: _entry(table.cells(text)[-1][-1:]) is not None)
    elif table.text(0) == "0,1" and len(table.rows) > 1:
        table.refuse_first_row("the header that pandas writes", "a row of the matrix")
    if table.header and "header" not in source.options:
        line = table.header_line
        text = source.line(line).rstrip()
        counts = sorted(table.header) == sorted([str(len(table.rows)), str(table.width)])
        if counts or is_prose(text) or (table.separator == " " and text.istitle() and has_gap([line, *table.lines])):
            what = "count the rows and columns" if counts else "be a title"
            raise source.error(f'this may {what}, or name the columns; say skip={line} or header="yes"', line)


@lru_cache(maxsize=1024)
def _entry(cell: str) -> int | None:
    """1 for inside, and 0 or -1 for outside."""
    value = _WORDS.get(cell.lower(), short_number(cell.replace(",", ".")))
    return value if isinstance(value, int) and abs(value) <= 1 and not re.fullmatch(r"0\d+", cell) else None


def _spread_runs(table: Table) -> None:
    """Give each character of a row such as `0110` or `A +-+-` its own cell."""
    runs = [row for row in table.rows if row[0] and len(row) == table.width and _RUN.fullmatch(row[-1])]
    if table.width <= 2 and any(len(row[-1]) > 1 for row in runs) and 2 * len(runs) >= len(table.rows):
        for row in runs:
            row[-1:] = row[-1]
        table.width = len(runs[0])


def _are_labels(cells: Row) -> bool:
    """Whether cells are names rather than entries, even if one of the entries is mistyped."""
    entries = sum(_entry(cell) is not None for cell in cells)
    if entries == len(cells) or not all(cells):
        return False
    return entries == 0 or are_consecutive(cells) or (len(set(cells)) == len(cells) >= 2 * entries + 1)


def _has_row_labels(table: Delimited) -> bool:
    if stated := table.source.choice("labels", "yes", "no"):
        return stated == "yes" and table.width > 1
    if table.frame_header() is not None:
        return True
    rows = [row for row in table.rows[:SAMPLE] if len(row) >= table.width > 1 and filled(row) > 1]
    if not rows:
        return False
    body = [row[0] for row in rows if _entry(row[1]) is not None and row[0]]
    headed = len(rows) > 1 and (_are_labels(rows[0][1 : table.width]) or are_consecutive(rows[0][1 : table.width]))
    if headed and folded(rows[0][0]) in INDEX_NAMES and len({row[0] for row in rows}) == len(rows):
        return True
    body = body[1:] if headed and len(body) == len(rows) else body
    return bool(body) and _are_labels(body)


def _is_data(table: Table, labelled: bool, row: Row) -> bool:
    cells = row[labelled : table.width]
    if filled(row) < table.width and row[0] and _entry(row[0]) is None and not labelled:
        return False
    if len(row) == table.width - 1 and labelled and _are_labels(row):
        return False
    return any(_entry(cell) is not None for cell in cells) and not _are_labels(cells)


def _entries(table: Table, labelled: bool) -> list[list[bool]]:
    rows = [row[1:] for row in table.rows] if labelled else table.rows
    values = {cell: _entry(cell) for cell in dict.fromkeys(chain.from_iterable(rows))}
    outside = next((cell for cell, value in values.items() if value in (0, -1)), "0")
    for cell, value in values.items():
        if value not in (1, _entry(outside)):
            row, line = next(pair for pair in zip(rows, table.lines, strict=True) if cell in pair[0])
            where = f"in column {table.name(row.index(cell) + labelled)}"
            if not cell:
                raise table.source.error(f"the cell {where} is empty; write 0 or 1", line)
            if value is None:
                raise table.source.error(f"{quoted(cell)} {where} is not 0, 1, + or -", line)
            raise table.source.error(f"{cell} {where} is a third value after 1 and {outside}; use only two", line)
    inside = {cell: value == 1 for cell, value in values.items()}
    return [list(map(inside.__getitem__, row)) for row in rows]


def _distinct(source: Source, names: Row, lines: list[int]) -> Row:
    seen: dict[str, None] = {}
    for name, line in zip(map(spelled_alike, names), lines, strict=False):
        if not name or name in seen:
            raise source.error(f"two points are both called {quoted(name)}" if name else "a point has no name", line)
        seen[name] = None
    return list(seen)
