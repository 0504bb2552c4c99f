"""Searches that have no natural end: they find what is small, and stop before their numbers grow without bound."""

import pytest

import shatterproof as sp
from shatterproof.kernel.api import bits, terms_of, variable
from shatterproof.search.linear_theory import Inequality
from shatterproof.search.signs import real_arithmetic


@pytest.mark.parametrize(
    "claim",
    [
        "forall A in finite_sets, C in finite_sets: size(A | C) = size(A) + size(C)",
        "forall A in finite_sets, x in A: x >= 0",
        "forall S in finite_systems: vc(S) >= 0",
    ],
)
def test_a_small_set_or_system_refutes(claim):
    assert sp.check(claim, timeout=10).verdict == "refuted"


def test_an_infimum_that_is_never_reached_keeps_a_short_bound():
    assert "characters" not in sp.check("min(x in reals where x > 0: x) = 0", timeout=10).reason


def test_squares_that_approach_an_irrational_tangent_stay_short(monkeypatch):
    monkeypatch.setattr(real_arithmetic, "_MOST_SQUARES", 14)
    a, b, c, d = symbols = [variable(name) for name in "abcd"]
    terms = a.term * a.term - 2, 2 - a.term * a.term, 4 * b.term - 4 * c.term - a.term, d.term - b.term - 1
    rows = [Inequality((term,), False) for term in terms]
    list(real_arithmetic._with_squares(None, rows, symbols))
    assert 100 < max(bits(k) for row in rows for k in terms_of(row.term).values()) < 1000
