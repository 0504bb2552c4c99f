"""Starts a process that ends when its parent does, however that happens. Ctrl-C reaches only the parent."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from subprocess import PIPE, Popen

Started = tuple[Popen[bytes], Callable[[], object]]
"""A process with pipes for its input and output, and a function that frees the handle which keeps it alive."""

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes
    from subprocess import CREATE_NO_WINDOW

    _EXTENDED_LIMIT_INFORMATION, _KILL_ON_JOB_CLOSE = 9, 0x2000

    def start(command: Sequence[str]) -> Started:
        """The process is put in a job object, whose processes Windows ends when the parent's handle is closed."""
        windows = ctypes.WinDLL("kernel32")
        windows.CreateJobObjectW.restype = wintypes.HANDLE
        job = wintypes.HANDLE(windows.CreateJobObjectW(None, None))
        limits = (wintypes.DWORD * (36 if sys.maxsize > 2**32 else 28))()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        limits[4] = _KILL_ON_JOB_CLOSE  # its LimitFlags
        windows.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, ctypes.sizeof(limits))
        process = Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, creationflags=CREATE_NO_WINDOW)
        windows.AssignProcessToJobObject(job, wintypes.HANDLE(process._handle))  # type: ignore[attr-defined]
        return process, partial(windows.CloseHandle, job)

    def end_with_parent() -> None:
        """The job object sees to it."""

else:
    import fcntl
    import signal
    import threading

    def start(command: Sequence[str]) -> Started:
        """The last argument of the process names a pipe that nothing is written to. Only the parent holds it open."""
        theirs, ours = os.pipe()
        try:
            arguments = [*command, str(theirs)]
            process = Popen(arguments, bufsize=0, stdin=PIPE, stdout=PIPE, pass_fds=[theirs], start_new_session=True)
        except BaseException:
            os.close(ours)
            raise
        finally:
            os.close(theirs)
        return process, partial(os.close, ours)

    def end_with_parent() -> None:
        """In the child: exit as soon as that pipe is closed."""
        pipe = int(sys.argv[-1])
        if sys.platform == "linux":  # here SIGIO kills, even during a call into C that keeps the thread from running
            signal.signal(signal.SIGIO, signal.SIG_DFL)
            fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)

        def wait() -> None:
            os.read(pipe, 1)
            os._exit(0)

        threading.Thread(target=wait, daemon=True).start()
