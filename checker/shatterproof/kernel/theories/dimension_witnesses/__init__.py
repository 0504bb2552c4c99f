"""Lower bounds on the VC dimension of a family whose dimension is a variable."""

from typing import TypeAlias

from shatterproof.kernel.theories.dimension_witnesses.rules import AxisWitness

DimensionWitnessStep: TypeAlias = AxisWitness
