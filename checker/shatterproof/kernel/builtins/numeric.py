"""Constants, arithmetic operators and real functions."""

from shatterproof.kernel.algebra import reals
from shatterproof.kernel.algebra.numbers import INF, ratio
from shatterproof.kernel.builtins.table import builtin
from shatterproof.kernel.values import arithmetic
from shatterproof.kernel.values.arithmetic import greatest, least, negative
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import entries

builtin("true: a true formula")(lambda: True)
builtin("false: a false formula")(lambda: False)
builtin("inf: infinity")(lambda: INF)
builtin("e: the base of the natural logarithm")(lambda: reals.exp(1))
builtin("pi: half a turn")(lambda: reals.PI)

builtin("+(a, b)", by_cases=False)(arithmetic.add)
builtin("-(a, b)", by_cases=False)(arithmetic.subtract)
builtin("<minus>(a)", by_cases=False)(negative)
builtin("*(a, b)")(arithmetic.multiply)
builtin("/(a, b)")(arithmetic.divide)
builtin("^(a, b)")(arithmetic.power)
builtin("mod(a, b): written `a mod b`; the remainder, with the sign of b")(arithmetic.modulo)

builtin("abs(x): the absolute value")(arithmetic.absolute)
builtin("floor(x): the greatest integer that is at most x")(arithmetic.floor)
builtin("ceil(x): the least integer that is at least x")(lambda x: negative(arithmetic.floor(negative(x))))
builtin("sqrt(x): the square root")(lambda x: arithmetic.power(x, ratio(1, 2)))
builtin("exp(x): e^x")(arithmetic.exp)
builtin("ln(x): the natural logarithm")(arithmetic.ln)
builtin("log2(x): the logarithm to base 2")(lambda x: arithmetic.divide(arithmetic.ln(x), reals.ln(2)))
builtin("sin(x): the sine, in radians")(lambda x: reals.sin(arithmetic.real(x)))
builtin("factorial(n): 1 * 2 * ... * n")(arithmetic.factorial)
builtin("binom(n, k): n (n - 1) ... (n - k + 1) / k!, and 0 for k < 0")(arithmetic.binom)
builtin("sauer(n, d): binom(n, 0) + ... + binom(n, d)")(arithmetic.sauer)


@builtin("max(a, ...): the greatest of the arguments, or of the items of one list or set", by_cases=False)
def _max(*args: Value) -> Value:
    return greatest([(arg, True) for arg in args] if len(args) > 1 else list(entries(args[0])))


@builtin("min(a, ...): the least of the arguments, or of the items of one list or set", by_cases=False)
def _min(*args: Value) -> Value:
    return least([(arg, True) for arg in args] if len(args) > 1 else list(entries(args[0])))
