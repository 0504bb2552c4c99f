"""A member as a chain of unions, intersections and symmetric differences of parts that share no parameter.

Each part is a hyperplane, or one side of it, in some features of the point: a line, a disk, a circle, a halfspace.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from random import Random

import numpy as np

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Array,
    Branch,
    Family,
    Literal,
    Poly,
    Rational,
    Symbol,
    Term,
    Value,
    all_of,
    any_of,
    coefficients,
    coordinates,
    is_zero,
    less,
    negate,
    numbered,
    polynomials_of,
    span_dimension,
    substitute,
    truths,
)
from shatterproof.search.bitmasks import labels_of
from shatterproof.search.lower_bounds.float_model import FloatModel
from shatterproof.search.lower_bounds.rational_points import on_equations
from shatterproof.search.lower_bounds.rounding import exact_trace
from shatterproof.search.naming import FoundMember
from shatterproof.search.nnf import is_comparison, oriented
from shatterproof.search.prover import Work

Parameters = list[Rational]
_SIGNS = -1, 0, 1
_CONNECTIVES: tuple[np.ufunc, ...] = np.bitwise_or, np.bitwise_and, np.bitwise_xor
_MOST_PARTS = 7
_FEATURES = range(3, 7)
"""With fewer, a part sees only an order of the points."""
_GUESSES, _MOST_MISSED = 40, 12
"""For one trace of an equation; and the traces that may go without a member before the rest are given up."""


@dataclass(frozen=True)
class HyperplanePart:
    """The sets on which a polynomial has one of the `signs`, as a family of their own with one branch."""

    family: Family
    polynomial: Term
    signs: frozenset[int]
    features: tuple[Term, ...]
    """Independent functions of the point, of which the polynomial is a combination."""
    monic: bool
    """Whether the last feature always has the coefficient 1."""

    @property
    def is_equation(self) -> bool:
        return (1 in self.signs) == (-1 in self.signs)

    def members(self, model: FloatModel, points: Sequence[Value], masks: Sequence[int]) -> Work[dict[int, Parameters]]:
        """Exact parameters, for those of these traces for which some are found."""
        if not self.is_equation:
            model.spend(20 * len(masks), 0)
            return self._separating(points, masks)
        found: dict[int, Parameters] = {}
        for tried, mask in enumerate(masks):
            if tried - len(found) > _MOST_MISSED:
                break
            for solved in self._through(points, mask):
                model.spend(100, 0)
                if solved is not None and self._cuts_out(points, solved, mask):
                    found[mask] = solved
                    break
            yield from model.pause()
        return found

    def _separating(self, points: Sequence[Value], masks: Sequence[int]) -> dict[int, Parameters]:
        """By maximum-margin LPs."""
        from shatterproof.search.lifting.float_lp import guess
        from shatterproof.search.lifting.linearisation import LiftedBranch
        from shatterproof.search.lifting.point_features import PointFeatures

        lifted = LiftedBranch(self.family.branches[0], PointFeatures(self.family, points))
        signs = np.where(labels_of(masks, len(points)), 1.0, -1.0) * lifted.polarities[0]
        guessed = guess(lifted, lifted.tables[0][0], signs).members
        return {masks[i]: member for i, member in guessed.items() if self._cuts_out(points, member, masks[i])}

    def _through(self, points: Sequence[Value], mask: int) -> Iterator[Parameters | None]:
        """Solve the equation at the points that are to meet it, with ever larger guesses for what that leaves free."""
        [branch], random = self.family.branches, Random(0)
        met = (point for i, point in enumerate(points) if mask >> i & 1 == (0 in self.signs))
        places = (dict(zip(self.family.point, coordinates(point), strict=True)) for point in met)
        equations = [substitute(self.polynomial, place) for place in places]
        sides = [oriented(condition) for condition in conditions_of(branch) if is_comparison(condition)]
        equations += [p for p, sign in sides if sign > 0 and (p, -1) in sides and p.plain]
        for turn in range(_GUESSES):
            near = {t: random.randint(-1 - turn // 2, 1 + turn // 2) for t in branch.parameters}
            yield on_equations(equations, near)

    def _cuts_out(self, points: Sequence[Value], parameters: Parameters, mask: int) -> bool:
        return exact_trace(self.family, points, FoundMember(0, parameters)) == mask


@dataclass(frozen=True)
class Link:
    """A part, the connective that joins it to those before it, and what the whole branch calls its parameters."""

    part: HyperplanePart
    connective: np.ufunc
    parameters: tuple[Symbol, ...]


def chain_of(family: Family, branch: Branch) -> list[Link]:
    """The links that build the branch's member from the empty set; none if it is not of this form."""
    polynomials = polynomials_of(branch.member)
    own = [tuple(t for t in branch.parameters if t in p.variables) for p in polynomials]
    if not 0 < len(own) <= _MOST_PARTS or sum(map(len, own)) > len(set().union(*own)):
        return []
    signs = dict(zip(polynomials, np.meshgrid(*[_SIGNS] * len(own), indexing="ij"), strict=True))
    table = truths(branch.member, lambda p: signs[p.primitive[1]] * (1 if p.primitive[0] > 0 else -1))
    left, links = list(zip(polynomials, own, strict=True)), list[Link]()
    while left:
        if (peeled := _outermost(table)) is None:
            return []
        axis, held, connective, table = peeled
        polynomial, parameters = left.pop(axis)
        if (part := _part(family, branch, polynomial, parameters, held)) is None:
            return []
        links.insert(0, Link(part, connective, parameters))
    return [] if table else links


def _outermost(table: Array) -> tuple[int, frozenset[int], np.ufunc, Array] | None:
    """Write a truth table over signs as: the sign on one axis is among some, a connective, and a table of the rest."""
    choices = (held for size in (1, 2) for held in combinations(_SIGNS, size))
    for held, axis, connective in product(choices, range(table.ndim), _CONNECTIVES):
        tick()
        slices = dict(zip(_SIGNS, np.moveaxis(table, axis, 0), strict=True))
        rest = next(slices[sign] for sign in _SIGNS if (sign in held) == (connective is np.bitwise_and))
        if (rest.ndim or not rest) and all((slices[s] == connective(rest, s in held)).all() for s in _SIGNS):
            return axis, frozenset(held), connective, rest
    return None


def conditions_of(branch: Branch) -> Sequence[Literal]:
    """The conjuncts of what the branch allows."""
    return [] if isinstance(branch.allowed, bool) else branch.allowed.inputs or [branch.allowed]


def _part(
    family: Family, branch: Branch, polynomial: Poly, own: tuple[Symbol, ...], signs: frozenset[int]
) -> HyperplanePart | None:
    """Its parameters are numbered afresh, so that parts which differ only in their names are equal."""
    if not polynomial.plain:
        return None
    names: dict[Symbol, Term] = {t: new.term for t, new in zip(own, numbered("t", len(own)), strict=True)}
    h = substitute(polynomial, names)
    functions, features, monic = coefficients(h, numbered("t", len(own))), list[Term](), False
    for monomial in sorted(functions, key=lambda monomial: (not monomial, monomial)):
        if span_dimension([*features, functions[monomial]]) > len(features):
            features.append(functions[monomial])
            monic = not monomial
    if len(features) not in _FEATURES or len(own) < len(features) - 1:
        return None
    kept = (c for c in conditions_of(branch) if all(p.variables <= {*own} for p in polynomials_of(c)))
    allowed = family.at(all_of(kept), None, [names.get(t, 0) for t in branch.parameters])
    member = any_of(less(0, h * sign) if sign else is_zero(h) for sign in sorted(signs))
    if len(signs) == 2 and 0 in signs:
        member = negate(less(h * sum(signs), 0))
    alone = replace(family, branches=(Branch(len(own), allowed, member, ()),))
    return HyperplanePart(alone, h, signs, tuple(features), monic)
