"""Columns of numbers, written with either decimal mark and perhaps with their thousands grouped."""

import re

from shatterproof.clock import tick
from shatterproof.language.errors import InputError
from shatterproof.readers.numerals import Number, plain_numbers, saved_number
from shatterproof.readers.source import quoted
from shatterproof.readers.table import Table

_BATCH = 256
_OTHER = {".": ",", ",": "."}
_NAMES = {".": "point", ",": "comma"}
_GROUPED = {
    mark: re.compile(rf"[-+−]?[1-9]\d{{0,2}}([{other}'’\xa0\u202f\u2009])\d{{3}}(\1\d{{3}})*([{mark}]\d*)?")
    for mark, other in _OTHER.items()
}


def read_columns(table: Table, indices: list[int]) -> list[list[Number]]:
    columns = [table.column(index) for index in indices]
    mark = table.source.choice("decimal", ".", ",") or ("." if table.numeric else None) or _decimal_mark(table, columns)
    if mark == ",":
        table.source.remarks.append("with decimal commas")
    return [_numbers(table, index, cells, mark) for index, cells in zip(indices, columns, strict=True)]


def _value(cell: str, mark: str) -> Number | None:
    if grouped := _GROUPED[mark].fullmatch(cell):
        cell = cell.replace(grouped[1], "")
    return None if _OTHER[mark] in cell else saved_number(cell.replace(",", "."))


def _decimal_mark(table: Table, columns: list[list[str]]) -> str:
    """The mark of the first cell that can be read in only one way. The others must then agree with it."""
    if table.separator != ";" and not any("," in "".join(cells) for cells in columns):
        return "."
    doubtful = None
    for line, *row in zip(table.lines, *columns, strict=True):
        for cell in row:
            if "," in cell or "." in cell:
                marks = [mark for mark in ".," if _OTHER[mark] not in cell or _GROUPED[mark].fullmatch(cell)]
                marks = [mark for mark in marks if cell.count(mark) <= 1]
                if len(marks) == 1:
                    return marks[0]
                if marks and (doubtful is None or "." in cell):
                    doubtful = cell, line
    if doubtful is None:
        return "."
    cell, line = doubtful
    if table.separator == ";" and "," in cell:  # decimal commas are the reason for semicolons
        return ","
    message = f'{cell} may be a decimal or a number of thousands; give the decimal mark, decimal="." or decimal=","'
    raise table.source.error(message, line)


def _numbers(table: Table, index: int, cells: list[str], mark: str) -> list[Number]:
    values: list[Number] = []
    for start in range(0, len(cells), _BATCH):
        tick()
        batch = cells[start : start + _BATCH]
        if _OTHER[mark] not in "".join(batch):
            values += plain_numbers(batch if mark == "." else [cell.replace(",", ".") for cell in batch]) or []
        for row in range(len(values), start + len(batch)):  # none is left if the batch was plain
            try:
                value = _value(cells[row], mark)
            except InputError as error:
                raise table.source.error(error.message, table.lines[row]) from None
            if value is None:
                raise table.source.error(_complaint(cells[row], table.name(index), mark), table.lines[row])
            values.append(value)
    return values


def _complaint(cell: str, column: str, mark: str) -> str:
    mend = "mend or remove the row, or choose other columns with columns=[...]"
    if not cell:
        return f"the cell in column {column} is empty; {mend}"
    if cell == "?":
        return f"the value in column {column} is missing; {mend}"
    if re.fullmatch(rf"[-+−]?\d*[{_OTHER[mark]}]\d+", cell):
        return f"{cell} in column {column} does not have the decimal {_NAMES[mark]} that the table is read with"
    return f"{quoted(cell)} in column {column} is not a finite number; {mend}"
