"""Exporting claims to Lean, and running Lean on the result."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from shatterproof.lean.assembly import assemble
from shatterproof.lean.export import export
from shatterproof.run import supervisor
from shatterproof.run.inputs import Document, Request
from shatterproof.run.options import Options

needs_lean = pytest.mark.skipif(shutil.which("lean") is None, reason="Lean 4 is not on the PATH; see docs/lean.md")
AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def verified(claims, theorems=True):
    request = Request([Document("<text>", claims)])
    with supervisor.in_this_process():
        outcomes = list(supervisor.settle(request, Options(theorems=theorems), render=lambda checked: checked))
    for outcome in outcomes:
        assert outcome.accepted, (outcome.claim, outcome.fault or outcome.error or outcome.reason)
    return [outcome.rendered.verified for outcome in outcomes]


def exported(claims, theorems=True, native=False):
    """The text of one Lean file for all the claims."""
    return assemble([export(each, native) for each in verified(claims, theorems)])


def run_lean(text):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "Claims.lean")).write_text(text, encoding="utf-8")
        return subprocess.run(["lean", file.name], cwd=folder, capture_output=True, encoding="utf-8", timeout=900)


def assert_accepted(text):
    """Lean reports no error, and no axiom but its three."""
    run = run_lean(text)
    assert run.returncode == 0, (run.stdout + run.stderr)[:4000]
    reports = re.findall(r"depends on axioms: \[([^]]*)]|does not depend on any axioms", run.stdout)
    assert len(reports) == text.count("\n#print axioms ")
    assert {name.strip() for report in reports if report for name in report.split(",")} <= AXIOMS
