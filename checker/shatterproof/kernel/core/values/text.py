"""Values written out in the claim language."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from shatterproof.kernel.core.algebra import numbers, ranges, reals
from shatterproof.kernel.core.algebra.numbers import Rational, is_extended, is_infinite, is_rational, number_text, ratio
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term
from shatterproof.kernel.core.values.collections import Collection, entries
from shatterproof.kernel.core.values.comparison import kind
from shatterproof.kernel.core.values.kinds import Kind, Structure, Value
from shatterproof.language.scope import QUALIFIER

DIGITS = 30
_FORMS = {
    "pi": "{prefix}pi",
    "inverse": "(1/({0}))",
    "root": "(({0})^(1/{1}))",
    "fraction": "(({0}) mod 1)",
    "product": "(({0})*({1}))",
    "max": "{prefix}max({0}, {1})",
}


def show(value: Value, most: int | None = 12, prefix: str = "", digits: int = 0) -> str:
    """At most `most` items of each collection. `prefix` goes before each standard name.

    With `digits`, an irrational number is cut off after that many.
    """

    def listing(parts: Iterable[Value], count: float) -> str:
        shown = [show(part, most, prefix, digits) for part in islice(parts, most)]
        return ", ".join(shown + ([f"... {int(count) - len(shown):,} more"] if count > len(shown) else []))

    if type(value) is bool:
        return prefix + str(value).lower()
    if is_infinite(value):
        return f"{prefix}inf" if value > 0 else f"-{prefix}inf"
    if is_extended(value):
        text = number_text(value)
        return text if most is None or len(text) < 200 else f"{text[:40]}... ({len(text):,} characters)"
    if isinstance(value, Poly):
        return leading.digits if digits and (leading := decimal(value, digits)) else formula(value, prefix)
    if type(value) is str:
        return f'"{value}"'
    if isinstance(value, tuple):
        return f"({listing(value, len(value))})"
    if isinstance(value, Structure) and value.term is not None:
        return value.term.replace(QUALIFIER, prefix)
    if not isinstance(value, Collection):
        return str(kind(value))
    inner = listing((item for item, _ in entries(value)), value.count)
    if kind(value) is Kind.SYSTEM:
        return f"{prefix}system({show(value.ground(), most, prefix)}, {{{inner}}})"
    return f"[{inner}]" if kind(value) is Kind.LIST else f"{{{inner}}}"


def applied(name: str, *args: Value) -> str:
    """The text of a call, which means the same whatever standard names a user has reused."""
    return f"{name}({', '.join(show(arg, None, QUALIFIER) for arg in args)})" if args else name


def formula(term: Term, prefix: str = "") -> str:
    """A real term, exactly."""
    if not isinstance(term, Poly):
        return number_text(term)
    text = ""
    for monomial in sorted(term.terms, key=lambda monomial: (-len(monomial), monomial)):
        c = term.terms[monomial]
        powers = {_symbol(symbol, prefix): monomial.count(symbol) for symbol in monomial}
        factors = [name if times == 1 else f"{name}^{times}" for name, times in powers.items()]
        text += " - " if c < 0 else " + "
        text += "*".join(factors if factors and abs(c) == 1 else [number_text(max(c, -c)), *factors])
    return ("-" if text[1] == "-" else "") + text[3:]


def _symbol(symbol: Symbol, prefix: str) -> str:
    if symbol.function == "exp" and symbol.args == (1,):
        return f"{prefix}e"
    if symbol.function == "exp" and is_rational(square := reals.power(symbol.term, 2)):
        return f"{prefix}sqrt({number_text(square)})"
    if not symbol.function:
        return str(symbol)
    if symbol.operator:
        return symbol.operator.written([formula(arg, prefix) for arg in symbol.args], prefix)
    form = _FORMS.get(symbol.function, "{prefix}{function}({0})")
    return form.format(*(formula(arg, prefix) for arg in symbol.args), prefix=prefix, function=symbol.function)


class Leading(NamedTuple):
    """The leading digits of a constant, all of them right, and rational bounds on it."""

    digits: str
    low: Rational
    high: Rational


def decimal(term: Term, digits: int = DIGITS) -> Leading | None:
    for precision in ranges.PRECISIONS[1:]:
        low, high = map(ranges.exact, ranges.enclose(term, precision))
        if is_rational(low) and is_rational(high) and low * high > 0:
            sign = 1 if low > 0 else -1
            magnitude = (int(low.numerator).bit_length() - int(low.denominator).bit_length()) * 30103 // 100000
            places = digits - magnitude
            scale = numbers.rational_power(10, places)
            [first, last] = (numbers.floor(end * sign * scale) for end in (low, high))
            if first == last:
                low, high = sorted(ratio(sign * n, scale) for n in (first, first + 1))
                return Leading("-" * (sign < 0) + _digits(first, places), low, high)
    return None


def _digits(number: int, places: int) -> str:
    digits = str(number)
    if not 0 < places < DIGITS + 10:
        return f"{digits[0]}.{digits[1:]}e{len(digits) - 1 - places}"
    digits = digits.rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}"
