"""Results on a terminal."""

import os
import re
import sys
from typing import TextIO

from shatterproof.present.progress import cleared, progress
from shatterproof.present.prose.verdicts import basis, caveats, is_surprise, statement, totals
from shatterproof.present.prose.words import capital, clipped, line, safe
from shatterproof.result import Outcome

__all__ = ["outcome_text", "print_csv", "print_error", "print_outcome", "print_totals", "progress", "safe"]

_INDENT = " " * 9
_GREEN, _RED, _YELLOW = 32, 31, 33


def outcome_text(outcome: Outcome, colour: bool = False) -> str:
    """The verdict and the claim on one line. Below it come the table, if the value is a list, and the notes."""
    said = clipped(outcome.claim, 300) if outcome.table else statement(outcome.claim, outcome.answer)
    head = line(": ".join(filter(None, (_label(outcome), said))))
    marker = f"  <-- expected {outcome.expected}" if is_surprise(outcome) else ""
    code = _GREEN if outcome.verdict == outcome.expected else _YELLOW if outcome.verdict == "unknown" else _RED
    first = f"{_painted(f'{outcome.verdict:8}', code, colour)} {head}{_painted(marker, _RED, colour)}"
    notes = [line(note) for note in _notes(outcome, said) if note and note != said]
    return f"\n{_INDENT}".join([first, *outcome.table, *notes])


def _label(outcome: Outcome) -> str:
    if outcome.answer and re.fullmatch(r"line_\d+", outcome.name):
        return ""
    return f'{outcome.name} "{outcome.title}"' if outcome.title else outcome.name


def _notes(outcome: Outcome, said: str) -> list[str]:
    details = list(outcome.details)
    if outcome.accepted:
        has_room = details and len(details[-1]) < 85 and details[-1].endswith(".")
        details.append(f"{details.pop()} {basis(outcome.rests_on)}" if has_room else basis(outcome.rests_on))
    reason = capital(outcome.reason) if outcome.verdict == "rejected" else outcome.reason
    if outcome.answer and reason.startswith((f"{said} (", f"{said}; ")):
        reason = reason.removeprefix(said).lstrip("; ")
    return [reason, *details, *caveats(outcome)]


def _painted(text: str, code: int, colour: bool) -> str:
    return f"\x1b[1;{code}m{text}\x1b[0m" if colour and text else text


def _has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _print(text: str, stream: TextIO) -> None:
    with cleared():
        print(text, file=stream, flush=True)


def print_outcome(outcome: Outcome) -> None:
    _print(outcome_text(outcome, _has_colour(sys.stdout)), sys.stdout)


def print_totals(outcomes: list[Outcome]) -> None:
    _print(f"\n{totals(outcomes)}", sys.stdout)


def print_csv(outcome: Outcome) -> None:
    """Standard output holds the rendered table alone. What else must be known goes to standard error."""
    if outcome.rendered is not None:
        _print(outcome.rendered.removesuffix("\n"), sys.stdout)
        cited = basis(outcome.rests_on) if outcome.rests_on else ""
        for note in filter(None, (cited, *caveats(outcome))):
            _print(line(note), sys.stderr)
    else:
        _print(outcome_text(outcome, _has_colour(sys.stderr)), sys.stderr)


def print_error(error: object) -> None:
    _print(f"{_painted('error:', _RED, _has_colour(sys.stderr))} {safe(str(error))}", sys.stderr)
