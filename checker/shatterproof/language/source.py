"""The text of a file, cut into statements that remember where they stood."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from shatterproof.language.errors import Place

_TEXT_OR_GAP = re.compile(r'("[^"\n]*")|(?:\s|#[^\n]*)+')


@dataclass(frozen=True)
class Source:
    """One statement."""

    text: str
    file: str
    line: int = 1

    def place(self, offset: int) -> Place:
        start = self.text.rfind("\n", 0, offset) + 1
        line = self.text[start:].partition("\n")[0]
        return Place(self.file, self.line + self.text.count("\n", 0, offset), offset - start + 1, line)

    def excerpt(self, start: int = 0, end: int | None = None) -> str:
        """Part of the statement, on one line and without comments."""
        return _TEXT_OR_GAP.sub(lambda match: match[1] or " ", self.text[start:end]).strip()


def statements(text: str, file: str) -> Iterator[Source]:
    """A statement goes on over lines that are indented further, blank, comments, or begin with a closing bracket."""
    lines = re.split(r"\r\n|\r|\n", text)
    starts: list[int] = []
    margin = 0
    for number, line in enumerate(lines):
        content = line.lstrip()
        indent = len(line) - len(content)
        if content[:1] not in ("", "#") and (not starts or (indent <= margin and content[0] not in ")]}")):
            starts.append(number)
            margin = indent
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield Source("\n".join(lines[start:end]), file, start + 1)
