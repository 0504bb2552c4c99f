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
    polynomials_of,
    ratio,
    terms_of,
)
from shatterproof.search.naming import stated
from shatterproof.search.prover import Prover

_MOST_ENTRIES = 100_000
"""Of the matrix of an inequality's coefficients."""
_MOST_BRANCHES = 8


def by_cases(prover: Prover, family: Family, n: int, bound: int) -> bool:
    """Add a step which shows that no n points have more than `bound` traces, if a short case analysis does."""
    if 2**n - bound not in (1, 2) or not 0 < len(family.branches) <= _MOST_BRANCHES:
        return False
    try:
        members = [Inequalities(family, branch) for branch in family.branches]
    except Rejected:
        return False
    for split in _splits(members, n):
        try:
            enough = split.failing(members, n) >= 2**n - bound
        except Rejected:
            continue
        if enough:
            return prover.add(ByCases(prover.name.call("growth", family, n), split))
    return False


def _splits(members: Sequence[Inequalities], n: int) -> Iterator[MultiplierSigns | ExtremePoints]:
    """Candidates, the simplest first. The rule's own check picks among them."""
    first = members[0]
    if len(members) == 1 and len(first.sides) == n and all(_has_key(first, side) for side in first.sides):
        yield from _weightings(first)
    deciding = [h for h in map(_deciding_side, members) if h is not None]
    if len(deciding) == len(members):
        yield from _dependences(first, deciding)


def _deciding_side(member: Inequalities) -> Poly | None:
    """The one without a key, or the only one."""
    mixed = [side for side in member.sides if not _has_key(member, side)] or list(member.sides)
    return mixed[0] if mixed and not set(mixed).intersection(member.others(mixed[0])) else None


def _has_key(member: Inequalities, side: Poly) -> bool:
    try:
        member.key(side)
    except Rejected:
        return False
    return True


def _dependences(member: Inequalities, sides: Sequence[Poly]) -> Iterator[MultiplierSigns]:
    """With a whole basis of the terms in the point as features; and then with each of those in turn as the rest."""
    symbols = {symbol for h in sides for symbol in h.symbols}
    in_point = {symbol for symbol in symbols if member.has_point(symbol.term)}
    spanning = [part for h in sides for part in coefficients(h, symbols - in_point).values()]
    monomials = sorted({m for term in spanning for m in terms_of(term)}, key=lambda m: (-len(m), m))
    if len(spanning) * len(monomials) > _MOST_ENTRIES or any(member.has_parameter(s.term) for s in in_point):
        return
    # In reduced echelon form, the coefficient of a term of the basis is that of its pivot.
    reduced, rank = _matrix([[terms_of(term).get(m, 0) for m in monomials] for term in spanning]).rref()
    rows = [{m: c for m, c in zip(monomials, row, strict=True) if c} for row in reduced.tolist()[:rank]]
    basis = [collect(row) for row in rows]
    factors = [[parts.get(next(iter(row)), 0) for row in rows] for parts in (coefficients(h, in_point) for h in sides)]
    yield _multiplier_signs(basis, 0, [[*row, 0] for row in factors])
    # A last coordinate as the rest reads as "above" and "below".
    for k in sorted(range(rank), key=lambda k: next(iter(rows[k])), reverse=True):
        for sign in 1, -1:
            if member.is_positive(factors[0][k] * sign, or_zero=True):
                moved = [[*row[:k], *row[k + 1 :], row[k] * sign] for row in factors]
                yield _multiplier_signs(basis[:k] + basis[k + 1 :], basis[k] * sign, moved)


def _multiplier_signs(features: Sequence[Term], rest: Term, factors: Sequence[Sequence[Term]]) -> MultiplierSigns:
    signs = {
        (1 if c > 0 else -1) if len(m) == 2 and m[0] == m[1] and m[0].term in features else 0
        for m, c in terms_of(rest).items()
    }
    return MultiplierSigns(
        stated(features),
        Polynomial.of(rest),
        tuple(stated(row) for row in factors),
        signs.pop() if len(signs) == 1 else 0,
    )


def _weightings(member: Inequalities) -> Iterator[ExtremePoints]:
    """Weights on one or two groups, each a side or two opposite ones."""
    keys = {side: member.key(side) for side in member.sides}
    leading = {side: key.terms[min(key.terms)] for side, key in keys.items()}
    sides = sorted(
        keys, key=lambda side: (sorted(terms_of(keys[side] * ratio(1, leading[side])).items()), -leading[side])
    )
    offsets = {side: side - keys[side] for side in sides}
    equations = [term for term in polynomials_of(member.branch.allowed, member.branch.member) if member.is_zero(term)]
    if _cancelling([*offsets.values(), *equations]) is None:
        return
    groups: list[tuple[Poly, ...]] = [p for p in combinations(sides, 2) if opposite_keys([keys[side] for side in p])]
    groups += [(side,) for side in sides]
    for first, second in combinations([(), *groups], 2):
        chosen = list(dict.fromkeys(first + second))
        terms = [*(offsets[side] for side in chosen), *equations]
        if found := _cancelling(terms):
            weights = dict(zip(chosen, found, strict=False))
            constant = sum(weight * terms_of(term).get((), 0) for weight, term in zip(found, terms, strict=True))
            for sign in 1, -1:
                signed = tuple(weights.get(side, 0) * sign for side in sides)
                yield ExtremePoints(signed, stated(sides), normal(constant * sign))


def _cancelling(terms: Sequence[Term]) -> list[int] | None:
    """Coprime weights that combine the terms to a constant, if there are any. The first that is not 0 is positive."""
    monomials = sorted({m for term in terms for m in terms_of(term) if m})
    rows = [[terms_of(term).get(m, 0) for term in terms] for m in monomials]
    kernel, nullity = _matrix([*rows, [0] * len(terms)]).numer_denom()[0].nullspace()
    if not nullity:
        return None
    whole = [int(kernel[i, 0]) for i in range(len(terms))]
    common = math.gcd(*whole) * (1 if next(filter(None, whole)) > 0 else -1)
    return [weight // common for weight in whole]


def _matrix(rows: Sequence[Sequence[Rational]]) -> fmpq_mat:
    return fmpq_mat(len(rows), len(rows[0]) if rows else 0, [entry for row in rows for entry in row])
