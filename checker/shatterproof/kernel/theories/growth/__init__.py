"""The growth function of a family, and what follows from it: its VC dimension and its shatter dimension."""

from typing import TypeAlias

from shatterproof.kernel.theories.growth.lower import Alternate, Interpolate, ShatteredPoints
from shatterproof.kernel.theories.growth.quantities import Growth, ShatterDimension, VcDimension
from shatterproof.kernel.theories.growth.upper import FewTraces

Goals: TypeAlias = VcDimension | Growth | ShatterDimension
FormulaStep: TypeAlias = Interpolate | Alternate
Steps: TypeAlias = ShatteredPoints | FormulaStep | FewTraces
