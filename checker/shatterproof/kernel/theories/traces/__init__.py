"""Which subsets a family cuts out of given points."""

from typing import TypeAlias

from shatterproof.kernel.theories.traces.quantities import Realizes, Shatters, Traces
from shatterproof.kernel.theories.traces.rules import Members, NoOtherTraces

Goals: TypeAlias = Realizes | Traces | Shatters
Steps: TypeAlias = Members | NoOtherTraces
