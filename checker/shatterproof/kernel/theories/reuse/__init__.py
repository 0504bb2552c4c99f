"""Claims that build on claims."""

from typing import TypeAlias

from shatterproof.kernel.theories.reuse.laws import Congruence, Rounding, TrueSign
from shatterproof.kernel.theories.reuse.rules import ByInstances, Lend

ReuseStep: TypeAlias = Lend | ByInstances
ReuseLemma: TypeAlias = TrueSign | Congruence | Rounding
