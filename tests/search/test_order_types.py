"""Statements about all small configurations, by chirotopes, and the sets of symbolic points that they speak of."""

import pytest

import shatterproof as sp
from forging import genuine, rejection, verified
from shatterproof.kernel.api import product, total, variable
from shatterproof.search import symbolic
from shatterproof.search.signs.chirotope import Chirotope

CARATHEODORY = """forall P in configs(5, 2) where hulls_meet([P[5]], [P[1], P[2], P[3], P[4]]):
    exists I in subsets(1..4, {}): hulls_meet([P[5]], list(i in I: P[i]))"""
CONVEX = r"exists Q in subsets(P, 4): forall q in Q: not hulls_meet({q}, Q \ {q})"
TRACES = "forall P in configs(4, 2) where general(P): size(trace(halfplanes, P)) = 14"


@pytest.fixture
def order_types_first(monkeypatch):
    monkeypatch.setattr(symbolic, "_QUICK_SLICES", 0)


@pytest.mark.parametrize(
    "claim",
    [
        CARATHEODORY.format(3),
        f"forall P in configs(5, 2) where general(P): {CONVEX}",
        TRACES,
        "forall P in configs(3, 2): size(trace(halfplanes, P)) >= 6",
        r"forall P in configs(4, 2) where general(P): count(A in subsets(P): hulls_meet(A, P \ A)) = 2",
        "forall P in configs(3, 2): exists p in P: is_net([p], rectangles, P, 0.7)",
        """forall a in configs(3, 1), b in configs(3, 1)
            where (forall i in 1..3, j in 1..3: hulls_meet([a[i], b[i]], [a[j], b[j]])):
            exists x in reals: forall i in 1..3: hulls_meet([x], [a[i], b[i]])""",
    ],
)
def test_true_statements_are_proved(order_types_first, claim):
    assert sp.check(claim).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        f"forall P in configs(4, 2) where general(P): {CONVEX}",
        f"forall P in configs(5, 2): {CONVEX}",
        TRACES.replace(" where general(P)", ""),
    ],
)
def test_near_misses_are_refuted(order_types_first, claim):
    assert sp.check(claim).verdict == "refuted"


def test_general_position_cannot_be_dropped_from_a_certificate():
    certificate = genuine(TRACES)
    assert verified(certificate)
    assert rejection(certificate | {"claim": TRACES.replace("general(P)", "P[1] != P[2]")})


def test_a_weak_bound_serves_as_an_instance():
    claim = "forall P in configs(2, 2): shatters(squares, P)"
    assert sp.check(claim).verdict == "proved"


@pytest.mark.parametrize("axes", [(), (2,), (1, 2)])
def test_the_relations_of_a_chirotope_are_identities(axes):
    chirotope = Chirotope([(1, variable(f"x{i}").term, variable(f"y{i}").term) for i in range(5)], axes)
    lemmas = [*chirotope.relations(), *chirotope.coordinate_relations()]
    assert lemmas
    assert all(total(product(factors) * c for c, factors in lemma.terms) == 0 for lemma in lemmas)


@pytest.mark.parametrize(("x", "y"), [(0, 0), (1, 1), (1, 2)])
def test_points_that_may_coincide_are_counted_once(x, y):
    """Each value is stated of symbolic points that a `where` pins down, and compared with the definition."""
    points = {0, x, y}
    rest = {x, y} - {0}
    expected = [
        f"size(trace(intervals, {{0, x, y}})) = {len(points) * (len(points) + 1) // 2 + 1}",
        f"(shatters(intervals, {{0, x, y}}) iff {str(len(points) <= 2).lower()})",
        rf"(hulls_meet({{1}}, {{x, y}} \ {{0}}) iff {str(1 in rest).lower()})",
        rf"(general({{(x, 0), (y, 0), (0, 0)}}) iff {str(len(points) <= 2).lower()})",
        rf"(realizes(intervals, {{x, y}} \ {{0}}, {{1}}) iff {str(1 not in rest).lower()})",
    ]
    for formula in expected:
        claim = f"forall x in reals, y in reals where x = {x} and y = {y}: {formula}"
        assert sp.check(claim, timeout=10).verdict == "proved", claim
