"""VC dimensions of families, against z3 and cvc5 on the direct encoding. Needs the extra `peers`."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, ours, table

import shatterproof as sp

LIMIT = 60
WARM_UP = "vc(intervals) = 2", "vc(disks) = 3", "vc(unions(intervals, 3)) = 6"
"""About other families than those timed. They load the modules, as importing a peer does."""


def peer(name, shape, d, n, limit):
    """Seconds in process, or None if there is no answer."""
    command = [sys.executable, ROOT / "benchmarks" / "smt_peers.py", name, shape, str(d), str(n)]
    try:
        answer, seconds = subprocess.run(
            command, capture_output=True, text=True, timeout=limit, check=True
        ).stdout.split()
    except subprocess.TimeoutExpired:
        return None
    return float(seconds) if answer in ("sat", "unsat") else None


def peers(*problem, limit=LIMIT):
    """Each on a core of its own."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda name: peer(name, *problem, limit), ("z3", "cvc5")))


def row(claim, seconds, others, limit=LIMIT):
    best = min((other for other in others if other is not None), default=None)
    shown = [f"no answer in {limit} s" if other is None else f"{other:.3f} s" for other in others]
    return claim, f"{seconds:.3f} s", *shown, f"{best / seconds:.1f}" if best else f"over {limit / seconds:.0f}"


def whole_commands():
    for claim, problem in [
        ("vc(disks) < 4", ("balls", 2, 4)),
        ("vc(triangles) < 8", ("triangles", 2, 8)),
        ("vc(triangles) >= 7", ("triangles", 2, 7)),
    ]:
        yield row(f"`{claim}`", ours("check", claim, "--no-theorems", repeats=3).seconds, peers(*problem))


def in_process():
    for claim in WARM_UP:
        sp.assert_proved(claim, theorems=False)
    totals = [0.0, 0.0]
    for family, shape, d, vc in [
        ("rectangles", "boxes", 2, 4),
        ("squares", "cubes", 2, 3),
        ("boxes(3)", "boxes", 3, 6),
        ("cubes(3)", "cubes", 3, 5),
    ]:
        for claim, n in (f"vc({family}) >= {vc}", vc), (f"vc({family}) < {vc + 1}", vc + 1):
            started = time.perf_counter()
            sp.assert_proved(claim, theorems=False)
            seconds, others = time.perf_counter() - started, peers(shape, d, n)
            if answered := [other for other in others if other is not None]:
                totals = [totals[0] + seconds, totals[1] + min(answered)]
            yield row(f"`{claim}`", seconds, others)
    yield (
        "sum, where a peer answers",
        f"{totals[0]:.2f} s",
        f"{totals[1]:.2f} s, the faster of each",
        "",
        f"{totals[1] / totals[0]:.1f}",
    )


if __name__ == "__main__":
    table(["whole command", "Shatterproof", "z3", "cvc5", "times as fast"], whole_commands())
    table(["in process", "Shatterproof", "z3", "cvc5", "times as fast"], in_process())
