"""Times the VC dimension of graphs' closed neighbourhoods, as whole commands, against a baseline program.

    python benchmarks/graphs.py GRAPHS BASELINE

GRAPHS is a folder of `.edgelist` files. BASELINE takes such a file and prints the dimension.
"""

import json
import multiprocessing
import sys
import tempfile
from pathlib import Path

from harness import ours, table, timed

LIMIT = 60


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
    ring = np.arange(27_000).repeat(25)
    near = (ring + np.tile(np.arange(1, 26), 27_000)) % 27_000
    far = rng.integers(27_000, size=len(ring))
    shapes["small-world-27000"] = np.column_stack([ring, np.where(rng.random(len(ring)) < 0.05, far, near)])
    for name, edges in shapes.items():
        np.savetxt(folder / f"{name}.edgelist", edges, fmt="%d")


def compare(folder: Path, baseline: str):
    """Each of our times is the better of two, since the very first run on a machine compiles."""
    totals = [0.0, 0.0]
    for path in sorted(folder.glob("*.edgelist")):
        own = ours("eval", f'vc(closed_neighborhoods(graph("{path.resolve()}")))', "--json", repeats=2)
        other, value = timed([baseline, path], limit=LIMIT), json.loads(own.output)["results"][0]["value"]
        assert other.code or other.output.strip() == value
        theirs = f"no answer in {LIMIT} s" if other.code else f"{other.seconds:.2f} s"
        yield path.stem, value, f"{own.seconds:.2f} s", f"{own.megabytes:.0f} MB", theirs
        totals = [totals[0] + own.seconds, totals[1] + other.seconds]
    yield "in all", "", f"{totals[0]:.1f} s", "", f"{totals[1]:.1f} s"


if __name__ == "__main__":
    graphs, baseline = sys.argv[1:]
    columns = ["VC dimension", "Shatterproof", "its memory", "baseline"]
    table(["real graph", *columns], compare(Path(graphs), baseline))
    with tempfile.TemporaryDirectory() as folder:
        with multiprocessing.Pool(1) as pool:  # apart, since a child's peak memory starts from its parent's
            pool.apply(generate, [Path(folder)])
        table(["generated graph", *columns], compare(Path(folder), baseline))
