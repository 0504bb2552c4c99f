"""Why no member gives a labelling of a few given points, by exact linear algebra."""

from collections.abc import Sequence
from itertools import combinations

from flint import fmpq_mat

from shatterproof.kernel.api import (
    Family,
    HullsMeet,
    Rational,
    Rejected,
    Term,
    Value,
    Witnessed,
    coordinates,
    inequality,
    is_rational,
    normal,
    point_of,
    ratio,
    substitute,
    terms_of,
    total,
)
from shatterproof.present.evidence.findings import Meeting
from shatterproof.present.evidence.members import Points

_FEW = 9


def meeting(first: Points, second: Points, weights: Sequence[Value]) -> Meeting | None:
    """From weights on both parts whose sums, and whose weighted sums of points, agree."""
    if not all(map(is_rational, weights)):
        return None
    whole = sum(weights[: len(first)])
    shares = tuple(ratio(weight, whole) for weight in weights)
    columns = zip(*map(coordinates, first), strict=True)
    point = point_of([total(x * w for w, x in zip(shares, column, strict=False)) for column in columns])
    return Meeting((first, second), (shares[: len(first)], shares[len(first) :]), point)


def witnessed_meeting(goal: HullsMeet, fact: Witnessed) -> Meeting | None:
    return meeting(goal.first, goal.second, [fact.values[f"w{i + 1}"] for i in range(len(goal.first + goal.second))])


def positive_dependence(vectors: Sequence[Sequence[Term]]) -> list[Rational] | None:
    """Weights >= 0, as few as can be not zero and the least of those 1, that combine the vectors to zero."""
    if len(vectors) > _FEW or not all(is_rational(x) for vector in vectors for x in vector):
        return None
    for size in range(2, len(vectors) + 1):
        for chosen in combinations(range(len(vectors)), size):
            rows = [[vectors[i][j] for i in chosen] for j in range(len(vectors[0]))]
            basis, nullity = fmpq_mat(rows or [[0] * size]).numer_denom()[0].nullspace()
            found = [int(basis[i, 0]) for i in range(size)]
            if nullity == 1 and (min(found) > 0 or max(found) < 0):
                weights = dict(zip(chosen, found, strict=True))
                return [ratio(weights.get(i, 0), min(found, key=abs)) for i in range(len(vectors))]
    return None


def hulls_crossing(inside: Points, outside: Points) -> Meeting | None:
    vectors = [[sign * x for x in (1, *coordinates(p))] for sign, side in ((1, inside), (-1, outside)) for p in side]
    weights = positive_dependence(vectors)
    return meeting(inside, outside, weights) if weights else None


def margin(family: Family) -> tuple[Term, bool] | None:
    """For a family of one inequality: h, and whether the members are h > 0 rather than h >= 0."""
    try:
        branch, h = inequality(family)
    except Rejected:
        return None
    strict = getattr(branch.member, "positive", True)
    return h if strict else -h, strict


def balance(family: Family, inside: Points, outside: Points) -> tuple[list[Rational], Rational] | None:
    """Weights under which h inside minus h outside is a constant, and one that the labelling forbids."""
    if (found := margin(family)) is None:
        return None
    (h, strict), signs = found, [1] * len(inside) + [-1] * len(outside)
    at_points = (substitute(h, dict(zip(family.point, coordinates(p), strict=True))) for p in inside + outside)
    rows = [terms_of(value * sign) for value, sign in zip(at_points, signs, strict=True)]
    monomials = sorted({monomial for row in rows for monomial in row if monomial})
    weights = positive_dependence([[row.get(monomial, 0) for monomial in monomials] for row in rows])
    if not weights:
        return None
    constant = normal(sum(weight * row.get((), 0) for weight, row in zip(weights, rows, strict=True)))
    sharp = any(weights[: len(inside)] if strict else weights[len(inside) :])
    return (weights, constant) if constant < 0 or (constant == 0 and sharp) else None
