import importlib
import os
import subprocess
import sys
import threading

import numpy
import pytest

from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.compiled import awaited, compiled, in_background


def element(numbers, index):
    return numbers[index]


def foreign(number):
    return awaited(number)


def test_bounds_are_checked_on_request():
    with pytest.raises(IndexError):
        compiled(element, check_bounds=True)(numpy.zeros(2), 2)


def test_a_callee_of_another_file_is_refused():
    with pytest.raises(TypeError, match="of another file"):
        compiled(foreign)(1)


def test_waiting_ends_with_the_time_limit():
    never = threading.Event()
    with time_limit(0.01), pytest.raises(OutOfTime):
        awaited(in_background(never.wait))
    never.set()


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports a file that changes while its size and date do not."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(step):
        path = tmp_path / "stepping.py"
        path.write_text(f"def step():\n    return {step}\ndef following(n):\n    return n + step()\n")
        os.utime(path, (1, 1))
        sys.modules.pop("stepping", None)
        importlib.invalidate_caches()
        importlib.import_module("linecache").clearcache()
        return compiled(importlib.import_module("stepping").following)

    yield load
    sys.modules.pop("stepping", None)


def test_the_cache_is_never_stale(load):
    assert [load(step)(10) for step in (1, 2)] == [11, 12]


def test_a_damaged_cache_is_passed_over(load, tmp_path):
    load(1)(10)
    for path in tmp_path.glob("__pycache__/*.nb?"):
        path.write_bytes(b"damaged")
    assert load(1)(10) == 11


def test_nothing_need_be_writable(load, monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    assert load(1)(10) == 11


def test_small_proofs_import_neither_numba_nor_numpy():
    script = """
import sys
from shatterproof.kernel.core.sat.refutation import check_refutation
from shatterproof.search.sat.decide import decide
check_refutation([[1], [-1]], decide([[1], [-1]]).proof)
sys.exit(bool({"numba", "numpy", "distributed"} & set(sys.modules)))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
