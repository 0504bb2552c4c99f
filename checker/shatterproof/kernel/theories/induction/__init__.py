"""Induction, and the laws of sums, products, binomials and factorials."""

from typing import TypeAlias

from shatterproof.kernel.theories.induction.rules import ByInduction

InductionStep: TypeAlias = ByInduction
