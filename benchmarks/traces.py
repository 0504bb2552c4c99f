"""Times traces, fitting and clustering on given points, as whole commands, and prints a Markdown table.

    python benchmarks/traces.py [SAGE_PYTHON]

SAGE_PYTHON is an interpreter that has passagemath-polyhedra, passagemath-flint and passagemath-graphs.
"""

import argparse
import json
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from graphs import Run, run

SAGE = """
from itertools import product
from sage.all__sagemath_polyhedra import QQ, HyperplaneArrangements
space = HyperplaneArrangements(QQ, tuple("abcdef"))
print(space([[0, 1, *corner] for corner in product((0, 1), repeat=5)]).n_regions())
"""
THRESHOLDS = "size(trace(halfspaces(5), grid(2, 5)))"
TESTS = 40


def ours(term: str, timeout: float) -> Run:
    program = shutil.which("shatterproof", path=Path(sys.executable).parent) or "shatterproof"
    done = run([program, "eval", term, "--json", "--timeout", str(timeout)], timeout + 30)
    return done._replace(answer=done.answer and json.loads(done.answer)["results"][0].get("value"))


def table(folder: Path, n: int) -> str:
    """The start of a call that reads n random points. `disk` marks those in a disk; `noisy` has one of them wrong."""
    rng, path = random.Random(n), folder / f"{n}.csv"
    with path.open("w") as file:
        file.write("x,y,disk,noisy\n")
        for i in range(n):
            x, y = (rng.randrange(-(10**6), 10**6) if i else 0 for _ in "xy")
            inside = (x - 123_456) ** 2 + (y - 55_555) ** 2 <= 5 * 10**11
            file.write(f"{x},{y},{int(inside)},{int(inside and i > 0)}\n")
    return f'points("{path}", columns=["x", "y"]'


def scaling(folder: Path) -> Iterator[tuple[str, str]]:
    for n in 10, 100:
        yield f"traces of halfplanes, {n:,} points", f"size(trace(halfplanes, {table(folder, n)})))"
    tables = {n: table(folder, n) for n in (10_000, 100_000)}
    for column, title in ("disk", "fit a disk"), ("noisy", "show that no disk fits"):
        for n, read in tables.items():
            yield (
                f"{title}, {n:,} points",
                f"count(i in [1]: realizes(disks, {read}, {column}=1), {read}, {column}=0)))",
            )
    for n, read in tables.items():
        yield f"smallest ball, {n:,} points", f"floor(radius({read}), 1))"
    for n in 1000, 1_000_000:
        read = table(folder, n)
        yield f"read {n:,} points", f"size({read}))"
        tester = f"count(seed in 1..{TESTS}: clusterable(sample({read}), 30, seed), 2, 1000000))"
        yield f"read {n:,} points and test {TESTS} samples of 30", tester


def row(title: str, done: Run) -> None:
    print(f"| {title} | {done.answer or ''} | {done.time()} | {done.megabytes:.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sage", nargs="?", metavar="SAGE_PYTHON")
    parser.add_argument("--timeout", type=float, default=120)
    arguments = parser.parse_args()
    print("| work | answer | time | memory |\n|---|---|---|---|")
    row("list and certify the threshold functions of 5 variables", ours(THRESHOLDS, arguments.timeout))
    if arguments.sage:
        row("Sage: count them", run([arguments.sage, "-c", SAGE], arguments.timeout))
    with tempfile.TemporaryDirectory() as folder:
        for title, term in scaling(Path(folder)):
            row(title, ours(term, arguments.timeout))


if __name__ == "__main__":
    main()
