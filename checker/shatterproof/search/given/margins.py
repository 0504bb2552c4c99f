"""Many small linear programs at once, in floats: members that keep clear of the points, with short numbers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shatterproof.kernel.clock import tick
from shatterproof.kernel.members import Array
from shatterproof.kernel.numbers import Rational, ratio
from shatterproof.search.given.rows import Lifted

_TINY = 1e-10
_SCALES = [digit * 10**power for power in range(14) for digit in (1, 2, 5)]


@dataclass(frozen=True)
class Guesses:
    members: dict[int, list[Rational]]
    """By problem, parameters that seem to solve it."""
    supports: dict[int, tuple[int, ...]]
    """By problem, a few rows that seem to clash."""


def is_flat(lifted: Lifted) -> bool:
    """Whether any values of the monomials can be matched by parameters."""
    return len(lifted.absorbed) == len(lifted.curved)


def guess(lifted: Lifted, rows: Array, signs: Array, appeal: Array | None = None) -> Guesses:
    """Each line of `signs` asks for those signs of the `rows`, which are lines of the lifted table; 0 is for any.

    Rows with a greater `appeal`, by problem, are preferred in a clash.
    """
    kept = [i for i, monomial in enumerate(lifted.monomials) if len(monomial) < 2 and rows[:, i].any()]
    if not kept or not np.all(np.abs(rows) < 1e100):
        return Guesses({}, {})
    count, rows, affine = len(rows), rows[:, kept], kept[0] == 0
    if affine:
        rows, signs = np.vstack([rows, np.eye(1, len(kept))]), np.hstack([signs, np.ones((len(signs), 1))])
        appeal = None if appeal is None else np.hstack([appeal, np.ones((len(signs), 1))])
    widths = np.abs(rows).max(axis=0)
    left, sizes, right = np.linalg.svd(rows / widths, full_matrices=False)
    rank = int(np.sum(sizes > sizes[0] * 1e-13))
    round_rows = left[:, :rank] / (np.linalg.norm(left[:, :rank], axis=1, keepdims=True) + 1e-300)
    solutions, clashes = _widest(round_rows, signs, appeal)
    found = np.flatnonzero(solutions.any(axis=1))
    z = solutions[found] / sizes[:rank] @ right[:rank] / widths
    z /= z[:, :1] if affine else np.abs(z).max(axis=1, keepdims=True)
    monomials, members = [lifted.monomials[i] for i in kept], {}
    for index, scale, whole in _rounded(rows, signs[found], z):
        values = dict(zip(monomials, [ratio(x, scale) for x in whole] if affine else whole, strict=True))
        members[int(found[index])] = lifted.lower(values)
    return Guesses(members, {i: tuple(sorted(row for row in clash if row < count)) for i, clash in clashes.items()})


def _rounded(rows: Array, signs: Array, z: Array) -> Iterator[tuple[int, int, list[int]]]:
    """For each solution, the least scale at which whole numbers keep its signs."""
    waiting = np.flatnonzero(np.all(np.abs(z) < 1e15, axis=1))
    for scale in _SCALES:
        if not len(waiting):
            return
        tick()
        whole = np.rint(z[waiting] * scale)
        asked = signs[waiting]
        good = np.all((whole @ rows.T * asked > np.abs(whole) @ np.abs(rows).T * 1e-13) | (asked == 0), axis=1)
        for index, numbers in zip(waiting[good].tolist(), whole[good].tolist(), strict=True):
            yield index, scale, list(map(int, numbers))
        waiting = waiting[~good]


def _widest(rows: Array, signs: Array, appeal: Array | None) -> tuple[Array, dict[int, list[int]]]:
    """Maximise t, where each signed row times y is at least t and each entry of y lies in -1..1, by dual simplex.

    A basis is d + 1 constraints that hold with equality. `edges[b, j]` is the move of (y, t) that loosens the j-th
    by 1, so its last entry is minus that constraint's multiplier. Once t falls to 0, the rows with multipliers clash.
    Gives y, which is 0 where there is no answer, and the clashes.
    """
    (count, m), d = signs.shape, rows.shape[1]
    solutions, clashes = np.zeros((count, d)), dict[int, list[int]]()
    normals = np.vstack([rows, np.eye(d), -np.eye(d)])
    last = m - 1 - np.argmax(signs[:, ::-1] != 0, axis=1)
    first = signs[np.arange(count), last, None] * rows[last]
    weights = np.abs(signs) if appeal is None else appeal
    corner = np.where(first >= 0, 1.0, -1.0)
    at = np.hstack([corner, np.abs(first).sum(axis=1, keepdims=True)])
    basis = np.hstack([m + np.arange(d) + d * (corner > 0), last[:, None]])
    edges = np.zeros((count, d + 1, d + 1))
    edges[:, np.arange(d), np.arange(d)], edges[:, :d, d], edges[:, d, d] = -corner, -np.abs(first), -1
    alive = np.arange(count)
    for _ in range(40 + 20 * d):
        tick()
        slack = np.hstack([at[:, :d] @ rows.T * signs - at[:, d:], 1 + at[:, :d], 1 - at[:, :d]])
        slack[:, :m] *= weights
        entering, each = slack.argmin(axis=1), np.arange(len(alive))
        worst = slack[each, entering]
        clashing = at[:, d] < _TINY
        solved = ~clashing & (worst > -_TINY / 100)
        solutions[alive[solved]] = at[solved, :d]
        used = np.where(edges[clashing, :, d] < -_TINY, basis[clashing], m)
        clashes.update(zip(alive[clashing].tolist(), used.tolist(), strict=True))
        going = ~(clashing | solved)
        if not going.any():
            break
        alive, at, basis, edges, signs, entering = (a[going] for a in (alive, at, basis, edges, signs, entering))
        weights = weights[going]
        each, is_row = np.arange(len(alive)), entering < m
        sign = np.where(is_row, signs[each, np.minimum(entering, m - 1)], 1)
        normal = np.hstack([normals[entering] * sign[:, None], -1.0 * is_row[:, None]])
        rates = np.einsum("bjk,bk->bj", edges, normal)
        costs = np.where(rates > _TINY, (1e-14 - edges[:, :, d]) / np.maximum(rates, _TINY), np.inf)
        leaving = costs.argmin(axis=1)
        edge = edges[each, leaving] / np.maximum(rates[each, leaving], _TINY)[:, None]
        at = at - edge * (np.einsum("bk,bk->b", at, normal) + ~is_row)[:, None]
        edges -= rates[:, :, None] * edge[:, None, :]
        edges[each, leaving], basis[each, leaving] = edge, entering
    return solutions, clashes
