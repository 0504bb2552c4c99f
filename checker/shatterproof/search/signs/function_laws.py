"""Theory lemmas for inequalities between functions: ranges, congruence, the laws of exp and ln, and rounding."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from shatterproof.kernel.api import (
    Poly,
    Rational,
    Symbol,
    Term,
    floor,
    is_rational,
    is_whole,
    less,
    product,
    ranges,
    ratio,
    reals,
    symbols_of,
    terms_of,
    total,
    unrounded,
    variables_of,
)
from shatterproof.search.linear_theory import Inequality, LpValues, symbols_among, value_of
from shatterproof.search.prover import Work
from shatterproof.search.signs.arguments import CongruenceLemma, IntegerLemma, RisingLemma, RoundingLemma, SignLemma
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.monotonicity import add_monotonicity
from shatterproof.search.signs.products import multiply, split_on_factors
from shatterproof.search.signs.real_arithmetic import factors_of

_DIGITS = 10**6
_MOST_EXPONENTIALS = 8
_MOST_LEMMAS = 400


def refine(smt: LemmaSolver, rows: Sequence[Inequality], values: LpValues, thorough: bool) -> Work[bool]:
    """Add lemmas against the rows, the cheapest kind first. False if there are no more, or only costly ones."""
    if len(smt.lemmas) > _MOST_LEMMAS:
        return False
    symbols = symbols_among(rows)
    signs = [*(term for symbol in symbols for term in range_terms(symbol)), *_exponential_laws(symbols)]
    signs += [each.term for each in rows if any(s.function in ("inverse", "max") for s in symbols_of(each.term))]
    return (
        sum(smt.add_law(SignLemma(term)) for term in signs) + _round(smt, rows, symbols) > 0
        or split_on_factors(smt, rows)
        or _take_logarithms(smt, rows) + sum(_split_logarithm(smt, symbol, values) for symbol in symbols) > 0
        or (yield from multiply(smt, rows, slice(2)))
        or (thorough and (_compare_arguments(smt, rows, symbols) or (yield from multiply(smt, rows, slice(2, None)))))
    )


def decide_constants(smt: LemmaSolver, rows: Sequence[Inequality]) -> bool:
    """Tell the solver the sign of each row that is a number, such as 1 - ln(2). True if any is new."""
    return sum(smt.add_law(SignLemma(each.term)) for each in rows if not variables_of(each.term)) > 0


def add_congruences(smt: LemmaSolver, rows: Sequence[Inequality], values: LpValues) -> bool:
    """For the applications whose values differ, while their arguments may not. Monotonicity serves for exp and ln."""
    applied = [s for s in symbols_among(rows) if s.function not in ("", "exp", "ln") and s.variables]
    added = 0
    for first, second in combinations(applied, 2):
        alike = (first.function, len(first.args)) == (second.function, len(second.args))
        if alike and value_of(first.term - second.term, values) != 0:
            gaps = (u - v for u, v in zip(first.args, second.args, strict=True))
            if all(value_of(gap, values) == 0 or not terms_of(gap).keys() <= values.keys() for gap in gaps):
                added += smt.add_law(CongruenceLemma(first.term, second.term))
    return added > 0


def range_terms(symbol: Symbol) -> Iterator[Term]:
    """Terms that are never negative: from bounds on the symbol, and for a root or an inverse, its equation."""
    if symbol.function or symbol.startswith("?"):
        low, high = ranges.rational_bounds(symbol.term)
        scale = 1 if variables_of(symbol.term) else _DIGITS
        yield from [symbol.term - ratio(floor(low * scale), scale)] if is_rational(low) else []
        yield from [-symbol.term - ratio(floor(-high * scale), scale)] if is_rational(high) else []
    if symbol.function == "root" and (index := reals.index_of(symbol)) <= 4:
        yield product([symbol.term] * index)  # brings in the symbols of the argument
        yield product([symbol.term] * index) - symbol.args[0]
    if symbol.function == "inverse":
        yield symbol.term * symbol.args[0] - 1


def _exponential_laws(symbols: Sequence[Symbol]) -> Iterator[Term]:
    """exp(u) exp(v) - exp(u + v), where all three occur."""
    exponentials = [symbol.term for symbol in symbols if symbol.function == "exp"][:_MOST_EXPONENTIALS]
    for u, v in combinations_with_replacement(exponentials, 2):
        if symbols_of(merged := reals.multiply(u, v)) <= set(symbols):
            yield u * v - merged


def _round(smt: LemmaSolver, rows: Sequence[Inequality], symbols: Sequence[Symbol]) -> int:
    """A positive integer is at least 1."""
    added = sum(smt.add_law(RoundingLemma(symbol.term)) for symbol in symbols if symbol.function == "fraction")
    for term in (each.term for each in rows if each.strict):
        if is_whole(term):
            added += smt.add(IntegerLemma(term), [True])
        elif is_whole(unrounded(term)):
            added += smt.add_law(RoundingLemma(term))
    return added


def _take_logarithms(smt: LemmaSolver, rows: Sequence[Inequality]) -> int:
    """Of both sides of each inequality that has a power, alone on its side."""
    added = 0
    for each in rows:
        sides = each.sides
        if 0 not in sides and any(_is_power(side) for side in sides) and len(each.row) <= 3:
            added += _add_logarithms(smt, *sorted(sides, key=str))
    return added


def _is_power(term: Term) -> bool:
    return isinstance(term, Poly) and len(term.terms) == 1 and any(map(_is_variable_power, term.symbols))


def _is_variable_power(symbol: Symbol) -> bool:
    return symbol.function == "exp" and bool(symbol.variables)


def _add_logarithms(smt: LemmaSolver, u: Term, v: Term) -> bool:
    return u != v and less(0, u) is not False and less(0, v) is not False and smt.add_law(RisingLemma(u, v, "ln"))


def factorisation(term: Term) -> tuple[Rational, Counter[Term]]:
    """A rational, and irreducible factors with their exponents, which are negative for denominators."""
    powers: Counter[Term] = Counter()
    scale: Rational = 1
    for symbol in sorted(symbols_of(term)):
        if symbol.function == "inverse" and symbol in symbols_of(term):
            times = max(monomial.count(symbol) for monomial in terms_of(term))
            below, factors = factorisation(symbol.args[0])
            scale = ratio(scale, below**times)
            powers.subtract({factor: power * times for factor, power in factors.items()})
            term = reals.cleared(term, symbol)[0]
    above, parts = factors_of(term)
    powers.update(parts)
    return scale * above, powers


def _split_logarithm(smt: LemmaSolver, symbol: Symbol, values: LpValues) -> bool:
    """ln(a b / c) = ln(a) + ln(b) - ln(c), since exp takes both sides to one term."""
    if symbol.function != "ln" or not symbol.variables:
        return False
    scale, powers = factorisation(symbol.args[0])
    factors = {factor: power for factor, power in powers.items() if power and isinstance(factor, Poly)}
    if scale in (1, -1) and list(factors.values()) == [1]:
        return False
    unknown = [factor for factor in factors if not isinstance(less(0, factor), bool)]
    if smt.split(factor for factor in unknown if factor.symbols <= smt.problem.symbols.keys()):
        return True
    parts: list[tuple[Term, int]] = [(max(scale, -scale), 1)]
    for factor, power in factors.items():
        below = value_of(factor, values) < 0 if factor in unknown else less(factor, 0) is True
        parts.append((-factor if below else factor, power))
    if any(less(0, part) is False for part, _ in parts):
        return False
    added = sum(_add_logarithms(smt, part, 1) for part, _ in parts)
    summed = total(reals.ln(part) * power for part, power in parts)
    return smt.add_law(RisingLemma(symbol.term, summed, "exp")) or added > 0


def _compare_arguments(smt: LemmaSolver, rows: Sequence[Inequality], symbols: Sequence[Symbol]) -> bool:
    """Monotonicity. The logarithm of a power brings in the symbols of its exponent, for the later lemmas to use."""
    hidden = (s for s in symbols if _is_variable_power(s) and not symbols_of(s.args[0]) <= smt.problem.symbols.keys())
    if sum(_add_logarithms(smt, symbol.term, 1) for symbol in hidden):
        return True
    roots = (symbol for symbol in symbols if symbol.function == "root" and symbol.variables)
    squared = smt.split(gap for u, v in combinations(roots, 2) if isinstance(gap := u.term - v.term, Poly))
    return add_monotonicity(smt, (each.term for each in rows)) or squared
