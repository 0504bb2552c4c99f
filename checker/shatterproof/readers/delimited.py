"""Delimited text as a table: its separator, quotes, titles and header."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from itertools import compress

from shatterproof.clock import tick, ticking
from shatterproof.readers.headers import TOP, ambiguous, has_gap, is_frame_header, is_prose, is_r_header
from shatterproof.readers.numerals import short_number
from shatterproof.readers.source import Source, counted
from shatterproof.readers.table import SAMPLE, Row, Table, are_consecutive, filled, looks_numeric

_SEPARATORS = {"tab": "\t", ";": ";", "|": "|", ",": ",", "space": " "}
_DECLARED = re.compile(r'"?sep=([,;|\t])"? *', re.IGNORECASE)
_BRACKETED = re.compile(r"\s*+(?:\[[\[( ]*+|[({](?=[^,;\s)}]*+[,;\s]))([^\[\](){}]*+)[\])}][\]) ]*+,?\s*")
_SPACED_CELL = re.compile(r'"((?:\\"|[^"])*)"(?!\S)|(\S+)')
_SPACED_NUMBERS = re.compile(r"[-+−]?\d+(,\d+)?(\s+[-+−]?\d+(,\d+)?)+")


def _without_brackets(lines: list[str]) -> list[str]:
    """Rows as people type points and edges, `(1, 2)` and `{1, 2}`, and as Python and NumPy print them."""
    last = next((line for line in reversed(lines) if line.strip()), "")
    if not _BRACKETED.fullmatch(last) or any(line[:1].isdigit() for line in lines):
        return lines
    return [match[1] if (match := _BRACKETED.fullmatch(line)) else line for line in ticking(lines)]


class Delimited(Table):
    """The rows that are not empty. `separator` is a space for any run of white space."""

    def __init__(self, source: Source, lines: list[str]) -> None:
        super().__init__(source, [], [], 0)
        self._text = lines
        lines = _without_brackets(lines)
        self.separator = self._separator(lines)
        rows = self._split(lines)
        tick()
        kept = list(map(any, rows))
        self.rows, self.lines = list(compress(rows, kept)), list(compress(range(1, len(rows) + 1), kept))
        if not self.rows:
            raise source.error(f"the file holds no data{self._comment_advice()}")
        while self.separator != " " and not any(row[0] for row in self.rows):
            self.rows = [row[1:] for row in self.rows]
        self.width = self.usual_width()

    def _comment_advice(self) -> str:
        return '; if the lines that look like comments are data, say comments="no"' if self.source.comments else ""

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
            return [[a.strip().replace('\\"', '"') or b for a, b in _SPACED_CELL.findall(line)] for line in lines]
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
        width = Counter(map(len, (numeric or sample)[:: -1 if len(numeric) < 3 else 1])).most_common(1)[0][0]
        while not any(any(row[width - 1 : width]) for row in sample):
            width -= 1
        return width

    def cells(self, line: str) -> Row:
        """The cells of a line that is not among the rows, such as a comment."""
        cells = line.split() if self.separator == " " else line.rstrip(self.separator).split(self.separator)
        return [cell.strip(' "') for cell in cells]

    def text(self, row: int) -> str:
        return self._text[self.lines[row] - 1]

    def is_title(self, row: int) -> bool:
        """Whether a row reads as a phrase, and not as cells."""
        return is_prose(self.text(row).rstrip(self.separator + " "))

    def is_compact(self) -> bool:
        """Whether the first row has no spaces between its cells, as one that pandas wrote has none."""
        return self.separator != " " and f"{self.separator} " not in self.text(0)

    def is_set_apart(self, row: int) -> bool:
        return has_gap(self.lines[row : row + 4])

    def frame_header(self) -> int | None:
        """The row, if any, that pandas or R wrote above rows that each start with their name."""
        if self.source.choice("header", "yes", "no") == "no":
            return None
        for i, row in enumerate(self.rows[: min(TOP, len(self.rows) - 1)]):
            below = range(i + 1, min(i + SAMPLE, len(self.rows)))
            if len(row) == self.width - 1 and is_r_header(self.text(i), [self.text(j) for j in below]):
                return i
            if len(row) >= self.width and is_frame_header(row[: self.width], [self.rows[j][0] for j in below]):
                return i
            if filled(row) >= self.width:
                break
        return None

    def take_top(self, is_data: Callable[[Row], bool]) -> None:
        """Set aside the titles and the header, which are the rows above the first row of data."""
        wanted, framed = self.source.choice("header", "yes", "no"), self.frame_header()
        top = next((i for i, row in enumerate(self.rows) if is_data(row)), len(self.rows))
        if framed is not None and top >= framed:
            top, headed = framed + 1, True
        else:
            headed = 0 < top < len(self.rows) and wanted != "no" and self._heads(top - 1)
            if wanted == "yes" and not headed and top < len(self.rows):
                top, headed = top + 1, True
                if not self.width - 1 <= len(self.rows[top - 1]) or any(self.rows[top - 1][self.width :]):
                    raise self.source.error(f"the header does not name {self.width} columns", self.lines[top - 1])
        if top == len(self.rows):
            message = f"found no row of data, only a header or text{self._comment_advice()}"
            raise self.source.error(message, self.lines[0])
        titles = top - headed
        if headed:
            header = self.rows[titles]
            self.header = ([""] * (self.width - len(header)) + header)[: self.width]
            self.header_line = self.lines[titles]
        for i in range(titles):
            self._require_title(i, top)
        self.source.note_titles(self.lines[:titles])
        del self.rows[:top], self.lines[:top]

    def _require_title(self, i: int, top: int) -> None:
        row, line = self.rows[i], self.lines[i]
        adjoins = self.lines[top] - line == top - i
        as_wide = filled(row) == self.width or (self.separator != " " and filled(row) > 1 and not self.header)
        # `Ann,,` may be a row whose other cells are missing.
        as_wide |= len(row) == self.width and not self.header and not looks_numeric(self.rows[top][0])
        titled = self.is_title(i) or bool(self.header and self.separator == " " and row[1:] and row[0].istitle())
        if (adjoins and as_wide and not titled) or all(short_number(c) is not None for c in row if c):
            raise self.source.error(
                f"cannot tell whether this is a title, a header or data: it has {counted(filled(row), 'cell')}, "
                f"and the data from line {self.lines[top]} on have {self.width}. "
                f'Say skip={line} or header="yes", or put # before lines to skip',
                line,
            )
        whole = self.source.line(line)
        if whole != self.text(i) and self.separator != " " and len(self.cells(whole)) == self.width:
            raise self.source.error(
                f'this may be a title or a row with # in it; say skip={line} or comments="no"', line
            )

    def _heads(self, i: int) -> bool:
        """Whether a row has a name for every column, except perhaps a first column of row names."""
        row = self.rows[i]
        if self.is_set_apart(i) and self.is_title(i) and "header" not in self.source.options:
            return False
        if len(row) == self.width - 1 >= 2 and all(row):
            names = [other[0] for other in self.rows[i + 1 : SAMPLE]]
            if self.source.choice("header", "yes", "no") == "yes":
                return True
            if len(set(names)) < len(names) or self.is_title(i) or (self.is_set_apart(i) and row[0].istitle()):
                return False
            if are_consecutive(names) or not any(map(looks_numeric, names)):
                return True
            if self.separator == " " and all(name.isdigit() and name != "0" for name in names):
                what = "a title, or the header of all columns but a first one of row names"
                raise self.source.error(f'this may be {what}; say skip={self.lines[i]} or header="yes"', self.lines[i])
        if len(row) < self.width or any(row[self.width :]):
            return False
        return all(row[1 : self.width]) or filled(row) >= 2

    def refuse_first_row(self, as_header: str, as_data: str) -> None:
        """The first row has these two readings, so the option `header` must choose."""
        if not self.header and "header" not in self.source.options:
            raise ambiguous(self.source, self.lines[0], self.text(0), as_header, as_data, "header")
