"""`proofs/` holds a certificate and a log for exactly the claims of `encodings/` and `examples/`, and each verifies."""

from pathlib import Path

import pytest

from shatterproof.kernel.api import load
from shatterproof.language.syntax import definitions_used
from shatterproof.run import inputs, supervisor
from shatterproof.run.jobs import jobs_of
from shatterproof.run.options import Options
from shatterproof.run.records import Records

ROOT = Path(__file__).parents[1]
CLAIMS = {part: f"encodings/{part}" for part in ("core", "lectures", "values")} | {"examples": "examples/longer.claims"}


@pytest.mark.parametrize("part", CLAIMS)
def test_the_records_match_the_claims_and_verify(part):
    proofs, jobs = ROOT / "proofs" / part, jobs_of(inputs.Request(inputs.documents([str(ROOT / CLAIMS[part])])))
    mend = f"run: shatterproof check {CLAIMS[part]} --proofs proofs/{part}"
    paths = [path for job in jobs for path in Records(proofs).locate(job).stored()]
    assert sorted(paths) == inputs.certificate_files([proofs]), "a record belongs to no claim"
    assert len(paths) == len(jobs), mend
    for job, path, outcome in zip(
        jobs, paths, supervisor.verify(list(map(inputs.Stored, paths)), Options(600)), strict=True
    ):
        claim, stored = job.claim, load(path)
        texts = claim.formula.text, [definition.text for definition in definitions_used(claim.formula)]
        assert (stored["claim"], stored["definitions"]) == texts, mend
        assert (outcome.verdict, outcome.reason) == (claim.expected, ""), path
        assert claim.formula.text in " ".join(path.with_name(f"{claim.name}.txt").read_text("utf-8").split()), path
        assert part != "core" or outcome.rests_on == []
