"""The chirotope of symbolic points: the signs of their orientations, and the circuits and cocircuits that these give.

Points that do not span the space are read in a projection on some axes, which keeps all their affine dependences.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from shatterproof.kernel.api import Term, determinant, total
from shatterproof.language.lazy import cached_property
from shatterproof.search.identities import IdentityLemma, adding_up, identity
from shatterproof.search.signs.decomposition import Vector
from shatterproof.search.signs.dependences import cofactors, inner_product

Circuit = Mapping[int, Term]
"""For some points, by number, orientations that weight them so that they cancel along the axes."""


class Cocircuit(NamedTuple):
    """The affine function that vanishes at some points. Its values are orientations."""

    normal: Vector
    """The constant, and then a coefficient for each coordinate."""
    heights: Vector
    """Its value at each point."""


class Chirotope:
    def __init__(self, vectors: Sequence[Vector], axes: Sequence[int]) -> None:
        """Each vector is 1 and a point's coordinates, so the axes count from 1."""
        self._vectors, self._columns = vectors, (0, *axes)
        self._projected = [tuple(vector[column] for column in self._columns) for vector in vectors]

    def _choices(self, beyond_rank: int) -> Iterator[tuple[int, ...]]:
        return combinations(range(len(self._vectors)), len(self._columns) + beyond_rank)

    @cached_property
    def orientations(self) -> list[Term]:
        return [determinant(tuple(self._projected[i] for i in chosen)) for chosen in self._choices(0)]

    @cached_property
    def circuits(self) -> list[Circuit]:
        return [dict(zip(c, cofactors([self._projected[i] for i in c]), strict=True)) for c in self._choices(1)]

    @cached_property
    def cocircuits(self) -> list[Cocircuit]:
        found = []
        for chosen in self._choices(-1):
            across = [tuple(self._projected[i][k] for i in chosen) for k in range(len(self._columns))]
            slopes = dict(zip(self._columns, cofactors(across), strict=True))
            normal = tuple(slopes.get(column, 0) for column in range(len(self._vectors[0])))
            found.append(Cocircuit(normal, tuple(inner_product(normal, vector) for vector in self._vectors)))
        return found

    def remainder(self, circuit: Circuit, column: int) -> Term:
        """What the weights leave of a coordinate: zero, or an orientation in one more dimension."""
        return total(weight * self._vectors[i][column] for i, weight in circuit.items())

    def relations(self) -> Iterator[IdentityLemma]:
        """Each circuit adds up to zero, and is orthogonal to each cocircuit (Grassmann and Pluecker)."""
        seen = set()
        for circuit in self.circuits:
            yield adding_up(circuit.values())
            for cocircuit in self.cocircuits:
                lemma = identity((1, [weight, cocircuit.heights[i]]) for i, weight in circuit.items())
                products = frozenset(frozenset(factors) for _, factors in lemma.terms)
                if len(products) > 1 and products not in seen:
                    seen.add(products)
                    yield lemma

    def coordinate_relations(self) -> Iterator[IdentityLemma]:
        """Each circuit weights the differences of coordinates too. So points that differ span a line."""
        for circuit in self.circuits:
            for column in range(1, len(self._vectors[0])):
                rest = self.remainder(circuit, column)
                for origin in (self._vectors[i][column] for i in circuit):
                    terms = [(1, [weight, self._vectors[i][column] - origin]) for i, weight in circuit.items()]
                    yield identity([*terms, (-1, [rest])])
