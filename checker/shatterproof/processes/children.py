"""Child processes that are started as they are needed, reused, and replaced when they die."""

import atexit
import os
from collections.abc import Generator
from contextlib import suppress
from threading import Event, RLock
from typing import Any
from weakref import WeakSet

from shatterproof.language.errors import InputError
from shatterproof.processes.child import Child, Stopped

IDLE_BYTES = 1_000_000_000
"""A process that holds more than this after its task is not kept."""

_starting = RLock()
"""A fork waits for it, so that it inherits no pipe that it does not know of."""
_everyone: WeakSet[Child] = WeakSet()


class Children:
    """Any number of threads may run tasks at once. Each gets a process to itself."""

    def __init__(self) -> None:
        self._idle: list[Child] = []

    def start(self, *modules: str) -> None:
        """Have a process import `modules` and wait for the next task. If none can be started, that task will say so."""
        with _starting, suppress(OSError):
            _everyone.add(child := Child(*modules))
            self._idle.append(child)

    def run(self, task: bytes, memory: float, cancelled: Event | None = None) -> Generator[Any, None, None]:
        """As `Child.run`. If the consumer stops early, as on Ctrl-C, the process is killed.

        What one item leaves in memory must not be held against the next. So a process that is left with half of its
        limit gets no further task; and after any item but the first, its present one is stopped by `request`.
        """
        child = self._take(memory / 2)
        try:
            for number, item in enumerate(child.run(task, memory, cancelled or Event())):
                yield item
                if number and child.resident > memory / 2:
                    raise Stopped("request")
        finally:
            if child.busy or not child.alive or child.resident > IDLE_BYTES:
                child.close()
            else:
                self._idle.append(child)

    def _take(self, most_resident: float) -> Child:
        with _starting:
            while self._idle:
                child = self._idle.pop()
                if child.alive and child.resident <= most_resident:
                    return child
                child.close()
            try:
                _everyone.add(child := Child())
            except OSError as error:
                raise InputError(f"cannot start a worker process: {error.strerror or error}") from error
            return child

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


@atexit.register
def _close_all() -> None:
    for child in list(_everyone):
        child.close()


def _after_fork() -> None:
    for child in list(_everyone):
        child.disown()
    _starting.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_after_fork)
