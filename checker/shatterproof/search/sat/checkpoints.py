"""Cube checkpoints: finished cubes on disk, so that a run resumes where an earlier one stopped."""

import hashlib
import json
from pathlib import Path

from shatterproof.files import write_atomically
from shatterproof.search.sat.answers import Unsatisfiable, Satisfied

Cube = tuple[int, ...]

_FORMAT = b"cube 1\n"


class Checkpoints:
    """The cubes of one formula: a file for each, with a checksum and then its refutation or the cubes it split into.

    The checksum only finds damage. What is read here is checked by the kernel like anything else.
    """

    def __init__(self, folder: Path | None, formula: bytes) -> None:
        self._key = _digest(_FORMAT + formula)
        self._folder = None if folder is None else folder / self._key[:24]

    def load(self, cube: Cube) -> Unsatisfiable | list[Cube] | None:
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
        return list(map(tuple, kept)) if isinstance(kept, list) else Unsatisfiable(**kept)

    def save(self, cube: Cube, outcome: Unsatisfiable | Satisfied | list[Cube]) -> None:
        if self._folder is not None and not isinstance(outcome, Satisfied):
            body = json.dumps(vars(outcome) if isinstance(outcome, Unsatisfiable) else outcome).encode()
            write_atomically(self._folder / _name(cube), self._checksum(cube, body) + b"\n" + body)

    def _checksum(self, cube: Cube, body: bytes) -> bytes:
        return _digest(f"{self._key} {cube}".encode() + body).encode()


def _name(cube: Cube) -> str:
    return f"{_digest(repr(cube).encode())[:24]}.cube"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
