"""The upper bound: SAT shows that the least unshattered orders cannot be avoided, with their places added lazily."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, count, groupby, islice
from math import comb

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Array,
    Family,
    KeyCuts,
    OrderPattern,
    UnavoidablePatterns,
    all_patterns_avoided,
    some_pattern_realised,
)
from shatterproof.search.orders.formulas import shapes_of
from shatterproof.search.orders.growth import levels
from shatterproof.search.orders.patterns import patterns_for
from shatterproof.search.prover import Prover, Work
from shatterproof.search.sat.decide import Unsatisfiable, decide
from shatterproof.search.sat.solver import Solver

_SLICES_FOR_A_LEVEL, _PATTERNS_IN_A_SLICE = 600, 20
_MOST_OCCURRENCES, _MOST_CONFLICTS = 3_000_000, 1_000_000
_CLAUSES_IN_A_ROUND, _ROUNDS_IN_A_SLICE, _MOST_CLAUSES = 16, 200, 500_000


def exclude_every_order(prover: Prover, family: Family, cuts: KeyCuts, most: int) -> Work[bool]:
    """Add a step which shows that some number of points, at most this, is not shattered."""
    keys = len(cuts.keys)
    # Cuts that move freely are far quicker to count, and often give no more.
    for nested in False, True:
        formulas = tuple(shape.formula for shape in shapes_of(family, cuts, generic=False, nested=nested) or ())
        grown = (yield from levels(prover, formulas, keys, most, _SLICES_FOR_A_LEVEL)) if formulas else []
        if grown and not len(grown[-1].shattered):
            break
    else:
        return False
    found, occurrences = [], 0
    for pattern in (pattern for level in grown for pattern in patterns_for(family, level)):
        found.append(pattern)
        if (
            occurrences := occurrences + len(pattern.places) * comb(len(grown), len(pattern.labels))
        ) > _MOST_OCCURRENCES:
            return False
        if len(found) % _PATTERNS_IN_A_SLICE == 0:
            yield
    if not (patterns := (yield from _needed(found, len(grown), keys))):
        return False
    yield
    unrealised = decide(some_pattern_realised(family, patterns).flush(), _MOST_CONFLICTS)
    yield
    cover = decide(all_patterns_avoided(len(grown), keys, patterns).flush(), _MOST_CONFLICTS)
    if not (isinstance(unrealised, Unsatisfiable) and isinstance(cover, Unsatisfiable)):
        return False
    about = prover.name.call("growth", family, len(grown))
    return prover.add(UnavoidablePatterns(about, patterns, unrealised.proof, cover.proof))


class _Occurrences:
    """The clauses that forbid some patterns of one size on every part of the points, as a bit set for each literal."""

    def __init__(self, patterns: Sequence[OrderPattern], before: Array) -> None:
        size, variables = len(patterns[0].labels), int(before.max(initial=0))
        self._parts = np.array(list(combinations(range(before.shape[1]), size)), np.int8)
        self._numbered = [(pattern, numbering) for pattern in patterns for numbering in pattern.places]
        self._before = before
        self._holding = np.zeros((2 * variables + 1, len(self._numbered), (len(self._parts) + 7) // 8), np.uint8)
        for index, (pattern, numbering) in enumerate(self._numbered):
            tick()
            holding = np.zeros((2 * variables + 1, len(self._parts)), bool)
            holding[self._clauses(pattern, self._parts[:, numbering]), np.arange(len(self._parts))[:, None]] = True
            self._holding[:, index] = np.packbits(holding, axis=1)
        self._every = np.packbits(np.ones(len(self._parts), bool))

    def _clauses(self, pattern: OrderPattern, places: Array) -> Array:
        key, first, second = np.array([each for each in pattern.before if each[0]], int).reshape(-1, 3).T
        return np.asarray(self._before[key - 1, places[..., second], places[..., first]])

    def violated(self, model: Sequence[int]) -> Iterator[tuple[OrderPattern, tuple[int, ...], list[int]]]:
        """The patterns that occur in the orders of a model, each with its place and its clause."""
        satisfied = np.zeros_like(self._holding[0])
        for literal in model:
            satisfied |= self._holding[literal]
        failed = self._every & ~satisfied
        for index in np.flatnonzero(failed.any(1)):
            pattern, numbering = self._numbered[index]
            for part in np.flatnonzero(np.unpackbits(failed[index])):
                place = self._parts[part, numbering]
                yield pattern, tuple(place.tolist()), self._clauses(pattern, place).tolist()


def _needed(patterns: Sequence[OrderPattern], n: int, keys: int) -> Work[tuple[OrderPattern, ...]]:
    """The patterns and places in an unsatisfiable core. Each model gets clauses from the least patterns that it has."""
    before = np.zeros((keys - 1, n, n), np.int16)
    earlier, later = np.triu_indices(n, 1)
    before[:, earlier, later] = np.arange(1, (keys - 1) * len(later) + 1).reshape(keys - 1, len(later))
    before -= before.transpose(0, 2, 1)
    cycles = [(i, j, k) for i, *rest in combinations(range(n), 3) for j, k in (rest, rest[::-1])]
    acyclic = [[int(key[j, i]), int(key[k, j]), int(key[i, k])] for key in before for i, j, k in cycles]
    by_size = [_Occurrences(list(group), before) for _, group in groupby(patterns, lambda p: len(p.labels))]
    added: list[tuple[OrderPattern, tuple[int, ...], list[int]]] = []
    with Solver(acyclic) as solver:
        for turn in count(1):
            if not solver.solve():
                break
            model = solver.model()
            new = next(filter(None, (list(islice(each.violated(model), _CLAUSES_IN_A_ROUND)) for each in by_size)), [])
            if not new or len(added) > _MOST_CLAUSES:
                return ()
            solver.add(clause for _, _, clause in new)
            added += new
            if turn % _ROUNDS_IN_A_SLICE == 0:
                yield
    answer = decide([*(clause for _, _, clause in added), *acyclic], _MOST_CONFLICTS)
    used: dict[OrderPattern, list[tuple[int, ...]]] = {}
    for pattern, place, _ in (
        (added[i] for i in answer.core if i < len(added)) if isinstance(answer, Unsatisfiable) else ()
    ):
        used.setdefault(pattern, []).append(place)
    return tuple(replace(pattern, places=tuple(places)) for pattern, places in used.items())
