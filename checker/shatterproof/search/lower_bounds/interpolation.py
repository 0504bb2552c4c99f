"""`interpolate` steps: points at which a family's one inequality h > 0 can have any values of h, so are shattered."""

from collections.abc import Iterator
from itertools import combinations_with_replacement, islice
from random import Random

from shatterproof.clock import tick
from shatterproof.kernel.api import (
    Family,
    Interpolate,
    Rejected,
    Set,
    Term,
    Undefined,
    Value,
    collect,
    features,
    is_rational,
    numbered,
    point_of,
    span_dimension,
    substitute,
)
from shatterproof.search.naming import stated
from shatterproof.search.prover import Prover
from shatterproof.search.substitution import interpolating

_SPARE_CANDIDATES = 60


def interpolate(prover: Prover, family: Family, n: int | None = None) -> bool:
    """Whether a step was added that shows n points to be shattered; or without n, as many as there could be."""
    try:
        functions = [function for monomial, function in features(family).items() if monomial]
    except Rejected:
        return False
    most = min(family.arity, span_dimension(functions))
    if (n := most if n is None else n) > most or len(chosen := _independent(family, functions, n)) < n:
        return False
    return interpolate_at(prover, family, Set.of(chosen))


def interpolate_at(prover: Prover, family: Family, points: Set) -> bool:
    """Whether a step was added that shows these points to be shattered. The family is one inequality."""
    parameters = interpolating(family, points.items, [y.term for y in numbered("y", points.count)])
    if parameters is None:
        return False
    about = prover.name.call("shatters", family, points)
    return prover.add(Interpolate(about, stated(parameters)))


def _independent(family: Family, functions: list[Term], n: int) -> list[Value]:
    """Up to n points of the domain at which the functions have independent values, each as simple as can be."""
    chosen: list[Value] = []
    rows: list[Term] = []
    slots = [(slot,) for slot in numbered("f", len(functions))]
    for row in islice(_candidates(family.dimension), 3 * n + _SPARE_CANDIDATES):
        tick()
        if len(chosen) < n and family.at(family.domain, point := point_of(row)) is True:
            try:
                values = [substitute(function, dict(zip(family.point, row, strict=True))) for function in functions]
            except Undefined:
                continue
            if len(rational := list(filter(is_rational, values))) == len(values):
                vector = collect(dict(zip(slots, rational, strict=True)))
                if span_dimension([*rows, vector]) > len(rows):
                    chosen.append(point)
                    rows.append(vector)
    return chosen


def _candidates(d: int) -> Iterator[list[int]]:
    """The origin, the unit vectors and sums of two of them; then whole points at random, from a box that grows."""
    for size in range(3):
        for axes in islice(combinations_with_replacement(range(d), size), d + _SPARE_CANDIDATES // 2):
            yield [axes.count(axis) for axis in range(d)]
    random = Random(0)
    for reach in range(4, 10**6):
        yield [int((2 * random.random() - 1) * reach / 2) if d > 1 else reach // 2 * (-1) ** reach for _ in range(d)]
