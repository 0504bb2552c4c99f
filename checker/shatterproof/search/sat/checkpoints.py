"""Cube checkpoints: finished cubes on disk, so that a run resumes where an earlier one stopped."""

import hashlib
import json
from pathlib import Path

from shatterproof.files import write_atomically
from shatterproof.kernel.api import CompressedLrat, PlainLrat
from shatterproof.search.sat.answers import Satisfied, Unsatisfiable

Assumptions = tuple[int, ...]

_FORMAT = b"cube 2\n"


class Checkpoints:
    """The cubes of one formula: a file for each, with a checksum and then its refutation or the cubes it split into.

    Folder and checksum depend on the text of the clauses, so other clauses, or the same ones numbered otherwise, find
    nothing here. The checksum only finds damage. What is read is checked by the kernel like anything else.
    """

    def __init__(self, folder: Path | None, formula: bytes) -> None:
        self._key = _digest(_FORMAT + formula)
        self._folder = None if folder is None else folder / self._key[:24]

    def load(self, cube: Assumptions) -> Unsatisfiable | list[Assumptions] | None:
        """What is known of `cube`; None if its file is missing or damaged."""
        if self._folder is None:
            return None
        try:
            checksum, _, body = (self._folder / _name(cube)).read_bytes().partition(b"\n")
            if checksum != self._checksum(cube, body):
                return None
        except OSError:
            return None
        kept = json.loads(body)
        if isinstance(kept, list):
            return list(map(tuple, kept))
        return Unsatisfiable(CompressedLrat(kept["zlib"]) if "zlib" in kept else PlainLrat(kept["lrat"]), kept["core"])

    def save(self, cube: Assumptions, outcome: Unsatisfiable | Satisfied | list[Assumptions]) -> None:
        if self._folder is not None and not isinstance(outcome, Satisfied):
            kept = outcome if isinstance(outcome, list) else {**vars(outcome.lrat), "core": outcome.core}
            body = json.dumps(kept).encode()
            write_atomically(self._folder / _name(cube), self._checksum(cube, body) + b"\n" + body)

    def _checksum(self, cube: Assumptions, body: bytes) -> bytes:
        return _digest(f"{self._key} {cube}".encode() + body).encode()


def _name(cube: Assumptions) -> str:
    return f"{_digest(repr(cube).encode())[:24]}.cube"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
