"""Mistakes in what a user typed or supplied, each with its place."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A position in a file. Lines and columns count from 1; 0 means that there is none."""

    file: str
    line: int = 0
    column: int = 0
    source: str = ""
    """The text of the line, for showing a caret under it."""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class InputError(ValueError):
    """The input is at fault. The message says what happened and, where it can, what to type instead."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.place = place

    def __reduce__(self) -> tuple[type, tuple[str, Place | None]]:
        return type(self), (self.message, self.place)

    def __str__(self) -> str:
        if self.place is None:
            return self.message
        lines = [f"{self.place}: {self.message}"]
        if self.place.source and self.place.column:
            start = max(0, self.place.column - 80)
            lines.append("    " + self.place.source[start : start + 140].replace("\t", " "))
            lines.append("    " + " " * (self.place.column - 1 - start) + "^")
        return "\n".join(lines)
