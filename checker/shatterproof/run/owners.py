"""The file of claims that a folder of records belongs to, and the order which that file gives to its records."""

import json
import math
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from shatterproof.language.errors import InputError
from shatterproof.language.source import statements
from shatterproof.run.inputs import Document, Stored, certificate_files

_OWNERS = ".source"
"""In the folder of a file of claims: the path from there to that file, as a line of JSON.

Lines are only ever appended, and the first whose file exists counts. So runs at the same time agree without a lock,
and a file that has been moved gets its folder back.
"""
_NAMED = re.compile(r"\s*(?:claim|refute)\s+(\w+)")


def owner_of(folder: Path) -> Path | None:
    with suppress(OSError):
        for line in (folder / _OWNERS).read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                if os.path.isfile(file := Path(folder, json.loads(line))):
                    return file
    return None


def append_owner(folder: Path, file: Path) -> bool:
    """False if that cannot be done. A folder that may only be read still serves for rechecking."""
    path = os.path.realpath(file)
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        path = os.path.relpath(path, os.path.realpath(folder))
    with suppress(OSError):
        if os.path.isfile(file) and not (folder / _OWNERS).is_symlink():
            folder.mkdir(parents=True, exist_ok=True)
            with (folder / _OWNERS).open("ab") as owners:
                owners.write(b"\n" * bool(owners.tell()) + json.dumps(Path(path).as_posix()).encode() + b"\n")
            return True
    return False


def in_order_of_claims(paths: Sequence[Path]) -> list[Path]:
    """The certificates at these paths. Those of a folder are in the order of its file of claims, if that is there."""
    files: list[Path] = []
    for folder, group in groupby(certificate_files(paths), lambda file: None if file in paths else file.parent):
        lines = _lines_of_claims(folder) if folder else {}
        files += sorted(group, key=partial(_position, lines))
    return files


def _lines_of_claims(folder: Path) -> dict[str, int]:
    with suppress(InputError):
        if file := owner_of(folder):
            found = ((_NAMED.match(s.text), s.line) for s in statements(Document.read(file).text, str(file)))
            return {named[1] if named else f"line_{line}": line for named, line in found}
    return {}


def _position(lines: dict[str, int], file: Path) -> float:
    """A record that the file no longer has comes last."""
    return lines.get(Stored(file).name, math.inf)
