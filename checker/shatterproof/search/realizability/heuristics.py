"""Settles in floats, many at a time, the open labellings of a walk. What is kept is first confirmed exactly."""

import heapq
from collections.abc import Iterable

import numpy as np

from shatterproof.kernel.clock import tick
from shatterproof.kernel.spaces.members import Array
from shatterproof.numerics.floats import as_float
from shatterproof.search.prover import Work
from shatterproof.search.realizability import disjuncts, float_lp
from shatterproof.search.realizability.oracle import Fitter
from shatterproof.search.realizability.partial_traces import Frontier, numbers_of, set_of
from shatterproof.search.realizability.patterns import Pattern

_FIRST_CELLS = 8_000
_BATCH_CELLS = 200_000
_GUESSES_IN_A_PROGRAM = 20
_CHOICES = 4
Labels = tuple[tuple[int, ...], tuple[bool, ...]]
"""Positions in ascending order, and which of them are inside."""


class OneInequality:
    """A linear program for each labelling gives a member, or a few points that clash."""

    def __init__(self, fitter: Fitter, frontier: Frontier) -> None:
        self._fitter, self._frontier = fitter, frontier
        self._leading: list[Pattern] = []
        """The patterns that ruled out the most at the point before."""
        self._random = np.random.RandomState(0)

    def guess(self) -> Work[None]:
        frontier, lifted = self._frontier, self._fitter.branches[0]
        width, tried = frontier.point + 1, 0
        batch, earlier = _FIRST_CELLS // width + 1, len(frontier.patterns)
        yield from self._cover(clash for pattern in self._leading for clash in _sequels(pattern))
        while (waiting := frontier.open & ~tried) and not frontier.stopped:
            numbers = self._random.permutation(numbers_of(waiting))[:batch]
            wanted = frontier.wanted(numbers)
            share = wanted.mean(axis=0)
            appeal = np.where(wanted, share, 1 - share) ** 4 + 0.01  # a clash of common labels rules out more
            signs = np.where(wanted, 1.0, -1.0) * lifted.leanings[0]
            guesses = float_lp.guess(lifted, lifted.tables[0][0, :width], signs, appeal)
            yield from self._fitter.meter.pause(1 + len(wanted) // _GUESSES_IN_A_PROGRAM)
            frontier.confirm(0, guesses.members, numbers)
            yield from self._cover({(rows, tuple(wanted[i, rows].tolist())) for i, rows in guesses.supports.items()})
            tried |= set_of(numbers)
            batch = min(2 * batch, _BATCH_CELLS // width + 1)
        self._leading = frontier.patterns[earlier : earlier + 2]

    def _cover(self, clashes: Iterable[Labels]) -> Work[None]:
        """Make patterns of the clashes that rule out the most, for as long as they rule out anything."""
        frontier = self._frontier
        heap = [(-frontier.showing(*clash).bit_count(), clash) for clash in clashes if clash[0]]
        heapq.heapify(heap)
        while heap and not frontier.stopped:
            tick()
            _, clash = heapq.heappop(heap)
            gain = frontier.showing(*clash).bit_count()
            if gain and heap and gain < -heap[0][0]:
                heapq.heappush(heap, (-gain, clash))
            elif gain and (pattern := (yield from self._fitter.clash(*map(np.array, clash)))):
                frontier.learn(pattern)


def _sequels(pattern: Pattern) -> list[Labels]:
    """The same labels, with all the points or just the last moved on by one."""
    points = sorted(pattern.inside + pattern.outside)
    labels, later = tuple(i in pattern.inside for i in points), [i + 1 for i in points]
    return [(tuple(later), labels), ((*points[:-1], *later[-1:]), labels)]


class SeveralInequalities:
    """Looks for a new member near each one that is open, with `sides` to choose which atoms each point is to meet."""

    def __init__(self, fitter: Fitter, frontier: Frontier) -> None:
        self._fitter, self._frontier = fitter, frontier
        self._floats: list[list[float]] = []
        """The members' parameters."""

    def guess(self) -> Work[None]:
        frontier, arity = self._frontier, self._fitter.family.arity
        fresh = frontier.members[len(self._floats) :]
        self._floats += [[*map(as_float, m.parameters), *[0.0] * (arity - len(m.parameters))] for m in fresh]
        for branch, lifted in self._fitter.branches.items():
            if isinstance(formula := lifted.branch.member, bool):
                continue
            batch = _BATCH_CELLS // (len(lifted.polynomials) * (frontier.point + 1)) + 1
            for label, goal in (True, formula), (False, formula.negation):
                for turn in range(disjuncts.turns(goal)):
                    waiting = numbers_of(frontier.showing([frontier.point], [label]))
                    for start in range(0, len(waiting), batch):
                        yield from self._attempt(branch, waiting[start : start + batch], turn)

    def _attempt(self, branch: int, numbers: Array, turn: int) -> Work[None]:
        """Where the sides that were chosen clash, each point outside that has a part in it chooses again."""
        lifted, width = self._fitter.branches[branch], self._frontier.point + 1
        rows = lifted.tables[0][:, :width].reshape(-1, len(lifted.monomials))
        near, wanted = np.array([self._floats[i] for i in numbers.tolist()]), self._frontier.wanted(numbers)
        tries, banned = np.arange(len(numbers)), np.zeros((len(numbers), len(rows)), dtype=bool)
        for _ in range(_CHOICES):
            yield from self._fitter.meter.pause(1 + len(tries) // _GUESSES_IN_A_PROGRAM)
            with np.errstate(all="ignore"):
                hopeful, signs = disjuncts.choose(lifted, near[tries], wanted[tries], banned, turn)
            if not len(hopeful):
                return
            tries, banned, guesses = tries[hopeful], banned[hopeful], float_lp.guess(lifted, rows, signs)
            settled = self._frontier.confirm(branch, guesses.members, numbers[tries])
            clashing = [(i, row) for i, clash in guesses.supports.items() for row in clash]
            failed, blamed = np.array(clashing, dtype=int).reshape(-1, 2).T
            useful = ~wanted[tries[failed], blamed % width] & ~np.isin(numbers[tries[failed]], list(settled))
            again = np.flatnonzero(useful)[: _CHOICES * len(numbers)]
            if not len(again):
                return
            tries, banned = tries[failed[again]], banned[failed[again]]
            banned[np.arange(len(again)), blamed[again]] = True
