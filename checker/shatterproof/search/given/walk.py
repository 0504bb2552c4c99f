"""All the traces on given points, by adding one point at a time.

There is one member for each trace on the points so far. It gives the next point one label; the other label needs a new
member or a pattern. So the work follows the number of traces, and each pattern serves every trace that shows it.
"""

import heapq
from collections.abc import Iterable, Sequence

import numpy as np

from shatterproof.kernel.clock import tick
from shatterproof.kernel.members import Array
from shatterproof.search.given import margins
from shatterproof.search.given.cells import Parameters
from shatterproof.search.given.fitter import Fitter, Member, Pattern
from shatterproof.search.prover import Work

_FIRST_BATCH = 256
_BATCH_CELLS = 200_000
_GUESSES_IN_A_PROGRAM = 20


class Walk:
    """With `until_pattern`, it stops as soon as the points are known not to be shattered."""

    def __init__(self, fitter: Fitter, until_pattern: bool = False) -> None:
        self.fitter, self._until_pattern = fitter, until_pattern
        self.members: list[Member] = []
        self.patterns: list[Pattern] = []
        self.undecided: list[tuple[Array, Array]] = []
        """The labellings with neither a member nor a pattern."""
        self._width = len(fitter.points)
        self._labels = np.zeros((0, self._width), dtype=bool)
        self._fresh: list[int] = []
        self._holding: list[int] = []
        """For each point so far, with a bit for each trace to extend: whether the extension holds the point."""
        self._open = 0

    def run(self) -> Work[None]:
        yield from self._fit(np.zeros(0, dtype=bool))
        for k in range(self._width):
            if self._stopped() or not self.members:
                return
            size = (self._width + 7) // 8
            packed = np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in self._fresh), dtype=np.uint8)
            fresh = np.unpackbits(packed.reshape(-1, size), axis=1, count=self._width, bitorder="little")
            self._labels, self._fresh = np.vstack([self._labels, fresh.view(bool)]), []
            wanted = self._labels[:, : k + 1].copy()
            wanted[:, k] ^= True
            yield from self._level(wanted)

    def _stopped(self) -> bool:
        return bool(self.patterns if self._until_pattern else self.undecided)

    def _level(self, wanted: Array) -> Work[None]:
        wanted = wanted[np.random.RandomState(0).permutation(len(wanted))]
        columns = np.packbits(wanted, axis=0, bitorder="little").T
        self._holding = [int.from_bytes(column.tobytes(), "little") for column in columns]
        self._open = (1 << len(wanted)) - 1
        batch, doubtful = _FIRST_BATCH, 0
        while self.fitter.single and (waiting := self._open & ~doubtful) and not self._stopped():
            chosen = _first(waiting, batch)
            yield from self._guess(wanted[chosen], chosen)
            doubtful = (2 << int(chosen[-1])) - 1
            batch = max(batch, min(2 * batch, _BATCH_CELLS // wanted.shape[1]))
        while self._open and not self._stopped():
            lowest = self._open & -self._open
            self._open ^= lowest
            yield from self._fit(wanted[lowest.bit_length() - 1])

    def _fit(self, labels: Array) -> Work[None]:
        labelling = np.arange(len(labels)), labels
        found = yield from self.fitter.fit(*labelling)
        if isinstance(found, Member):
            self.members.append(found)
            self._fresh += self.fitter.masks(found.branch, [found.parameters])
        elif found is None:
            self.undecided.append(labelling)
        else:
            self._learn(found)

    def _guess(self, wanted: Array, numbers: Array) -> Work[None]:
        """Settle in floats what can be, and confirm it exactly. The rest stays open."""
        lifted = self.fitter.single
        assert lifted is not None
        share = wanted.mean(axis=0)
        appeal = np.where(wanted, share, 1 - share) ** 4 + 0.01
        signs = np.where(wanted, 1.0, -1.0) * lifted.leanings[0]
        guesses = margins.guess(lifted, lifted.tables[0][0, : wanted.shape[1]], signs, appeal)
        yield from self.fitter.effort.spend(len(wanted) // _GUESSES_IN_A_PROGRAM)
        free = lifted.branch.allowed is True
        allowed = {i: member for i, member in guesses.members.items() if free or lifted.allows(lifted.lift(member))}
        self._confirm(list(allowed.values()), wanted[list(allowed)], numbers[list(allowed)])
        clashes = {(rows, tuple(wanted[i, rows].tolist())) for i, rows in guesses.supports.items()}
        yield from self._cover(clashes)

    def _confirm(self, members: Sequence[Parameters], wanted: Array, numbers: Array) -> None:
        low = (1 << wanted.shape[1]) - 1
        settled = np.zeros(self._open.bit_length(), dtype=bool)
        rows = np.packbits(wanted, axis=1, bitorder="little")
        for member, mask, row, number in zip(members, self.fitter.masks(0, members), rows, numbers, strict=True):
            if mask & low == int.from_bytes(row.tobytes(), "little"):
                self.members.append(Member(0, member))
                self._fresh.append(mask)
                settled[number] = True
        self._open &= ~int.from_bytes(np.packbits(settled, bitorder="little").tobytes(), "little")

    def _cover(self, clashes: Iterable[tuple[tuple[int, ...], tuple[bool, ...]]]) -> Work[None]:
        """Make patterns of the clashes that rule out the most, for as long as they rule out anything."""
        heap = [(-self._showing(zip(*clash, strict=True)).bit_count(), clash) for clash in clashes if clash[0]]
        heapq.heapify(heap)
        while heap and not self._stopped():
            tick()
            _, clash = heapq.heappop(heap)
            gain = self._showing(zip(*clash, strict=True)).bit_count()
            if gain and heap and gain < -heap[0][0]:
                heapq.heappush(heap, (-gain, clash))
            elif gain and (pattern := (yield from self.fitter.clash(*map(np.array, clash)))):
                self._learn(pattern)

    def _learn(self, pattern: Pattern) -> None:
        self.patterns.append(pattern)
        if self._open:
            self._open &= ~self._showing([(i, i in pattern.inside) for i in pattern.inside + pattern.outside])

    def _showing(self, labels: Iterable[tuple[int, bool]]) -> int:
        showing = self._open
        for i, inside in labels:
            showing = showing & self._holding[i] if inside else showing ^ (showing & self._holding[i])
        return showing


def _first(bits: int, count: int) -> Array:
    packed = np.frombuffer(bits.to_bytes((bits.bit_length() + 7) // 8, "little"), dtype=np.uint8)
    return np.flatnonzero(np.unpackbits(packed, bitorder="little"))[:count]
