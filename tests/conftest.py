import json
import sys
from contextlib import nullcontext
from dataclasses import dataclass

import pytest

from shatterproof import cli
from shatterproof.run.supervisor import in_this_process

pytest_plugins = ["pytester"]


@pytest.fixture(autouse=True)
def where_claims_run(request):
    """In this process, where a test can patch the code, unless the test is marked `worker`."""
    with nullcontext() if request.node.get_closest_marker("worker") else in_this_process():
        yield


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def results(self):
        return json.loads(self.out)["results"]


@pytest.fixture
def shatterproof(capsys, monkeypatch, tmp_path):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["shatterproof", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return Run(stop.value.code, *capsys.readouterr())

    return run
