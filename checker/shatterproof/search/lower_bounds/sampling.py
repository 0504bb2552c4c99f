"""Random sampling of members on a pool of points, with greedy selection of the points that have most traces.

No derivative is needed, and on a lattice ties are exact. So this finds what descent cannot: points that must lie on
a boundary, integer conditions, and atoms that oscillate.
"""

from itertools import product

import numpy as np

from shatterproof.kernel.api import Array
from shatterproof.search.lower_bounds.float_model import FloatModel, by_branch
from shatterproof.search.lower_bounds.member_optimisation import MemberBatch
from shatterproof.search.lower_bounds.point_optimisation import into_domain, on_a_boundary

MOST_CELLS = 1_500_000
_MOST_BRANCHES = 64


def on_a_lattice(model: FloatModel, n: int, effort: int) -> MemberBatch:
    """Whole or half coordinates and parameters. The first efforts stay near the origin."""
    random, d = model.random, model.family.dimension
    wanted = max(2 * n, 24 << min(effort // 2, 2))
    reach = max(1 + effort % 3, int(wanted ** (1 / d) / 2))
    if d < 7 and (2 * reach + 1) ** d <= 20 * wanted:
        pool = np.array(list(product(range(-reach, reach + 1), repeat=d)), float)
    else:
        pool = random.integers(-reach, reach + 1, (20 * wanted, d)) * (random.random((20 * wanted, d)) < 0.7) * 1.0
    unit = 1.0
    if effort > 1 and not model.scalable:
        unit = random.choice(model.sizes) * random.choice((1, 1, 0.5, 0.25))
        pool = (pool + np.rint(on_a_boundary(model, unit)[0] / unit) * random.integers(2)) * unit
    if model.family.domain is not True:
        pool = np.concatenate([pool, np.rint(into_domain(model, pool, unit) * 4 / unit) * unit / 4])
    pool = pool[np.isfinite(pool).all(axis=1) & model.admits(pool)]
    pool = pool[_first_of_each(pool)]
    pool = pool[np.abs(pool - 0.01).sum(axis=1).argsort(kind="stable")]
    if len(pool) > wanted:
        pool = pool[np.sort(random.permutation(min(len(pool), wanted << effort % 3))[:wanted])]
    count = min(400 << min(effort, 5), MOST_CELLS // (len(pool) + 1))
    shape, top = (count, len(model.parameters)), np.abs(pool).max(initial=unit)
    spreads = random.choice((1, 2, top, top * top), (count, 1)) ** random.choice((0, 1, 1, 1), shape)
    steps = random.choice((1, 2, 2 / unit), (count, 1)) / 2.0 ** np.floor(np.log2(np.minimum(spreads, 1)))
    return best_points(model, pool, np.rint(random.normal(size=shape) * spreads * steps) / steps, n)


def in_progression(model: FloatModel, n: int, effort: int) -> MemberBatch:
    """Points in geometric progression, which a scan of the parameters can label digit by digit."""
    quotient = (2.0, 0.5, 3.0, 4.0)[effort % 4]
    pool = np.repeat(quotient ** np.arange(min(n + effort // 4 % 3, 60))[:, None], model.family.dimension, axis=1)
    return scanned(model, pool[model.admits(pool)], n, effort)


def scanned(model: FloatModel, pool: Array, n: int, effort: int) -> MemberBatch:
    """Parameters drawn evenly, from ranges wide enough for an atom that oscillates to do so at the smallest point."""
    random = model.random
    count = min(24 << min(n + effort // 4, 20), MOST_CELLS // (n + 1))
    widths = random.choice((4, 4, 4 / np.abs(pool[pool != 0]).min(initial=1), 4.0 * count), (count, 1))
    return best_points(model, pool, random.uniform(-1, 1, (count, len(model.parameters))) * widths, n)


def among_members(model: FloatModel, n: int, effort: int) -> MemberBatch:
    """In the ranges that a few members and their boundaries span, however unlike these are from axis to axis."""
    random, size = model.random, min(model.sizes)

    def spanned(rows: Array, count: int, steps: int) -> Array:
        low, high = np.nan_to_num(rows.min(axis=0)), np.nan_to_num(rows.max(axis=0))
        unit = 2.0 ** np.floor(np.log2(np.where(high > low, high - low, 1) / steps))
        drawn: Array = low + (high - low) * random.uniform(-0.2, 1.2, (count, len(low)))
        return np.asarray(np.rint(drawn / unit) * unit)

    points, members = zip(*(on_a_boundary(model, size) for _ in range(8)), strict=True)
    pool = spanned(np.concatenate(points), 2 * n + 40, 8)
    pool = pool[model.admits(pool)]
    count = min(4000 << min(effort, 3), MOST_CELLS // (len(pool) + 1))
    return best_points(model, pool[_first_of_each(pool)], spanned(np.concatenate(members), count, 16), n)


def best_points(model: FloatModel, pool: Array, parameters: Array, n: int) -> MemberBatch:
    """A member for each trace on the best n points of the pool, with small parameters where there is a choice."""
    random = model.random
    parameters = parameters[np.abs(parameters).sum(axis=1).argsort(kind="stable")]
    branches = random.choice(random.permutation(len(model.family.branches))[:_MOST_BRANCHES], len(parameters))
    labels, allowed = np.empty((len(parameters), len(pool)), bool), np.empty(len(parameters), bool)
    for branch, rows in by_branch(branches):
        parameters[rows] = np.where(model.branch(branch).whole, np.rint(parameters[rows]), parameters[rows])
        labels[rows], allowed[rows] = model.traces(branch, pool, parameters[rows])
    rows = np.flatnonzero(allowed)
    rows = rows[_first_of_each(labels[rows])]
    columns = _pick(model, labels[rows], n) if len(rows) and len(pool) > n else list(range(min(n, len(pool))))
    rows = rows[_first_of_each(labels[rows][:, columns])]
    margin = 1e-9 * (np.abs(pool[columns]).max(initial=0) or 1)
    batch = MemberBatch(model, pool[columns], labels[rows][:, columns], margin)
    batch.branches, batch.parameters, batch.met[:] = branches[rows], parameters[rows], True
    return batch


def _first_of_each(rows: Array) -> Array:
    """Where each different row first occurs, in order."""
    packed = np.packbits(rows, axis=1) if rows.dtype == bool else rows + 0.0  # which turns -0.0 into 0.0
    first: dict[bytes, int] = {}
    for index, row in enumerate(packed):
        first.setdefault(row.tobytes(), index)
    return np.array(list(first.values()), int)


def _pick(model: FloatModel, labels: Array, n: int) -> list[int]:
    """Greedily, and then by exchanges: n columns on which the rows differ most, and most evenly."""
    chosen: list[int] = []
    keys = model.random.integers(1, 2**50, (labels.shape[1],))
    idle, best = 0, 0.0
    for _ in range(4 * n):
        chosen = chosen[len(chosen) == n :]
        classes = labels[:, chosen] @ keys[chosen]
        order = classes.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(classes[order], prepend=-1))
        held = np.add.reduceat(labels[order], starts, dtype=np.int32)
        missed = np.diff(starts, append=len(labels))[:, None] - held
        scores = (held / (held + 0.5) + missed / (missed + 0.5)).sum(axis=0).round(6)
        scores[chosen] = -1
        chosen.append(int(scores.argmax()))
        model.spend(15, labels.size // 2)
        idle, best = (0, scores.max()) if scores.max() > best else (idle + 1, best)
        if len(chosen) == n and (idle >= n or best > 2**n - 1):
            break
    return chosen
