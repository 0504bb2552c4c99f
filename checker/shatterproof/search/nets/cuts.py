"""Branching rules: where to cut a piece of the parameter space."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from shatterproof.kernel.api import Arrangement, Array, Between, Hyperplanes, Piece, Vector, ratio

_SAMPLE = 9
_FEW_OPEN = 16
_MANY_RAYS = 32


class Choice(NamedTuple):
    cut: tuple[int, ...]
    pivot: int | None = None
    """The forbidden point that the cut is to keep out."""
    open_points: int | None = None
    """For a cut between two points: how many were open, so that the next choice can tell whether it helped."""


class Brancher:
    def __init__(self, arrangement: Arrangement, ranks: Array, forbidden: int) -> None:
        """`ranks` has for each point the rank of each coordinate. A member with a `forbidden` point does not count."""
        self._arrangement, self._ranks, self._forbidden = arrangement, ranks, forbidden
        self._random = Random(0)

    def choose(self, piece: Piece, before: Choice | None) -> Choice | None:
        """None if no cut can tell more about the piece."""
        atoms = self._arrangement.atoms_in(piece)
        sure, possible = self._arrangement.held(atoms)
        undecided = [possible & ~sure & maybe & ~surely for surely, maybe in atoms]
        if not any(undecided):
            return None
        is_simple = len(piece.cone.rays) <= max(_MANY_RAYS, 2**self._arrangement.lifting.dimension)
        if is_simple and (choice := self._at_forbidden(undecided, (sure, possible), before)):
            return choice
        atom = max(range(len(atoms)), key=lambda index: undecided[index].bit_count())
        count = sum(mask.bit_count() for mask in undecided)
        # Only a cut at one point is sure to settle something, however many hyperplanes meet in one place.
        may_pair = count > _FEW_OPEN and not (before and before.open_points == count)
        points = self._across(self._arrangement.atoms[atom], piece.cone.rays, undecided[atom], may_pair)
        return Choice((atom, *points), open_points=count if points[1:] else None)

    def _at_forbidden(self, undecided: list[int], held: Between, before: Choice | None) -> Choice | None:
        """With several atoms, branch on the one that keeps out a central pivot, as for the largest empty rectangle.

        With one, take the points in random order, as an incremental convex hull does.
        """
        candidates = 0
        for mask in undecided:
            candidates |= mask & self._forbidden
        if not candidates:
            return None
        if before and before.pivot is not None and candidates >> before.pivot & 1:
            pivot = before.pivot
        elif len(undecided) == 1:
            pivot = int(self._random.choice(self._positions(candidates)))
        else:
            among, around = self._positions(candidates), self._ranks[self._spread(held[1], 64)]
            low, high = around.min(axis=0), around.max(axis=0)
            pivot = int(among[(((2 * self._ranks[among] - low - high) / (high - low + 1)) ** 2).sum(axis=1).argmin()])
        return Choice((next(atom for atom, mask in enumerate(undecided) if mask >> pivot & 1), pivot), pivot)

    def _across(self, atom: Hyperplanes, rays: Sequence[Vector], undecided: int, may_pair: bool) -> list[int]:
        """Halve the way between two rays that differ on many points.

        If no two differ on most of the open points, as for small disks in many places, cut between a point that only
        the one holds and a point that only the other does.
        """
        signs = {ray: mask for ray in rays if (mask := atom.positive(ray)) is not None}
        rays = list(signs)

        def differences(one: Vector, other: Vector) -> list[int]:
            masks = signs[one] & ~signs[other], signs[other] & ~signs[one]
            return sorted((undecided & mask for mask in masks), key=int.bit_count)

        def farthest(start: Vector, side: int) -> Vector:
            return max(rays, key=lambda ray: differences(start, ray)[side].bit_count())

        first = farthest(rays[0], 1)
        second, count = farthest(first, 1), undecided.bit_count()
        sides = differences(first, second)[1:]
        if not sides[0]:
            return [int(self._random.choice(self._positions(undecided)))]
        if may_pair and 2 * sides[0].bit_count() < count:
            middle = min(rays, key=lambda ray: abs(2 * (signs[ray] & undecided).bit_count() - count))
            if all(crossing := differences(middle, other := farthest(middle, 0))):
                first, second, sides = middle, other, crossing
        ends = np.array([first, second], dtype=object).T

        def median(mask: int) -> int:
            among = self._spread(mask, _SAMPLE)
            crossings = [ratio(a, a - b) for a, b in (atom.rows[among] @ ends).tolist()]
            return sorted(zip(crossings, among.tolist(), strict=True))[len(among) // 2][1]  # type: ignore[no-any-return]

        return [median(side) for side in sides]

    def _positions(self, mask: int) -> Array:
        packed = np.frombuffer(mask.to_bytes(self._arrangement.count // 8 + 1, "little"), dtype=np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))

    def _spread(self, mask: int, most: int) -> Array:
        """Some of the points of a mask, evenly spaced."""
        among = self._positions(mask)
        step = -(-len(among) // most)
        return among[step // 2 :: step]
