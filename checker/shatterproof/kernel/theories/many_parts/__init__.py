"""The VC dimension of the unions or the intersections of any number of like parts, or of a sum of powers."""

from typing import TypeAlias

from shatterproof.kernel.theories.many_parts.lower import OnePart, RunsOnACurve, SeparateBlocks
from shatterproof.kernel.theories.many_parts.powers import DistinctPowers
from shatterproof.kernel.theories.many_parts.upper import PartsAddUp, SmallParts

ManyPartsStep: TypeAlias = PartsAddUp | SmallParts | OnePart | RunsOnACurve | SeparateBlocks | DistinctPowers
