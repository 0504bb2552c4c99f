"""Convex hulls and general position."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias, cast

from flint import fmpq_mat

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import Rational, is_rational
from shatterproof.kernel.core.algebra.polynomials import Term, determinant, total
from shatterproof.kernel.core.evaluator.functions import Call, builtin
from shatterproof.kernel.core.evaluator.statements import Chooser, Evaluating, Exists, choose_reals
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, negate
from shatterproof.kernel.core.rules.step import STATEMENTS
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.values.collections import List, items
from shatterproof.kernel.core.values.comparison import at_most, less
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.points import coordinates, rows_of
from shatterproof.kernel.core.values.presence import for_the_items


@dataclass(frozen=True)
class HullsMeet(Exists):
    """Both sides can be given weights >= 0 with the same positive sum and the same weighted sum of points."""

    sort = "hulls_meet"
    first: tuple[Value, ...]
    second: tuple[Value, ...]

    @staticmethod
    def of(first: Value, second: Value) -> "HullsMeet":
        goal = HullsMeet(tuple(items(first, ordered=False)), tuple(items(second, ordered=False)))
        rows_of(goal.first + goal.second)
        return goal

    @property
    def parts(self) -> tuple[Value, ...]:
        return self.first, self.second

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        points = [(1, *coordinates(point)) for point in self.first + self.second]
        weights = choose_reals(choose, (f"w{index + 1}" for index in range(len(points))))
        signed = weights[: len(self.first)] + [-weight for weight in weights[len(self.first) :]]
        balances = (is_zero(total(map(reals.multiply, signed, column))) for column in zip(*points, strict=True))
        return all_of((*(at_most(0, w) for w in weights), less(0, total(weights[: len(self.first)])), *balances))


Goals: TypeAlias = HullsMeet
STATEMENTS["hulls_meet"] = HullsMeet.of


@builtin("hulls_meet(A, B): the convex hulls of A and B share a point", informed=True)
def _hulls_meet(call: Call, wd: Conditions, first: Value, second: Value) -> Truth:
    def meet(_: Conditions, *sides: Sequence[Value]) -> Truth:
        goal = HullsMeet.of(*map(List, sides))
        return bool(goal.first and goal.second) and goal.truth(call.facts)

    return for_the_items(meet, wd, first, second)


@builtin("general(P): any d + 1 or fewer points of P are affinely independent")
def _general(wd: Conditions, points: Value) -> Truth:
    return for_the_items(_in_general_position, wd, points)


def _in_general_position(_: Conditions, points: Sequence[Value]) -> Truth:
    rows = [(1, *row) for row in rows_of(points)]
    return not rows or all_of(map(_independent, combinations(rows, min(len(rows), len(rows[0])))))


def _independent(rows: tuple[tuple[Term, ...], ...]) -> Truth:
    tick()
    if all(is_rational(x) for row in rows for x in row):
        return bool(fmpq_mat(cast(list[list[Rational]], list(map(list, rows)))).rank() == len(rows))
    # The first column is all ones, so it is part of some basis of the columns.
    choices = ((0, *columns) for columns in combinations(range(1, len(rows[0])), len(rows) - 1))
    minors = (determinant(tuple(tuple(row[c] for c in columns) for row in rows)) for columns in choices)
    return any_of(negate(is_zero(reals.tidied(minor))) for minor in minors)
