"""Start-up, files of many claims, and each kind of claim through the command line, the Python API and pytest."""

import sys
import tempfile
from pathlib import Path

from harness import ours, small_claims, table, timed

CLAIMS = {
    "finite": [f"forall a in 1..{n}, b in 1..100: (a + b)^2 >= 4*a*b" for n in (100, 1000)],
    "family": ["vc(unions(intervals, 2)) = 4", "vc(unions(intervals, 5)) = 10"],
    "systems": [f"forall S in systems({n}): vc(complements(S)) = vc(S)" for n in (4, 7)],
    "traces": [f"size(trace(intervals, 1..{n})) = binom({n} + 1, 2) + 1" for n in (30, 95)],
    "fitting": [
        f"realizes(disks, list(i in 1..{n}: (i, i mod 7)), list(i in 1..{n}: (-i, i mod 5)))" for n in (1000, 10000)
    ],
    "clustering": [f"clusterable(list(i in 1..{n}: (i mod 2 * 50 + i mod 7, i mod 11)), 2, 6)" for n in (70, 700)],
    "all n": [f"forall d in 1..{d}, n in 1..inf: sauer(n, d) <= (n + 1)^d" for d in (3, 30)],
    "least": [f"least(n in 1..inf: vapnik({h}, n + {h}, 0.01) < 0.02) > 1000" for h in (5, 5000)],
}
API = "import sys, shatterproof; shatterproof.assert_proved(sys.argv[1])"


def start_up(folder):
    sympy = timed([sys.executable, "-c", "import sympy"], 7).seconds
    yield '`python -c "import sympy"`', f"{sympy:.2f} s", "1"
    own = ours("check", "2 + 2 = 4", repeats=7).seconds
    yield "`check '2 + 2 = 4'`", f"{own:.2f} s", f"{own / sympy:.1f}"
    for count in (100, 1000, 10_000):
        seconds = ours("check", small_claims(folder, count), repeats=2).seconds
        yield f"a file of {count:,} small claims", f"{seconds:.2f} s", f"{seconds / sympy:.1f}"


def features(folder):
    file = folder / "test_one.claims"
    for kind, claims in CLAIMS.items():
        for size, claim in zip(("small", "large"), claims, strict=True):
            file.write_text(claim)
            runs = [
                ours("check", file),
                timed([sys.executable, "-c", API, claim]),
                timed([sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--rootdir", folder, file]),
            ]
            assert not any(run.code for run in runs)
            yield f"{kind}, {size}", *(f"{run.seconds:.2f} s" for run in runs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        table(["whole command", "time", "against sympy's import"], start_up(Path(name)))
        table(["whole process", "command line", "Python API", "pytest"], features(Path(name)))
