"""The kind of a value, and order on every sort of number: rationals, infinities, real terms and tables of cases."""

from collections.abc import Iterator, Sequence

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, RATIONALS, is_extended, is_infinite, is_rational, rank
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, symbols_of
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, negate
from shatterproof.kernel.core.signs.atoms import is_zero, sign_of
from shatterproof.kernel.core.values.cases import Count, OrderEncoded, choice, in_each_case, levels_of, order_encoded
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Number, Structure, Value

_KINDS: dict[type, Kind] = {str: Kind.TEXT, bool: Kind.FORMULA, Literal: Kind.FORMULA}
_KINDS |= dict.fromkeys((*RATIONALS, float, Poly, OrderEncoded, Count), Kind.NUMBER)


def kind(value: Value) -> Kind:
    if type(value) in _KINDS:
        return _KINDS[type(value)]
    if isinstance(value, Cases):
        if len(kinds := set(map(kind, value.values))) > 1:
            raise Blocked("the kind of a value must be known here", value)
        return kinds.pop()
    return value.kind if isinstance(value, Structure) else Kind.POINT


def number(value: Value) -> Number:
    if not (is_extended(value) or isinstance(value, Poly)):
        raise Undefined(f"a number should stand here, not {kind(value)}")
    return value


def real(value: Value) -> Term:
    if isinstance(value, Cases):
        raise Blocked("a number must be known exactly here", value)
    if not (is_rational(term := number(value)) or isinstance(term, Poly)):
        raise Undefined("a finite number should stand here, not `inf`")
    return term


def truth(value: Value) -> Truth:
    if not isinstance(value, bool | Literal):
        raise Undefined(f"a formula should stand here, not {kind(value)}; compare it with something")
    return value


def less(left: Value, right: Value) -> Truth:
    if (type(left) is int and type(right) is int) or (is_rational(left) and is_rational(right)):
        return left < right
    if isinstance(left, Count) and isinstance(right, Count):
        return less(0, right.plus(left.negative()))
    if isinstance(left, OrderEncoded) and isinstance(right, OrderEncoded):
        return any_of(all_of((reached, less(left, value))) for value, reached in levels_of(right))
    if isinstance(left, Cases) or isinstance(right, Cases):
        return truth(in_each_case(less, left, right))
    if is_infinite(number(left)) | is_infinite(number(right)):
        return (left if is_infinite(left) else 0) < (right if is_infinite(right) else 0)
    return sign_of(real(right) - real(left))[0]


def at_most(left: Value, right: Value) -> Truth:
    return negate(less(right, left))


def negative(value: Value) -> Value:
    if isinstance(value, Cases):
        return value.negative() if isinstance(value, Count) else in_each_case(negative, value)
    return -number(value)


def greatest(terms: Sequence[Entry]) -> Value:
    """The greatest of the terms whose truths hold, or -inf."""
    if terms and len(sure := [term for term, present in terms if present is True and is_rational(term)]) == len(terms):
        return max(sure)
    simple = [(term, present) for term, present in terms if is_extended(term) or isinstance(term, OrderEncoded)]
    if len(simple) == len(terms):  # it reaches what any term reaches
        steps = [(value, all_of((present, reached))) for term, present in simple for value, reached in levels_of(term)]
        bottom = max((value for value, reached in steps if reached is True), key=rank, default=-INF)
        values = sorted({bottom, *(value for value, _ in steps if rank(value) > rank(bottom))}, key=rank)
        return order_encoded((v, any_of(reached for value, reached in steps if rank(value) >= rank(v))) for v in values)
    result: Value = -INF
    for term, present in terms:
        result = in_each_case(_larger, result, choice([(term, present), (-INF, negate(present))]))
    return result


def least(terms: Sequence[Entry]) -> Value:
    return negative(greatest([(negative(term), present) for term, present in terms]))


def _larger(left: Value, right: Value) -> Value:
    if at_most(left, right) is True:
        return right
    return left if at_most(right, left) is True else reals.larger(real(left), real(right))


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

    return all_of(condition for symbol in sorted(symbols_of(term)) for condition in conditions(symbol))
