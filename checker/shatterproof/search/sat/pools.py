"""Where tasks run: in child processes of this one, or of the workers of a Dask cluster.

The solver holds the GIL, which would freeze a Dask worker; so there too, each thread hands its tasks to a child.
"""

import pickle
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from shatterproof.kernel.compiled import first_done, in_background
from shatterproof.language.errors import InputError
from shatterproof.search.sat.child import Child, Died, unpacked

ATTEMPTS = 3
CONNECT_SECONDS = 4

_LOST = "the connection to the Dask scheduler was lost"


class Pool(ABC):
    @abstractmethod
    def submit(self, task: Callable[[], object]) -> Future[bytes]: ...

    @abstractmethod
    def cancel(self, futures: list[Future[bytes]]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def require_connection(self) -> None:
        return

    def first_done(self, futures: Collection[Future[bytes]]) -> Future[bytes]:
        return first_done(futures, self.require_connection)

    def result(self, future: Future[bytes]) -> Any:
        """Wait for a task. Return what it returned, or raise what it raised."""
        if self.first_done([future]).cancelled():
            raise InputError(_LOST)
        if isinstance(error := future.exception(), Died):
            raise InputError(f"a worker died {ATTEMPTS} times on one task. Is it short of memory?")
        if error is not None:
            raise InputError(f"the workers could not run a task: {error}") from error
        return unpacked(future.result())


class Children:
    """Child processes, started as they are needed, and replaced when they die."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: dict[object, Child] = {}

    def call(self, task: bytes, unwanted: threading.Event) -> bytes:
        for _ in range(ATTEMPTS):
            with self._lock:
                if unwanted.is_set():
                    raise CancelledError
                child = self._busy[unwanted] = self._idle.pop() if self._idle else Child()
            outcome = None
            with suppress(Died):
                outcome = child.call(task)
            with self._lock:
                if self._busy.pop(unwanted, None) and outcome:
                    self._idle.append(child)
                    return outcome
                while self._idle:  # what killed one may have killed all
                    self._idle.pop().kill()
        raise Died

    def stop(self, unwanted: threading.Event) -> None:
        with self._lock:
            unwanted.set()
            child = self._busy.pop(unwanted, None)
        if child:
            child.kill()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().kill()


class LocalPool(Pool):
    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._children = Children()
        self._open: dict[Future[bytes], threading.Event] = {}

    def submit(self, task: Callable[[], object]) -> Future[bytes]:
        unwanted = threading.Event()
        future = self._threads.submit(self._children.call, pickle.dumps(task), unwanted)
        self._open[future] = unwanted
        future.add_done_callback(self._open.pop)
        return future

    def cancel(self, futures: list[Future[bytes]]) -> None:
        for future in [future for future in futures if not future.cancel()]:
            if unwanted := self._open.get(future):
                self._children.stop(unwanted)

    def close(self) -> None:
        self.cancel(list(self._open))
        self._threads.shutdown()
        self._children.close()


class DaskPool(Pool):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise InputError("--scheduler needs Dask. Try: pip install 'shatterproof[cluster]'") from error
        if not address.strip():  # Dask would fall back on a default
            raise InputError("cannot reach a Dask scheduler: the address is empty")
        connect: Any = distributed.Client
        connecting = in_background(lambda: connect(address, timeout=CONNECT_SECONDS, set_as_default=False))
        try:
            # Dask's own time-out does not cover a port that accepts and then says nothing.
            self._client = connecting.result(CONNECT_SECONDS + 1)
        except Exception as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {str(error) or 'no answer'}") from error
        self._executor = self._client.get_executor(pure=False)

    def require_connection(self) -> None:
        if self._client.status != "running":
            raise InputError(_LOST)

    def submit(self, task: Callable[[], object]) -> Future[bytes]:
        data = pickle.dumps(task)
        try:
            future: Future[bytes] = self._executor.submit(_on_worker, data)
        except Exception:
            self.require_connection()
            raise
        return future

    # Without its scheduler, a client may block for ever; so these two leave the waiting to a thread.

    def cancel(self, futures: list[Future[bytes]]) -> None:
        in_background(lambda: [future.cancel() for future in futures])

    def close(self) -> None:
        wait([in_background(self._client.close)], CONNECT_SECONDS)


_worker_children = Children()


def _on_worker(task: bytes) -> bytes:
    return _worker_children.call(task, threading.Event())
