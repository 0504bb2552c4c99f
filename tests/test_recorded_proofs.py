"""`proofs/` holds a certificate and a log for exactly the claims of `encodings/`, and each verifies."""

from pathlib import Path

import pytest

from shatterproof.kernel.certificate import load
from shatterproof.language.syntax import definitions_used
from shatterproof.run import checking, records, targets

ROOT = Path(__file__).parents[1]
MEND = "run: shatterproof check encodings/{0} --proofs proofs/{0}"


@pytest.mark.parametrize("part", ["core", "lectures"])
def test_the_records_match_the_claims_and_verify(part):
    proofs, jobs = ROOT / "proofs" / part, targets.claim_jobs([str(ROOT / "encodings" / part)])
    paths = [path for job in jobs for path in records.paths(proofs, job) if path.exists()]
    assert sorted(paths) == checking.certificate_files([proofs]), "a record belongs to no claim"
    assert len(paths) == len(jobs), MEND.format(part)
    for job, path, outcome in zip(jobs, paths, checking.verify_all(paths, 600), strict=True):
        claim, stored = job.claim, load(path)
        texts = claim.formula.text, [definition.text for definition in definitions_used(claim.formula)]
        assert (stored["claim"], stored["definitions"]) == texts, MEND.format(part)
        assert (outcome.verdict, outcome.reason) == (claim.expected, ""), path
        assert claim.formula.text in " ".join(path.with_name(f"{claim.name}.txt").read_text("utf-8").split()), path
        assert part != "core" or outcome.rests_on == []
