import os
import signal
import subprocess
import sys

import psutil
import pytest

from clause_sets import alive, die, die_once, hang, noisy_square, pigeons, process_id, refute_pigeons, run_all, until
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.api import check_refutation
from shatterproof.language.errors import InputError
from shatterproof.processes.child import Stopped
from shatterproof.search.sat import cubes
from shatterproof.search.sat.decide import decide
from shatterproof.search.sat.workers import NeedsPool, workers


def test_no_jobs_is_an_error():
    with pytest.raises(InputError, match="at least 1"), workers(0):
        pass


def test_results_and_errors_come_in_order():
    with workers(2):
        results = run_all(noisy_square, [1, 2, 3, -1, 5])
        assert [next(results) for _ in range(3)] == [1, 4, 9]
        with pytest.raises(InputError) as caught:
            next(results)
        assert str(caught.value) == "here:3: negative"
        assert list(run_all(noisy_square, [6, 7])) == [36, 49]


def test_workers_open_no_socket_and_end_with_the_block():
    with workers(2):
        processes = list(map(psutil.Process, set(run_all(process_id, range(9)))))
        assert 1 <= len(processes) <= 2
        assert not any(process.net_connections("all") for process in processes)
    assert not any(map(alive, processes))


def test_a_killed_worker_is_replaced(tmp_path):
    with workers(2):
        assert list(run_all(die_once, [tmp_path / "a", tmp_path / "b"])) == ["a", "b"]


def test_a_task_that_always_kills_its_worker_is_given_up():
    with workers(2), pytest.raises(Stopped, match="crash"):
        list(run_all(die, "ab"))


def test_a_worker_leaves_a_hard_goal_to_the_whole_pool():
    with workers(2):
        results = run_all(refute_pigeons, [2, 6])
        check_refutation(pigeons(2), next(results))
        with pytest.raises(NeedsPool):
            next(results)


def test_a_time_out_frees_the_workers(monkeypatch, tmp_path):
    monkeypatch.setattr(cubes, "EASY_CONFLICTS", 1)
    before = set(psutil.Process().children())
    with workers(2):
        with time_limit(0.5), pytest.raises(OutOfTime):
            list(run_all(hang, [tmp_path / "a", tmp_path / "b", tmp_path / "c"]))
        with time_limit(0.5), pytest.raises(OutOfTime):
            decide(pigeons(15))
        assert list(run_all(noisy_square, [1, 2])) == [1, 4]
    assert set(psutil.Process().children()) <= before


CLIENT = """
import sys
from pathlib import Path
from clause_sets import hang, run_all
from shatterproof.search.sat.workers import workers
try:
    with workers(2):
        list(run_all(hang, map(Path, sys.argv[1:])))
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.parametrize(("how", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_worker_outlives_its_client(tmp_path, how, status):
    marks = [tmp_path / "a", tmp_path / "b"]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", CLIENT, *marks], env=environment, stderr=subprocess.PIPE) as client:
        until(lambda: all(mark.exists() for mark in marks))
        processes = [psutil.Process(int(mark.read_text())) for mark in marks]
        client.send_signal(how)
        assert client.wait() == status
        until(lambda: not any(map(alive, processes)))
        assert client.stderr.read() == b""
