"""The time limit. Every long loop calls `tick`, so that work stops in good order and can say how far it came."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTime(Exception):
    """The time limit has passed."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Allow the block `seconds` from now, whatever limit held before it."""
    token = _deadline.set(monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def remaining() -> float:
    return _deadline.get() - monotonic()


def set_aside(seconds: float) -> None:
    """Shorten the present limit, to leave time for work that follows its block."""
    _deadline.set(_deadline.get() - seconds)


def tick() -> None:
    if monotonic() > _deadline.get():
        raise OutOfTime


def ticking(items: Iterable[T]) -> Iterator[T]:
    """The same items, with a look at the clock now and then."""
    rest = iter(items)
    while batch := list(islice(rest, 1024)):
        tick()
        yield from batch
