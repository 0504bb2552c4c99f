"""The signs by which titles and headers are told from data."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from shatterproof.language.errors import InputError
from shatterproof.readers.source import Source, quoted
from shatterproof.readers.table import Row, are_consecutive, folded, looks_numeric

TOP = 10
"""The rows among which titles and a header are looked for."""
LONG = 10
"""A table with this many rows is more likely to come from a program than to be typed."""

_COLUMN_NAME = re.compile(
    r"(id|index|name|label|class|country|sample|set|subset|member|item|element|point|node|vertex|edge|column)s?(id)?"
)
_PHRASE = re.compile(
    r"[A-Z][A-Za-z]*,? (.* )?([a-z]{3,}|of|in|(19|20)\d\d)\b"
    r"|(?i:(my|our|the|some) \w|[a-z ]+ (points|sets|edges|data)$)"
)
_QUOTED_CELLS = re.compile(r'"(?:[^"]|"")*"(?:[ \t,;]"(?:[^"]|"")*")*')


def ambiguous(source: Source, line: int, text: str, if_yes: str, if_no: str, option: str) -> InputError:
    """The refusal of a line with two readings, between which `option` chooses."""
    message = f'{quoted(" ".join(text.split()))} may be {if_yes} or {if_no}; say {option}="yes" or {option}="no"'
    return source.error(message, line)


def repeated_header(source: Source, first: int, again: int) -> InputError:
    """The refusal of files that were joined with their headers."""
    return source.error(f'this repeats the header; remove it, or say skip={first} and header="no" if it is data', again)


def is_prose(text: str) -> bool:
    """Whether a line reads as a title does: `Results:` or `My points`, but not `x y`, `New York` or `a,b`."""
    text = text.strip(' "')
    if re.search(r'[\t|"]|[,;]\S', text):
        return False
    return text.endswith(":") or _PHRASE.match(text) is not None


def has_gap(lines: Sequence[int]) -> bool:
    """Whether the first of these lines stands apart from the next, in a file that has no gap after every line."""
    gaps = [below > above + 1 for above, below in pairwise(lines[:4])]
    return gaps[:1] == [True] and (len(gaps) == 1 or not all(gaps))


def is_column_name(cell: str) -> bool:
    return _COLUMN_NAME.fullmatch(folded(cell)) is not None


def are_default_names(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0, as pandas names rows and columns."""
    return len(cells) > 0 and cells[0] == "0" and are_consecutive(cells)


def may_be_default_header(source: Source, first: Row, later: Collection[str], rows: int) -> bool:
    """Whether a first row `0,1` is likely to be the header of pandas, given the labels in the `rows` below it.

    Many a plain file starts in the same way, so if nothing speaks for the header, the note names that reading.
    """
    if not source.options.keys() & {"header", "skip"}:
        source.note_doubt(f"the first row {','.join(first)} for data", "the header of pandas", 'header="yes"')
    return "0" not in later and (rows >= LONG or not any(name in later for name in first))


def are_years(cells: Sequence[str]) -> bool:
    return _increase(cells) and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)


def _increase(cells: Sequence[str]) -> bool:
    return (
        len(cells) > 1 and all(map(str.isdigit, cells)) and all((len(a), a) < (len(b), b) for a, b in pairwise(cells))
    )


def is_frame_header(row: Row, row_names: Row) -> bool:
    """Whether a row is the header that pandas and R write: an empty corner above the row names, then the columns'."""
    corner, *names = row
    if corner or not names or not all(names) or not all(row_names) or len(set(names)) < len(names):
        return False
    if are_default_names(names) or not any(map(looks_numeric, names)):
        return True
    whole = all(map(str.isdigit, names))
    return (whole and len(row_names) > 1 and are_default_names(row_names)) or (
        len(names) > 1 and (sorted(names) == sorted(row_names) or (_increase(names) and _name_rows(row_names)))
    )


def _name_rows(cells: Row) -> bool:
    return are_consecutive(cells) or not any(map(looks_numeric, cells))


def is_r_header(text: str, below: Sequence[str]) -> bool:
    """Whether a line is quoted as R's `write.table` quotes a header, above lines that start with a quoted row name."""
    if not _QUOTED_CELLS.fullmatch(text.strip()) or not all(line.startswith('"') for line in below):
        return False
    if text.count('"') > 2 or not all(_QUOTED_CELLS.fullmatch(line.strip()) for line in below):
        return True
    return are_consecutive([line.split('"')[1] for line in below])  # or else a title above a table that is all quoted
