"""The shattered orders, grown one point at a time, since a part of a shattered set is shattered.

Points are numbered along the first key. `traces` says what an array of ranks is.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import Array
from shatterproof.search.orders.formulas import Formula
from shatterproof.search.orders.traces import cost, traces
from shatterproof.search.prover import Meter, Prover, Work

SLICE = 50_000_000
"""In the units of `cost`."""
_CELLS, _MOST_CANDIDATES = 2**18, 2_000_000
_MULTIPLIER = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class Level:
    """The orders of some number of points in which every proper part is shattered."""

    shattered: Array
    unshattered: Array
    missed: Array
    """For each of the unshattered, a labelling that no member gives."""


def levels(prover: Prover, formulas: tuple[Formula, ...], keys: int, n: int, slices: int) -> Work[list[Level]]:
    """For 1, 2, ... points: up to n, or until none are shattered, or the next would take more than so many slices."""
    found, last = list[Level](), np.zeros((1, keys, 0), np.int8)
    for size in range(1, n + 1):
        if not 0 < len(last) * size ** (keys - 1) <= _MOST_CANDIDATES:
            break
        candidates = _candidates(last)
        if len(candidates) * cost(formulas, size) > slices * SLICE:
            break
        found.append((yield from prover.once(("orders", formulas, keys, size), partial(_level, formulas, candidates))))
        last = found[-1].shattered
    return found


def _candidates(shattered: Array) -> Array:
    """The orders with one more point, in which every proper part is one of these."""
    _, keys, n = shattered.shape
    larger = inserted(shattered, np.array([(n, *rest) for rest in product(range(n + 1), repeat=keys - 1)]))
    known = np.sort(codes(shattered))
    for point in range(n):
        tick()
        parts = codes(removed(larger, point))
        larger = larger[known[np.searchsorted(known, parts) % len(known)] == parts]
    return larger


def _level(formulas: tuple[Formula, ...], candidates: Array) -> Work[Level]:
    n, meter = candidates.shape[2], Meter(SLICE)
    fewest_first = np.array(sorted(range(2**n), key=int.bit_count))
    missed = [np.zeros(0, int)]
    for batch in batches(formulas, candidates):
        given = traces(formulas, batch)
        missed.append(np.where(given.all(0), -1, fewest_first[given[fewest_first].argmin(0)]))
        yield from meter.pause(len(batch) * cost(formulas, n))
    labellings = np.concatenate(missed)
    return Level(candidates[labellings < 0], candidates[labellings >= 0], labellings[labellings >= 0])


def batches(formulas: tuple[Formula, ...], ranks: Array) -> Iterator[Array]:
    n = ranks.shape[2]
    size = max(1, min(_CELLS >> n, SLICE // cost(formulas, n)))
    return (ranks[start : start + size] for start in range(0, len(ranks), size))


def inserted(ranks: Array, places: Array) -> Array:
    """Each order with a new last point, at each row of ranks in `places`."""
    count, keys, n = ranks.shape
    larger = np.empty((count, len(places), keys, n + 1), np.int8)
    larger[..., :n] = ranks[:, None] + (ranks[:, None] >= places[:, :, None])
    larger[..., n] = places
    return larger.reshape(-1, keys, n + 1)


def removed(ranks: Array, point: int) -> Array:
    rest = np.delete(ranks, point, axis=2)
    return np.asarray(rest - (rest > ranks[:, :, point, None]))


def codes(ranks: Array) -> Array:
    """A hash of each order. A collision can only make the search fail."""
    count, keys, n = ranks.shape
    powers = np.full(keys * n, _MULTIPLIER, np.uint64).cumprod()
    return np.asarray(np.einsum("ij,j", ranks.reshape(count, keys * n).view(np.uint8), powers))
