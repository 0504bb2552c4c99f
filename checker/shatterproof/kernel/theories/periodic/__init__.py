"""To be written."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.rules.step import Step


@dataclass(frozen=True)
class _Placeholder(Step):
    rule = "one_period"
    about: str


PeriodicStep: TypeAlias = _Placeholder
