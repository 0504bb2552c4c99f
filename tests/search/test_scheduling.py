"""A theorem that settles a claim at once does not wait behind a search from first principles."""

import pytest

import shatterproof as sp

LOGARITHMIC = "family F = { x[12] where x[1] > 0 : sum(i in 1..12: a[i]*x[i]) >= ln(x[1]) } for a[12]\n"


@pytest.mark.parametrize(
    ("claim", "theorem"),
    [
        ("forall n in 9..12: growth(halfspaces(1), n) = 2*n", "Cover"),
        ("shatter_dim(rotated_squares) <= 4", "Warren"),
        ("vc(symdiffs(ellipses, triangles)) < inf", "Warren"),
        (LOGARITHMIC + "vc(F) < inf", "Dudley"),
    ],
)
def test_a_cheap_theorem_is_cited(claim, theorem):
    result = sp.check(claim)
    assert (result.verdict, list(result.rests_on)) == ("proved", [theorem])


def test_a_short_argument_comes_before_a_theorem():
    result = sp.check("vc(halfspaces(40)) = 41")
    assert (result.verdict, list(result.rests_on)) == ("proved", [])


def test_the_search_for_a_value_leaves_time_to_check_its_bounds(monkeypatch):
    left = []
    monkeypatch.setattr("shatterproof.search.prover.set_aside", left.append)
    assert sp.check("vc(disks) = 3").verdict == "proved"
    assert left == []
    assert sp.evaluate("vc(disks)").value == 3
    assert len(left) >= 2
