"""Which instances of the lemma `monotone` bear on some polynomials."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from shatterproof.kernel.api import (
    Monomial,
    Poly,
    Term,
    Truth,
    collect,
    less,
    ratio,
    terms_of,
    variables_of,
)
from shatterproof.search.signs.arguments import RisingLemma
from shatterproof.search.signs.lemma_solver import LemmaSolver, is_stateable

_MOST_ARGUMENTS = 8
"""Of one function. Every two of them get a lemma."""


def add_monotonicity(smt: LemmaSolver, terms: Iterable[Term]) -> bool:
    """Compare the arguments that each rising function has in the terms. True if any lemma was new."""
    polys = [term for term in terms if isinstance(term, Poly)]
    return sum(add_rising(smt, lemma, [True]) for lemma in _instances(polys)) > 0


def add_rising(smt: LemmaSolver, lemma: RisingLemma, when: Iterable[Truth]) -> bool:
    """False if the lemma is there already, says nothing, or could not be stated with the symbols of the problem."""
    arguments = lemma.first, lemma.second
    is_void = lemma.function == "ln" and any(less(0, u) is False for u in arguments)
    return not is_void and is_stateable(lemma, smt.problem) and smt.add(lemma, when)


def _instances(polys: Sequence[Poly]) -> Iterator[RisingLemma]:
    symbols = sorted({symbol for poly in polys for symbol in poly.symbols})
    exponents, logarithms = ([s.args[0] for s in symbols if s.function == f] for f in ("exp", "ln"))
    # Each function is also compared with the place where its value is plain.
    arguments: dict[tuple[str, int], list[Term]] = {("exp", 1): [*exponents, 0], ("ln", 1): [*logarithms, 1]}
    for monomial in sorted({monomial for poly in polys for monomial in poly.terms}):
        if power := _as_odd_power(monomial):
            arguments.setdefault(("power", power[1]), [0]).append(power[0])
    for (function, exponent), terms in arguments.items():
        for u, v in combinations(terms, 2) if len(terms) <= _MOST_ARGUMENTS + 1 else ():
            if variables_of(u - v):
                yield RisingLemma(u, v, function, exponent)
    for u in exponents if logarithms and len(exponents) <= _MOST_ARGUMENTS else ():
        yield from (RisingLemma(u, v, "exp") for poly in polys for v in _logarithms_against(u, poly))


def _as_odd_power(monomial: Monomial) -> tuple[Term, int] | None:
    """A base, and the highest odd exponent above 1."""
    counts = Counter(monomial)
    common = math.gcd(*counts.values())
    if not common or (odd := common // (common & -common)) == 1:
        return None
    return collect({monomial[::odd]: 1}), odd


def _logarithms_against(u: Term, poly: Poly) -> Iterator[Term]:
    """A sum of logarithms and a number, if the polynomial is a multiple of its difference from u."""
    for monomial, c in sorted(terms_of(u).items()):
        if monomial in poly.terms:
            v = u - poly * ratio(c, poly.terms[monomial])
            if isinstance(v, Poly) and all([s.function for s in m] in ([], ["ln"]) for m in v.terms):
                yield v
                return
