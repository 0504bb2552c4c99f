"""Sets of real points that are given by the signs of terms."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, Extended, is_infinite, is_rational, rank, ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, linear_in, variable, variables_of
from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.core.signs.possible import ANY, Signs, interior, interval_signs


def _times(signs: Signs, scale: Term) -> Signs:
    return signs if interval_signs(scale) == {1} else frozenset(-sign for sign in signs)


@dataclass(frozen=True)
class Region:
    """The points at which each of some terms has one of its signs, or has no value. Its variables are plain symbols."""

    conditions: tuple[tuple[Poly, Signs], ...] = ()

    @staticmethod
    def of(conditions: Iterable[tuple[Term, Signs]]) -> Region:
        known: dict[Poly, Signs] = {}
        for term, signs in conditions:
            if isinstance(term, Poly):
                scale, primitive = term.primitive
                known[primitive] = known.get(primitive, ANY) & _times(signs, scale)
        return Region(tuple(sorted(known.items(), key=lambda condition: condition[0].spelling)))

    def given(self, term: Term, signs: Signs) -> Region:
        return Region.of([*self.conditions, (term, signs)])

    def evident_signs(self, term: Term) -> Signs:
        """What a condition on this very term says, and what intervals show."""
        if not isinstance(term, Poly):
            return interval_signs(term)
        scale, primitive = term.primitive
        signs = _times(dict(self.conditions).get(primitive, ANY), scale)
        with suppress(Blocked, TooLarge, Undefined):
            signs &= interval_signs(self.bounded(term))
        return signs or ANY

    def bounded(self, term: Term) -> Term:
        """The term in symbols that carry the constant bounds on its variables."""
        return reals.substitute(term, {x: self._bounded(x) for x in variables_of(term)})

    def _bounded(self, x: Symbol) -> Term:
        ends: dict[int, Extended] = {-1: -INF, 1: INF}
        excluded = set()
        for term, signs in self.conditions:
            slope, rest = linear_in(term, x) or (0, term)
            if is_rational(slope) and is_rational(rest):  # the slope of a primitive term is positive
                end = ratio(-rest, slope)
                excluded |= set() if 0 in signs else {end}
                for side in {-1, 1} - signs:
                    ends[side] = (min if side > 0 else max)(ends[side], end, key=rank)
        low, high = ends[-1], ends[1]
        if rank(low) >= rank(high):
            return low if is_rational(low) else x.term
        if any(map(is_rational, (low, high))) and all(is_infinite(end) or end in excluded for end in (low, high)):
            return interior(x, low, high, 0)
        return variable(x, low, high).term
