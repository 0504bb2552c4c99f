"""Covering given points with k balls of one radius."""

from typing import TypeAlias

from shatterproof.kernel.theories.clustering.quantities import Outliers, Radius
from shatterproof.kernel.theories.clustering.rules import Balls, FarApart, HeavyGroups
from shatterproof.kernel.theories.clustering.smallest import SmallestBall

Goals: TypeAlias = Radius | Outliers
Steps: TypeAlias = Balls | HeavyGroups | FarApart
Lemmas: TypeAlias = SmallestBall
