"""The state of an enumeration of traces: the members and forbidden patterns so far, and the labellings left open."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from operator import and_

import numpy as np

from shatterproof.kernel.api import Array
from shatterproof.search.bitmasks import labels_of, masks_of
from shatterproof.search.lifting.linearisation import Parameters
from shatterproof.search.naming import FoundMember
from shatterproof.search.realizability.oracle import RealizabilityOracle
from shatterproof.search.realizability.patterns import ForbiddenPattern


class PartialTraces:
    """There is a member for each trace on the points before `point`. It is *open* while the labelling that differs
    from its own only at `point` has neither a member nor a pattern.

    Members are numbered, and a set of them is an integer with a bit for each.
    """

    def __init__(self, oracle: RealizabilityOracle, until_pattern: bool) -> None:
        self._oracle, self._until_pattern = oracle, until_pattern
        self.members: list[FoundMember] = []
        self.masks: list[int] = []
        self.patterns: list[ForbiddenPattern] = []
        self.undecided: list[tuple[Array, Array]] = []
        """The labellings that were given up."""
        self.point, self.open = -1, 0
        self._holding = [0] * len(oracle.points)
        """For each point, the members that hold it, among the first `_indexed`."""
        self._indexed = 0

    @property
    def stopped(self) -> bool:
        return bool(self.patterns if self._until_pattern else self.undecided)

    def advance(self) -> None:
        self._index()
        self.point, self.open = self.point + 1, (1 << len(self.members)) - 1

    def left_open(self, numbers: Array) -> Array:
        """The labellings that these members leave open."""
        masks = [self.masks[i] ^ 1 << self.point for i in numbers.tolist()]
        return labels_of(masks, len(self._holding))[:, : self.point + 1]

    def showing(self, positions: Iterable[int], labels: Iterable[bool]) -> int:
        """The open members whose labelling has these labels."""
        showing = self.open
        for i, inside in zip(positions, labels, strict=True):
            held = showing & self._holding[i]
            showing = held if inside != (i == self.point) else showing ^ held
        return showing

    def keep(self, member: FoundMember) -> None:
        """Take a member that has one of the open labellings."""
        [mask] = self._oracle.masks(member.branch, [member.parameters])
        self.members.append(member)
        self.masks.append(mask)
        self.open ^= self.showing(range(self.point + 1), (bool(mask >> i & 1) for i in range(self.point + 1)))

    def confirm(self, branch: int, guessed: dict[int, Parameters], numbers: Array) -> set[int]:
        """Keep each guess that has exactly the labelling that the member at its place in `numbers` leaves open."""
        lifted = self._oracle.branches[branch]
        if lifted.branch.allowed is not True:
            guessed = {i: member for i, member in guessed.items() if lifted.allows(lifted.lift(member))}
        low, settled = (2 << self.point) - 1, set[int]()
        masks = self._oracle.masks(branch, list(guessed.values()))
        for number, member, mask in zip(numbers[list(guessed)].tolist(), guessed.values(), masks, strict=True):
            if (mask ^ self.masks[number]) & low == 1 << self.point and number not in settled:
                self.members.append(FoundMember(branch, member))
                self.masks.append(mask)
                settled.add(number)
        self.open &= ~set_of(list(settled))
        return settled

    def learn(self, pattern: ForbiddenPattern) -> None:
        self.patterns.append(pattern)
        positions = pattern.inside + pattern.outside
        self.open ^= self.showing(positions, (i in pattern.inside for i in positions))

    def give_up(self, positions: Array, labels: Array) -> None:
        self.undecided.append((positions, labels))
        self.open ^= self.showing(positions.tolist(), labels.tolist())

    def candidates(self) -> "PatternCandidates":
        self._index()
        return PatternCandidates(self._holding[: self.point + 1], self._indexed, self.open)

    def _index(self) -> None:
        if fresh := self.masks[self._indexed :]:
            columns = masks_of(labels_of(fresh, len(self._holding)).T)
            self._holding = [old | new << self._indexed for old, new in zip(self._holding, columns, strict=True)]
            self._indexed = len(self.masks)


class PatternCandidates:
    """Minimal parts of labellings that no member has. `holding` is of `count` members, and ends at the new point."""

    def __init__(self, holding: Sequence[int], count: int, waiting: int) -> None:
        self.count, everyone = count, (1 << count) - 1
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


def numbers_of(members: int) -> Array:
    return np.flatnonzero(labels_of([members], members.bit_length()))


def set_of(numbers: Sequence[int] | Array) -> int:
    return masks_of(np.bincount(np.asarray(numbers, dtype=int), minlength=1)[None] > 0)[0]
