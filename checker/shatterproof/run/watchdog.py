"""A second line of defence for the time limit, against work that goes on for long without a look at the clock."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Thread, get_ident
from time import monotonic, sleep
from traceback import walk_stack

from shatterproof.kernel.clock import time_limit
from shatterproof.kernel.errors import OutOfTime

OVERRUN_SECONDS = 0.7
_PAUSE_SECONDS = 0.05

_lock = Lock()
_deadlines: dict[int, float] = {}
"""For each thread that is being watched."""
_watcher: Thread | None = None


@contextmanager
def watched_time_limit(seconds: float) -> Iterator[None]:
    """A time limit. A block that overruns it gets `OutOfTime` wherever it has got to, as it would get Ctrl-C.

    Unlike an alarm signal, this works in any thread and on any system.
    """
    global _watcher
    try:
        with _lock:
            _deadlines[get_ident()] = monotonic() + seconds + OVERRUN_SECONDS
            if _watcher is None or not _watcher.is_alive():
                _watcher = Thread(target=_watch, daemon=True)
                _watcher.start()
        with time_limit(seconds):
            yield
    finally:
        with _lock:
            _deadlines.pop(get_ident(), None)  # an exception that is on its way arrives here at the latest


def _watch() -> None:
    global _watcher
    while True:
        sleep(_PAUSE_SECONDS)
        with _lock:
            if not _deadlines:
                _watcher = None
                return
            for thread, deadline in list(_deadlines.items()):
                if deadline < monotonic() and not _is_importing(thread):
                    _deadlines[thread] = monotonic() + OVERRUN_SECONDS  # again, if a finaliser swallows it
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(OutOfTime))


def _is_importing(thread: int) -> bool:
    """A library that is stopped half loaded would be broken for every later claim."""
    stack = walk_stack(sys._current_frames().get(thread))
    return any(frame.f_code.co_filename == "<frozen importlib._bootstrap>" for frame, _ in stack)
