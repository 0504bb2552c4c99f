"""Pieces of the lifted parameter space, with the points that all members of a piece hold and those that some may."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias

import numpy as np

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.polynomials import Monomial
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import fold
from shatterproof.kernel.theories.nets.cones import Cone, Vector, orthants, reduced
from shatterproof.kernel.theories.nets.lifting import MOST_LIFTED, Lifting
from shatterproof.kernel.theories.traces.members import Array

Between: TypeAlias = tuple[int, int]
"""Masks of the points at which something surely holds, and of those at which it possibly does."""
_BITS = 29
_ERROR = MOST_LIFTED * (2 ** (_BITS + 1) + 1)
assert MOST_LIFTED * 4**_BITS < 2**63


class Hyperplanes:
    """For one atom, a row of integers for each point. The atom holds where the row's product with u is positive."""

    def __init__(self, form: dict[Monomial, Vector], columns: dict[str, Array]) -> None:
        """`columns` has the numerators of each coordinate, and under "" the positive denominators."""
        degree, below = max(map(len, form)), columns[""]
        self.scales = below**degree
        """What each row was multiplied by, to make it whole."""
        powers = [math.prod((columns[x] for x in m), start=below ** (degree - len(m))) for m in ticking(form)]
        self.rows: Array = np.array(powers, dtype=object).T @ np.array(list(form.values()), dtype=object)
        self.bits = [int(size).bit_length() for size in np.abs(self.rows).max(axis=0)]
        self._leading = ((self.rows << _BITS) >> np.array(self.bits, dtype=object)).astype(np.int64).T.copy()
        self._positive = lru_cache(maxsize=2**27 // (len(below) + 2000))(self._compute)

    def positive(self, ray: Vector) -> int | None:
        """The mask of the rows whose product with the ray is positive. None if all the products are zero."""
        return self._positive(reduced([entry if bits else 0 for entry, bits in zip(ray, self.bits, strict=True)]))

    def _compute(self, ray: Vector) -> int | None:
        """From the leading bits where these decide, and else with Python's integers.

        Up to one positive factor, each term of the product is (a + e)(b + f), with whole a and b of size at most
        2^_BITS, and e and f in [0, 1). So the sum of the ab fits in 64 bits, and is off by less than _ERROR.
        """
        tick()
        scaled = [entry << bits for entry, bits in zip(ray, self.bits, strict=True)]
        length = max(entry.bit_length() for entry in scaled)
        values = np.zeros(len(self.rows), dtype=np.int64)
        for entry, column in zip(scaled, self._leading, strict=True):
            if entry:
                values += ((entry << _BITS) >> length) * column
        if length and len(close := np.flatnonzero(np.abs(values) < _ERROR)):
            values[close] = np.sign(self.rows[close] @ np.array(ray, dtype=object))
        return int.from_bytes(np.packbits(values > 0, bitorder="little").tobytes(), "little") if values.any() else None


class Piece(NamedTuple):
    cone: Cone
    known: tuple[Between, ...]
    """For each atom, what the cuts along its own hyperplanes have settled."""


class Arrangement:
    """The hyperplanes of all the atoms of a branch, at given rational points."""

    def __init__(self, lifting: Lifting, columns: dict[str, Array]) -> None:
        self.lifting, self.count = lifting, len(columns[""])
        self.atoms = [Hyperplanes(form, columns) for form in lifting.forms.values()]
        self._all = (1 << self.count) - 1

    def roots(self) -> list[Piece]:
        known = ((0, self._all),) * len(self.atoms)
        return [Piece(cone, known) for cone in orthants(self.lifting.dimension, self.lifting.affine)]

    def parts(self, piece: Piece, cut: Sequence[int]) -> list[Piece]:
        """Those that are not empty. A cut is an atom and a point; or two points, for where the atom ties at them."""
        require(len(cut) in (2, 3) and 0 <= cut[0] < len(self.atoms), "a cut needs an atom, and one point or two")
        require(all(0 <= point < self.count for point in cut[1:]), "a cut has no such point")
        atom, first, last = cut[0], cut[1], cut[-1]
        rows, scales, (sure, possible) = self.atoms[atom].rows, self.atoms[atom].scales, piece.known[atom]
        if len(cut) == 2:
            normal, settled = rows[first], [(sure | 1 << first, possible), (sure, possible & ~(1 << first))]
        else:
            normal, settled = rows[first] * scales[last] - rows[last] * scales[first], [(sure, possible)] * 2
        sides = zip(piece.cone.cut(normal.tolist()), settled, strict=True)
        known = piece.known
        return [Piece(cone, (*known[:atom], own, *known[atom + 1 :])) for cone, own in sides if not cone.is_empty]

    def atoms_in(self, piece: Piece) -> list[Between]:
        """A linear function is positive somewhere in a cone only if it is at a ray, and everywhere if it is at all.

        Rays at which the atom's function is zero for every point can be left out, if they all meet one strict
        constraint with equality: then each vector of the cone has a part of some other ray.
        """
        found, cone = [], piece.cone
        for atom, (known, allowed) in zip(self.atoms, piece.known, strict=True):
            sure, possible, met, has_idle = self._all, 0, cone.strict, False
            for ray, tight in zip(cone.rays, cone.tight, strict=True):
                if (positive := atom.positive(ray)) is None:
                    met, has_idle = met & tight, True
                else:
                    sure, possible = sure & positive, possible | positive
            found.append((known if has_idle and not met else sure | known, possible & allowed))
        return found

    def held(self, atoms: Sequence[Between]) -> Between:
        """The branch's formula, in three-valued logic at all the points at once."""
        by_atom, everything = dict(zip(self.lifting.forms, atoms, strict=True)), self._all

        def negation(part: Between) -> Between:
            return everything ^ part[1], everything ^ part[0]

        def enough(need: int, parts: list[Between]) -> Between:
            """A gate needs at least one of its inputs, and at most all."""
            sure, possible = zip(*parts, strict=True)
            return reduce(and_, sure), reduce(and_ if need == len(parts) else or_, possible)

        return fold(
            self.lifting.formula, lambda truth: (everything * truth,) * 2, by_atom.__getitem__, negation, enough
        )
