"""From the plain data of `plain_values.py` to Python and sympy objects."""

from collections.abc import Callable
from typing import Any

import sympy

_CONSTRUCTORS: dict[str, Callable[..., Any]] = {
    **{"rational": sympy.Rational, "infinity": lambda sign: sign * sympy.oo, "sum": sympy.Add, "product": sympy.Mul},
    **{"pi": lambda: sympy.pi, "exp": sympy.exp, "ln": sympy.log, "sin": sympy.sin, "root": sympy.root},
    **{"inverse": lambda x: 1 / x, "fraction": sympy.frac, "max": sympy.Max},
    "digits": lambda text: sympy.Float(text, ""),  # as precise as the text, so that it prints no zeros of its own
    **{"tuple": lambda *parts: parts, "list": lambda *parts: list(parts)},
    "set": lambda *parts: frozenset(map(_hashable, parts)),
}


def to_python(plain: Any) -> Any:
    return _CONSTRUCTORS[plain[0]](*map(to_python, plain[1:])) if isinstance(plain, tuple) else plain


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
