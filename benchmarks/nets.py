"""Times `is_net` and `sample_error` on many points, as whole commands, and prints a Markdown table.

python benchmarks/nets.py
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import ours, table
from traces import points

SAMPLE = "sample(P, 100, 1)"


def work(folder: Path) -> Iterator[tuple[str, str, str]]:
    """What is timed, a term for the points P, and a true claim about them."""
    for n in 1_000, 10_000, 100_000:
        cloud = f"list(i in 1..{n}: (i, 7919*i mod {n + 7}))"
        for family in "halfplanes", "rectangles", "disks":
            yield f"1/5-net for {family}, {n:,} points", cloud, f"is_net({SAMPLE}, {family}, P, 1/5)"
    for family in "halfplanes", "rectangles", "disks":
        decimals, name = points(folder, 10_000) + ")", f"{family}, 10,000 decimal points"
        yield f"1/5-net for {name}", decimals, f"is_net({SAMPLE}, {family}, P, 1/5)"
        yield f"no 1/100-net for {name}", decimals, f"not is_net({SAMPLE}, {family}, P, 1/100)"
    for family, listed in ("intervals", "1..1000"), ("halfplanes", points(folder, 1_000) + ")"):
        yield f"exact sample error for {family}, 1,000 points", listed, f"sample_error({SAMPLE}, {family}, P) mod 1 > 0"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        rows, path = [], Path(name) / "net.claims"
        for title, listed, claim in work(Path(name)):
            path.write_text(f"let P = {listed}\nclaim timed: {claim}\n")
            rows.append((title, ours("check", path)))
        table(("a sample of 100", "time"), rows)


if __name__ == "__main__":
    main()
