"""Interval branch and prune: splits a box until each piece is ruled out, or a sample point is a witness."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, islice, product
from typing import Any

from shatterproof.kernel.api import (
    INF,
    MOST_RESIDUES,
    Blocked,
    Box,
    Cut,
    Extended,
    Leaf,
    Rational,
    Term,
    Value,
    floor,
    halves,
    is_rational,
    normal,
    rank,
)
from shatterproof.search.analysis.evaluation import BoxEvaluator, BoxResult
from shatterproof.search.analysis.sample_points import Extent, absolute, complexity, volume
from shatterproof.search.prover import Work

Binding = dict[str, Value]
_DEEPEST = 120
"""Cuts of one real variable. A tie at an irrational point would go on for ever."""
_SHORT_LIST, _LONG_LIST = 8, 1024
_POINTS_A_PIECE = 9
_RATIONALS_FIRST = 12
"""Cuts after which an irrational example will do."""
_FIRST_ROUNDS, _PIECE_ROUNDS, _POINT_ROUNDS = 6, 2, 7
"""The rounds that inner goals get: on the whole domain, on a part of it, and on a part that is one point."""
_DEEPEST_BLIND = 3
"""Cuts of a real variable when no comparison shows what cutting might gain."""
_MOST_STUCK = 3


@dataclass
class Piece:
    box: Box
    cuts: Counter[str] = field(default_factory=Counter)
    extents: dict[str, Extent] = field(default_factory=dict)
    leaf: Leaf | None = None
    cut: Cut | None = None
    parts: tuple[Piece, ...] = ()

    def in_prefix_order(self) -> tuple[Cut | Leaf, ...]:
        """The cuts and leaves of a finished tree. Two halves that are both listed are listed as one."""
        pieces: list[Cut | Leaf] = []
        waiting = [self]
        while waiting:
            piece = waiting.pop()
            entry = piece.cut or piece.leaf
            assert entry is not None
            pieces.append(entry)
            waiting += reversed(piece.parts)
            while len(pieces) > 2 and pieces[-2:] == ["list", "list"] and isinstance(pieces[-3], tuple):
                pieces[-3:] = ["list"]
        return tuple(pieces)


class Subdivision:
    """Integers are gone through outwards from zero, and reals from coarse to fine, so examples come out small."""

    def __init__(self, evaluator: BoxEvaluator) -> None:
        self.evaluator = evaluator
        self.root = Piece({})
        self.example: Binding | None = None
        self.stuck: list[Piece] = []
        """Pieces that are neither ruled out nor worth cutting."""
        self._serials = count()
        self._open: list[tuple[Any, int, Piece]] = [((), next(self._serials), self.root)]
        self._tried: set[tuple[tuple[str, Value], ...]] = set()
        self._listed = 0
        """How many integers have lately had to be listed one by one. The next list may be half as long."""

    @property
    def complete(self) -> bool:
        return not (self._open or self.stuck) and self.example is None

    @property
    def active(self) -> bool:
        return bool(self._open) and len(self.stuck) < _MOST_STUCK and self.example is None

    def unsettled(self, name: str) -> tuple[Extended, Extended]:
        """A range that holds every value of a variable that is not ruled out."""
        pieces = [*self.stuck, *(piece for *_, piece in self._open)]
        extents = [piece.extents.get(name, Extent(-INF, INF, False)) for piece in pieces]
        return min((e.low for e in extents), key=rank), max((e.high for e in extents), key=rank)

    def advance(self) -> Work[None]:
        """Deal with one piece. It stays among the open ones meanwhile."""
        piece = self._open[0][-1]
        yield from self._examine(piece)
        heapq.heappop(self._open)
        if piece.leaf is None and not piece.parts:
            self.stuck.append(piece)
        for part in piece.parts:
            heapq.heappush(self._open, (self._priority(part), next(self._serials), part))

    def _priority(self, piece: Piece) -> tuple[Any, ...]:
        integers = [extent for extent in piece.extents.values() if extent.integer]
        if self.evaluator.goal.node.name == "least" and integers:
            return rank(integers[0].low)
        return max((absolute(extent.nearest) for extent in integers), default=0), piece.cuts.total()

    def _examine(self, piece: Piece) -> Work[None]:
        result = yield from self.evaluator.piece(piece.box)
        piece.extents = result.extents
        if not result.ruled_out:
            yield from self._sample(result, piece.cuts.total() >= _RATIONALS_FIRST)
            if self.example is not None:
                return
            if result.waits:
                single = volume(result.extents.values()) == 1
                rounds = _POINT_ROUNDS if single else _FIRST_ROUNDS if piece is self.root else _PIECE_ROUNDS
                result = yield from self.evaluator.piece(piece.box, rounds=rounds)
        if result.ruled_out:
            piece.leaf = "bound"
            self._listed //= 1 if volume(result.extents.values()) <= _SHORT_LIST else 2
        elif result.holds and volume(result.extents.values()) == 1:
            self.example = result.example
        elif not (yield from self._other_leaf(piece, result)):
            self._split(piece, result)

    def _sample(self, result: BoxResult, irrational: bool) -> Work[None]:
        for values in self._candidates(result, irrational):
            seen = yield from self.evaluator.point(values, _PIECE_ROUNDS)
            if seen.holds:
                self.example = seen.example
                return

    def _candidates(self, result: BoxResult, irrational: bool) -> Iterator[Binding]:
        """A few points of the piece that have not been tried, the simplest first."""
        options: dict[str, list[Term]] = {name: [*extent.points()] for name, extent in result.extents.items()}
        if self.evaluator.goal.node.name == "least":
            options |= {name: [e.low] for name, e in result.extents.items() if e.integer and is_rational(e.low)}
        for name, value in result.breakpoints:
            if not result.extents[name].integer and value not in options[name] and (irrational or is_rational(value)):
                options[name].append(value)
        choices = islice(product(*(sorted(points, key=complexity) for points in options.values())), 500)
        fresh = (key for choice in choices if (key := tuple(zip(options, choice, strict=True))) not in self._tried)
        for key in islice(fresh, _POINTS_A_PIECE):
            self._tried.add(key)
            yield dict(key)

    def _other_leaf(self, piece: Piece, result: BoxResult) -> Work[bool]:
        """Try it residue by residue, or item by item. Lists grow for as long as bounds do no better."""
        size, period = volume(result.extents.values()), result.period()
        leaves: list[Leaf] = [period] if 1 < period <= MOST_RESIDUES and size > 8 * period else []
        if 1 < size <= max(_SHORT_LIST, min(_LONG_LIST, self._listed // 2)):
            leaves.append("list")
        for leaf in leaves:
            if (yield from self.evaluator.piece(piece.box, leaf)).ruled_out:
                piece.leaf = leaf
                self._listed += int(size) if leaf == "list" else 0
                return True
        return False

    def _split(self, piece: Piece, result: BoxResult) -> None:
        """Along the variable that has been cut least, if any is worth cutting."""
        blind = (isinstance(result.value, Blocked) or not result.comparisons) and result.failure is False
        for name in sorted(result.involved(), key=lambda name: piece.cuts[name]):
            extent = result.extents[name]
            worthwhile = extent.integer or piece.cuts[name] < (_DEEPEST_BLIND if blind else _DEEPEST)
            if worthwhile and (cut := _cut(result, name)) is not None:
                sides = replace(extent, high=cut), replace(extent, low=cut + extent.integer)
                piece.cut = name, normal(cut)
                piece.parts = tuple(
                    Piece(box, piece.cuts + Counter([name]), result.extents | {name: side})
                    for box, side in zip(halves(piece.box, name, cut), sides, strict=True)
                )
                return


def _cut(result: BoxResult, name: str) -> Rational | None:
    """At a rational breakpoint, or beside it among the integers; or else in the middle."""
    extent = result.extents[name]
    marks = (value for marked, value in result.breakpoints if marked == name and is_rational(value))
    cuts = (cut for mark in marks for cut in ((floor(mark), floor(mark) - 1) if extent.integer else (mark,)))
    return next(filter(extent.can_cut, cuts), extent.middle())
