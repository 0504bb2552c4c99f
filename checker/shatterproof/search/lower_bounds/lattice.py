"""Tidy witnesses for a few points: small whole numbers, mirror symmetry if possible, and members clear of the points.

All members with small whole parameters are listed, and a set of them is a bit mask. Backtracking then picks lattice
points, splitting these sets by each, as long as every labelling keeps a member.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np

from shatterproof.kernel.api import Array, Family, point_of
from shatterproof.search.lower_bounds.float_model import FloatModel
from shatterproof.search.lower_bounds.grid_rounding import Witness
from shatterproof.search.naming import FoundMember

_REACH = {1: 5, 2: 3, 3: 1}
"""Of the points, by dimension."""
_LARGEST = (0, 12, 12, 6, 3, 2, 2)
"""Of the parameters, by their number."""
_MOST_BRANCHES = 8
_MOST_TRIES = 1500
_CLEARANCE = 0.3
Sides = tuple[int, int]
"""The members that miss a point, and those that hold it."""


def tidy_witness(family: Family, n: int) -> Witness | None:
    """n shattered points, as far as floats can tell."""
    if family.dimension not in _REACH or family.arity >= len(_LARGEST) or len(family.branches) > _MOST_BRANCHES:
        return None
    with np.errstate(all="ignore"):
        return _Lattice(FloatModel(family)).witness(n)


@cache
def _grid(dimension: int, reach: int) -> Array:
    """Whole points, the nearest to the origin first, and of those the positive ones."""
    rows = np.indices((2 * reach + 1,) * dimension).reshape(dimension, (2 * reach + 1) ** dimension).T - reach
    return np.asarray(rows[((rows - 0.01) ** 2).sum(axis=1).argsort(kind="stable")], float)


def _mask(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


class _Lattice:
    def __init__(self, model: FloatModel) -> None:
        self._model, family = model, model.family
        points = _grid(family.dimension, _REACH[family.dimension])
        self._points = points[model.admits(points)]
        self._parameters = _grid(family.arity, _LARGEST[family.arity])
        self._labels, self._allowed = self._traces(self._points)
        self._sides = [(self._allowed & ~held, self._allowed & held) for held in map(_mask, self._labels.T)]
        self._clear: dict[int, Sides] = {}

    def _traces(self, points: Array) -> tuple[Array, int]:
        """A row of labels for each member, branch by branch; and the members that are allowed."""
        parts = [self._model.traces(b, points, self._parameters) for b in range(len(self._model.family.branches))]
        labels, allowed = map(np.concatenate, zip(*parts, strict=True))
        return labels, _mask(allowed)

    def _clearly(self, index: int) -> Sides:
        """The members that also miss, or also hold, the corners of a small cube about the point."""
        if index not in self._clear:
            corners = np.array(list(product((-_CLEARANCE, _CLEARANCE), repeat=self._points.shape[1])))
            labels, (missing, holding) = self._traces(self._points[index] + corners)[0], self._sides[index]
            for held in map(_mask, labels.T):
                missing, holding = missing & ~held, holding & held
            self._clear[index] = missing, holding
        return self._clear[index]

    def witness(self, n: int) -> Witness | None:
        index_of = {tuple(point): index for index, point in enumerate(self._points.tolist())}
        mirrored = [(index, index_of.get((-x, *rest), -1)) for (x, *rest), index in index_of.items()]
        pairs = [tuple({index: 0, image: 0}) for index, image in mirrored if image >= index]
        for orbits in pairs, [(index,) for index in index_of.values()]:
            for chosen in self._shattered(orbits, n, (), [self._allowed], iter(range(_MOST_TRIES))):
                chosen = tuple(sorted(chosen, key=lambda index: self._points[index].tolist()))
                if classes := _split([self._allowed], chosen, self._clearly):
                    points = [point_of(list(map(int, self._points[index]))) for index in chosen]
                    return Witness(points, dict(enumerate(self._plainest(classes))))
        return None

    def _shattered(
        self,
        orbits: Sequence[tuple[int, ...]],
        n: int,
        chosen: tuple[int, ...],
        classes: list[int],
        tries: Iterator[int],
    ) -> Iterator[tuple[int, ...]]:
        """The ways to fill up to n points with whole orbits, those nearest to the origin first."""
        if len(chosen) == n:
            yield chosen
            return
        for (place, orbit), _ in zip(enumerate(orbits), tries, strict=False):
            if len(chosen + orbit) <= n and (finer := _split(classes, orbit, self._sides.__getitem__)):
                yield from self._shattered(orbits[:place], n, chosen + orbit, finer, tries)

    def _plainest(self, classes: list[int]) -> Iterator[FoundMember]:
        """From each class the smallest member; if possible one that can be seen, as it holds a few lattice points."""
        held = self._labels.sum(axis=1)
        visible = _mask((held > self._points.shape[1]) & (held < len(self._points)))
        for members in classes:
            members = members & visible or members
            branch, row = divmod((members & -members).bit_length() - 1, len(self._parameters))
            arity = self._model.family.branches[branch].arity
            yield FoundMember(branch, list(map(int, self._parameters[row, :arity])))


def _split(classes: list[int], points: Sequence[int], sides: Callable[[int], Sides]) -> list[int]:
    """The members for each labelling, with these further points; nothing if some labelling has none."""
    for point in points:
        if not all(classes := [members & side for side in sides(point) for members in classes]):
            return []
    return classes
