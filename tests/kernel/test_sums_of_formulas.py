"""A formula is no term of a sum, whichever method adds it up. To Python, `false` is 0."""

import pytest

from forging import forged, refusal


@pytest.mark.parametrize(
    "claim",
    [
        "sum(A in subsets(1..20): if 1 in A then false else 1) = 2^19",
        "sum(S in systems(4): if {1} in S then false else 1) = 2^15 - 1",
        "sum(N in samples(1..12, 20): if 1 in N then false else 1) = 11^20",
        "sum(N in samples(1..9, 9): if N[1] = N[2] then false else 1) = 8*9^8",
        "expect(N in samples(1..3, 9): if N[1] < N[2] then false else 1) = 2/3",
    ],
)
def test_false_does_not_pass_for_a_term_that_is_zero(claim):
    assert "a number should stand here, not a formula" in refusal(forged(claim))
