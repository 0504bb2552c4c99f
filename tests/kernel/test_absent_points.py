"""An item that a function cannot take is an error only where it is in the collection."""

import pytest

import shatterproof
from shatterproof.language.errors import InputError

CLAIMS = [
    ("realizes(powerset(2), {x in 1..3 : THERE or x <= 2}, {})", "not in the ground set"),
    ("size(system(1..2, [{x in 1..3 : THERE or x <= 2}])) = 1", "not in the ground set"),
    ("size(system(1..2, {A in subsets(1..3) : THERE or A <= {1, 2}})) = 4", "not in the ground set"),
    ("radius(list(i in 1..2 where i = 1 or THERE: [sqrt(2), inf][i]), 1) = 0", "a finite number"),
    ("outliers(list(i in 1..2 where i = 1 or THERE: [sqrt(2), inf][i]), 1, 1) = 0", "a finite number"),
]


@pytest.mark.parametrize(("claim", "reason"), CLAIMS)
def test_an_item_counts_only_if_it_turns_out_to_be_there(claim, reason):
    assert shatterproof.check(claim.replace("THERE", "vc(rays) = 9")).verdict == "proved"
    with pytest.raises(InputError, match=reason):
        shatterproof.check(claim.replace("THERE", "vc(rays) = 1"))
