"""Families whose members are periodic in a parameter, such as sine waves and square waves."""

from typing import TypeAlias

from shatterproof.kernel.theories.periodic.rules import NestedIntervals, OnePeriod

PeriodicStep: TypeAlias = OnePeriod | NestedIntervals
