"""What the command line and the API report for one claim, term or certificate."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from shatterproof.kernel.spaces.data import Json
from shatterproof.kernel.verify import Verified
from shatterproof.language.errors import InputError


@dataclass
class Outcome:
    name: str
    claim: str
    verdict: str
    """proved, refuted or unknown; for a certificate, also rejected."""
    expected: str = "proved"
    seconds: float = 0.0
    reason: str = ""
    certificate: dict[str, Json] | None = None
    path: Path | None = None
    """Where the certificate is recorded."""
    verified: Verified | None = None
    answer: dict[str, str] = field(default_factory=dict)
    """For a term: its `value`, `lower` and `upper`, as far as they are certified."""
    counterexample: dict[str, str] = field(default_factory=dict)
    details: list[str] = field(default_factory=list)
    """A few lines that say why."""
    readings: list[str] = field(default_factory=list)
    """How each file was read."""
    error: InputError | None = None

    @property
    def rests_on(self) -> list[str]:
        return self.verified.rests_on if self.verified else []

    @property
    def redefines(self) -> list[str]:
        return self.verified.redefines if self.verified else []

    def to_json(self) -> dict[str, Any]:
        always = ("name", "claim", "verdict", "expected", "rests_on", "redefines")
        optional = {name: getattr(self, name) for name in ("counterexample", "reason", "details", "readings")}
        return {
            **{name: getattr(self, name) for name in always},
            **{"certificate": self.path and str(self.path), "seconds": round(self.seconds, 3), **self.answer},
            **{name: value for name, value in optional.items() if value},
            **({"error": str(self.error)} if self.error else {}),
        }


def exit_code(outcomes: Iterable[Outcome]) -> int:
    codes = {_code(outcome) for outcome in outcomes}
    return next((code for code in (2, 4, 1, 3) if code in codes), 0)


def _code(outcome: Outcome) -> int:
    if outcome.error:
        return 2
    return {"rejected": 4, "unknown": 3, outcome.expected: 0}.get(outcome.verdict, 1)
