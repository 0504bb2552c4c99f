"""The worker process: the limits hold whatever runs in it, and the caller's process is left alone."""

import gc
import json
import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import flint
import psutil
import pytest

import shatterproof as sp
from clause_sets import alive, until
from shatterproof.run import supervisor

pytestmark = pytest.mark.worker
HARD = "claim hard: max(S in systems(6) where (forall A in S: size(A) = 3) and vc(S) <= 2: size(S)) < 14"


@pytest.fixture
def misbehaving(tmp_path, monkeypatch):
    """New workers load `misbehaving.py`."""
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text("import sys\nif sys.argv[0] == '-c': import misbehaving")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "site"), *sys.path]))
    monkeypatch.chdir(tmp_path)
    supervisor._workers.close()
    yield
    supervisor._workers.close()


def between_two(shatterproof, name, *options):
    run = shatterproof("check", f"1 < 2\nclaim {name}: true\n2 < 3", "--json", *options)
    before, result, after = run.results
    assert (before["verdict"], result["name"], after["verdict"]) == ("proved", name, "proved")
    return run, result


@pytest.mark.parametrize("jobs", [1, 2])
def test_work_that_never_looks_at_the_clock_is_stopped(shatterproof, misbehaving, jobs):
    run, result = between_two(shatterproof, "stuck", "--timeout", 1, "--jobs", jobs)
    assert (run.code, result["verdict"], "time limit of 1 s" in result["reason"]) == (3, "unknown", True)
    assert result["seconds"] < 10


@pytest.mark.parametrize("jobs", [1, 2])
def test_memory_is_limited(shatterproof, misbehaving, jobs):
    run, result = between_two(shatterproof, "greedy", "--memory", "300MB", "--jobs", jobs)
    assert (run.code, "memory limit of 0.3 GB was reached. Try --memory" in result["reason"]) == (3, True)


def test_what_one_claim_leaves_in_memory_is_not_held_against_the_next(shatterproof, misbehaving):
    assert shatterproof("check", "claim untidy1: true\nclaim untidy2: true", "--memory", "500MB").code == 0


def test_python_and_pytest_have_the_memory_option(misbehaving, pytester):
    assert "memory limit of 0.2 GB" in sp.check("claim greedy: true", memory="200 MB").reason
    pytester.makefile(".claims", test_it="claim greedy: true\nclaim modest: true")
    run = pytester.runpytest_inprocess("--claims-memory", "200MB")
    run.assert_outcomes(passed=1, failed=1)
    run.stdout.fnmatch_lines(["*memory limit of 0.2 GB*"])


@pytest.mark.parametrize("size", ["4", "lots", "-1GB", "1MB", ""])
def test_a_memory_limit_needs_a_unit(shatterproof, size):
    run = shatterproof("check", "true", "--memory", size)
    assert (run.code, "such as" in run.err) == (2, True)


@pytest.mark.parametrize(("name", "jobs"), [("crashing", 1), ("raising", 1), ("crashing", 2)])
def test_a_crash_is_a_fault_in_that_claim_alone(shatterproof, misbehaving, name, jobs):
    run, result = between_two(shatterproof, name, "--jobs", jobs)
    assert (run.code, result["verdict"], f"{name}: this is a fault in Shatterproof" in run.err) == (70, "unknown", True)


def test_a_crash_raises_in_python_and_the_next_call_works(misbehaving):
    with pytest.raises(RuntimeError, match="a fault in Shatterproof"):
        sp.check("claim crashing: true")
    sp.assert_proved("true")


def test_a_verdict_outlasts_its_summary(shatterproof, misbehaving):
    run, result = between_two(shatterproof, "endless_summary", "--timeout", 1, "--proofs", "p")
    assert (run.code, result["verdict"], "the verdict stands" in result["reason"]) == (0, "proved", True)
    assert json.loads(Path(result["certificate"]).read_text())["verdict"] == "proved"


def test_a_hard_claim_is_started_again_with_all_the_jobs(shatterproof, misbehaving):
    hard, plain = shatterproof("check", HARD, "true", "--jobs", 2, "--proofs", "p", "--json").results
    assert (
        "cubes" in sp.verify(hard["certificate"]).certificate["steps"][-1]["argument"]["proof"]
        and plain["verdict"] == "proved"
    )


def test_a_long_certificate_waits_on_disk_while_its_result_lasts(misbehaving, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    result = sp.assert_proved(HARD)
    assert list(tmp_path.glob("*.json")) and result.explain() and sp.verify(result.certificate).verdict == "proved"
    del result
    gc.collect()
    assert not list(tmp_path.glob("*.json"))


def test_parsing_is_under_the_time_limit():
    result = sp.check("size([" + "1," * 900_000 + "1]) > 0", timeout=0.1)
    assert (result.verdict, "not read; the time limit" in result.reason) == ("unknown", True)


@pytest.mark.skipif(sys.platform == "darwin", reason="there a call into C runs to its end")
@pytest.mark.parametrize("jobs", [1, 2])
def test_no_process_outlives_a_killed_caller(misbehaving, jobs):
    arguments = ["-m", "shatterproof", "check", "claim stuck1: true\nclaim stuck2: true", "--jobs", str(jobs)]
    with subprocess.Popen([sys.executable, *arguments]) as caller:
        until(lambda: len(list(Path().glob("*.busy"))) == jobs)
        descendants = psutil.Process(caller.pid).children(recursive=True)
        caller.kill()
    until(lambda: not any(map(alive, descendants)))


def test_the_worker_is_reused_and_replaced_if_it_dies():
    supervisor._workers.close()
    before = set(psutil.Process().children())
    for _ in range(3):
        sp.assert_proved("true")
    [worker] = set(psutil.Process().children()) - before
    assert not worker.net_connections("all")
    worker.kill()
    until(lambda: not supervisor._workers._idle[0].alive)
    sp.assert_proved("true")


def test_the_worker_follows_the_current_folder(tmp_path, monkeypatch):
    for number in (1, 2):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "p.csv").write_text(f"{number},0\n")
        monkeypatch.chdir(folder)
        sp.assert_proved(f'points("p.csv")[1] = ({number}, 0)')


def test_threads_disturb_neither_each_other_nor_the_caller():
    def state():
        return sys.getrecursionlimit(), gc.get_threshold(), gc.isenabled(), flint.ctx.prec

    before, threads = state(), threading.active_count()
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda n: sp.check(f"exp({n}) > {n} + 1/2"), range(12)))
    assert ({result.verdict for result in results}, state()) == ({"proved"}, before)
    until(lambda: threading.active_count() <= threads)


def test_the_caller_needs_no_main_guard_and_loads_no_kernel(tmp_path):
    script = """
import sys, shatterproof as sp
result = sp.evaluate("vc(intervals)")
assert result.value == 2 and result.explain() and "img" in result._repr_html_() and repr(result)
print([name for name in sys.modules if name.startswith(("shatterproof.kernel", "lark", "matplotlib"))])
"""
    (tmp_path / "script.py").write_text(script)
    done = subprocess.run([sys.executable, "-X", "dev", tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("[]", "")


def verdict(claim):
    return sp.check(claim).verdict


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_the_daemons_of_a_pool_get_workers_of_their_own(method):
    sp.assert_proved("true")
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(verdict, ["1 < 2", "2 < 1"] * 2) == ["proved", "refuted"] * 2
    sp.assert_proved("true")


def test_a_result_outlasts_the_worker():
    result = sp.evaluate("[vc(intervals), 1/2]")
    supervisor._workers.close()
    assert result.value[0] == 2 and "vc(intervals)" in result.explain()


def test_the_worker_starts_before_the_command_line_is_loaded_and_does_the_work():
    script = """
import subprocess, sys
from shatterproof.__main__ import main
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and print("started", "click" in sys.modules))
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "check", "1 < 2"], capture_output=True, text=True, check=True)
    assert [line for line in done.stdout.splitlines() if line.startswith("started")] == ["started False"]
