"""Witnesses that are not written as numbers: roots of continuous terms, and terms in the variables around them."""

from typing import TypeAlias

from shatterproof.kernel.theories.roots.sign_change import SignChange
from shatterproof.kernel.theories.roots.witness_terms import WitnessTerms

RootStep: TypeAlias = SignChange | WitnessTerms
