"""The exhaustive search for k shattered points, in the plain Python that numba can also compile.

Points are chosen one at a time. With d of them chosen, the members fall into 2^d *cells* by their traces, and
bit i of a cell's number says whether its members hold the i-th chosen point. Every pruning rests on one fact:

    (*) If the d chosen points lie in a shattered set of k points, every cell has at least 2^(k - d) members,
        since each trace on the chosen points extends to that many traces on all k.

Repeated members only make cells larger, so they never hide a shattered set. For d = k, (*) says that no cell
is empty, which is the definition: so what is found is shattered. No number exceeds the length of an array.
"""

from typing import Any, NamedTuple

Ints = Any
"""A list of integers when interpreted, and a NumPy array when compiled."""

PAUSED, FOUND, EXHAUSTED = range(3)


class Adjacency(NamedTuple):
    """Member m holds `held[held_from[m]:held_from[m + 1]]`, in rising order. Likewise point p lies in its `holders`."""

    held_from: Ints
    held: Ints
    holders_from: Ints
    holders: Ints


class SearchState(NamedTuple):
    """All the state of a search, so that it can pause. The *root* is the first point chosen, and the largest."""

    depth: Ints  # one item: the number of points chosen
    chosen: Ints  # by depth
    cell: Ints  # by member
    sizes: Ints  # at depth d, cell c has sizes[2^d + c] members
    queue: Ints  # the candidates of depth 0, then those of depth 1, and so on
    cursor: Ints  # by depth: the next candidate's place in the queue
    end: Ints  # by depth: the place after the last candidate
    passed: Ints  # by depth: how many candidates have passed `splits`
    level: Ints  # by point: the greatest open depth at which it has passed, or else 0
    votes: Ints  # by point: zero outside `nominate`


def advance(system: Adjacency, state: SearchState, k: int, fuel: int) -> int:
    """Search on for about `fuel` steps. EXHAUSTED means that no root in the queue is the largest of k shattered points.

    Suppose that the chosen points and some candidates of this depth make up a shattered set of k points. By (*)
    those candidates all pass. When the last of them is chosen, the others have therefore reached this level, and
    `nominate` makes them candidates of the next depth. By induction the search succeeds.
    """
    depth = state.depth[0]
    while fuel > 0:
        if state.cursor[depth] == state.end[depth]:
            if depth == 0:
                return EXHAUSTED
            for place in range(state.end[depth - 1], state.end[depth]):
                state.level[state.queue[place]] = depth - 1
            depth -= 1
            toggle(system, state, depth)
            continue
        point = state.chosen[depth] = state.queue[state.cursor[depth]]
        state.cursor[depth] += 1
        fuel -= system.holders_from[point + 1] - system.holders_from[point] + (1 << depth) + 20
        if not splits(system, state, depth, 1 << (k - depth - 1)):
            continue
        if depth + 1 == k:
            return FOUND
        state.level[point] = depth
        state.passed[depth] += 1
        if depth == 0 or state.passed[depth] >= k - depth:  # or else too few have passed for this one to be the last
            toggle(system, state, depth)
            depth += 1
            fuel -= nominate(system, state, depth, 1 << (k - depth - 1))
    state.depth[0] = depth
    return PAUSED


def splits(system: Adjacency, state: SearchState, depth: int, need: int) -> bool:
    """Whether the point chosen at `depth` cuts every cell into two of `need` or more members. Records their sizes."""
    cell, sizes, point, cells = state.cell, state.sizes, state.chosen[depth], 1 << depth
    outside, inside = 2 * cells, 3 * cells
    for c in range(cells):
        sizes[inside + c] = 0
    for member in system.holders[system.holders_from[point] : system.holders_from[point + 1]]:
        sizes[inside + cell[member]] += 1
    for c in range(cells):
        sizes[outside + c] = sizes[cells + c] - sizes[inside + c]
        if sizes[outside + c] < need or sizes[inside + c] < need:
            return False
    return True


def toggle(system: Adjacency, state: SearchState, depth: int) -> None:
    """Move the holders of the point chosen at `depth` into their new cells, or back again."""
    cell, point, bit = state.cell, state.chosen[depth], 1 << depth
    for member in system.holders[system.holders_from[point] : system.holders_from[point + 1]]:
        cell[member] ^= bit


def nominate(system: Adjacency, state: SearchState, depth: int, need: int) -> int:
    """Queue the points below the root that reached the previous level and may pass at `depth`; return the steps taken.

    A point that passes cuts every cell into two of `need` or more members. So it is enough to look among the points
    of any one cell's members. A small cell is quickly read, and lets few points through.
    """
    cell, sizes, queue, level, votes = state.cell, state.sizes, state.queue, state.level, state.votes
    cells, root, start = 1 << depth, state.chosen[0], state.end[depth - 1]
    smallest = 1  # never cell 0, whose members hold no chosen point by which to find them
    for c in range(2, cells):
        if sizes[cells + c] <= sizes[cells + smallest]:
            smallest = c
    bit = 0
    while not smallest >> bit & 1:
        bit += 1
    first, last = system.holders_from[state.chosen[bit]], system.holders_from[state.chosen[bit] + 1]
    steps: int = last - first
    seen = start
    for member in system.holders[first:last]:
        if cell[member] == smallest:
            for point in system.held[system.held_from[member] : system.held_from[member + 1]]:
                if point >= root:
                    break
                steps += 1
                if level[point] >= depth - 1:
                    if votes[point] == 0:
                        queue[seen] = point
                        seen += 1
                    votes[point] += 1
    end = start
    for place in range(start, seen):
        point = queue[place]
        if need <= votes[point] <= sizes[cells + smallest] - need:
            queue[end] = point
            end += 1
        votes[point] = 0
    state.cursor[depth], state.end[depth], state.passed[depth] = start, end, 0
    return steps
