"""Comparisons of A*f(w) + B with 0, where f is exp or ln and only w has parameters, as those of w with f^-1(-B/A)."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from shatterproof.kernel.api import (
    Argument,
    Poly,
    Solvable,
    Symbol,
    Term,
    Truth,
    Undefined,
    all_of,
    below,
    less,
    linear_in,
    negate,
    polynomial_of,
    polynomials_of,
    reals,
    variables_of,
)
from shatterproof.search.identities import identity
from shatterproof.search.prover import Prover, Work


class _Crossing(NamedTuple):
    """Where `slope` has this sign, slope * function + rest is zero just if the function's argument is at `level`."""

    function: Symbol
    slope: Term
    rest: Term
    sign: int
    level: Term


def _crossings(polynomial: Poly, point: Collection[Symbol]) -> Iterator[_Crossing]:
    for symbol, sign in product(sorted(polynomial.symbols), (1, -1)):
        parts = (
            symbol.function in ("exp", "ln") and symbol.variables.difference(point) and linear_in(polynomial, symbol)
        )
        if parts and not any(variables_of(part).difference(point) for part in parts):
            slope, rest = parts
            with suppress(Undefined):
                if symbol.function == "exp":
                    level = reals.ln(-rest * sign) - reals.ln(slope * sign)
                else:
                    level = reals.exp(reals.multiply(-rest, reals.inverse(slope)))
                yield _Crossing(symbol, slope, rest, sign, level)


def inverted(formula: Truth, point: Collection[Symbol]) -> Iterator[tuple[Truth, Truth]]:
    """Signs of A and B, each with the comparison of w that serves. For any others, the parameters do not matter."""
    if isinstance(formula, bool) or below(atom := formula if formula.positive else formula.negation):
        return
    for function, slope, rest, sign, level in _crossings(polynomial_of(atom), point):
        where = all_of((less(0, slope * sign), function.function == "ln" or less(rest * sign, 0)))
        beyond = less(0, (function.args[0] - level) * sign)
        yield where, beyond if formula.positive else negate(beyond)


def refutation(prover: Prover, goal: Solvable, point: Collection[Symbol]) -> Work[Argument | None]:
    """The search by signs, which starts with the lemmas that tie each such comparison to its inverted form."""
    from shatterproof.search.signs.arguments import RisingLemma, argument_from
    from shatterproof.search.signs.lazy_smt import find_model
    from shatterproof.search.signs.lemma_solver import LemmaSolver
    from shatterproof.search.signs.monotonicity import add_rising

    smt = LemmaSolver(prover, goal)
    for polynomial in polynomials_of(smt.problem.root):
        for function, slope, rest, _, level in _crossings(polynomial, point):
            add_rising(smt, RisingLemma(function.args[0], level, function.function), [True])
            smt.add(identity([(1, [slope, function.term]), (1, [rest]), (-1, [polynomial])]), [True])
    if (yield from find_model(smt)) is not False:
        return None
    return (yield from argument_from(prover, goal, (yield from smt.used_lemmas())))
