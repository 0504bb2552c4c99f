"""Finite work against plain Python with bit masks: `finite.py SCRIPT`, where SCRIPT times the same nine cases."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import ours, table, timed

CLAIMS = {
    "littlestone_intervals": "littlestone(trace(intervals, 1..24)) = 7",
    "littlestone_rectangles": "littlestone(trace(rectangles, grid(5, 2))) = 7",
    "teaching_two_intervals": "teaching(trace(unions(intervals, 2), 1..14)) = 14",
    "rtd_two_intervals": "rtd(trace(unions(intervals, 2), 1..14)) = 4",
    "rademacher_intervals": "rademacher(intervals, 1..17) = 69719/278528",
    "discrepancy_rectangles": "discrepancy(rectangles, grid(4, 2)) = 1",
    "count_ample": "count(S in systems(4): ample(S)) = 5529",
    "count_maximum": "count(S in systems(5): maximum(S) and vc(S) = 1) = 6912",
    "net_chance": "0.97841457 < prob(N in samples(1..22, 20): is_net(N, intervals, 1..22, 1/4)) < 0.97841458",
}


def our_seconds():
    """One run of all the claims, as the script is. Listing the traces and the kernel's check are included."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "finite.claims"
        file.write_text("".join(f"claim {name}: {claim}\n" for name, claim in CLAIMS.items()))
        results = json.loads(ours("check", file, "--json", "--jobs", 1).output)["results"]
    return {result["name"]: result["seconds"] for result in results}


def script_seconds(script):
    """It prints a line `NAME VALUE SECONDS s` for each case."""
    run = timed([sys.executable, script, *CLAIMS])
    if run.code:
        raise SystemExit(f"{script} exited with {run.code}")
    return {words[0]: float(words[-2]) for words in map(str.split, run.output.splitlines())}


def rows(script):
    theirs, mine = script_seconds(script), our_seconds()
    theirs["all nine"], mine["all nine"] = sum(theirs.values()), sum(mine.values())
    for name, seconds in theirs.items():
        yield name, f"{seconds:.2f} s", f"{mine[name]:.2f} s", f"{seconds / mine[name]:.1f}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit("usage: finite.py SCRIPT")
    table(("case", "script", "Shatterproof", "times as fast"), rows(sys.argv[1]))
