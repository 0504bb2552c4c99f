"""Rules at inner quantifiers, and at sums, counts and binomials, which are not continuous."""

import pytest

from forging import forged, rejection, verified, with_estimates
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.theories.roots.sign_change import SignChange
from shatterproof.kernel.theories.roots.witness_terms import WitnessChoice, WitnessTerms


def witnesses(claim, *terms):
    choices = tuple(WitnessChoice((("y", term),) if term else ()) for term in terms)
    return with_estimates(forged(claim, WitnessTerms(Binders(claim, 1), choices)))


@pytest.mark.parametrize(
    ("claim", "terms"),
    [
        ("forall x in reals: exists y in reals: forall z in reals: (z > 0 iff y > 0)", ["1", "-1"]),
        ("forall x in reals: exists y in {-1, 1}: forall z in reals: (z > 0 iff y > 0)", [""]),
        ("forall x in reals: exists y in reals: forall z in 0..inf: (sin(z) > x iff y > x)", ["x", "x + 1"]),
        ("exists x in reals: forall y in reals: exists z in reals: (z > 0 iff y > 0)", ["1", "-1"]),
        (
            "forall x in reals: exists y in reals: forall z in reals: sqrt(if (z > 0 iff y > 0) then 1 else -1) > 0",
            ["1", "-1"],
        ),
    ],
)
def test_witnesses_do_not_share_out_the_values_of_a_later_variable(claim, terms):
    assert "not shown to be witnesses" in rejection(witnesses(claim, *terms))


def test_one_witness_serves_for_all_values_of_a_later_variable():
    claim = "forall x in reals: exists y in reals: forall z in reals: sin(z) + y > x"
    assert verified(witnesses(claim, "x", "x + 2")).value is True


@pytest.mark.parametrize(
    "term",
    ["count(i in 1..floor(x): i mod 2 = 0)", "sum(i in 1..floor(x): 1/i)", "binom(5, floor(x))", "sauer(5, floor(x))"],
)
def test_a_step_function_has_no_intermediate_values(term):
    claim = f"exists x in reals: {term} + x = 5/2"
    step = SignChange(Binders(claim, 1), "x", 0, 3)
    assert "may not be continuous" in rejection(with_estimates(forged(claim, step)))
