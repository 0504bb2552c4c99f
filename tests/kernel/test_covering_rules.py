"""`enclose` and `enumerate`, on certificates written by hand."""

import pytest

from forging import forged, refusal, verified, with_estimates
from shatterproof.kernel.core.errors import Rejected

SQUARES = "forall x in reals(-1, 1): x^2 - x > -1/2"


def certificate(claim, rule, about=None, left=1, bound=None, **fields):
    about = {"text": about or claim, "left": left, "bound": bound} if left else about
    return forged(claim, {"rule": rule, "about": about, **fields})


def outcome(stored):
    try:
        return verified(with_estimates(stored)).answer.verdict
    except Rejected as rejection:
        return str(rejection)


def verdict(*arguments, **fields):
    return outcome(certificate(*arguments, **fields))


@pytest.mark.parametrize(
    ("claim", "pieces"),
    [
        (SQUARES, [["x", "1/2"], "bound", "bound"]),
        (SQUARES, [["x", 5], ["x", "1/2"], "bound", "bound", "bound"]),
        ("forall x in reals: exp(x) >= 1 + x", [["x", 0], "bound", "bound"]),
        ("forall n in 1..inf: n != 5/2", [["n", 2], "bound", "bound"]),
        ("forall n in 1..inf: n > 9 or binom(9, n) > 0", [["n", 9], "list", "bound"]),
        ("forall n in -inf..inf: n^2 mod 4 <= 1", [4]),
        ("forall n in 4..inf: n mod 3 != 0 or n > 5", [["n", 5], 3, 3]),
    ],
)
def test_a_cover_is_accepted(claim, pieces):
    assert verdict(claim, "enclose", pieces=pieces) == "proved"


@pytest.mark.parametrize(
    ("pieces", "reason"),
    [
        ("bound", "in `pieces`: a value should be of type list"),
        ([], "do not cover the domain"),
        ([["x", "1/2"], "bound"], "do not cover the domain"),
        ([["x", "1/2"], "bound", "bound", "bound"], "go on after their end"),
        ([["x", "1/2"], ["x", 1], "bound", "bound", "bound"], "a cut lies outside its piece"),
        ([["x", "1/2"], ["x", "1/2"], "bound", "bound", "bound"], "a cut lies outside its piece"),
        ([["x", "inf"], "bound", "bound"], "should be a number"),
        ([["y", "1/2"], "bound", "bound"], "a piece is not ruled out"),
        (["list"], "a piece is not ruled out"),
        *(([leaf], "a modulus is out of range") for leaf in (0, 1, -2, 721, 10**6)),
        *(([leaf], "should be of another type") for leaf in (None, True)),
        (["skip"], "should be bound or list"),
        ([["x"]], "wrong length"),
        ([[0, 0]], "should be of type str"),
    ],
)
def test_a_broken_cover_is_rejected(pieces, reason):
    assert reason in verdict(SQUARES, "enclose", pieces=pieces)


def test_a_cut_is_exact():
    assert "not an exact number" in refusal(certificate(SQUARES, "enclose", pieces=[["x", 0.5], "bound", "bound"]))


@pytest.mark.parametrize(
    ("claim", "pieces"),
    [
        ("forall x in reals(-1, 1): x^2 >= 1/2", ["bound"]),
        ("forall x in reals(-1, 1): x^2 > 0", [["x", 0], "bound", "bound"]),
        ("forall x in reals(0, 1): x > 0", [["x", 0], "bound", "bound"]),
        ("forall x in reals(0, 1): x < 1", [["x", 1], "bound", "bound"]),
        ("forall x in reals(0, 3): x != 1/2", ["list"]),
        ("forall x in reals(0, 3): x = floor(x)", [2]),
        ("forall x in reals(0, pi): x < 3.14159", ["bound"]),
        ("forall n in 1..inf: n != 3", [["n", "5/2"], "bound", ["n", "7/2"], "list", "bound"]),
        ("forall n in 1..inf: n != 3", [["n", 3], "list", "bound"]),
        *((f"forall n in -7..9000: n != {end}", [["n", 0], 5, 5]) for end in (-7, 0, 1, 9000)),
        ("forall n in 0..inf: n^2 mod 4 = 0", [2]),
        ("forall x in reals(0, pi): x < pi", ["bound"]),
        ("forall x in reals(0, pi): x > 0", ["bound"]),
        ("forall x in reals(e, pi): x != 3", [["x", 3], "bound", "bound"]),
        ("forall x in reals(e, inf): x > e", ["bound"]),
    ],
)
def test_no_point_slips_between_the_pieces(claim, pieces):
    assert "a piece is not ruled out" in verdict(claim, "enclose", pieces=pieces)


def test_two_variables_are_independent():
    claim = "forall x in reals(0, 1), y in reals(0, 1): x = y"
    assert "a piece is not ruled out" in verdict(claim, "enclose", left=2, pieces=["bound"])


@pytest.mark.parametrize("body", ["x/x = 1", "0 * ln(x) = 0", "sqrt(x - 1/2)^2 = x - 1/2"])
def test_a_piece_must_be_defined_throughout(body):
    assert "may be undefined" in verdict(f"forall x in reals(0, 1): {body}", "enclose", pieces=["bound"])


def test_an_unbounded_piece_cannot_be_listed():
    assert "cannot be listed" in verdict("forall n in 1..inf: n > 0", "enclose", pieces=["list"])
    assert "cannot be listed" in verdict("forall n in 1..inf: n > 0", "enumerate")
    assert "cannot be listed" in verdict("forall x in reals(0, 1): x < 2", "enumerate")


def test_a_bound_on_an_extremum():
    term = "max(x in reals(0, 1): x*(1 - x))"
    assert verdict(f"{term} <= 1/4", "enclose", term, bound="1/4", pieces=["bound"]) == "proved"
    assert "not ruled out" in verdict(f"{term} <= 1/5", "enclose", term, bound="1/5", pieces=["bound"])
    assert "an extremum needs a bound" in verdict(f"{term} <= 1", "enclose", term, pieces=["bound"])


def test_enclose_is_not_about_quantities():
    assert "does not apply to `vc`" in verdict("vc(powerset(2)) = 2", "enclose", "vc(powerset(2))", 0, pieces=[])


def test_enumerating_a_range():
    assert verdict("forall n in 1..3000: n^2 != 2", "enumerate") == "proved"
    assert "not every binding is ruled out" in verdict("forall n in 1..3000: n != 3000", "enumerate")


@pytest.mark.parametrize(
    ("about", "bound", "expected"),
    [
        ("vc(powerset(3))", 3, "proved"),
        ("vc(powerset(3))", 2, "more points are shattered"),
        ("vc(powerset(3))", -2, "the bound is below -1"),
        ("vc(powerset(3))", "7/2", "in `bound`: a value should be an integer"),
        ("B(3, 2)", 4, "should be about `vc`"),
    ],
)
def test_enumerating_the_subsets_of_a_system(about, bound, expected):
    assert expected in outcome(forged("vc(powerset(3)) <= 3", {"rule": "unshattered", "about": about, "bound": bound}))
