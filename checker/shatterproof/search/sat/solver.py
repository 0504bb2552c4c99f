"""CaDiCaL, through python-sat's C module. No other file touches it, because it has many hazards.

- It cannot be interrupted and holds the GIL, so it runs in slices of conflicts. Their length depends on the formula
  and not on the clock, so that a run can be repeated exactly.
- Its own handler of Ctrl-C leaves the signal blocked, so it is never told that it runs in the main thread.
- It aborts the process on a call in the wrong state, and cuts literals to 32 bits, so both are checked here.
- It writes LRAT only if so configured before the file is attached.
- python-sat opens a C stream on that file and never closes it. Windows allows 512 streams, so they are closed here.
"""

import ctypes
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Self

import pysolvers

from shatterproof.clock import tick
from shatterproof.files import no_room
from shatterproof.kernel.api import Clause, TooLarge
from shatterproof.language import limits

_NO_SIGNAL_HANDLER = 0


class Solver:
    """An incremental SAT solver."""

    _cadical: object = None

    def __init__(self, clauses: Iterable[Clause] = ()) -> None:
        self._cadical = pysolvers.cadical195_new()
        self._clauses = 0
        self._answer: bool | None = None
        self._assumptions: list[int] = []
        self._start()
        try:
            self.add(clauses)
        except BaseException:
            self.close()
            raise

    def _start(self) -> None:
        pysolvers.cadical195_set(self._open, "quiet", 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        if self._cadical is not None:
            cadical, self._cadical = self._cadical, None
            self._delete(cadical)

    def _delete(self, cadical: object) -> None:
        pysolvers.cadical195_del(cadical, None)

    @property
    def _open(self) -> object:
        if self._cadical is None:
            raise RuntimeError("the solver is closed")
        return self._cadical

    def add(self, clauses: Iterable[Clause]) -> None:
        cadical, self._answer = self._open, None
        for clause in clauses:
            try:
                if clause and not -limits.ITEMS <= min(clause) <= max(clause) <= limits.ITEMS:
                    raise TooLarge(f"a variable is numbered above {limits.ITEMS:,}")
                pysolvers.cadical195_add_cl(cadical, clause)
            except BaseException:
                self.close()  # half a clause is in, and would run into the next
                raise
            self._clauses += 1
            if self._clauses % 1024 == 0:
                tick()

    def solve(self, conflicts: int | None = None, assumptions: Iterable[int] = ()) -> bool | None:
        """Whether the clauses have a model with the `assumptions`; None if that takes more than `conflicts`."""
        self._assumptions, self._answer = list(assumptions), None
        stride = max(100, min(2000, 100_000_000 // (self._clauses + 1)))
        spent = 0
        while True:
            tick()
            budget = stride if conflicts is None else max(1, min(stride, conflicts - spent))
            pysolvers.cadical195_cbudget(self._open, budget)
            if status := pysolvers.cadical195_solve_lim(self._open, self._assumptions, _NO_SIGNAL_HANDLER):
                self._answer = bool(status > 0)
                return self._answer
            spent += budget
            if conflicts is not None and spent >= conflicts:
                return None

    def model(self) -> list[int]:
        """The true literal of each variable from 1 to the highest seen, after `solve` gave True."""
        if self._answer is not True:
            raise RuntimeError("there is no model")
        return pysolvers.cadical195_model(self._open) or []

    def core(self) -> list[int]:
        """Assumptions that cannot hold together, after `solve` gave False."""
        if self._answer is not False:
            raise RuntimeError("there is no core")
        return pysolvers.cadical195_core(self._open, self._assumptions) or []

    def implied(self, assumptions: Sequence[int]) -> list[int] | None:
        """The literals that unit propagation adds under the `assumptions`, or None if it meets a conflict."""
        self._answer = None
        consistent, literals = pysolvers.cadical195_propagate(self._open, list(assumptions), 0, _NO_SIGNAL_HANDLER)
        return (literals or []) if consistent else None


class LoggingSolver(Solver):
    """A solver that writes binary LRAT to a nameless file. Give it all clauses at once, and no assumptions."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        with no_room():
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        super().__init__(clauses)

    def _start(self) -> None:
        super()._start()
        pysolvers.cadical195_set(self._open, "lrat", 1)
        pysolvers.cadical195_set(self._open, "binary", 1)
        self._descriptor = os.dup(self._file.fileno())  # for the stream, which takes it along when it is closed
        self._stream = pysolvers.cadical195_tracepr(self._open, self._descriptor)

    def _delete(self, cadical: object) -> None:
        pysolvers.cadical195_del(cadical, self._descriptor)
        _stream_closer()(self._stream)
        self._file.close()

    def trace(self) -> bytes:
        """The proof so far. Input clauses take, in order, the ids that no lemma has; an empty one leaves no trace."""
        pysolvers.flushpr(self._stream)
        self._file.seek(0)
        return self._file.read()


@cache
def _stream_closer() -> Callable[[object], object]:
    """C's `fclose`, for the capsule in which python-sat hands out a stream."""
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    fclose = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fclose
    return lambda capsule: fclose(ctypes.c_void_p(pointer_in(capsule, None)))
