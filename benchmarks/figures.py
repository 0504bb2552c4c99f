"""The 128-panel sheet against one matplotlib subplot for each panel; the size of the report; what `check` loads.

python benchmarks/figures.py [FOLDER OF CERTIFICATES]
"""

import io
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

from flint import fmpq
from harness import COMMAND, ours
from matplotlib.figure import Figure

import shatterproof as sp
from shatterproof.kernel.api import Verified, decode, verify
from shatterproof.present.draw import draw
from shatterproof.present.evidence.findings import Shattered
from shatterproof.present.evidence.members import members_for, sides
from shatterproof.present.evidence.walk import evidence
from shatterproof.present.figures.panels import View

HEAVY = ("matplotlib", "contourpy", "jinja2", "rich", "sympy")


def with_subplots(verified: Verified, suffix: str) -> bytes:
    """The same outlines and points, at the same size and resolution."""
    [found] = [finding for finding in evidence(verified).findings if isinstance(finding, Shattered)]
    view, figure = View(found.points, fmpq(2, 5), 1), Figure(figsize=(4.8, 4.8))
    for mask in range(2 ** len(found.points)):
        axes = figure.add_subplot(11, 12, mask + 1, xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[], aspect=1)
        inside, outside = sides(found.points, mask)
        members = members_for(verified.proof, found.space, inside, outside)  # type: ignore[arg-type]
        for loop in view.outline(found.space, members, inside, 116, centred=True):  # type: ignore[arg-type]
            axes.fill(*zip(*loop, strict=True), facecolor="0.84", edgecolor="0.3", linewidth=0.4)
        for side, shade in (inside, "black"), (outside, "white"):
            axes.plot(*zip(*map(view.unit, side), strict=True), "o", color="black", markerfacecolor=shade, markersize=2)
    output = io.BytesIO()
    figure.savefig(output, format=suffix[1:], dpi=300)
    return output.getvalue()


def best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = perf_counter()
        work()
        times.append(perf_counter() - started)
    return min(times)


def loaded_by_check() -> list[str]:
    command = [*COMMAND, "check", "vc(disks) = 3"]
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    lines = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stderr.splitlines()
    return sorted({line.rpartition("|")[2].strip() for line in lines} & set(HEAVY))


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "proofs" / "lectures"
    verified = verify(decode(sp.assert_proved("vc(triangles) >= 7").certificate))
    print("| work | Shatterproof | one subplot for each panel | ratio |\n|---|---|---|---|")
    for suffix in (".svg", ".pdf", ".png"):
        direct, theirs = (best_seconds(partial(way, verified, suffix)) for way in (draw, with_subplots))
        print(f"| 128 triangles, `{suffix}` | {direct:.2f} s | {theirs:.2f} s | {theirs / direct:.1f} |")
    with tempfile.TemporaryDirectory() as scratch:
        ours("report", folder, "-o", page := Path(scratch, "report.html"))
        print(f"| report of {len(list(folder.rglob('*.json*')))} claims | {page.stat().st_size / 1e6:.2f} MB | | |")
    print(f"| of {', '.join(HEAVY)}, `check` loads | {', '.join(loaded_by_check()) or 'none'} | | |")


if __name__ == "__main__":
    main()
