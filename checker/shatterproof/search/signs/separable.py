"""The theory of separable atoms: those that are a function of the point plus a function of the parameters.

A linear program finds real points for the solver's signs, and Fourier-Motzkin tells which labellings these allow.
"""

import math
from collections.abc import Iterable, Iterator
from operator import mul

from shatterproof.kernel.api import Family, Literal, Poly, Term, polynomial_of, symbols_of
from shatterproof.search.linear_theory import LpValues, value_of
from shatterproof.search.prover import Work
from shatterproof.search.sat.solver import Solver
from shatterproof.search.signs import real_arithmetic
from shatterproof.search.signs.fourier_motzkin import FourierMotzkin, features
from shatterproof.search.signs.labellings import Labellings


def sort_key(family: Family, shattering: bool) -> Term | None:
    """The first feature; or None on the line, where points can be sorted strictly."""
    key = next((feature for feature in features(family) if feature.plain), family.point[0].term)
    strictly = family.dimension == 1 and key == family.point[0].term and (shattering or family.domain is True)
    return None if strictly else key


class SeparableTheory:
    def __init__(self, members: Labellings) -> None:
        self._members, self._smt = members, members.smt
        self._template = members.template()
        self._clauses = self._template.flush()
        self._coordinates = {symbol for row in members.rows for x in row for symbol in symbols_of(x)}
        self._conditions = FourierMotzkin(members.smt, members.family, members.rows)
        numbers, known = self._template.numbers, self._template.known
        self._denials = [
            (instance, [-numbers[literal] for literal in instance.literals if not known.get(literal)])
            for instance in self._conditions.instances
            if all(known.get(literal) or literal in numbers for literal in instance.literals)
        ]
        """Each instance whose literals may hold in the template, with the clause that they do not."""

    def add(self, mask: int) -> Work[None]:
        if renaming := self._members.name(mask):
            yield from self._conditions.add(mask, renaming)

    def impossible(self, masks: Iterable[int]) -> Iterator[int] | None:
        needed = self._smt.needed()
        holding = set(needed)
        on_points = [
            literal for literal in needed if self._is_on_points(literal if literal.positive else literal.negation)
        ]
        implied = (condition for literals, condition in self._conditions.implications if holding.issuperset(literals))
        rows = real_arithmetic.inequalities(list(dict.fromkeys([*on_points, *implied])))
        if (values := real_arithmetic.linear(self._smt, rows)) is None:
            return None
        return self._impossible_at(values, masks)

    def _is_on_points(self, atom: Literal) -> bool:
        return isinstance(atom.meaning, Poly) and all(s.variables <= self._coordinates for s in atom.meaning.symbols)

    def _impossible_at(self, values: LpValues, masks: Iterable[int]) -> Iterator[int]:
        """With the points at these values, deny each instance whose condition fails, and ask for each labelling."""
        exact = [value_of(part, values) for part in self._conditions.parts]
        scale = math.lcm(*(int(x.denominator) for x in exact))
        whole = [int(x * scale) for x in exact].__getitem__
        clauses = [clause for i, clause in self._denials if sum(map(mul, i.weights, map(whole, i.parts))) < i.strict]
        for literal, number in self._template.numbers.items():
            if self._is_on_points(literal):
                clauses.append([number if value_of(polynomial_of(literal), values) > 0 else -number])
        with Solver([*self._clauses, *clauses]) as solver:
            yield from (m for m in masks if solver.solve(None, self._members.assumptions(self._template, m)) is False)
