"""The positive circuits of some vectors, by Fourier-Motzkin elimination."""

import math
from collections.abc import Mapping
from itertools import product
from typing import TypeVar

from shatterproof.clock import tick

Key = TypeVar("Key")
Column = TypeVar("Column", bound=str | tuple[str, ...])


def positive_circuits(vectors: Mapping[Key, dict[Column, int]]) -> list[dict[Key, int]]:
    """The least sets of the vectors that cancel, with coprime positive weights."""
    rows = [(vector, {key: 1}) for key, vector in vectors.items()]
    while columns := sorted({column for vector, _ in rows for column in vector}):
        column = min(columns, key=lambda m: sum(m in vector for vector, _ in rows))
        kept = [row for row in rows if column not in row[0]]
        rising, falling = ([row for row in rows if row[0].get(column, 0) * sign > 0] for sign in (1, -1))
        for (u, these), (v, those) in product(rising, falling):
            tick()
            kept.append((_mixed(u, -v[column], v, u[column]), _mixed(these, -v[column], those, u[column])))
        rows = []
        for vector, weights in sorted(kept, key=lambda row: len(row[1])):
            tick()
            if not any(other.keys() <= weights.keys() for _, other in rows):
                rows.append((vector, weights))
    return [{key: w // math.gcd(*weights.values()) for key, w in weights.items()} for _, weights in rows]


def _mixed(left: dict[Key, int], a: int, right: dict[Key, int], b: int) -> dict[Key, int]:
    return {key: c for key in {**left, **right} if (c := a * left.get(key, 0) + b * right.get(key, 0))}
