"""Identities among the orientations of triples of points in a plane, and the values of an affine function there."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from shatterproof.kernel.api import Term
from shatterproof.search.identities import IdentityLemma, adding_up, identity
from shatterproof.search.signs.decomposition import Vector
from shatterproof.search.signs.real_arithmetic import factors_of


class Plane:
    """Points (x, y), read along the key x + slope * y."""

    def __init__(self, points: Sequence[Vector], slope: Term) -> None:
        self._points, self._slope = points, slope
        self.keys = [x + slope * y for x, y in points]
        self._gaps = [[b - a for b in self.keys] for a in self.keys]
        self.orientations = {triple: self._orientation(*triple) for triple in combinations(range(len(points)), 3)}

    def _orientation(self, a: int, b: int, c: int) -> Term:
        return self._gaps[a][b] * self._rise(a, c) - self._gaps[a][c] * self._rise(a, b)

    def _rise(self, a: int, b: int) -> Term:
        return self._points[b][1] - self._points[a][1]

    def differences(self) -> list[Term]:
        pairs = combinations(range(len(self._points)), 2)
        return [difference for a, b in pairs for difference in (self._gaps[a][b], self._rise(a, b))]

    def relations(self) -> Iterator[IdentityLemma]:
        """Seen from each of four points, the other three directions are dependent (Grassmann and Pluecker)."""
        for four in combinations(range(len(self._points)), 4):
            for p in four:
                others, terms = [i for i in four if i != p], []
                for position, left_out in enumerate(others):
                    a, b, c = (i for i in four if i != left_out)
                    terms.append(((-1) ** (position + (b == p)), [self.orientations[a, b, c], self._gaps[p][left_out]]))
                yield identity(terms)

    def tie_relations(self) -> Iterator[IdentityLemma]:
        """Where keys may tie or are not sorted: differences add up, and give the orientations."""
        for (a, b, c), orientation in self.orientations.items():
            for step in (self._rise, lambda i, j: self._gaps[i][j]):
                yield adding_up((step(a, b), step(b, c)))
            for p, q, r in (a, b, c), (b, c, a), (c, a, b):
                crossed = [(1, [self._gaps[p][q], self._rise(p, r)]), (-1, [self._gaps[p][r], self._rise(p, q)])]
                yield identity([*crossed, (-1, [orientation])])

    def of_triples(
        self, values: Sequence[Term], along: Sequence[Term]
    ) -> Iterator[tuple[Sequence[int], IdentityLemma]]:
        """The function's second difference over three points is their orientation times its slope across the key."""
        scale, factors = factors_of(along[1] - along[0] * self._slope)
        for (a, b, c), orientation in self.orientations.items():
            terms = [(1, [values[p], self._gaps[q][r]]) for p, q, r in ((a, b, c), (b, c, a), (c, a, b))]
            yield (a, b, c), identity([*terms, (-scale, [*factors, orientation])])

    def of_pairs(self, values: Sequence[Term], along: Sequence[Term]) -> Iterator[IdentityLemma]:
        (run, runs), (rise, rises) = factors_of(along[0]), factors_of(along[1] - along[0] * self._slope)
        for a, b in combinations(range(len(values)), 2):
            steps = [(run, [*runs, self._gaps[a][b]]), (rise, [*rises, self._rise(a, b)])]
            yield identity([(1, [values[a]]), (-1, [values[b]]), *steps])
