"""Upper bounds from the parts of a family's formula: sorting the points, and the pigeonhole principle."""

from typing import TypeAlias

from shatterproof.kernel.theories.structure.rules import Pigeonhole, SortByAngle, SortByKey

StructureStep: TypeAlias = Pigeonhole | SortByKey | SortByAngle
