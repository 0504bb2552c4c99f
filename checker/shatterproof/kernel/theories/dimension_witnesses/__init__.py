"""To be written."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.rules.step import Step


@dataclass(frozen=True)
class _Placeholder(Step):
    rule = "formula_in_every_dimension"
    about: str


@dataclass(frozen=True)
class _PlaceholderLemma(Lemma):
    placeholder_dimension_witnesses: int


DimensionWitnessStep: TypeAlias = _Placeholder
DimensionWitnessLemma: TypeAlias = _PlaceholderLemma
