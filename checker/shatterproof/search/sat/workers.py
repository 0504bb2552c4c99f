"""The jobs, the cluster and the folder that the present run may use."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from shatterproof.kernel.refutation import threads
from shatterproof.language.errors import InputError
from shatterproof.search.sat.pools import DaskPool, LocalPool, Pool

Item = TypeVar("Item")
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
def workers(jobs: int = 1, scheduler: str | None = None, folder: Path | None = None) -> Iterator[None]:
    """Within the block, run tasks on `jobs` processes or through a Dask `scheduler`, and keep cubes in `folder`."""
    if jobs < 1:
        raise InputError(f"the number of jobs must be at least 1, not {jobs}")
    pool = DaskPool(scheduler) if scheduler is not None else LocalPool(jobs) if jobs > 1 else None
    outer, outer_threads = current.set(Workers(pool, folder)), threads.set(jobs)
    try:
        yield
    finally:
        current.reset(outer)
        threads.reset(outer_threads)
        if pool:
            pool.close()


def run_all(function: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
    """`function` of each item, in order. The function must be importable, set its own time limit, and bear a restart.

    An item that meets a hard goal is started again in this process once the others are done, so that its cubes
    have all the workers and its time limit is not spent in a queue.
    """
    items, pool = list(items), current.get(Workers()).pool
    if pool is None or len(items) == 1:
        yield from map(function, items)
        return
    futures = []
    try:
        for item in items:
            futures.append(pool.submit(partial(_in_worker, function, item)))
        for item, future in zip(items, futures, strict=True):
            try:
                yield pool.result(future)
                continue
            except NeedsPool:
                for other in futures:
                    pool.first_done([other])
            yield function(item)
    finally:
        pool.cancel(futures)


def _in_worker(function: Callable[[Item], T], item: Item) -> T:
    outer = current.set(Workers(in_worker=True))
    try:
        return function(item)
    finally:
        current.reset(outer)
