"""The options of a run, and what is said when one of its limits is reached."""

import re
from dataclasses import dataclass
from pathlib import Path

from shatterproof.language.errors import InputError

DEFAULT_MEMORY = "4GB"
OVERRUN_SECONDS = 0.9
"""Work that has not stopped this long after its time limit is killed."""
_LEAST_BYTES = 100_000_000
_UNITS = {"m": 10**6, "g": 10**9, "t": 10**12}


def memory_bytes(size: object) -> int:
    """The bytes of a size as a user types it, such as `500MB` or `1.5 GB`."""
    match = isinstance(size, str) and re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([mgt])b?", size.strip().lower())
    if not match or (count := round(float(match[1]) * _UNITS[match[2]])) < _LEAST_BYTES:
        raise InputError('a memory limit is a size with its unit, such as "8GB" or "500MB", and at least 100MB')
    return count


@dataclass(frozen=True)
class Options:
    timeout: float = 60.0
    memory: int = memory_bytes(DEFAULT_MEMORY)
    """The bytes that each process may hold."""
    theorems: bool = True
    proofs: Path | None = None
    jobs: int = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if not self.timeout > 0:
            raise InputError("`timeout` should be a positive number of seconds")

    @property
    def out_of_time(self) -> str:
        return f"the time limit of {self.timeout:g} s ran out. Try --timeout {max(10 * self.timeout, 60):g}"

    @property
    def out_of_memory(self) -> str:
        return f"the memory limit of {self.memory / 1e9:g} GB was reached. Try --memory {2 * self.memory / 1e9:g}GB"
