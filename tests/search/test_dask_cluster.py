"""Against a real scheduler and real workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from clause_sets import hang, noisy_square, pigeons, run_all, until
from shatterproof.clock import time_limit
from shatterproof.kernel.api import check_refutation, in_background
from shatterproof.language.errors import InputError
from shatterproof.search.sat import cubes, pools
from shatterproof.search.sat.decide import decide
from shatterproof.search.sat.workers import workers

pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
HARD = pigeons(8)
CLIENT = """
import sys
from pathlib import Path
from clause_sets import pigeons
from shatterproof.search.sat import cubes
from shatterproof.search.sat import decide as sat
from shatterproof.search.sat import checkpoints
from shatterproof.search.sat import workers
cubes.EASY_CONFLICTS = 1
save, saved = checkpoints.Checkpoints.save, []
def save_and_wait(*arguments):
    saved.append(save(*arguments))
    if len(saved) == 4:
        print(flush=True)
        sys.stdin.read()
checkpoints.Checkpoints.save = save_and_wait
with workers.workers(1, sys.argv[1], Path(sys.argv[2])):
    sat.decide(pigeons(8))
"""


def python(*arguments, **options):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    return subprocess.Popen([sys.executable, *arguments], env=environment, stderr=subprocess.DEVNULL, **options)


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setattr(cubes, "EASY_CONFLICTS", 1)
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    file = tmp_path / "scheduler.json"
    common = [*LOOPBACK, "--scheduler-file", file]
    processes = [python("-m", "distributed.cli.dask_scheduler", "--port", "0", *common)]

    def add_worker():
        processes.append(python("-m", "distributed.cli.dask_worker", "--no-nanny", "--nthreads", "2", *common))
        return processes[-1]

    try:
        worker = add_worker()
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with time_limit(120):
            yield SimpleNamespace(address=address, scheduler=processes[0], worker=worker, add_worker=add_worker)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_killed_client_and_a_killed_worker_lose_nothing(cluster, tmp_path):
    folder = tmp_path / "cubes"
    with python("-c", CLIENT, cluster.address, folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        client.kill()
    finished = {path: path.stat().st_ino for path in folder.glob("*/*.cube")}
    assert len(finished) == 4

    def kill_the_worker():
        until(lambda: len(list(folder.glob("*/*.cube"))) > 5)
        children = psutil.Process(cluster.worker.pid).children()
        cluster.worker.kill()
        cluster.add_worker()
        return children

    with workers(1, cluster.address, folder):
        killed = in_background(kill_the_worker)
        answer = decide(HARD)
        assert killed.result()
        assert list(run_all(noisy_square, [1, 2, 3])) == [1, 4, 9]
        with pytest.raises(InputError, match="negative"):
            list(run_all(noisy_square, [1, -1]))
    check_refutation(HARD, answer.proof)
    assert all(path.stat().st_ino == node for path, node in finished.items())


def test_a_scheduler_that_goes_away_is_a_clear_error(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 1)
    with workers(1, cluster.address):
        in_background(lambda: until((tmp_path / "a").exists) and cluster.scheduler.kill())
        for _ in range(2):
            with pytest.raises(InputError, match="scheduler"):
                list(run_all(hang, [tmp_path / "a", tmp_path / "b"]))


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch, listening):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(InputError, match=f"cannot reach a Dask scheduler at {address}"), workers(1, address):
            pass


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1:1", "127.0.0.1:port"])
def test_a_malformed_address_is_a_clear_error(address):
    with pytest.raises(InputError, match="cannot reach"), workers(1, address):
        pass


def test_dask_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"shatterproof\[cluster\]"), workers(1, "unused"):
        pass


@pytest.mark.worker
def test_claims_are_settled_on_the_cluster_through_the_command_line(cluster, shatterproof, tmp_path):
    (tmp_path / "p.csv").write_text("1,2\n")
    claims = 'vc(disks) = 3\nrefute few: B(4, 2) < 5\nsize(points("p.csv")) = 1'
    assert shatterproof("check", claims, "--scheduler", cluster.address, "--proofs", "p").code == 0
    assert shatterproof("verify", "p").code == 0


@pytest.mark.worker
def test_the_time_limit_holds_on_a_cluster_without_workers(cluster, shatterproof):
    cluster.worker.kill()
    results = shatterproof("check", "1 < 2\n2 < 3", "--scheduler", cluster.address, "--timeout", 0.5, "--json").results
    assert all("time limit" in result["reason"] and result["seconds"] < 10 for result in results)


def test_the_documented_commands_listen_on_loopback_only(cluster):
    page = (Path(__file__).parents[2] / "docs" / "clusters.md").read_text("utf-8")
    commands = [line for line in page.splitlines() if line.startswith("dask ")]
    assert commands and all(" ".join(LOOPBACK) in command for command in commands)
    with workers(1, cluster.address):
        assert list(run_all(noisy_square, [2])) == [4]
    sockets = [
        s for process in (cluster.scheduler, cluster.worker) for s in psutil.Process(process.pid).net_connections()
    ]
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
