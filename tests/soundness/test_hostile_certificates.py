"""A certificate from a stranger opens no file, runs no code, and does not outlast the time limit."""

import json
import subprocess
import sys

import pytest

import shatterproof as sp
from forging import forged


def doubling(first, form):
    return [f"let a0 = {first}", *(f"let a{n + 1} = {form.format(f'a{n}')}" for n in range(60))]


ENDLESS = [
    forged("a60", definitions=doubling("[1, 1]", "[{0}, {0}]")),
    forged("f(a60)", definitions=["let f(x) = true", *doubling("(1, 1)", "({0}, {0})")]),
    forged("a60 > 0", definitions=doubling("pi", "sin({0}) + exp({0})")),
    forged("subsets(1..23) = subsets(1..23) | {}"),
    forged("true", {"rule": "split", "about": "B(16, 8)", "proof": {"lrat": ""}}),
]
WATCHED = """
import sys
import shatterproof as sp
from shatterproof.run.supervisor import in_this_process

with in_this_process():
    sp.verify(sys.argv[1])  # loads the modules
    sys.addaudithook(lambda event, args: event in ("open", "exec", "compile", "os.system") and print(event, args[0]))
    print(sp.verify(sys.argv[1]).reason)
"""


@pytest.mark.worker
@pytest.mark.parametrize("certificate", ENDLESS, ids=lambda certificate: certificate["claim"])
def test_endless_work_is_given_up(certificate):
    assert sp.verify(certificate, timeout=0.1).verdict in ("unknown", "rejected")


@pytest.mark.parametrize("in_a_step", [False, True])
def test_no_other_file_is_opened(tmp_path, in_a_step):
    (tmp_path / "other.csv").write_text("1,2\n")
    term = 'points("other.csv")'
    certificate = (
        forged("true", {"rule": "apart", "about": f"radius({term}, 1)", "sets": []})
        if in_a_step
        else forged(f"{term} = []")
    )
    (tmp_path / "given.json").write_text(json.dumps(certificate))
    done = subprocess.run([sys.executable, "-c", WATCHED, "given.json"], cwd=tmp_path, capture_output=True, text=True)
    *events, reason = done.stdout.splitlines()
    assert events == ["open given.json"]
    assert "does not carry" in reason


def test_a_comment_cannot_pose_as_the_claim():
    assert sp.verify(forged("true # so vc(disks) = 4")).claim == "true"
