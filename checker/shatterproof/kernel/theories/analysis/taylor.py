"""Inferences about the signs of a term on a region: Taylor's theorem, and the algebra that it needs.

Each gives a set that holds the sign of the term at every point of the region where the term has a value. It asks
`signs_of` about other terms, and `condition` about those whose signs only let the inference apply.
"""

import typing
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, coefficients, linear_in, variables_of
from shatterproof.kernel.core.errors import Blocked, Rejected, TooLarge, Undefined, require
from shatterproof.kernel.core.signs.possible import ANY, BOTH, NEGATIVE, POSITIVE, Signs, possible_signs
from shatterproof.kernel.core.values.comparison import is_defined
from shatterproof.kernel.theories.analysis.derivatives import derivative
from shatterproof.kernel.theories.analysis.quotients import expanded, quotient
from shatterproof.kernel.theories.analysis.regions import Region
from shatterproof.kernel.theories.analysis.rewrites import SignsOf, product_signs, rewritten, termwise
from shatterproof.kernel.theories.analysis.slopes import is_smooth

RegionRule: TypeAlias = typing.Literal[
    "estimate", "collect", "factors", "expand", "rewrite", "isolate", "cases", "substitute", "taylor"
]
SignsOn: TypeAlias = Callable[[Region, Term], Signs]
_HIGHEST_ORDER = 8


class RegionInference(NamedTuple):
    rule: RegionRule
    symbols: Sequence[Symbol] = ()
    """Those of the term at which the rule is applied."""
    at: Term = 0
    """The anchor, the value of a variable, or the term whose signs are the cases."""
    order: int = 0


def infer_on(region: Region, term: Poly, inference: RegionInference, signs_of: SignsOn, condition: SignsOn) -> Signs:
    """What cannot be worked out, or has no value, says nothing."""
    here, given = partial(signs_of, region), partial(condition, region)
    with suppress(Blocked, TooLarge, Undefined):
        match inference:
            case "estimate", [], _, _:
                return possible_signs(region.bounded(term))
            case "collect", symbols, _, _:
                return _by_collecting(term, symbols, here)
            case "factors", [], _, _:
                return _by_factors(term, here)
            case "expand", [], _, _:
                return here(expanded(term, given))
            case "rewrite", [symbol], _, _:
                return ANY if (simpler := rewritten(term, symbol, given)) is None else here(simpler)
            case "isolate", [symbol], _, _:
                return _by_isolating(term, symbol, here, given)
            case "cases", [], at, _:
                cases = (region.given(at, frozenset([sign])) for sign in sorted(region.evident_signs(at)))
                return _union(signs_of(case, term) for case in cases)
            case "substitute", [x], at, _ if not x.function:
                return _by_substituting(region, term, x, at, signs_of, given)
            case "taylor", [x], at, order if not x.function:
                return _by_taylor(region, term, x, at, order, signs_of, condition)
        raise Rejected("an inference is applied at the wrong symbols")
    return ANY


def _union(cases: Iterable[Signs]) -> Signs:
    seen: Signs = frozenset()
    for signs in cases:
        if (seen := seen | signs) >= BOTH:
            return ANY
    return seen


def _sum(parts: Iterable[Signs]) -> Signs:
    """The signs of a sum of terms with these signs."""
    result: Signs = frozenset([0])
    for signs in parts:
        if (result | signs) >= BOTH:
            return ANY
        result = frozenset(a or b for a in result for b in signs)
    return result


def _by_collecting(term: Poly, symbols: Sequence[Symbol], signs_of: SignsOf) -> Signs:
    """The term is a polynomial in the symbols, whose coefficients are terms in the others."""

    def of_power(symbol: Symbol, times: int) -> tuple[Signs, int]:
        return termwise(symbol.term, signs_of) if symbol.function else signs_of(symbol.term), times

    return _sum(
        product_signs([(signs_of(c), 1), *(of_power(*power) for power in Counter(monomial).items())])
        for monomial, c in coefficients(term, symbols).items()
    )


def _by_factors(term: Poly, signs_of: SignsOf) -> Signs:
    """Where the term has a value, no factor of its denominator is zero."""
    return product_signs((signs_of(f), n) if n > 0 else (signs_of(f) - {0} or ANY, -n) for f, n in quotient(term))


def _by_isolating(term: Poly, symbol: Symbol, signs_of: SignsOf, condition: SignsOf) -> Signs:
    """Divide by the coefficient of a symbol, such as a logarithm that one derivative then removes."""
    if not (parts := linear_in(term, symbol)) or (sign := condition(parts[0])) not in (POSITIVE, NEGATIVE):
        return ANY
    return signs_of((symbol.term + reals.multiply(parts[1], reals.inverse(parts[0]))) * min(sign))


def _by_substituting(region: Region, term: Poly, x: Symbol, at: Term, signs_of: SignsOn, condition: SignsOf) -> Signs:
    """Throughout the region x equals a term. The conditions that have a value everywhere hold of that term too."""
    if not is_smooth(at, {}, condition) or condition(x.term - at) != {0}:
        return ANY
    kept = [(c, signs) for c, signs in region.conditions if x not in c.variables or _is_polynomial(c)]
    rest = Region.of((reals.substitute(c, {x: at}), signs) for c, signs in kept)
    return signs_of(rest, reals.substitute(term, {x: at}))


def _is_polynomial(term: Poly) -> bool:
    """In its variables, with coefficients that have a value."""
    return not any(_functions(term)) and is_defined(term) is True


def _functions(term: Poly) -> list[Symbol]:
    return [symbol for symbol in term.symbols if symbol.function and symbol.variables]


def _by_taylor(
    region: Region, term: Poly, x: Symbol, anchor: Term, order: int, signs_of: SignsOn, condition: SignsOn
) -> Signs:
    """Taylor's theorem in x, the other variables being fixed. Of order 1 it is the mean value theorem.

    With k the order and a the anchor, f(x) is the sum of f^(j)(a) (x - a)^j / j! for j < k, and f^(k)(t) (x - a)^k / k!
    for some t strictly between a and x. For that, f must be smooth on the segment from a to x, except that at a itself
    it is enough for the derivatives before the k-th to be continuous.
    """
    require(0 < order <= _HIGHEST_ORDER, "the order of an expansion is out of range")
    require(x not in variables_of(anchor), "an anchor depends on the variable that moves")
    end, given = {x: anchor}, partial(condition, region)
    derivatives: list[Term] = [term]
    while len(derivatives) <= order:
        if not (is_smooth(anchor, {}, given) and is_smooth(derivatives[-1], end, given)):
            return ANY
        derivatives.append(derivative(derivatives[-1], x))
    at_anchor = [signs_of(region, reals.substitute(each, end)) for each in derivatives[:-1]]
    offset, segments = given(x.term - anchor), _segments(region, x, anchor, given)

    def beside(side: Signs) -> Signs:
        between = segments.given(x.term - anchor, side)
        if not is_smooth(term, {}, partial(condition, between)):
            return ANY
        parts = [*at_anchor, signs_of(between, derivatives[-1])]
        return _sum(product_signs([(signs, 1), (side, j)]) for j, signs in enumerate(parts))

    sides = [POSITIVE, NEGATIVE] if order % 2 and offset >= BOTH else [offset - {0}]
    return _union(beside(side) for side in sides if side) | (at_anchor[0] if 0 in offset else frozenset())


def _segments(region: Region, x: Symbol, anchor: Term, signs_of: SignsOf) -> Region:
    """A region that holds the segment from each point of this one to the anchor, but for the anchor itself.

    It keeps the conditions without x, and the convex ones that are linear in x and hold at the anchor, if only weakly.
    """

    def holds_between(term: Poly, signs: Signs) -> bool:
        linear = linear_in(term, x) is not None and not any(x in symbol.variables for symbol in _functions(term))
        return linear and not signs >= BOTH and signs_of(reals.substitute(term, {x: anchor})) <= signs | {0}

    return Region.of((c, signs) for c, signs in region.conditions if x not in c.variables or holds_between(c, signs))
