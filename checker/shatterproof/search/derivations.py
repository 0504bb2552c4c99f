"""The signs that a real term may have, as its variables run through their ranges.

Each argument gives a set that holds every sign which the term has where it is defined, so the sets intersect. This
module chooses the arguments and their order, which affects only how small the set comes out.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce

from shatterproof.kernel.api import (
    ANY,
    BOTH,
    INF,
    NEGATIVE,
    POSITIVE,
    Poly,
    Signs,
    Symbol,
    Term,
    between,
    ranges,
    reals,
    strictly_between,
    variables_of,
)

_FEW_TERMS, _MOST_TERMS, _MOST_VARIABLES = 12, 150, 3


@lru_cache(maxsize=8192)
def possible_signs(term: Term) -> Signs:
    """Every sign that the term has for some values of its variables, and as few others as can be shown."""
    return Estimator(_arguments)(term)


def _arguments(term: Poly, signs_of: Estimator) -> Iterator[Signs]:
    """The cheap ones first. A variable with bounds is taken at each of them, and strictly between them."""
    variables = sorted(variables_of(term))
    for precision in ranges.PRECISIONS[:1] if variables else ranges.PRECISIONS:
        yield between(*map(ranges.sign, ranges.enclose(term, precision)))
    yield _termwise(term, signs_of)
    if signs_of.spent:
        return
    yield from _by_known_bounds(term, signs_of.deeper())
    if len(variables) > _MOST_VARIABLES or len(term.terms) > _MOST_TERMS or any(any(x.curves) for x in variables):
        return
    if max(map(len, term.terms)) == 1 and not any(s.function or isinstance(s, slopes.Inner) for s in term.symbols):
        return  # intervals are exact for it
    if closed := [x for x in variables if not isinstance(x, slopes.Inner) and (x.low, x.high) != (-INF, INF)]:
        signs = signs_of(slopes.inside(term, closed[0]))
        yield ANY if signs >= BOTH else signs.union(*map(signs_of, slopes.at_ends(term, closed[0]).values()))
    else:
        yield from _on_open_ranges(term, variables, signs_of.deeper())


def _termwise(term: Poly, signs_of: Estimator) -> Signs:
    """Terms that all have one sign add up to that sign. This sees that exp(-x) > 0 where intervals see >= 0."""
    seen: set[int] = set()
    vanishes = True
    for monomial, c in sorted(term.terms.items()):
        powers = (raised(_symbol_signs(s, signs_of), monomial.count(s)) for s in dict.fromkeys(monomial))
        signs = reduce(times, powers, POSITIVE if c > 0 else NEGATIVE)
        seen, vanishes = seen | (signs - {0}), vanishes and 0 in signs
        if seen == BOTH:
            return ANY
    return frozenset(seen | {0} if vanishes else seen)


def _symbol_signs(symbol: Symbol, signs_of: Estimator) -> Signs:
    match symbol.function:
        case "exp" | "pi" | "factorial":
            return POSITIVE
        case "inverse":
            return signs_of(symbol.args[0]) - {0} or ANY
        case "root":
            return signs_of(symbol.args[0]) - {-1} or ANY
        case "ln":
            return signs_of(symbol.args[0] - 1)
        case "fraction":
            return between(0, 1)
    low, high = ranges.sign(symbol.low), ranges.sign(symbol.high)
    return strictly_between(low, high) if isinstance(symbol, slopes.Inner) else between(low, high)


def _by_known_bounds(term: Poly, signs_of: Estimator) -> Iterator[Signs]:
    """Symbols that have no derivative: one between curves, a function of such a one, and a fraction below 1."""
    for symbol in sorted(term.symbols):
        if rewrites.has_curves(symbol):
            yield from rewrites.by_curves(term, symbol, signs_of)
        elif symbol.function == "fraction":
            values = 0, slopes.inner(f"fraction {signs_of.depth}", 0, 1)
            zero, more = (signs_of.deeper(COSTLY)(reals.substitute(term, {symbol: value})) for value in values)
            yield zero | more
            return
        elif rewrites.hides_curves(symbol) and (simpler := rewrites.without(term, symbol, signs_of)) is not None:
            yield signs_of.deeper(COSTLY)(simpler)
            return


def _on_open_ranges(term: Poly, variables: list[Symbol], signs_of: Estimator) -> Iterator[Signs]:
    """Factor the term, or rewrite one function away, or else look at its slope in each variable."""
    moving = [symbol for symbol in sorted(term.symbols) if symbol.function and (symbol.variables or not variables)]
    plain = [symbol for symbol in moving if variables and symbol.function == "exp" and slopes.is_linear(symbol.args[0])]
    if variables and (parts := factors(term)):
        yield reduce(times, (raised(signs_of(part), exponent) for part, exponent in parts))
    for symbol in sorted(moving, key=lambda symbol: symbol.function == "exp" and not variables):
        if not _is_kept(term, symbol, plain) and (simpler := rewrites.without(term, symbol, signs_of)) is not None:
            yield signs_of.deeper(0 if symbol.function == "inverse" else COSTLY)(simpler)
            return
    if not variables or not slopes.is_smooth(term, {}, signs_of):
        return
    wears_out = len(variables) == 1 and moving == plain
    for x in variables:
        if isinstance(x, slopes.Inner):
            yield slopes.by_slope(term, x, signs_of, 0 if wears_out else COSTLY * len(variables) ** 2)
            if x.high == INF and x.low > 0 and any(symbol.function in ("ln", "sin") for symbol in moving):
                yield signs_of(slopes.turned_over(term, x))
    if len(plain) == 1 and (simpler := rewrites.without(term, plain[0], signs_of)) is not None:
        yield signs_of.deeper(4 * COSTLY)(simpler)


def _is_kept(term: Poly, symbol: Symbol, plain: list[Symbol]) -> bool:
    """Whether derivatives do better than rewriting. Clearing a denominator would keep a bare logarithm alive."""
    if symbol.function == "inverse":
        moving = ([part for part in monomial if part.variables] for monomial in term.terms)
        return {len(parts) for parts in moving if any(part.function == "ln" for part in parts)} == {1}
    return symbol.function == "ln" or (symbol in plain and (len(plain) > 1 or len(term.terms) <= _FEW_TERMS))
