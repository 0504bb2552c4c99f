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
    bits,
    factorised,
    floor,
    is_whole,
    negate,
    sign_atoms,
    terms_of,
)
from shatterproof.search.identities import identity
from shatterproof.search.linear_theory import Inequality, InfeasibleCore, LpValues, check, multiplied_out, squares_among
from shatterproof.search.nnf import signed
from shatterproof.search.prover import Work
from shatterproof.search.signs.arguments import IntegerLemma
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.monomials import negative_squares

_MOST_MULTIPLIED = 28
_MOST_MONOMIALS = 1000
_LONGEST_PRODUCT = 200
_MOST_SQUARES = 24
_SPARE_BITS = 256
"""Longer squares are left out: where the cuts only approach a tangent, each has twice the digits of the last."""
_ROWS_IN_A_SLICE = 60
_CELLS_IN_A_SLICE = 2000
_MOST_BRANCHES = 200


def inequalities(literals: Sequence[Literal]) -> list[Inequality]:
    signs = (literal for literal in literals if isinstance(literal.meaning or literal.negation.meaning, Poly))
    return [Inequality((signed(literal),), literal.positive) for literal in signs]


def giving_way(rows: Sequence[Inequality]) -> Work[None]:
    """A linear program cannot take turns, so a large one lets the other tasks go first."""
    columns = len({monomial for each in rows for monomial in each.row})
    yield from (None for _ in range(len(rows) * columns // _CELLS_IN_A_SLICE if columns <= _MOST_MONOMIALS else 0))


def linear(smt: LemmaSolver, rows: Sequence[Inequality]) -> LpValues | None:
    """Check the linearisation. Values for the monomials, or None once the Farkas lemma against the rows is added."""
    if len({monomial for each in rows for monomial in each.row}) > _MOST_MONOMIALS:
        raise Blocked("the polynomials have too many terms for a linear program")
    if not isinstance(answer := check(rows), InfeasibleCore):
        return answer
    if not smt.add(answer.lemma):
        raise Blocked("the linear program found a contradiction that its lemma does not exclude")
    return None


def are_real(rows: Sequence[Inequality], values: LpValues) -> bool:
    """Whether the values of the variables alone satisfy the rows."""
    attained = {monomial: multiplied_out(monomial, values) for each in rows for monomial in each.row}
    return not any(s.function for monomial in attained for s in monomial) and all(each.holds(attained) for each in rows)


def tighten(smt: LemmaSolver, rows: Sequence[Inequality]) -> bool:
    """Add that a positive integer is at least 1. True if that is new for any row."""
    return sum(smt.add(IntegerLemma(each.term), [True]) for each in rows if each.strict and is_whole(each.term)) > 0


def integral(smt: LemmaSolver, rows: Sequence[Inequality], values: LpValues) -> bool:
    """If an integer has a value that is not whole, add lemmas that cut it off."""
    broken = [
        monomial[0] for monomial, v in values.items() if len(monomial) == 1 and monomial[0].integer and v != floor(v)
    ]
    if not broken or smt.count(IntegerLemma) > _MOST_BRANCHES:
        return False
    variables = [symbol for symbol in broken if not symbol.function][:1]
    return tighten(smt, rows) or any(smt.add(IntegerLemma(x.term - floor(values[x,])), [True]) for x in variables)


def nonlinear(smt: LemmaSolver, rows: Sequence[Inequality]) -> Work[bool]:
    """Add a lemma against the rows from factors or monomials, from squares, or from products of two rows."""
    polys = [each.term for each in rows if isinstance(each.term, Poly)]
    nonlinear_parts = [poly.primitive[1] for poly in polys if max(map(len, poly.terms)) > 1]
    if sum(add_factors(smt, poly) or _add_monomials(smt, poly) for poly in nonlinear_parts):
        return True
    symbols = sorted({symbol for poly in polys for symbol in poly.symbols})
    extended = [
        *rows,
        *(Inequality(square, False) for square in squares_among(m for poly in polys for m in poly.terms)),
    ]
    if (yield from _with_squares(smt, extended, symbols)):
        return True
    if len(rows) > _MOST_MULTIPLIED or len(symbols) > _MOST_MULTIPLIED:
        return False
    weak = {each.term for each in rows if not each.strict}
    for p, q in combinations_with_replacement(rows, 2):
        if len(p.row) * len(q.row) <= _LONGEST_PRODUCT:
            extended.append(Inequality((p.term, q.term), p.strict and q.strict))
    extended += [Inequality((p, symbol.term), False) for p in polys if p in weak and -p in weak for symbol in symbols]
    return (yield from _with_squares(smt, extended, symbols))


def factors_of(term: Term) -> tuple[Rational, Sequence[Term]]:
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
    longest = _SPARE_BITS + 2 * max((_length(each.term) for each in rows), default=0)
    for _ in range(_MOST_SQUARES):
        yield from (None for _ in range(len(rows) // _ROWS_IN_A_SLICE))
        if (values := linear(smt, rows)) is None:
            return True
        squared = [symbol for symbol in symbols if (symbol, symbol) in values]
        cuts = [form for form in negative_squares(squared, values) if _length(form) <= longest]
        if not cuts:
            break
        rows += [Inequality((form, form), False) for form in cuts]
    return False


def _length(term: Term) -> int:
    return max(map(bits, terms_of(term).values()), default=0)
