"""The sign of a term: decided where its bounds allow, and otherwise left as a formula over sign atoms."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache

from shatterproof.kernel import ranges, reals
from shatterproof.kernel.circuit import Bit, Truth, all_of, any_of, mark_of, negate, new_atom, replace_atoms, shared
from shatterproof.kernel.errors import Blocked, Undefined
from shatterproof.kernel.numbers import is_infinite, rank
from shatterproof.kernel.polynomials import (
    Poly,
    Symbol,
    Term,
    coefficients,
    degree,
    symbols_of,
    terms_of,
    total,
    variables_of,
)

Sign = tuple[Truth, Truth]
"""Whether a term is positive, and whether it is negative."""
Signs = frozenset[int]
"""The signs, among -1, 0 and 1, that a term may have."""

ANY = frozenset((-1, 0, 1))
PRECISIONS = (80, 400, 2000, 10_000, 50_000)
_MOST_TERMS = 300


def sign_atoms(term: Term) -> Sign:
    """The two atoms of a polynomial, its symbols taken as free variables. An atom `p` means that p > 0."""
    if not isinstance(term, Poly):
        return bool(term > 0), bool(term < 0)
    scale, primitive = term.primitive
    above: Bit = shared(primitive, lambda: _atom_pair(primitive))
    assert above.rival is not None
    return (above, above.rival) if scale > 0 else (above.rival, above)


def _atom_pair(primitive: Poly) -> Bit:
    mark = mark_of(repr(primitive))
    above, below = new_atom(primitive, 2 * mark), new_atom(-primitive, 2 * mark + 1)
    above.rival, below.rival = below, above
    return above


def sign_of(term: Term) -> Sign:
    if not isinstance(term, Poly) or term.plain:
        return sign_atoms(term)
    signs = possible_signs(term)
    if len(signs) == 1:
        return 1 in signs, -1 in signs
    positive, negative = _open_sign(term, signs)
    return 1 in signs and positive, -1 in signs and negative


def product_sign(left: Sign, right: Sign) -> Sign:
    same = any_of(all_of(pair) for pair in zip(left, right, strict=True))
    return same, any_of(all_of(pair) for pair in zip(left, reversed(right), strict=True))


def is_zero(term: Term) -> Truth:
    return negate(any_of(sign_of(term)))


def instance(formula: Truth, values: Mapping[Symbol, Term]) -> Truth:
    """A formula over sign atoms, with terms put for its variables.

    An atom that has no value there counts as false. It lies behind a guard, or the formula was in doubt anyway.
    """

    def atom(bit: Bit) -> Truth:
        try:
            return sign_of(reals.substitute(bit.meaning, values))[0]
        except Undefined:
            return False

    return replace_atoms(formula, atom)


def _open_sign(term: Poly, signs: Signs) -> Sign:
    """Get rid of a `max` or a denominator, which leaves polynomials; or of a strictly monotone function."""
    if len(signs) == 2 and (gap := _only_zero(term)) is not None:
        return _away(gap), _away(gap)
    for symbol in sorted(term.symbols):
        if symbol.function == "max":
            first, second = (sign_of(reals.substitute(term, {symbol: arg})) for arg in symbol.args)
            parts = coefficients(term, [symbol])
            slope = possible_signs(parts[symbol,]) if set(parts) <= {(), (symbol,)} else ANY
            if slope in ({1}, {-1}):
                up, down = (any_of, all_of) if 1 in slope else (all_of, any_of)
                return up((first[0], second[0])), down((first[1], second[1]))
            later = sign_of(symbol.args[1] - symbol.args[0])[0]
            positive, negative = (
                any_of((all_of((negate(later), a)), all_of((later, b)))) for a, b in zip(first, second, strict=True)
            )
            return positive, negative
        if symbol.function == "inverse":
            cleared, odd = _cleared(term, symbol)
            return product_sign(sign_of(cleared), sign_of(symbol.args[0])) if odd else sign_of(cleared)
    return sign_atoms(term)


def _only_zero(term: Poly) -> Term | None:
    """x - a, if the term is zero at the end a of the range of x and nowhere else.

    That is so if it is analytic, monotone, zero at one end and not at the other.
    """
    x = _smooth_variable(term)
    if x is None or is_infinite(x.low) or is_infinite(x.high) or {1, -1} <= _direction(term, x, 0):
        return None
    ends = {end: possible_signs(reals.substitute(term, {x: end})) for end in (x.low, x.high)}
    zeros = [end for end, signs in ends.items() if 0 in signs]
    return x.term - zeros[0] if len(zeros) == 1 < len(ends) and ends[zeros[0]] == {0} else None


def _away(gap: Poly) -> Truth:
    signs = _between(*map(ranges.sign, ranges.enclose(gap, PRECISIONS[0])))
    return sign_atoms(gap)[0 if 1 in signs else 1]


def _cleared(term: Term, inverse: Symbol) -> tuple[Term, bool]:
    """The term times the power of the denominator that removes it, and whether that power is odd."""
    top = degree(term, [inverse])
    parts = coefficients(term, [inverse]).items()
    return total(reals.multiply(c, reals.power(inverse.args[0], top - len(m))) for m, c in parts), top % 2 == 1


@lru_cache(maxsize=8192)
def possible_signs(term: Term, depth: int = 0) -> Signs:
    """Every sign that the term has for some values of its variables, and as few others as can be shown."""
    signs = ANY
    for found in _arguments(term, depth):
        signs &= found
        if len(signs) <= 1:
            break
    return signs or ANY


def _arguments(term: Term, depth: int) -> Iterator[Signs]:
    yield _termwise(term)
    for precision in PRECISIONS[: 1 if variables_of(term) else None]:
        low, high = ranges.enclose(term, precision)
        yield _between(ranges.sign(low), ranges.sign(high))
    for symbol in sorted(symbols_of(term)):
        parts = coefficients(term, [symbol]) if any(symbol.curves) else {}
        slope = possible_signs(parts[symbol,]) if (symbol,) in parts and set(parts) <= {(), (symbol,)} else ANY
        if not {1, -1} <= slope:
            lines = [[reals.multiply(parts[symbol,], c) + parts.get((), 0) for c in side] for side in symbol.curves]
            under, over = lines if -1 not in slope else lines[::-1]
            yield from (_between(min(possible_signs(line)), 1) for line in under)
            yield from (_between(-1, max(possible_signs(line))) for line in over)
    if x := _smooth_variable(term):
        yield _by_slope(term, x, depth)


def _between(least: int, most: int) -> Signs:
    return frozenset(range(least, most + 1))


def _termwise(term: Term) -> Signs:
    """Terms that all have one sign add up to that sign. This sees that exp(-x) > 0 where intervals see >= 0."""
    parts = []
    for monomial, c in terms_of(term).items():
        signs = frozenset([1 if c > 0 else -1])
        for symbol in set(monomial):
            factors = {sign ** monomial.count(symbol) for sign in _symbol_signs(symbol)}
            signs = frozenset(a * b for a in signs for b in factors)
        parts.append(signs)
    seen = frozenset().union(*parts)
    if {1, -1} <= seen:
        return ANY
    return seen - {0} if any(0 not in signs for signs in parts) else seen | {0}


def _symbol_signs(symbol: Symbol) -> Signs:
    if symbol.function in ("exp", "pi"):
        return frozenset([1])
    if symbol.function in ("inverse", "root"):
        return possible_signs(symbol.args[0]) - {0 if symbol.function == "inverse" else -1} or ANY
    if symbol.function == "ln":
        return possible_signs(symbol.args[0] - 1)
    if symbol.function == "fraction":
        return frozenset((0, 1))
    return _between(ranges.sign(symbol.low), ranges.sign(symbol.high))


def _smooth_variable(term: Term) -> Symbol | None:
    """The term's one variable, if it has a bound and the term is analytic on the whole of its range."""
    variables = variables_of(term)
    if len(variables) != 1 or len(term.terms) > _MOST_TERMS:
        return None
    [x] = variables
    return x if not (is_infinite(x.low) and is_infinite(x.high)) and _analytic(term) else None


def _analytic(term: Term) -> bool:
    for symbol in symbols_of(term):
        if symbol.function and symbol.variables:
            needed = {"ln": [{1}], "root": [{1}], "inverse": [{1}, {-1}], "max": [], "fraction": []}.get(
                symbol.function
            )
            if not all(map(_analytic, symbol.args)) or (needed is not None and _range_signs(symbol) not in needed):
                return False
    return True


def _range_signs(symbol: Symbol) -> Signs:
    return possible_signs(symbol.args[0])


def _by_slope(term: Term, x: Symbol, depth: int) -> Signs:
    """A monotone function lies between its values at the ends. Its derivative is treated in the same way in turn."""
    try:
        term = _rescaled(term, x)
        ends = [
            ANY if is_infinite(end) else possible_signs(reals.substitute(term, {x: end})) for end in (x.low, x.high)
        ]
    except (Blocked, Undefined):
        return ANY
    if {1} in ends and {-1} in ends:
        return ANY
    way = _direction(term, x, depth)
    if {1, -1} <= way:
        return ANY
    first, last = ends if -1 not in way else ends[::-1]
    return _between(min(first), max(last))


def _direction(term: Term, x: Symbol, depth: int) -> Signs:
    """The signs of the derivative. Polynomials wear out under differentiation; other terms get a few tries."""
    polynomial = not any(symbol.function and symbol.variables for symbol in symbols_of(term))
    allowed = 100 if polynomial or is_infinite(x.high) else 4
    if depth > allowed or (not polynomial and len(terms_of(term)) * depth > _MOST_TERMS) or _waves(term, depth):
        return ANY
    return possible_signs(reals.derivative(term, x), depth + 1)


def _waves(term: Term, depth: int) -> bool:
    return depth > 4 and any(symbol.function == "sin" for symbol in symbols_of(term))


def _rescaled(term: Term, x: Symbol) -> Term:
    """A term of the same sign, without denominators and, far out, without its slowest exponential."""
    while inverses := sorted(s for s in symbols_of(term) if s.function == "inverse" and s.variables):
        term, odd = _cleared(term, inverses[0])
        term = -term if odd and _range_signs(inverses[0]) == {-1} else term
    if is_infinite(x.high):
        exponents = {total(s.args[0] for s in monomial if s.function == "exp") for monomial in terms_of(term)}
        slowest = min(sorted(exponents, key=str), key=lambda exponent: _growth_rate(exponent, x), default=0)
        term = reals.multiply(term, reals.exp(-slowest))
    return term


def _growth_rate(exponent: Term, x: Symbol) -> float:
    """A guess that only chooses which positive factor to divide by."""
    far = reals.substitute(reals.derivative(exponent, x), {x: max(x.low, 0, key=rank) + 1000})
    rate = float(ranges.enclose(far, PRECISIONS[0])[0])
    return rate if math.isfinite(rate) else 0.0
