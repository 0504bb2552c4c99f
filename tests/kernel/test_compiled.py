import os
import subprocess
import sys
import threading
from array import array
from typing import NamedTuple

import numpy
import pytest

from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core import code_cache, machine_code
from shatterproof.kernel.core.compiled import awaited, compiled, in_background, one_ahead
from shatterproof.kernel.core.sat.lrat import check_lrat

STEP = 1
TABLE = [1]
posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")


class Pair(NamedTuple):
    source: object
    target: object


def element(numbers, index):
    return numbers[index]


def moved(pair, index):
    pair.target[1, index] = pair.source[index]
    return pair.source[index] > 0, pair.source[index], len(pair.source) << 40


def step():
    return STEP


def following(number):
    return number + step()


def from_table(index):
    return TABLE[index]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty cache, and no code in memory."""
    for name in "XDG_CACHE_HOME", "LOCALAPPDATA":
        monkeypatch.setenv(name, str(tmp_path))
    machine_code._loaded.cache_clear()
    return tmp_path / "shatterproof"


def test_bounds_are_checked_on_request_whatever_numba_is_told(folder, monkeypatch):
    monkeypatch.setattr("numba.config.BOUNDSCHECK", 0)
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    checked = compiled(element, check_bounds=True)
    assert checked(b"ab", -1) == ord("b")
    for text, index in (b"ab", 2), (b"ab", -3), (b"", 0):
        with pytest.raises(IndexError):
            checked(text, index)


def test_buffers_are_shared_and_results_keep_their_types():
    target = numpy.zeros((2, 3), numpy.int64)
    assert compiled(moved)(Pair(array("h", [5, -7]), target), numpy.int32(1)) == (False, -7, 2 << 40)
    assert target.tolist() == [[0, 0, 0], [0, -7, 0]]


def test_what_cannot_be_passed_is_refused():
    with pytest.raises(OverflowError):
        compiled(element)(b"a", 2**64)
    with pytest.raises(TypeError, match="not contiguous"):
        compiled(element)(memoryview(b"abcd")[::2], 0)
    with pytest.raises(TypeError, match="the cache would miss"):
        compiled(from_table)(0)


def test_waiting_ends_with_the_time_limit():
    never = threading.Event()
    with time_limit(0.01), pytest.raises(OutOfTime):
        awaited(in_background(never.wait))
    never.set()


def test_working_ahead_keeps_the_order_of_items_and_errors():
    items = one_ahead(6 // number for number in (3, 7, 0))
    assert [next(items), next(items)] == [2, 0]
    with pytest.raises(ZeroDivisionError):
        next(items)


def test_the_cache_follows_a_constant_of_a_callee_and_the_processor(folder, monkeypatch):
    assert compiled(following)(10) == 11
    monkeypatch.setitem(globals(), "STEP", 2)
    machine_code._loaded.cache_clear()
    assert compiled(following)(10) == 12
    here = machine_code._toolchain()
    monkeypatch.setattr("llvmlite.binding.get_host_cpu_name", lambda: "another")
    assert machine_code._toolchain() != here


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_file_is_passed_over_and_replaced(folder, damage):
    code_cache.write(b"key", b"code")
    [path] = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert code_cache.read(b"key") is None
    code_cache.write(b"key", b"code")
    assert code_cache.read(b"key") == b"code"


def test_a_file_serves_for_no_other_key(folder):
    code_cache.write(b"key", b"code")
    code_cache._path(b"key").rename(code_cache._path(b"other"))
    assert code_cache.read(b"other") is None


@posix
@pytest.mark.parametrize("mode", [0o720, 0o702])
@pytest.mark.parametrize("of_folder", [False, True])
def test_nothing_is_read_that_others_can_write(folder, mode, of_folder):
    code_cache.write(b"key", b"code")
    (folder if of_folder else code_cache._path(b"key")).chmod(mode)
    assert code_cache.read(b"key") is None


@posix
def test_nothing_is_read_that_another_user_owns(folder, monkeypatch):
    code_cache.write(b"key", b"code")
    monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    assert code_cache.read(b"key") is None


def test_nothing_need_be_writable(folder):
    folder.write_text("a file is in the way")
    assert compiled(following)(10) == 11


def test_a_later_process_imports_neither_numba_nor_numpy():
    machine_code._loaded.cache_clear()
    check_lrat([[]], [b"2 0 1 0\n"], large=True)
    script = """
import sys
from shatterproof.kernel.core.sat.lrat import check_lrat
check_lrat([[1], [-1]], [b"3 0 1 2 0\\n"], large=True)
sys.exit(bool({"numba", "numpy"} & set(sys.modules)))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_small_proofs_import_neither_numba_nor_numpy():
    script = """
import sys
from shatterproof.kernel.core.sat.refutation import check_refutation
from shatterproof.search.sat.decide import decide
check_refutation([[1], [-1]], decide([[1], [-1]]).proof)
sys.exit(bool({"numba", "numpy", "llvmlite", "distributed"} & set(sys.modules)))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
