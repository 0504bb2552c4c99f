"""The folder of recorded certificates and their logs."""

import shutil
from contextlib import suppress
from pathlib import Path

from shatterproof.files import write_atomically
from shatterproof.kernel import certificate as stored
from shatterproof.kernel.data import Json
from shatterproof.kernel.errors import Rejected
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


def recorded(proofs: Path, job: Job) -> Json | None:
    """What is on record under the claim's name, unchecked."""
    for path in paths(proofs, job):
        with suppress(OSError, Rejected):
            return stored.load(path)
    return None


def record(proofs: Path, job: Job, certificate: dict[str, Json], log: str) -> Path:
    """Each file is replaced whole or not at all, and one that is already right is left alone."""
    data, suffix = stored.encode(certificate)
    path = paths(proofs, job)[SUFFIXES.index(suffix)]
    for file, content in (path, data), (path.with_name(job.claim.name + ".txt"), log.encode(errors="replace")):
        if not _holds(file, content):
            write_atomically(file, content)
    for other in paths(proofs, job):
        if other != path:
            other.unlink(missing_ok=True)
    return path


def _holds(file: Path, content: bytes) -> bool:
    with suppress(OSError):
        return file.stat().st_size == len(content) and file.read_bytes() == content
    return False
