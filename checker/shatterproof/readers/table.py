"""Text as rows of cells: separators, quotes, titles, the header, and rows of the wrong length."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from operator import itemgetter

from shatterproof.kernel.clock import tick, ticking
from shatterproof.readers.numerals import MISSING, short_number
from shatterproof.readers.source import Source, counted, listed, quoted, suggestion

Row = list[str]

SAMPLE = 200
"""The rows that decide the layout. All the others must then fit it."""
INDEX_NAMES = ("", "#", "id", "index", "idx", "no", "nr", "row", "rownames", "unnamed0")

_SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}
_DECLARED = re.compile(r'"?sep=([,;|\t])"? *', re.IGNORECASE)
_BRACKETED = re.compile(r"\s*+(?:\[[\[( ]*+|\((?=[^,;\s)]*+[,;\s]))([^\[\]()]*+)[\])][\]) ]*+,?\s*")
_SPACED_CELL = re.compile(r'"([^"]*)"(?!\S)|(\S+)')
_SPACED_NUMBERS = re.compile(r"[-+−]?\d+(,\d+)?(\s+[-+−]?\d+(,\d+)?)+")
_NUMERIC = re.compile(rf"[-+−–($€£<>~ ]*[.,]?\d|({MISSING.pattern})$", re.IGNORECASE)


def looks_numeric(cell: str) -> bool:
    """Whether a cell is a number or tries to be one, as `5 cm` and `NaN` do."""
    return _NUMERIC.match(cell) is not None


def folded(name: str) -> str:
    """A column's name without case, spaces or punctuation, so that sepal_length finds `Sepal.Length`."""
    return re.sub(r"[\s._:-]+", "", name.casefold())


def filled(row: Row) -> int:
    return len(row) - row.count("")


def _without_brackets(lines: list[str]) -> list[str]:
    """Rows as people type points, `(1, 2)`, and as Python and NumPy print them."""
    last = next((line for line in reversed(lines) if line.strip()), "")
    if not _BRACKETED.fullmatch(last) or any(line[:1].isdigit() for line in lines):
        return lines
    return [match[1] if (match := _BRACKETED.fullmatch(line)) else line for line in ticking(lines)]


class Table:
    """The rows that are not empty, and the line of each. `separator` is a space for any run of white space."""

    def __init__(self, source: Source, lines: list[str]) -> None:
        self.source = source
        self.header: Row | None = None
        self.header_line = 0
        lines = _without_brackets(lines)
        self.separator = self._separator(lines)
        rows = self._split(lines)
        tick()
        kept = list(map(any, rows))
        self.rows, self.lines = list(compress(rows, kept)), list(compress(range(1, len(rows) + 1), kept))
        if not self.rows:
            raise source.error("the file holds no data")
        while self.separator != " " and not any(row[0] for row in self.rows):
            self.rows = [row[1:] for row in self.rows]
        self.width = self.usual_width()

    def _separator(self, lines: list[str]) -> str:
        declared = _DECLARED.fullmatch(lines[0])
        if declared:
            lines[0] = ""
        if chosen := self.source.choice("separator", *_SEPARATORS):
            return _SEPARATORS[chosen]
        if declared:
            return declared[1]
        some = lines if len(lines) < 2 * SAMPLE else lines[:SAMPLE] + lines[-SAMPLE:]
        # What is quoted, and the padding around a comma or a semicolon, says nothing about the separator.
        sample = [re.sub(r"\s*([,;])\s*", r"\1", re.sub(r'"[^"]*"', "q", line)).strip() for line in some]
        sample = [line for line in sample if line]
        for separator in "\t;|,":
            having = [line for line in sample if separator in line]
            if having and (
                2 * len(having) > len(sample) or (separator in sample[-1] and 3 * len(having) > len(sample))
            ):
                decimal = self.source.options.get("decimal") == "," and '"' not in self.source.text
                if separator == "," and (decimal or all(map(_SPACED_NUMBERS.fullmatch, having[len(having) // 2 :]))):
                    break
                return separator
        tabbed = "\t" in sample[0] and all("\t" in line for line in some if line) if sample else False
        return "\t" if tabbed else " "  # the last column may be empty

    def _split(self, lines: list[str]) -> list[Row]:
        """A row for every line. One that spans several lines stands at the first."""
        separator, text = self.separator, self.source.text
        if separator == " ":
            if '"' not in text:
                return list(map(str.split, ticking(lines)))
            return [[a.strip() or b for a, b in _SPACED_CELL.findall(line)] for line in lines]
        rows = self._unquoted(lines) if '"' in text else [line.split(separator) for line in ticking(lines)]
        if not text.isascii() or any(space in text for space in {" ", "\t"} - {separator}):
            rows = [list(map(str.strip, row)) for row in rows]
        if separator == "\t" and " " in text:  # typed tables mix tabs with spaces
            for i, row in enumerate(rows):
                if len(row) == 1 and all(map(looks_numeric, words := row[0].split())):
                    rows[i] = words
        return rows

    def _unquoted(self, lines: list[str]) -> list[Row]:
        padded = re.compile(rf'" +(?={re.escape(self.separator)}|$)')
        tidy = (padded.sub('"', line) + "\n" if '" ' in line else line + "\n" for line in ticking(lines))
        reader = csv.reader(tidy, delimiter=self.separator, skipinitialspace=True, strict=True)
        rows: list[Row] = []
        try:
            for row in reader:
                rows.append(row)
                rows.extend([] for _ in range(reader.line_num - len(rows)))
        except csv.Error:
            raise self.source.error("a quoted cell is not closed where the cell ends", len(rows) + 1) from None
        return rows

    def usual_width(self) -> int:
        """The commonest length of a row, less the columns that only trailing separators make."""
        sample = self.rows[:SAMPLE]
        numeric = [row for row in sample if looks_numeric(row[0])]
        width = Counter(map(len, numeric or sample[::-1])).most_common(1)[0][0]
        while not any(any(row[width - 1 : width]) for row in sample):
            width -= 1
        return width

    def take_top(self, is_data: Callable[[Row], bool]) -> None:
        """Set aside the titles and the header, which are the rows above the first row of data."""
        wanted = self.source.choice("header", "yes", "no")
        top = next((i for i, row in enumerate(self.rows) if is_data(row)), len(self.rows))
        if wanted == "yes" and top < len(self.rows) and not (top and self._heads(self.rows[top - 1])):
            top += 1
        if top == len(self.rows):
            raise self.source.error("found no row of data, only a header or text", self.lines[0])
        titles = top
        if top and wanted != "no" and self._heads(self.rows[top - 1]):
            titles -= 1
            header = self.rows[titles]
            self.header = ([""] * (self.width - len(header)) + header)[: self.width]
            self.header_line = self.lines[titles]
        for i in range(titles):
            row, adjoins = self.rows[i], self.lines[top] - self.lines[i] == top - i
            as_wide = filled(row) == self.width or (self.separator != " " and filled(row) > 1 and not self.header)
            if (adjoins and as_wide) or all(short_number(cell) is not None for cell in row if cell):
                raise self.source.error(
                    f"cannot tell whether this is a title, a header or data: it has {counted(filled(row), 'cell')}, "
                    f"and the data from line {self.lines[top]} on have {self.width}. Put # before lines to skip",
                    self.lines[i],
                )
        if titles:
            self.source.remarks.append(f"skipped the title on line{'s' * (titles > 1)} {listed(self.lines[:titles])}")
        del self.rows[:top], self.lines[:top]

    def _heads(self, row: Row) -> bool:
        """Whether a row has a name for every column, except perhaps a first column of row names."""
        if len(row) == self.width - 1 >= 2 and all(row):
            names = [other[0] for other in self.rows[:SAMPLE] if len(other) >= self.width]
            return are_consecutive(names) or (len(set(names)) == len(names) and not any(map(looks_numeric, names)))
        if len(row) < self.width or any(row[self.width :]):
            return False
        return all(row[1 : self.width]) or filled(row) >= 2

    def require_rectangle(self) -> None:
        if set(map(len, self.rows)) == {self.width}:
            return
        for row, line in zip(self.rows, self.lines, strict=True):
            if len(row) < self.width or any(row[self.width :]):
                raise self.source.error(f"this row has {counted(len(row), 'cell')}, but others have {self.width}", line)
            del row[self.width :]

    def column(self, index: int) -> list[str]:
        return list(map(itemgetter(index), ticking(self.rows)))

    def name(self, index: int) -> str:
        return " ".join(self.header[index].split()) if self.header and self.header[index] else str(index + 1)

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
        mend = suggestion(name, [*self.header, "columns", "header", "separator", "decimal"])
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
