"""A second line of defence for the time limit, against a certificate that is built to avoid every look at the clock."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from threading import TIMEOUT_MAX, Lock, Timer, get_ident

from shatterproof.kernel.errors import OutOfTime


@contextmanager
def watchdog(seconds: float) -> Iterator[None]:
    """After `seconds`, raise `OutOfTime` in the block, wherever it has got to, as Ctrl-C would.

    Unlike an alarm signal, this works in any thread and on any system.
    """
    thread, first = ctypes.c_ulong(get_ident()), Lock()

    def interrupt() -> None:
        if first.acquire(blocking=False):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(OutOfTime))

    timer = Timer(min(seconds, TIMEOUT_MAX), interrupt)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        first.acquire(blocking=False)
        timer.cancel()
        timer.join()  # an exception that is on its way arrives here at the latest
