"""The points on a line that holds a set: its name, brackets, separators and quotes."""

import re
from functools import lru_cache
from typing import NamedTuple

from shatterproof.readers.headers import ambiguous
from shatterproof.readers.numerals import short_number
from shatterproof.readers.source import Source, quoted

QUOTED = r""""(?:[^"]|"")*"|'[^']*'|“[^”]*”"""
_BRACKETED = re.compile(r"(?:[^{}\[\](),;]*[:=]\s*)?(?:\{(.*)\}|\[(.*)\]|(?:frozenset\(\{(.*)\}\))|\((.*)\))")
_NAME = re.compile(r"""([^,;:="'{}\t]+?) *[:=](\s*)""")
_FIRST_TABBED = re.compile(r"[^\t]*\t")
_FIRST_CELL = re.compile(rf"\s*(?:{QUOTED}|[^,;{{\[]*(?=[,;])|\S+) *[,;\t]?")
_PLAIN_INTEGERS = re.compile(r"(?:[0-9]++(?:, *(?=[0-9]))?|[ \n])*+")


class Line(NamedTuple):
    number: int
    text: str
    marked: bool = False
    """Whether brackets or a name showed it to be a set."""


class Member(NamedTuple):
    line: int
    tokens: list[str]
    marked: bool


def unwrapped(lines: list[Line]) -> list[Line]:
    """The lines without the brackets around them, nor a name before these."""
    found = []
    for number, raw, marked in lines:
        text = raw.strip().rstrip(",; \t")
        if text[:1] == text[-1:] == '"' and _BRACKETED.fullmatch(text[1:-1]):  # a whole set in one spreadsheet cell
            text = text[1:-1].replace('""', '"')
        if text in ("∅", "set()", "frozenset()", '""'):
            text, marked = "", True
        elif text[-1:] in "}])" and (match := _BRACKETED.fullmatch(text)):
            text, marked = "".join(match.groups("")).strip().rstrip(","), True
        found.append(Line(number, text, marked))
    return found


def without_first_cells(lines: list[Line]) -> list[Line]:
    """The lines without a first column of names. If one column is left, each of its cells holds a set."""
    first = _FIRST_TABBED if all("\t" in line.text for line in lines if not line.marked) else _FIRST_CELL
    rests = [line if line.marked else Line(line.number, first.sub("", line.text, count=1).strip()) for line in lines]
    if all(re.fullmatch(r'"[^"]*"|[^\s,;"]*', line.text) for line in rests) and any("," in line.text for line in rests):
        rests = [line._replace(text=line.text.strip('"')) for line in rests]
    return unwrapped(rests)


def unnamed(source: Source, lines: list[Line]) -> list[Line]:
    """The lines without names such as `A:` and `B =`, which are told from points such as `10:30` and `GO:0001`."""
    wanted = source.choice("labels", "yes", "no")
    if wanted == "no" or not (":" in source.text or "=" in source.text):
        return lines
    names = {line: match for line in lines if not line.marked and (match := _NAME.match(line.text))}
    rests = {line: line.text[match.end() :] for line, match in names.items()}
    if any(match[2] and rests[line] for line, match in names.items()):  # a space after the colon
        named = {line for line, match in names.items() if match[2] or not re.search("[:=]", rests[line])}
    elif not any(rests.values()) or (not wanted and any(re.search("[:=]", rest) for rest in rests.values())):
        named = set()  # `Sets:` is a title
    else:
        several = any(re.search(r"[\s,;]", rest) for rest in rests.values())
        distinct = len({match[1] for match in names.values()}) == len(names)
        every = all(line in names or line.marked for line in lines[lines.index(next(iter(names))) :])
        if not wanted and not (several and distinct and every) and (several or (distinct and every)):
            first = next(line for line in names if rests[line])
            raise ambiguous(source, first.number, first.text, "a set with its name", "points alone", "labels")
        named = set(names) if wanted or several else set()
    top = lines[0]
    if top in named and not rests[top] and _is_unlike(names[top][1], [names[line][1] for line in named - {top}]):
        named.remove(top)
    if named:
        source.remarks.append("left out the names of the sets")
    return [
        Line(line.number, "" if rests[line] == "∅" else rests[line], True) if line in named else line for line in lines
    ]


def _is_unlike(name: str, others: list[str]) -> bool:
    """Whether a name such as `Sets` stands out from all the others, such as `A` and `B`."""
    return len(name) > 2 + max(map(len, others), default=0)


def tokens(source: Source, lines: list[Line]) -> list[list[str]]:
    """The points of each line. Spaces separate them where no stronger separator does."""
    if _PLAIN_INTEGERS.fullmatch("\n".join(line.text for line in lines)):
        return [line.text.replace(",", " ").split() for line in lines]
    bare = [re.sub(QUOTED, "q", line.text) for line in lines]
    whole = "\n".join(bare)
    separator = next((mark for mark in ";,|\t" if mark in whole), None)
    if separator == "," and re.search(r"\d,\d+\t", whole):
        separator = "\t"
    members = []
    for line, text in zip(lines, bare, strict=True):
        if (
            re.search(r"[{}\[\]]", text)
            or re.search(r'set\(\)|"\{.*\}"$|"\[.*\]"$', line.text)
            or re.search(r"(^|[\s,;])\([^)]*([,;]|$)", text)
        ):
            mend = 'write one set a line, as {1, 2}, or say labels="yes" if the first column names the sets'
            raise source.error(f"the brackets do not enclose one set; {mend}", line.number)
        if re.search(r"\.\.(?!/)|…", text) or (re.search(r"\d[-–]\d", text) and _has_ranges(whole)):
            raise source.error("ranges are not read; write every point, or put quotes around a name", line.number)
        own = separator if separator and separator in text else "," if re.search(r"\D,|,\D|,.*,", text) else None
        members.append(_split(source, line, own, decimal_commas=separator in (";", "\t")))
    if separator:
        _rejoin_names(source, lines, members, [separator not in text and "," not in text for text in bare])
    return members


@lru_cache(maxsize=1)
def _has_ranges(text: str) -> bool:
    """Whether words such as `1-4` stand among whole numbers."""
    words = set(re.split(r"[\s,;|]+", text)) - {""}
    return any(map(str.isdigit, words)) and all(re.fullmatch(r"\d+([-–]\d+)?", word) for word in words)


def _split(source: Source, line: Line, separator: str | None, decimal_commas: bool) -> list[str]:
    if not any(quote in line.text for quote in "\"'“"):
        cells = line.text.split(separator)
    elif separator is None:
        cells = re.findall(rf"(?:{QUOTED})(?!\S)|\S+", line.text)
    else:
        cells = re.findall(rf" *((?:{QUOTED}) *|[^{separator}]*)[{separator}]", line.text + separator)
    points: list[str] = []
    for cell in map(str.strip, cells):
        if cell[:1] in "\"'“" and re.fullmatch(QUOTED, cell):
            words = [cell[1:-1].replace('""', '"').strip()]
        elif cell.startswith('"'):
            raise source.error("a quoted point is not closed where it ends", line.number)
        elif " " in cell and all(short_number(word) is not None for word in cell.split()):
            words = cell.split()
        else:
            words = [cell.replace(",", ".") if decimal_commas and re.fullmatch(r"[-−]?\d+,\d+", cell) else cell]
        points += words
    while points and not points[-1]:
        points.pop()
    if "" in points:
        raise source.error("a point is missing between two separators", line.number)
    return points


def _rejoin_names(source: Source, lines: list[Line], members: list[list[str]], spaced: list[bool]) -> None:
    """Among lines with separators, `New York` alone is one point, and `a b` two, if the other lines say so."""
    known = {token for member, loose in zip(members, spaced, strict=True) if not loose for token in member}
    for line, member, loose in zip(lines, members, spaced, strict=True):
        if not loose or len(member) < 2:
            continue
        if line.text in known:
            member[:] = [line.text]
        elif not all(token in known or short_number(token) is not None for token in member):
            message = f"{quoted(line.text)} may be one point or several; put quotes around it, or separators in it"
            raise source.error(message, line.number)
