"""Pointed polyhedral cones, cut by the double description method, in integers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import product
from operator import and_, mul
from typing import NamedTuple, TypeAlias

from shatterproof.clock import tick

Vector: TypeAlias = tuple[int, ...]


class Cone(NamedTuple):
    """Vectors that meet some homogeneous constraints. Each is a sum of positive multiples of one or more `rays`.

    So zero does not count, but in a cone of its own, where it is the only ray.
    """

    rays: Sequence[Vector]
    """The extreme rays of the cone in which all the constraints are weak, each once."""
    tight: Sequence[int]
    """For each ray, the mask of the constraints that it meets with equality."""
    strict: int
    """The mask of the strict constraints."""
    constraints: int

    @property
    def is_empty(self) -> bool:
        return not self.rays or reduce(and_, self.tight, self.strict) != 0

    def cut(self, normal: Sequence[int]) -> tuple[Cone, Cone]:
        """The part in which the product with `normal` is positive, and the rest.

        Each has the old rays on its side, and a new one wherever the hyperplane crosses an edge. Two rays span an edge
        just if no third meets all the constraints that both meet, which takes at least the dimension less two.
        """
        rays, tight, bit = self.rays, self.tight, 1 << self.constraints
        values = [sum(map(mul, normal, ray)) for ray in rays]
        above, below = ([i for i, value in enumerate(values) if value * sign > 0] for sign in (1, -1))
        on = [(ray, mask | bit) for ray, mask, value in zip(rays, tight, values, strict=True) if value == 0]
        for i in above:
            tick()
            for j in below:
                both = tight[i] & tight[j]
                if both.bit_count() >= len(normal) - 2 and [mask & both for mask in tight].count(both) == 2:
                    crossing = [values[i] * b - values[j] * a for a, b in zip(rays[i], rays[j], strict=True)]
                    on.append((reduced(crossing), both | bit))

        def side(kept: list[int], strict: int) -> Cone:
            pairs = [(rays[i], tight[i]) for i in kept] + on
            return Cone([ray for ray, _ in pairs], [mask for _, mask in pairs], strict, self.constraints + 1)

        return side(above, self.strict | bit), side(below, self.strict)


def reduced(vector: Sequence[int]) -> Vector:
    common = math.gcd(*vector) or 1
    return tuple([entry // common for entry in vector])


def orthants(dimension: int, affine: bool) -> Iterator[Cone]:
    """Cones that cover all vectors; if `affine`, all whose last coordinate is positive. Zero is a cone of its own."""
    everything = (1 << dimension) - 1
    for signs in product(*[(1, -1)] * (dimension - affine), *[(1,)] * affine):
        rays = [tuple(sign * (i == j) for j in range(dimension)) for i, sign in enumerate(signs)]
        strict = sum(1 << i for i, sign in enumerate(signs) if sign > 0)
        yield Cone(rays, [everything ^ 1 << i for i in range(dimension)], strict, dimension)
    if not affine:
        yield Cone([(0,) * dimension], [everything], 0, dimension)
