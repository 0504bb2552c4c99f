"""Families and configurations whose dimension is a variable: how they are read, and the upper bounds."""

from typing import TypeAlias

from shatterproof.kernel.theories.dimension.configurations import BySides
from shatterproof.kernel.theories.dimension.sauer import BySauerLemma
from shatterproof.kernel.theories.dimension.upper import ByDependence, ByExtremes

DimensionStep: TypeAlias = ByDependence | ByExtremes | BySauerLemma | BySides
