"""Every truth value that some periodic formulas in one real variable take together, from finitely many tests."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import Rational, floor, is_rational, normal, ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, linear_in, variable, variables_of
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.logic.circuit import Literal, Truth
from shatterproof.kernel.core.signs.atoms import instance, is_zero
from shatterproof.kernel.core.spaces.families import polynomials_of
from shatterproof.kernel.core.spaces.masks import mask_of
from shatterproof.kernel.core.values.comparison import is_defined

PHASE = variable("y")
"""The variable of the formulas."""
_MOST_TESTS = 100_000


class Sample(NamedTuple):
    """The formulas in `mask` hold, and no others, at `low` if that is `high`, and else strictly between the two."""

    low: Rational
    high: Rational
    mask: int

    @property
    def middle(self) -> Rational:
        return ratio(self.low + self.high, 2)


def one_period(formulas: Sequence[Truth], start: Rational, period: Rational) -> list[Sample]:
    """Each term has a value, repeats after the `period`, and keeps its sign between one place and the next.

    So it is enough to test each place, and the middle of each gap.
    """
    require(period > 0, "the period is not positive")
    most, places = _MOST_TESTS // (2 * len(formulas) + 2), {start, normal(start + period)}
    for term in polynomials_of(*formulas):
        require(reals.substitute(term, {PHASE: PHASE.term + period}) == term, "a term does not have this period")
        require(is_defined(term) is True, "a term may be undefined in the period")
        for place in ticking(_changes(term, start, start + period)):
            places.add(place)
            require(len(places) <= most, "one period has too many changes of sign")
    samples = []
    for low, high in ticking(pairwise(sorted(places))):
        for end in low, high:
            truths = [instance(formula, {PHASE: ratio(low + end, 2)}) for formula in formulas]
            require(not any(isinstance(truth, Literal) for truth in truths), "a membership cannot be decided")
            samples.append(Sample(low, end, mask_of(i for i, truth in enumerate(truths) if truth)))
    return samples


def _changes(term: Term, low: Rational, high: Rational) -> Iterator[Rational]:
    """Places that cut the open interval from `low` to `high` into parts on which the term keeps its sign."""
    if not isinstance(term, Poly) or not term.variables:
        return
    if (argument := _innermost_fraction(term)) is not None:
        # Between the places at which its argument is whole, a fractional part is that argument less a constant.
        slope, offset = _line(argument)
        cuts = [low]
        for cut in _whole_at(slope, offset, low, high):
            cuts.append(cut)
            yield cut
        for left, right in pairwise([*cuts, high]):
            straight = argument - floor(slope * ratio(left + right, 2) + offset)
            values = {PHASE: PHASE.term, reals.lone_symbol(reals.apply("fraction", argument)): straight}
            yield from _changes(reals.substitute(term, values), left, right)
    elif term.symbols == {PHASE}:
        slope, offset = _line(term)
        yield from [zero] if low < (zero := ratio(-offset, slope)) < high else []
    elif len(term.terms) == 1 and not reals.lone_symbol(term):
        for factor in sorted(term.symbols):
            yield from _changes(factor.term, low, high)
    else:
        yield from _zeros_of_a_wave(term, low, high)


def _innermost_fraction(term: Term) -> Term | None:
    """The argument of a fractional part that varies, and has no such part inside it."""
    for symbol in sorted(term.symbols) if isinstance(term, Poly) else ():
        if symbol.function == "fraction" and symbol.variables:
            return _innermost_fraction(symbol.args[0]) or symbol.args[0]
    return None


def _zeros_of_a_wave(term: Poly, low: Rational, high: Rational) -> Iterator[Rational]:
    """Of a sin(pi u) + b, with a not zero. If it is zero at u = v, then it is just at v and 1 - v, modulo 2."""
    sine, *others = sorted(symbol for symbol in term.symbols if symbol.variables)
    parts = linear_in(term, sine)
    if others or sine.function != "sin" or parts is None or is_zero(parts[0]) is not False:
        raise Rejected("a comparison is neither of one sine nor piecewise linear")
    slope, offset = _line(reals.multiply(sine.args[0], reals.inverse(reals.PI)))
    for v in (ratio(twelfths, 12) for twelfths in range(-6, 7)):
        if reals.multiply(parts[0], reals.sin(reals.PI * v)) + parts[1] == 0:
            for zero in v, 1 - v:
                yield from _whole_at(ratio(slope, 2), ratio(offset - zero, 2), low, high)
            return
    raise Rejected("a sine is compared with a number that is not known to be its value at a rational multiple of pi")


def _line(term: Term) -> tuple[Rational, Rational]:
    """The slope, which is not zero, and the offset."""
    parts = linear_in(term, PHASE) if variables_of(term) else None
    if parts is None or not (is_rational(slope := parts[0]) and is_rational(offset := parts[1])):
        raise Rejected("a term is not linear in the parameter with rational coefficients")
    return slope, offset


def _whole_at(slope: Rational, offset: Rational, low: Rational, high: Rational) -> Iterator[Rational]:
    """Where slope * y + offset is an integer, strictly between `low` and `high`, in rising order."""
    if slope < 0:
        slope, offset = -slope, -offset
    integers = range(floor(slope * low + offset) + 1, -floor(-slope * high - offset))
    return (ratio(k - offset, slope) for k in integers)
