"""To be written."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.rules.step import Step


@dataclass(frozen=True)
class _Placeholder(Step):
    rule = "every_dimension"
    about: str


@dataclass(frozen=True)
class _PlaceholderLemma(Lemma):
    placeholder_dimension: int


DimensionStep: TypeAlias = _Placeholder
DimensionLemma: TypeAlias = _PlaceholderLemma
