"""The time limit holds even where the work never looks at the clock."""

import importlib
import sys

import pytest

from shatterproof.kernel.errors import OutOfTime
from shatterproof.run import session, watchdog
from shatterproof.run.watchdog import watched_time_limit


@pytest.fixture(autouse=True)
def no_overrun(monkeypatch):
    monkeypatch.setattr(watchdog, "OVERRUN_SECONDS", 0)


def spin():
    while True:
        pass


def test_a_stuck_search_is_unknown_and_the_next_claim_runs(shatterproof, monkeypatch):
    settle = session.settle
    monkeypatch.setattr(session, "settle", lambda c, *rest: spin() if c.name == "stuck" else settle(c, *rest))
    stuck, plain = shatterproof("check", "claim stuck: true\n1 < 2", "--timeout", "1", "--json").results
    assert (stuck["verdict"], "time limit" in stuck["reason"], plain["verdict"]) == ("unknown", True, "proved")


def test_an_import_is_never_cut_short(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("import time\nfor _ in range(30): time.sleep(0.01)\nloaded = True")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(OutOfTime), watched_time_limit(0.01):
        importlib.import_module("slow_to_load")
        spin()
    assert sys.modules.pop("slow_to_load").loaded


def test_nothing_arrives_after_the_block():
    with watched_time_limit(0.02):
        watcher = watchdog._watcher
    watcher.join()
    assert watchdog._watcher is None
