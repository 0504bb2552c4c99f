"""Runs a plain Python function as machine code, without giving up the time limit or Ctrl-C."""

import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextvars import copy_context
from functools import partial
from types import FunctionType
from typing import Any, ParamSpec, TypeVar, cast

from shatterproof.clock import tick

P = ParamSpec("P")
T = TypeVar("T")

PATIENCE = 0.05
"""The seconds between two looks at the clock while waiting."""


def compiled(function: Callable[P, T], *, check_bounds: bool = False) -> Callable[P, T]:
    """`function` as machine code, which is loaded at the first call, or compiled if the cache does not have it.

    It takes, by position, integers, contiguous buffers (bytes, arrays, memoryviews) and tuples or named tuples of
    these. It returns None, integers or truth values, or raises an exception with a fixed message. It may use
    constants and other plain functions. It cannot allocate: it makes no arrays, returns no slices from a helper,
    and assigns no slice to another.

    Its integers have 64 bits, and signed overflow is undefined. A call that is interrupted runs on in the background
    until it returns, so give each call a bounded piece of work, or an array with a flag that stops it.
    """

    def run(*arguments: object) -> Any:
        from shatterproof.kernel.core import machine_code

        return machine_code.run(cast(FunctionType, function), check_bounds, arguments)

    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        result: T = awaited(in_background(partial(run, *arguments, **keywords)))
        return result

    return call


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start `work`, under the present time limit, in a thread that does not hold up the program's exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return future


def first_done(futures: Collection[Future[T]], meanwhile: Callable[[], None] = lambda: None) -> Future[T]:
    """One of `futures` that has ended, unless the time limit or Ctrl-C comes first."""
    while not (done := wait(futures, PATIENCE, FIRST_COMPLETED).done):
        tick()
        meanwhile()
    return done.pop()


def awaited(future: Future[T]) -> T:
    tick()
    return first_done([future]).result()


def one_ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, of which none is None. Each is made in the background while the one before it is in use."""
    following = partial(next, items, None)
    future = in_background(following)
    while (item := awaited(future)) is not None:
        future = in_background(following)
        yield item
