"""The hypotheses of each theorem, and that citations are reported."""

import re
from itertools import combinations_with_replacement, product

import pytest
from flint import fmpq_mat

import shatterproof as sp
from forging import forged, genuine, rejection, verified, with_estimates
from shatterproof.kernel.core.algebra.polynomials import total, variable
from shatterproof.kernel.theories.growth.spans import span_dimension


def cited(theorem, family, claim="vc(f) < 1", **fields):
    step = {"rule": "cite", "theorem": theorem, "about": "vc(f)", **fields}
    return forged(claim, step, definitions=[f"family f = {family}"])


@pytest.mark.parametrize(
    ("theorem", "family", "reason"),
    [
        ("Dudley", "{ x[3] : x[i] >= t } for i in 1..3, t", "without finite parameters"),
        ("Dudley", "{ x : a <= x <= b } for a, b", "one inequality"),
        ("Dudley", "{ x : x = a } for a", "one inequality"),
        ("Dudley", "{ x : sin(w*x) >= 0 } for w", "mixes point and parameters"),
        ("Cover", "{ (x, y) : a*x + b*y >= 0 } for a, b", "constants are not in the span"),
        ("Cover", "{ x : x >= a and (i = 1 or x <= b) } for i in 1..2, a, b", "one inequality"),
        ("Warren", "{ x : sin(w*x) >= 0 } for w", "not a polynomial"),
        ("Warren", "{ x : floor(x*a) = 0 } for a", "not a polynomial"),
        ("Appel-Haken", "{ x : x >= a + i } for i in 1..2, a", "without finite parameters"),
        ("Appel-Haken", "{ x : a > 0 } for a", "no side"),
        ("Appel-Haken", "{ x : a <= x <= b or x >= c } for a, b, c", "not a conjunction"),
        ("Appel-Haken", "{ x : sin(w*x) >= 0 } for w", "mixes point and parameters"),
        ("Appel-Haken", "{ x[4] : sum(i in 1..4: w[i]*x[i]) > 0 } for w[4]", "three functions"),
        ("Appel-Haken", "{ x[4] : x[1] < a*x[2] and x[3] < b*x[4] } for a, b", "three functions"),
        ("Fermat", "{ x : x > a } for a", "no such theorem"),
    ],
)
def test_a_hypothesis_fails(theorem, family, reason):
    assert reason in rejection(cited(theorem, family))


@pytest.mark.parametrize("word", ["and", "or"])
def test_four_colours_give_four_points_for_each_side(word):
    family = f"{{ (x, y) : (x - a)^2 + (y - b)^2 <= r {word} c*x + d*y > f }} for a, b, r, c, d, f"
    verified(cited("Appel-Haken", family, "vc(f) <= 8"))
    assert "do not settle" in rejection(cited("Appel-Haken", family, "vc(f) <= 7"))


def test_sauer_needs_an_upper_bound():
    assert "not known to be within" in rejection(cited("Sauer-Shelah", "{ x : x > a } for a", bound=1))


@pytest.mark.parametrize("about", ["B(-1, 2)", "B(3, 0)"])
def test_sauer_for_b_needs_its_range(about):
    assert "out of range" in rejection(forged("true", {"rule": "cite", "theorem": "Sauer-Shelah", "about": about}))


DISKS = "{ (x, y) : (x - a)^2 + (y - b)^2 <= r } for a, b, r"


@pytest.mark.parametrize(
    ("theorem", "family", "true", "false"),
    [
        ("Dudley", DISKS, "vc(f) <= 3", "vc(f) <= 2"),
        ("Cover", DISKS, "growth(f, 5) <= 30", "growth(f, 4) <= 14"),
        ("Cover", "{ x : a*x + b > 0 } for a, b", "growth(f, 9) <= 18", "growth(f, 0) < 1"),
        ("Cover", "{ x : s*(x - a) >= 0 } for s in {-1, 1}, a", "growth(f, 9) <= 18", "growth(f, 9) <= 17"),
        ("Warren", DISKS, "shatter_dim(f) <= 3 and vc(f) < inf", "shatter_dim(f) <= 2"),
    ],
)
def test_a_theorem_gives_its_bound_and_no_more(theorem, family, true, false):
    assert verified(with_estimates(cited(theorem, family, true))).rests_on == [theorem]
    assert re.search("do not settle|another answer", rejection(with_estimates(cited(theorem, family, false))))


def test_citations_are_recomputed():
    certificate = genuine("growth(intervals, 100) <= 5051", theorems=True)
    assert "`rests_on` does not belong here" in rejection(certificate | {"rests_on": []})
    assert sp.verify(certificate).rests_on == ["Sauer-Shelah"]


def test_first_principles_come_first_and_needless_citations_go():
    assert sp.assert_proved("vc(balls(3)) = 4").rests_on == []
    assert sp.assert_proved("forall n in 1..inf: growth(intervals, n) <= n^2 + 1").rests_on == ["Sauer-Shelah"]


def test_no_theorem_is_cited_if_none_may_be():
    carried = sp.assert_proved("B(40, 3) <= 821", theorems=False)
    assert carried.rests_on == []
    assert "do not settle" in rejection(carried.certificate | {"claim": "B(40, 3) <= 820"})
    assert sp.assert_proved("B(40, 3) <= 821").rests_on == ["Sauer-Shelah"]


def test_the_dimension_of_a_span_is_the_rank_of_its_coefficients():
    basis = [1, variable("x").term, variable("y").term]
    for rows in combinations_with_replacement(product((0, 1, -1), repeat=3), 3):
        functions = [total(c * term for c, term in zip(row, basis, strict=True)) for row in rows]
        assert span_dimension(functions) == fmpq_mat(list(map(list, rows))).rank()
