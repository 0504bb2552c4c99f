"""Graphs, and exact set systems that are too large to keep as bit masks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from shatterproof.kernel.core.logic.circuit import Truth
from shatterproof.kernel.core.spaces.incidence import Incidence
from shatterproof.kernel.core.spaces.masks import mask_of
from shatterproof.kernel.core.spaces.systems import System, limit_cells
from shatterproof.kernel.core.values.collections import Set
from shatterproof.kernel.core.values.kinds import Kind, Structure, Value

Indices = np.typing.NDArray[np.int64]


class SparseSystem(System):
    """Set number `sets[i]`, of `listed` in all, holds the point `held[i]`. Both sets and pairs may repeat."""

    exact = True

    def __init__(self, points: Set, listed: int, sets: Indices, held: Indices) -> None:
        pairs = sets << 32
        pairs |= held
        pairs.sort()
        pairs = np.delete(pairs, np.flatnonzero(pairs[1:] == pairs[:-1]))
        self.points, self._listed = points, listed
        self._sets, self._held = pairs >> 32, pairs & 0xFFFFFFFF

    def __eq__(self, other: object) -> bool:
        """Two of these are compared without their masks, which may be too large to make."""
        if self is not other and isinstance(other, SparseSystem):
            return self.points == other.points and self._distinct == other._distinct
        return super().__eq__(other)

    __hash__ = System.__hash__

    @cached_property
    def _distinct(self) -> set[tuple[int, ...]]:
        return self._rows(self._sets, self._held)

    def _rows(self, sets: Indices, held: Indices) -> set[tuple[int, ...]]:
        """The distinct sets that some of the pairs make up. The pairs are in order."""
        cuts = np.flatnonzero(np.diff(sets, prepend=-1, append=-1)).tolist()
        flat = held.tolist()
        rows = [tuple(flat[start:stop]) for start, stop in pairwise(cuts)]
        return set(rows) | ({()} if len(rows) < self.listed else set())

    @cached_property
    def members(self) -> Mapping[int, Truth]:  # type: ignore[override]
        limit_cells(self.count * self.points.count)
        return dict.fromkeys(sorted(map(mask_of, self._distinct)), True)

    @property
    def listed(self) -> int:
        return self._listed

    @property
    def count(self) -> int:
        return len(self._distinct)

    def cuts(self, indices: Sequence[int]) -> dict[int, Truth]:
        position = np.full(int(self.points.count), -1)
        position[list(indices)] = range(len(indices))
        kept = np.flatnonzero((position >= 0)[self._held])
        return dict.fromkeys(sorted(map(mask_of, self._rows(self._sets[kept], position[self._held[kept]]))), True)

    def shatters(self, indices: Sequence[int]) -> Truth:
        return len(self.cuts(indices)) == 1 << len(indices)

    @cached_property
    def incidence(self) -> Incidence:
        return Incidence.from_pairs(int(self.points.count), self._listed, self._sets, self._held)


class Graph(Structure):
    kind = Kind.GRAPH

    def __init__(self, vertices: Set, edges: Indices) -> None:
        """`edges` has a row for each edge: the positions of its ends among the vertices."""
        self.vertices = vertices
        self.edges = edges
        self._systems: dict[bool, SparseSystem] = {}

    def parts(self) -> Iterable[Value]:
        return ()

    def neighborhoods(self, closed: bool) -> SparseSystem:
        if closed not in self._systems:
            n, (left, right) = self.vertices.count, np.compress(self.edges[:, 0] != self.edges[:, 1], self.edges, 0).T
            own = np.arange(n if closed else 0)
            pairs = np.concatenate((left, right, own)), np.concatenate((right, left, own))
            self._systems[closed] = SparseSystem(self.vertices, n, *pairs)
        return self._systems[closed]
