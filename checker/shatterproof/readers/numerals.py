"""Numbers in their one canonical form, so that equal values give equal data."""

import re
from collections.abc import Sequence
from decimal import Decimal
from math import gcd

from shatterproof.language import limits
from shatterproof.language.errors import InputError
from shatterproof.readers.source import Data

Number = int | str

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?)0*(\d+))?", re.ASCII)
_FRACTION = re.compile(r"([+-]?\d+) ?/ ?(\d+)", re.ASCII)
_FLOAT = re.compile(r"-?\d+(\.\d+)?([eE][-+]\d{2,3})?", re.ASCII)
_INTEGERS = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,17})\n)*+")
_PLAIN_DECIMALS = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,20})?\n)*+")
TO_ASCII = str.maketrans("−–‐‑－０１２３４５６７８９．", "-----0123456789.")
MISSING = re.compile(r"[-+−]?(nan|inf|infinity|∞)|n/?a|<na>|null|none|\?|#n/a|#\S+[!?]", re.IGNORECASE)
"""What programs write in the place of a number that they lack."""
_ZEROS = 20
"""More zeros than this are written as an exponent."""


def number(text: str) -> Number | None:
    """The number that `text` spells as a decimal or a fraction, if it does."""
    if not text.isascii():
        text = text.translate(TO_ASCII)
    if match := _DECIMAL.fullmatch(text):
        sign, whole, part, exponent_sign, exponent = match.groups("")
        _bound(len(exponent), 10)
        return _scaled(sign, whole + part, int(exponent_sign + (exponent or "0")) - len(part))
    if match := _FRACTION.fullmatch(text):
        _bound(len(text))
        numerator, denominator = (int(Decimal(digits)) for digits in match.groups())
        return ratio(numerator, denominator) if denominator else None
    return None


def plain_numbers(cells: Sequence[str]) -> list[Data] | None:
    """A quick way to map `number` over cells that are all short decimals; None if they are not."""
    if are_integers(cells):
        return list(map(int, cells))
    if _are_lines_of(_PLAIN_DECIMALS, cells):
        short = [cell.rstrip("0") if "." in cell else cell + "." for cell in cells]
        return [int(cell[:-1]) if cell[-1] == "." else cell for cell in short]
    return None


def are_integers(cells: Sequence[str]) -> bool:
    """Whether all are short integers in their canonical spelling."""
    return _are_lines_of(_INTEGERS, cells)


def _are_lines_of(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    text = "\n".join(cells) + "\n"
    return text.count("\n") == len(cells) and pattern.fullmatch(text) is not None


def ratio(numerator: int, denominator: int = 1) -> Number:
    """A quotient with a positive denominator: a decimal if that ends, or else a fraction in lowest terms."""
    if denominator == 1 and abs(numerator) < 2**63:
        return numerator
    _bound(max(numerator.bit_length(), denominator.bit_length()) * 3 // 10)
    common = gcd(numerator, denominator)
    sign, top, bottom = "-" * (numerator < 0), abs(numerator) // common, denominator // common
    places = bottom.bit_length()
    if pow(10, places, bottom) == 0:
        return _scaled(sign, str(Decimal(top * 10**places // bottom)), -places)
    text = f"{sign}{Decimal(top)}/{Decimal(bottom)}"  # unlike an int, a Decimal prints at any length
    _bound(len(text))
    return text


def _scaled(sign: str, padded: str, exponent: int) -> Number:
    """The digits `padded`, times ten to the `exponent`."""
    digits = padded.strip("0")
    if not digits:
        return 0
    exponent += len(padded) - len(padded.rstrip("0"))
    _bound(max(len(digits), abs(exponent)))
    sign, whole = sign.strip("+"), len(digits) + exponent
    if exponent > _ZEROS or whole < -_ZEROS:
        return f"{sign}{digits}e{exponent}"
    if exponent >= 0:
        text = sign + digits + "0" * exponent
        return int(text) if whole < 20 and abs(int(text)) < 2**63 else text
    return f"{sign}{digits[:whole]}.{digits[whole:]}" if whole > 0 else f"{sign}0.{'0' * -whole}{digits}"


def _bound(size: int, most: int = limits.LITERAL_DIGITS) -> None:
    if size > most:
        raise InputError(f"a number's digits or exponent are past the limit of {limits.LITERAL_DIGITS:,}")


def saved_number(text: str) -> Number | None:
    """As `number`, but a float that `numpy.savetxt` wrote with 19 digits is the decimal that Python prints for it."""
    return number(repr(float(text)) if _is_savetxt(text) else text)


def is_saved_float(text: str) -> bool:
    """Whether `text` is a float just as Python, R or `numpy.savetxt` writes it."""
    match = _FLOAT.fullmatch(text)
    return match is not None and (match[2] is not None or text == repr(float(text)))


def _is_savetxt(text: str) -> bool:
    return len(text) > 23 and _FLOAT.fullmatch(text) is not None and f"{float(text):.18e}" == text


def short_number(token: str) -> Number | None:
    """As `saved_number`, for text that may just as well be a name, such as the hash 12e4567890."""
    try:
        return saved_number(token)
    except InputError:
        return None
