"""The maximum-margin LP, for many labellings at once, by a vectorised dual simplex in floats."""

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array

_TINY = 1e-10


def maximise_margin(rows: Array, signs: Array, preference: Array | None) -> tuple[Array, dict[int, list[int]]]:
    """Maximise t, where each signed row times y is at least t and each entry of y lies in -1..1, by dual simplex.

    A basis is d + 1 constraints that hold with equality. `edges[b, j]` is the move of (y, t) that loosens the j-th
    by 1, so its last entry is minus that constraint's multiplier. At t = 0, the rows with multipliers are a core.
    Gives y, which is 0 where there is no answer, and the infeasible cores.
    """
    (count, m), d = signs.shape, rows.shape[1]
    solutions, cores = np.zeros((count, d)), dict[int, list[int]]()
    normals = np.vstack([rows, np.eye(d), -np.eye(d)])
    last = m - 1 - np.argmax(signs[:, ::-1] != 0, axis=1)
    first = signs[np.arange(count), last, None] * rows[last]
    weights = np.abs(signs) if preference is None else preference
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
        infeasible = at[:, d] < _TINY
        solved = ~infeasible & (worst > -_TINY / 100)
        solutions[alive[solved]] = at[solved, :d]
        used = np.where(edges[infeasible, :, d] < -_TINY, basis[infeasible], m)
        cores.update(zip(alive[infeasible].tolist(), used.tolist(), strict=True))
        going = ~(infeasible | solved)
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
    return solutions, cores
