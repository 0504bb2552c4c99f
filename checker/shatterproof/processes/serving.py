"""The child's side: runs one task after another, and tells the parent what each yields and how long it may take.

A task is a function of no arguments that returns an iterable. In a process that is not a child, `allow` and
`if_stopped` do nothing.
"""

import gc
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import IO

from shatterproof.language import limits
from shatterproof.processes.lifetime import end_with_parent
from shatterproof.processes.messages import received, send

_replies: IO[bytes] | None = None


def allow(seconds: float) -> None:
    """Have this process killed in `seconds`, unless it yields an item or calls this again before then."""
    _tell("allow", seconds)


def if_stopped(partial_result: object) -> None:
    """Leave the parent something to report, should this process end before its next item."""
    _tell("partial", partial_result)


@contextmanager
def room_to_work() -> Iterator[None]:
    """Room for the deepest term allowed. And the garbage collector, at its usual pace, takes a third of the time."""
    thresholds, depth = gc.get_threshold(), sys.getrecursionlimit()
    gc.set_threshold(100_000)
    sys.setrecursionlimit(max(depth, 20 * limits.NESTING_THROUGH_DEFINITIONS))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setrecursionlimit(depth)


def serve(*modules: str) -> None:
    """The `modules` are imported before the first task comes."""
    global _replies
    end_with_parent()
    requests, _replies = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    for descriptor in (0, 1):  # whatever a task reads or prints stays out of the messages
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    with suppress(OSError), room_to_work():
        _tell("pid", os.getpid())  # on Windows, the process that the parent started may be only a launcher
        for module in modules:
            with suppress(Exception):  # the task that needs it will fail in the same way, and that is reported
                import_module(module)
        for task, folder, environment in received(requests):
            error = _run(task, folder, environment)
            os.chdir(os.path.abspath(os.sep))  # Windows cannot delete a folder while a process is in it
            _tell("end", error)
    os._exit(0)


def _run(task: bytes, folder: str, environment: dict[str, str] | None) -> BaseException | None:
    try:
        os.chdir(folder)
        if environment is not None:
            _adopt(environment)
        for item in pickle.loads(task)():
            _tell("item", item)
    except BaseException as error:
        return _portable(error)
    return None


def _adopt(environment: dict[str, str]) -> None:
    import tempfile

    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None


def _portable(error: BaseException) -> BaseException:
    """The error with its traceback as a note, in a form that the parent can unpickle."""
    import traceback

    story = f"In a worker:\n{traceback.format_exc()}"
    try:
        error.add_note(story)
        pickle.loads(pickle.dumps(error))
    except Exception:
        return RuntimeError(story)
    return error


def _tell(kind: str, content: object) -> None:
    if _replies:
        send(_replies, (kind, content))
