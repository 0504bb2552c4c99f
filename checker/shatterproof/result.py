"""What the command line and the API report for one claim, term or certificate. It is plain data."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shatterproof.language.errors import InputError

FAULT, BAD_INPUT = 70, 2
OUR_FAULT = "this is a fault in Shatterproof, not in your input"


@dataclass
class Outcome:
    name: str
    claim: str
    verdict: str
    """proved, refuted or unknown; for a certificate, also rejected."""
    expected: str = "proved"
    seconds: float = 0.0
    reason: str = ""
    accepted: bool = False
    """Whether the kernel has accepted a certificate. For an unknown term, that is one for its bounds."""
    path: Path | None = None
    """Where the certificate is recorded."""
    title: str = ""
    answer: dict[str, str] = field(default_factory=dict)
    """For a term: its `value`, `lower` and `upper`, as far as they are certified."""
    table: list[str] = field(default_factory=list)
    """For a term whose value is a list: the lines that show it."""
    counterexample: dict[str, str] = field(default_factory=dict)
    details: list[str] = field(default_factory=list)
    """A few lines that say why."""
    rests_on: list[str] = field(default_factory=list)
    redefines: list[str] = field(default_factory=list)
    theories: list[str] = field(default_factory=list)
    """Those parts of the kernel, beyond its core, that the proof uses."""
    migration: str = ""
    """For a certificate of an earlier format: that a part of its proof had to be found again."""
    readings: list[str] = field(default_factory=list)
    """How each file was read."""
    definitions: list[str] = field(default_factory=list)
    """For a stored certificate: those of its definitions that are not standard."""
    own_data: bool = False
    """For a stored certificate: whether it carries data, which stood in for the files that the claim names."""
    inputs: list[Path] = field(default_factory=list)
    """The data files that were read."""
    rendered: Any = None
    """What else the worker was asked to make of the accepted certificate, such as a figure."""
    error: InputError | None = None
    fault: str = ""
    """What went wrong in our own code."""

    def to_json(self) -> dict[str, Any]:
        always = ("name", "claim", "verdict", "expected", "rests_on", "redefines", "theories")
        optional = ("counterexample", "reason", "details", "readings", "definitions", "own_data", "migration", "fault")
        return {
            **{name: getattr(self, name) for name in always},
            **{"certificate": self.path and str(self.path), "seconds": round(self.seconds, 3), **self.answer},
            **{name: value for name in optional if (value := getattr(self, name))},
            **({"error": str(self.error)} if self.error else {}),
        }


def exit_code(outcomes: Iterable[Outcome]) -> int:
    codes = {_code(outcome) for outcome in outcomes}
    return next((code for code in (FAULT, BAD_INPUT, 4, 1, 3) if code in codes), 0)


def _code(outcome: Outcome) -> int:
    if outcome.fault or outcome.error:
        return FAULT if outcome.fault else BAD_INPUT
    return {"rejected": 4, "unknown": 3, outcome.expected: 0}.get(outcome.verdict, 1)
