"""Initial configurations for the optimiser: simplices, cross-polytopes, moment curves and random points."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from shatterproof.kernel.api import Array


def _corners(n: int, d: int) -> Iterator[Array]:
    """Vertices of the simplex and of the cross-polytope, where there are enough of them."""
    if n <= d + 1:
        yield np.eye(d + 1, d, -1)[:n]
    if 1 < d < n <= 2 * d:
        yield np.concatenate([np.eye(d), -np.eye(d)])[:n]


def _on_a_curve(places: Array, d: int) -> Array:
    """For places from 0 to 1: along a line, round a circle, or along the trigonometric moment curve."""
    if d == 1:
        return np.asarray(2 * places[:, None] - 1)
    angles = 2 * np.pi * places[:, None] * (np.arange(d) // 2 + 1)
    return np.where(np.arange(d) % 2, np.sin(angles), np.cos(angles))


def initial_points(n: int, d: int, random: np.random.Generator) -> Iterator[Array]:
    """Without end; each has a size of about 1."""
    yield from _corners(n, d)
    even = (np.arange(n) + (0.1 if d > 1 else 0.5)) / max(n, 1)
    yield _on_a_curve(even, d)
    for turn in count():
        noise = random.normal(size=(n, d))
        if turn % 4 == 0:
            yield _on_a_curve(even, d) + noise * random.choice((0.05, 0.1, 0.2))
        elif turn % 4 < 3 and d > 1:
            uneven = even + random.uniform(-0.55, 0.55, n) / max(n, 1) + random.random()
            yield _on_a_curve(uneven, d) if d == 2 else noise / np.linalg.norm(noise, axis=1, keepdims=True)
        else:
            yield noise / np.sqrt(d)
