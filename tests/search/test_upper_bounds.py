"""Claims about all configurations and all systems. Each certificate must verify on its own, in a fresh run."""

import pytest

import shatterproof as sp
from shatterproof.kernel.core.algebra.polynomials import product, total
from shatterproof.search.identities import IdentityLemma
from shatterproof.search.signs.lemma_solver import LemmaSolver

FAMILIES = """
family lines = { (x, y) : a*x + b*y = c } for a, b, c where a != 0 or b != 0
family circles = { (x, y) : (x - a)^2 + (y - b)^2 = r } for a, b, r
family nothing = { x : x >= a } for a where a^2 < 0
family everything = { x : true }
family two = { x where x^2 = 1 : x >= a } for a
family annuli = { (x, y) : r <= x^2 + y^2 <= s } for r, s
family pole = { (x, y, z) : x = 0 and y = 0 and a <= z <= b } for a, b
family up = { x[3] : x[i] >= t } for i in 1..3, t
family even = { x : a^2*x + b >= 0 } for a, b
family wedges = { (x, y) : y >= a*x + b and y >= c*x + d } for a, b, c, d
family centred = { (x, y) : x^2/a + y^2/b <= 1 } for a, b where a > 0 and b > 0
family upright = { (x, y) : a*(x - c)^2 + b*(y - d)^2 <= 1 } for a, b, c, d where a > 0 and b > 0
family corners = { (x, y) : x >= a and y >= b and x + y <= c } for a, b, c
family diamonds = { (x, y) : abs(x - a) + abs(y - b) <= r } for a, b, r
family logs = { x where x > 0 : ln(x) >= a } for a
family whole = { x in 0..inf : x >= k } for k in 0..inf
family gates = { x[3] in 0..1 : sum(i in 1..3: w[i]*x[i]) >= t } for w[3], t
family between = { x : (x - a)*(x - b) <= 0 } for a, b
family comb = { x : a <= x <= a + 1 or a + 2 <= x <= a + 3 } for a
family log_boxes = { (x, y) where x > 0 : a <= ln(x) <= b and c <= y <= d } for a, b, c, d
family equilateral = { (x, y) : b <= y <= sqrt(3)*(x - a) and y <= sqrt(3)*(c - x) } for a, b, c
family redundant = { x : x >= a*b*c } for a, b, c
"""
DIMENSIONS = {
    **{"lines": 2, "circles": 3, "nothing": -1, "everything": 0, "two": 1, "annuli": 2, "pole": 2, "up": 3},
    **{"even": 1, "wedges": 4, "centred": 2, "upright": 4, "corners": 3, "diamonds": 3, "logs": 1, "whole": 1},
    **{"gates": 4, "between": 2, "comb": 3, "redundant": 1, "log_boxes": 4, "equilateral": 3},
    **{"rectangles": 4, "slabs": 5, "signed(disks)": 4, "dual(disks)": 3, "stumps(2)": 3, "unions(intervals, 3)": 6},
    **{"symdiffs(rays, rays)": 2, "either(rays, intervals)": 2, "complements(squares)": 3, "dual(intervals)": 2},
}


def settled(claim, expected="proved"):
    result = sp.check(FAMILIES + claim, theorems=False)
    assert (result.verdict, sp.verify(result.certificate).verdict) == (expected, expected)
    return result


@pytest.mark.parametrize("family", DIMENSIONS)
def test_both_bounds_meet(family):
    settled(f"vc({family}) = {DIMENSIONS[family]}")


@pytest.mark.parametrize(
    "claim",
    [
        "vc(triangles) < 8",
        "shatters(sine, list(i in 1..5: 10^-i))",
        "growth(halfplanes, 5) = 22 and growth(rectangles, 5) = 28",
        "growth(two, 3) = 3 and growth(annuli, 4) = 11",
        "growth(intervals, 9) = 46",
        "shatter_dim(corners) >= 3",
        "forall P in configs(2, 2): shatters(rectangles, P)",
        "forall P in configs(3, 1): shatters(polynomials(2), P)",
        "forall P in configs(4, 3) where general(P): shatters(halfspaces(3), P)",
        "forall P in configs(5, 2): not shatters(rectangles, P)",
        "forall P in configs(3, 2) where general(P): not radon(P)",
        "forall P in configs(3, 2) where not general(P): not shatters(halfplanes, P)",
        "forall P in configs(4, 2): size(trace(halfplanes, P)) <= 14",
        "forall P in configs(3, 2) where hulls_meet([P[1]], [P[2], P[3]]): not realizes(disks, [P[2], P[3]], [P[1]])",
        "forall P in configs(3, 2): general(P) iff shatters(disks, P)",
        "forall P in configs(3, 2): radon(P) iff not shatters(halfplanes, P)",
        "forall P in configs(3, 2): hulls_meet([P[1]], [P[2], P[3]])"
        " iff not realizes(halfplanes, [P[1]], [P[2], P[3]])",
        "forall P in configs(3, 3): radon(P) iff not general(P)",
        "forall P in configs(4, 2) where general(P): size(trace(halfplanes, P)) = 14",
        "forall P in configs(4, 2) where general(P) and hulls_meet([P[1]], [P[2], P[3], P[4]]):"
        " not hulls_meet([P[1], P[2]], [P[3], P[4]])",
        "forall P in configs(3, 2) where not general(P): not shatters(rectangles, P)",
        "forall P in configs(2, 2) where P[1][1]^2 <= P[2][1]^2 and P[1][2]^2 <= P[2][2]^2:"
        " not realizes(centred, [P[2]], [P[1]])",
        "forall P in configs(4, 2): size(trace(corners, P)) <= 15",
        "exists P in configs(5, 2): general(P) and not shatters(ellipses, P)",
        "forall P in configs(2, 2): hulls_meet([P[1]], P)",
        "forall a in reals, b in reals, c in reals: a*b + b*c + c*a <= a^2 + b^2 + c^2",
        "forall x in reals, y in reals where x^2 + y^2 <= 1: 3*x + 4*y <= 5",
        "forall P in configs(3, 2): realizes(disks, P, []) and realizes(disks, [], P)",
        "forall x in reals: exists y in reals: x < y < x + 1",
        "forall S in systems(5): size(S) = size(trace(S, 1..4)) + size(twins(S, 5))",
        "forall S in systems(7): size(S) <= sauer(7, vc(S))",
        "forall S in systems(4): vc(dual(S)) < 2^(vc(S) + 1)",
        "forall S in systems(2): exists T in systems(4): size(T) = 4 * size(S)",
        "forall S in systems where vc(dual(S)) <= 2: vc(S) <= 7",
        "max(S in systems(5) where (forall A in S, C in S where A != C: A & C != A): size(S)) = 10",
        "max(S in systems(6) where (forall A in S: size(A) = 3) and vc(S) <= 2: size(S)) = 13",
        "min(S in systems(4) where vc(S) = 5: size(S)) = inf",
    ],
)
def test_proved(claim):
    settled(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "forall P in configs(3, 1): not realizes(intervals, [P[1], P[3]], [P[2]])",
        "forall P in configs(1, 1): shatters(nothing, P)",
        "forall P in configs(5, 2): not shatters(ellipses, P)",
        "forall P in configs(4, 2): size(trace(halfplanes, P)) = 14",
        "forall P in configs(3, 2): general(P) iff shatters(rectangles, P)",
        "growth(linear(2), 3) <= 6",
        "forall S in systems where vc(S) = 2: vc(dual(S)) < 2",
        "forall S in systems(3) where not shatters(S, [1, 2]): vc(S) <= 1",
        "forall S in systems(2): size(trace(S, [1])) = size(S)",
        "B(2, 5) < 4",
    ],
)
def test_refuted(claim):
    assert settled(claim, "refuted").counterexample


def test_a_counterexample_is_shrunk():
    result = settled("forall S in systems(5): vc(S) < 1", "refuted")
    assert sp.evaluate(f"size({result.counterexample['S']})").value == 2


def test_a_family_that_cannot_be_handled_is_told_why():
    result = sp.check("family f = { x : exists y in reals: x = a*y^2 } for a\nvc(f) = 1")
    assert "exists y in reals" in result.reason
    assert (
        "`sin(" in sp.check("vc(intersections(sine, rays)) < 3 or vc(intersections(sine, rays)) < 12", timeout=3).reason
    )


def test_a_parameter_may_be_compared_with_an_irrational_number():
    settled("family wide = { x : a <= x <= a + sqrt(2) } for a\nvc(wide) = 2")


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("shatter_dim(squares) = 3", "no curve has been found whose flips give 3"),
        ("vc(unions(disks, 2)) < 40", "the sign lemmas stop at 13 points"),
    ],
)
def test_unknown_names_the_obstacle(claim, words):
    assert words in sp.check(FAMILIES + claim, theorems="shatter_dim" in claim).reason


@pytest.mark.parametrize("family", ["sine", "log_boxes", "equilateral", "centred", "upright", "wedges", "between"])
def test_the_search_assumes_only_true_identities(family, monkeypatch):
    """The lemma solver does not expand them, so a false one would cost the proof."""
    identities, add = [], LemmaSolver.add

    def recording(smt, lemma, *args, **options):
        identities.extend([lemma.terms] if isinstance(lemma, IdentityLemma) else [])
        return add(smt, lemma, *args, **options)

    monkeypatch.setattr(LemmaSolver, "add", recording)
    d = 1 if family in ("sine", "between") else 2
    claim = f"forall P in configs(3, {d}) where (forall p in P: p[1] > 0): not realizes({family}, [P[1], P[3]], [P[2]])"
    settled(claim, "refuted")
    assert identities
    assert all(total(product([c, *factors]) for c, factors in terms) == 0 for terms in identities)


def test_a_rerun_finds_the_same_certificate():
    assert settled("vc(slabs) = 5").certificate == settled("vc(slabs) = 5").certificate


def test_a_guarded_root_is_no_error_at_a_model_that_fails_the_guard():
    body = "(x < 0 or sqrt(x) >= t) and max(x, t)^3 + 1 + x != abs(t - x)"
    assert sp.check(f"exists x in reals: forall t in reals: {body}", timeout=0.5).verdict != "proved"
