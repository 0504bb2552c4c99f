"""Start-up, files of many claims, and each kind of claim through the command line, the Python API and pytest."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from harness import ours, small_claims, table, timed


def joined(claims):
    return " and ".join(f"({claim})" for claim in claims)


def chain(length):
    """Claims that each build on the one before."""
    later = (f"claim c{i} by c{i - 1}: forall x in reals: x^2 + {i} >= 0" for i in range(1, length))
    return "\n".join(["claim c0: forall x in reals: x^2 >= 0", *later])


def with_net(n):
    return f"let P = list(i in 1..{n}: (i, 7919*i mod {n + 7}))\nis_net(sample(P, 100, 1), halfplanes, P, 1/5)"


def with_residues(prime):
    return f"let p = {prime}\nfamily F = {{ x in 1..p : (a*x + b) mod p < p/2 }} for a in 1..p, b in 1..p\nvc(F) >= 3"


def with_graph(side):
    """The file is written by `write_grid`."""
    return f'vc(closed_neighborhoods(graph("grid{side}.csv"))) = 3'


def write_grid(folder, side):
    cells = [(row, row * side + column, column) for row in range(side) for column in range(side)]
    across = [f"{cell},{cell + 1}\n" for _, cell, column in cells if column + 1 < side]
    down = [f"{cell},{cell + side}\n" for row, cell, _ in cells if row + 1 < side]
    (folder / f"grid{side}.csv").write_text("".join(["source,target\n", *across, *down]))


GRID_SIDES = 30, 95
TABLE = "let recursive t(n, k) = if k = 1 then 1 else if n = 1 then 2 else t(n - 1, k) + t(n - 1, k - 1)"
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
    "all d": [joined(f"forall d in 1..inf: vc(balls({k}*d)) = {k}*d + 1" for k in range(1, n + 1)) for n in (1, 10)],
    "induction": [
        joined(f"forall n in 0..inf: sum(i in 0..n: binom(i, {k})) = binom(n + 1, {k + 1})" for k in range(1, n + 1))
        for n in (1, 10)
    ],
    "by": [chain(n) for n in (3, 30)],
    "sets": [
        joined(f"forall S in finite_systems: size(S) <= sauer(size(ground(S)), vc(S)) + {k}" for k in range(n))
        for n in (1, 10)
    ],
    "calculus": [f"forall x in reals(0, inf): exp(x) >= sum(k in 0..{n}: x^k/factorial(k))" for n in (2, 20)],
    "prob": [f"prob(N in samples(1..22, {m}): is_net(N, intervals, 1..22, 1/4)) > 0.97" for m in (20, 200)],
    "recursion": [f"{TABLE}\nt({n}, 20) = sauer({n}, 19)" for n in (100, 1000)],
    "nets": [with_net(n) for n in (1000, 10_000)],
    "orders": ["vc(rectangles) = 4", "vc(unions(rectangles, 2)) = 10"],
    "finite families": [with_residues(prime) for prime in (23, 53)],
    "graphs": [with_graph(side) for side in GRID_SIDES],
}
API = "import sys, shatterproof; shatterproof.assert_proved(sys.argv[1], using=sys.argv[2])"
"""It takes one claim, so the statements before the last are put in a file."""


def start_up(folder):
    sympy = timed([sys.executable, "-c", "import sympy"], 7).seconds
    yield '`python -c "import sympy"`', f"{sympy:.2f} s", "1"
    own = ours("check", "2 + 2 = 4", repeats=7).seconds
    yield "`check '2 + 2 = 4'`", f"{own:.2f} s", f"{own / sympy:.1f}"
    for count in (100, 1000, 10_000):
        seconds = ours("check", small_claims(folder, count), repeats=2).seconds
        yield f"a file of {count:,} small claims", f"{seconds:.2f} s", f"{seconds / sympy:.1f}"


def features(folder):
    file, before = folder / "test_one.claims", folder / "before.claims"
    for side in GRID_SIDES:
        write_grid(folder, side)
    for kind, claims in CLAIMS.items():
        for size, claim in zip(("small", "large"), claims, strict=True):
            earlier, _, last = claim.rpartition("\n")
            file.write_text(claim)
            before.write_text(earlier)
            runs = [
                ours("check", file),
                timed([sys.executable, "-c", API, last, before]),
                timed([sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--rootdir", folder, file]),
            ]
            assert not any(run.code for run in runs)
            yield f"{kind}, {size}", *(f"{run.seconds:.2f} s" for run in runs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, chdir(name):
        table(["whole command", "time", "against sympy's import"], start_up(Path(name)))
        table(["whole process", "command line", "Python API", "pytest"], features(Path(name)))
