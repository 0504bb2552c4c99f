"""Counts the traces of a chain of hyperplane parts, on many configurations of small whole points at once.

The signs of the determinants of the points' features (the chirotope) give the hyperplanes that the points span, and
these give a part's traces. A set of traces is an indicator over the 2^n masks, and `convolution` joins two.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import comb

import numpy as np

from shatterproof.kernel.api import Array
from shatterproof.numerics.floats import FloatEnv
from shatterproof.search.convolution import convolved
from shatterproof.search.lower_bounds.hyperplanes import HyperplanePart, Link


def chain_traces(chain: Sequence[Link], points: Array) -> Array:
    """For points (configurations, n, dimension): which labellings are traces, as (configurations, 2^n)."""
    traces = {part: part_traces(part, points).T for part in dict.fromkeys(link.part for link in chain)}
    reached = traces[chain[0].part]
    for link in chain[1:]:
        reached = convolved(link.connective, reached, traces[link.part])
    return reached.T


def part_traces(part: HyperplanePart, points: Array) -> Array:
    """Likewise for one part. Of an inequality, a trace may be missed where too many points are on one hyperplane."""
    (count, n, _), rank = points.shape, len(part.features)
    env = FloatEnv(dict(zip(part.family.point, points.T, strict=True)))
    vectors = np.empty((rank, n + len(extra := _extra_vectors(rank, part.is_equation, part.monic)), count))
    vectors[:, n:] = extra.T[:, :, None]
    for row, feature in enumerate(part.features):
        vectors[row, :n] = env.term(feature)[0]
    above, below = _sides(vectors)
    every, last = 2**n - 1, 1 << vectors.shape[1] - 1
    if part.is_equation:
        masks, sound = ~(above | below), (above | below) & (last if part.monic else -1) != 0
    else:
        # A hyperplane through independent vectors alone can be tilted to have each of them on either side.
        tilts = _tilts(vectors.shape[1], rank - 1)[:, :, None]
        masks = np.stack([above, below])[:, None] | tilts
        sound = (above | below | tilts[-1] == 2 * last - 1) & (masks & (last if part.monic else 0) == last * part.monic)
    masks = (masks if (0 if part.is_equation else 1) in part.signs else ~masks) & every
    traces = np.zeros(count << n, bool)
    traces[(masks + (np.arange(count) << n))[sound]] = True
    return traces.reshape(count, -1)


def cells_of(chain: Sequence[Link], n: int) -> int:
    """The size of the arrays that `chain_traces` works through for one configuration."""
    cells = len(chain) << n + 1
    for part in {link.part for link in chain}:
        rank = len(part.features)
        size = n + len(_extra_vectors(rank, part.is_equation, part.monic))
        cells += comb(size, rank - 1) * (2 * size + (0 if part.is_equation else 2 << rank))
    return cells


@cache
def _extra_vectors(rank: int, equation: bool, monic: bool) -> Array:
    """Generic ones, by which an equation can pass through fewer points; and last, one at which a monic part is 1."""
    generic = np.random.default_rng(0).integers(-3000, 3000, ((rank - 1) * equation, rank))
    return np.vstack([generic, np.eye(rank)[rank - monic :]])


def _sides(vectors: Array) -> tuple[Array, Array]:
    """By the hyperplane that some vectors span, and by configuration: the masks of the vectors on its two sides."""
    rank, size, _ = vectors.shape
    minors = vectors[0]
    for order in range(2, rank + 1):
        subsets, others = _expansion(size, order)
        terms = vectors[order - 1][subsets] * minors[others]
        minors = terms[:, ::2].sum(axis=1) - terms[:, 1::2].sum(axis=1)
    numbers, parities = _incidences(size, rank)
    signs, bits = np.sign(minors).astype(np.int8)[numbers] * parities, 2 ** np.arange(size, dtype=np.float32)
    return (bits @ (signs > 0)).astype(np.int32), (bits @ (signs < 0)).astype(np.int32)


@cache
def _expansion(size: int, order: int) -> tuple[Array, Array]:
    """For Laplace's expansion: the subsets of this order, and for each element the number of the subset without it."""
    number = {subset: i for i, subset in enumerate(combinations(range(size), order - 1))}
    subsets = list(combinations(range(size), order))
    return np.array(subsets), np.array([[number[s[:i] + s[i + 1 :]] for i in range(order)] for s in subsets])


@cache
def _incidences(size: int, rank: int) -> tuple[Array, Array]:
    """By hyperplane and vector: the number of their determinant, and the sign that sorts it, or 0 if it spans."""
    subsets, others = _expansion(size, rank)
    numbers, parities = np.zeros((2, comb(size, rank - 1), size), int)
    numbers[others, subsets] = np.arange(len(subsets))[:, None]
    parities[others, subsets] = (-1) ** np.arange(rank)
    return numbers, parities.astype(np.int8)[:, :, None]


@cache
def _tilts(size: int, order: int) -> Array:
    """For each subset of this order, a column with the masks of its subsets, the whole last."""
    choices = np.arange(1 << order)[:, None] >> np.arange(order) & 1
    return np.asarray(choices @ (1 << _expansion(size, order)[0]).T, np.int32)
