"""The standard definitions of other dimensions, against naive Python."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest

import shatterproof as sp
from shatterproof.kernel.api import Proof, Setting, library
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source


def holds(text):
    return Proof(Scope(library()).term(Source(text, "<test>")), Setting()).evaluate() == (True, False)


def parts(items):
    return [frozenset(part) for k in range(len(items) + 1) for part in combinations(items, k)]


def braces(items):
    return "{" + ", ".join(map(str, items)) + "}"


def has_tree(sets, points, depth):
    if depth == 0:
        return bool(sets)
    return any(
        all(has_tree([a for a in sets if (x in a) == side], points, depth - 1) for side in (True, False))
        for x in points
    )


def teaching_sizes(sets, points):
    return [min(len(t) for t in parts(points) if sum(a & t == b & t for b in sets) == 1) for a in sets]


@pytest.mark.parametrize("seed", range(8))
def test_on_random_systems(seed):
    rng, points = random.Random(seed), range(1, 3 + seed % 4)
    sets = rng.sample(parts(points), rng.randint(1, min(7, 2 ** len(points))))
    system = f"system({braces(points)}, {braces(map(braces, sets))})"
    assert holds(f"littlestone({system}) = {max(d for d in range(4) if has_tree(sets, points, d))}")
    assert holds(f"teaching({system}) = {max(teaching_sizes(sets, points))}")
    assert holds(f"rtd({system}) = {max(min(teaching_sizes(some, points)) for some in parts(sets)[1:])}")
    repeated = rng.choices(points, k=5)
    sums = [
        [sum(sign for sign, p in zip(signs, repeated, strict=True) if p in a) for a in sets]
        for signs in product((1, -1), repeat=5)
    ]
    assert holds(f"rademacher({system}, {repeated}) = {Fraction(sum(map(max, sums)), 32 * 5)}")
    assert holds(f"discrepancy({system}, {repeated}) = {min(max(map(abs, row)) for row in sums)}")


@pytest.mark.parametrize("seed", range(6))
def test_natarajan(seed):
    lists = random.Random(seed).sample(list(product(range(3), repeat=3)), 1 + 3 * seed)

    def is_shattered(places):
        seen = {tuple(h[i] for i in places) for h in lists}
        return any(set(product(*pairs)) <= seen for pairs in product(combinations(range(3), 2), repeat=len(places)))

    assert holds(f"natarajan({braces(lists)}) = {max(len(part) for part in parts(range(3)) if is_shattered(part))}")


@pytest.mark.parametrize(
    "claim",
    [
        "littlestone(system(1..3, {})) = -1 and teaching(system(1..3, {})) = 0 and rtd(system(1..3, {})) = 0",
        "littlestone(powerset(0)) = 0 and teaching(powerset(0)) = 0 and rtd(powerset(0)) = 0",
        "natarajan({}) = -1 and natarajan({3}) = 0 and natarajan({3, 4}) = 1",
        "rademacher(powerset(12), 1..3) = 1/2 and discrepancy(system(1..13, {1..13}), 1..13) = 1",
        "forall S in systems(3): vc(S) <= littlestone(S) and rtd(S) <= teaching(S)",
    ],
)
def test_edge_cases(claim):
    assert holds(claim)


@pytest.mark.parametrize("claim", ["littlestone(S) <= vc(S)", "littlestone(S) <= 3"])
def test_small_counterexamples_are_found_among_too_many_systems(claim):
    assert sp.check(f"forall S in systems(5): {claim}").verdict == "refuted"
