"""`cases`, `formula` and `monotone` at their edges: they reject what is too large, and they heed the clock."""

import pytest

from forging import checked, linear, proof_of
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.errors import Blocked, Rejected, TooLarge
from shatterproof.kernel.theories.cases import ByCases, MultiplierSigns
from shatterproof.kernel.theories.cases.inequalities import Inequalities, read_terms
from shatterproof.kernel.theories.growth.formulas import FormulaWitness
from shatterproof.kernel.theories.monotone import monotonicity

X, ONE = linear(x1=1), linear(1)


def test_coefficients_are_read_in_the_symbols_of_their_own_branch():
    family = "family F = { x : x >= (2 - s)*a + (s - 1)*b } for a, b, s in 1..2"
    own, other = (linear(t1=-1), ONE), (linear(t2=-1), ONE)
    assert checked("F", family, ByCases("growth(F, 2)", MultiplierSigns((ONE,), X, (own, other))))
    with pytest.raises(Rejected, match="not declared"):
        checked("F", family, ByCases("growth(F, 2)", MultiplierSigns((ONE,), X, (other, other))))


def test_branches_and_terms_are_read_under_the_clock():
    family = proof_of("rays").evaluate()[0]
    member = Inequalities(family, family.branches[0])
    with time_limit(-1):
        with pytest.raises(OutOfTime):
            Inequalities(family, family.branches[0])
        with pytest.raises(OutOfTime):
            read_terms([member], [X])


def test_a_short_step_cannot_ask_for_a_huge_table_of_points():
    step = FormulaWitness("vc(F)", ((),) * 10_000, (linear(y1=1),))
    with pytest.raises(Rejected, match="10,000,000"):
        checked("F", "family F = { x[2000] : x[1] >= a } for a", step)


@pytest.mark.parametrize("base", [2, variable("x").term])
def test_a_huge_exponent_is_refused(base):
    with pytest.raises((Blocked, TooLarge)):
        monotonicity(base, 1, "power", 10**400 + 1)
