"""Sample and split points for an interval: the simplest rationals, and the exact zeros of comparisons."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from math import prod

from flint import fmpq, fmpq_poly

from shatterproof.kernel.api import (
    INF,
    PRECISIONS,
    Blocked,
    Extended,
    Poly,
    Rational,
    Symbol,
    Term,
    TooLarge,
    Undefined,
    bits,
    coefficients,
    floor,
    index_of,
    is_infinite,
    is_rational,
    normal,
    ranges,
    rank,
    ratio,
    reals,
    show,
    variables_of,
)
from shatterproof.search.simplest import simplest

FARTHEST = 10**384
_FACTORED_DEGREE = 40
_FACTORED_BITS = 4000


def absolute(number: Rational) -> Rational:
    return max(number, -number)


def farther(number: Rational) -> int:
    """The next stop on the way out from a number that is not negative: a power of ten."""
    stop = 1
    while stop <= number:
        stop *= 10 if stop < 10**12 else stop
    return stop


@dataclass(frozen=True)
class Extent:
    """The closed range of a variable on a piece."""

    low: Extended
    high: Extended
    integer: bool

    @property
    def bounded(self) -> bool:
        return not (is_infinite(self.low) or is_infinite(self.high))

    @property
    def nearest(self) -> Rational:
        """Its point that is nearest to zero."""
        middle = sorted((self.low, 0, self.high), key=rank)[1]
        assert is_rational(middle)
        return middle

    def can_cut(self, at: Rational) -> bool:
        return rank(self.low) < rank(at) < rank(self.high) or (self.integer and self.low == at != self.high)

    def middle(self) -> Rational | None:
        """A readable place to cut: in the middle of the magnitudes if they are far apart. None if there is none."""
        low, high = self.low, self.high
        if low == high or absolute(self.nearest) >= FARTHEST:
            return None
        if rank(low) < rank(0) < rank(high):
            return 0
        if rank(high) <= rank(0):
            mirrored = Extent(-high, -low, self.integer).middle()
            return None if mirrored is None else -mirrored - self.integer
        assert is_rational(low)
        if is_infinite(high):
            return farther(low)
        digits = [_magnitude(end) if end else min(0, 2 * _magnitude(high) - 4) for end in (low, high)]
        if digits[1] - digits[0] > 2 and self.can_cut(cut := normal(fmpq(10) ** (sum(digits) // 2))):
            return floor(cut) if self.integer else cut
        third = ratio(high - low, 3)
        return _roundest(low + third, high - third) if self.integer else simplest(low + third, high - third)

    def points(self) -> list[Rational]:
        """Integers are gone through in order, so they offer only their first."""
        if self.integer or self.low == self.high:
            return [self.nearest]
        low, high = self.low, self.high
        found = [
            simplest(low, high) if is_rational(low) and is_rational(high) else self.nearest,
            self.middle(),
            low,
            high,
        ]
        return sorted(dict.fromkeys(filter(is_rational, found)), key=complexity)


def volume(extents: Iterable[Extent]) -> float:
    """The number of points in a piece."""
    wide = [extent for extent in extents if extent.low != extent.high]
    return prod(int(e.high) - int(e.low) + 1 for e in wide) if all(e.integer and e.bounded for e in wide) else INF


def complexity(number: Term) -> tuple[float, bool]:
    """A sort key: short numbers first, and irrational ones last."""
    return (bits(number), bool(number < 0)) if is_rational(number) else (INF, False)


def rounded(number: Extended, up: bool) -> str:
    """The number in few characters, rounded up or down."""
    if len(text := show(number)) < 16 or is_infinite(number):
        return text
    context = Context(prec=12, rounding=ROUND_CEILING if up else ROUND_FLOOR)
    text = str(context.divide(int(number.numerator), int(number.denominator)).normalize(context))
    return text.replace("E+", "e").replace("E", "e")


def _magnitude(number: Rational) -> int:
    return (int(number.numerator).bit_length() - int(number.denominator).bit_length()) * 30103 // 100000


def _roundest(low: Rational, high: Rational) -> int:
    step = 10 ** max(0, _magnitude(high - low + 1) - 1)
    return int(floor((low + high) * ratio(1, 2 * step)) * step)


def zeros(term: Term) -> Iterator[tuple[Symbol, Term]]:
    """Exact values of a term's one variable at which it, or an argument inside it, may be zero."""
    if isinstance(term, Poly) and len(variables_of(term)) == 1:
        [x] = variables_of(term)
        with suppress(Blocked, TooLarge, Undefined):
            yield from ((x, value) for value in solutions(term, x))
        for symbol in sorted(term.symbols):
            if symbol.function in ("inverse", "ln", "root", "max"):
                yield from zeros(symbol.args[0] - symbol.args[1] if symbol.function == "max" else symbol.args[0])


def solutions(term: Term, x: Symbol) -> Iterator[Term]:
    """Where the term is a polynomial in one symbol that depends on x: solve for that, and undo its function."""
    moving = [symbol for symbol in term.symbols if x in symbol.variables] if isinstance(term, Poly) else []
    if len(moving) != 1:
        return
    [symbol] = moving
    for value in _roots({len(monomial): c for monomial, c in coefficients(term, moving).items()}):
        positive = bool(variables_of(value)) or ranges.sign(ranges.enclose(value, PRECISIONS[0])[0]) > 0
        match symbol.function:
            case "":
                yield value
            case "ln":
                yield from solutions(symbol.args[0] - reals.exp(value), x)
            case "exp" if positive:
                yield from solutions(symbol.args[0] - reals.ln(value), x)
            case "root" if positive:
                yield from solutions(symbol.args[0] - reals.power(value, index_of(symbol)), x)
            case "inverse" if variables_of(value):
                yield from solutions(symbol.args[0] - reals.inverse(value), x)
            case "sin" if type(value) is int and value in (-1, 0, 1):
                for halves in range(value - 4, value + 5, 4 if value else 2):
                    yield from solutions(symbol.args[0] - reals.PI * ratio(halves, 2), x)


def _roots(by_degree: dict[int, Term]) -> Iterator[Term]:
    """The real roots of linear and quadratic factors, and of those with two terms."""
    row = [by_degree.get(power, 0) for power in range(max(by_degree) + 1)]
    if len(row) == 2:
        yield reals.multiply(-row[0], reals.inverse(row[1]))
    elif not any(c != 0 for c in row[1:-1]) and any(map(variables_of, row)):
        yield reals.root(reals.multiply(-row[0], reals.inverse(row[-1])), len(row) - 1)
    elif len(row) == len(short := [c for c in row if is_rational(c) and bits(c) < _FACTORED_BITS]) <= _FACTORED_DEGREE:
        for factor, _ in fmpq_poly(short).factor()[1]:
            c, *middle, a = map(normal, factor.coeffs())
            if len(middle) == 1 and (gap := middle[0] ** 2 - 4 * a * c) > 0:
                yield from ((reals.root(gap, 2) * side - middle[0]) * ratio(1, 2 * a) for side in (1, -1))
            elif not any(middle) and (len(middle) % 2 == 0 or a * c < 0):
                size = reals.root(absolute(ratio(c, a)), len(middle) + 1)
                yield from [size, -size] if len(middle) % 2 else [size if a * c < 0 else -size]
