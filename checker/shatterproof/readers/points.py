"""Points, from a table with a row for each."""

import unicodedata
from fractions import Fraction
from itertools import compress

from shatterproof.clock import ticking
from shatterproof.language.errors import InputError
from shatterproof.readers import formats, point_tables
from shatterproof.readers.coordinates import left_out
from shatterproof.readers.decimals import read_columns
from shatterproof.readers.formats.records import limit_count
from shatterproof.readers.labels import likeness
from shatterproof.readers.numerals import ratio, short_number
from shatterproof.readers.source import Reading, Source, counted, listed, quoted
from shatterproof.readers.table import OPTIONS, Table


def read(source: Source) -> Reading:
    form = formats.published(source, "points")
    if form == "mtx":
        return _of_matrix(source)
    table = formats.parse(source, form) if form else point_tables.read(source)
    options = (*OPTIONS, "base", "features") if form == "libsvm" else OPTIONS
    filters = [(table.find(name), value) for name, value in source.options.items() if name not in options]
    indices = table.chosen_columns() or _coordinates(table, {index for index, _ in filters})
    for index, value in filters:
        _keep(table, index, value)
    if not form:
        table.refuse_total()
    rows = list(map(list, ticking(zip(*read_columns(table, indices), strict=True))))
    origins = [table.form] if form else []
    named = table.header and any(table.header[index] for index in indices)
    if named or "columns" in source.options or (not form and (table.header or len(indices) < table.width)):
        origins.insert(0, f"column{'s' * (len(indices) > 1)} {listed(map(table.name, indices))}")
    summary = _summary(len(rows), len(indices)) + f", from {' of '.join(origins)}" * bool(origins)
    return source.reading({"table": rows}, summary + ("" if table.header or form else ", with no header"))


def _summary(count: int, dimension: int) -> str:
    return f"{counted(count, 'point')} in {counted(dimension, 'dimension')}"


def _of_matrix(source: Source) -> Reading:
    source.allow()
    matrix = formats.parse(source, "mtx")
    if matrix.imaginary or not matrix.height * matrix.width:
        raise source.error("points need a matrix of real numbers that is not empty")
    limit_count(source, matrix.height * matrix.width, "coordinates", 0)
    rows: list[list[int | str]] = [[0] * matrix.width for _ in range(matrix.height)]
    for (i, j), value in ticking(matrix.real.items()):
        rows[i][j] = ratio(value.numerator, value.denominator)
    summary = f"{_summary(matrix.height, matrix.width)}, from the rows of a Matrix Market file"
    return source.reading({"table": rows}, summary)


def _coordinates(table: Table, filtered: set[int]) -> list[int]:
    """The columns that hold coordinates, if the claim does not name them. Those that choose the rows never do."""
    others = [index for index in range(table.width) if index not in filtered]
    if table.numeric is not None:
        indices = sorted(set(table.numeric) - filtered)
        rest = sorted(set(others) - set(indices))
        table.source.note_left_out([table.name(i) for i in rest if set(table.column(i)) != {"?"}])
    elif table.form:
        indices = others
    else:
        try:
            reasons = left_out(table.header, {index: table.column(index) for index in others})
        except InputError as error:
            raise table.source.error(f"{error.message}; choose with columns=[...]", table.header_line) from None
        indices = [index for index in others if index not in reasons]
        table.source.remarks += [f"left out {table.title(i)}, which {why}" for i, why in reasons.items() if why]
    if not indices:
        raise table.source.error("no column of numbers is left to give the coordinates", table.lines[0])
    return indices


def _keep(table: Table, index: int, wanted: object) -> None:
    """Keep the rows that have the wanted value in a column, or one of a list of values."""
    cells, name = table.column(index), table.name(index)
    distinct, matches = list(dict.fromkeys(cells)), set()
    if "" in distinct and not table.form:
        raise table.source.error(f"the cell in column {name} is empty; mend the row", table.lines[cells.index("")])
    for value in wanted if isinstance(wanted, list) else [wanted]:
        if isinstance(value, int | Fraction) and not isinstance(value, bool):
            exact = ratio(value.numerator, value.denominator)
            found = [cell for cell in distinct if short_number(cell.replace(",", ".")) == exact]
        else:
            text = _plain(str(value))
            declared = table.numeric is not None and value in distinct  # a format's values differ by their case
            found = [str(value)] if declared else [cell for cell in distinct if _plain(cell) == text]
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
    alike = {likeness(cell) for cell in matches}
    if others := [quoted(cell) for cell in distinct if cell not in matches and likeness(cell) in alike]:
        table.source.remarks.append(f"did not keep {listed(others)}")
    if unknown := cells.count("?") * ("?" not in matches):
        table.source.remarks.append(f"{name} is missing in {counted(unknown, 'row')}")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
