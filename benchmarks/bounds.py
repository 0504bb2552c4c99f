"""`least` against a loop with mpmath, and verifying the lectures against finding their proofs."""

import json
import tempfile
from time import perf_counter

import mpmath
from harness import ROOT, ours, table

LEAST = "least(n in 1..inf: vc_bound((2*n)^10, n, 0.05) <= 0.05)"


def least_by_loop() -> int:
    with mpmath.workdps(50):
        twentieth, n = mpmath.mpf("0.05"), 1
        while mpmath.sqrt(8 * mpmath.log(4 * (2 * n) ** 10 / twentieth) / n) > twentieth:
            n += 1
        return n


def row(work, slow, slow_seconds, fast, fast_seconds):
    return work, f"{slow}: {slow_seconds:.2f} s", f"{fast}: {fast_seconds:.2f} s", f"{slow_seconds / fast_seconds:.1f}"


def rows(folder):
    started = perf_counter()
    answer = least_by_loop()
    loop = perf_counter() - started
    run = ours("check", f"{LEAST} = {answer}", "--json", "--proofs", folder)
    for label, seconds in (
        ("in process", json.loads(run.output)["results"][0]["seconds"]),
        ("whole command", run.seconds),
    ):
        yield row(f"`least` = {answer:,}", "mpmath loop at 50 digits", loop, label, seconds)
    finding, checking = ours("check", ROOT / "encodings" / "lectures"), ours("verify", ROOT / "proofs" / "lectures")
    work = f"the five lectures, in {max(finding.megabytes, checking.megabytes):.0f} MB"
    yield row(work, "`check`", finding.seconds, "`verify`", checking.seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        table(["work", "baseline", "Shatterproof", "times as fast"], rows(name))
