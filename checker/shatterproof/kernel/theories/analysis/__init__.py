"""Real functions over ranges: estimates of their signs, and the covering of a domain by pieces."""

from typing import TypeAlias

from shatterproof.kernel.theories.analysis.covering import Enclose

Steps: TypeAlias = Enclose
