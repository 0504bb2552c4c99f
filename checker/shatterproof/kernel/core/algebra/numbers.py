"""Exact numbers. A rational is an `int` if it is whole and an `fmpq` if not; the only floats are the two infinities."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from flint import fmpq, fmpz

from shatterproof.clock import tick
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.language import limits

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Rational: TypeAlias = int | fmpq
Extended: TypeAlias = int | fmpq | float
"""A rational or an infinity."""
INF = math.inf
RATIONALS = int, fmpq
"""The types of a rational. They are compared with `type(value)`, because to `isinstance` a `bool` is an `int`."""
SHORT_BITS = 10_000
"""Up to this size Python's own integers multiply quickly. Past it they could overrun the time limit."""

_SHORT_DECIMAL = re.compile(r"(-?[0-9]{1,20})\.([0-9]{0,20}[1-9])")
_LITERAL = re.compile(r"(-?)([0-9]*)(?:/([0-9]+)|(?:\.([0-9]+))?(?:[eE]([-+]?[0-9]+))?)")


def is_rational(value: object) -> TypeIs[Rational]:
    return type(value) in RATIONALS


def is_infinite(value: object) -> TypeIs[float]:
    return type(value) is float


def is_extended(value: object) -> TypeIs[Extended]:
    return type(value) in RATIONALS or type(value) is float


T = TypeVar("T")


def normal(number: T) -> T | int:
    return int(number.p) if isinstance(number, fmpq) and number.q == 1 else number


def ratio(numerator: Rational | fmpz, denominator: Rational | fmpz) -> Rational:
    return normal(fmpq(numerator) / denominator)


def rank(number: Extended) -> tuple[float, Rational]:
    """A sort key under which rationals and infinities compare."""
    return (0, number) if is_rational(number) else (number, 0)


def bits(number: Rational) -> int:
    return number.bit_length() if isinstance(number, int) else number.height_bits()


def limit_bits(size: float) -> None:
    """Refuse a result of about `size` bits before it is computed."""
    if size > limits.NUMBER_BITS:
        raise TooLarge(f"this number is too large: the limit is {limits.NUMBER_BITS:,} bits")


def parse_number(text: str) -> Rational:
    """The exact value of `-12`, `0.1`, `1e-3` or `22/7`."""
    tick()
    if short := _SHORT_DECIMAL.fullmatch(text):  # as nearly every cell of a table is
        return fmpq(int(short[1] + short[2]), 10 ** len(short[2]))
    match = _LITERAL.fullmatch(text)
    if not match or not (match[2] or match[4]) or (match[3] and not match[3].strip("0")):
        raise Undefined(f"{text[:40]!r} is not a number")
    sign, whole, denominator, decimals, exponent = match.groups("")
    if len(text) > limits.LITERAL_DIGITS or len(exponent) > 9 or abs(int(exponent or 0)) > limits.LITERAL_DIGITS:
        raise TooLarge(f"a number may have {limits.LITERAL_DIGITS:,} digits, and an exponent of that size")
    digits, shift = fmpz(sign + whole + decimals), int(exponent or 0) - len(decimals)
    return normal(fmpq(digits * 10**shift, fmpz(denominator or 1)) if shift >= 0 else fmpq(digits, 10**-shift))


def number_text(number: Extended) -> str:
    return str(fmpz(number) if type(number) is int else number)


def rational_power(base: Rational, exponent: int) -> Rational:
    size = bits(base)
    if size <= 1:  # 0, 1 or -1
        return (base if exponent % 2 else base * base) if exponent else 1
    if type(base) is int and 0 <= exponent * size <= SHORT_BITS:
        return int(base**exponent)
    limit_bits((size - 1) * abs(exponent))
    return normal(fmpq(base) ** exponent)


def floor(number: Rational) -> int:
    return number if isinstance(number, int) else int(number.floor())


def choose(n: int, k: int) -> int:
    """The binomial coefficient, for n >= 0."""
    if not 0 <= k <= n:
        return 0
    k = min(k, n - k)
    limit_bits(min(n, k * n.bit_length()))
    if k < 50 and n < 2**63:
        return math.comb(n, k)
    return int(fmpz.bin_uiui(n, k) if n < 2**63 else fmpz(n - k + 1).rising(k) // factorial(k))


def factorial(n: int) -> int:
    limit_bits(n * (n.bit_length() - 2))
    return int(fmpz(1).rising(n))
