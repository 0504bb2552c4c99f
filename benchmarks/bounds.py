"""Time `least` against a loop with mpmath, and verifying the lectures against finding their proofs.

Run as `python benchmarks/bounds.py`. Times of Shatterproof include its certificates.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import mpmath  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parent.parent
LEAST = "least(n in 1..inf: vc_bound((2*n)^10, n, 0.05) <= 0.05)"


def least_by_loop() -> int:
    with mpmath.workdps(50):
        twentieth, n = mpmath.mpf("0.05"), 1
        while mpmath.sqrt(8 * mpmath.log(4 * (2 * n) ** 10 / twentieth) / n) > twentieth:
            n += 1
        return n


def seconds(*arguments: str | Path) -> tuple[float, float]:
    """The time of the whole process, and the part of it that went into the claims."""
    started = perf_counter()
    done = subprocess.run([sys.executable, "-m", "shatterproof", *arguments, "--json"], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"`shatterproof {arguments[0]}` ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return perf_counter() - started, sum(result["seconds"] for result in json.loads(done.stdout)["results"])


def row(work: str, slow: str, slow_seconds: float, fast: str, fast_seconds: float) -> None:
    ratio = slow_seconds / fast_seconds
    print(f"| {work} | {slow}: {slow_seconds:.2f} s | {fast}: {fast_seconds:.2f} s | {ratio:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-lectures", action="store_true", help="time only `least`")
    options = parser.parse_args()
    print("| work | baseline | Shatterproof | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        started = perf_counter()
        answer = least_by_loop()
        loop = perf_counter() - started
        process, claim = seconds("check", f"{LEAST} = {answer}", "--proofs", Path(folder, "least"))
        for label, ours in (("find, verify and record", claim), ("the same, with start-up", process)):
            row(f"`least` = {answer:,}", "mpmath loop at 50 digits", loop, label, ours)
        if not options.no_lectures:
            found, recorded = Path(folder, "lectures"), ROOT / "proofs" / "lectures"
            finding, _ = seconds("check", ROOT / "encodings" / "lectures", "--proofs", found)
            checking, _ = seconds("verify", recorded if recorded.exists() else found)
            row("the five lectures", "`check`", finding, "`verify`", checking)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\nPeak memory of a Shatterproof process: {peak:.0f} MB")


if __name__ == "__main__":
    main()
