"""Where the rows start in delimited text that holds points."""

import re
from functools import partial

from shatterproof.readers.delimited import Delimited
from shatterproof.readers.headers import LONG, TOP, are_default_names, are_years, is_column_name
from shatterproof.readers.numerals import MISSING, short_number
from shatterproof.readers.source import Source
from shatterproof.readers.table import INDEX_NAMES, OPTIONS, SAMPLE, Row, filled, folded, looks_numeric

_DIGITS_WITHOUT_A_WORD = re.compile(r"\D*\d(?!.*[^\W\d_]{2})")


def read(source: Source) -> Delimited:
    table = Delimited(source, source.lines())
    sample = [row for row in table.rows[:SAMPLE] if len(row) >= table.width]
    numeric = [i for i in range(table.width) if any(looks_numeric(row[i]) for row in sample[len(sample) // 2 :])]
    table.take_top(partial(_is_data, table, numeric))
    table.require_rectangle()
    if table.width == 1:
        _refuse_gap(table)
    if 0 not in numeric:
        source.refuse_comments_like(lambda text: _fits(table, numeric, table.cells(text)))
    if not table.header:
        _take_commented_header(table)
    if not table.header:
        _refuse_one_column(table)
        _refuse_header_of_numbers(table, numeric)
        _refuse_row_numbers(table)
    return table


def _fits(table: Delimited, numeric: list[int], row: Row) -> bool:
    return len(row) == table.width and _has_number(numeric, row)


def _has_number(numeric: list[int], row: Row) -> bool:
    """A name may start with a digit, as `2nd` does, or look like a missing value, as `Na` does, but not all may."""
    cells = [row[i] for i in numeric if i < len(row)]
    if any(looks_numeric(cell) and _DIGITS_WITHOUT_A_WORD.match(cell) for cell in cells):
        return True
    return len(cells) == len(numeric) and any(cells) and all(looks_numeric(c) or not c.strip("-–.") for c in cells)


def _is_data(table: Delimited, numeric: list[int], row: Row) -> bool:
    """Whether a row has a number where numbers belong, and is not a title such as `Survey of 2024`."""
    if filled(row) != table.width and numeric[:1] == [0] and row[0] and not looks_numeric(row[0]):
        return False
    if not _has_number(numeric, row):
        return False
    if (filled(row) == table.width and all(looks_numeric(row[i]) for i in numeric)) or row not in table.rows[:TOP]:
        return True
    i = table.rows.index(row)
    header_follows = any(filled(r) == table.width and not _has_number(numeric, r) for r in table.rows[i + 1 : i + 2])
    if table.is_set_apart(i) and numeric[0] == 0 and row[0].istitle() and not looks_numeric(row[0]):
        return False
    return not (header_follows and i == 0 and any(cell[:1].isalpha() for cell in row))


def _take_commented_header(table: Delimited) -> None:
    """`numpy.savetxt` writes the header as a comment. Other comments can look the same, so it serves only on demand."""
    source = table.source
    comment = source.comments.get(table.lines[0] - 1, "")
    names = table.cells(comment.lstrip("#%/ \t"))
    wanted = "columns" in source.options or source.options.keys() - set(OPTIONS)
    if len(names) == table.width and (wanted or (comment[1:2].isalpha() and folded(names[0]) in INDEX_NAMES)):
        table.header, table.header_line = names, table.lines[0] - 1


def _refuse_gap(table: Delimited) -> None:
    """In a single column, pandas writes NaN as `""`, which would pass for an empty row."""
    top = table.header_line or table.lines[0]
    if '""' in (below := table.source.text.split("\n")[top:]):
        raise table.source.error("the cell is empty; mend or remove the row", top + below.index('""') + 1)


def _refuse_one_column(table: Delimited) -> None:
    """Under a single name, `1,5` may be a number with a decimal comma."""
    source, first = table.source, table.rows[0]
    above = source.line(table.lines[0] - 1).strip() if table.lines[0] > 1 else ""
    may_be_one_column = table.separator == "," and len(first) == 2 and re.fullmatch(r"\w+", above)
    if may_be_one_column and not source.options.keys() & {"decimal", "separator"} and "." not in source.text:
        message = (
            f'under the one name {above}, {",".join(first)} may be one number or two; say decimal="," or decimal="."'
        )
        raise source.error(message, table.lines[0])


def _refuse_header_of_numbers(table: Delimited, numeric: list[int]) -> None:
    """A first row with numbers that may yet name the columns, or count the points and their coordinates."""
    first, *rest = table.rows[:SAMPLE]
    if not rest or not numeric:
        return
    cells, text = [first[i] for i in numeric], table.text(0)
    if are_default_names(cells):
        floats = any(all(re.search("[.,e]", row[i]) for row in rest) for i in numeric)
        comma_separated = table.separator == "," if table.width > 1 else table.source.path.suffix.lower() == ".csv"
        if floats or (comma_separated and text == ",".join(cells)):
            table.refuse_first_row("the header that pandas writes", "a point")
    worded = any(re.search(r"[^\W\deE]", cell) and not MISSING.fullmatch(cell) for cell in cells)
    cornered = 0 not in numeric and not first[0]
    years = are_years(cells) and not any(are_years([row[i] for i in numeric]) for row in rest)
    named = any(is_column_name(cell) and table.column(i).count(cell) == 1 for i, cell in enumerate(first))
    if worded or cornered or years or named:
        table.refuse_first_row("a header", "a point")
    counts = [str(len(table.rows) - 1), str(table.width)][: table.width]
    if table.separator in " \t" and first == counts and len(table.rows) > 3:
        table.refuse_first_row("a header that counts the points", "a point")


def _refuse_row_numbers(table: Delimited) -> None:
    """Asked for no header, pandas still writes its index, and R its row names, which then look like a coordinate."""
    if "columns" in table.source.options or table.width < 2 or len(table.rows) < 2:
        return
    if table.text(0).startswith('"1"') and table.text(1).startswith('"2"'):
        suspect = table.text(0).count('"') < 2 * table.width
    elif table.is_compact() and table.rows[0][0] == "0" and are_default_names(table.column(0)):
        columns = [table.column(i) for i in range(1, table.width)]
        floats = any(all("." in cell and short_number(cell) is not None for cell in cells) for cells in columns)
        suspect = floats or min(table.width, len(table.rows)) > 2 or len(table.rows) >= LONG
        table.source.note_doubt("column 1 for a coordinate", "the index of pandas", f"columns=2..{table.width}")
    else:
        suspect = False
    if suspect:
        choice = f"columns=2..{table.width} or columns=1..{table.width}"
        raise table.source.error(
            f"the first column may number the rows or be a coordinate; say {choice}", table.lines[0]
        )
