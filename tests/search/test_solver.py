import ctypes
import os
import platform
import signal
import subprocess
import sys
import threading

import numpy
import pytest

from clause_sets import pigeons, satisfies
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.search.sat.solver import LoggingSolver, Solver


def test_clauses_are_added_between_solves():
    with Solver() as solver:
        assert solver.solve() is True
        assert solver.model() == []
        solver.add([[1, 2], (-1,)])
        assert solver.solve() is True
        assert solver.model() == [-1, 2]
        solver.add([[-2]])
        assert solver.solve() is False
        assert solver.core() == []


def test_assumptions_hold_in_every_slice_and_for_one_solve():
    with Solver([[*clause, -100] for clause in pigeons(7)]) as solver:
        assert solver.solve(assumptions=[101, 100]) is False
        assert solver.core() == [100]
        assert solver.solve() is True


@pytest.mark.parametrize("conflicts", [0, 1, 2500])
def test_a_spent_budget_is_not_an_answer(conflicts):
    with Solver([[*clause, -200] for clause in pigeons(10)]) as solver:
        assert solver.solve(conflicts, [200]) is None


def test_propagation():
    with Solver([[-1, 2], [-2, 3], [-3, -4]]) as solver:
        assert set(solver.implied([1])) >= {2, 3, -4}
        assert solver.implied([1, 4]) is None


def test_a_call_in_the_wrong_state_does_not_abort_the_process():
    with Solver([[1]]) as solver:
        solver.solve()
        with pytest.raises(RuntimeError, match="no core"):
            solver.core()
        solver.add([[2]])
        with pytest.raises(RuntimeError, match="no model"):
            solver.model()
    with pytest.raises(RuntimeError, match="closed"):
        solver.solve()


@pytest.mark.parametrize("literal", [0, numpy.int64(2), 2**31, 2**32 + 1, -(2**31)])
def test_half_a_clause_is_never_solved(literal):
    solver = Solver()
    with pytest.raises((TypeError, ValueError)):
        solver.add([[1, literal]])
    with pytest.raises(RuntimeError, match="closed"):
        solver.solve()


def test_the_time_limit_stops_it():
    with Solver(pigeons(14)) as solver, time_limit(0.05), pytest.raises(OutOfTime):
        solver.solve()


def test_ctrl_c_stops_it_every_time(request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    for _ in range(2):
        with Solver(pigeons(14)) as solver, pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
            solver.solve()
    with Solver(pigeons(3, 3)) as solver:
        assert solver.solve() and satisfies(solver.model(), pigeons(3, 3))


def test_no_proof_spills_into_a_later_file(tmp_path):
    script = """
import os, sys
from shatterproof.search.sat.solver import LoggingSolver
with LoggingSolver([[1], [-1]]) as prover:
    prover.solve()
os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT)
"""
    assert not subprocess.check_output([sys.executable, "-c", script, tmp_path / "later"])
    assert (tmp_path / "later").read_bytes() == b""


def test_input_clauses_take_the_ids_that_lemmas_leave():
    with LoggingSolver([[1], [-1, 2], [-2]]) as solver:
        assert solver.solve() is False
        assert solver.trace().startswith(b"a" + bytes([2 * 3, 2 * 2, 0]))


@pytest.mark.skipif(sys.platform == "darwin", reason="counts the streams of glibc, or meets the limit of Windows")
def test_streams_do_not_pile_up():
    def refute():
        with LoggingSolver([[1], [-1]]) as solver:
            assert solver.solve() is False

    def streams():
        library, found = ctypes.CDLL(None), 0
        library._IO_iter_begin.restype = library._IO_iter_next.restype = ctypes.c_void_p
        stream = library._IO_iter_begin()
        while stream:
            stream, found = library._IO_iter_next(ctypes.c_void_p(stream)), found + 1
        return found

    count = streams if platform.libc_ver()[0] == "glibc" else lambda: 0
    before = count()
    for _ in range(600):
        refute()
    assert count() <= before
