"""The jobs, the cluster and the folder that the present run may use."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from shatterproof.kernel.api import threads
from shatterproof.language.errors import InputError
from shatterproof.search.sat.pools import DaskPool, LocalPool, Pool

T = TypeVar("T")


@dataclass
class Workers:
    pool: Pool | None = None
    """None if all is done in this process."""
    folder: Path | None = None
    in_worker: bool = False


class NeedsPool(BaseException):
    """A worker has met a goal that all workers should share. It is not an error, so nothing catches it as one."""


current: ContextVar[Workers] = ContextVar("workers")


@contextmanager
def workers(
    jobs: int = 1, scheduler: str | None = None, folder: Path | None = None, memory: float = math.inf
) -> Iterator[Workers]:
    """Within the block, run tasks on `jobs` processes or through a Dask `scheduler`, and keep cubes in `folder`.

    Each process may use `memory` bytes.
    """
    if jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    pool = DaskPool(scheduler, memory) if scheduler is not None else LocalPool(jobs, memory) if jobs > 1 else None
    outer, outer_threads = current.set(Workers(pool, folder)), threads.set(jobs)
    try:
        yield current.get()
    finally:
        current.reset(outer)
        threads.reset(outer_threads)
        if pool:
            pool.close()


def on_one_worker(task: Callable[[], T]) -> T:
    """Run a task that has been sent to a pool. If it meets a hard goal it raises `NeedsPool`, and does not split it."""
    outer = current.set(Workers(in_worker=True))
    try:
        return task()
    finally:
        current.reset(outer)
