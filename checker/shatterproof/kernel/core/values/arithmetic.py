"""Arithmetic on every sort of number. An operation that may have no value takes the conditions `wd` first."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from flint import fmpq

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra import numbers, ranges, reals
from shatterproof.kernel.core.algebra.numbers import (
    INF,
    SHORT_BITS,
    bits,
    is_infinite,
    is_rational,
    limit_bits,
    normal,
    ratio,
)
from shatterproof.kernel.core.algebra.polynomials import Operator, Poly, Term, height, is_whole, total, variables_of
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.logic.circuit import Literal, Truth, any_of, negate
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.signs.possible import possible_signs
from shatterproof.kernel.core.values.cases import Count, OrderEncoded, choice, lift
from shatterproof.kernel.core.values.comparison import at_most, less, negative, number, real
from shatterproof.kernel.core.values.conditions import Conditions, with_failure
from shatterproof.kernel.core.values.kinds import Cases, Entry, Value

_MOST_COUNTED = 100_000
_LONG_BITS = 200_000


def whole(wd: Conditions, value: Value) -> Term:
    """An integer, perhaps symbolic."""
    if type(value) is int:
        return value
    if not is_whole(term := real(value)):
        wd.demand(is_zero(term - (rounded := floor_of(term))), "a whole number should stand here")
        return rounded
    return term


def integer(value: Value, least: float = -INF) -> int:
    """An integer that is known exactly."""
    if type(value) is not int:
        rounded, failure = with_failure(lambda wd: whole(wd, value))
        if type(rounded) is not int or failure is not False:
            raise Blocked("a whole number must be known exactly here", value)
        return integer(rounded, least)
    if value < least:
        raise Undefined(f"a whole number of at least {least} should stand here")
    return value


def add(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int:
        return left + right
    if is_rational(left) and is_rational(right):
        return _limited(left + right)
    if isinstance(left, Cases) or isinstance(right, Cases):
        return add_up(wd, [(left, True), (right, True)])
    if is_infinite(number(left)) | is_infinite(number(right)):
        wd.demand(not (is_infinite(left) and is_infinite(right) and left != right), "`inf - inf` has no value")
        return left if is_infinite(left) else right
    return _limited(real(left) + real(right))


def _limited(term: Term) -> Term:
    if (size := height(term) if isinstance(term, Poly) else bits(term)) > _LONG_BITS:
        limit_bits(size)
        tick()
    return normal(term)


def subtract(wd: Conditions, left: Value, right: Value) -> Value:
    return add(wd, left, -right if type(right) is int else negative(right))


def multiply(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int and left.bit_length() + right.bit_length() <= SHORT_BITS:
        return left * right
    if is_rational(left) and is_rational(right):
        return _limited(fmpq(left) * right)
    for infinity, other in (number(left), number(right)), (right, left):
        if is_infinite(infinity):
            above, below = less(0, other), less(other, 0)
            wd.demand(any_of((above, below)), "`0 * inf` has no value")
            return choice([(infinity, above), (-infinity, below)])
    return _limited(reals.multiply(real(left), real(right)))


def divide(wd: Conditions, left: Value, right: Value) -> Value:
    if is_rational(left) and is_rational(right) and right:
        return _limited(fmpq(left) / right)
    if is_infinite(number(right)):
        wd.demand(not is_infinite(number(left)), "`inf / inf` has no value")
        return 0
    wd.demand(negate(is_zero(real(right))), "division by zero")
    return multiply(wd, left, reals.inverse(real(right)))


def modulo(wd: Conditions, left: Value, right: Value) -> Value:
    if type(left) is int and type(right) is int and right and left.bit_length() <= _LONG_BITS:
        return left % right
    return subtract(wd, left, multiply(wd, right, floor_of(real(divide(wd, real(left), real(right))))))


def power(wd: Conditions, base: Value, exponent: Value) -> Value:
    if is_rational(base) and type(exponent) is int and exponent >= 0 and not _is_lengthy(base, exponent):
        return numbers.rational_power(base, exponent)
    if is_infinite(number(base)) | is_infinite(number(exponent)):
        wd.demand(less(1, base) if is_infinite(exponent) else base == INF, "this power has no value")
        above, below = less(0, exponent), less(exponent, 0)
        return choice([(INF, above), (0, below), (1, negate(any_of((above, below))))])
    return _real_power(wd, real(base), real(exponent))


def _real_power(wd: Conditions, base: Term, exponent: Term) -> Value:
    if type(exponent) is int and not _is_lengthy(base, exponent):
        return reals.power(base if exponent >= 0 else real(divide(wd, 1, base)), abs(exponent))
    if type(exponent) is fmpq:
        wd.demand(at_most(0, base), "a fractional power or root needs a number that is not negative")
        return power(wd, reals.root(base, int(exponent.q)), int(exponent.p))
    if less(base, 0) is True:
        n = whole(wd, exponent)
        return multiply(wd, 1 - reals.fraction(n * ratio(1, 2)) * 4, power(wd, -base, n))  # the first is (-1)^n
    positive = less(0, base)
    usual = positive is not False and reals.exp(reals.multiply(exponent, reals.ln(base)))
    if positive is True:
        return usual
    wd.demand(at_most(0, base), "this power needs a base that is not negative")
    wd.demand(any_of((positive, at_most(0, exponent))), "division by zero")
    at_zero = choice([(0, less(0, exponent)), (1, at_most(exponent, 0))])
    return choice([(usual, positive), (at_zero, negate(positive))])


def _is_lengthy(base: Term, exponent: int) -> bool:
    """Whether a power is better left as an exponential, as (1 - 1e-6)^(10^7) is: its digits are many."""
    return type(base) is fmpq and bits(base) * abs(exponent) > _LONG_BITS and 0 < base < 2


def ln(wd: Conditions, value: Value) -> Value:
    wd.demand(less(0, number(value)), "a logarithm needs a positive number")
    return value if is_infinite(value) else reals.ln(real(value))


def floor_of(term: Term) -> Term:
    if not isinstance(term, Poly):
        return numbers.floor(term)
    for precision in ranges.PRECISIONS[:1] if variables_of(term) else ranges.PRECISIONS:
        if (high := ranges.exact(ranges.enclose(term, precision)[1])) is not None:
            guess = numbers.floor(high)
            low = ranges.exact(ranges.enclose(term - guess, precision)[0])
            if low is not None and low > -1 and -1 not in possible_signs(term - guess):
                return guess
    return term - reals.fraction(term)


def factorial(wd: Conditions, value: Value) -> Term:
    n = whole(wd, value)
    wd.demand(at_most(0, n), "a factorial needs a whole number of at least 0")
    return reals.factorial(n if variables_of(n) else integer(n))


def binom(top: Value, bottom: Value) -> Term:
    """top (top - 1) ... (top - k + 1) / k!, and 0 for negative k."""
    top, k = number(top), integer(bottom)
    if type(top) is int and top >= 0:
        return numbers.choose(top, k)
    return 0 if k < 0 else binomials(real(top), k)[-1]


def binomials(top: Term, last: int) -> list[Term]:
    """binom(top, 0), ..., binom(top, last)."""
    limit_bits(last * last * (1 + height(top)) // 100 if is_rational(top) else last**3)
    row: list[Term] = [1]
    for k in range(last):
        tick()
        row.append(_limited(reals.multiply(row[-1], (top - k) * ratio(1, k + 1))))
    return row


def sauer_sum(n: Term, d: int) -> Term:
    """binom(n, 0) + ... + binom(n, d)."""
    if type(n) is int and 0 <= n <= d:
        return numbers.rational_power(2, n)
    return total(binomials(n, d)) if d >= 0 else 0


class _OfBinomials(Operator):
    """`binom` or `sauer`, with the floor of its second argument. Each is whole at a whole first argument."""

    def __call__(self, *args: Term) -> Term:
        n, k = args
        if isinstance(k, Poly):
            return super().__call__(n, k)
        return (binom if self.name == "binom" else sauer_sum)(n, numbers.floor(k))

    def is_whole_at(self, args: Sequence[Term]) -> bool:
        return is_whole(args[0])


BINOM, SAUER = _OfBinomials("binom"), _OfBinomials("sauer")


def sauer(wd: Conditions, n: Value, d: Value) -> Value:
    n, d = number(n), d if is_infinite(number(d)) else whole(wd, d)
    if d == INF or (type(n) is int and n >= 0 and at_most(n, d) is True):
        wd.demand(less(-1, n), "this sum of binomials has no value")
        return power(wd, 2, n)
    return sauer_sum(real(n), integer(d)) if less(d, 0) is not True else 0


def add_up(wd: Conditions, terms: Iterable[Entry]) -> Value:
    """The sum of the terms whose truths hold. Order-encoded integers are added as one count, in no order."""
    parts = [term if present is True else choice([(term, present), (0, negate(present))]) for term, present in terms]
    result: Value = 0
    for part in ticking(parts):
        if not isinstance(part, Cases | Poly):
            result = add(wd, result, part)
    if symbolic := [part for part in parts if isinstance(part, Poly)]:
        result = add(wd, result, _limited(total(symbolic)))
    tables: list[Value] = [p for p in parts if isinstance(p, Cases)]
    if tables and (counted := _as_count(tables)):
        base, result = (result, 0) if type(result) is int else (0, result)
        single = len(tables) == 1 and not isinstance(tables[0], Count)
        tables = [lift(add, wd, base, tables[0]) if single else Count(base + counted[0], counted[1])]
    for table in tables:
        result = table if result == 0 and isinstance(table, OrderEncoded) else lift(add, wd, result, table)
    return result


def _as_count(tables: Iterable[Value]) -> tuple[int, list[Literal]] | None:
    """The least value of their sum, and formulas that each add one to it; None if that cannot be done."""
    base, steps = 0, list[tuple[Truth, int]]()
    for table in tables:
        if isinstance(table, Count):
            base += table.base
            steps += ((literal, 1) for literal in table.cardinality.inputs)
        elif isinstance(table, OrderEncoded) and all(type(value) is int for value in table.values):
            values = list(map(int, table.values))
            base += values[0]
            steps += zip(table.truths[1:], (high - low for low, high in pairwise(values)), strict=True)
        else:
            return None
    if sum(size for _, size in steps) > _MOST_COUNTED:
        return None
    return base, [literal for literal, size in steps if isinstance(literal, Literal) for _ in range(size)]
