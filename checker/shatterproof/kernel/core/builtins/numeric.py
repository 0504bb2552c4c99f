"""Constants, arithmetic operators and real functions."""

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, is_infinite, is_rational, ratio
from shatterproof.kernel.core.algebra.polynomials import Operator, Poly, Term, awaits_quantity, variables_of
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.values import arithmetic
from shatterproof.kernel.core.values.collections import entries
from shatterproof.kernel.core.values.comparison import at_most, greatest, least, less, negative, real
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value

builtin("true: a true formula")(lambda _: True)
builtin("false: a false formula")(lambda _: False)
builtin("inf: infinity")(lambda _: INF)
builtin("e: the base of the natural logarithm")(lambda _: reals.exp(1))
builtin("pi: half a turn")(lambda _: reals.PI)

builtin("+(a, b)", by_cases=False)(arithmetic.add)
builtin("-(a, b)", by_cases=False)(arithmetic.subtract)
builtin("<minus>(a)", by_cases=False)(lambda _, x: negative(x))
builtin("*(a, b)")(arithmetic.multiply)
builtin("/(a, b)")(arithmetic.divide)
builtin("^(a, b)")(arithmetic.power)
builtin("mod(a, b): written `a mod b`; the remainder, with the sign of b")(arithmetic.modulo)

builtin("sqrt(x): the square root")(lambda wd, x: arithmetic.power(wd, x, ratio(1, 2)))
builtin("ln(x): the natural logarithm")(arithmetic.ln)
builtin("log2(x): the logarithm to base 2")(lambda wd, x: arithmetic.divide(wd, arithmetic.ln(wd, x), reals.ln(2)))
builtin("sin(x): the sine, in radians")(lambda _, x: reals.sin(real(x)))
builtin("factorial(n): 1 * 2 * ... * n")(arithmetic.factorial)


@builtin("binom(n, k): n (n - 1) ... (n - k + 1) / k!, and 0 for k < 0")
def _binom(wd: Conditions, n: Value, k: Value) -> Value:
    return _as_symbol(wd, arithmetic.BINOM, n, k) if _is_variable(k) else arithmetic.binom(n, k)


@builtin("sauer(n, d): binom(n, 0) + ... + binom(n, d)")
def _sauer(wd: Conditions, n: Value, d: Value) -> Value:
    if _is_variable(d) and not (type(n) is int and n >= 0 and at_most(n, d) is True):
        return _as_symbol(wd, arithmetic.SAUER, n, d)
    return arithmetic.sauer(wd, n, d)


def _is_variable(k: Value) -> bool:
    return isinstance(k, Poly) and bool(variables_of(k)) and not awaits_quantity(k)


def _as_symbol(wd: Conditions, operator: Operator, n: Value, k: Value) -> Term:
    top, bottom = real(n), arithmetic.whole(wd, k)
    return 0 if less(bottom, 0) is True else operator(top, bottom)


@builtin("abs(x): the absolute value")
def _absolute(_: Conditions, x: Value) -> Value:
    return max(x, -x) if is_rational(x) else greatest([(x, True), (negative(x), True)])


@builtin("floor(x): the greatest integer that is at most x")
def _floor(_: Conditions, x: Value) -> Value:
    return x if is_infinite(x) else arithmetic.floor_of(real(x))


@builtin("ceil(x): the least integer that is at least x")
def _ceiling(wd: Conditions, x: Value) -> Value:
    return negative(_floor(wd, negative(x)))


@builtin("exp(x): e^x")
def _exponential(_: Conditions, x: Value) -> Value:
    return max(x, 0) if is_infinite(x) else reals.exp(real(x))


@builtin("max(a, ...): the greatest of the arguments, or of the items of one list or set", by_cases=False)
def _max(_: Conditions, *args: Value) -> Value:
    return greatest([(arg, True) for arg in args] if len(args) > 1 else list(entries(args[0])))


@builtin("min(a, ...): the least of the arguments, or of the items of one list or set", by_cases=False)
def _min(_: Conditions, *args: Value) -> Value:
    return least([(arg, True) for arg in args] if len(args) > 1 else list(entries(args[0])))
