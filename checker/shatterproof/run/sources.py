"""The data of a run: each file is read once, and each Python value converted once."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from pathlib import Path

from shatterproof.kernel.api import (
    BUILTINS,
    Collection,
    Json,
    Rejected,
    Request,
    Value,
    decode_value,
    is_rational,
    items,
    require,
)
from shatterproof.language.errors import InputError, Place
from shatterproof.language.syntax import Node


class Sources:
    def __init__(self, given: Mapping[str, Json], given_notes: Mapping[str, str] | None = None) -> None:
        self.given, self._given_notes = given, given_notes or {}
        self.notes: dict[str, None] = {}
        """How the files were read, since the notes were last cleared."""
        self.files: dict[Path, None] = {}
        """The files themselves, likewise."""
        self._decoded: dict[int, Value] = {}
        self._stored: dict[int, Json] = {}
        self._read: dict[tuple[str, str, str], tuple[Json, str]] = {}

    def __call__(self, request: Request) -> Value:
        stored = self._fetch(request.function, request.path, request.options, request.place)
        if id(stored) not in self._decoded:
            try:
                value = self._decoded[id(stored)] = decode_value(stored)
            except Rejected as rejection:  # the fault is in the user's data, and there is no certificate yet
                raise InputError(f"cannot use `{request.path}`: {rejection}") from None
            self._stored[id(value)] = stored
        return self._decoded[id(stored)]

    def stored(self, data: Mapping[str, Value]) -> dict[str, Json]:
        """Values that came from here, as they were read or passed in. So no search can put in data of its own."""
        require(all(id(value) in self._stored for value in data.values()), "the certificate is for other data")
        return {key: self._stored[id(value)] for key, value in data.items()}

    def _fetch(self, function: str, path: str, options: Mapping[str, Value], place: Place) -> Json:
        """A path is relative to the file that names it."""
        if function == "given":
            if path not in self.given:
                raise InputError(f"no value named `{path}` was passed from Python")
            if path in self._given_notes:
                self.notes[self._given_notes[path]] = None
            return self.given[path]
        from shatterproof.readers import read

        file = _folder(place) / path
        plain = {name: _plain(value) for name, value in options.items()}
        key = function, str(file), repr(sorted(plain.items()))
        if key not in self._read:
            reading = read(function, file, plain)
            self._read[key] = reading.data, f"{path}: {reading.note}"
        data, note = self._read[key]
        self.notes[note] = self.files[file] = None
        return data

    def clear_notes(self) -> None:
        self.notes, self.files = {}, {}


def refuse_namesakes(*claims: Node) -> None:
    """A certificate knows data by the text of the call that reads them, so one text cannot mean two files."""
    folders: dict[str, Path] = {}
    for node in _reading_calls(claims):
        if folders.setdefault(node.digest, _folder(node.place)) != _folder(node.place):
            raise InputError(f"`{node.text}` stands in files of two folders; spell one path differently", node.place)


def reads_in_several_folders(*claims: Node) -> bool:
    """Then two calls whose paths are computed may be namesakes too, which shows only when each of them is evaluated."""
    return len({_folder(node.place) for node in _reading_calls(claims)}) > 1


def _reading_calls(claims: Iterable[Node]) -> Iterator[Node]:
    nodes = (node for claim in claims for node in claim.walk())
    return (node for node in nodes if node.kind == "builtin" and BUILTINS[node.name].arity.options)


def _folder(place: Place) -> Path:
    return Path() if place.file.startswith("<") else Path(place.file).parent


def _plain(value: Value) -> object:
    if is_rational(value):
        return value if type(value) is int else Fraction(int(value.numerator), int(value.denominator))
    return [_plain(item) for item in items(value)] if isinstance(value, Collection) else value
