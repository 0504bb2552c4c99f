"""An adjacency matrix in a table, perhaps with the vertices' names above and beside it."""

from shatterproof.readers.delimited import Delimited
from shatterproof.readers.headers import are_default_names
from shatterproof.readers.labels import distinct_labels
from shatterproof.readers.numerals import Number, short_number
from shatterproof.readers.source import Source, counted, quoted
from shatterproof.readers.structures import Edges
from shatterproof.readers.table import Row


def read(source: Source) -> list[Edges]:
    source.allow("header", "separator", "comments")
    return [from_table(Delimited(source, source.lines()))]


def entry(cell: str) -> Number | None:
    return {"true": 1, "false": 0}.get(cell.lower(), short_number(cell.replace(",", ".")))


def naming_row(table: Delimited) -> Row | None:
    """The row, if any, that names the columns as the first column names the rows below it, as in no edge list."""
    size = table.width - 1
    if not 2 <= size < len(table.rows):
        return None
    header, *rows = table.rows[-size - 1 :]
    corner, *names = header[: table.width] if len(header) > size else ["", *header]
    same = names == [row[0] for row in rows] and len(set(names)) == size and entry(corner) is None
    if same and are_default_names(names):  # pandas numbers the rows and columns of a short edge list alike
        cells = [tuple(row[1 : size + 1]) for row in rows]
        same = cells == list(zip(*cells, strict=False)) and (size > 2 or entry(cells[0][0]) == 0)
    return header if same and all(entry(row[-1] or "0") is not None for row in rows) else None


def from_table(table: Delimited) -> Edges:
    source = table.source
    # The matrix is square, so a header of numbers is the row too many.
    header = naming_row(table) or (table.rows[-table.width - 1] if len(table.rows) > table.width else None)
    table.take_top(
        lambda row: len(row) >= table.width and entry(row[table.width - 1]) is not None and row is not header
    )
    table.require_rectangle()
    size = len(table.rows)
    if table.width - size not in (0, 1):
        message = f"an adjacency matrix is square, but this has {counted(size, 'row')} and {table.width} columns"
        raise source.error(message, table.lines[0])
    above, beside = table.header and table.header[-size:], table.column(0) if table.width > size else None
    if above and beside and above != beside and set(above) & set(beside):
        raise source.error("the rows and the columns must name the same vertices in the same order", table.header_line)
    ends: list[int] = []
    for u, (row, line) in enumerate(zip(table.rows, table.lines, strict=True)):
        values = {cell: entry(cell) for cell in row[-size:]}
        for v, cell in enumerate(row[-size:]):
            if values[cell] is None:
                raise source.error(f"{quoted(cell)} is not a number; write 0 where there is no edge", line)
            if values[cell] != 0 and (u <= v or entry(table.rows[v][u - size]) == 0):
                ends += u, v
    names = beside or above
    if names and len(set(names)) < size:
        raise source.error("two vertices have the same name", table.lines[0])
    return Edges("an adjacency matrix", distinct_labels(source, names) if names else range(1, size + 1), ends)
