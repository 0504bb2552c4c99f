"""Upper bounds for intersections of halfplanes that turn together: the angles of a polygon's edges, by lazy SMT."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from math import prod

from shatterproof.kernel.api import (
    ANGLES,
    Argument,
    Family,
    Inequalities,
    Normal,
    NormalCones,
    Rejected,
    inner_normals,
    turned,
    variables_of,
)
from shatterproof.search.prover import Prover, Work, coarsened

_MOST_POSITIONS = 500
"""Of all the groups of a branch together, for one labelling."""
_SLICES_IN_ONE = 8
"""Slices of this linear problem are far shorter than those of the search for n shattered points beside it."""


def by_normal_cones(prover: Prover, family: Family, n: int) -> Work[bool]:
    """Add a step which shows that no n points are shattered, if the angles between the sides are enough for that."""
    try:
        normals = [inner_normals(Inequalities(family, branch)) for branch in family.branches]
    except Rejected:
        return False
    sides = tuple(tuple(_group_and_angle(own, normal) for normal in own) for own in normals)
    if n < 4 or not any(map(_turn_together, normals, sides)):
        return False
    step = NormalCones(prover.name.call("growth", family, n), sides, tuple(_maximal_independent_sets(n)), Argument())
    if max(prod(n // 2 * len(group) for group in groups) for groups in step.groups(family)) > _MOST_POSITIONS:
        return False
    from shatterproof.search.signs.lazy_smt import refute

    found = yield from coarsened(refute(prover, step.statement(family, n)), _SLICES_IN_ONE)
    return isinstance(found, Argument) and prover.add(replace(step, argument=found))


def _group_and_angle(normals: list[Normal], normal: Normal) -> tuple[int, int]:
    wanted = turned(normal, 0)
    return next((i, angle) for i, first in enumerate(normals) for angle in ANGLES if turned(first, angle) == wanted)


def _turn_together(normals: list[Normal], sides: tuple[tuple[int, int], ...]) -> bool:
    """Whether some group has two directions, and is not fixed."""
    return any(angle and any(map(variables_of, normals[first])) for first, angle in sides)


def _maximal_independent_sets(n: int) -> Iterator[tuple[int, ...]]:
    """Of the cycle on n corners: from each corner of the set, the next is two or three further on."""
    for size in range(n // 2, 0, -1):
        for corners in combinations(range(n), size):
            if all(b - a in (2, 3) for a, b in zip(corners, (*corners[1:], corners[0] + n), strict=True)):
                yield corners
