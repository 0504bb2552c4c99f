"""Results on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from shatterproof.result import Outcome


def safe(text: str) -> str:
    """Users' text with nothing left in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def outcome_text(outcome: Outcome) -> str:
    lines = [f"{outcome.verdict:8} {outcome.name}  {outcome.claim[:100]}  [{outcome.seconds:.2f} s]", *outcome.details]
    lines += [str(part) for part in (outcome.answer, outcome.reason, outcome.rests_on) if part]
    return safe("\n         ".join(lines))


def print_outcome(outcome: Outcome) -> None:
    print(outcome_text(outcome), flush=True)


def print_totals(outcomes: list[Outcome]) -> None:
    print(f"{len(outcomes)} claims")


def print_csv(outcome: Outcome) -> None:
    print_outcome(outcome)


def print_error(error: object) -> None:
    print(safe(f"error: {error}"), file=sys.stderr)


@contextmanager
def progress(total: int) -> Iterator[Callable[[str], None]]:
    """Yields a function to call with the name of each claim as it starts."""
    yield lambda name: None
