"""Branch and bound on the integer points and parameters of a family, which its formulas mark by fractional parts."""

from collections.abc import Sequence
from itertools import combinations

from shatterproof.kernel.api import Family, Poly, Term, floor, polynomials_of
from shatterproof.search.linear_theory import Inequality, LpValues, symbols_among, value_of
from shatterproof.search.signs.arguments import RoundingLemma
from shatterproof.search.signs.lemma_solver import LemmaSolver

_MOST_CUTS = 100


def is_mixed_integer(family: Family) -> bool:
    """Whether its formulas are linear in variables and in fractional parts of linear terms, and have such a part."""
    parts = (part for branch in family.branches for part in (branch.allowed, branch.member))
    polynomials = polynomials_of(family.domain, *parts)
    return not all(h.plain for h in polynomials) and all(map(_is_linear, polynomials))


def _is_linear(term: Term) -> bool:
    if not isinstance(term, Poly):
        return True
    functions = (symbol for symbol in term.symbols if symbol.function)
    return max(map(len, term.terms)) == 1 and all(s.function == "fraction" and _is_linear(s.args[0]) for s in functions)


def cut_off(smt: LemmaSolver, rows: Sequence[Inequality], values: LpValues) -> bool:
    """If an integer part, or a difference of two, has a value that is not whole, add a lemma against that.

    The least difference goes first: a family that can be shifted bounds only differences.
    """
    parts = [symbol for symbol in symbols_among(rows) if symbol.function == "fraction"]
    if sum(smt.add_law(RoundingLemma(part.term)) for part in parts):
        return True
    whole = [part.args[0] - part.term for part in parts]
    for terms in ([u - v for u, v in combinations(whole, 2)], whole) if smt.count(RoundingLemma) < _MOST_CUTS else ():
        for term in sorted(terms, key=lambda term: max(value_of(term, values), value_of(-term, values))):
            if (value := value_of(term, values)) != floor(value) and smt.add_law(RoundingLemma(term - floor(value))):
                return True
    return False
