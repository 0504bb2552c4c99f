"""A branch of a family whose members are the solutions of some inequalities."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, collect, terms_of, variables_of
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Literal, Truth, below, conjuncts, negate, order_of, replace_atoms
from shatterproof.kernel.core.rules.step import Polynomial
from shatterproof.kernel.core.signs.atoms import polynomial_of, sign_atoms
from shatterproof.kernel.core.spaces.families import Branch, Family, numbered, polynomials_of
from shatterproof.kernel.core.values.comparison import is_defined


@lru_cache(maxsize=8)
def _axes(dimension: int) -> frozenset[Symbol]:
    return frozenset(numbered("x", dimension))


class Inequalities:
    """A member that is not empty holds a point just if each of the `sides` is positive or, unless strict, zero.

    A member may also be empty by a condition on its parameters alone; `guarded` says whether there is one.
    """

    def __init__(self, family: Family, branch: Branch) -> None:
        tick()
        self.family, self.branch, self.guarded = family, branch, False
        self.conditions = conjuncts(branch.allowed)
        """What the parameters of a member meet, unless it is empty."""
        self.sides: dict[Poly, bool] = {}
        """For each, whether it is strict."""
        for part in sorted(conjuncts(replace_atoms(branch.member, self._given_the_constraint)), key=order_of):
            if part.inputs:
                continue
            if not any(map(self.has_point, polynomials_of(part))):
                self.guarded = True
                self.conditions.add(part)
                continue
            atom = part if part.positive else part.negation
            require(not below(atom), "a member is not a conjunction of inequalities")
            side = polynomial_of(atom) if part.positive else -polynomial_of(atom)
            require(is_defined(side) is True, "an inequality may be undefined")
            self.sides[side] = part.positive or self.sides.get(side, False)

    def _given_the_constraint(self, atom: Literal) -> Truth:
        if atom.negation in self.conditions or atom.rival in self.conditions:
            return False
        return atom in self.conditions or atom

    def has_point(self, term: Term) -> bool:
        return not variables_of(term).isdisjoint(_axes(self.family.dimension))

    def has_parameter(self, term: Term) -> bool:
        return not variables_of(term).issubset(_axes(self.family.dimension))

    def is_positive(self, term: Term, or_zero: bool) -> bool:
        """Of every member that is not empty: whether a condition on the parameters says so in as many words."""
        positive, negative = sign_atoms(term)
        wanted = (positive, negate(negative)) if or_zero else (positive,)
        return any(truth is True or truth in self.conditions for truth in wanted)

    def is_zero(self, term: Term) -> bool:
        return self.is_positive(term, or_zero=True) and self.is_positive(-term, or_zero=True)

    def is_equation(self, side: Term) -> bool:
        """Whether it is zero at the points of a member, being a side together with its negation."""
        return all(isinstance(h, Poly) and self.sides.get(h) is False for h in (side, -side))

    def others(self, side: Term) -> list[Poly]:
        """The sides apart from this inequality or equation."""
        return [h for h in self.sides if h != side and not (h == -side and self.is_equation(side))]

    def key(self, side: Poly) -> Poly:
        """The side must be a term in the point, its key, plus a term in the parameters.

        A member that holds a point of least key then meets this inequality at all the points.
        """
        key = collect({m: c for m, c in terms_of(side).items() if any(self.has_point(s.term) for s in m)})
        require(not self.has_parameter(key), "an inequality does not keep the point apart from the parameters")
        assert isinstance(key, Poly)
        return key


def read_terms(members: Sequence[Inequalities], stated: Iterable[Polynomial]) -> list[Term]:
    """Terms in the symbols that occur in the sides, so that each has a value everywhere."""
    symbols = {str(symbol): symbol for member in members for side in member.sides for symbol in side.symbols}
    terms = []
    for polynomial in stated:
        tick()
        terms.append(polynomial.over(symbols))
    return terms
