"""Whether a finite set system shatters some k points: lays the system out for `backtrack`, and runs that."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import accumulate, chain
from time import monotonic
from typing import Self

from shatterproof.clock import tick
from shatterproof.kernel.core.errors import TooLarge
from shatterproof.kernel.core.spaces.backtrack import CRAMPED, EXHAUSTED, FOUND, Adjacency, Ints, SearchState, advance

SLICE = 5_000
"""The interpreted steps between two looks at the clock."""
PATIENCE = 0.1
"""The seconds after which loading machine code is the quicker way. The answer does not depend on them."""
COMPILED_SLICE = 10_000_000
INTERPRETED_PAIRS = 50_000
"""In a larger system it is the quicker way from the start."""
THREADS = min(os.cpu_count() or 1, 8)


class Incidence:
    """A finite set system on the points 0..n-1. Members may repeat or be empty.

    Inside, the points are renumbered by how evenly they split the members. Any order is sound; in this one the
    likeliest sets come first, and in a sparse system the root, the largest point of its set, has the fewest holders.
    """

    def __init__(self, points: int, members: Sequence[Sequence[int]]) -> None:
        distinct = dict.fromkeys(map(frozenset, members))
        holders: dict[int, list[int]] = {point: [] for point in range(points)}
        for number, member in enumerate(distinct):
            if not number % 1024:
                tick()
            for point in member:
                holders[point].append(number)
        names = sorted(holders, key=lambda point: (abs(2 * len(holders[point]) - len(distinct)), _scattered(point)))
        held: list[list[int]] = [[] for _ in distinct]
        for point, name in enumerate(names):
            if not point % 64:
                tick()
            for number in holders[name]:
                held[number].append(point)
        self._set_up(names, Adjacency(*_joined(held), *_joined([holders[name] for name in names])))

    @classmethod
    def from_pairs(cls, points: int, members: int, member_ids: Ints, point_ids: Ints) -> Self:
        """The system in which member `member_ids[i]` holds point `point_ids[i]`. These are NumPy arrays."""
        import numpy as np

        for ids, count in (member_ids, members), (point_ids, points):
            if len(ids) != len(point_ids) or count >> 31 or not np.all((ids >= 0) & (ids < count)):
                raise ValueError("the pairs do not fit the points and members")
        member_ids, point_ids = member_ids.astype(np.int64, copy=False), point_ids.astype(np.int64, copy=False)
        names = np.argsort(abs(2 * np.bincount(point_ids, minlength=points) - members), kind="stable")
        renumbered = np.empty(points, np.int64)
        renumbered[names] = np.arange(points)
        point_ids = renumbered[point_ids]
        system = Adjacency(*_grouped(member_ids, point_ids, members), *_grouped(point_ids, member_ids, points))
        incidence = cls.__new__(cls)
        incidence._set_up(names, Adjacency(*(array.data for array in system)))  # these views yield plain integers
        return incidence

    def _set_up(self, names: Ints, system: Adjacency) -> None:
        self.points, self._members = len(names), len(system.held_from) - 1
        self._names, self._system = names, system
        self._answers: dict[int, tuple[int, ...] | None] = {}

    def shattered(self, k: int) -> tuple[int, ...] | None:
        """Some k shattered points, in rising order, or None if there are none. The answer is always the same."""
        if k < 0:
            raise ValueError("a number of points cannot be negative")
        if k > self.points or self._members >> k == 0:  # 2^k traces need 2^k members
            return None
        if k == 0:
            return ()
        if k not in self._answers:
            state = self._search(k)
            chosen = [state.local[state.queue[place - 1]] for place in state.cursor] if state else []
            self._answers[k] = tuple(sorted(int(self._names[point]) for point in chosen)) or None
        return self._answers[k]

    def _search(self, k: int) -> SearchState | None:
        """The search that has found k shattered points under the least root, which is k - 1 or more."""
        if len(self._system.held) <= INTERPRETED_PAIRS:
            state = self._start(k, k - 1, lambda length, _: [0] * length)
            until = monotonic() + PATIENCE / (10 if "llvmlite" in sys.modules else 1)
            while monotonic() < until:
                tick()
                outcome = advance(self._system, state, k, 1, SLICE)
                if outcome in (FOUND, EXHAUSTED):
                    return state if outcome == FOUND else None
                if outcome == CRAMPED:
                    state = state._replace(matrix=state.matrix * 4)
        return self._search_compiled(k)

    def _search_compiled(self, k: int) -> SearchState | None:
        """Deal the roots out to a state for each thread. A state is given up only once a smaller root has succeeded."""
        import numpy as np

        from shatterproof.kernel.core.compiled import awaited, compiled, in_background

        states = [self._start(k, k - 1 + i, np.zeros) for i in range(THREADS)]
        step = partial(compiled(advance), self._arrays)
        best = None
        while states:
            running = [(state, in_background(partial(step, state, k, THREADS, COMPILED_SLICE))) for state in states]
            states = []
            for state, future in running:
                outcome = awaited(future)
                if outcome == FOUND:
                    best = best if best and best.root[0] < state.root[0] else state
                elif outcome == CRAMPED:
                    states.append(state._replace(matrix=np.zeros(4 * len(state.matrix), np.int64)))
                elif outcome != EXHAUSTED:
                    states.append(state)
            states = [state for state in states if best is None or state.root[0] < best.root[0]]
        return best

    def _start(self, k: int, root: int, zeros: Callable[[int, str], Ints]) -> SearchState:
        """The cells of one depth share no member, and so have at most as many words as there are members.

        What counts or numbers points, members or groups is unsigned, since that makes a quicker index.
        """
        points, members, groups = self.points, self._members, len(self._system.held) + 1
        if max(points, members, groups) >> 31:
            raise TooLarge("the system is too large to go through")
        state = SearchState(
            root=zeros(1, "int64"),
            depth=zeros(1, "int64"),
            local=zeros(points, "uint32"),
            votes=zeros(points, "uint32"),
            group=zeros(members, "uint32"),
            met=zeros(members + 1, "uint32"),
            successor=zeros(groups, "uint32"),
            bit=zeros(groups, "uint32"),
            matrix=zeros(points, "int64"),
            cell_from=zeros((1 << k) + 1, "int64"),
            words=zeros(k * members + 1, "int64"),
            rows=zeros(k * members + 1, "int64"),
            queue=zeros(k * points, "uint32"),
            queue_from=zeros(k + 1, "int64"),
            cursor=zeros(k, "int64"),
        )
        state.root[0] = root
        return state

    @cached_property
    def _arrays(self) -> Adjacency:
        import numpy as np

        return Adjacency(*map(np.asarray, self._system, (np.int64, np.uint32, np.int64, np.uint32)))


def _scattered(point: int) -> int:
    """Breaks ties. The first points give the plainest answer, but a long run of them tends to lie in one subspace."""
    return point * 2654435761 % 2**32 if point >= 32 else 0


def _joined(lists: list[list[int]]) -> tuple[Ints, Ints]:
    """Where each list starts, and all of them end to end."""
    return [0, *accumulate(map(len, lists))], [*chain.from_iterable(lists)]


def _grouped(keys: Ints, values: Ints, count: int) -> tuple[Ints, Ints]:
    """As `_joined`, for the sorted values of each key below `count`."""
    import numpy as np

    tick()
    pairs = keys << 32 | values
    pairs.sort()
    if np.any(pairs[1:] == pairs[:-1]):
        raise ValueError("a pair is repeated")
    tick()
    return np.searchsorted(pairs, np.arange(count + 1, dtype=np.int64) << 32), pairs.astype(np.uint32)
