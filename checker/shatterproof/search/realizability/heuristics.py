"""Float heuristics that settle the open labellings of an enumeration in batches. Each result is confirmed exactly."""

import heapq
from collections.abc import Iterable

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array
from shatterproof.numerics.floats import as_float
from shatterproof.search.lifting import float_lp
from shatterproof.search.prover import Work
from shatterproof.search.realizability import disjuncts
from shatterproof.search.realizability.oracle import RealizabilityOracle
from shatterproof.search.realizability.partial_traces import PartialTraces, numbers_of, set_of
from shatterproof.search.realizability.patterns import ForbiddenPattern

_FIRST_CELLS = 8_000
_BATCH_CELLS = 200_000
_GUESSES_IN_A_PROGRAM = 20
_CHOICES = 4
Labels = tuple[tuple[int, ...], tuple[bool, ...]]
"""Positions in ascending order, and which of them are inside."""


class OneInequality:
    """A linear program for each labelling gives a member, or an infeasible core of a few points."""

    def __init__(self, oracle: RealizabilityOracle, traces: PartialTraces) -> None:
        self._oracle, self._traces = oracle, traces
        self._leading: list[ForbiddenPattern] = []
        """The patterns that ruled out the most at the point before."""
        self._random = np.random.RandomState(0)

    def guess(self) -> Work[None]:
        traces, lifted = self._traces, self._oracle.branches[0]
        width, tried = traces.point + 1, 0
        batch, earlier = _FIRST_CELLS // width + 1, len(traces.patterns)
        yield from self._cover(core for pattern in self._leading for core in _shifted(pattern))
        while (waiting := traces.open & ~tried) and not traces.stopped:
            numbers = self._random.permutation(numbers_of(waiting))[:batch]
            labellings = traces.left_open(numbers)
            share = labellings.mean(axis=0)
            preference = np.where(labellings, share, 1 - share) ** 4 + 0.01  # a core of common labels rules out more
            signs = np.where(labellings, 1.0, -1.0) * lifted.polarities[0]
            guesses = float_lp.guess(lifted, lifted.tables[0][0, :width], signs, preference)
            yield from self._oracle.meter.pause(1 + len(labellings) // _GUESSES_IN_A_PROGRAM)
            traces.confirm(0, guesses.members, numbers)
            yield from self._cover(
                {(rows, tuple(labellings[i, rows].tolist())) for i, rows in guesses.supports.items()}
            )
            tried |= set_of(numbers)
            batch = min(2 * batch, _BATCH_CELLS // width + 1)
        self._leading = traces.patterns[earlier : earlier + 2]

    def _cover(self, cores: Iterable[Labels]) -> Work[None]:
        """Lazy greedy set cover: make patterns of the cores that rule out the most open labellings."""
        traces = self._traces
        heap = [(-traces.showing(*core).bit_count(), core) for core in cores if core[0]]
        heapq.heapify(heap)
        while heap and not traces.stopped:
            tick()
            _, core = heapq.heappop(heap)
            gain = traces.showing(*core).bit_count()
            if gain and heap and gain < -heap[0][0]:
                heapq.heappush(heap, (-gain, core))
            elif gain and (pattern := (yield from self._oracle.pattern_of_core(*map(np.array, core)))):
                traces.learn(pattern)


def _shifted(pattern: ForbiddenPattern) -> list[Labels]:
    """The same labels, with all the points or just the last moved on by one."""
    points = sorted(pattern.inside + pattern.outside)
    labels, later = tuple(i in pattern.inside for i in points), [i + 1 for i in points]
    return [(tuple(later), labels), ((*points[:-1], *later[-1:]), labels)]


class SeveralInequalities:
    """Looks for a new member near each open one, with `disjuncts` to choose which atoms each point is to meet."""

    def __init__(self, oracle: RealizabilityOracle, traces: PartialTraces) -> None:
        self._oracle, self._traces = oracle, traces
        self._floats: list[list[float]] = []
        """The members' parameters."""

    def guess(self) -> Work[None]:
        traces, arity = self._traces, self._oracle.family.arity
        fresh = traces.members[len(self._floats) :]
        self._floats += [[*map(as_float, m.parameters), *[0.0] * (arity - len(m.parameters))] for m in fresh]
        for branch, lifted in self._oracle.branches.items():
            if isinstance(formula := lifted.branch.member, bool):
                continue
            batch = _BATCH_CELLS // (len(lifted.polynomials) * (traces.point + 1)) + 1
            for label, goal in (True, formula), (False, formula.negation):
                for turn in range(disjuncts.turns(goal)):
                    waiting = numbers_of(traces.showing([traces.point], [label]))
                    for start in range(0, len(waiting), batch):
                        yield from self._attempt(branch, waiting[start : start + batch], turn)

    def _attempt(self, branch: int, numbers: Array, turn: int) -> Work[None]:
        """Where the chosen atoms are infeasible, each outside point of the core chooses again."""
        lifted, width = self._oracle.branches[branch], self._traces.point + 1
        rows = lifted.tables[0][:, :width].reshape(-1, len(lifted.monomials))
        near, labellings = np.array([self._floats[i] for i in numbers.tolist()]), self._traces.left_open(numbers)
        tries, banned = np.arange(len(numbers)), np.zeros((len(numbers), len(rows)), dtype=bool)
        for _ in range(_CHOICES):
            yield from self._oracle.meter.pause(1 + len(tries) // _GUESSES_IN_A_PROGRAM)
            with np.errstate(all="ignore"):
                hopeful, signs = disjuncts.choose(lifted, near[tries], labellings[tries], banned, turn)
            if not len(hopeful):
                return
            tries, banned, guesses = tries[hopeful], banned[hopeful], float_lp.guess(lifted, rows, signs)
            settled = self._traces.confirm(branch, guesses.members, numbers[tries])
            infeasible = [(i, row) for i, core in guesses.supports.items() for row in core]
            failed, blamed = np.array(infeasible, dtype=int).reshape(-1, 2).T
            useful = ~labellings[tries[failed], blamed % width] & ~np.isin(numbers[tries[failed]], list(settled))
            again = np.flatnonzero(useful)[: _CHOICES * len(numbers)]
            if not len(again):
                return
            tries, banned = tries[failed[again]], banned[failed[again]]
            banned[np.arange(len(again)), blamed[again]] = True
