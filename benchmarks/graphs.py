"""Times the VC dimension of graphs' closed neighbourhoods, as whole commands, against a baseline program.

    python benchmarks/graphs.py GRAPHS BASELINE

GRAPHS is a folder of `.edgelist` files. BASELINE takes such a file and prints the dimension.
"""

import argparse
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    answer: str | None
    seconds: float
    megabytes: float

    def time(self) -> str:
        return f"{self.seconds:.2f} s" if self.answer else f"no answer in {self.seconds:.0f} s"


def run(command: Sequence[str], timeout: float) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL) as process:
            alarm = threading.Timer(timeout, process.kill)
            alarm.start()
            try:
                _, status, usage = os.wait4(process.pid, 0)
            finally:
                alarm.cancel()
        seconds = time.perf_counter() - start
        output.seek(0)
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(output.read().strip() if status == 0 else None, seconds, megabytes)


def ours(path: Path, timeout: float) -> Run:
    program = shutil.which("shatterproof", path=Path(sys.executable).parent) or "shatterproof"
    term = f'vc(closed_neighborhoods(graph("{path.resolve()}")))'
    done = run([program, "eval", term, "--json", "--timeout", str(timeout)], timeout + 30)
    return done._replace(answer=done.answer and json.loads(done.answer)["results"][0].get("value"))


def generate(folder: Path) -> None:
    """Write graphs of other shapes, some at two sizes to show how the cost grows."""
    import numpy as np

    rng = np.random.default_rng(1)
    shapes = {}
    for n in 100_000, 1_000_000:
        shapes[f"power-law-{n}"] = (n * rng.random((3 * n, 2)) ** 2.5).astype(int)
    for side in 316, 1000:
        grid = np.arange(side * side).reshape(side, side)
        shapes[f"grid-{side}x{side}"] = np.concatenate(
            [np.column_stack([lines[1:].ravel(), lines[:-1].ravel()]) for lines in (grid, grid.T)]
        )
    shapes["uniform-1000000"] = rng.integers(1_000_000, size=(3_000_000, 2))
    shapes["dense-160"] = np.argwhere(np.triu(rng.random((160, 160)) < 0.5, 1))
    places = rng.random((1500, 2))
    shapes["unit-disk-1500"] = np.argwhere(np.triu(np.linalg.norm(places[:, None] - places, axis=2) < 0.1, 1))
    for name, edges in shapes.items():
        np.savetxt(folder / f"{name}.edgelist", edges, fmt="%d")


def compare(folder: Path, baseline: Path, timeout: float) -> bool:
    """Print a row for each graph and one for their total. Return whether we answered, and as the baseline did."""
    agreed, totals = True, [0.0, 0.0]
    for path in sorted(folder.glob("*.edgelist")):
        mine, theirs = ours(path, timeout), run([str(baseline.resolve()), str(path)], timeout)
        same = mine.answer is not None and theirs.answer in (None, mine.answer)
        answer = mine.answer if same else f"{mine.answer}; the baseline says {theirs.answer}"
        print(f"| {path.stem} | {answer} | {mine.time()} | {mine.megabytes:.0f} MB | {theirs.time()} |", flush=True)
        agreed, totals = agreed and same, [totals[0] + mine.seconds, totals[1] + theirs.seconds]
    print(f"| **total** | | **{totals[0]:.2f} s** | | **{totals[1]:.2f} s** |", flush=True)
    return agreed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("graphs", type=Path)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--timeout", type=float, default=120, help="seconds for each command (default 120)")
    parser.add_argument("--no-generated", action="store_true", help="time only the graphs in the folder")
    arguments = parser.parse_args()
    if not any(arguments.graphs.glob("*.edgelist")):
        parser.error(f"{arguments.graphs} holds no .edgelist file")
    if not os.access(arguments.baseline, os.X_OK):
        parser.error(f"{arguments.baseline} is not a program")
    print("| graph | VC dimension | Shatterproof | its memory | baseline |\n|---|---|---|---|---|")
    agreed = compare(arguments.graphs, arguments.baseline, arguments.timeout)
    if not arguments.no_generated:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own, since a child's peak memory starts from its parent's.
            with multiprocessing.Pool(1) as pool:
                pool.apply(generate, [Path(folder)])
            agreed &= compare(Path(folder), arguments.baseline, arguments.timeout)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
