"""Collects `test_*.claims`, and any `.claims` file named on the command line: one test for each claim."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from shatterproof.language.errors import InputError
from shatterproof.run.options import DEFAULT_MEMORY, Options, memory_bytes

if TYPE_CHECKING:
    from shatterproof.run.inputs import Request

_NOTE = "shatterproof"
"""The name of the user properties that carry notes on a claim, also from the workers of pytest-xdist."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("shatterproof")
    group.addoption("--claims-timeout", type=float, default=60.0, metavar="SECONDS", help="time for each claim")
    group.addoption("--claims-memory", default=DEFAULT_MEMORY, metavar="SIZE", help="memory for each claim")
    group.addoption("--claims-no-theorems", action="store_true", help="cite no theorem")
    group.addoption("--claims-proofs", type=Path, metavar="DIR", help="record certificates here, and reuse them")


def pytest_collect_file(parent: pytest.Collector, file_path: Path) -> pytest.Collector | None:
    if file_path.suffix == ".claims" and (file_path.name.startswith("test_") or parent.session.isinitpath(file_path)):
        return ClaimsFile.from_parent(parent, path=file_path)
    return None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """A claim that passes may still use a redefined name, or a file that was read in another way than meant."""
    passed = terminalreporter.stats.get("passed", [])
    notes = [f"{report.nodeid}: {note}" for report in passed for name, note in report.user_properties if name == _NOTE]
    if notes:
        from shatterproof.present.prose.words import line

        terminalreporter.section("notes on claims")
        for note in notes:
            terminalreporter.line(line(note))


class ClaimsFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from shatterproof.present.terminal import safe
        from shatterproof.run import supervisor
        from shatterproof.run.inputs import Document, Request

        chosen = self.config.option
        try:
            memory = memory_bytes(chosen.claims_memory)
            options = Options(chosen.claims_timeout, memory, not chosen.claims_no_theorems, chosen.claims_proofs)
            request = Request([Document.read(self.path)])
            headings = supervisor.headings(request, options)
        except InputError as error:
            raise self.CollectError(safe(str(error))) from None
        for index, (name, _, _, line) in enumerate(headings):
            yield ClaimItem.from_parent(self, name=name, request=request, options=options, index=index, line=line)


class ClaimItem(pytest.Item):
    def __init__(self, *, request: Request, options: Options, index: int, line: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._claims, self._options, self._index, self._line = request, options, index, line

    def runtest(self) -> None:
        from shatterproof.present.prose.verdicts import caveats
        from shatterproof.present.terminal import outcome_text, safe
        from shatterproof.run import supervisor

        [outcome] = supervisor.settle(self._claims, self._options, part=slice(self._index, self._index + 1))
        self.user_properties += [(_NOTE, note) for note in caveats(outcome)]
        if failure := outcome.fault or outcome.error:
            pytest.fail(safe(str(failure)), pytrace=False)
        if outcome.verdict != outcome.expected:
            pytest.fail(f"expected {outcome.expected}, but:\n{outcome_text(outcome)}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._line - 1, f"claim {self.name}"
