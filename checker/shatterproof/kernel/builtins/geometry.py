"""Convex hulls and general position."""

from itertools import combinations

from flint import fmpq_mat

from shatterproof.kernel.algebra.numbers import is_rational
from shatterproof.kernel.algebra.polynomials import Term, determinant
from shatterproof.kernel.builtins.table import Call, builtin
from shatterproof.kernel.clock import tick
from shatterproof.kernel.estimates.signs import is_zero
from shatterproof.kernel.knowledge.goals import HullsMeet
from shatterproof.kernel.logic.circuit import Truth, all_of, any_of, negate
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import items
from shatterproof.kernel.values.points import rows_of


def hulls_goal(first: Value, second: Value) -> HullsMeet:
    goal = HullsMeet(tuple(items(first, ordered=False)), tuple(items(second, ordered=False)))
    rows_of(goal.first + goal.second)
    return goal


@builtin("hulls_meet(A, B): the convex hulls of A and B share a point", informed=True)
def _hulls_meet(call: Call, first: Value, second: Value) -> Truth:
    goal = hulls_goal(first, second)
    return bool(goal.first and goal.second) and goal.truth(call.facts)


@builtin("general(P): any d + 1 or fewer points of P are affinely independent")
def _general(points: Value) -> Truth:
    rows = [(1, *row) for row in rows_of(items(points, ordered=False))]
    return not rows or all_of(map(_independent, combinations(rows, min(len(rows), len(rows[0])))))


def _independent(rows: tuple[tuple[Term, ...], ...]) -> Truth:
    tick()
    if all(is_rational(x) for row in rows for x in row):
        return bool(fmpq_mat([list(row) for row in rows]).rank() == len(rows))
    minors = ((0, *columns) for columns in combinations(range(1, len(rows[0])), len(rows) - 1))
    return any_of(negate(is_zero(determinant(tuple(tuple(row[c] for c in cs) for row in rows)))) for cs in minors)
