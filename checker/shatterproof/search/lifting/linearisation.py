"""The linearisation of one branch of a family on given points: each monomial in the parameters is a variable."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

import numpy as np
from flint import fmpq_mat

from shatterproof.kernel.api import (
    Array,
    Branch,
    Literal,
    Monomial,
    Poly,
    Rational,
    Symbol,
    Term,
    coefficients,
    collect,
    normal,
    polynomials_of,
    terms_of,
    truths,
)
from shatterproof.numerics.floats import as_float
from shatterproof.search.lifting.point_features import PointFeatures
from shatterproof.search.linear_theory import Inequality, LpValues, squares_among, value_of
from shatterproof.search.nnf import oriented, parts_of, sides_of

Parameters = list[Rational]
NO_POINT = -1
_ROUNDING = 1e-13


class Constraint(Inequality):
    """An inequality, and the `point` that demands it.

    A product of other constraints has them as its `premises`.
    """

    atom: "tuple[LiftedBranch, Literal] | None" = None
    """If it is what an atom of the family, or its negation, says at the point: the branch and that literal."""

    def __init__(
        self, factors: tuple[Term, ...], strict: bool, point: int = NO_POINT, premises: Sequence["Constraint"] = ()
    ) -> None:
        super().__init__(factors, strict)
        self.point, self.premises = point, premises


@lru_cache(maxsize=4096)
def times(first: Constraint, second: Constraint) -> Constraint:
    return Constraint(first.factors + second.factors, first.strict and second.strict, premises=(first, second))


class LiftedBranch:
    """A branch, lifted to the space of its monomials. It must be `linearisable` over the features."""

    def __init__(self, branch: Branch, features: PointFeatures) -> None:
        self.branch, self._features = branch, features
        self.polynomials = polynomials_of(branch.member)
        every = polynomials_of(branch.member, branch.allowed)
        self._parts = {polynomial: coefficients(polynomial, branch.parameters) for polynomial in every}
        self.monomials = sorted({(), *(monomial for parts in self._parts.values() for monomial in parts)})
        self.nonlinear = [monomial for monomial in self.monomials if len(monomial) > 1]
        self._terms: dict[tuple[Poly, int], Term] = {}
        self._constraints: dict[tuple[Literal, int], Constraint] = {}

    def term(self, polynomial: Poly, point: int) -> Term:
        """One of the branch's primitive polynomials at a point."""
        if (polynomial, point) not in self._terms:
            x = {} if point == NO_POINT else self._features.at(point)
            self._terms[polynomial, point] = collect(
                {monomial: _value(part, x) for monomial, part in self._parts[polynomial].items()}
            )
        return self._terms[polynomial, point]

    def constraint(self, literal: Literal, point: int) -> Constraint:
        """What an atom or its negation says at a point."""
        if (literal, point) not in self._constraints:
            polynomial, sign = oriented(literal)
            term = self.term(polynomial, point)
            self._constraints[literal, point] = Constraint((term if sign > 0 else -term,), literal.positive, point)
            self._constraints[literal, point].atom = self, literal
        return self._constraints[literal, point]

    def violation(self, formula: Literal, point: int, met: Callable[[Constraint], bool]) -> list[Constraint] | None:
        """Constraints that are not `met`, while the formula needs one of them. None if the formula holds."""
        parts, needed = parts_of(formula)
        if not parts:
            constraint = self.constraint(formula, point)
            if met(constraint) or (not isinstance(constraint.term, Poly) and constraint.holds({})):
                return None
            return [constraint] if isinstance(constraint.term, Poly) else []
        failing = []
        for count, part in enumerate(parts, 1):
            if (found := self.violation(part, point, met)) is not None:
                failing.append(found)
            elif count - len(failing) == needed:
                return None
        return list(dict.fromkeys(c for found in sorted(failing, key=len)[: len(parts) - needed + 1] for c in found))

    @cached_property
    def tables(self) -> tuple[Array, Array]:
        """By polynomial, point and monomial: the coefficient in floats, and the sum of the sizes of its terms."""
        shape = len(self.polynomials), len(self._features.floats), len(self.monomials)
        table, sizes = np.zeros(shape), np.zeros(shape)
        columns = dict(zip(self._features.axes, self._features.floats.T, strict=True))
        with np.errstate(all="ignore"):
            for j, polynomial in enumerate(self.polynomials):
                for monomial, part in self._parts[polynomial].items():
                    for powers, c in terms_of(part).items():
                        column = math.prod((columns[x] for x in powers), start=as_float(c))
                        table[j, :, self.monomials.index(monomial)] += column
                        sizes[j, :, self.monomials.index(monomial)] += np.abs(column)
        return table, sizes

    @cached_property
    def polarities(self) -> Array:
        """For each polynomial, the sign that counts towards being inside; one of them if both do."""
        signs = dict(sides_of(self.branch.member))
        return np.array([signs[polynomial] for polynomial in self.polynomials])

    @cached_property
    def exact_lift(self) -> bool:
        """Whether any values of the monomials can be matched by parameters, if these need not be allowed."""
        return len(self.absorbed) == len(self.nonlinear)

    @cached_property
    def only_condition_nonlinear(self) -> bool:
        """Whether the condition on the parameters is nonlinear in them, and nothing else is."""
        acting = {monomial for polynomial in self.polynomials for monomial in self._parts[polynomial]}
        return bool(self.nonlinear) and acting.isdisjoint(self.nonlinear)

    @cached_property
    def needed(self) -> list[Monomial]:
        """The monomials that a linear program cannot do without."""
        return [monomial for monomial in self.monomials if len(monomial) < 2 or not self.exact_lift]

    @cached_property
    def conditions(self) -> list[Constraint]:
        """Inequalities among the `needed` monomials that hold for all members, equations apart."""
        allowed = self.branch.allowed
        literals = [] if isinstance(allowed, bool) else allowed.inputs or [allowed]
        sides = {literal: oriented(literal) for literal in literals if not parts_of(literal)[0]}
        roomy = [literal for literal, (p, sign) in sides.items() if (p, -sign) not in sides.values()]
        stated = [self.constraint(literal, NO_POINT) for literal in roomy]
        squares = [Constraint(factors, False) for factors in squares_among(self.nonlinear)]
        return [constraint for constraint in stated + squares if constraint.row.keys() <= {*self.needed}]

    def evaluate(self, values: LpValues, points: Array) -> tuple[Array, Array]:
        """Which of the points are inside, exactly; and the polynomials' values there, roughly but with right signs."""
        z = np.array([as_float(values.get(monomial, 0)) for monomial in self.monomials])
        table, sizes = self.tables
        chosen: Array | slice = points
        if len(points) * 4 < len(self._features.floats):
            table, sizes, chosen = table[:, points], sizes[:, points], slice(None)
        with np.errstate(all="ignore"):
            found, error = (table @ z)[:, chosen], (sizes @ np.abs(z))[:, chosen] * _ROUNDING + 1e-100
            unsure = ~(np.abs(found) > error)
        for j, i in np.argwhere(unsure).tolist():
            value = value_of(self.term(self.polynomials[j], int(points[i])), values)
            found[j, i] = (int(value > 0) - int(value < 0)) * 1e-100
        rows = dict(zip(self.polynomials, found, strict=True))
        inside = truths(self.branch.member, lambda p: rows[p.primitive[1]] * int(p.primitive[0]))
        return np.broadcast_to(inside, len(points)), found

    def allows(self, values: LpValues) -> bool:
        allowed = self.branch.allowed
        if isinstance(allowed, bool):
            return allowed
        return self.violation(allowed, NO_POINT, lambda constraint: constraint.holds(values)) is None

    def lift(self, parameters: Sequence[Rational]) -> LpValues:
        named = dict(zip(self.branch.parameters, parameters, strict=True))
        return {monomial: math.prod(named[t] for t in monomial) for monomial in self.monomials} | {
            (t,): value for t, value in named.items()
        }

    @cached_property
    def powers(self) -> Array:
        """The exponents, by monomial and parameter."""
        return np.array([list(map(monomial.count, self.branch.parameters)) for monomial in self.monomials])

    def lift_floats(self, parameters: Array) -> Array:
        """For each line of parameters, a line with the values of the monomials."""
        values = np.ones((len(parameters), len(self.monomials)))
        for row, t in np.argwhere(self.powers).tolist():
            values[:, row] *= parameters[:, t] ** int(self.powers[row, t])
        return values

    def lower(self, values: LpValues) -> Parameters:
        """Parameters that give the member's polynomials the same values, as far as `absorbed` reaches."""
        named = {t: values.get((t,), 0) for t in self.branch.parameters}
        for monomial, shares in self.absorbed.items():
            excess = values.get(monomial, 0) - math.prod(named[t] for t in monomial)
            for t, share in shares.items():
                named[t] = normal(named[t] + share * excess)
        return list(named.values())

    @cached_property
    def absorbed(self) -> dict[Monomial, dict[Symbol, Rational]]:
        """The nonlinear monomials that act on membership just as a combination of purely linear parameters does.

        The square of a coordinate of a ball's centre is one: it acts as minus the squared radius.
        """
        free = [t for t in self.branch.parameters if not any(t in monomial for monomial in self.nonlinear)]
        shares = {}
        for monomial in self.nonlinear:
            reduced = self.forms([*((t,) for t in free), monomial])
            pivots = [next(j for j, entry in enumerate(row) if entry != 0) for row in reduced]
            if len(free) not in pivots:
                shares[monomial] = {free[j]: normal(row[-1]) for j, row in zip(pivots, reduced, strict=True)}
        return shares

    def forms(self, monomials: Sequence[Monomial]) -> list[list[Rational]]:
        """The coefficients of the member's polynomials as linear forms in these monomials, in reduced echelon form."""
        forms: dict[tuple[Poly, Monomial], list[Rational]] = {}
        for polynomial in self.polynomials:
            for column, monomial in enumerate(monomials):
                for powers, c in terms_of(self._parts[polynomial].get(monomial, 0)).items():
                    forms.setdefault((polynomial, powers), [0] * len(monomials))[column] = c
        reduced, rank = fmpq_mat(len(forms), len(monomials), [c for form in forms.values() for c in form]).rref()
        return [[*row] for row in reduced.tolist()[:rank]]


def _value(term: Term, x: Mapping[Symbol, Rational]) -> Rational:
    return sum(math.prod((x[symbol] for symbol in monomial), start=c) for monomial, c in terms_of(term).items())
