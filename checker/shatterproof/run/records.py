"""The folder of recorded certificates and their logs. Nothing in it that is not a record of ours is ever replaced.

A claim is recorded in the folder named after its file, unless that folder belongs to another file of claims, or
something else lies at one of the claim's paths. Then it is recorded in the next of `NAME-2`, `NAME-3`, ...
"""

import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path

from shatterproof.files import remove_drafts, write_atomically
from shatterproof.kernel.api import Json, Rejected
from shatterproof.language.errors import InputError
from shatterproof.run.checking import read
from shatterproof.run.encoding import file_content
from shatterproof.run.inputs import CERTIFICATE_SUFFIXES, Stored
from shatterproof.run.jobs import TYPED_FOLDER, Job
from shatterproof.run.owners import append_owner, owner_of

_START_OF_A_LOG = re.compile(rb"\w[^ \n]*( \(.*\))?: (proved|refuted|unknown)\r?\n\r?\n    ")
_START_OF_A_CERTIFICATE = re.compile(rb'\{\s*"format": ?\d+,\s*"name": ?"')
_START_BYTES = 1 << 16


@dataclass(frozen=True)
class Record:
    """The paths of one claim, whether or not anything is there yet."""

    folder: Path
    name: str

    @property
    def log(self) -> Path:
        return self.folder / f"{self.name}.txt"

    @property
    def cubes(self) -> Path:
        """Where the finished cubes of the claim are kept until it has its certificate."""
        return self.folder.parent / ".cubes" / f"{self.folder.name}.{self.name}"

    def stored(self) -> list[Path]:
        """The files that lie where its certificate belongs."""
        return [path for suffix in CERTIFICATE_SUFFIXES if os.path.lexists(path := self.folder / (self.name + suffix))]

    def is_free(self) -> bool:
        """Whether all that lies at its paths is ours. Our log vouches for a certificate damaged beyond recognition."""
        stored = self.stored()
        if any(not path.is_file() for path in stored):
            return False
        if not os.path.lexists(self.log):
            return all(map(_is_certificate, stored))
        if _START_OF_A_LOG.match(_start(self.log)):
            return len(stored) == 1 or all(map(_is_certificate, stored))
        emptied = self.log.is_file() and not self.log.stat().st_size
        return emptied and bool(stored) and all(map(_is_certificate, stored))

    def write(self, certificate: dict[str, Json]) -> Path:
        """The file is replaced whole or not at all. The log of an earlier certificate goes with it."""
        chunks, suffix = file_content(certificate)
        write_atomically(path := self.folder / (self.name + suffix), chunks)
        for other in (*self.stored(), self.log):
            if other != path:
                other.unlink(missing_ok=True)
        return path

    def write_log(self, log: str) -> None:
        """A log that is already right is left alone."""
        content = log.encode(errors="replace")
        with suppress(OSError):
            if self.log.read_bytes() == content:
                return
        write_atomically(self.log, content)

    def clear_cubes(self) -> None:
        shutil.rmtree(self.cubes, ignore_errors=True)
        with suppress(OSError):
            self.cubes.parent.rmdir()


class Records:
    def __init__(self, proofs: Path) -> None:
        self._proofs = proofs
        self._swept: set[Path] = set()

    def locate(self, job: Job) -> Record:
        """Where the claim is recorded, or would be. Nothing is written."""
        return next(islice(self._candidates(job), job.namesakes, None))

    def reserve(self, job: Job) -> Record:
        """The same, once its folder has been marked as that of the claim's file."""
        record = self.locate(job)
        while job.file and owner_of(record.folder) is None and append_owner(record.folder, job.file):
            if record == (record := self.locate(job)):  # another run may have come first
                break
        if record.folder not in self._swept:
            self._swept.add(record.folder)
            remove_drafts(record.folder)
        return record

    def _candidates(self, job: Job) -> Iterator[Record]:
        for number in count(1):
            record = Record(self._proofs / (job.folder + f"-{number}" * (number > 1)), job.claim.name)
            if self._may_use(record.folder, job.file) and record.is_free():
                yield record

    def _may_use(self, folder: Path, file: Path | None) -> bool:
        if os.path.lexists(folder) and not folder.is_dir():
            return False
        if owner := owner_of(folder):
            return file is not None and file.exists() and owner.samefile(file)
        if file is None:
            return True
        # The folder of proofs may later be copied to a file system that ignores letter case.
        name = folder.name.casefold()
        others = [] if folder.is_dir() or not self._proofs.is_dir() else os.listdir(self._proofs)
        return name != TYPED_FOLDER and not any(other != folder.name and other.casefold() == name for other in others)


def _start(path: Path) -> bytes:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_START_BYTES)
    return b""


def _is_certificate(path: Path) -> bool:
    """Whether it has the look of one. It may still be damaged, even emptied, or prove nothing."""
    if not (start := _start(path)):
        return os.path.getsize(path) == 0
    with suppress(zlib.error):
        start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, _START_BYTES)
    if _START_OF_A_CERTIFICATE.match(start):
        return True
    with suppress(Rejected, InputError):
        content = read(Stored(path))
        return isinstance(content, dict) and content.keys() >= {"format", "claim", "steps"}
    return False
