"""Simple rationals, as in the Stern-Brocot tree."""

from fractions import Fraction

from shatterproof.kernel.api import Rational, floor, ratio


def simplest(low: Rational, high: Rational) -> Rational:
    """The number with the least denominator from `low` to `high`, by continued fractions."""
    if low <= 0 <= high:
        return 0
    if high < 0:
        return -simplest(-high, -low)
    wholes = []
    while (last := -floor(-low)) > high:
        wholes.append(last - 1)
        low, high = ratio(1, high - last + 1), ratio(1, low - last + 1)
    number: Rational = last
    for whole in reversed(wholes):
        number = whole + ratio(1, number)
    return number


def nearest(number: Rational, denominator: int) -> Rational:
    """Of those with at most this denominator."""
    close = Fraction(int(number.numerator), int(number.denominator)).limit_denominator(denominator)
    return ratio(close.numerator, close.denominator)
