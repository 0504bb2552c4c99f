"""Collects `test_*.claims`, and any `.claims` file named on the command line: one test for each claim."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from shatterproof.run.session import Session
    from shatterproof.run.targets import Job

_SESSION: pytest.StashKey[Session] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("shatterproof")
    group.addoption("--claims-timeout", type=float, default=60.0, metavar="SECONDS", help="time for each claim")
    group.addoption("--claims-no-theorems", action="store_true", help="cite no theorem")
    group.addoption("--claims-proofs", type=Path, metavar="DIR", help="record certificates here, and reuse them")


def pytest_collect_file(parent: pytest.Collector, file_path: Path) -> pytest.Collector | None:
    if file_path.suffix == ".claims" and (file_path.name.startswith("test_") or parent.session.isinitpath(file_path)):
        return ClaimsFile.from_parent(parent, path=file_path)
    return None


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from shatterproof.language.errors import InputError
        from shatterproof.present.terminal import safe
        from shatterproof.run.targets import claim_jobs

        try:
            jobs = claim_jobs([str(self.path)])
        except InputError as error:
            raise self.CollectError(safe(str(error))) from None
        for job in jobs:
            yield ClaimItem.from_parent(self, name=job.claim.name, job=job)


class ClaimItem(pytest.Item):
    def __init__(self, *, job: Job, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.job = job

    def runtest(self) -> None:
        from shatterproof.present.terminal import outcome_text, safe
        from shatterproof.run.session import Options, Session

        if _SESSION not in self.config.stash:
            chosen = self.config.option
            options = Options(chosen.claims_timeout, not chosen.claims_no_theorems, chosen.claims_proofs)
            self.config.stash[_SESSION] = Session(options)
        [outcome] = self.config.stash[_SESSION].run([self.job])
        if outcome.error:
            pytest.fail(safe(str(outcome.error)), pytrace=False)
        if outcome.verdict != outcome.expected:
            pytest.fail(f"expected {outcome.expected}, but:\n{outcome_text(outcome)}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.job.claim.formula.source.line - 1, f"claim {self.name}"
