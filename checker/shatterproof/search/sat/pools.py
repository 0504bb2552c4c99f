"""Where tasks run: in child processes of this one, or of the workers of a Dask cluster.

The solver holds the GIL, which would freeze a Dask worker; so there too, each thread hands its tasks to a child.
"""

import pickle
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any

from shatterproof.kernel.api import first_done, in_background
from shatterproof.language.errors import InputError
from shatterproof.processes.child import Stopped
from shatterproof.processes.children import Children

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
        """Wait for a task. Return what it returned, or raise what it raised, or `Stopped` if its process ended."""
        if self.first_done([future]).cancelled():
            raise InputError(_LOST)
        if (error := future.exception()) is not None:
            raise InputError(f"the workers could not run a task: {error}") from error
        value, raised = pickle.loads(future.result())
        if raised is not None:
            raise raised
        return value


class LocalPool(Pool):
    def __init__(self, jobs: int, memory: float) -> None:
        self._threads, self._memory = ThreadPoolExecutor(jobs), memory
        self._children = Children()
        self._open: dict[Future[bytes], threading.Event] = {}

    def submit(self, task: Callable[[], object]) -> Future[bytes]:
        cancelled = threading.Event()
        future = self._threads.submit(_in_child, _pickled(task), self._memory, self._children, cancelled)
        self._open[future] = cancelled
        future.add_done_callback(self._open.pop)
        return future

    def cancel(self, futures: list[Future[bytes]]) -> None:
        for future in [future for future in futures if not future.cancel()]:
            if cancelled := self._open.get(future):
                cancelled.set()

    def close(self) -> None:
        self.cancel(list(self._open))
        self._threads.shutdown()
        self._children.close()


class DaskPool(Pool):
    def __init__(self, address: str, memory: float) -> None:
        self._memory = memory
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
        data = _pickled(task)
        try:
            future: Future[bytes] = self._executor.submit(_in_child, data, self._memory)
        except Exception:
            self.require_connection()
            raise
        return future

    # Without its scheduler, a client may block for ever; so these two leave the waiting to a thread.

    def cancel(self, futures: list[Future[bytes]]) -> None:
        in_background(lambda: [future.cancel() for future in futures])

    def close(self) -> None:
        wait([in_background(self._client.close)], CONNECT_SECONDS)


_dask_children = Children()


def _pickled(task: Callable[[], object]) -> bytes:
    return pickle.dumps(partial(_only_item, task))


def _only_item(task: Callable[[], object]) -> list[object]:
    return [task()]


def _in_child(
    task: bytes, memory: float, children: Children | None = None, cancelled: threading.Event | None = None
) -> bytes:
    """The pickled value and error of a task. It is run again if its process crashes, or is killed by someone else."""
    values: list[object] = []
    error: BaseException | None = None
    for _ in range(ATTEMPTS):
        try:
            values += (children or _dask_children).run(task, memory, cancelled)
        except BaseException as raised:
            error = raised
        if values or not (isinstance(error, Stopped) and error.cause == "crash"):
            break
    return pickle.dumps((values[0], None) if values else (None, error))
