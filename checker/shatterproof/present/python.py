"""Values as Python and sympy objects."""

from collections.abc import Callable
from typing import Any

import sympy

from shatterproof.kernel.algebra.numbers import is_infinite, is_rational
from shatterproof.kernel.algebra.polynomials import Poly, Symbol
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import Collection, items
from shatterproof.kernel.values.text import show

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{"pi": lambda: sympy.pi, "exp": sympy.exp, "ln": sympy.log, "sin": sympy.sin, "root": sympy.root},
    **{"inverse": lambda x: 1 / x, "fraction": sympy.frac, "max": sympy.Max, "product": sympy.Mul},
}


def to_python(value: Value) -> Any:
    """A set system comes as the frozenset of its sets; a family or an infinite range comes as its text."""
    if isinstance(value, bool | str):
        return value
    if is_infinite(value):
        return sympy.oo if value > 0 else -sympy.oo
    if is_rational(value):
        return sympy.Rational(int(value.numerator), int(value.denominator))
    if isinstance(value, Poly):
        return sympy.Add(*(sympy.Mul(to_python(c), *map(_symbol, monomial)) for monomial, c in value.terms.items()))
    if isinstance(value, tuple):
        return tuple(map(to_python, value))
    if not isinstance(value, Collection) or is_infinite(value.count):
        return show(value, None)
    parts = [to_python(item) for item in items(value, ordered=False)]
    return parts if value.kind == "a list" else frozenset(map(_hashable, parts))


def _symbol(symbol: Symbol) -> Any:
    return _FUNCTIONS[symbol.function](*map(to_python, symbol.args))


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
