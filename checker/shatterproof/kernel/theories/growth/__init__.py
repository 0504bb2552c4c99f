"""The growth function of a family, and what follows from it: its VC dimension and its shatter dimension."""

from typing import TypeAlias

from shatterproof.kernel.theories.growth.formulas import FormulaWitness
from shatterproof.kernel.theories.growth.lower import Alternate, Interpolate, SeveralCurves, ShatteredPoints
from shatterproof.kernel.theories.growth.quantities import Growth, ShatterDimension, VcDimension
from shatterproof.kernel.theories.growth.upper import FewTraces

Goals: TypeAlias = VcDimension | Growth | ShatterDimension
FormulaStep: TypeAlias = Interpolate | FormulaWitness | Alternate | SeveralCurves
Steps: TypeAlias = ShatteredPoints | FormulaStep | FewTraces
