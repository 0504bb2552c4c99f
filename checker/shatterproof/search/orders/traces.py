"""The traces of a formula over cuts, on many orders of n points at once.

An array of `ranks` has an axis for the orders, one for the keys and one for the points. A set of traces is a column of
2^n truths.
"""

from collections.abc import Sequence

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array, Blocked
from shatterproof.search.convolution import convolved
from shatterproof.search.orders.formulas import Formula, Pair, Prime, positions

_MOST_POSITIONS = 2_000_000


def traces(formulas: Sequence[Formula], ranks: Array) -> Array:
    """For each labelling and each order, whether one of the formulas gives it."""
    count, _, n = ranks.shape
    segments, known = _final_segments(ranks), dict[Formula, Array]()

    def of(formula: Formula) -> Array:
        if formula not in known:
            tick()
            if isinstance(formula, Pair):
                known[formula] = convolved(formula.operation, of(formula.left), of(formula.right))
            else:
                known[formula] = np.zeros((2**n, count), bool)
                known[formula][_masks(formula, segments), np.arange(count)] = True
        return known[formula]

    found = np.zeros((2**n, count), bool)
    for formula in formulas:
        found |= of(formula)
    return found


def cost(formulas: Sequence[Formula], n: int) -> int:
    """About the nanoseconds that `traces` takes for one order."""
    parts, pending = set[Formula](), list(formulas)
    while pending:
        parts.add(part := pending.pop())
        pending += (part.left, part.right) if isinstance(part, Pair) else ()
    own = (n << n if isinstance(p, Pair) else 2**n + len(_positions(p, n)) * 2 * len(p.keys) for p in parts)
    return 1 + sum(own)


def members(formula: Formula, ranks: Array) -> tuple[Array, Array]:
    """On one order: the traces, and for each a row that has the number of points below each cut."""
    if isinstance(formula, Prime):
        masks, first = np.unique(_masks(formula, _final_segments(ranks[None])), return_index=True)
        return masks, _positions(formula, ranks.shape[1])[first]
    (left, left_rows), (right, right_rows) = members(formula.left, ranks), members(formula.right, ranks)
    masks, first = np.unique(formula.operation.outer(left, right), return_index=True)
    return masks, np.hstack((left_rows[first // len(right)], right_rows[first % len(right)]))


def _final_segments(ranks: Array) -> Array:
    """For each key, each number of points left out, and each order: the mask of the other points."""
    count, keys, n = ranks.shape
    bits = (1 << np.argsort(ranks, axis=2)).transpose(1, 2, 0)
    segments = np.zeros((keys, n + 1, count), np.int16)
    segments[:, :n] = bits[:, ::-1].cumsum(axis=1)[:, ::-1]
    return segments


def _positions(prime: Prime, n: int) -> Array:
    if (rows := positions(len(prime.keys), prime.nestings, n, _MOST_POSITIONS)) is None:
        raise Blocked("the cuts of a member have too many positions")
    return rows


def _masks(prime: Prime, segments: Array) -> Array:
    """For each choice of positions and each order, the trace: by Shannon expansion, with equal cofactors shared."""
    n = segments.shape[1] - 1
    rows = _positions(prime, n)
    cuts = [segments[key].take(rows[:, index], axis=0) for index, key in enumerate(prime.keys)]
    known: dict[tuple[bool, ...], Array] = {(False,): np.zeros(1, np.int16), (True,): np.full(1, 2**n - 1, np.int16)}
    return np.broadcast_to(_expanded(prime.table, cuts, known), (len(rows), segments.shape[2]))


def _expanded(table: tuple[bool, ...], cuts: Sequence[Array], known: dict[tuple[bool, ...], Array]) -> Array:
    if table not in known:
        half = len(table) // 2
        low, high = (_expanded(part, cuts[1:], known) for part in (table[:half], table[half:]))
        known[table] = low if low is high else low ^ cuts[0] & (low ^ high)
    return known[table]
