"""What the caller can ask of the worker, and the ways to render an accepted certificate there.

The caller names these functions, and only the worker runs them. So each imports what it needs itself: the caller never
loads the kernel, and `verify` never loads a solver.
"""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shatterproof.files import no_room, write_atomically
from shatterproof.language.errors import InputError
from shatterproof.language.source import Source, statements
from shatterproof.processes.serving import allow
from shatterproof.result import Outcome
from shatterproof.run.inputs import Request, Stored
from shatterproof.run.options import OVERRUN_SECONDS, Options

if TYPE_CHECKING:
    from shatterproof.kernel.api import Observer
    from shatterproof.lean.assembly import Export
    from shatterproof.present.figures.drawing import Drawing
    from shatterproof.present.report import Exhibit
    from shatterproof.run.checking import Checked, Render
    from shatterproof.run.jobs import Job
    from shatterproof.run.session import Session

Heading = tuple[str, str, str, int]
"""Of a claim: its name, its text, the verdict expected, and its line."""


@dataclass
class _Kept:
    """What the worker keeps from one task for the next, to save time."""

    run: tuple[tuple[bytes, Options], list[Job], Session] | None = None
    """The claims of a request that are being asked for one at a time."""
    certificate: tuple[str, Checked] | None = None
    """The last that went to a Python caller, who may now ask for its value or its figure."""


_kept = _Kept()


def settle(request: Request, options: Options, part: slice, render: Render | None) -> Iterator[list[Heading] | Outcome]:
    """The headings of some of the claims of a request, and then their outcomes."""
    from shatterproof.run.jobs import jobs_of
    from shatterproof.run.session import Session

    key, kept = (request.identity, options), _kept.run
    _kept.run = _kept.certificate = None
    if kept is None or kept[0] != key:
        _build_parser()
        allow(options.timeout * _statements(request) + OVERRUN_SECONDS)
        kept = key, jobs_of(request), Session(options, request.given, request.notes)
    _, jobs, session = kept
    if part.stop is not None:
        _kept.run = kept
    claims = [job.claim for job in jobs[part]]
    yield [(claim.name, claim.formula.text, claim.expected, claim.formula.source.line) for claim in claims]
    yield from session.run(jobs[part], render)


def headings(request: Request, options: Options) -> list[list[Heading] | Outcome]:
    return [next(settle(request, options, slice(None), None))]


def _build_parser() -> None:
    """So that this part of the start-up falls in no time limit."""
    from shatterproof.language.parser import parse

    parse(Source("true", ""))


def _statements(request: Request) -> int:
    """How many are parsed, each of which may take as long as a claim."""
    own, used = (
        sum(len(list(statements(d.text, d.name))) for d in side) for side in (request.documents, request.using)
    )
    return max(1, own + used * len(request.documents))


def verify(
    certificates: Sequence[Stored],
    options: Options,
    part: slice,
    render: Render | None,
    summary: bool,
    observer: Observer | None = None,
) -> Iterator[list[Heading] | Outcome]:
    """The headings of some of the certificates, and then their outcomes."""
    from shatterproof.run.checking import Checker, verify_stored

    _build_parser()
    checker = Checker(observer)
    yield [(stored.name, "", "proved", 0) for stored in certificates[part]]
    for stored in certificates[part]:
        yield verify_stored(checker, stored, options, render, summary)


def export(stored: Stored, folder: Path, options: Options, part: slice) -> Iterator[list[Heading] | Outcome]:
    """As `verify`. What is rendered is the number of SAT steps written to the folder."""
    from shatterproof.run.export import Steps, write_steps

    steps: Steps = []
    yield from verify(
        [stored], options, part, lambda _: write_steps(steps, folder), False, lambda *step: steps.append(step)
    )


def upgrade(certificates: Sequence[Stored], options: Options, part: slice) -> Iterator[list[Heading] | Outcome]:
    """As `verify`, and each file of an earlier format is rewritten once it is accepted. Renders whether it was."""
    from shatterproof.run.checking import Checker, verify_stored

    _build_parser()
    checker = Checker()
    yield [(stored.name, "", "proved", 0) for stored in certificates[part]]
    for stored in certificates[part]:
        yield verify_stored(checker, stored, options, partial(_rewrite, stored), summary=False)


def _rewrite(stored: Stored, checked: Checked) -> bool:
    from shatterproof.run.encoding import file_content

    if not checked.migrated:
        return False
    if stored.path is None or stored.text is not None:
        raise InputError(f"{stored.path} is not a file that can be rewritten")
    gc.collect()  # which closes the old file; Windows would not replace it otherwise
    write_atomically(
        stored.path, file_content(checked.certificate, ".json.gz" if stored.path.suffix == ".gz" else ".json")[0]
    )
    return True


def render_again(stored: Stored, options: Options, part: slice, render: Render) -> Iterator[list[Heading] | Outcome]:
    """As `verify`, for the certificate of an earlier result. It is not checked again if the worker still has it."""
    from shatterproof.run import checking, failures

    if _kept.certificate is None or _kept.certificate[0] != stored.text:
        yield from verify([stored], options, part, render, summary=False)
        return
    outcome = Outcome(stored.name, "", "unknown")
    yield [(outcome.name, "", "proved", 0)]
    with checking.reporting(outcome, failures.NOT_CHECKED, options), checking.limited(options.timeout):
        outcome.rendered = checking.rendered(_kept.certificate[1], render)
        checking.give_verdict(outcome, _kept.certificate[1])
    yield outcome


def as_stored(spare_file: Path, checked: Checked) -> Stored:
    """The certificate itself. If its proofs are too long for memory, it goes to the spare file."""
    from shatterproof.run.checking import as_text
    from shatterproof.run.encoding import in_chunks

    stored = as_text(checked.certificate)
    assert stored.text
    if not stored.spans:
        _kept.certificate = stored.text, checked
        return stored
    with no_room(), open(spare_file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.writelines(in_chunks(stored.text, stored.spans))
    return Stored(spare_file)


def as_values(checked: Checked) -> dict[str, Any]:
    from shatterproof.present.plain_values import plain_answer

    return plain_answer(checked.verified)


def as_witness(checked: Checked) -> dict[str, Any]:
    from shatterproof.present.plain_values import plain_witness

    return plain_witness(checked.verified)


def as_csv(checked: Checked) -> str | None:
    from shatterproof.present import tables

    known = checked.verified.answer.verdict != "unknown"
    return tables.as_csv(tables.table_of(checked.verified)) if known else None


def as_explanation(latex: bool, full: bool, checked: Checked) -> str:
    from shatterproof.present.explain import explain

    return explain(checked.verified, latex, checked.readings, full=full)


def as_figure(suffix: str, drawing: Drawing, checked: Checked) -> bytes:
    from shatterproof.present.draw import draw

    return draw(checked.verified, suffix, drawing)


def as_exhibit(explained: bool, checked: Checked) -> Exhibit:
    from shatterproof.present.exhibits import exhibit

    return exhibit(checked.verified, checked.readings, explained)


def as_lean(native: bool, checked: Checked) -> Export:
    from shatterproof.lean.export import export

    return export(checked.verified, native)
