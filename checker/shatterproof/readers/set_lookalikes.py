"""Files that could be one set a line, but could well be something else. Each is refused until an option decides."""

import re
from itertools import islice

from shatterproof.readers.headers import (
    TOP,
    ambiguous,
    are_default_names,
    has_gap,
    is_column_name,
    is_prose,
    may_be_default_header,
)
from shatterproof.readers.numerals import short_number
from shatterproof.readers.set_lines import Line, Member
from shatterproof.readers.source import Source, quoted
from shatterproof.readers.table import looks_numeric

_BITS = {"+", "-", "true", "false", "yes", "no"}


def refuse(source: Source, lines: list[Line], members: list[Member], separator: str | None, framed: bool) -> None:
    """`separator` is set if all lines have equally many cells, and `framed` if a header and row names are gone."""
    bare = [member for member in members if not member.marked]
    if "format" not in source.options and len(bare) == len(members):
        _refuse_matrix(source, members)
        _refuse_counts(source, members, lines[0].text)
    if bare and not framed:
        _refuse_header(source, lines, members, separator)
        _refuse_labels(source, bare, separator)
    if bare and source.comments:
        worded = any(short_number(token) is None for member in bare for token in member.tokens)
        source.refuse_comments_like(lambda _: worded)


def _refuse_matrix(source: Source, members: list[Member]) -> None:
    rows = [member.tokens for member in members]
    if len(rows) < 2 or len(set(map(len, rows[1:]))) > 1 or not rows[1]:
        return
    if len(rows[1]) == 1:
        runs = {row[0] for row in rows if row}
        suspect = len(set(map(len, runs))) == 1 and all(re.fullmatch(r"[01]{2,}|[-+]{2,}", run) for run in runs)
        suspect &= not runs <= {"10", "11"}
    else:
        inner = {token for row in rows[1:] for token in row[1:]}
        repeats = any(len(set(row)) < len(row) for row in rows) or {*rows[0], *rows[1]} == {"0", "1"}
        suspect = repeats and all(token.lower() in _BITS or short_number(token) in (0, 1, -1) for token in inner)
    if suspect:
        mend = 'read it with matrix(PATH, rows="sets"), or say format="plain" if each line is a set'
        raise source.error(f"this looks like an incidence matrix; {mend}", members[0].line)


def _refuse_counts(source: Source, members: list[Member], text: str) -> None:
    """A first line that counts the sets and the points, as that of an hMETIS file does."""
    (line, first, _), *rest = members
    settled = source.options.keys() & {"header", "skip"}
    if settled or len(rest) < 2 or not re.fullmatch(r"\d{1,9}([ \t]+\d{1,9}){0,2}", text):
        return
    counts, points = list(map(int, first)), {token for member in rest for token in member.tokens}
    if not all(token.isdecimal() and len(token) < 19 for token in points):
        return
    largest = max(map(int, points), default=0)
    if len(counts) == 3:
        suspect = counts[2] in (0, 1, 10, 11) and len(rest) == counts[0] + counts[1] * (counts[2] > 1)
        suspect &= counts[2] > 0 or counts[1] >= largest
    elif len(counts) == 2:
        suspect = any(sets == len(rest) and size >= largest for sets, size in (counts, counts[::-1]))
    else:
        suspect = counts[0] == len(rest) > 2
    if suspect:
        mend = f'say format="hmetis" or skip={line} if it does, or header="no"'
        raise source.error(f"{quoted(text)} may count the sets, or be one; {mend}", line)


def _refuse_header(source: Source, lines: list[Line], members: list[Member], separator: str | None) -> None:
    """A first line that may be a title, or may name the columns."""
    (line, first, _), *rest = members
    if "header" in source.options or lines[0].marked or not rest or not first:
        return
    points = {token for member in rest for token in member.tokens}
    new = [token for token in first if token not in points]
    if are_default_names(first) and len(first) > 1 and separator and f"{separator} " not in lines[0].text:
        ragged = min(len(member.tokens) for member in rest) < len(first)
        suspect = ragged or may_be_default_header(source, first, points, len(members))
    elif len(first) == 1 and all(line.marked for line in lines[1:]):
        suspect = bool(points)  # a column of sets in braces
    elif is_prose(lines[0].text):
        suspect = 2 * len(new) > len(first)
    else:
        apart = has_gap([member.line for member in members[:4]]) and short_number(first[0]) is None
        named = _are_numbered(first, points) or any(map(is_column_name, first)) or _has_own_word(first, points)
        suspect = new == first and (apart or named)
    if suspect:
        raise ambiguous(source, line, lines[0].text, "a title or header", "a set", "header")


def _has_own_word(names: list[str], points: set[str]) -> bool:
    """Whether a name starts with a word that starts no point, unlike `item1` above `item2`, or a mere letter."""
    words = (word[0] for name in names if (word := re.match(r"[^\W\d]{3,}", name)))
    return any(not any(point.startswith(word) for point in points) for word in islice(words, TOP))


def _are_numbered(names: list[str], points: set[str]) -> bool:
    """Whether the names are one word with different numbers, as `S1` and `S2` are, and no point starts with it."""
    stem, *others = {re.sub(r"[\s_]*\d+$", "", name) for name in names}
    return len(names) > 1 and not others and stem not in names and not any(point.startswith(stem) for point in points)


def _refuse_labels(source: Source, members: list[Member], separator: str | None) -> None:
    """A first column that may name the sets: words before numbers, `S1`, `S2` and so on, or the index of pandas."""
    names = [member.tokens[0] for member in members if member.tokens]
    if "labels" in source.options or not 1 < len(members) == len(set(names)):
        return
    points = {token for member in members for token in member.tokens[1:]}
    if are_default_names(names):
        ragged = len({len(member.tokens) for member in members}) > 1
        suspect = separator is not None and (ragged or not any(map(str.isdigit, points)) or len(members[0].tokens) > 2)
    elif points and points.isdisjoint(names) and not any(short_number(name) is not None for name in names):
        suspect = all(short_number(point) is not None for point in points) or _are_numbered(names, points)
        suspect |= all(map(str.isupper, names)) and all(map(str.islower, points))
    else:
        suspect = names == list(map(str, range(1, len(names) + 1))) and not any(map(looks_numeric, points))
    if suspect and points:
        raise ambiguous(source, members[0].line, names[0], "the name of a set", "one of its points", "labels")
