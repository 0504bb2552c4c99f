"""Nets and samples of many points: how much one member can hold, without a list of the traces."""

from typing import TypeAlias

from shatterproof.kernel.theories.nets import loops  # noqa: F401  (enters itself in the evaluator's table)
from shatterproof.kernel.theories.nets.quantities import LargestGap, MostHeld
from shatterproof.kernel.theories.nets.rules import Subdivide

Goals: TypeAlias = MostHeld | LargestGap
Steps: TypeAlias = Subdivide
