"""Sends the covered proofs of `encodings/` through Lean, and times Lean on disks and triangles.

It exits with an error if Lean refuses a file, or if a claim that should be covered is not.
"""

import argparse
import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

from harness import ROOT, Run, ours, table, timed

from shatterproof.lean.assembly import assemble
from shatterproof.run import inputs, supervisor, tasks
from shatterproof.run.options import Options

AXIOMS = {"propext", "Classical.choice", "Quot.sound"}
TIMED = ("vc(disks) = 3", "vc(triangles) = 7")


def accepted(file: Path) -> Run:
    run = timed(["lean", file])
    listed = {name.strip() for names in re.findall(r"axioms: \[([^]]*)]", run.output) for name in names.split(",")}
    if run.code or not listed <= AXIOMS:
        raise SystemExit(f"Lean does not accept {file.name}:\n{run.output[:4000]}")
    return run


def through_lean(name: str, certificates: Path, scratch: Path, required: bool, apart: bool = False) -> tuple:
    """Heavy claims are kept `apart`, each in a file of its own, to stay within memory."""
    stored = list(map(inputs.stored_at, inputs.certificate_files([certificates])))
    outcomes = list(supervisor.verify(stored, Options(timeout=600), partial(tasks.as_lean, False), summary=False))
    for outcome in outcomes:
        if outcome.fault or (required and not outcome.accepted):
            raise SystemExit(f"{name}: {outcome.name}: {outcome.fault or outcome.error or outcome.reason}")
    exports = [outcome.rendered for outcome in outcomes if outcome.accepted]
    runs, file = [], scratch / f"{certificates.name}.lean"
    for group in [[export] for export in exports] if apart else [exports]:
        file.write_text(assemble(group), encoding="utf-8")
        runs.append(accepted(file))
    seconds, megabytes = sum(run.busy for run in runs), max(run.megabytes for run in runs)
    return (
        name,
        len(outcomes),
        len(exports),
        f"{len(exports) / len(outcomes):.0%}",
        f"{seconds:.0f}",
        f"{megabytes:.0f}",
    )


def coverage(scratch: Path, required_only: bool):
    yield through_lean("`proofs/core`", ROOT / "proofs" / "core", scratch, required=True)
    for claims in sorted((ROOT / "benchmarks" / "lean").glob("*.claims")):
        ours("check", claims, "--proofs", scratch / claims.stem, "--timeout", 300)
        yield through_lean(f"`benchmarks/lean/{claims.name}`", scratch / claims.stem, scratch, required=True)
    for folder in () if required_only else ("proofs/lectures", "encodings/lemmas", "proofs/values"):
        yield through_lean(f"`{folder}`", ROOT / folder, scratch, required=False, apart=folder == "proofs/values")


def timings(scratch: Path):
    for number, claim in enumerate(TIMED):
        ours("check", claim, "--proofs", folder := scratch / str(number))
        writing = ours("lean", folder, "-o", file := scratch / f"{number}.lean")
        run = accepted(file)
        yield f"`{claim}`", *(f"{s:.1f}" for s in (writing.seconds, run.seconds, run.busy)), f"{run.megabytes:.0f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--required", action="store_true", help="only the claims that must all be covered")
    options = parser.parse_args()
    if shutil.which("lean") is None:
        raise SystemExit("Lean 4 is not on the PATH; see docs/lean.md")
    with tempfile.TemporaryDirectory() as name:
        if not options.required:
            table(["claim", "export, s", "Lean, s", "Lean, CPU s", "MB"], timings(Path(name)))
        table(["proofs", "claims", "covered", "share", "Lean, CPU s", "MB"], coverage(Path(name), options.required))
