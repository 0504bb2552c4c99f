"""Theory lemmas for a conjunction of signs: Farkas, integer branching, and products and squares of inequalities."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

from shatterproof.kernel.api import (
    Blocked,
    Literal,
    Poly,
    Rational,
    Symbol,
    Term,
    Truth,
    factorised,
    floor,
    is_whole,
    negate,
    product,
    sign_atoms,
    terms_of,
)
from shatterproof.search.linear_theory import Infeasible, LpValues, check
from shatterproof.search.nnf import signed
from shatterproof.search.prover import Work
from shatterproof.search.signs.arguments import IntegerLemma, identity
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.monomials import negative_squares

Inequality = tuple[tuple[Poly, ...], bool]
"""Factors whose product is at least 0, and whether it is more."""

_MOST_MULTIPLIED = 28
_MOST_MONOMIALS = 1000
_LONGEST_PRODUCT = 200
_MOST_SQUARES = 24
_ROWS_IN_A_SLICE = 60
_MOST_BRANCHES = 200


def inequalities(literals: Sequence[Literal]) -> list[Inequality]:
    signs = (literal for literal in literals if isinstance(literal.meaning or literal.negation.meaning, Poly))
    return [((signed(literal),), literal.positive) for literal in signs]


def linear(smt: LemmaSolver, rows: Sequence[Inequality]) -> LpValues | None:
    """Check the linearisation. Values for the monomials, or None once the Farkas lemma against the rows is added."""
    expanded = [(dict(sorted(terms_of(product(factors)).items())), strict) for factors, strict in rows]
    if len({monomial for row, _ in expanded for monomial in row}) > _MOST_MONOMIALS:
        raise Blocked("the polynomials have too many terms for a linear program")
    answer = check(expanded, [factors for factors, _ in rows])
    if not isinstance(answer, Infeasible):
        return answer
    if not smt.add(identity(answer.terms)):
        raise AssertionError("a model breaks a lemma")
    return None


def are_real(rows: Sequence[Inequality], values: LpValues) -> bool:
    """Whether the values of the variables alone satisfy the rows."""
    for (poly,), strict in rows:
        value = sum(c * product(values.get((s,), 0) for s in monomial) for monomial, c in poly.terms.items())
        if value < 0 or (strict and value == 0) or any(symbol.function for symbol in poly.symbols):
            return False
    return True


def integral(smt: LemmaSolver, rows: Sequence[Inequality], values: LpValues) -> bool:
    """If an integer has a value that is not whole, add lemmas that cut it off."""
    broken = [
        monomial[0] for monomial, v in values.items() if len(monomial) == 1 and monomial[0].integer and v != floor(v)
    ]
    if not broken or smt.count(IntegerLemma) > _MOST_BRANCHES:
        return False
    tightened = [smt.add(IntegerLemma(poly), [True]) for (poly,), strict in rows if strict and is_whole(poly)]
    return any(tightened) or smt.add(IntegerLemma(broken[0].term - floor(values[broken[0],])), [True])


def nonlinear(smt: LemmaSolver, rows: Sequence[Inequality]) -> Work[bool]:
    """Add a lemma against the rows from factors or monomials, from squares, or from products of two rows."""
    nonlinear_parts = [poly.primitive[1] for (poly,), _ in rows if max(map(len, poly.terms)) > 1]
    if sum(add_factors(smt, poly) or _add_monomials(smt, poly) for poly in nonlinear_parts):
        return True
    symbols = sorted({symbol for (poly,), _ in rows for symbol in poly.symbols})
    even = {m[::2] for (poly,), _ in rows for m in poly.terms if m and m[::2] == m[1::2]}
    extended = [*rows, *((tuple(symbol.term for symbol in half * 2), False) for half in sorted(even))]
    if (yield from _with_squares(smt, extended, symbols)):
        return True
    if len(rows) > _MOST_MULTIPLIED or len(symbols) > _MOST_MULTIPLIED:
        return False
    weak = {poly for (poly,), strict in rows if not strict}
    for ((p,), strict), ((q,), also) in combinations_with_replacement(rows, 2):
        extended += [((p, q), strict and also)] if len(p.terms) * len(q.terms) <= _LONGEST_PRODUCT else []
    extended += [((p, symbol.term), False) for (p,), _ in rows if p in weak and -p in weak for symbol in symbols]
    return (yield from _with_squares(smt, extended, symbols))


def factors_of(term: Term) -> tuple[Rational, list[Poly]]:
    """A constant and irreducible polynomials, with repeats, whose product is the term."""
    if not isinstance(term, Poly):
        return term, []
    scale, parts = factorised(term)
    return scale, [factor for factor, times in parts for _ in range(times)]


def add_factors(smt: LemmaSolver, poly: Poly) -> bool:
    """Add that the polynomial is the product of its factors. False if it has but one, or that is there already."""
    scale, factors = factors_of(poly)
    signs: list[Truth] = [*sign_atoms(poly), *map(negate, sign_atoms(poly))]
    return len(factors) > 1 and smt.add(identity([(scale, factors), (-1, [poly])]), signs)


def _add_monomials(smt: LemmaSolver, poly: Poly) -> bool:
    """With no minus among its coefficients, a polynomial is positive where its variables are."""
    monomials = ((c, [symbol.term for symbol in monomial]) for monomial, c in sorted(poly.terms.items()))
    return min(poly.terms.values()) > 0 and smt.add(identity([*monomials, (-1, [poly])]))


def _with_squares(smt: LemmaSolver, rows: list[Inequality], symbols: Sequence[Symbol]) -> Work[bool]:
    """Cutting planes: add, as rows, squares that the values of the monomials make negative."""
    for _ in range(_MOST_SQUARES):
        yield from (None for _ in range(len(rows) // _ROWS_IN_A_SLICE))
        if (values := linear(smt, rows)) is None:
            return True
        squared = [symbol for symbol in symbols if (symbol, symbol) in values]
        cuts = list(negative_squares(squared, values))
        if not cuts:
            break
        rows += [((form, form), False) for form in cuts]
    return False
