"""Formulas as witnesses: one member for every labelling of some points, given by terms in the labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra.numbers import Rational
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, collect, terms_of, variables_of
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, atoms, negate, replace_atoms
from shatterproof.kernel.core.rules.step import Context, Polynomial, Step, expect, polynomials_over
from shatterproof.kernel.core.signs.atoms import instance, polynomial_of, sign_atoms
from shatterproof.kernel.core.spaces.families import Family, numbered
from shatterproof.kernel.core.values.collections import Set, limit_items
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.facts import Fact, GrowthAtLeast, Shattered

_MOST_SPLITS = 8
"""So many labels may be tried both ways, one inside another."""


@dataclass(frozen=True)
class FormulaWitness(Step):
    """About `vc(F)`. For any labels y1..yn, each 0 or 1, the `parameters` give a member that holds point i if yi = 1,
    and misses it if yi = 0. So the points are distinct, and they are shattered.

    The points lie in the domain and the parameters are allowed, so membership has a value there. An atom that has none
    lies behind a guard, and may count either way.
    """

    rule = "formula"
    about: str
    points: tuple[tuple[tuple[int, Rational], ...], ...]
    """Each by its coordinates that are not zero: the axis, counted from 0, and the value."""
    parameters: tuple[Polynomial, ...]
    branch: int = 0

    def rows(self, family: Family) -> list[list[Rational]]:
        """All the coordinates of each point."""
        axes = range(family.dimension)
        limit_items(len(self.points) * len(axes))
        require(all(axis in axes for point in self.points for axis, _ in point), "a point has no such coordinate")
        return [[given.get(axis, 0) for axis in axes] for given in map(dict, ticking(self.points))]

    def terms(self, family: Family) -> list[Term]:
        return polynomials_over(numbered("y", len(self.points)), family.branch(self.branch).arity, self.parameters)

    def check(self, context: Context) -> list[Fact]:
        family, n = expect(context.arguments(self.about, "vc")[0], Family), len(self.points)
        parameters, rows, branch = self.terms(family), self.rows(family), family.branch(self.branch)
        points: list[Value] = list(map(point_of, rows))
        inside = family.domain is True or all(family.at(family.domain, point) is True for point in ticking(points))
        require(inside, "a point is not known to lie in the domain")
        require(_always(family.at(branch.allowed, None, parameters)), "the parameters are not known to be allowed")
        holds = _membership(family, family.at(branch.member, None, parameters))
        for row, y in zip(ticking(rows), numbered("y", n), strict=True):
            held = holds(row)
            follows = _always(instance(held, {y: 1})) and _always(negate(instance(held, {y: 0})))
            require(follows, "the membership of a point is not known to follow its label")
        return [Shattered((family, Set.of(points))), GrowthAtLeast(family, n, 2**n)]


def _membership(family: Family, member: Truth) -> Callable[[Sequence[Rational]], Truth]:
    """From a point to the labels with which it is held. Points that agree where an atom looks share the work on it."""
    axis_of = {x: axis for axis, x in enumerate(family.point)}
    seen = {atom: sorted(polynomial_of(atom).variables & axis_of.keys()) for atom in atoms(member)}

    @cache
    def at(atom: Literal, *values: Rational) -> Truth:
        place = dict(zip(seen[atom], values, strict=True))
        zeros = {x for x, value in place.items() if value == 0}
        rest = collect({m: c for m, c in polynomial_of(atom).terms.items() if zeros.isdisjoint(m)})
        known = _by_bounds(substitute(rest, place)) if polynomial_of(atom).plain else None
        return instance(sign_atoms(rest)[0], place) if known is None else known

    return lambda row: replace_atoms(member, lambda atom: at(atom, *[row[axis_of[x]] for x in seen[atom]]))


def _by_bounds(term: Term) -> bool | None:
    """Whether a term in the labels is positive, if its coefficients show it: each product of labels is 0 or 1."""
    if isinstance(term, Poly) and not term.plain:
        return None
    constant, others = terms_of(term).get((), 0), [c for monomial, c in terms_of(term).items() if monomial]
    if constant + sum(c for c in others if c < 0) > 0:
        return True
    return None if constant + sum(c for c in others if c > 0) > 0 else False


def _bounded(atom: Literal) -> Truth:
    return atom if (known := _by_bounds(polynomial_of(atom))) is None else known


def _always(formula: Truth, splits: int = _MOST_SPLITS) -> bool:
    """Whether a formula is seen to hold for all labels: by bounds, or else for both values of its first label."""
    if isinstance(formula := replace_atoms(formula, _bounded), bool):
        return formula
    y = min((y for atom in atoms(formula) for y in variables_of(polynomial_of(atom))), default=None)
    return y is not None and splits > 0 and all(_always(instance(formula, {y: v}), splits - 1) for v in (0, 1))
