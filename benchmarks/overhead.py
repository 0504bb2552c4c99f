"""What supervision and the separate check cost, against another commit: by default release 0.1, which had neither.

python benchmarks/overhead.py [COMMIT]
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness import COMMAND, ROOT, small_claims, table, timed

RELEASE = "de445a2"
WARM_CALL = """
import statistics, timeit, shatterproof
call = lambda: shatterproof.check("2 + 2 = 4")
print(statistics.median(timeit.repeat(call, number=1, repeat=300)))
"""


def side_by_side(checkouts, command, repeats):
    """The runs of each checkout. They take turns, so that all meet the same load."""
    runs = {checkout: [] for checkout in checkouts}
    for _ in range(repeats):
        for checkout in checkouts:
            os.environ["PYTHONPATH"] = str(checkout / "checker")
            os.chdir(checkout)  # each has its own `encodings` and `proofs`
            runs[checkout].append(run := timed(command))
            assert not run.code, run.output
    return runs.values()


def rows(other, folder):
    checkouts = other, ROOT
    for label, target, repeats in (
        ("`check '2 + 2 = 4'`", "2 + 2 = 4", 11),
        ("`check 'vc(disks) = 3'`", "vc(disks) = 3", 7),
        ("a file of 10,000 small claims", small_claims(folder, 10_000), 3),
        ("a sum of 300,000 terms", "sum(i in 1..300000: i^2 mod 7) > 0", 3),
        ("`encodings/core`", other / "encodings" / "core", 2),
        ("`encodings/lectures`", other / "encodings" / "lectures", 1),
    ):
        both = side_by_side(checkouts, [*COMMAND, "check", target], repeats)
        before, now = (min(run.seconds for run in runs) for runs in both)
        busy_before, busy_now = (min(run.busy for run in runs) for runs in both)
        yield label, f"{before:.2f} s", f"{now:.2f} s", f"{now / before:.2f}", f"{busy_now / busy_before:.2f}"
    for label, command in ("`check encodings`", ["check", "encodings"]), ("`verify proofs`", ["verify", "proofs"]):
        before, now = (min(run.seconds for run in runs) for runs in side_by_side(checkouts, [*COMMAND, *command], 2))
        yield label, f"{before:.1f} s", f"{now:.1f} s", f"{now / before:.2f}", ""
    both = side_by_side(checkouts, [sys.executable, "-c", WARM_CALL], 3)
    before, now = (1000 * min(float(run.output) for run in runs) for runs in both)
    yield "a warm call from Python", f"{before:.1f} ms", f"{now:.1f} ms", f"{now - before:.1f} ms more", ""


if __name__ == "__main__":
    commit = sys.argv[1] if len(sys.argv) > 1 else RELEASE
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", commit, "checker", "encodings", "proofs"])
    with tempfile.TemporaryDirectory() as name:
        tarfile.open(fileobj=io.BytesIO(archive)).extractall(name, filter="data")  # noqa: SIM115
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = os.path.join(name, "bytecode")
        header = ["work", "release 0.1" if commit == RELEASE else commit, "now", "ratio", "ratio of processor time"]
        table(header, rows(Path(name), Path(name)))
        os.chdir(ROOT)
