"""One page for many certificates, and the fragment by which a result shows itself in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from shatterproof.present.prose.document import Block
from shatterproof.present.prose.mathml import as_html
from shatterproof.present.prose.verdicts import basis, caveats, is_surprise, statement, totals
from shatterproof.present.prose.words import formula, line
from shatterproof.result import Outcome


@dataclass(frozen=True)
class Exhibit:
    """What is shown of an accepted certificate. Any other gets a reason, and neither an argument nor a figure."""

    blocks: Sequence[Block] = ()
    caption: str = ""
    picture: str = ""
    """A data address. As an image the SVG can run nothing, and its names cannot clash with another's."""


@dataclass(frozen=True)
class _Entry:
    outcome: Outcome
    exhibit: Exhibit
    folder: str
    claim: str
    notes: list[str]


def report(outcomes: Sequence[Outcome]) -> str:
    """Each outcome has its `Exhibit` as what was rendered."""
    entries = [_entry(outcome, outcome.rendered, []) for outcome in outcomes]
    return _template("report.html").render(entries=entries, totals=totals(outcomes))


def fragment(outcome: Outcome, exhibit: Exhibit | None) -> str:
    notes = [*outcome.details, basis(outcome.rests_on) if outcome.accepted else "", *caveats(outcome)]
    return _template("fragment.html").render(entry=_entry(outcome, exhibit, notes), surprise=is_surprise(outcome))


def _entry(outcome: Outcome, exhibit: Exhibit | None, notes: list[str]) -> _Entry:
    folder, claim = outcome.path.parent.name if outcome.path else "", statement(outcome.claim, outcome.answer, 2000)
    return _Entry(outcome, exhibit or Exhibit(), folder, claim, list(filter(None, [outcome.reason, *notes])))


def _sentence(text: str) -> Markup:
    return Markup(as_html(text))


def _mathematics(text: str, most: int) -> Markup:
    return _sentence(formula(text, most))


@cache
def _template(name: str) -> Template:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"line": line, "sentence": _sentence, "mathematics": _mathematics}
    return environment.get_template(name)
