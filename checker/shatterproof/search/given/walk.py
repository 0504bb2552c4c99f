"""All the traces on given points, by adding one point at a time.

There is one member for each trace on the points so far. It gives the next point one label; the other label needs a new
member or a pattern. So the work follows the number of traces, and each pattern serves every trace that shows it.
"""

import heapq
from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import and_

import numpy as np

from shatterproof.kernel.clock import tick
from shatterproof.kernel.members import Array
from shatterproof.search.given import margins, sides
from shatterproof.search.given.fitter import Fitter, Member
from shatterproof.search.given.patterns import Pattern
from shatterproof.search.given.places import as_float
from shatterproof.search.given.rows import Lifted, Parameters
from shatterproof.search.prover import Work

_FIRST_CELLS = 8_000
_BATCH_CELLS = 200_000
_GUESSES_IN_A_PROGRAM = 20
_CHOICES = 4
Labels = tuple[tuple[int, ...], tuple[bool, ...]]
"""Positions in ascending order, and which of them are inside."""


class Walk:
    """With `until_pattern`, it stops as soon as the points are known not to be shattered.

    A set of members is an integer, with a bit for each.
    """

    def __init__(self, fitter: Fitter, until_pattern: bool = False) -> None:
        self.fitter, self._until_pattern = fitter, until_pattern
        self.members: list[Member] = []
        self.patterns: list[Pattern] = []
        self.undecided: list[tuple[Array, Array]] = []
        """The labellings with neither a member nor a pattern."""
        self.masks: list[int] = []
        self._floats: list[list[float]] = []
        self._holding = [0] * len(fitter.points)
        """For each point, the members that hold it, among the first `_indexed`."""
        self._indexed = 0
        self._point = 0
        self._open = 0
        """The members for which the other label of `_point` is not settled."""
        self._leading: list[Pattern] = []
        """The patterns that ruled out the most at the point before."""
        self._random = np.random.RandomState(0)

    def run(self) -> Work[None]:
        yield from self._fit(np.arange(0), np.zeros(0, dtype=bool))
        for k in range(len(self.fitter.points)):
            if self._stopped() or not self.members:
                return
            self._index()
            self._point, self._open = k, (1 << len(self.members)) - 1
            if self.fitter.single:
                yield from self._guess_all(self.fitter.single)
            else:
                for number, lifted in self.fitter.branches.items():
                    yield from self._guess_members(number, lifted)
            if self._open and not self._stopped() and not self.fitter.linear:
                yield from self._descend()
            yield from self._settle()

    def _stopped(self) -> bool:
        return bool(self.patterns if self._until_pattern else self.undecided)

    def _index(self) -> None:
        if fresh := self.masks[self._indexed :]:
            columns = _packed(_unpacked(fresh, len(self._holding)).T) if fresh[1:] else None
            bits = columns or _unpacked(fresh, len(self._holding))[0].tolist()
            self._holding = [old | new << self._indexed for old, new in zip(self._holding, bits, strict=True)]
            self._indexed = len(self.masks)

    def _wanted(self, numbers: Iterable[int]) -> Array:
        """The labellings that these members leave open."""
        masks = [self.masks[i] ^ 1 << self._point for i in numbers]
        return _unpacked(masks, len(self._holding))[:, : self._point + 1]

    def _fit(self, positions: Array, labels: Array) -> Work[None]:
        found = yield from self.fitter.fit_suspect(positions, labels)
        if isinstance(found, Member):
            self._keep(found)
        elif found is None:
            self.undecided.append((positions, labels))
            self._open ^= self._showing(zip(positions.tolist(), labels.tolist(), strict=True))
        else:
            self._learn(found)

    def _keep(self, member: Member) -> None:
        """A member with a new trace, which is one of the open labellings."""
        [mask] = self.fitter.masks(member.branch, [member.parameters])
        self.members.append(member)
        self.masks.append(mask)
        if self._open:
            self._open ^= self._showing((i, bool(mask >> i & 1)) for i in range(self._point + 1))

    def _descend(self) -> Work[None]:
        low = (2 << self._point) - 1
        masks = [(self.masks[i] ^ 1 << self._point) & low for i in _numbers(self._open).tolist()]
        for member in (yield from self.fitter.descend(np.arange(self._point + 1), masks, rounds=1)).values():
            self._keep(member)

    def _guess_all(self, lifted: Lifted) -> Work[None]:
        """For one inequality: settle in floats what can be, and confirm it exactly. The rest stays open."""
        width, tried = self._point + 1, 0
        batch, earlier = _FIRST_CELLS // width + 1, len(self.patterns)
        yield from self._cover(clash for pattern in self._leading for clash in _sequels(pattern))
        while (waiting := self._open & ~tried) and not self._stopped():
            numbers = self._random.permutation(_numbers(waiting))[:batch]
            wanted = self._wanted(numbers.tolist())
            share = wanted.mean(axis=0)
            appeal = np.where(wanted, share, 1 - share) ** 4 + 0.01
            signs = np.where(wanted, 1.0, -1.0) * lifted.leanings[0]
            guesses = margins.guess(lifted, lifted.tables[0][0, :width], signs, appeal)
            yield from self.fitter.effort.spend(1 + len(wanted) // _GUESSES_IN_A_PROGRAM)
            self._confirm(0, guesses.members, numbers)
            yield from self._cover({(rows, tuple(wanted[i, rows].tolist())) for i, rows in guesses.supports.items()})
            tried |= _set_of(numbers)
            batch = min(2 * batch, _BATCH_CELLS // width + 1)
        self._leading = self.patterns[earlier : earlier + 2]

    def _guess_members(self, branch: int, lifted: Lifted) -> Work[None]:
        """For several inequalities: look in floats for a member near each one that is open."""
        formula, arity = lifted.branch.member, self.fitter.family.arity
        if isinstance(formula, bool):
            return
        fresh = self.members[len(self._floats) :]
        self._floats += [[*map(as_float, m.parameters), *[0.0] * (arity - len(m.parameters))] for m in fresh]
        batch = _BATCH_CELLS // (len(lifted.polynomials) * (self._point + 1)) + 1
        for goal, among in (formula, ~self._holding[self._point]), (formula.negation, self._holding[self._point]):
            for turn in range(sides.turns(goal)):
                waiting = _numbers(self._open & among)
                for start in range(0, len(waiting), batch):
                    yield from self._guess_sides(branch, waiting[start : start + batch], turn)

    def _guess_sides(self, branch: int, numbers: Array, turn: int) -> Work[None]:
        """Where the sides that were chosen clash, each point outside that has a part in it chooses again."""
        lifted, width = self.fitter.branches[branch], self._point + 1
        rows = lifted.tables[0][:, :width].reshape(-1, len(lifted.monomials))
        near, wanted = np.array([self._floats[i] for i in numbers.tolist()]), self._wanted(numbers.tolist())
        tries, banned = np.arange(len(numbers)), np.zeros((len(numbers), len(rows)), dtype=bool)
        for _ in range(_CHOICES):
            yield from self.fitter.effort.spend(1 + len(tries) // _GUESSES_IN_A_PROGRAM)
            with np.errstate(all="ignore"):
                hopeful, signs = sides.choose(lifted, near[tries], wanted[tries], banned, turn)
            if not len(hopeful):
                return
            tries, banned, guesses = tries[hopeful], banned[hopeful], margins.guess(lifted, rows, signs)
            settled = self._confirm(branch, guesses.members, numbers[tries])
            again = np.array(
                [(i, row) for i, clash in guesses.supports.items() for row in clash] or np.zeros((0, 2), int)
            )
            owners = tries[again[:, 0]]
            again = again[~wanted[owners, again[:, 1] % width] & ~np.isin(numbers[owners], list(settled))]
            again = again[: _CHOICES * len(numbers)]
            if not len(again):
                return
            tries, banned = tries[again[:, 0]], banned[again[:, 0]]
            banned[np.arange(len(again)), again[:, 1]] = True

    def _confirm(self, branch: int, guessed: dict[int, Parameters], numbers: Array) -> set[int]:
        """Keep each guess that has exactly the labelling that the member at its place in `numbers` leaves open."""
        lifted = self.fitter.branches[branch]
        if lifted.branch.allowed is not True:
            guessed = {i: member for i, member in guessed.items() if lifted.allows(lifted.lift(member))}
        low, settled = (2 << self._point) - 1, set[int]()
        masks = self.fitter.masks(branch, list(guessed.values()))
        for number, member, mask in zip(numbers[list(guessed)].tolist(), guessed.values(), masks, strict=True):
            if (mask ^ self.masks[number]) & low == 1 << self._point and number not in settled:
                self.members.append(Member(branch, member))
                self.masks.append(mask)
                settled.add(number)
        self._open &= ~_set_of(list(settled))
        return settled

    def _cover(self, clashes: Iterable[Labels]) -> Work[None]:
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

    def _settle(self) -> Work[None]:
        """Decide exactly what is open, by small parts of it that no member so far has.

        Such a part is either a pattern, or gives a member with a new trace.
        """
        suspects = None
        while self._open and not self._stopped():
            if suspects is None or self._indexed < len(self.members):
                self._index()
                suspects = _Suspects(self._holding[: self._point + 1], self._indexed, self._open)
            [labels] = self._wanted([(self._open & -self._open).bit_length() - 1])
            positions = suspects.within(labels.tolist())
            yield from self._fit(positions, labels[positions])

    def _learn(self, pattern: Pattern) -> None:
        self.patterns.append(pattern)
        self._open ^= self._showing([(i, i in pattern.inside) for i in pattern.inside + pattern.outside])

    def _showing(self, labels: Iterable[tuple[int, bool]]) -> int:
        showing = self._open
        for i, inside in labels:
            held = showing & self._holding[i]
            showing = held if inside != (i == self._point) else showing ^ held
        return showing


class _Suspects:
    """Parts of labellings that no member has. `holding` is of `count` members, and ends with the newest point."""

    def __init__(self, holding: Sequence[int], count: int, waiting: int) -> None:
        everyone = (1 << count) - 1
        self._having = [(everyone ^ members, members) for members in holding]
        shares = [[(members & waiting).bit_count() for members in pair] for pair in self._having[:-1]]
        self._order = sorted((share, i, label) for i, pair in enumerate(shares) for label, share in enumerate(pair))

    def within(self, labels: Sequence[bool]) -> Array:
        """Drop the labels that can be spared, first those that are rare among the open labellings."""
        order = [i for _, i, label in self._order if labels[i] == label]
        having = [self._having[i][labels[i]] for i in order]
        tails = list(accumulate(reversed(having), and_, initial=self._having[-1][labels[-1]]))
        kept, members = [len(labels) - 1], tails[0]
        tails.pop()
        for i, own in zip(order, having, strict=True):
            if members & tails.pop():
                kept.append(i)
                members &= own
        return np.array(sorted(kept))


def _sequels(pattern: Pattern) -> list[Labels]:
    """The same labels, with all the points or just the last moved on by one."""
    points = sorted(pattern.inside + pattern.outside)
    labels, later = tuple(i in pattern.inside for i in points), [i + 1 for i in points]
    return [(tuple(later), labels), ((*points[:-1], *later[-1:]), labels)]


def _unpacked(masks: Sequence[int], width: int) -> Array:
    size = (width + 7) // 8
    packed = np.frombuffer(b"".join([mask.to_bytes(size, "little") for mask in masks]), dtype=np.uint8)
    return np.unpackbits(packed.reshape(len(masks), size), axis=1, count=width, bitorder="little").view(bool)


def _packed(rows: Array) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(rows, axis=1, bitorder="little")]


def _numbers(members: int) -> Array:
    return np.flatnonzero(_unpacked([members], members.bit_length()))


def _set_of(numbers: Array) -> int:
    return _packed(np.bincount(np.asarray(numbers, dtype=int), minlength=1)[None] > 0)[0]
