"""Proposes the points about which to expand a function: where it is stationary, and the ends of its range."""

from collections.abc import Iterator
from contextlib import suppress

from shatterproof.kernel.api import (
    Blocked,
    Poly,
    Region,
    SignsOf,
    Symbol,
    Term,
    TooLarge,
    Undefined,
    derivative,
    expanded,
    linear_in,
    quotient,
    ratio,
    reals,
    variables_of,
)

_DEEPEST = 3


def anchors(region: Region, term: Poly, x: Symbol, guess: SignsOf) -> list[Term]:
    """Terms in the other variables, the simplest first. `guess` gives the likely signs of a term."""
    found: list[Term] = [0, 1, ratio(1, 2), *(y.term for y in sorted(term.variables - {x}))]
    for equation in (*(condition for condition, _ in region.conditions), derivative(term, x)):
        with suppress(Blocked, TooLarge, Undefined):
            found += solutions(equation, x, guess)
    return list(dict.fromkeys(found))


def solved_for(term: Term, x: Symbol) -> Term | None:
    """The zero of a term that is linear in x."""
    parts = linear_in(term, x)
    if parts is None or any(x in variables_of(part) for part in parts):
        return None
    return reals.multiply(-parts[1], reals.inverse(parts[0]))


def solutions(term: Term, x: Symbol, guess: SignsOf, depth: int = _DEEPEST) -> Iterator[Term]:
    """Values of x at which the term may vanish: factor it, and undo one function at a time."""
    if x not in variables_of(term):
        return
    for factor, times in quotient(term):
        if times < 0 or not isinstance(factor, Poly):
            continue
        if (zero := solved_for(factor, x)) is not None:
            yield zero
        elif depth and (simpler := _undone(factor, x)) is not None:
            yield from solutions(expanded(simpler, guess), x, guess, depth - 1)


def _undone(term: Poly, x: Symbol) -> Term | None:
    for symbol in sorted(term.symbols):
        if symbol.function in ("exp", "ln", "root") and x in symbol.variables and (parts := linear_in(term, symbol)):
            level = reals.multiply(-parts[1], reals.inverse(parts[0]))
            if symbol.function == "root":
                return symbol.args[0] - reals.power(level, reals.index_of(symbol))
            with suppress(Undefined):
                return symbol.args[0] - (reals.exp if symbol.function == "ln" else reals.ln)(level)
    return None
