"""Graphs and set systems as a file gives them, before they become data."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from shatterproof.readers.source import Data, counted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Edges(NamedTuple):
    """A graph that may still have loops and repeated edges."""

    form: str
    """What it was read from, for the note."""
    vertices: Sequence[Data]
    ends: "list[int] | NDArray[np.intp]"
    """Positions among the vertices, two for each edge."""


class Hypergraph(NamedTuple):
    ground: Sequence[Data]
    sets: list[list[int]]
    """Positions in the ground set."""

    def summary(self) -> str:
        return f"{counted(len(self.sets), 'set')} on {counted(len(self.ground), 'point')}"

    def data(self) -> Data:
        return {"system": {"ground": list(self.ground), "sets": [sorted(set(member)) for member in self.sets]}}
