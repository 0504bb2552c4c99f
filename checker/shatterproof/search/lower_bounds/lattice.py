"""Tidy witnesses for a few points: small whole numbers, mirror symmetry if possible, and members clear of the points.

All members with small whole parameters are listed, and a set of them is a bit mask. Each lattice point splits such a
set in two. Points are picked by backtracking, so that every labelling keeps a member.
"""

import operator
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import islice, pairwise, product

import numpy as np

from shatterproof.kernel.api import Array, Family, Literal, Truth, atoms, fold, numbered, point_of, polynomial_of
from shatterproof.numerics.floats import FloatEnv
from shatterproof.search.lower_bounds.formulas import SHOWN_ONE_BY_ONE
from shatterproof.search.lower_bounds.rounding import exact
from shatterproof.search.naming import FoundMember, Witness

_REACH = {1: 5, 2: 3, 3: 1}
"""The largest coordinate, by dimension."""
_LARGEST = {1: 12, 2: 12, 3: 7, 4: 4, 5: 2, 6: 2}
"""The largest parameter, by their number."""
_MOST_CELLS = 2_400_000
_MOST_TRIES, _MOST_COMPARED = 1000, 8
_CLEARANCE = 0.3
_UNITS = 1, 0.5, 0.25
"""Fractions serve where the family has a size of its own. The last is for families with few parameters."""


def tidy_witness(family: Family, n: int) -> Witness | None:
    """n shattered points, as far as floats can tell."""
    if family.dimension not in _REACH or family.arity not in _LARGEST or not 0 < n <= SHOWN_ONE_BY_ONE:
        return None
    reach, largest = _REACH[family.dimension], _LARGEST[family.arity]
    seen = (
        polynomial_of(atom).variables.intersection(family.point) for b in family.branches for atom in atoms(b.member)
    )
    if sum((2 * reach + 1) ** len(axes) for axes in seen) * (2 * largest + 1) ** family.arity > _MOST_CELLS:
        return None
    with np.errstate(all="ignore"):
        for unit in _UNITS[: 3 if family.arity <= 2 else 2]:
            points, parameters = _grid(family.dimension, reach) * unit, _grid(family.arity, largest) * unit
            if witness := _Lattice(family, points, parameters, _CLEARANCE * unit).witness(n):
                return witness
    return None


@cache
def _grid(dimension: int, reach: int) -> Array:
    """Whole points, the nearest to the origin first, and of those the positive ones."""
    rows = np.indices((2 * reach + 1,) * dimension).reshape(dimension, -1).T - reach
    return np.asfortranarray(rows[((rows - 0.01) ** 2).sum(axis=1).argsort(kind="stable")], float)


def _masks(family: Family, formula: Truth, points: Array, parameters: Array) -> list[int]:
    """For each point, the rows of parameters with which a formula holds there."""
    columns = dict(zip(numbered("t", family.arity), parameters.T, strict=True))

    def packed(flags: Array | bool, rows: int) -> Array:
        return np.packbits(np.broadcast_to(flags, (rows, len(parameters))), axis=1, bitorder="little")

    def atom(bit: Literal) -> Array:
        """Points that agree where it looks share a row."""
        axes = [axis for axis, x in enumerate(family.point) if x in polynomial_of(bit).variables]
        row_of: dict[tuple[float, ...], int] = {}
        rows = [row_of.setdefault(tuple(place), len(row_of)) for place in points[:, axes].tolist()]
        places = zip((family.point[axis] for axis in axes), np.array(list(row_of)).T[:, :, None], strict=True)
        return packed(FloatEnv(columns | dict(places)).term(polynomial_of(bit))[0] > 0, len(row_of))[rows]

    def at_least(need: int, parts: list[Array]) -> Array:
        if need == len(parts):
            return reduce(operator.and_, parts)
        reached = [every] + [every ^ every] * need
        for part in parts:
            reached[1:] = [more | fewer & part for fewer, more in pairwise(reached)]
        return reached[-1]

    every = packed(True, 1)
    table = fold(formula, lambda truth: packed(truth, 1), atom, lambda part: part ^ every, at_least)
    return [int.from_bytes(row.tobytes(), "little") for row in np.broadcast_to(table, (len(points), every.shape[1]))]


class _Lattice:
    def __init__(self, family: Family, points: Array, parameters: Array, clearance: float) -> None:
        self._family, self._parameters = family, parameters
        self._points = points = points[list(map(bool, _masks(family, family.domain, points, parameters[:1])))]
        corners = np.array(list(product((-clearance, clearance), repeat=family.dimension)))
        probes = np.concatenate([points, *(points + corner for corner in corners)])
        self._allowed, self._sides = 0, [(0, 0)] * len(points)
        """For each point, the members that miss it and those that hold it, each with the corners of a cube about it."""
        for index, branch in enumerate(family.branches if len(points) else ()):
            [allowed], shift = _masks(family, branch.allowed, points[:1], parameters), index * len(parameters)
            self._allowed |= allowed << shift
            held = _masks(family, branch.member, probes, parameters)
            for i, (missing, holding) in enumerate(self._sides):
                some, every = (reduce(both, held[i :: len(points)]) for both in (operator.or_, operator.and_))
                self._sides[i] = missing | (allowed ^ allowed & some) << shift, holding | (allowed & every) << shift

    def witness(self, n: int) -> Witness | None:
        index_of = {tuple(point): index for index, point in enumerate(self._points.tolist())}
        mirrored = [(index, index_of.get((-x, *rest), -1)) for (x, *rest), index in index_of.items()]
        pairs = [tuple({index: 0, image: 0}) for index, image in mirrored if image >= index]
        attempts = pairs, [(index,) for index in index_of.values()]
        searches = (self._backtrack(orbits, n, [self._allowed], iter(range(_MOST_TRIES))) for orbits in attempts)
        if not (chosen := next(filter(None, map(self._with_room, searches)), None)):
            return None
        chosen = sorted(chosen, key=lambda index: self._points[index].tolist())
        points = [point_of(list(map(exact, self._points[index].tolist()))) for index in chosen]
        return Witness(points, dict(enumerate(self._plainest(self._split([self._allowed], chosen)))))

    def _split(self, classes: list[int], points: Sequence[int]) -> list[int]:
        """The members for each labelling, with these further points."""
        for point in points:
            classes = [members & side for side in self._sides[point] for members in classes]
        return classes

    def _backtrack(
        self, orbits: Sequence[tuple[int, ...]], n: int, classes: list[int], tries: Iterator[int]
    ) -> Iterator[Sequence[int]]:
        """The ways to add n more points, in whole orbits, the nearest to the origin first."""
        for (place, orbit), _ in zip(enumerate(orbits), tries, strict=False):
            if len(orbit) <= n and all(finer := self._split(classes, orbit)):
                if len(orbit) == n:
                    yield orbit
                else:
                    yield from (
                        (*orbit, *rest) for rest in self._backtrack(orbits[:place], n - len(orbit), finer, tries)
                    )

    def _with_room(self, witnesses: Iterator[Sequence[int]]) -> Sequence[int]:
        """The first that leaves each labelling a choice of members; failing that the first, or none.

        A lone member is at the limit of what the family can do on the points, and so draws badly.
        """
        first: Sequence[int] = ()
        for points in islice(witnesses, _MOST_COMPARED):
            if all(members.bit_count() > 1 for members in self._split([self._allowed], points)):
                return points
            first = first or points
        return first

    def _plainest(self, classes: list[int]) -> Iterator[FoundMember]:
        """From each class the smallest member; if possible one that can be seen, as it holds and misses something."""
        missing, holding = (reduce(operator.or_, side) for side in zip(*self._sides, strict=True))
        for members in classes:
            members = members & missing & holding or members
            branch, row = divmod((members & -members).bit_length() - 1, len(self._parameters))
            arity = self._family.branches[branch].arity
            yield FoundMember(branch, list(map(exact, self._parameters[row, :arity].tolist())))
