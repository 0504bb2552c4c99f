"""Set systems, against CaDiCaL on the direct formula: python benchmarks/systems.py PATH_TO_CADICAL"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from formulas import frankl_pach, many_sets
from harness import ROOT, ours, table, timed

DEFINITIONS = """
let uniform(S, r) = forall A in S: size(A) = r
let frankl_pach(n, d) = max(S in systems(n) where uniform(S, d + 1) and vc(S) <= d: size(S))
"""
UNSATISFIABLE = 20


def cadical(program, clauses):
    """Seconds to solve, with no proof written or checked."""
    with tempfile.NamedTemporaryFile("w", suffix=".cnf") as file:
        print("p cnf", max(abs(x) for clause in clauses for x in clause), len(clauses), file=file)
        print(*(" ".join(map(str, [*clause, 0])) for clause in clauses), sep="\n", file=file, flush=True)
        run = timed([program, "-q", file.name])
    assert run.code == UNSATISFIABLE
    return run.seconds


def against_cadical(program):
    for claim, theirs, clauses in [
        ("forall n in 1..12, k in 1..n: B(n, k) = sauer(n, k - 1)", "B(6, 3) < 23", many_sets(6, 3, 23)),
        ("frankl_pach(7, 2) = 16", "frankl_pach(7, 2) < 17", frankl_pach(7, 17, break_symmetry=False)[0]),
    ]:
        own, other = ours("check", DEFINITIONS + claim, "--no-theorems", repeats=3).seconds, cadical(program, clauses)
        yield f"`{claim}`", f"{own:.2f} s", f"`{theirs}`", f"{other:.1f} s", f"{other / own:.1f}"


def alone():
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for index, (what, *arguments) in enumerate(
            [
                ("`encodings/core`", ROOT / "encodings" / "core", "--no-theorems"),
                ("`frankl_pach(8, 2) = 22`, two jobs", DEFINITIONS + "frankl_pach(8, 2) = 22", "--jobs", 2),
                ("`frankl_pach(9, 2) < 32`, one job", DEFINITIONS + "frankl_pach(9, 2) < 32", "--jobs", 1),
                ("`frankl_pach(9, 2) < 32`, two jobs", DEFINITIONS + "frankl_pach(9, 2) < 32", "--jobs", 2),
            ]
        ):
            proofs = Path(folder, str(index))
            run = ours("check", *arguments, "--timeout", 900, "--proofs", proofs)
            size = sum(file.stat().st_size for file in proofs.glob("[!.]*/*"))
            yield what, f"{run.seconds:.1f} s", f"{run.busy:.1f} s", f"{run.megabytes:.0f} MB", f"{size / 1e6:.1f} MB"
            seconds.append(run.seconds)
        yield "one job against two", f"{seconds[-2] / seconds[-1]:.2f} times", "", "", ""
        run = ours("verify", proofs)
        yield "`verify` of that certificate", f"{run.seconds:.1f} s", f"{run.busy:.1f} s", f"{run.megabytes:.0f} MB", ""


def side_by_side():
    """What two cores give at best: two commands that share nothing, against one of them alone."""
    check = partial(ours, "check", DEFINITIONS + "frankl_pach(8, 2) < 23")
    for _ in range(3):
        single = check().seconds
        with ThreadPoolExecutor(2) as pool:
            together = max(run.result().seconds for run in [pool.submit(check), pool.submit(check)])
        yield f"{single:.1f} s", f"{together:.1f} s", f"{2 * single / together:.2f}"


if __name__ == "__main__":
    table(["whole command", "Shatterproof", "direct formula", "CaDiCaL", "times as fast"], against_cadical(sys.argv[1]))
    table(["whole command, recorded", "time", "processor time", "largest process", "recorded"], alone())
    table(["`frankl_pach(8, 2) < 23` alone", "two such commands at once", "gain of the second core"], side_by_side())
