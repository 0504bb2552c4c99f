"""Which columns of a table or a data frame are not coordinates."""

import re

from shatterproof.language.errors import InputError
from shatterproof.readers.numerals import short_number
from shatterproof.readers.table import INDEX_NAMES, SAMPLE, Row, folded, looks_numeric

_ROW_NAMES = re.compile(r"|unnamed\d+|rownames")
"""What pandas and R call a column of row names, as `folded` spells it."""
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d\S*)?|\d\d?/\d\d?/\d{4}")
_WRAPPED_NUMBER = re.compile(r"""(.*(: |=)|[^\W\d]\d*\s|')[\s"]*[-+−]?[\d.]+"?|[-−]?\d*[¼-¾⅐-⅞]""")
"""Such as `A: 1`, where a name is run into the first coordinate, `x=1`, or a spreadsheet's `'1`."""


def left_out(header: Row | None, columns: dict[int, list[str]]) -> dict[int, str]:
    """Why each column is left out that names the rows, holds text or is blank. A blank one needs no reason."""
    reasons: dict[int, str] = {}
    for index, cells in columns.items():
        name = folded(header[index]) if header else None
        leading = name is not None and index < max(columns) and all("rows" in reasons.get(i, "") for i in range(index))
        if not any(cells) and not name:
            reasons[index] = ""
        elif leading and _ROW_NAMES.fullmatch(name or ""):
            reasons[index] = "names the rows"
        elif leading and name in INDEX_NAMES and all(map(str.isdigit, cells)):
            if len(set(cells)) < len(cells):
                raise InputError(f"column {name} may number the rows, but it has a number twice")
            reasons[index] = "numbers the rows"
        elif _is_text(cells):
            reasons[index] = "is text"
    return reasons


def _is_text(cells: list[str]) -> bool:
    """A column with even one number in it is a column of numbers, whose other cells are errors."""
    distinct = set(cells[:SAMPLE]) - {""}
    if distinct and all(map(_DATE.fullmatch, set(cells) - {""})):
        return True
    numeric = [cell for cell in distinct if looks_numeric(cell) or _WRAPPED_NUMBER.fullmatch(cell)]
    if 2 * len(numeric) > len(distinct) or not any(cells):
        return False
    return all(short_number(cell.replace(",", ".")) is None for cell in set(cells))
