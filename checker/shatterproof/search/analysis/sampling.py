"""Floating-point values of terms at sample points of a region. They guide a search, and decide nothing."""

import math
from collections.abc import Callable, Sequence
from random import Random

from shatterproof.kernel.api import Region, Signs, Symbol, Term, linear_in, symbols_of, terms_of, variables_of

_FUNCTIONS: dict[str, Callable[..., float]] = {
    "exp": math.exp,
    "ln": math.log,
    "sin": math.sin,
    "pi": lambda: math.pi,
    "inverse": lambda x: 1 / x,
    "root": lambda x, index: math.pow(x, 1 / index),
    "product": lambda x, y: x * y,
    "max": max,
    "fraction": lambda x: x % 1,
    "factorial": lambda x: math.gamma(x + 1),
}
_SAMPLES, _TRIES = 40, 300
_ROUNDING = 1e-10


class FloatPoint(dict[Symbol, float]):
    """The values of the variables. Those of functions are worked out as needed, and are NaN if there is none."""

    def __missing__(self, symbol: Symbol) -> float:
        try:
            self[symbol] = _FUNCTIONS[symbol.function](*map(self.value, symbol.args))
        except (ArithmeticError, ValueError):
            self[symbol] = math.nan
        return self[symbol]

    def _parts(self, term: Term) -> list[float]:
        try:
            return [
                math.prod(map(self.__getitem__, monomial), start=float(c)) for monomial, c in terms_of(term).items()
            ]
        except OverflowError:
            return [math.nan]

    def value(self, term: Term) -> float:
        return sum(self._parts(term))

    def sign(self, term: Term, rounding: float = _ROUNDING) -> int:
        """Zero if rounding could account for the value, or if there is none."""
        parts = self._parts(term)
        value, error = sum(parts), rounding * (sum(map(abs, parts)) + 1e-3)
        return (value > error) - (value < -error)


def can_be_sampled(term: Term) -> bool:
    functions = (symbol for symbol in symbols_of(term) if symbol.function)
    return all(symbol.function in _FUNCTIONS and all(map(can_be_sampled, symbol.args)) for symbol in functions)


def sampled_signs(points: Sequence[FloatPoint], term: Term) -> Signs:
    """The signs other than zero that the term is seen to have."""
    seen: set[int] = set()
    for point in points:
        if (sign := point.sign(term)) and len(seen := seen | {sign}) == 2:
            break
    return frozenset(seen)


def samples(region: Region, variables: Sequence[Symbol]) -> list[FloatPoint]:
    """Each variable is drawn between the bounds that the linear conditions give it, after the earlier ones."""
    random, found = Random(0), []
    bounds = {
        x: [
            (*parts, signs)
            for term, signs in region.conditions
            if term.variables <= {*variables[: index + 1]} and (parts := linear_in(term, x))
            if not any(x in variables_of(part) for part in parts)
        ]
        for index, x in enumerate(variables)
    }
    for _ in range(_TRIES):
        point = FloatPoint()
        for x in variables:
            point[x] = _drawn(random, *_range(point, bounds[x]))
        if all(point.sign(term) in signs for term, signs in region.conditions):
            found.append(point)
        if len(found) == _SAMPLES:
            break
    return found


def _range(point: FloatPoint, bounds: list[tuple[Term, Term, Signs]]) -> tuple[float, float]:
    low, high = -math.inf, math.inf
    for slope, rest, signs in bounds:
        if side := point.sign(slope):
            end = -point.value(rest) / point.value(slope)
            low, high = low if -side in signs else max(low, end), high if side in signs else min(high, end)
    return low, high


def _drawn(random: Random, low: float, high: float) -> float:
    """Near an end more often than by chance."""
    if math.isfinite(high - low):
        return low + (high - low) * math.sin(random.uniform(0, math.pi / 2)) ** 2
    distance = math.exp(random.uniform(-3.5, 3))
    if math.isfinite(low) or math.isfinite(high):
        return low + distance if math.isfinite(low) else high - distance
    return distance * random.choice((-1, 1))
