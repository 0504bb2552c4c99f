"""The head of an exported file says what the claim says, or else the claim is refused. These tests need no Lean."""

import pytest
from running import exported

from shatterproof.language.errors import InputError
from shatterproof.lean.assembly import END_OF_HEAD


def head(claims):
    return exported(claims).partition(END_OF_HEAD)[0]


def test_an_index_is_not_cut_off_at_zero():
    family = "family f = { x[2] : forall i in 1..1: x[2*i - 3 + 2] <= t } for t"
    assert "x (2 * i + 2 - 3) ≤ t" in head(f"{family}\nvc(f) >= 1")


def test_a_variable_named_inf_is_finite():
    assert "∀ d ∈ interval 1 inf," in head("forall inf in 1..2: forall d in 1..inf: vc(linear(d)) >= 1")


def test_a_hidden_variable_is_not_captured():
    claims = """
let near(x, a) = exists k in 1..2: x <= k*a
family f = { x : forall k in 1..2: forall k in [k/2]: near(x - t, k) } for t
vc(f) >= 1
"""
    assert "(k' : K) * ((k : K) / 2)" in head(claims)


def test_a_refuted_comparison_of_dimensions_says_that_they_are_finite():
    stated = head("refute fewer: vc(intervals) != vc(linear(2))").partition("def fewer")[2]
    assert "v = v'" in stated
    assert "¬" not in stated


@pytest.mark.parametrize(
    ("claims", "part"),
    [
        ("family f = { x in reals(inf, 1) : x <= t } for t\nvc(f) <= 1", "`inf`"),
        ("family f = { x[2] : forall i in 1..1: x[(i - 2)*i + 2] <= t } for t\nvc(f) >= 1", "i - 2"),
        ("family f(c) = { x[2] : dot(x, c) <= t } for t\nforall k in 1..2: vc(f((k, 0))) >= 1", "given a variable"),
        ("vc(intervals) = 2 and not vc(intervals) <= vc(linear(1))", "opposite comparison"),
    ],
)
def test_what_lean_would_read_otherwise_is_refused(claims, part):
    with pytest.raises(InputError, match=part):
        exported(claims)
