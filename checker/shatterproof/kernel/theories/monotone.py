"""TO WRITE."""

from dataclasses import dataclass
from typing import TypeAlias

from shatterproof.kernel.core.rules.arguments import Lemma


@dataclass(frozen=True)
class Monotone(Lemma):
    monotone: int


MonotoneLemma: TypeAlias = Monotone
