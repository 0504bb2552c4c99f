"""Real functions over ranges: estimates of their signs, the covering of a domain by pieces, and Taylor's theorem."""

from typing import TypeAlias

from shatterproof.kernel.theories.analysis.covering import Enclose
from shatterproof.kernel.theories.analysis.inequalities import Calculus

Steps: TypeAlias = Enclose | Calculus
