"""Statements about all finite sets and set systems, from the definitions and a few laws of counting."""

from typing import TypeAlias

from shatterproof.kernel.theories.systems.rules import BySets

SystemsStep: TypeAlias = BySets
