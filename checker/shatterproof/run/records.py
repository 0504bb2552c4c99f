"""The folder of recorded certificates and their logs."""

import shutil
from contextlib import suppress
from pathlib import Path

from shatterproof.files import write_atomically
from shatterproof.kernel.certificate import load
from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.spaces.data import Json
from shatterproof.run.encoding import encode
from shatterproof.run.targets import Job

SUFFIXES = (".json", ".json.gz")


def paths(proofs: Path, job: Job) -> list[Path]:
    return [proofs / job.folder / (job.claim.name + suffix) for suffix in SUFFIXES]


def unfinished(proofs: Path, job: Job) -> Path:
    """Where the finished cubes of the claim are kept until it has its certificate."""
    return proofs / ".cubes" / f"{job.folder}.{job.claim.name}"


def clear(cubes: Path) -> None:
    shutil.rmtree(cubes, ignore_errors=True)
    with suppress(OSError):
        cubes.parent.rmdir()


def recorded(proofs: Path, job: Job) -> tuple[Path, Json] | tuple[None, None]:
    """What is on record under the claim's name, unchecked, and where."""
    for path in paths(proofs, job):
        with suppress(OSError, Rejected):
            return path, load(path)
    return None, None


def record(proofs: Path, job: Job, certificate: dict[str, Json]) -> Path:
    """The file is replaced whole or not at all."""
    chunks, suffix = encode(certificate)
    path = paths(proofs, job)[SUFFIXES.index(suffix)]
    write_atomically(path, chunks)
    for other in paths(proofs, job):
        if other != path:
            other.unlink(missing_ok=True)
    return path


def record_log(proofs: Path, job: Job, log: str) -> None:
    """A log that is already right is left alone."""
    path, content = proofs / job.folder / f"{job.claim.name}.txt", log.encode(errors="replace")
    with suppress(OSError):
        if path.read_bytes() == content:
            return
    write_atomically(path, content)
