"""Lines of words under a header that gives their counts, which is how most of the formats are built."""

from collections.abc import Sequence
from typing import NamedTuple

from shatterproof.clock import ticking
from shatterproof.language import limits
from shatterproof.readers.source import Source, quoted


class Record(NamedTuple):
    line: int
    words: list[str]


def records(source: Source, comments: str | tuple[str, ...], blank: bool = False) -> list[Record]:
    """The lines that do not start as comments, from the header on. Empty ones count only if `blank` is set."""
    found: list[Record] = []
    for line, text in enumerate(ticking(source.text.split("\n")), 1):
        words = text.split()
        if not words[0].startswith(comments) if words else blank and found:
            found.append(Record(line, words))
    if not found:
        raise source.error("the file holds no data")
    return found


def naturals(source: Source, words: Sequence[str], line: int) -> list[int]:
    for word in words:
        if not (word.isascii() and word.isdigit() and len(word) < 19):
            raise source.error(f"expected a whole number of at most 18 digits, not {quoted(word)}", line)
    return list(map(int, words))


def indices(source: Source, words: Sequence[str], line: int, size: int, noun: str = "vertex") -> list[int]:
    """Numbers from 1 to `size`, as positions from 0."""
    found = naturals(source, words, line)
    for index in found:
        if not 1 <= index <= size:
            raise source.error(f"there is no {noun} {index}: the header allows 1 to {size}", line)
    return [index - 1 for index in found]


def limit_count(source: Source, count: int, plural: str, line: int) -> None:
    if count > limits.ITEMS:
        raise source.error(f"{count:,} {plural} are past the limit of {limits.ITEMS:,}", line)


def require_count(source: Source, stated: int, found: int, plural: str, line: int) -> None:
    if stated != found:
        raise source.error(f"the number of {plural} is {stated:,} by the header, but {found:,} in the file", line)
