"""Comparisons of A*f(w) + B with 0, where f is exp or ln and only w has parameters, as those of w with f^-1(-B/A)."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from shatterproof.kernel.api import (
    Argument,
    Poly,
    Rational,
    Solvable,
    Symbol,
    Term,
    Truth,
    Undefined,
    all_of,
    below,
    factorised,
    less,
    linear_in,
    negate,
    polynomial_of,
    polynomials_of,
    ratio,
    reals,
    substitute,
    variables_of,
)
from shatterproof.search.combinations.equations import DomainEquations
from shatterproof.search.combinations.orientation import signed_area
from shatterproof.search.identities import IdentityLemma, adding_up, identity
from shatterproof.search.prover import Prover, Work

_MOST_FACTORISED = 40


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


def cancelling(first: Poly, second: Poly, point: Collection[Symbol]) -> Rational | None:
    """The c for which first + c * second does not depend on the point, if there is one."""
    u, v = (h - substitute(h, dict.fromkeys(point, 0)) for h in (first, second))
    if isinstance(u, Poly) and isinstance(v, Poly) and u.primitive[1] == v.primitive[1]:
        return ratio(-u.primitive[0], v.primitive[0])
    return None


def _sign_lemmas(polynomials: Iterable[Poly], point: Collection[Symbol]) -> Iterator[IdentityLemma]:
    """Of a few polynomials: their factors, and any two or three of those that add up to a term without the point."""
    moving = [h for h in polynomials if not h.variables.isdisjoint(point)]
    if len(moving) > _MOST_FACTORISED or any(symbol.function for h in moving for symbol in h.symbols):
        return
    groups: dict[frozenset[str], dict[Poly, None]] = {}
    for h in moving:
        scale, factors = factorised(h)
        if len(listed := [factor for factor, times in factors for _ in range(times)]) > 1:
            yield identity([(scale, listed), (-1, [h])])
            match listed:
                case [Poly() as first, Poly() as second] if c := cancelling(first, second, point):
                    yield adding_up((first, second * c))
        for factor in (f for f in listed if isinstance(f, Poly) and not f.variables.isdisjoint(point)):
            letters = frozenset(symbol[0] for symbol in factor.variables)
            groups.setdefault(letters, {})[factor.primitive[1]] = None
    for lines in (list(group) for group in groups.values() if len(group) == 3):
        if found := signed_area(lines, [line - substitute(line, dict.fromkeys(point, 0)) for line in lines]):
            yield adding_up(line * sign for line, sign in zip(lines, found[0], strict=True))


def refutation(
    prover: Prover, goal: Solvable, point: Collection[Symbol], domain: Truth = True
) -> Work[Argument | None]:
    """The search by signs, which starts with the lemmas that tie each such comparison to its inverted form.

    Others tie each polynomial to its remainder by the equations of the `domain`.
    """
    from shatterproof.search.signs.arguments import RisingLemma, argument_from
    from shatterproof.search.signs.lazy_smt import find_model
    from shatterproof.search.signs.lemma_solver import LemmaSolver
    from shatterproof.search.signs.monotonicity import add_rising

    smt = LemmaSolver(prover, goal)
    for polynomial in polynomials_of(smt.problem.root):
        for function, slope, rest, _, level in _crossings(polynomial, point):
            add_rising(smt, RisingLemma(function.args[0], level, function.function), [True])
            smt.add(identity([(1, [slope, function.term]), (1, [rest]), (-1, [polynomial])]), [True])
    polynomials = polynomials_of(smt.problem.root)
    for lemma in *_sign_lemmas(polynomials, point), *DomainEquations(domain).lemmas(polynomials):
        smt.add(lemma, [True])
    asks_sign_of_root = any(reals.lone_symbol(polynomial).function == "root" for polynomial in polynomials)
    if (yield from find_model(smt, laws=asks_sign_of_root)) is not False:
        return None
    return (yield from argument_from(prover, goal, (yield from smt.used_lemmas())))
