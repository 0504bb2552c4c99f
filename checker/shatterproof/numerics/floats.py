"""Terms evaluated on arrays of floats, with forward-mode automatic differentiation.

An undefined value comes out as nan or an infinity, so callers switch off NumPy's warnings.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from shatterproof.kernel.api import Array, Blocked, Extended, Monomial, Rational, Symbol, Term, terms_of

Floats: TypeAlias = Array | float
"""A float stands for an array that is the same throughout."""
Slopes = dict[Symbol, Floats]
Dual = tuple[Floats, Slopes]
"""A value, and its derivatives by the variables that it depends on."""

HUGE = 1e150
_TIE = 1e-11
"""Where functions are involved, what is so close to zero is taken to be zero."""

_FUNCTIONS: dict[str, Callable[..., tuple[Floats, ...]]] = {
    "pi": lambda: (math.pi,),
    "exp": lambda a: (value := np.exp(a), value),
    "ln": lambda a: (np.log(a), np.reciprocal(a)),
    "sin": lambda a: (np.sin(a), np.cos(a)),
    "root": lambda a, k: (value := np.power(a, 1 / k), value / (k * a + 1e-12), 0.0),
    "inverse": lambda a: (value := np.reciprocal(a), -value * value),
    "fraction": lambda a: (_fraction(a), 1.0),
    "max": lambda a, b: (np.maximum(a, b), 1.0 * (a >= b), 1.0 * (a < b)),
    "product": lambda a, b: (a * b, b, a),
}
"""From the arguments: the value, and then the derivative by each."""


def snapped(values: Array) -> Array:
    return np.where(np.abs(values) < _TIE, 0.0, values)


def _fraction(values: Array) -> Array:
    """Zero for what is whole but for rounding, which grows with the size."""
    whole = np.abs(values - np.rint(values)) < _TIE + 4e-16 * np.abs(values)
    return np.where(whole, 0.0, values - np.floor(values))


def as_float(number: Extended) -> float:
    """The nearest float, or an infinity if it is out of range."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def clipped_float(number: Rational) -> float:
    """As a float whose square is still finite."""
    return min(max(as_float(number), -HUGE), HUGE)


def in_floats(term: Term) -> list[tuple[Monomial, float]]:
    """The form that `FloatEnv.sum` takes, for a term that is evaluated many times."""
    return [(monomial, clipped_float(c)) for monomial, c in terms_of(term).items()]


class FloatEnv:
    """Values for the variables, as arrays that broadcast, and the terms evaluated there so far."""

    def __init__(self, values: Mapping[Symbol, Floats], varied: Sequence[Symbol] = ()) -> None:
        self._known: dict[Monomial, Dual] = {(): (1.0, {})}
        self._known |= {(s,): (value, {s: 1.0} if s in varied else {}) for s, value in values.items()}

    def term(self, term: Term) -> Dual:
        return self.sum(in_floats(term))

    def sum(self, terms: Sequence[tuple[Monomial, float]]) -> Dual:
        value: Floats | None = None
        slopes: Slopes = {}
        for monomial, c in terms:
            part, partials = self._known.get(monomial) or self._monomial(monomial)
            part = part if c == 1 else part * c
            value = part if value is None else value + part
            _gather(slopes, partials, c)
        return 0.0 if value is None else value, slopes

    def _monomial(self, monomial: Monomial) -> Dual:
        if monomial not in self._known:
            if len(monomial) > 1:
                half = len(monomial) // 2
                function, args = "product", [self._monomial(monomial[:half]), self._monomial(monomial[half:])]
            elif monomial[0].operator:
                raise Blocked("a sum, a binomial or a radius with variables has no floating-point model")
            else:
                function, args = monomial[0].function, list(map(self.term, monomial[0].args))
            value, *outer = _FUNCTIONS[function](*(arg[0] for arg in args))
            slopes: Slopes = {}
            for factor, (_, inner) in zip(outer, args, strict=True):
                _gather(slopes, inner, factor)
            self._known[monomial] = value, slopes
        return self._known[monomial]


def _gather(slopes: Slopes, more: Slopes, factor: Floats) -> None:
    for symbol, slope in more.items():
        unit = type(slope) is float and slope == 1
        part = factor if unit else slope if type(factor) is float and factor == 1 else slope * factor
        slopes[symbol] = slopes[symbol] + part if symbol in slopes else part
