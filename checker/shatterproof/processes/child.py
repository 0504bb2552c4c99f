"""The parent's side: one child process, which is killed if its task takes too much time or memory."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, Literal

from shatterproof.processes.lifetime import start
from shatterproof.processes.messages import received, send

POLL_SECONDS = 0.02
_UNMEASURED_SECONDS = 0.4
"""A process this young is still starting up. Leaving it unmeasured spares short commands the import of psutil."""

_PROGRAM = "import sys; sys.path[:] = {!a}; from shatterproof.processes.serving import serve; serve(*{!a})"

Cause = Literal["time", "memory", "crash", "request"]


class Stopped(Exception):
    """The process ended before its task did. After a `request`, the work in hand was not at fault."""

    def __init__(self, cause: Cause, status: int | None = None, partial_result: Any = None) -> None:
        super().__init__(cause, status, partial_result)
        self.cause, self.status, self.partial_result = cause, status, partial_result


class Child:
    def __init__(self, *modules: str) -> None:
        """It imports the `modules` at once."""
        self._environment = dict(os.environ)
        program = _PROGRAM.format([os.path.join(_current_folder(), entry) for entry in map(str, sys.path)], modules)
        self._process, self._release = start([sys.executable, "-c", program])
        self._pid, self._born = self._process.pid, monotonic()
        self._closing = Lock()
        self.busy = False
        self.resident = 0
        """Its bytes in memory when they were last measured."""
        self._deadline = math.inf
        self._items = 0
        self._killed_for: tuple[Cause, int] | None = None
        """Why it was killed, and after how many items."""

    @property
    def alive(self) -> bool:
        return self._killed_for is None and self._process.poll() is None

    def run(self, task: bytes, memory: float, cancelled: Event) -> Iterator[Any]:
        """The items of a pickled task, run in the current folder and environment. Raises its error, or `Stopped`.

        Two threads last as long as the task, so that the limits hold whatever the consumer of the items is doing.
        """
        environment = dict(os.environ)
        request = task, _current_folder(), None if environment == self._environment else environment
        self._environment, self._deadline, self.busy = environment, math.inf, True
        inbox: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        ended = Event()
        watcher = Thread(target=self._watch, args=(memory, cancelled, ended), daemon=True)
        watcher.start()
        Thread(target=self._converse, args=(request, inbox, ended), daemon=True).start()
        while True:
            try:
                kind, content = inbox.get(timeout=5 * POLL_SECONDS)  # on Windows, Ctrl-C does not end a wait
            except Empty:
                continue
            if kind != "item":
                break
            yield content
        watcher.join()
        self.busy = False
        if content is not None:
            raise content

    def _converse(self, request: object, inbox: SimpleQueue[tuple[str, Any]], ended: Event) -> None:
        """Send the request, and pass on the replies. The last is always an `end`, with an error or None."""
        try:
            error = self._relay(request, inbox)
        except Exception as failure:
            self._kill("crash")
            error = failure
        ended.set()
        inbox.put(("end", error))

    def _relay(self, request: object, inbox: SimpleQueue[tuple[str, Any]]) -> Any:
        requests, replies, partial_result = self._process.stdin, self._process.stdout, None
        assert requests and replies
        with suppress(OSError):
            send(requests, request)
            for kind, content in received(replies, in_batches=True):
                if kind == "end":
                    return content
                if kind == "pid":
                    self._pid = content
                elif kind == "allow":
                    self._deadline = monotonic() + content
                elif kind == "partial":
                    partial_result = content
                else:
                    self._deadline, self._items, partial_result = math.inf, self._items + 1, None
                    inbox.put((kind, content))
        self._kill("crash")
        cause, items = self._killed_for or ("crash", self._items)
        return Stopped(cause if items == self._items else "request", self._process.wait(), partial_result)

    def _watch(self, memory: float, cancelled: Event, ended: Event) -> None:
        while not ended.wait(POLL_SECONDS):
            if cancelled.is_set():
                self._kill("request")
            elif monotonic() > self._deadline:
                self._kill("time")
            elif monotonic() > self._born + _UNMEASURED_SECONDS and self._measure() > memory:
                self._kill("memory")

    def _measure(self) -> int:
        import psutil

        with suppress(psutil.Error):
            self.resident = psutil.Process(self._pid).memory_info().rss
        return self.resident

    def _kill(self, cause: Cause) -> None:
        self._killed_for = self._killed_for or (cause, self._items)
        self._process.kill()

    def close(self) -> None:
        self._kill("request")
        self._process.wait()
        self._let_go()

    def disown(self) -> None:
        """After a fork: leave the process to its real parent."""
        self._process.returncode = 0
        self._let_go()

    def _let_go(self) -> None:
        if self._closing.acquire(blocking=False):  # never released: a descriptor must not be closed twice
            self._release()
            for pipe in filter(None, (self._process.stdin, self._process.stdout)):
                pipe.close()


def _current_folder() -> str:
    """If it has been deleted, absolute paths still work."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return os.path.dirname(__file__)
