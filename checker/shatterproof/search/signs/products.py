"""Multiplies inequalities by quantities of known sign, and by one another, so that their monomials can cancel.

A product is tried only if it brings in few monomials that no inequality has, and kept only if each of its monomials
occurs with the other sign too: otherwise no Farkas combination can use it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from shatterproof.kernel.api import Monomial, Symbol, Term
from shatterproof.search.linear_theory import Inequality
from shatterproof.search.prover import Work
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.real_arithmetic import linear

_TRIES: Sequence[tuple[int, int]] = ((0, 1), (1, 1), (2, 1), (1, 2))
"""The new monomials that a product may have, and the rounds of multiplication."""
_MOST_ROWS = 320
_HIGHEST_DEGREE = 3
_ROWS_IN_A_SLICE = 100


def split_on_factors(smt: LemmaSolver, rows: Sequence[Inequality]) -> bool:
    """Have each model name the signs of the symbols in products. True if any of them is new."""
    return smt.split(symbol.term for each in rows for monomial in each.row if len(monomial) > 1 for symbol in monomial)


def multiply(smt: LemmaSolver, rows: Sequence[Inequality], tries: slice) -> Work[bool]:
    """Add a lemma against the rows, from their products. False if these tries find none."""
    signs: dict[Symbol, list[Inequality]] = {}
    for each in sorted(rows, key=lambda each: not each.strict):
        if len(each.row) == 1 and len(monomial := min(each.row)) == 1:
            known = signs.setdefault(monomial[0], [])
            known += [] if known and known[0].strict else [each]
    size, rows = 0, [*rows, *_logarithm_laws(rows, signs)]
    for new, rounds in _TRIES[tries]:
        extended = {each.term: each for each in sorted([*rows, Inequality((1,), True)], key=lambda each: each.strict)}
        for _ in range(rounds):
            for each in list(_products(rows, list(extended.values()), signs, new)):
                if each.term not in extended or each.strict > extended[each.term].strict:
                    extended[each.term] = each
            if len(extended) > _MOST_ROWS:
                break
        useful = _cancellable(list(extended.values()))[:_MOST_ROWS]
        if len(useful) != size:
            yield from (None for _ in range(len(useful) // _ROWS_IN_A_SLICE))
            size = len(useful)
            if linear(smt, useful) is None:
                return True
    return False


def _logarithm_laws(rows: Sequence[Inequality], signs: dict[Symbol, list[Inequality]]) -> Iterator[Inequality]:
    """Each equation between logarithms, times whatever any of them is multiplied by. It may bring in many monomials."""
    factors = (_quotient(m, (s,)) for each in rows for m in each.row for s in m if s.function == "ln" and s.variables)
    multipliers = [factor for factor in dict.fromkeys(factors) if factor]
    for each in rows:
        if is_logarithm_law(each, rows):
            yield from (multiple for factor in multipliers for multiple in _times(each, factor, signs))


def is_logarithm_law(each: Inequality, rows: Sequence[Inequality]) -> bool:
    """Whether it is one half of a linear equation between logarithms."""
    only_logarithms = all(not m or [s.function for s in m] == ["ln"] for m in each.row)
    return only_logarithms and len(each.row) > 1 and any(other.term == -each.term for other in rows)


def _products(
    given: Sequence[Inequality], rows: Sequence[Inequality], signs: dict[Symbol, list[Inequality]], new: int
) -> Iterator[Inequality]:
    monomials = dict.fromkeys([(), *(monomial for each in rows for monomial in each.row)])

    def is_close(left: Inequality, right: Sequence[Monomial]) -> bool:
        made = {tuple(sorted(a + b)) for a in left.row for b in right}
        return len(made - monomials.keys()) <= min(new, len(made) - 1)

    for each in rows:
        if len(each.row) > 1 or () in each.row:
            for factor in dict.fromkeys(_quotient(top, bottom) for bottom in each.row for top in monomials):
                if factor and len(factor) <= _HIGHEST_DEGREE and is_close(each, [factor]):
                    yield from _times(each, factor, signs)
    for left, right in combinations([each for each in given if len(each.row) > 1], 2) if new else ():
        if all(tuple(sorted(a + b)) in monomials for a in left.row for b in right.row if a and b):
            yield Inequality((*left.factors, *right.factors), left.strict and right.strict)


@lru_cache(maxsize=65536)
def _quotient(top: Monomial, bottom: Monomial) -> Monomial:
    """Empty unless the division is exact."""
    if len(top) <= len(bottom) or Counter(bottom) - Counter(top):
        return ()
    return tuple((Counter(top) - Counter(bottom)).elements())


def _times(each: Inequality, factor: Monomial, signs: dict[Symbol, list[Inequality]]) -> Iterator[Inequality]:
    """A symbol that is zero has both signs."""
    products: list[tuple[tuple[Term, ...], bool]] = [(each.factors, each.strict)]
    for symbol in factor:
        sides = signs.get(symbol, [])
        products = [((*factors, side.term), strict and side.strict) for factors, strict in products for side in sides]
    return (Inequality(factors, strict) for factors, strict in products)


def _cancellable(rows: list[Inequality]) -> list[Inequality]:
    while True:
        sides = {(monomial, c > 0) for each in rows for monomial, c in each.row.items()}
        kept = [each for each in rows if all(not m or (m, c < 0) in sides for m, c in each.row.items())]
        if len(kept) == len(rows):
            return kept
        rows = kept
