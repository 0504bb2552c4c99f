"""What explanations call things, and that their reasons fit the family."""

import pytest

from shatterproof.kernel.api import DOUBLING, N, sauer_sum
from shatterproof.present.explain import explain
from shatterproof.present.prose.naming import curve_text
from shatterproof.present.summary import summarise

BITTEN = (
    "family F = { (x, y) : (x - a)^2 + (y - b)^2 <= r and (x - c)^2 + (y - d)^2 >= s and y >= u*x + v }"
    " for a, b, r, c, d, s, u, v\nvc(F) <= 60"
)


@pytest.fixture
def told(settled):
    return lambda claim, **options: " ".join(explain(settled(claim).verified, **options).split())


def test_a_family_without_a_name_is_defined_once_and_gets_a_letter(told):
    text = told(BITTEN)
    assert "family_of" not in text
    assert text.count("(x - c)^2 + (y - d)^2 >= s } for c, d, s") == 1
    assert "growth(G2, n) <= sauer(n, 3) for every n >= 1. By the theorem of Sauer-Shelah, since vc(G2) <= 3." in text
    assert "sauer(n, d): binom(n, 0)" in text


def test_curves_are_sums_of_binomials_where_they_can_be():
    assert curve_text(sauer_sum(N.term, 3)) == "sauer(n, 3)"
    assert curve_text(sauer_sum(N.term - 1, 2) * 2) == "2*sauer(n - 1, 2)"
    assert curve_text(DOUBLING) == "2^n"
    assert curve_text(N.term * 3 + 1, as_factor=True) == "(3*n + 1)"


def test_the_glossary_and_the_cited_theorems_set_their_mathematics(told, compiles):
    text = told(BITTEN, latex=True)
    assert r"that $F$ shatters; $\infty $ if there is no most, and $-1$ if $F$ has" in text
    assert "VC dimension at most $d$" in text
    compiles([text])


@pytest.mark.parametrize(
    ("family", "most", "reason"),
    [
        ("{ z : z < lo or z > hi } for lo, hi", 2, "misses p1 and p3 has lo <= p1 < p2 < p3 <= hi, so it misses p2"),
        ("{ t : abs(t - mid) <= half } for mid, half", 2, "mid - half <= p1"),
        ("{ t : w*t + c > 0 } for w, c", 2, "As this is linear in t"),
        ("{ (u, v) : v <= m*u + k } for m, k", 2, "multipliers c1, c2, c3"),
    ],
)
def test_the_reason_is_in_the_family_s_own_terms(told, family, most, reason):
    assert reason in told(f"family f = {family}\nvc(f) <= {most}")


def test_two_bounds_are_drawn_together(told):
    assert "Together these bounds give vc(rays) = 1." in told("vc(rays) = 1")


def test_a_conditional_shows_its_condition_and_the_branch_taken(settled):
    _, lines = summarise(settled("if (forall x in 1..3: x < 3) then 1/0 = 1 else 1 > 2").verified)
    assert lines[:2] == ["x < 3 fails at x = 3: 3 < 3 is false.", "1 > 2 is false."]
