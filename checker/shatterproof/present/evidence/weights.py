"""Why no member gives a labelling, and where two hulls meet. All weights come from checked steps."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from shatterproof.kernel.api import (
    Family,
    HullsMeet,
    Identity,
    Poly,
    Rational,
    Rejected,
    System,
    Term,
    Value,
    Witnessed,
    coordinates,
    inequality,
    is_rational,
    less,
    numbered,
    point_of,
    polynomials_of,
    ratio,
    span_dimension,
    substitute,
    symbols_of,
    total,
)
from shatterproof.present.evidence.findings import Impossible, Meeting
from shatterproof.present.evidence.members import Points, base_of


def defining_polynomial(family: Family) -> tuple[Term, bool] | None:
    """For a family of one inequality: h, and whether the members are h > 0 rather than h >= 0."""
    try:
        branch, h = inequality(family)
    except Rejected:
        return None
    strict = getattr(branch.member, "positive", True)
    return h if strict else -h, strict


def _weights(finding: Impossible, h: Term) -> Iterator[tuple[list[Rational], Term]]:
    """For each identity in the argument: its weights on h inside and on -h outside, the least being 1; and that sum."""
    if finding.argument is None or isinstance(finding.space, System):
        return
    point, signed = base_of(finding.space).point, [(p, 1) for p in finding.inside] + [(p, -1) for p in finding.outside]
    rows = [substitute(h, dict(zip(point, coordinates(p), strict=True))) * sign for p, sign in signed]
    symbols = {str(symbol): symbol for row in rows for symbol in symbols_of(row)}
    for lemma, direction in product(finding.argument.lemmas, (1, -1)):
        with suppress(Rejected):
            stated = lemma.identity if isinstance(lemma, Identity) else ()
            terms = [factors[0].over(symbols) * (c * direction) for c, factors in stated if len(factors) == 1]
            scales = {term.primitive[1]: term.primitive[0] for term in terms if isinstance(term, Poly)}
            weights: list[Rational] = [0] * len(rows)
            for index, row in enumerate(rows):
                if isinstance(row, Poly) and scales.get(row.primitive[1], 0) * row.primitive[0] > 0:
                    weights[index] = ratio(scales.pop(row.primitive[1]), row.primitive[0])
            if any(weights) and not scales:
                weights = [ratio(weight, min(filter(None, weights))) for weight in weights]
                yield weights, total(row * weight for row, weight in zip(rows, weights, strict=True))


def farkas(finding: Impossible, h: Term, strict: bool) -> tuple[list[Rational], Rational] | None:
    """A Farkas combination: weights under which h at the points adds up to a constant that the labelling forbids."""
    count = len(finding.inside)
    for weights, constant in _weights(finding, h):
        has_strict_term = any(weights[:count] if strict else weights[count:])
        if is_rational(constant) and (constant < 0 or (constant == 0 and has_strict_term)):
            return weights[:count] + [-weight for weight in weights[count:]], constant
    return None


def common_point(finding: Impossible) -> Value | None:
    """A point of the hulls of both parts: on the line by order, and elsewhere if an identity has the weights for it."""
    inside, outside = finding.inside, finding.outside
    if isinstance(finding.space, System) or set(inside) & set(outside):
        return None
    if (family := base_of(finding.space)).dimension == 1:
        sides = (outside, inside), (inside, outside)
        return next((p for own, other in sides for p in own if {less(p, q) for q in other} == {True, False}), None)
    polynomials = polynomials_of(*(branch.member for branch in family.branches))
    found = (meeting(inside, outside, weights) for h in polynomials for weights, _ in _weights(finding, h))
    return next((each.point for each in found if each), None)


def meeting(first: Points, second: Points, weights: Sequence[Value]) -> Meeting | None:
    """If the weights are rational, and give both parts one weighted mean."""
    rational = [weight for weight in weights if is_rational(weight)]
    parts = rational[: len(first)], rational[len(first) :]
    if len(rational) < len(weights) or not sum(parts[0]) == sum(parts[1]) > 0:
        return None
    left, right = (tuple(ratio(weight, sum(part)) for weight in part) for part in parts)
    point = _mean(first, left)
    return Meeting((first, second), (left, right), point) if point == _mean(second, right) else None


def is_radon_partition(first: Points, second: Points, weights: Sequence[Rational]) -> bool:
    """Whether these signed weights are an affine dependence of the points, and no fewer of them have one."""
    rows = [coordinates(point) for point, weight in zip(first + second, weights, strict=True) if weight]
    forms = (1 + total(x.term * c for x, c in zip(numbered("x", len(row)), row, strict=True)) for row in rows)
    return bool(meeting(first, second, [max(w, -w) for w in weights])) and span_dimension(forms) == len(rows) - 1


def _mean(points: Points, weights: Sequence[Rational]) -> Value:
    columns = zip(*map(coordinates, points), strict=True)
    return point_of([total(x * weight for weight, x in zip(weights, column, strict=True)) for column in columns])


def witnessed_meeting(goal: HullsMeet, fact: Witnessed) -> Meeting | None:
    return meeting(goal.first, goal.second, [fact.values[f"w{i + 1}"] for i in range(len(goal.first + goal.second))])
