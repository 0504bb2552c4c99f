"""The upper bound: SAT shows that the least unshattered orders cannot be avoided, and picks the places that it needs."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

import numpy as np

from shatterproof.kernel.api import (
    Family,
    KeyCuts,
    OrderPattern,
    UnavoidablePatterns,
    all_patterns_avoided,
    some_pattern_realised,
)
from shatterproof.search.orders.formulas import shapes_of
from shatterproof.search.orders.growth import Level, levels
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.decide import Unsatisfiable, decide

_SLICES_FOR_A_LEVEL = 100
_MOST_OCCURRENCES, _MOST_CONFLICTS = 1_000_000, 500_000


def exclude_every_order(prover: Prover, family: Family, cuts: KeyCuts, most: int) -> Work[bool]:
    """Add a step which shows that some number of points, at most this, is not shattered."""
    shapes, keys = shapes_of(family, cuts, generic=False), len(cuts.keys)
    if not shapes:
        return False
    grown = yield from levels(prover, tuple(shape.formula for shape in shapes), keys, most, _SLICES_FOR_A_LEVEL)
    if not grown or len(grown[-1].shattered) or not (patterns := _needed(grown, keys)):
        return False
    yield
    unrealised = decide(some_pattern_realised(family, patterns).flush(), _MOST_CONFLICTS)
    yield
    cover = decide(all_patterns_avoided(len(grown), keys, patterns).flush(), _MOST_CONFLICTS)
    if not (isinstance(unrealised, Unsatisfiable) and isinstance(cover, Unsatisfiable)):
        return False
    about = prover.name.call("growth", family, len(grown))
    return prover.add(UnavoidablePatterns(about, patterns, unrealised.proof, cover.proof))


def _needed(grown: Sequence[Level], keys: int) -> tuple[OrderPattern, ...]:
    """The patterns and places in an unsatisfiable core of the clauses that forbid every pattern at every place."""
    n = len(grown)
    if sum(len(level.missed) * comb(n, size) for size, level in enumerate(grown, 1)) > _MOST_OCCURRENCES:
        return ()
    upper = np.triu(np.arange(1, (keys - 1) * n * n + 1).reshape(keys - 1, n, n), 1)
    before = upper - upper.transpose(0, 2, 1)
    cycles = [(i, j, k) for i, *rest in combinations(range(n), 3) for j, k in (rest, rest[::-1])]
    clauses = [[int(key[j, i]), int(key[k, j]), int(key[i, k])] for key in before for i, j, k in cycles]
    blocks = []
    for size, level in enumerate(grown, 1):
        places = np.array(list(combinations(range(n), size)))
        for order, mask in zip(np.argsort(level.unshattered[:, 1:], axis=2), level.missed.tolist(), strict=True):
            blocks.append((len(clauses), mask, order, places))
            chains = places[:, order]
            denied = before[np.arange(keys - 1)[:, None], chains[..., 1:], chains[..., :-1]]
            clauses += denied.reshape(len(places), (keys - 1) * (size - 1)).tolist()
    if not isinstance(answer := decide(clauses, _MOST_CONFLICTS), Unsatisfiable):
        return ()
    used = np.zeros(len(clauses), bool)
    used[answer.core] = True
    return tuple(
        OrderPattern(
            tuple(bool(mask >> i & 1) for i in range(places.shape[1])),
            tuple(map(tuple, order.tolist())),
            tuple(map(tuple, needed)),
        )
        for start, mask, order, places in blocks
        if (needed := places[used[start : start + len(places)]].tolist())
    )
