"""Induction, and the laws of sums, products, binomials and factorials."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.theories.induction.rules import ByInduction


@dataclass(frozen=True)
class _PlaceholderLemma(Lemma):
    placeholder_induction: int


InductionStep: TypeAlias = ByInduction
InductionLemma: TypeAlias = _PlaceholderLemma
