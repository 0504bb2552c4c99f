"""Arithmetic and order on every kind of number: rationals, infinities, real terms and tables of cases."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from flint import fmpq

from shatterproof.kernel.algebra import numbers, ranges, reals
from shatterproof.kernel.algebra.numbers import (
    INF,
    RATIONALS,
    SHORT_BITS,
    afford,
    bits,
    is_extended,
    is_infinite,
    is_rational,
    normal,
    rank,
    ratio,
)
from shatterproof.kernel.algebra.polynomials import (
    Poly,
    Symbol,
    Term,
    height,
    is_whole,
    symbols_of,
    total,
    variables_of,
)
from shatterproof.kernel.clock import tick, ticking
from shatterproof.kernel.errors import Blocked, Undefined
from shatterproof.kernel.estimates.possible import possible_signs
from shatterproof.kernel.estimates.signs import is_zero, sign_of
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, any_of, negate
from shatterproof.kernel.values.cases import Cases, Count, Entry, Ladder, Value, choice, ladder, lift, rungs, units
from shatterproof.kernel.values.guards import demand

_MOST_COUNTED = 100_000
_LONG_BITS = 200_000
_KINDS: dict[type, str] = {tuple: "a point", str: "a text", bool: "a formula", Bit: "a formula"}
_KINDS |= dict.fromkeys((*RATIONALS, float, Poly, Ladder, Count), "a number")


def kind(value: Value) -> str:
    """What a value is, in the words of error messages."""
    if type(value) in _KINDS:
        return _KINDS[type(value)]
    if isinstance(value, Cases):
        if len(kinds := set(map(kind, value.values))) > 1:
            raise Blocked("the kind of a value must be known here", value)
        return kinds.pop()
    return str(value.kind)


def number(value: Value) -> Value:
    if not (is_extended(value) or isinstance(value, Poly)):
        raise Undefined(f"a number should stand here, not {kind(value)}")
    return value


def real(value: Value) -> Term:
    if isinstance(value, Cases):
        raise Blocked("a number must be known exactly here", value)
    if is_infinite(number(value)):
        raise Undefined("a finite number should stand here, not `inf`")
    return value


def whole(value: Value) -> Term:
    """An integer, perhaps symbolic."""
    if type(value) is not int and not is_whole(real(value)):
        demand(is_zero(value - floor(value)), "a whole number should stand here")
        return floor(value)
    return value


def integer(value: Value, least: float = -INF) -> int:
    """An integer that is known exactly."""
    if type(value) is not int and type(value := whole(value)) is not int:
        raise Blocked("a whole number must be known exactly here", value)
    if value < least:
        raise Undefined(f"a whole number of at least {least} should stand here")
    return value


def less(left: Value, right: Value) -> Truth:
    if type(left) in RATIONALS and type(right) in RATIONALS:
        return bool(left < right)
    if isinstance(left, Count) and isinstance(right, Count):
        return less(0, subtract(right, left))
    if isinstance(left, Ladder) and isinstance(right, Ladder):
        return any_of(all_of((reached, less(left, value))) for value, reached in rungs(right))
    if isinstance(left, Cases) or isinstance(right, Cases):
        return truth(lift(less, left, right))
    if is_infinite(number(left)) | is_infinite(number(right)):
        return bool((left if is_infinite(left) else 0) < (right if is_infinite(right) else 0))
    return sign_of(right - left)[0]


def at_most(left: Value, right: Value) -> Truth:
    return negate(less(right, left))


def is_defined(term: Term) -> Truth:
    """Whether each function in the term has its argument in its domain."""

    def conditions(symbol: Symbol) -> Iterator[Truth]:
        yield from map(is_defined, symbol.args)
        if symbol.function in ("ln", "root", "factorial"):
            yield at_most(0, symbol.args[0])
        if symbol.function in ("ln", "inverse"):
            yield negate(is_zero(symbol.args[0]))
        if symbol.function == "factorial":
            yield is_zero(reals.fraction(symbol.args[0]))

    return all_of(condition for symbol in symbols_of(term) for condition in conditions(symbol))


def truth(value: Value) -> Truth:
    if not isinstance(value, bool | Bit):
        raise Undefined(f"a formula should stand here, not {kind(value)}; compare it with something")
    return value


def add(left: Value, right: Value) -> Value:
    if type(left) is int is type(right):
        return left + right
    if type(left) in RATIONALS and type(right) in RATIONALS:
        return _affordable(left + right)
    if isinstance(left, Cases) or isinstance(right, Cases):
        return add_up([(left, True), (right, True)])
    if is_infinite(number(left)) | is_infinite(number(right)):
        demand(not (is_infinite(left) and is_infinite(right) and left != right), "`inf - inf` has no value")
        return left if is_infinite(left) else right
    return _affordable(left + right)


def _affordable(term: Term) -> Term:
    if (size := height(term) if isinstance(term, Poly) else bits(term)) > _LONG_BITS:
        afford(size)
        tick()
    return normal(term)


def negative(value: Value) -> Value:
    if isinstance(value, Cases):
        return value.negative() if isinstance(value, Count) else lift(negative, value)
    return -number(value)


def subtract(left: Value, right: Value) -> Value:
    return add(left, -right if type(right) in RATIONALS else negative(right))


def multiply(left: Value, right: Value) -> Value:
    if type(left) is int is type(right) and left.bit_length() + right.bit_length() <= SHORT_BITS:
        return left * right
    if type(left) in RATIONALS and type(right) in RATIONALS:
        return _affordable(fmpq(left) * right)
    if is_infinite(number(left)) | is_infinite(number(right)):
        infinity, other = (left, right) if is_infinite(left) else (right, left)
        above, below = less(0, other), less(other, 0)
        demand(any_of((above, below)), "`0 * inf` has no value")
        return choice([(infinity, above), (-infinity, below)])
    return _affordable(reals.multiply(left, right))


def divide(left: Value, right: Value) -> Value:
    if type(left) in RATIONALS and type(right) in RATIONALS and right:
        return _affordable(fmpq(left) / right)
    if is_infinite(number(right)):
        demand(not is_infinite(number(left)), "`inf / inf` has no value")
        return 0
    demand(negate(is_zero(right)), "division by zero")
    return multiply(left, reals.inverse(right))


def modulo(left: Value, right: Value) -> Value:
    if type(left) is int is type(right) and right and left.bit_length() <= _LONG_BITS:
        return left % right
    return subtract(left, multiply(right, floor(divide(real(left), real(right)))))


def power(base: Value, exponent: Value) -> Value:
    if type(base) in RATIONALS and type(exponent) is int and exponent >= 0 and not _is_lengthy(base, exponent):
        return numbers.rational_power(base, exponent)
    if is_infinite(number(base)) | is_infinite(number(exponent)):
        demand(less(1, base) if is_infinite(exponent) else base == INF, "this power has no value")
        above, below = less(0, exponent), less(exponent, 0)
        return choice([(INF, above), (0, below), (1, negate(any_of((above, below))))])
    if type(exponent) is int and not _is_lengthy(base, exponent):
        return reals.power(base if exponent >= 0 else divide(1, base), abs(exponent))
    if type(exponent) is fmpq:
        demand(at_most(0, base), "a fractional power or root needs a number that is not negative")
        return power(reals.root(base, int(exponent.q)), int(exponent.p))
    if less(base, 0) is True:
        n = whole(exponent)
        return multiply(1 - reals.fraction(n * ratio(1, 2)) * 4, power(-base, n))  # the first factor is (-1)^n
    positive = less(0, base)
    usual = positive is not False and reals.exp(reals.multiply(exponent, reals.ln(base)))
    if positive is True:
        return usual
    demand(at_most(0, base), "this power needs a base that is not negative")
    demand(any_of((positive, at_most(0, exponent))), "division by zero")
    at_zero = choice([(0, less(0, exponent)), (1, at_most(exponent, 0))])
    return choice([(usual, positive), (at_zero, negate(positive))])


def _is_lengthy(base: Term, exponent: int) -> bool:
    """Whether a power is better left as an exponential, as (1 - 1e-6)^(10^7) is: its digits are many."""
    return type(base) is fmpq and bits(base) * abs(exponent) > _LONG_BITS and 0 < base < 2


def exp(value: Value) -> Value:
    return max(value, 0) if is_infinite(number(value)) else reals.exp(value)


def ln(value: Value) -> Value:
    demand(less(0, number(value)), "a logarithm needs a positive number")
    return value if is_infinite(value) else reals.ln(value)


def floor(value: Value) -> Value:
    if not isinstance(number(value), Poly):
        return value if is_infinite(value) else numbers.floor(value)
    for precision in ranges.PRECISIONS[:1] if variables_of(value) else ranges.PRECISIONS:
        if (high := ranges.exact(ranges.enclose(value, precision)[1])) is not None:
            guess = numbers.floor(high)
            low = ranges.exact(ranges.enclose(value - guess, precision)[0])
            if low is not None and low > -1 and -1 not in possible_signs(value - guess):
                return guess
    return value - reals.fraction(value)


def factorial(value: Value) -> Term:
    n = whole(value)
    demand(at_most(0, n), "a factorial needs a whole number of at least 0")
    return reals.factorial(n if variables_of(n) else integer(n))


def binom(top: Value, bottom: Value) -> Value:
    """top (top - 1) ... (top - k + 1) / k!, and 0 for negative k."""
    top, k = number(top), integer(bottom)
    if type(top) is int and top >= 0:
        return numbers.choose(top, k)
    return 0 if k < 0 else binomials(real(top), k)[-1]


def binomials(top: Term, last: int) -> list[Term]:
    afford(last * last * (1 + height(top)) // 100 if is_rational(top) else last**3)
    row: list[Term] = [1]
    for k in range(last):
        tick()
        row.append(multiply(row[-1], (top - k) * ratio(1, k + 1)))
    return row


def sauer(n: Value, d: Value) -> Value:
    """binom(n, 0) + ... + binom(n, d)."""
    n, d = number(n), d if is_infinite(number(d)) else whole(d)
    if d == INF or (type(n) is int and n >= 0 and at_most(n, d) is True):
        demand(less(-1, n), "this sum of binomials has no value")
        return power(2, n)
    return total(binomials(real(n), integer(d))) if less(d, 0) is not True else 0


def add_up(terms: Iterable[Entry]) -> Value:
    """The sum of the terms whose truths hold. Tables of integers are counted as one tally, in no order."""
    parts = [term if present is True else choice([(term, present), (0, negate(present))]) for term, present in terms]
    if all(type(part) in RATIONALS for part in parts):
        return reduce(add, ticking(parts), 0)
    tables: list[Value] = [p if isinstance(p, Ladder) else lift(number, p) for p in parts if isinstance(p, Cases)]
    symbolic = _affordable(total(part for part in parts if isinstance(part, Poly)))
    plain = reduce(add, (part for part in ticking(parts) if not isinstance(part, Cases | Poly)), 0)
    result: Value = add(plain, symbolic)
    countable = all(isinstance(table, Ladder) and all(type(v) is int for v in table.values) for table in tables)
    if tables and countable and sum(t.values[-1] - t.values[0] for t in tables) <= _MOST_COUNTED:
        base, result = (result, 0) if type(result) is int else (0, result)
        if len(tables) > 1 or isinstance(tables[0], Count):
            tables = [Count(base + sum(t.values[0] for t in tables), (bit for t in tables for bit in units(t)))]
        else:
            tables = [lift(add, base, tables[0])]
    for table in tables:
        result = table if result == 0 else lift(add, result, table)
    return result


def greatest(terms: Sequence[Entry]) -> Value:
    """The greatest of the terms whose truths hold, or -inf."""
    if all(type(term) in RATIONALS and present is True for term, present in terms):
        return max([term for term, _ in terms], default=-INF)
    if all(is_extended(term) or isinstance(term, Ladder) for term, _ in terms):  # it reaches what any term reaches
        steps = [(value, all_of((present, reached))) for term, present in terms for value, reached in rungs(term)]
        bottom = max((value for value, reached in steps if reached is True), key=rank, default=-INF)
        values = sorted({bottom, *(value for value, _ in steps if rank(value) > rank(bottom))}, key=rank)
        return ladder((v, any_of(reached for value, reached in steps if rank(value) >= rank(v))) for v in values)
    parts = (choice([(term, present), (-INF, negate(present))]) for term, present in terms)
    return reduce(lambda left, right: lift(_larger, left, right), parts, -INF)


def absolute(value: Value) -> Value:
    return abs(value) if is_extended(number(value)) else greatest([(value, True), (-value, True)])


def least(terms: Sequence[Entry]) -> Value:
    return negative(greatest([(negative(term), present) for term, present in terms]))


def _larger(left: Value, right: Value) -> Value:
    if at_most(left, right) is True:
        return right
    return left if at_most(right, left) is True else reals.larger(left, right)
