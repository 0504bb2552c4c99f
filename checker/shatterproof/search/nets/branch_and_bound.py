"""Best-first branch and bound over the lifted parameters, for the greatest score of a member."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import cast

import numpy as np

from shatterproof.kernel.api import (
    Arrangement,
    Array,
    Heaviest,
    MostHeld,
    Piece,
    Rational,
    arrangements,
    coordinates,
    weights_of,
)
from shatterproof.numerics.floats import as_float
from shatterproof.search.nets.cuts import Brancher, Choice

_PROBE_EVERY = 8


@dataclass(slots=True)
class _Tree:
    cut: tuple[int, ...] = ()
    parts: list["_Tree"] = field(default_factory=list)


class BranchAndBound:
    def __init__(self, goal: Heaviest) -> None:
        self._goal, self._weights = goal, weights_of(goal)
        self.best: tuple[int, int] | None = None
        """The highest score that a vector of lifted parameters is known to reach, and its mask."""
        self.cuts_made = 0
        self._queue: list[tuple[int, int, _Tree, Piece, int, Choice | None]] = []
        self._serials = count(0, -1)  # among equal bounds, the latest piece is first
        forbidden = sum(mask for weight, mask in self._weights.classes if weight < 0 and isinstance(goal, MostHeld))
        self._arrangements, ranks = list(arrangements(goal)), self._ranks()
        self._branchers = [Brancher(arrangement, ranks, forbidden) for arrangement in self._arrangements]
        self._roots = [
            self._enter(piece, branch, None) for branch, each in enumerate(self._arrangements) for piece in each.roots()
        ]

    @property
    def bound(self) -> int:
        """No member has a higher score."""
        return -self._queue[0][0] if self._queue else 0

    def advance(self) -> bool:
        """Cut the piece with the highest bound, or find that it reaches the bound. False if neither can be done."""
        if not self._queue:
            return False
        _, _, tree, piece, branch, before = self._queue[0]
        arrangement, choice = self._arrangements[branch], self._branchers[branch].choose(piece, before)
        if choice is None or (choice.pivot is None and self.cuts_made % _PROBE_EVERY == 0):
            improved = self._probe(arrangement, piece)
            if choice is None:
                return improved
        heapq.heappop(self._queue)
        tree.cut, self.cuts_made = choice.cut, self.cuts_made + 1
        tree.parts = [self._enter(part, branch, choice) for part in arrangement.parts(piece, choice.cut)]
        return True

    def cuts(self) -> Iterator[tuple[int, ...]]:
        """As the step lists them."""
        stack = self._roots[::-1]
        while stack:
            tree = stack.pop()
            stack += tree.parts[::-1]
            yield tree.cut

    def _enter(self, piece: Piece, branch: int, before: Choice | None) -> _Tree:
        arrangement, tree = self._arrangements[branch], _Tree()
        bound = self._goal.score(self._weights, *arrangement.held(arrangement.atoms_in(piece)))
        if self.best is None or bound >= self.best[0]:
            heapq.heappush(self._queue, (-bound, next(self._serials), tree, piece, branch, before))
        return tree

    def _probe(self, arrangement: Arrangement, piece: Piece) -> bool:
        """Score a vector inside the piece: the sum of its rays, brought to about one length."""
        rays = piece.cone.rays
        bits = [max(column) for column in zip(*(atom.bits for atom in arrangement.atoms), strict=True)]
        lengths = [max((abs(x << b) for x, b in zip(ray, bits, strict=True)), default=0) or 1 for ray in rays]
        factors = [4 * max(lengths) // length for length in lengths]
        inside = tuple(sum(x * f for x, f in zip(column, factors, strict=True)) for column in zip(*rays, strict=True))
        mask, _ = arrangement.held([(atom.positive(inside) or 0,) * 2 for atom in arrangement.atoms])
        score = self._goal.score(self._weights, mask, mask)
        if improved := self.best is None or score > self.best[0]:
            self.best = score, mask
        return improved

    def _ranks(self) -> Array:
        points = self._weights.points.items
        places = np.array([as_float(x) for point in points for x in cast(tuple[Rational, ...], coordinates(point))])
        return places.reshape(len(points), -1).argsort(axis=0, kind="stable").argsort(axis=0, kind="stable")
