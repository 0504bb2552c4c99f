"""What the facts imply for `growth`, `vc` and `shatter_dim` of a family, and for B(n, k).

A subject is a family, or ("B", k), whose growth function is B(n, k). The topics are:

    ("some", subject)   (n, c): some n points have at least c traces
    ("all", subject)    (n, c): no n points or fewer have more than c traces
    ("under", subject)  a term in N that is at most the growth at each N >= 1
    ("over", subject)   a term in N that is at least the growth at each N >= 1
"""

from collections.abc import Hashable

from shatterproof.kernel.algebra.numbers import INF, Extended, floor, is_rational, rank
from shatterproof.kernel.algebra.polynomials import Term, degree, variable
from shatterproof.kernel.algebra.reals import substitute
from shatterproof.kernel.knowledge.facts import Fact, Facts, Quantity
from shatterproof.kernel.values.arithmetic import at_most, power
from shatterproof.kernel.values.cases import Value

N = variable("n")
DOUBLING = power(2, N.term)
_LARGE = 100_000


def value_at(curve: Term, n: Term) -> Term:
    return substitute(curve, {N: n})


def growth_range(facts: Facts, subject: Hashable, n: int) -> tuple[Extended, Extended]:
    """Growth never falls, and one more point at most doubles it."""

    def on_curve(curve: Term, sign: int) -> Extended | None:
        return sign * floor(value) if n >= 1 and is_rational(value := value_at(curve, n)) else None

    low = facts.best(("some", subject), lambda fact: _restricted(fact[0], fact[1], n), 0)
    low = facts.best(("under", subject), lambda curve: on_curve(curve, 1), low)
    high = -(2**n) if n < _LARGE else -INF  # negated, since the highest score is best
    high = facts.best(("all", subject), lambda fact: -fact[1] << max(0, n - fact[0]) if n < _LARGE else None, high)
    return low, -facts.best(("over", subject), lambda curve: on_curve(curve, -1), high)


def _restricted(points: int, traces: int, n: int) -> int:
    """Each point dropped leaves at least half of the traces."""
    return -(-traces >> max(0, points - n))


def growth(facts: Facts, subject: Hashable, goal: Quantity, n: Term) -> Value:
    """With VC dimension at most d, the growth of a family is at most B(n, d + 1): that is what B means."""
    if type(n) is int:
        low, high = growth_range(facts, subject, n)
        if goal.name == "growth" and low != high and (most := vc_range(facts, subject)[1]) < n:
            high = min(high, growth_range(facts, ("B", most + 1), n)[1] if most >= 0 else 0, key=rank)
        return facts.quantity(goal, low, high)
    under, over = (facts.every((side, subject)) if at_most(1, n) is True else [] for side in ("under", "over"))
    curves = tuple(value_at(c, n) for c in under), tuple(value_at(c, n) for c in [*over, DOUBLING])
    return facts.quantity(goal, 0, INF, curves=curves)


def vc_range(facts: Facts, family: Hashable) -> tuple[Extended, Extended]:
    low = facts.best(("some", family), lambda fact: _shattered(*fact), -1)
    low = facts.best(("under", family), lambda curve: INF if curve == DOUBLING else None, low)
    return low, -facts.best(("all", family), lambda fact: _not_shattered(*fact), -INF)


def _shattered(points: int, traces: int) -> int:
    """How many points are shattered, at least. One trace shatters none, and two shatter a point where they differ."""
    return points if traces >> points else min(traces - 1, 1)


def _not_shattered(points: int, traces: int) -> int | None:
    """Minus the bound on the VC dimension: k points that are shattered have 2^k traces."""
    return None if traces >> points else 1 - traces.bit_length()


def exponent_range(facts: Facts, family: Hashable) -> tuple[Extended, Extended]:
    """Bounds on the least d with growth in O(n^d). Every curve but 2^N is a polynomial that rises."""
    low = facts.best(("under", family), lambda curve: INF if curve == DOUBLING else degree(curve, [N]), 0)
    return low, -facts.best(("over", family), lambda curve: -degree(curve, [N]), -INF)


def curve_facts(subject: Hashable, side: str, curve: Term) -> list[Fact]:
    """A polynomial curve, and its value at a point where it is 2^n for the last time (under) or less (over)."""
    n = 1
    while value_at(curve, n) >= 2**n:
        n *= 2
    low = n // 2
    while n - low > 1:
        middle = (low + n) // 2
        low, n = (middle, n) if value_at(curve, middle) >= 2**middle else (low, middle)
    if side == "over":
        return [((side, subject), curve), (("all", subject), (n, int(value_at(curve, n))))]
    return [((side, subject), curve), (("some", subject), (low, 2**low))]
