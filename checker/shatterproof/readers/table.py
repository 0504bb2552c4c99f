"""Rows of cells with the names of their columns, from whichever format."""

import re
from collections.abc import Sequence
from operator import itemgetter

from shatterproof.clock import ticking
from shatterproof.readers.numerals import MISSING
from shatterproof.readers.source import COMMON_OPTIONS, Source, counted, listed, quoted, suggestion

Row = list[str]

SAMPLE = 200
"""The rows that decide the layout. All the others must then fit it."""
INDEX_NAMES = ("", "#", "id", "index", "idx", "no", "nr", "row", "rownames", "unnamed0")
OPTIONS = ("columns", "header", "separator", "decimal", "comments", *COMMON_OPTIONS)
"""Any other option of `points` names a column."""

_TOTALS = ("total", "totals", "sum", "grandtotal", "mean", "average")
_NUMERIC = re.compile(rf"[-+−–($€£<>~ ]*[.,]?\d|({MISSING.pattern})$", re.IGNORECASE)


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number or tries to be one, as `5 cm` and `NaN` do."""
    return _NUMERIC.match(cell) is not None


def folded(name: str) -> str:
    """A column's name without case, spaces or punctuation, so that sepal_length finds `Sepal.Length`."""
    return re.sub(r"[\s._:-]+", "", name.casefold())


def filled(row: Row) -> int:
    return len(row) - row.count("")


class Table:
    def __init__(
        self, source: Source, rows: list[Row], lines: list[int], width: int, header: Row | None = None
    ) -> None:
        """`lines` has the line on which each row stands."""
        self.source, self.rows, self.lines, self.width = source, rows, lines, width
        self.header, self.header_line = header, 0
        self.separator = ""
        self.form = ""
        """The published format that it comes from, for the note."""
        self.numeric: list[int] | None = None
        """The columns that the format declares to be numbers, if it declares types."""

    def require_rectangle(self) -> None:
        if set(map(len, self.rows)) == {self.width}:
            return
        for row, line in zip(self.rows, self.lines, strict=True):
            if len(row) < self.width or any(row[self.width :]):
                mend = "; if it is no data, say skip=" + str(line) if row is self.rows[0] and not self.header else ""
                message = f"this row has {counted(len(row), 'cell')}, but others have {self.width}{mend}"
                raise self.source.error(message, line)
            del row[self.width :]

    def refuse_total(self) -> None:
        for index, cell in enumerate(self.rows[-1]) if "format" not in self.source.options else ():
            if folded(cell) in _TOTALS and self.column(index).count(cell) == 1:
                mend = 'put # before it, or say format="plain" if it is data'
                raise self.source.error(f"the last row looks like a total ({quoted(cell)}); {mend}", self.lines[-1])

    def column(self, index: int) -> list[str]:
        return list(map(itemgetter(index), ticking(self.rows)))

    def name(self, index: int) -> str:
        return " ".join(self.header[index].split()) if self.header and self.header[index] else str(index + 1)

    def title(self, index: int) -> str:
        """What to call a column in a note, where its number could be mistaken for another's name."""
        unnamed = self.header and not self.header[index]
        return "the first column" if unnamed and index == 0 else f"column {self.name(index)}"

    def find(self, name: object) -> int:
        """The index of a column, given by its name or by its number from 1."""
        if isinstance(name, int) and 1 <= name <= self.width:
            return name - 1
        if not isinstance(name, str):
            raise self.source.error(f"there is no column {name}; give a name, or a number from 1 to {self.width}")
        if self.header is None:
            message = f"there is no column {quoted(name)}, since the file has no header; give columns by number"
            raise self.source.error(message, self.lines[0])
        for same in (str, str.casefold, folded):
            found = [i for i, cell in enumerate(self.header) if same(cell) == same(name)]
            if len(found) > 1:
                message = f"columns {listed(i + 1 for i in found)} are all called {quoted(name)}; give one by number"
                raise self.source.error(message, self.header_line)
            if found:
                return found[0]
        mend = suggestion(name, [*self.header, *OPTIONS])
        message = f"there is no column {quoted(name)}; {mend}the columns are {listed(filter(None, self.header))}"
        raise self.source.error(message, self.header_line)

    def chosen_columns(self) -> list[int] | None:
        names = self.source.options.get("columns")
        if names == []:
            raise self.source.error("columns must name at least one column")
        return None if names is None else [self.find(name) for name in (names if isinstance(names, list) else [names])]


def are_consecutive(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or from 1."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))
