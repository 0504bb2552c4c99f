"""The arithmetic operators on numbers and on points alike. A point is a vector of finite numbers."""

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.values import arithmetic
from shatterproof.kernel.core.values.cases import lift
from shatterproof.kernel.core.values.comparison import negative, real
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Cases, Value
from shatterproof.kernel.core.values.points import coordinates


def plus(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int:
        return left + right
    if _may_be_a_point(left) or _may_be_a_point(right):
        return lift(_plus_in_one_case, wd, left, right)
    return arithmetic.add(wd, left, right)


def _plus_in_one_case(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is tuple or type(right) is tuple:
        return tuple(arithmetic.add(wd, a, b) for a, b in _paired(left, right))
    return arithmetic.add(wd, left, right)


def minus(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int:
        return left - right
    return plus(wd, left, opposite(wd, right))


def opposite(wd: Conditions, value: Value) -> Value:
    return lift(times, wd, -1, value) if _may_be_a_point(value) else negative(value)


def times(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is not tuple and type(right) is not tuple:
        return arithmetic.multiply(wd, left, right)
    if type(left) is type(right):
        raise Undefined("two points cannot be multiplied; write `dot(p, q)` for their inner product")
    factor, point = (left, right) if type(right) is tuple else (right, left)
    return tuple(arithmetic.multiply(wd, real(factor), a) for a in coordinates(point))


def over(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is tuple:
        return tuple(arithmetic.divide(wd, a, real(right)) for a in coordinates(left))
    return arithmetic.divide(wd, left, right)


def dot(wd: Conditions, left: Value, right: Value) -> Term:
    return real(arithmetic.add_up(wd, [(arithmetic.multiply(wd, a, b), True) for a, b in _paired(left, right)]))


def norm(wd: Conditions, point: Value) -> Value:
    """A sum of squares is never negative, so its root needs no condition."""
    return reals.root(dot(wd, point, point), 2)


def _paired(left: Value, right: Value) -> list[tuple[Term, Term]]:
    first = coordinates(left)
    return list(zip(first, coordinates(right, len(first)), strict=True))


def _may_be_a_point(value: Value) -> bool:
    return type(value) is tuple or (type(value) is Cases and any(type(case) is tuple for case in value.values))
