"""Times traces, fitting and clustering on given points, as whole commands, and prints a Markdown table.

    python benchmarks/traces.py [SAGE_PYTHON]

SAGE_PYTHON is an interpreter that has passagemath-polyhedra, passagemath-flint and passagemath-graphs.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Run, ours, table, timed

SAGE = """
from itertools import product
from sage.all__sagemath_polyhedra import QQ, HyperplaneArrangements
space = HyperplaneArrangements(QQ, tuple("abcdef"))
print(space([[0, 1, *corner] for corner in product((0, 1), repeat=5)]).n_regions())
"""
THRESHOLDS = "size(trace(halfspaces(5), grid(2, 5)))"
TESTS = 40
DECISION_LISTS = """family lists = { x[4] in 0..1 :
    if x[v[1]] = s[1] then o[1] = 1 else if x[v[2]] = s[2] then o[2] = 1 else
    if x[v[3]] = s[3] then o[3] = 1 else if x[v[4]] = s[4] then o[4] = 1 else o[4] = 0
    } for v in permutations(1..4), s[4] in 0..1, o[4] in 0..1"""


def points(folder: Path, n: int) -> str:
    """The start of a call that reads n decimal points. `disk` marks those in a disk; `noisy` has one wrong."""
    rng, path = random.Random(n), folder / f"{n}.csv"
    with path.open("w") as file:
        file.write("x,y,disk,noisy\n")
        for i in range(n):
            x, y = (rng.randrange(-(10**6), 10**6) if i else 0 for _ in "xy")
            inside = (x - 123_456) ** 2 + (y - 55_555) ** 2 <= 5 * 10**11
            file.write(f"{x / 10_000},{y / 10_000},{int(inside)},{int(inside and i > 0)}\n")
    return f'points("{path}", columns=["x", "y"]'


def clusters(folder: Path, n: int) -> str:
    """A call that reads n decimal points: 20 scattered ones, and the rest normally distributed about three centres."""
    rng, path = random.Random(n), folder / f"clusters-{n}.csv"
    near = [(rng.gauss(40 * (i % 3), 3), rng.gauss(25 * (i % 3 == 1), 3)) for i in range(n - 20)]
    far = [(rng.uniform(-50, 130), rng.uniform(-80, 80)) for _ in range(20)]
    path.write_text("x,y\n" + "".join(f"{x:.3f},{y:.3f}\n" for x, y in near + far))
    return f'points("{path}")'


def work(folder: Path) -> Iterator[tuple[str, str]]:
    yield "list and certify the threshold functions of 5 variables", THRESHOLDS
    yield "traces of intervals, 95 points", "size(trace(intervals, 1..95))"
    yield "traces of unions of two intervals, 20 points", "size(trace(unions(intervals, 2), 1..20))"
    for family, n in ("halfplanes", 10), ("halfplanes", 100), ("rectangles", 40), ("stumps(2)", 150), ("triangles", 12):
        yield f"traces of {family}, {n:,} points", f"size(trace({family}, {points(folder, n)})))"
    yield "traces of triangles, 12 points on a parabola", "size(trace(triangles, list(i in 1..12: (i, i^2))))"
    yield "`vc(parities(8))`", "vc(parities(8))"
    yield "`vc` of decision lists on 4 bits", f"{DECISION_LISTS}\nvc(lists)"
    for n in 1000, 10_000:
        yield f"outliers of 3 balls, {n:,} points in clusters", f"outliers({clusters(folder, n)}, 3, 10)"
    yield "smallest 1/6-net for intervals, 60 points", "min_net(intervals, 1..60, 1/6)"
    reads = {n: points(folder, n) for n in (10_000, 100_000)}
    for column, title in ("disk", "fit a disk"), ("noisy", "show that no disk fits"):
        for n, read in reads.items():
            fits = f"realizes(disks, {read}, {column}=1), {read}, {column}=0))"
            yield f"{title}, {n:,} points", f"count(i in [1]: {fits})"
    for n, read in reads.items():
        yield f"smallest ball, {n:,} points", f"floor(radius({read}), 1))"
    for n in 1000, 1_000_000:
        read = points(folder, n)
        yield f"read {n:,} points", f"size({read}))"
        tester = f"count(seed in 1..{TESTS}: clusterable(sample({read}), 30, seed), 2, 100))"
        yield f"read {n:,} points and test {TESTS} samples of 30", tester


def row(title: str, answer: str, run: Run) -> list[str]:
    return [title, answer, f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB"]


def rows(folder: Path, sage: str | None, timeout: float) -> Iterator[list[str]]:
    if sage:
        run = timed([sage, "-c", SAGE])
        yield row("Sage: count the threshold functions of 5 variables", run.output.strip(), run)
    for title, term in work(folder):
        run = ours("eval", term, "--json", "--timeout", timeout)
        yield row(title, json.loads(run.output)["results"][0]["value"], run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sage", nargs="?", metavar="SAGE_PYTHON")
    parser.add_argument("--timeout", type=float, default=120)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table(["work", "answer", "time", "memory"], rows(Path(folder), arguments.sage, arguments.timeout))


if __name__ == "__main__":
    main()
