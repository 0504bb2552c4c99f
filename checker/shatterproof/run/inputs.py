"""From what the user names to texts of claims and to certificates. Nothing is parsed here.

This is done in the caller's process, which alone can read its standard input and its pipes.
"""

import os
import re
import sys
import typing
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shatterproof.language import limits
from shatterproof.language.errors import InputError, Place

TYPED = "<command line>"
CERTIFICATE_SUFFIXES = (".json", ".json.gz")
_LOOKS_LIKE_A_PATH = re.compile(r'[^\s"=<>()]*(\.claims|[/\\])|(~|\.{0,2})/[^\s"=<>()]*|[\w.-]*[^\W\d][\w.-]*/[\w./-]+')


@dataclass(frozen=True)
class Document:
    """A text in the claim language."""

    name: str
    text: str
    is_file: bool = False

    def __post_init__(self) -> None:
        """An accent is one character with its letter, as in the labels that the readers give."""
        object.__setattr__(self, "text", unicodedata.normalize("NFC", self.text))

    @staticmethod
    def read(path: Path) -> "Document":
        return Document(str(path), _read_text(path), is_file=True)


@dataclass(frozen=True)
class Request:
    """The claims of one run."""

    documents: Sequence[Document]
    using: Sequence[Document] = ()
    given: Mapping[str, Any] = field(default_factory=dict)
    """The values passed from Python, as the JSON data that certificates carry."""
    kind: typing.Literal["claims", "claim", "term"] = "claims"
    """Any number of claims, exactly one, or one term whose value is wanted."""
    defined: Mapping[str, str] = field(default_factory=dict)
    """The sympy expressions passed from Python, each as the text of a definition."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """For some keys of `given`, how the value was read."""
    only_systems: Mapping[str, str] = field(default_factory=dict)
    """The names in `given` whose values can be read as set systems only, each with the reason."""
    identity: bytes = field(default_factory=lambda: os.urandom(16))
    """By this a worker recognises a request whose claims are asked for one at a time."""


def as_a_system(name: str) -> str:
    """The key in `given` of a value's second reading, if it has one."""
    return f"{name} as a system"


@dataclass(frozen=True)
class Stored:
    """A certificate, unchecked: its JSON text, or else the file that holds it."""

    path: Path | None = None
    text: str | None = None
    spans: Sequence[Any] = ()
    """The long SAT proofs that belong in the gaps of the text, if it is in the process that found them."""

    @property
    def name(self) -> str:
        return self.path.name.partition(".")[0] if self.path else "certificate"


def documents(targets: Iterable[str]) -> list[Document]:
    """A target is a file, a folder, `-`, or the text of claims."""
    found: list[Document] = []
    seen: set[Path] = set()
    for target in targets:
        if target == "-":
            found.append(Document("<stdin>", _read_text(None)))
        elif os.path.exists(target):
            files = [file for file in _files_under(Path(target), (".claims",)) if file.resolve() not in seen]
            seen.update(file.resolve() for file in files)
            found += map(Document.read, files)
        elif _LOOKS_LIKE_A_PATH.fullmatch(target):
            raise InputError(f"there is no file or folder `{target}`")
        else:
            found.append(Document(TYPED, target))
    return found


def certificate_files(paths: Iterable[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no file or folder `{path}`")
        files += _files_under(path, CERTIFICATE_SUFFIXES)
    if not files:
        raise InputError("no certificate was found")
    return list(dict.fromkeys(files))


def stored_at(path: Path) -> Stored:
    """A pipe, or a name such as /dev/stdin, is read now: it would mean something else to a worker."""
    if not (path.is_fifo() or path.parent.as_posix() in ("/dev", "/dev/fd")):
        return Stored(path)
    return Stored(path, _read_text(path, limits.CERTIFICATE_BYTES, "a certificate"))


def _read_text(path: Path | None, most: int = limits.CLAIMS_FILE_BYTES, what: str = "a file of claims") -> str:
    """The text of a file, or of standard input."""
    name = str(path or "<stdin>")
    try:
        with path.open("rb") if path else sys.stdin.buffer as file:
            data = file.read(most + 1)
        if len(data) > most:
            raise InputError(f"{what} may have {most:,} bytes", Place(name))
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("this is not UTF-8 text; save the file as UTF-8", Place(name, line)) from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def _files_under(path: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """The file itself, or those of a folder, leaving out hidden ones."""
    if not path.is_dir():
        return [path]
    found = (file for file in path.rglob("*") if file.name.lower().endswith(suffixes) and file.is_file())
    return sorted(file for file in found if not any(part.startswith(".") for part in file.relative_to(path).parts))
