"""The kernel's values as plain data, which another process can turn into Python and sympy objects.

Truth values and texts stand for themselves. All else is a tuple: the name of a constructor in
`python.py`, and its arguments.
"""

from typing import Any

from flint import fmpq

from shatterproof.kernel.api import (
    Collection,
    Extended,
    Kind,
    Poly,
    Symbol,
    Value,
    Verified,
    is_closed,
    is_infinite,
    is_rational,
    items,
    normal,
    show,
)


def plain_answer(verified: Verified) -> dict[str, Any]:
    """The `value`, `lower` and `upper` of a term, as far as they are certified."""
    answer = verified.answer
    bounds = {side: _plain(_number(text)) for side, text in (("lower", answer.lower), ("upper", answer.upper)) if text}
    if answer.verdict == "unknown":
        return bounds
    return bounds | {"value": _plain(verified.value) if is_closed(verified.value) else ("digits", answer.value)}


def _number(text: str) -> Extended:
    return float(text) if text.endswith("inf") else normal(fmpq(text))


def _plain(value: Value) -> Any:
    """A set system comes as the set of its sets; a family or an infinite range comes as its text."""
    if isinstance(value, bool | str):
        return value
    if is_infinite(value):
        return "infinity", 1 if value > 0 else -1
    if is_rational(value):
        return "rational", int(value.numerator), int(value.denominator)
    if isinstance(value, Poly):
        return "sum", *(("product", _plain(c), *map(_symbol, monomial)) for monomial, c in value.terms.items())
    if isinstance(value, tuple):
        return "tuple", *map(_plain, value)
    if not isinstance(value, Collection) or is_infinite(value.count):
        return show(value, None)
    return "list" if value.kind is Kind.LIST else "set", *map(_plain, items(value, ordered=False))


def _symbol(symbol: Symbol) -> Any:
    return symbol.function, *map(_plain, symbol.args)
