"""The data of a run: each file is read once, and each Python value converted once."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from shatterproof.kernel.api import BUILTINS, Collection, Json, Value, is_rational, items
from shatterproof.language.errors import InputError, Place
from shatterproof.language.syntax import Node
from shatterproof.run.checking import digest


class Sources:
    def __init__(self, given: Mapping[str, Json]) -> None:
        self.given = given
        self.notes: dict[str, None] = {}
        """How the files were read, since the notes were last cleared."""
        self.files: dict[Path, None] = {}
        """The files themselves, likewise."""
        self._digests = set(map(digest, given.values()))
        self._read: dict[tuple[str, str, str], tuple[Json, str]] = {}

    def __call__(self, function: str, path: str, options: dict[str, Value], place: Place) -> Json:
        """A path is relative to the file that names it."""
        if function == "given":
            if path not in self.given:
                raise InputError(f"no value named `{path}` was passed from Python")
            return self.given[path]
        from shatterproof.readers import read

        file = _folder(place) / path
        plain = {name: _plain(value) for name, value in options.items()}
        key = function, str(file), repr(sorted(plain.items()))
        if key not in self._read:
            reading = read(function, file, plain)
            self._read[key] = reading.data, f"{path}: {reading.note}"
            self._digests.add(digest(reading.data))
        data, note = self._read[key]
        self.notes[note] = self.files[file] = None
        return data

    def clear_notes(self) -> None:
        self.notes, self.files = {}, {}

    def gave(self, data: Json) -> bool:
        """Whether these are data that were read or passed in, unchanged since."""
        return digest(data) in self._digests


def refuse_namesakes(claim: Node) -> None:
    """A certificate knows data by the text of the call that reads them, so one text cannot mean two files."""
    folders: dict[str, Path] = {}
    for node in claim.walk():
        reads = node.kind == "builtin" and BUILTINS[node.name].arity.options
        if reads and folders.setdefault(node.digest, _folder(node.place)) != _folder(node.place):
            raise InputError(f"`{node.text}` stands in files of two folders; spell one path differently", node.place)


def _folder(place: Place) -> Path:
    return Path() if place.file.startswith("<") else Path(place.file).parent


def _plain(value: Value) -> object:
    if is_rational(value):
        return value if type(value) is int else Fraction(int(value.p), int(value.q))
    return [_plain(item) for item in items(value)] if isinstance(value, Collection) else value
