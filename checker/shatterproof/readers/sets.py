"""A set system, from a file with one set a line."""

import json
import re
from itertools import chain
from typing import NamedTuple

from shatterproof.readers.labels import labels, spelled_alike
from shatterproof.readers.numerals import short_number
from shatterproof.readers.objects import from_python
from shatterproof.readers.source import Data, Reading, Source, counted, listed, quoted

_BRACKETED = re.compile(r"(?:[^{}\[\](),;]*[:=]\s*)?(?:\{(.*)\}|\[(.*)\]|\((.*)\))")
_NAME = re.compile(r'[^\s,;"]+(:|\s+[:=])(\s+|$)')
_QUOTED = r""""(?:[^"]|"")*"|'[^']*'|“[^”]*”"""
_PLAIN_INTEGERS = re.compile(r"(?:[0-9]++(?:, *(?=[0-9]))?|[ \n])*+")


class Line(NamedTuple):
    number: int
    text: str
    bracketed: bool


def read(source: Source) -> Reading:
    source.allow("ground")
    lines = _lines(source)
    if _PLAIN_INTEGERS.fullmatch("\n".join(line.text for line in lines)):
        members = [line.text.replace(",", " ").split() for line in lines]
    else:
        lines = _without_title(source, lines)
        members = _members(source, lines)
    tokens = list(dict.fromkeys(chain.from_iterable(members)))
    ground = labels(source, tokens)
    index = {token: i for i, token in enumerate(tokens)}
    if "ground" in source.options:
        ground, found = _stated_ground(source), ground
        places = {json.dumps(label): i for i, label in enumerate(ground)}
        for token, label in zip(tokens, map(json.dumps, found), strict=True):
            if label not in places:
                line = next(line for line, member in zip(lines, members, strict=True) if token in member)
                raise source.error(f"{token} is not in the given ground", line.number)
            index[token] = places[label]
    sets = [sorted(set(map(index.__getitem__, member))) for member in members]
    summary = f"{counted(len(sets), 'set')} on {counted(len(ground), 'point')}"
    return source.reading({"system": {"ground": ground, "sets": sets}}, summary)


def _stated_ground(source: Source) -> list[Data]:
    stated = source.options["ground"]
    if not isinstance(stated, list):
        raise source.error("ground must be a list of the points, such as ground=[1, 2, 3]")
    return list({json.dumps(label): label for label in map(from_python, stated)}.values())


def _lines(source: Source) -> list[Line]:
    """The lines that hold a set, without its name and its brackets."""
    lines = []
    named = re.search(r"^\S+ ?[:=] +[^\s{\[(]", source.text, re.MULTILINE)  # or else `Sets:` is a title
    for number, raw in enumerate(source.lines(), 1):
        text = raw.strip().rstrip(",; \t")
        if not text or (number == 1 and text.lower() == "sep="):
            continue
        if text[0] == text[-1] == '"' and _BRACKETED.fullmatch(text[1:-1]):  # a whole set in one spreadsheet cell
            text = text[1:-1].replace('""', '"')
        if text in ("∅", "set()"):
            lines.append(Line(number, "", True))
        elif text[-1] in "}])" and (match := _BRACKETED.fullmatch(text)):
            lines.append(Line(number, "".join(match.groups("")).strip().rstrip(","), True))
        elif named and (match := _NAME.match(text)):
            lines.append(Line(number, text[match.end() :], True))
        else:
            lines.append(Line(number, text, False))
    if not lines:
        raise source.error("the file holds no set; write one set a line, and {} for the empty set")
    if empty := lines[-1].number - len(lines) - sum(number < lines[-1].number for number in source.comments):
        source.remarks.append(f"skipped {counted(empty, 'empty line')} (the empty set is written {{}})")
    return lines


def _without_title(source: Source, lines: list[Line]) -> list[Line]:
    """Words above sets that all have brackets, or hold only numbers, are a title if a colon or a gap ends them."""
    top = next((i for i, line in enumerate(lines) if line.bracketed or not re.match(r"[^\W\d]", line.text)), 0)
    rest = lines[top:]
    if not 0 < top <= 5 or not any(line.text for line in rest):
        return lines
    if not all(line.bracketed for line in rest) and any(re.search(r"[^\W\d]", line.text) for line in rest):
        return lines
    last = lines[top - 1]
    if rest[0].number == last.number + 1 and not last.text.endswith(":"):
        message = f"{quoted(last.text)} may be a title or a set; put # before a title, or braces around a set"
        raise source.error(message, last.number)
    source.remarks.append(f"skipped the title on line{'s' * (top > 1)} {listed(line.number for line in lines[:top])}")
    return rest


def _members(source: Source, lines: list[Line]) -> list[list[str]]:
    """The tokens of each line. Spaces separate them where no stronger separator does."""
    bare = [re.sub(_QUOTED, "q", line.text) for line in lines]
    whole = "\n".join(bare)
    separator = next((mark for mark in ";,|\t" if mark in whole), None)
    if separator == "," and re.search(r"\d,\d+\t", whole):
        separator = "\t"
    members = []
    for line, text in zip(lines, bare, strict=True):
        if re.search(r"[{}\[\]]", text) or re.search(r"(^|[\s,;])\([^)]*([,;]|$)", text):
            raise source.error("the brackets do not enclose one set; write one set a line, as {1, 2}", line.number)
        own = separator if separator and separator in text else "," if re.search(r"\D,|,\D|,.*,", text) else None
        members.append(_tokens(source, line, own, decimal_commas=separator in (";", "\t")))
    if separator:
        _rejoin_names(source, lines, members, [separator not in text and "," not in text for text in bare])
    return members


def _tokens(source: Source, line: Line, separator: str | None, decimal_commas: bool) -> list[str]:
    if not any(quote in line.text for quote in "\"'“"):
        cells = line.text.split(separator)
    elif separator is None:
        cells = re.findall(rf"(?:{_QUOTED})(?!\S)|\S+", line.text)
    else:
        cells = re.findall(rf" *((?:{_QUOTED}) *|[^{separator}]*)[{separator}]", line.text + separator)
    tokens: list[str] = []
    for cell in map(str.strip, cells):
        if cell[:1] in "\"'“" and re.fullmatch(_QUOTED, cell):
            words = [cell[1:-1].replace('""', '"').strip()]
        elif cell.startswith('"'):
            raise source.error("a quoted point is not closed where it ends", line.number)
        elif " " in cell and all(short_number(word) is not None for word in cell.split()):
            words = cell.split()
        else:
            words = [cell.replace(",", ".") if decimal_commas and re.fullmatch(r"[-−]?\d+,\d+", cell) else cell]
        tokens += map(spelled_alike, words)
    while tokens and not tokens[-1]:
        tokens.pop()
    if "" in tokens:
        raise source.error("a point is missing between two separators", line.number)
    return tokens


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
