"""A data file's text and options, and the account of how it was read."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from shatterproof.language import limits
from shatterproof.language.errors import InputError, Place

Data = Any
"""A value as plain JSON."""

COMMON_OPTIONS = ("format", "skip")

# A column named `#` and a spreadsheet's `#N/A` are cells, not comments. Markdown's fences and rules are skipped.
_COMMENT = re.compile(r"[ \t]*(#(?![,;]|N/A|[A-Z/0]+[!?])|%(?![,;])|//|```|\|[ :]*--[-:| ]*$)")
_MARKS = ("#", "%", "//", "```", "--")
_GLUED_COMMENT = re.compile(r"[ \t]*(#|%|//)\w")
_TRAILING_COMMENT = re.compile(r'[ \t]#[ \t][^"]*$')
# A dash before a digit or a sign may be a minus, and NumPy prints a row of floats as `1. 2.`.
_LIST_MARK = re.compile(r"[ \t]*(?:[*•]|-(?= +[^\W\d]| +[{(\[])|(\d+)(?:\)|\.(?!.*\d\.(?!\d))))[ \t]+")


class Reading(NamedTuple):
    data: Data
    note: str
    """How the file was read, and all that was left out."""


class Source:
    def __init__(self, path: Path, options: dict[str, object]) -> None:
        self.path, self.options = path, options
        self.remarks: list[str] = []
        self.comments: dict[int, str] = {}
        self.advice = ""
        """What to add to every error."""
        self.text = unicodedata.normalize("NFC", self._decoded())
        if "\0" in self.text:
            raise self.error("this is not UTF-8 text, since it holds zero bytes; save it as UTF-8 text or CSV")
        if skip := self.natural("skip"):
            *skipped, rest = self.text.split("\n", min(skip, len(self.text)))
            self.text = "\n" * len(skipped) + rest * (len(skipped) == skip)
            self.remarks.append("skipped line 1" if skip == 1 else f"skipped lines 1 to {skip}")

    def _decoded(self) -> str:
        try:
            if self.path.stat().st_size > limits.DATA_FILE_BYTES:
                raise self.error(f"the file is larger than the limit of {limits.DATA_FILE_BYTES:,} bytes")
            return self.path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise self.error(f"cannot read the file: {error.strerror}") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            message = "this is not UTF-8 text; save it as UTF-8 text or CSV, or unpack it if it is compressed"
            raise self.error(message, line) from None

    def lines(self) -> list[str]:
        """All the lines, with comments blanked, and without the bullets or numbers of a typed list."""
        lines = self.text.split("\n")
        if self.choice("comments", "yes", "no") != "no" and any(map(self.text.__contains__, _MARKS)):
            for i, line in enumerate(lines):
                if not line[:1].isdigit() and _COMMENT.match(line):
                    self.comments[i + 1], lines[i] = line, ""
                elif "#" in line:
                    lines[i] = _TRAILING_COMMENT.sub("", line)
        if self.comments:
            self.remarks.append(f"skipped {counted(len(self.comments), 'comment line')}")
        if _is_typed_list(lines):
            self.remarks.append("left out the bullets or numbers of the list")
            return [line[mark.end() :] if (mark := _LIST_MARK.match(line)) else line for line in lines]
        return lines

    def line(self, number: int) -> str:
        """A line near the top, with any comment that it has."""
        return self.text.split("\n", number)[number - 1]

    def refuse_comments_like(self, is_data: Callable[[str], bool]) -> None:
        """Refuse a line such as `#00ff00,1,0`, whose mark may start a name, if it would be data in that case."""
        for line, text in self.comments.items() if "comments" not in self.options else ():
            if _GLUED_COMMENT.match(text) and is_data(text):
                raise self.error('this may be a comment or data; say comments="yes" or comments="no"', line)

    def note_titles(self, lines: Sequence[int]) -> None:
        if lines:
            self.remarks.append(f"skipped the title on line{'s' * (len(lines) > 1)} {listed(lines)}")

    def note_doubt(self, taken: str, otherwise: str, option: str) -> None:
        """Name the second reading of a file that is too common in its first to be refused."""
        self.remarks.append(f"took {taken} (if it is {otherwise}, say {option})")

    def note_left_out(self, columns: Sequence[str]) -> None:
        if columns:
            self.remarks.append(f"left out column{'s' * (len(columns) > 1)} {listed(columns)}")

    def error(self, message: str, line: int = 0) -> InputError:
        return InputError(message + self.advice, Place(str(self.path), line))

    def reading(self, data: Data, summary: str) -> Reading:
        return Reading(data, "; ".join([summary, *self.remarks]))

    def allow(self, *names: str) -> None:
        """Refuse every option but these and those of all files."""
        names += COMMON_OPTIONS
        for option in self.options:
            if option not in names:
                raise self.error(
                    f"there is no option {option}; {suggestion(option, names)}the options are {listed(names)}"
                )

    def choice(self, option: str, *values: str) -> str | None:
        """The value of an option that has only these, if it was given."""
        value = self.options.get(option)
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if value is None:
            return None
        if not isinstance(value, str) or value.lower() not in values:
            raise self.error(f"{option} must be {listed(map(quoted, values), 'or')}")
        return value.lower()

    def natural(self, option: str) -> int | None:
        """The value of an option that is a count, if it was given."""
        value = self.options.get(option)
        if value is None or (type(value) is int and 0 <= value < 2**63):
            return value
        raise self.error(f"{option} must be a whole number, 0 or more")


def _is_typed_list(lines: list[str]) -> bool:
    """Whether the file ends with its only list, whose lines start with a bullet or with `1.`, `2.` and so on."""
    marks = list(takewhile(bool, map(_LIST_MARK.match, filter(str.strip, reversed(lines)))))
    numbers = [mark[1] for mark in reversed(marks) if mark and mark[1]]
    in_order = numbers in ([], [str(i + 1) for i in range(len(marks))])
    return len(marks) > 1 and in_order and sum(bool(_LIST_MARK.match(line)) for line in lines) == len(marks)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    words = list(map(str, items))
    if len(words) > 12:
        words[10:] = [f"{len(words) - 10:,} more"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def suggestion(word: str, known: Sequence[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"did you mean {match}? " for match in get_close_matches(word, known, 1))
