"""A member as a Boolean function of its cuts, by disjoint-support decomposition of its truth table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations
from typing import TypeAlias, cast

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Array,
    Family,
    KeyCut,
    KeyCuts,
    Literal,
    Poly,
    Truth,
    atoms,
    negate,
    replace_atoms,
    sign_atoms,
    truths,
)

_FEW_CUTS = 2
"""The positions of so many cuts are listed, rather than their function decomposed."""
_SOME_POINTS, _MOST_POSITIONS = 8, 300_000
_MOST_SIGNS = 600
Nestings: TypeAlias = frozenset[tuple[int, int]]
"""Pairs of cuts, of which the first lies within the second."""


@dataclass(frozen=True)
class Prime:
    """A function of a few cuts, given by the key of each and by its truth table."""

    keys: tuple[int, ...]
    table: tuple[bool, ...]
    nestings: Nestings


@dataclass(frozen=True)
class Pair:
    """Two functions with no cut in common."""

    operation: np.ufunc
    left: "Formula"
    right: "Formula"


Formula: TypeAlias = Prime | Pair


@dataclass(frozen=True)
class Shape:
    """The members of one branch in which the thresholds compare in one way."""

    branch: int
    formula: Formula
    cuts: tuple[KeyCut, ...]
    """In the order in which the formula has them."""
    nested: tuple[tuple[KeyCut, KeyCut], ...]


def shapes_of(family: Family, cuts: KeyCuts, generic: bool, nested: bool = True) -> list[Shape] | None:
    """Those with different formulas; None if there are too many, or one is too hard.

    If `generic`, no point lies at a threshold, and no two thresholds are equal. Unless `nested`, cuts move freely.
    """
    shapes: dict[Formula, Shape] = {}
    for index, branch in enumerate(family.branches):
        own = cuts.in_branch(branch)
        same = {cut: KeyCut(cut.key, cut.threshold, generic or cut.strict) for cut in own}
        listed = list(dict.fromkeys(same.values()))
        column = {atom: listed.index(same[cut]) for atom, cut in cuts.of.items() if cut in same}
        found: dict[Truth, set[Nestings]] = {}
        conditions = [atom for atom in atoms(branch.allowed, branch.member) if atom not in column]
        for count, signs in enumerate(_signs(branch.allowed, conditions, generic)):
            if count > _MOST_SIGNS:
                return None
            member = _given(branch.member, signs)
            found.setdefault(member, set()).add(frozenset(_nestings(listed, signs) if nested else ()))
        for member, options in found.items():
            table = _table(member, cuts, column, len(listed))
            keys = [cuts.keys.index(cut.key) for cut in listed]
            for nestings in sorted((a for a in options if not any(b < a for b in options)), key=sorted):
                # Without its nestings, a formula can only have more traces.
                whole = list(range(len(listed)))
                split = _decomposed(table, whole, keys, nestings) or _decomposed(table, whole, keys, frozenset())
                if split is None:
                    return None
                pairs = tuple((listed[i], listed[j]) for i, j in sorted(nestings))
                shapes.setdefault(split[0], Shape(index, split[0], tuple(listed[i] for i in split[1]), pairs))
    return list(shapes.values())


def _signs(allowed: Truth, conditions: list[Literal], generic: bool) -> Iterator[dict[Truth, bool]]:
    """The allowed truth values of the atoms in the parameters, and of their rivals."""
    if allowed is not False and not conditions:
        yield {}
    elif allowed is not False:
        atom, rival = conditions[0], cast(Literal, conditions[0].rival)
        rest = [other for other in conditions[1:] if other is not rival]
        for above, below in ((True, False), (False, True), (False, False))[: 2 if generic else 3]:
            tick()
            chosen: dict[Truth, bool] = {atom: above, rival: below}
            yield from (chosen | others for others in _signs(_given(allowed, chosen), rest, generic))


def _given(formula: Truth, signs: dict[Truth, bool]) -> Truth:
    return replace_atoms(formula, lambda atom: signs.get(atom, atom))


def _nestings(cuts: Sequence[KeyCut], signs: dict[Truth, bool]) -> Iterator[tuple[int, int]]:
    for (i, inner), (j, outer) in permutations(enumerate(cuts), 2):
        if inner.key == outer.key:
            higher, lower = (_given(sign, signs) for sign in sign_atoms(inner.threshold - outer.threshold))
            if (negate(lower) if inner.strict or not outer.strict else higher) is True:
                yield i, j


def _table(member: Truth, cuts: KeyCuts, column: dict[Literal, int], count: int) -> Array:
    """With an axis for each cut: whether a member holds a point that is outside that cut, or in it."""
    held = np.indices((2,) * count, dtype=np.int8)

    def comparison(polynomial: Poly) -> Array:
        atom = cast(Literal, sign_atoms(polynomial)[0])
        return np.asarray(held[column[atom]] == cuts.of[atom].strict)

    table = truths(member, comparison)
    return np.broadcast_to(table, (2,) * count)


def _decomposed(table: Array, cuts: list[int], keys: list[int], nestings: Nestings) -> tuple[Formula, list[int]] | None:
    """A formula for a table over these cuts, and the order in which it has them. Nested cuts stay together."""
    axes = range(len(cuts))
    for size in range(1, len(cuts) // 2 + 1) if len(cuts) > _FEW_CUTS else ():
        # Even parts come first, since the two sides of an interval are quick to list together.
        for chosen in combinations(axes, {1: 2, 2: 1}.get(size, size) if len(cuts) > 3 else size):
            tick()
            rest = [axis for axis in axes if axis not in chosen]
            first, second = [cuts[axis] for axis in chosen], [cuts[axis] for axis in rest]
            if any((i in first) != (j in first) for i, j in nestings):
                continue
            matrix = table.transpose([*chosen, *rest]).reshape(2 ** len(first), -1)
            for operation, rows, columns in _factors(matrix):
                left = _decomposed(rows.reshape((2,) * len(first)), first, keys, nestings)
                right = _decomposed(columns.reshape((2,) * len(second)), second, keys, nestings)
                return (Pair(operation, left[0], right[0]), left[1] + right[1]) if left and right else None
    own = frozenset((cuts.index(i), cuts.index(j)) for i, j in nestings if i in cuts)
    if positions(len(cuts), own, _SOME_POINTS, _MOST_POSITIONS) is None:
        return None
    return Prime(tuple(keys[i] for i in cuts), tuple(table.ravel().tolist()), own), cuts


@lru_cache(maxsize=32)
def positions(count: int, nestings: Nestings, n: int, most: int) -> Array | None:
    """A row for each way to place so many cuts among n points, with the points below each; None if past `most` rows."""
    rows = np.zeros((1, 0), np.int8)
    for cut in range(count):
        tick()
        rows = np.column_stack((rows.repeat(n + 1, axis=0), np.tile(np.arange(n + 1, dtype=np.int8), len(rows))))
        for inner, outer in (pair for pair in nestings if max(pair) == cut):
            rows = rows[rows[:, inner] >= rows[:, outer]]
        if len(rows) > most:
            return None
    return rows


def _factors(matrix: Array) -> Iterator[tuple[np.ufunc, Array, Array]]:
    """The ways to write a matrix of truths as an outer product."""
    for operation, rows, columns in (
        (np.bitwise_and, matrix.any(1), matrix.any(0)),
        (np.bitwise_or, matrix.all(1), matrix.all(0)),
        (np.bitwise_xor, matrix[:, 0], matrix[0] ^ matrix[0, 0]),
    ):
        if np.array_equal(operation.outer(rows, columns), matrix):
            yield operation, np.asarray(rows), np.asarray(columns)
