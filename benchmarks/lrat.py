"""Our LRAT checker against cake_lpr, on the same proofs: python benchmarks/lrat.py PATH_TO_CAKE_LPR"""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from time import perf_counter

from formulas import frankl_pach

from shatterproof.kernel.core.sat.refutation import check_refutation, exported
from shatterproof.search.sat.decide import Unsatisfiable, decide

GOALS = [(8, 26), (8, 25), (8, 24), (8, 23), (9, 36)]
CHECK = """
import pickle, sys
from shatterproof.kernel.core.sat.refutation import check_refutation
check_refutation(*pickle.load(open(sys.argv[1], "rb")))
"""
START_UP = r"""
from shatterproof.kernel.core.sat.lrat import check_lrat
check_lrat([[]], [b"2 0 1 0\n"], large=True)
"""


def write(folder: Path, clauses: Sequence[Sequence[int]], lrat: Iterable[bytes]) -> tuple[Path, Path]:
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    lines = [f"p cnf {variables} {len(clauses)}", *(" ".join(map(str, [*clause, 0])) for clause in clauses)]
    (folder / "goal.cnf").write_text("\n".join(lines) + "\n")
    with (folder / "goal.lrat").open("wb") as file:
        file.writelines(lrat)
    return folder / "goal.cnf", folder / "goal.lrat"


def cake(binary: str, cnf: Path, lrat: Path) -> None:
    run = subprocess.run([binary, cnf, lrat], capture_output=True, text=True, check=True)
    if "s VERIFIED UNSAT" not in run.stdout:
        raise SystemExit(f"cake_lpr does not accept the proof: {run.stdout}{run.stderr}")


def best(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(2):
        start = perf_counter()
        work()
        seconds.append(perf_counter() - start)
    return min(seconds)


def start_up() -> float:
    """The seconds in which a new process checks a proof of one line with the compiled checker."""
    return best(partial(subprocess.run, [sys.executable, "-c", START_UP], check=True))


def main(binary: str) -> None:
    print("| goal | LRAT | cake_lpr | ours | ratio | ours in a new process | ratio |\n|---|---|---|---|---|---|---|")
    for points, size in GOALS:
        clauses, _ = frankl_pach(points, size)
        answer = decide(clauses)
        if not isinstance(answer, Unsatisfiable):
            raise SystemExit("the goal is satisfiable")
        with tempfile.TemporaryDirectory() as name:
            cnf, lrat = write(Path(name), *next(exported(clauses, answer.proof)))
            (stored := Path(name, "goal.pickle")).write_bytes(pickle.dumps([clauses, answer.proof]))
            theirs = best(partial(cake, binary, cnf, lrat))
            warm = best(partial(check_refutation, clauses, answer.proof))
            cold = best(partial(subprocess.run, [sys.executable, "-c", CHECK, stored], check=True))
            print(
                f"| `frankl_pach({points}, 2) < {size}` | {lrat.stat().st_size / 1e6:.0f} MB | {theirs:.2f} s "
                f"| {warm:.2f} s | {theirs / warm:.1f} | {cold:.2f} s | {theirs / cold:.1f} |",
                flush=True,
            )
    print(f"| one line, to show the start-up | | | | | {start_up():.2f} s | |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(sys.argv[1])
