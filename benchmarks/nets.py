"""Times `is_net` and `sample_error` on many points, as whole commands, and prints a Markdown table.

python benchmarks/nets.py
"""

import tempfile
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path

from harness import ours, table
from traces import points

SAMPLE = "sample(P, 100, 1)"


def work(folder: Path) -> Iterator[tuple[str, str, str]]:
    """What is timed, a term for the points P, and a true claim or a term about them."""
    for n in 1_000, 10_000, 100_000:
        cloud = f"list(i in 1..{n}: (i, 7919*i mod {n + 7}))"
        for family in "halfplanes", "rectangles", "disks":
            yield f"1/5-net for {family}, {n:,} points", cloud, f"is_net({SAMPLE}, {family}, P, 1/5)"
    for family in "halfplanes", "rectangles", "disks":
        decimals, name = points(folder, 10_000) + ")", f"{family}, 10,000 decimal points"
        yield f"1/5-net for {name}", decimals, f"is_net({SAMPLE}, {family}, P, 1/5)"
        yield f"no 1/100-net for {name}", decimals, f"not is_net({SAMPLE}, {family}, P, 1/100)"
    for family, listed in ("intervals", "1..1000"), ("halfplanes", points(folder, 1_000) + ")"):
        yield f"exact sample error for {family}, 1,000 points", listed, f"sample_error({SAMPLE}, {family}, P)"


def row(title: str, listed: str, term: str) -> tuple[str, str, str, str]:
    run = ours("check" if "is_net" in term else "eval", f"let P = {listed}\n{term}")
    return title, f"{run.seconds:.1f}", f"{run.busy:.1f}", f"{run.megabytes:.0f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        table(("with a sample of 100", "seconds", "processor seconds", "MB"), starmap(row, work(Path(name))))
