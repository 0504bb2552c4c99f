"""Runs a plain Python function as machine code, without giving up the time limit or Ctrl-C."""

import hashlib
import inspect
import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextvars import copy_context
from functools import cache, partial
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

from shatterproof.clock import tick

P = ParamSpec("P")
T = TypeVar("T")

PATIENCE = 0.05
"""The seconds between two looks at the clock while waiting."""


def compiled(function: Callable[P, T], *, check_bounds: bool = False) -> Callable[P, T]:
    """`function` under numba, which is imported and compiles at the first call. Pass arguments by position.

    The function may use numpy, and the numbers and plain functions of its own file; nothing of other files.
    Its integers have 64 bits and overflow silently. A call that is interrupted runs on in the background
    until it returns, so give each call a bounded piece of work, or an array with a flag that stops it.
    """

    def run(*arguments: Any) -> Any:
        from numba import typeof

        return _machine_code(function, tuple(map(typeof, arguments)), check_bounds)(*arguments)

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


@cache
def _machine_code(function: FunctionType, types: tuple[object, ...], check_bounds: bool) -> Any:
    try:
        source = inspect.getsource(inspect.getmodule(function) or function)
        digest = hashlib.sha256(f"{check_bounds} {source}".encode()).hexdigest()[:16]
        code = _jitted(function, digest, cache=True, boundscheck=check_bounds)
        code.compile(types)
    except Exception:  # the cache is unwritable or damaged; any other error comes again at the call
        code = _jitted(function, "", boundscheck=check_bounds)
    return code


def _jitted(function: FunctionType, digest: str, **options: Any) -> Any:
    """A copy of `function` that calls such copies in turn. Numba files each under its name, so the digest goes in."""
    from numba import njit

    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(callee := names.get(name), FunctionType):
            if callee.__module__ != function.__module__:
                raise TypeError(f"{function.__name__} calls {name} of another file, whose changes the cache would miss")
            names[name] = _jitted(callee, digest, **options)
    copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__)
    copy.__qualname__ = f"{function.__name__}_{digest}"
    return njit(nogil=True, **options)(copy)
