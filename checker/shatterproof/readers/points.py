"""Points, from a table with a row for each."""

import re
import unicodedata
from fractions import Fraction
from functools import partial
from itertools import compress

from shatterproof.kernel.clock import ticking
from shatterproof.readers import tsplib
from shatterproof.readers.decimals import read_columns
from shatterproof.readers.numerals import ratio, short_number
from shatterproof.readers.source import Reading, Source, counted, listed, quoted
from shatterproof.readers.table import INDEX_NAMES, SAMPLE, Row, Table, filled, folded, looks_numeric

_OPTIONS = ("columns", "header", "separator", "decimal")


def read(source: Source) -> Reading:
    if tsplib.SECTION.search(source.text[:10_000]):
        return tsplib.read(source)
    table = Table(source, source.lines())
    _take_top(table)
    table.require_rectangle()
    filters = [(table.find(name), value) for name, value in source.options.items() if name not in _OPTIONS]
    indices = table.chosen_columns() or _coordinates(table, {index for index, _ in filters})
    for index, value in filters:
        _keep(table, index, value)
    _refuse_total(table)
    rows = list(map(list, ticking(zip(*read_columns(table, indices), strict=True))))
    summary = f"{counted(len(rows), 'point')} in {counted(len(indices), 'dimension')}"
    if table.header or len(indices) < table.width or "columns" in source.options:
        summary += f", from column{'s' * (len(indices) > 1)} {listed(map(table.name, indices))}"
    return source.reading({"table": rows}, summary + ("" if table.header else ", with no header"))


def _take_top(table: Table) -> None:
    source = table.source
    sample = [row for row in table.rows[:SAMPLE] if len(row) >= table.width]
    sample = sample[len(sample) // 2 :]
    numeric = [i for i in range(table.width) if any(looks_numeric(row[i]) for row in sample)]
    table.take_top(partial(_is_data, table.width, numeric))
    first = table.rows[0]
    if table.header:
        return
    # numpy.savetxt writes the header as a comment. Other comments can look the same, so it serves only on demand.
    comment = source.comments.get(table.lines[0] - 1, "").lstrip("#%/ \t")
    names = [name.strip() for name in comment.split(None if table.separator == " " else table.separator)]
    if len(names) == table.width and set(source.options) - {"header", "separator", "decimal"}:
        table.header, table.header_line = names, table.lines[0] - 1
    above = source.text.split("\n", table.lines[0])[table.lines[0] - 2].strip() if table.lines[0] > 1 else ""
    may_be_one_column = table.separator == "," and len(first) == 2 and re.fullmatch(r"\w+", above)
    if may_be_one_column and not source.options.keys() & {"decimal", "separator"} and "." not in source.text:
        message = (
            f'under the one name {above}, {",".join(first)} may be one number or two; say decimal="," or decimal="."'
        )
        raise source.error(message, table.lines[0])


def _is_data(width: int, numeric: list[int], row: Row) -> bool:
    """Whether a row has a number where numbers belong, and is not a title such as `Survey of 2024`."""
    if filled(row) != width and numeric[:1] == [0] and row[0] and not looks_numeric(row[0]):
        return False
    # A name may start with a digit, as `2nd` does; in a header no name is a whole number or a missing one.
    cells = [row[i] for i in numeric if i < len(row)]
    return any(looks_numeric(cell) and not re.search(r"\d.*[^\W\d_]{2}", cell) for cell in cells) or (
        filled(row) == width and bool(cells) and all(map(looks_numeric, cells))
    )


def _coordinates(table: Table, filtered: set[int]) -> list[int]:
    """All the columns but those of text, those that choose the rows, and a first one that numbers the rows."""
    indices = []
    for index in sorted(set(range(table.width)) - filtered):
        cells = table.column(index)
        if index == 0 < table.width - 1 and table.header and _is_index(table.header[0], cells):
            table.source.remarks.append(f"left out column {table.name(0)}, which numbers the rows")
        elif not any(cells) and not (table.header and table.header[index]):
            continue
        elif _is_text(cells):
            table.source.remarks.append(f"left out column {table.name(index)}, which is text")
        else:
            indices.append(index)
    if not indices:
        raise table.source.error("no column of numbers is left to give the coordinates", table.lines[0])
    return indices


def _is_text(cells: list[str]) -> bool:
    """A column with even one number in it is a column of numbers, whose other cells are errors."""
    distinct = set(cells[:SAMPLE]) - {""}
    if 2 * sum(map(looks_numeric, distinct)) > len(distinct) or not any(cells):
        return False
    return all(short_number(cell.replace(",", ".")) is None for cell in set(cells))


def _is_index(name: str, cells: list[str]) -> bool:
    return folded(name) in INDEX_NAMES and all(map(str.isdigit, cells)) and len(set(cells)) == len(cells)


def _keep(table: Table, index: int, wanted: object) -> None:
    """Keep the rows that have the wanted value in a column, or one of a list of values."""
    cells, name = table.column(index), table.name(index)
    distinct, matches = list(dict.fromkeys(cells)), set()
    if "" in distinct:
        raise table.source.error(f"the cell in column {name} is empty; mend the row", table.lines[cells.index("")])
    for value in wanted if isinstance(wanted, list) else [wanted]:
        if isinstance(value, int | Fraction) and not isinstance(value, bool):
            exact = ratio(value.numerator, value.denominator)
            found = [cell for cell in distinct if short_number(cell.replace(",", ".")) == exact]
        else:
            text = _plain(str(value))
            found = [cell for cell in distinct if _plain(cell) == text]
        if not found:
            message = (
                f"no row has {quoted(str(value))} in column {name}; its values are {listed(map(quoted, distinct))}"
            )
            raise table.source.error(message)
        matches.update(found)
    if not matches:
        raise table.source.error(f"the list of values for column {name} is empty")
    kept = [cell in matches for cell in cells]
    table.rows, table.lines = list(compress(table.rows, kept)), list(compress(table.lines, kept))
    values = listed((cell for cell in distinct if cell in matches), "or")
    table.source.remarks.append(f"kept {len(table.rows):,} of {counted(len(cells), 'row')}, where {name} is {values}")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _refuse_total(table: Table) -> None:
    for index, cell in enumerate(table.rows[-1]):
        if folded(cell) in ("total", "totals", "sum", "grandtotal") and table.column(index).count(cell) == 1:
            message = f"the last row looks like a total ({quoted(cell)}), not a point; put # before it, or rename it"
            raise table.source.error(message, table.lines[-1])
