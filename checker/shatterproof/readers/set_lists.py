"""Which lines of a plain file are sets, and which are empty, titles or the header of a data frame."""

import re
from itertools import takewhile

from shatterproof.language.errors import InputError
from shatterproof.readers import set_lookalikes
from shatterproof.readers.headers import TOP, has_gap, is_frame_header, is_prose, is_r_header, repeated_header
from shatterproof.readers.set_lines import QUOTED, Line, Member, tokens, unnamed, unwrapped, without_first_cells
from shatterproof.readers.source import Source, counted, quoted
from shatterproof.readers.table import SAMPLE

_NO_SET = "the file holds no set; write one set a line, and {} for the empty set"


def read(source: Source) -> list[Member]:
    numbered = list(enumerate(source.lines(), 1))[source.natural("skip") :]
    raw = [Line(number, text) for number, text in numbered if number not in source.comments]
    if raw and not raw[-1].text:
        raw.pop()  # what follows the last line's end
    if raw and re.fullmatch(r'"?sep=.?"?\s*', raw[0].text, re.IGNORECASE):
        del raw[0]
    separator = _frame_separator(raw)
    lines, framed = _without_frame(source, _without_empty(source, raw, separator), separator)
    if not framed:
        _refuse_metadata(source, lines)
        lines = unnamed(source, unwrapped(lines))
        titles = _title_lines(source, lines)
        source.note_titles([line.number for line in lines[:titles]])
        del lines[:titles]
        if source.choice("header", "yes", "no") == "yes":
            _skip_header(source, lines)
        if source.choice("labels", "yes", "no") == "yes" and not all(line.marked for line in lines):
            source.remarks.append("the first column names the sets")
            lines = without_first_cells(lines)
    if not lines:
        raise source.error(_NO_SET)
    members = [Member(line.number, own, line.marked) for line, own in zip(lines, tokens(source, lines), strict=True)]
    set_lookalikes.refuse(source, lines, members, separator, framed)
    return members


def _frame_separator(lines: list[Line]) -> str | None:
    """The separator of which every line has equally many, as in a file that a data frame or a spreadsheet wrote."""
    texts = [re.sub(QUOTED, "q", line.text) for line in lines[:1000] if line.text.strip(" ")]
    texts = texts[next((i for i, text in enumerate(texts[:TOP]) if not is_prose(text)), 0) :]
    for separator in ";\t,":
        counts = {text.count(separator) for text in texts}
        if len(counts) == 1 and counts != {0} and not any(re.search(r"[{\[(]", text) for text in texts):
            return separator
    return None


def _without_empty(source: Source, lines: list[Line], separator: str | None) -> list[Line]:
    """An empty line is no set, unless the claim says so. A row of empty cells in a frame may be one."""
    wanted = source.choice("empty", "set", "skip")
    empty = {line for line in lines if not line.text.strip(",; \t")}
    cells = sorted(line for line in empty if separator and separator in line.text)
    if cells and wanted is None:
        # pandas writes every column as floats only if each has a gap, which only the empty set leaves in the first.
        if not re.search(rf"^-?\d+\.0{separator}", source.text, re.MULTILINE):
            message = 'this row of empty cells may be the empty set; say empty="set" or empty="skip"'
            raise source.error(message, cells[0].number)
        empty -= set(cells)
    if wanted == "set":
        empty = set()
    kept = [Line(line.number, line.text, not line.text.strip(",; \t")) for line in lines if line not in empty]
    if not kept:
        raise source.error(_NO_SET)
    if skipped := sum(line.number < kept[-1].number for line in empty):
        source.remarks.append(f"skipped {counted(skipped, 'empty line')} (the empty set is written {{}})")
    return kept


def _without_frame(source: Source, lines: list[Line], separator: str | None) -> tuple[list[Line], bool]:
    """The lines without the header and the row names that pandas and R write, and whether they had these."""
    top = next((i for i, line in enumerate(lines[:TOP]) if not is_prose(line.text)), 0)
    header, *rows = lines[top:]
    below = [line.text for line in rows[:SAMPLE]]
    unwanted = "no" in (source.choice("header", "yes", "no"), source.choice("labels", "yes", "no"))
    framed = bool(rows) and not unwanted and _is_frame(header.text, below)
    if framed:
        source.remarks.append(f"skipped the header on line {header.number}; the first column names the sets")
        source.note_titles([line.number for line in lines[:top]])
        lines = without_first_cells(rows)
    if framed or (header.text.startswith('"') and (separator or _surplus(header.text, below) == {0})):
        lines = [line._replace(text=_without_padding(line.text)) for line in lines]
    return lines, framed


def _is_frame(header: str, below: list[str]) -> bool:
    if corner := re.match(r'(?:"")?([,;\t])', header):
        cells = [cell.strip('"') for cell in header.split(corner[1])]
        even = all(re.sub(QUOTED, "q", text).count(corner[1]) >= len(cells) - 1 for text in below)
        return (even or len(cells) == 2) and is_frame_header(cells, [text.split(corner[1])[0] for text in below])
    return _surplus(header, below) == {1} and is_r_header(header, below)


def _surplus(header: str, below: list[str]) -> set[int]:
    """How many more cells the rows have than the header has quoted names."""
    return {len(re.findall(rf"{QUOTED}|[^\s,;]+", text)) - len(re.findall(QUOTED, header)) for text in below}


def _without_padding(text: str) -> str:
    """R fills a short row with NA."""
    cells = re.split(r"([,;\t ]+)", text)
    while cells and cells[-1] in ("NA", ""):
        del cells[-2:]
    return "".join(cells)


def _refuse_metadata(source: Source, lines: list[Line]) -> None:
    """Lines such as `n = 4`, `Author: Ann` or the ground set `X = {1, 2}`, above sets that have no names."""
    top = list(takewhile(lambda line: re.match(r"[^\W\d][\w ]*(: | =|= ?\{) *\S", line.text), lines[:TOP]))
    rest = lines[len(top) :]
    if (
        top
        and len(rest) > 1
        and "header" not in source.options
        and not any(re.search("[:=]", line.text) for line in rest)
    ):
        raise _title_or_set(source, top[-1])


def _title_or_set(source: Source, line: Line) -> InputError:
    mend = f'say skip={line.number} or header="no", or put # before a title'
    return source.error(f"{quoted(line.text)} may be a title or a set; {mend}", line.number)


def _skip_header(source: Source, lines: list[Line]) -> None:
    header = lines.pop(0)
    source.remarks.append(f"skipped the header on line {header.number}")
    if re.search(r"[^\W\d]", header.text) and (again := [line for line in lines if line.text == header.text]):
        raise repeated_header(source, header.number, again[0].number)
    cells = [bool(re.search(r"[,;\t]", line.text)) and not line.marked for line in (header, *lines[:1])]
    if (
        cells == [False, True]
        and not re.search(r"\b\d", lines[0].text)
        and _words(lines[:1]).isdisjoint(_words(lines[1:]))
    ):
        mend = f'say skip={header.number}, with header="yes" if it is or header="no"'
        raise source.error(f"{quoted(header.text)} may be a title above the header; {mend}", header.number)


def _title_lines(source: Source, lines: list[Line]) -> int:
    """How many lines at the top are a title: words that cannot be taken for a set of the kind that follows."""
    top = next((i for i, line in enumerate(lines) if line.marked or not re.match(r'"?[^\W\d]', line.text)), 0)
    rest = lines[top:]
    if not 0 < top <= 5 or not any(line.text for line in rest):
        return int(_titles_words(lines))
    if not all(line.marked for line in rest) and any(re.search(r"[^\W\de]", line.text) for line in rest):
        return int(_titles_words(lines))
    header, text = source.choice("header", "yes", "no"), lines[top - 1].text
    if header == "yes":
        return top - 1
    if text.endswith(":"):
        return top
    if header == "no":
        return 0
    apart = has_gap([line.number for line in lines[top - 1 : top + 3]]) and re.search(r"\w{3}", text)
    if (apart or (is_prose(text) and text[0].isupper())) and not _words(lines[top - 1 : top]) <= _words(rest):
        return top
    raise _title_or_set(source, lines[top - 1])


def _titles_words(lines: list[Line]) -> bool:
    """Above sets of words, a title is a phrase of other words that ends with a colon or stands apart."""
    first, *rest = lines
    if not rest or first.marked or not is_prose(first.text):
        return False
    apart = has_gap([line.number for line in lines[:4]]) and "," not in first.text
    return first.text.endswith(":") or (apart and _words([first]).isdisjoint(_words(rest)))


def _words(lines: list[Line]) -> set[str]:
    return {word for line in lines for word in re.findall(r"\w+", line.text)}
