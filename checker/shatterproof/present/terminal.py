"""Results on a terminal."""

import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from typing import TextIO

from shatterproof.kernel.values import List
from shatterproof.present.progress import cleared, progress
from shatterproof.present.prose.words import capital, clipped, joined, line, safe
from shatterproof.present.summary import redefinitions, statement
from shatterproof.present.tables import aligned, as_csv, table_of
from shatterproof.result import Outcome

__all__ = ["outcome_text", "print_csv", "print_error", "print_outcome", "print_totals", "progress", "safe"]

_INDENT = " " * 9
_GREEN, _RED, _YELLOW = 32, 31, 33


def is_surprise(outcome: Outcome) -> bool:
    return outcome.verdict in ("proved", "refuted") and outcome.verdict != outcome.expected


def basis(rests_on: Sequence[str]) -> str:
    if not rests_on:
        return "From first principles."
    return f"Rests on the cited {'theorem' if len(rests_on) == 1 else 'theorems'} of {joined(rests_on)}."


def outcome_text(outcome: Outcome, colour: bool = False) -> str:
    verified, details = outcome.verified, list(outcome.details)
    listed = verified and isinstance(verified.value, List) and verified.value.count > 0 and "value" in outcome.answer
    unnamed = re.fullmatch(r"line_\d+", outcome.name) and outcome.answer
    label = "" if unnamed else outcome.name + (f' "{verified.title}"' if verified and verified.title else "")
    head = line(
        ": ".join(
            filter(None, (label, clipped(outcome.claim, 300) if listed else statement(outcome.claim, outcome.answer)))
        )
    )
    marker = f"  <-- expected {outcome.expected}" * is_surprise(outcome)
    if verified:
        short = details and len(details[-1]) < 85 and details[-1].endswith(".")
        details.append(f"{details.pop()} {basis(outcome.rests_on)}" if short else basis(outcome.rests_on))
    notes = [capital(outcome.reason) if outcome.verdict == "rejected" else outcome.reason, *details]
    notes += [redefinitions(outcome.redefines), *outcome.readings]
    lines = [*(aligned(table_of(verified)) if verified and listed else []), *map(line, filter(None, notes))]
    hue = _GREEN if outcome.verdict == outcome.expected else _YELLOW if outcome.verdict == "unknown" else _RED
    first = f"{_painted(f'{outcome.verdict:8}', hue, colour)} {head}{_painted(marker, _RED, colour)}"
    return f"\n{_INDENT}".join([first, *lines])


def _painted(text: str, hue: int, colour: bool) -> str:
    return f"\x1b[1;{hue}m{text}\x1b[0m" if colour and text else text


def _has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _print(text: str, stream: TextIO) -> None:
    with cleared():
        print(text, file=stream, flush=True)


def print_outcome(outcome: Outcome) -> None:
    _print(outcome_text(outcome, _has_colour(sys.stdout)), sys.stdout)


def totals(outcomes: Sequence[Outcome]) -> str:
    counts = Counter("with an error" if outcome.error else outcome.verdict for outcome in outcomes)
    kinds = ("proved", "refuted", "unknown", "rejected", "with an error")
    text = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds if counts[kind])
    if surprises := [outcome.name for outcome in outcomes if is_surprise(outcome)]:
        more = [f"{len(surprises) - 8:,} more"] * (len(surprises) > 8)
        return line(f"{text}. Not as expected: {joined(surprises[:8] + more)}.")
    return f"{text}."


def print_totals(outcomes: list[Outcome]) -> None:
    _print(f"\n{totals(outcomes)}", sys.stdout)


def print_csv(outcome: Outcome) -> None:
    """Standard output holds the table alone. What else must be known goes to standard error."""
    if outcome.verified and "value" in outcome.answer:
        _print(as_csv(table_of(outcome.verified)).removesuffix("\n"), sys.stdout)
        cited = basis(outcome.rests_on) if outcome.rests_on else ""
        for note in filter(None, (cited, redefinitions(outcome.redefines), *outcome.readings)):
            _print(line(note), sys.stderr)
    else:
        _print(outcome_text(outcome, _has_colour(sys.stderr)), sys.stderr)


def print_error(error: object) -> None:
    _print(f"{_painted('error:', _RED, _has_colour(sys.stderr))} {safe(str(error))}", sys.stderr)
