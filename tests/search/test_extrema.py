"""`max` and `min` over domains that are not listed."""

import pytest

import shatterproof as sp

UNIFORM = "let uniform(S, r) = forall A in S: size(A) = r\n"


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("max(S in systems(2), c in {3, 0}: c)", 3),
        ("min(S in systems(4) where size(S) >= 9, T in subsets(1..4, 2): size(trace(S, T)))", 3),
        ("max(A in subsets(1..14) where size(A) = 3, a in A: a)", 14),
    ],
)
def test_a_listed_variable_may_follow_an_unlisted_one(term, value):
    assert sp.evaluate(term).value == value


def test_the_term_may_be_an_extremum_itself():
    assert sp.evaluate("max(S in systems(3): min(T in systems(2): size(S) + size(T)))").value == 9


def test_an_irrational_extremum_is_closely_bounded():
    sp.assert_proved("1.609437912 < max(S in systems(4) where vc(S) <= 1: ln(size(S))) < 1.609437913")
    sp.assert_proved("1.41421356 < min(S in systems(3) where vc(S) = 1: sqrt(size(S))) < 1.41421357")


def test_a_uniform_system_is_encoded_with_its_own_sets_alone():
    """With all 1,024 sets, the three loops would have a billion turns."""
    no_sunflower = "forall A in S, C in S, D in S where A != C and C != D and A != D: A & C != A & D or A & C != C & D"
    assert sp.evaluate(f"{UNIFORM}max(S in systems(10) where uniform(S, 1) and ({no_sunflower}): size(S))").value == 2


def test_an_upper_bound_looks_for_no_witness():
    result = sp.assert_proved(f"{UNIFORM}max(S in systems(7) where uniform(S, 3) and vc(S) <= 2: size(S)) < 22")
    assert [step["rule"] for step in result.certificate["steps"]] == ["signs"]


def test_argmax_over_systems_says_what_to_type():
    assert "`max` shows an extremal one" in sp.evaluate("argmax(S in systems(2): size(S))").reason
