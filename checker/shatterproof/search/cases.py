"""Case analyses for a family given by inequalities, found by linear algebra on their coefficients."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import fmpq_mat

from shatterproof.kernel.api import (
    ByCases,
    ExtremePoints,
    Family,
    Inequalities,
    MultiplierSigns,
    Poly,
    Polynomial,
    Rational,
    Rejected,
    Term,
    coefficients,
    collect,
    normal,
    opposite_keys,
    terms_of,
    total,
)
from shatterproof.search.prover import Prover

_MOST_ENTRIES = 100_000
"""Of the matrix of an inequality's coefficients."""


def by_cases(prover: Prover, family: Family, n: int, bound: int) -> bool:
    """Add a step which shows that no n points have more than `bound` traces, if a short case analysis does."""
    if 2**n - bound not in (1, 2):
        return False
    try:
        member = Inequalities(family)
    except Rejected:
        return False
    for split in _splits(member, n):
        try:
            enough = split.failing(member, n) >= 2**n - bound
        except Rejected:
            continue
        if enough:
            return prover.add(ByCases(prover.name.call("growth", family, n), split))
    return False


def _splits(member: Inequalities, n: int) -> Iterator[MultiplierSigns | ExtremePoints]:
    """Candidates, the simplest first. The rule's own check picks among them."""
    mixed = [side for side in member.sides if not _has_key(member, side)]
    if len(mixed) == 1 or len(member.sides) == 1:
        yield from _dependences(member, next(iter(mixed or member.sides)))
    elif not mixed and len(member.sides) == n:
        yield from _weightings(member)


def _has_key(member: Inequalities, side: Poly) -> bool:
    try:
        member.key(side)
    except Rejected:
        return False
    return True


def _dependences(member: Inequalities, h: Poly) -> Iterator[MultiplierSigns]:
    """With all terms in the point as features; and then without the one that goes with a factor of known sign."""
    in_point = [symbol for symbol in h.symbols if member.has_point(symbol.term)]
    if any(member.has_parameter(symbol.term) for symbol in in_point):
        return
    parts = {collect({m: 1}): part for m, part in coefficients(h, h.symbols.difference(in_point)).items()}
    if len(parts) * len(h.terms) > _MOST_ENTRIES:
        return
    yield _decomposed(h, list(parts.values()), 1, 0)
    # Leaving out the last coordinate reads as "above" and "below".
    for factor in sorted(parts, key=lambda factor: max(terms_of(parts[factor])), reverse=True):
        for sign in 1, -1:
            if member.is_positive(factor * sign, or_zero=True):
                others = [part for other, part in parts.items() if other != factor]
                yield _decomposed(h, others, factor * sign, parts[factor] * sign)


def _decomposed(h: Poly, spanning: Sequence[Term], scale: Term, rest: Term) -> MultiplierSigns:
    """The features are a basis in reduced echelon form, so that a feature's coefficient is that of its pivot."""
    monomials = sorted({m for term in spanning for m in terms_of(term)}, key=lambda m: (-len(m), m))
    reduced, rank = _matrix([[terms_of(term).get(m, 0) for m in monomials] for term in spanning]).rref()
    rows = [{m: c for m, c in zip(monomials, row, strict=True) if c} for row in reduced.tolist()[:rank]]
    features = {next(iter(row)): collect(row) for row in rows}
    rest -= total(feature * terms_of(rest).get(pivot, 0) for pivot, feature in features.items())
    in_point = {symbol for term in (*spanning, rest) for monomial in terms_of(term) for symbol in monomial}
    factors = coefficients(h - scale * rest, in_point)
    signs = {
        (1 if c > 0 else -1) if len(m) == 2 and m[0] == m[1] and m[0].term in features.values() else 0
        for m, c in terms_of(rest).items()
    }
    return MultiplierSigns(
        tuple(map(Polynomial.of, features.values())),
        tuple(Polynomial.of(factors.get(pivot, 0)) for pivot in features),
        Polynomial.of(rest),
        Polynomial.of(scale),
        signs.pop() if len(signs) == 1 else 0,
    )


def _weightings(member: Inequalities) -> Iterator[ExtremePoints]:
    """Weights on one or two groups, each a side or two opposite ones."""
    keys = {side: member.key(side) for side in member.sides}
    sides = sorted(keys, key=lambda side: (keys[side].primitive[1].spelling, keys[side].primitive[0] < 0))
    offsets = {side: side - keys[side] for side in sides}
    if _cancelling(list(offsets.values())) is None:
        return
    groups: list[tuple[Poly, ...]] = [p for p in combinations(sides, 2) if opposite_keys([keys[side] for side in p])]
    groups += [(side,) for side in sides]
    for first, second in combinations([(), *groups], 2):
        chosen = list(dict.fromkeys(first + second))
        if found := _cancelling([offsets[side] for side in chosen]):
            weights = dict(zip(chosen, found, strict=True))
            for sign in 1, -1:
                signed = tuple(normal(weights.get(side, 0) * sign) for side in sides)
                yield ExtremePoints(signed, tuple(map(Polynomial.of, sides)))


def _cancelling(terms: Sequence[Term]) -> list[Rational] | None:
    """Whole weights, not all zero, that combine the terms to a constant."""
    monomials = sorted({m for term in terms for m in terms_of(term) if m})
    return dependence_of([[terms_of(term).get(m, 0) for m in monomials] for term in terms])


def dependence_of(vectors: Sequence[Sequence[Rational]]) -> list[Rational] | None:
    """Coprime whole multipliers that combine the vectors to zero, if there are any. The first that is not 0 is > 0."""
    kernel, nullity = _matrix([[*vector, 0] for vector in vectors]).transpose().numer_denom()[0].nullspace()
    if not nullity:
        return None
    whole = [int(kernel[i, 0]) for i in range(len(vectors))]
    common = math.gcd(*whole) * (1 if next(filter(None, whole)) > 0 else -1)
    return [m // common for m in whole]


def _matrix(rows: Sequence[Sequence[Rational]]) -> fmpq_mat:
    return fmpq_mat(len(rows), len(rows[0]) if rows else 0, [entry for row in rows for entry in row])
