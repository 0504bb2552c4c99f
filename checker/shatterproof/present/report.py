"""One page for many certificates, and the fragment by which a result shows itself in a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from shatterproof.present.explain import blocks
from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.images import image
from shatterproof.present.prose.document import Block
from shatterproof.present.prose.verdicts import basis, is_surprise, redefinitions, statement, totals
from shatterproof.present.prose.words import line, pieces
from shatterproof.result import Outcome


@dataclass(frozen=True)
class _Entry:
    outcome: Outcome
    folder: str
    title: str
    claim: str
    notes: list[str]
    blocks: list[Block]
    caption: str
    picture: str
    """A data address. As an image the SVG can run nothing, and its names cannot clash with another's."""


def report(outcomes: Sequence[Outcome]) -> str:
    entries = [_entry(outcome, explained=True) for outcome in outcomes]
    return _template("report.html").render(entries=entries, totals=totals(outcomes))


def fragment(outcome: Outcome) -> str:
    return _template("fragment.html").render(entry=_entry(outcome, explained=False), surprise=is_surprise(outcome))


def _entry(outcome: Outcome, explained: bool) -> _Entry:
    """Without the kernel's acceptance there is a reason, and neither an argument nor a figure."""
    verified = outcome.verified
    scene = figure(verified) if verified else None
    notes = [str(outcome.error.message if outcome.error else outcome.reason)]
    if verified and not explained:
        notes += [*outcome.details, basis(outcome.rests_on), redefinitions(outcome.redefines), *outcome.readings]
    return _Entry(
        outcome,
        outcome.path.parent.name if outcome.path else "",
        verified.title if verified else "",
        statement(outcome.claim, outcome.answer, 2000),
        list(filter(None, notes)),
        blocks(verified) if verified and explained else [],
        scene.caption if scene else "",
        "data:image/svg+xml;base64," + b64encode(image(scene, "svg", captioned=False)).decode() if scene else "",
    )


@cache
def _template(name: str) -> Template:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"line": line, "pieces": pieces}
    return environment.get_template(name)
