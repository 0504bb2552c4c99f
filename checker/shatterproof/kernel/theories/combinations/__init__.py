"""Families that others determine: combinations, complements, subfamilies, and a family seen through a map."""

from typing import TypeAlias

from shatterproof.kernel.theories.combinations.rules import Determined, Determines

CombinationStep: TypeAlias = Determined | Determines
