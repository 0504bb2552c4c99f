"""A part that has no value must not be forgotten where it cancels; and no balls need an infinite radius."""

import pytest

import shatterproof as sp
from forging import forged, rejection
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.theories.analysis.inequalities import Calculus, SignProof
from shatterproof.kernel.theories.periodic.rules import OnePeriod


def test_one_period_does_not_test_a_gap_where_a_term_has_no_value():
    """The factor before the logarithm is zero between the integers, so w = 7/8 gives a member that holds 1."""
    family = "family F = { x : (w mod 1 + (-w) mod 1 - 1)*ln(w mod 1 - 3/4) + x > 0 } for w where w mod 1 > 3/4"
    step = OnePeriod("realizes(F, [1], [])", "1", 0, 1)
    assert "may be undefined" in rejection(forged("not realizes(F, [1], [])", step, definitions=[family]))


def test_substitution_drops_a_condition_whose_coefficient_has_no_value():
    """With c = 0, x sqrt(1/c) + y has any sign that one likes. Putting 0 for x must not pass that sign to y."""
    c = "(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))"
    claim = f"forall x in reals, y in reals: x != 0 or y < 0 or x + y^3 = 0 or ({c} > 0 and x*sqrt(1/{c}) + y > 0)"
    root = "root(3 + 2*exp(1/2*ln(2)),2)"
    numerator = SignProof("collect", ("x", "y"), premises=(None, None, SignProof("rewrite", (root,))))
    outer = f"root(1*inverse(-1 + -1*exp(1/2*ln(2)) + 1*{root}),2)"
    vacuous = SignProof("rewrite", (outer,), premises=(None, None, None, SignProof("factors", premises=(numerator,))))
    cases = (1, None), (1, None), (1, None), (3, vacuous), (0, SignProof("substitute", ("x",)))
    assert "a case is not ruled out" in rejection(forged(claim, Calculus(Binders(claim, 2), cases)))


@pytest.mark.parametrize("points", ["[1, 2]", "[1, sqrt(2)]"])
def test_outliers_agrees_with_radius_for_no_balls(points):
    claim = f"radius({points}, 0) <= inf and outliers({points}, 0, inf) = 0 and outliers({points}, 0, 5) = 2"
    assert sp.check(claim).verdict == "proved"
