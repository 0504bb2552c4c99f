"""Backtracking search for k shattered points, on bitsets, in the plain Python that numba can also compile.

Points are chosen one at a time. With d of them chosen, the members fall into 2^d *cells* by their traces. A point
*passes* if it cuts every cell into two of 2^(k - d - 1) or more members. Every pruning rests on one fact:

    (*) If the chosen points lie in a shattered set of k points, the other points of that set pass,
        since each trace on d + 1 of its points extends to 2^(k - d - 1) traces on all k.

That holds whether members with one trace on the set count once or many times. For d = k - 1, to pass is to leave no
cell empty, which is the definition: so what is found is shattered.

The first point chosen, the *root*, is the largest of its set. Under each root the search works on a small *local*
system. A word has 63 bits, so that it is never negative; no other number exceeds points times members.
"""

from typing import Any, NamedTuple

Ints = Any
"""A list of integers when interpreted, and a NumPy array when compiled."""

PAUSED, FOUND, EXHAUSTED, CRAMPED = range(4)
WORD = 63
FULL_WORD = 2**WORD - 1
"""Worked out here, since 2^63 would overflow in compiled code."""


class Adjacency(NamedTuple):
    """Member m holds `held[held_from[m]:held_from[m + 1]]`, in rising order. Likewise point p lies in its `holders`."""

    held_from: Ints
    held: Ints
    holders_from: Ints
    holders: Ints


class SearchState(NamedTuple):
    """All the state of a search, so that it can pause. It starts as zeros, but for `root`."""

    root: Ints  # one item: the next root
    depth: Ints  # one item: the number of points chosen
    # The local system
    local: Ints  # its points; the root is the last
    votes: Ints  # by point: zero outside `nominate`
    group: Ints  # by member: zero outside `restrict`
    met: Ints  # the members that hold a local point
    successor: Ints  # by group: the latest group to be split off from it
    bit: Ints  # by group: its number as a local member, or 0 if it has none yet
    matrix: Ints  # with n local points, matrix[w * n + p] is word w of the local members that hold point p
    # Cell 1 has all members, and cell c is cut into 2c and 2c + 1. Only its words that are not zero are kept.
    cell_from: Ints  # by cell: where its words start
    words: Ints
    rows: Ints  # for each of `words`, the start of its row in the matrix
    # The candidates are the local points that pass.
    queue: Ints  # those of depth 0, then those of depth 1, and so on
    queue_from: Ints  # by depth
    cursor: Ints  # by depth: the next one's place in the queue, just after the one that is chosen


def advance(system: Adjacency, state: SearchState, k: int, stride: int, fuel: int) -> int:
    """Search on for about `fuel` steps, under every `stride`-th root. CRAMPED asks for a longer matrix.

    EXHAUSTED means that no such root is the largest of k shattered points. For suppose that the chosen points and
    some candidates make up a shattered set of k points. In time the last of those candidates is chosen, and by (*)
    `narrow` keeps the others. By induction the search succeeds.
    """
    depth, cursor, queue_from = state.depth[0], state.cursor, state.queue_from
    while fuel > 0:
        if cursor[depth] < queue_from[depth + 1]:
            cursor[depth] += 1
            if depth + 1 == k:
                return FOUND
            depth += 1
            fuel -= narrow(state, depth, k - depth)
        elif depth > 0:
            depth -= 1
        elif state.root[0] >= len(state.votes):
            return EXHAUSTED
        else:
            n, steps = nominate(system, state, k)
            fuel -= steps
            if n >= k:
                fuel -= restrict(system, state, n)
                if cursor[0] == queue_from[1]:
                    state.depth[0] = 0
                    return CRAMPED
            state.root[0] += stride
    state.depth[0] = depth
    return PAUSED


def nominate(system: Adjacency, state: SearchState, k: int) -> tuple[int, int]:
    """List the local points; return their number and the steps taken.

    By (*) the root must pass, and once it is chosen the other points must cut its holders evenly enough.
    """
    local, votes, root = state.local, state.votes, state.root[0]
    holders = system.holders[system.holders_from[root] : system.holders_from[root + 1]]
    half, seen, steps = 1 << (k - 1), 0, 1
    if not half <= len(holders) <= len(state.group) - half:
        return 0, steps
    for member in holders:
        for point in system.held[system.held_from[member] : system.held_from[member + 1]]:
            steps += 1
            if point >= root:
                break
            local[seen] = point
            seen += votes[point] == 0
            votes[point] += 1
    n = 0
    for place in range(seen):
        local[n] = point = local[place]
        n += half <= 2 * votes[point] <= 2 * len(holders) - half
        votes[point] = 0
    local[n] = root
    return n + 1, steps


def restrict(system: Adjacency, state: SearchState, n: int) -> int:
    """Make a local member of each distinct trace on the n local points, by partition refinement; return the steps.

    Then queue the local points with the root as the one to choose, unless the matrix is too short.
    """
    group, met, successor, bit, matrix = state.group, state.met, state.successor, state.bit, state.matrix
    groups, seen, steps = 1, 0, 0
    successor[0] = 0
    for p in range(n - 1, -1, -1):  # the root first, so that its holders share few words
        point, older = state.local[p], groups
        for member in system.holders[system.holders_from[point] : system.holders_from[point + 1]]:
            old = group[member]
            if successor[old] < older:
                successor[old], successor[groups], bit[groups] = groups, 0, 0
                groups += 1
            group[member] = successor[old]
            met[seen] = member
            seen += old == 0
            steps += 3
    size = 1  # local member 0 is the empty trace
    for member in met[:seen]:
        if bit[group[member]] == 0:
            bit[group[member]] = size
            size += 1
    width = (size + WORD - 1) // WORD
    if width * n <= len(matrix):
        for place in range(width * n):
            matrix[place] = 0
        for p in range(n):
            point, state.queue[p] = state.local[p], p
            for member in system.holders[system.holders_from[point] : system.holders_from[point + 1]]:
                number = bit[group[member]]
                matrix[number // WORD * n + p] |= 1 << number % WORD
        for w in range(width):
            state.words[w], state.rows[w] = FULL_WORD >> max(0, (w + 1) * WORD - size), w * n
        state.words[0] -= seen == len(group)  # no member has the empty trace
        state.cell_from[2], state.cursor[0], state.queue_from[1] = width, n - 1, n
    for member in met[:seen]:
        group[member] = 0
    return steps + width * n


def narrow(state: SearchState, depth: int, missing: int) -> int:
    """Cut the cells by the point just chosen, and queue the candidates before it that pass; return the steps taken.

    This stops short once fewer than the `missing` points are left, and then none of them will be chosen.
    """
    queue, cell_from, words, rows, matrix = state.queue, state.cell_from, state.words, state.rows, state.matrix
    first, last, start = state.queue_from[depth - 1], state.cursor[depth - 1] - 1, state.queue_from[depth]
    chosen, need, steps = queue[last], 1 << (missing - 1), 10
    for cell in range(1 << depth, 2 << depth):
        low = high = cell_from[cell]
        size, flip = 0, -(cell & 1)  # the even cell holds the chosen point, and the odd one does not
        for i in range(cell_from[cell >> 1], cell_from[(cell >> 1) + 1]):
            word = words[i] & (matrix[rows[i] + chosen] ^ flip)
            words[high], rows[high] = word, rows[i]
            high += word != 0
            size += ones(word)
        cell_from[cell + 1], end = high, start
        if size >= 2 * need:
            steps += (last - first) * (high - low + 1)
            for place in range(first, last):
                queue[end] = point = queue[place]
                inside = 0
                for i in range(low, high):
                    inside += ones(words[i] & matrix[rows[i] + point])
                end += (inside >= need) & (size - inside >= need)
        first, last = start, end
        if end - start < missing:
            break
    state.cursor[depth], state.queue_from[depth + 1] = start + missing - 1, last
    return steps


def ones(word: int) -> int:
    """The population count. Compiled, this loop becomes one instruction."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count
