"""What the facts about a range space imply for its growth, its VC dimension and its shatter dimension."""

from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF, Extended, floor, is_rational, rank
from shatterproof.kernel.core.algebra.polynomials import Term, degree, variable
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.evaluator.knowledge import Knowledge, Quantity
from shatterproof.kernel.core.values.arithmetic import floor_of, integer
from shatterproof.kernel.core.values.comparison import at_most
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.facts import (
    Fact,
    GrowthAtLeast,
    GrowthAtMost,
    GrowthCurve,
    LowerCurve,
    NotShattering,
    RangeSpace,
    UpperCurve,
)

N = variable("n")
"""The variable of a curve."""
DOUBLING = reals.exp(reals.multiply(N.term, reals.ln(2)))
_LARGE = 100_000


def value_at(curve: Term, n: Term) -> Term:
    return substitute(curve, {N: n})


def growth_range(facts: Knowledge, space: RangeSpace, n: int) -> tuple[Extended, Extended]:
    """Growth never falls, and one more point at most doubles it."""

    def on_curve(fact: GrowthCurve) -> int | None:
        return floor(value) if n >= 1 and is_rational(value := value_at(fact.curve, n)) else None

    def doubled(fact: GrowthAtMost) -> int | None:
        return fact.traces << max(0, n - fact.points) if n < _LARGE else None

    low = facts.highest(GrowthAtLeast, space, lambda fact: -(-fact.traces >> max(0, fact.points - n)), 0)
    high = facts.lowest(GrowthAtMost, space, doubled, 2**n if n < _LARGE else INF)
    return facts.highest(LowerCurve, space, on_curve, low), facts.lowest(UpperCurve, space, on_curve, high)


def growth_value(facts: Knowledge, space: RangeSpace, goal: Quantity, n: Term) -> Value:
    """With VC dimension at most d, the growth of a family is at most B(n, d + 1): that is what B means."""
    if type(n) is int:
        low, high = growth_range(facts, space, n)
        most = vc_range(facts, space)[1] if low != high and not isinstance(space, NotShattering) else INF
        if type(most) is int and most < n:
            high = min(high, growth_range(facts, NotShattering(most + 1), n)[1] if most >= 0 else 0, key=rank)
        return facts.number(goal, low, high)
    known = at_most(1, n) is True
    under = [fact.curve for fact in facts.every(LowerCurve, space)] if known else []
    over = [fact.curve for fact in facts.every(UpperCurve, space)] if known else []
    curves = tuple(value_at(c, n) for c in under), tuple(value_at(c, n) for c in [*over, DOUBLING])
    return facts.number(goal, 0, INF, curves=curves)


def vc_range(facts: Knowledge, space: RangeSpace) -> tuple[Extended, Extended]:
    low = facts.highest(GrowthAtLeast, space, lambda fact: fact.shattered, -1)
    low = facts.highest(LowerCurve, space, lambda fact: INF if fact.curve == DOUBLING else None, low)
    return low, facts.lowest(GrowthAtMost, space, lambda fact: fact.shattered, INF)


def exponent_range(facts: Knowledge, space: RangeSpace) -> tuple[Extended, Extended]:
    """Bounds on the least d with growth in O(n^d). Every curve but 2^n is a polynomial that rises."""

    def exponent(fact: GrowthCurve) -> Extended:
        return INF if fact.curve == DOUBLING else degree(fact.curve, [N])

    return facts.highest(LowerCurve, space, exponent, 0), facts.lowest(UpperCurve, space, exponent, INF)


def with_crossing(fact: GrowthCurve) -> list[Fact]:
    """A polynomial curve, and what it gives where it falls below 2^n: so many points are shattered, or are not."""

    def reaches(n: int) -> bool:
        return at_most(2**n, value_at(fact.curve, n)) is True

    n = 1
    while reaches(n):
        n *= 2
    low = n // 2
    while n - low > 1:
        middle = (low + n) // 2
        low, n = (middle, n) if reaches(middle) else (low, middle)
    if isinstance(fact, LowerCurve):
        return [fact, GrowthAtLeast(fact.subject, low, 2**low)]
    return [fact, GrowthAtMost(fact.subject, n, integer(floor_of(value_at(fact.curve, n))))]
