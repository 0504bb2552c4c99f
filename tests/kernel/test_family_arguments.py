"""What is shown of a family with symbolic sizes must not pass to one whose argument only has the same formulas."""

import pytest

from forging import proof_of
from shatterproof.kernel.api import ByDependence, Rejected


@pytest.mark.parametrize(
    ("good", "bad", "member"),
    [
        ("{ x in {0, 1} : x > a } for a", "{ x where x = 0 or x = 1 : x > a } for a", "x[1] < t + size(ground(F))"),
        ("{ x : x > a } for a", "{ x : x > a } for a, b", "x[1] < t or realizes(dual(F), {0}, {0})"),
    ],
)
def test_an_argument_that_leaves_the_family_without_a_value_is_told_apart(good, bad, member):
    proof = proof_of(
        f"family Good = {good}\nfamily Bad = {bad}\nfamily H(F, d) = {{ x[d] : {member} }} for t\n"
        "forall d in 1..inf: vc(H(Good, d)) <= 1 and vc(H(Bad, d)) <= 1"
    )
    proof.add(ByDependence(about="H(Good, d)", sizes=("d",)))
    with pytest.raises(Rejected, match="cannot"):
        proof.add(ByDependence(about="H(Bad, d)", sizes=("d",)))
