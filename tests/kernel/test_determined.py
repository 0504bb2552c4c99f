"""The rules `determined` and `determines`: what they must reject, each for its reason."""

from dataclasses import replace

import pytest

from forging import linear, proof_of
from shatterproof.kernel.api import (
    Argument,
    Cite,
    Counterpart,
    Determined,
    Determines,
    GrowthAtMost,
    Rejected,
    Subfamily,
    UpperCurve,
    View,
)
from shatterproof.search.combinations.inversion import refutation
from shatterproof.search.prover import finish
from shatterproof.search.settle import new_prover

RAYS = "family up = { x : x >= a } for a\n"
BAND = "family F = { x : a <= x <= b } for a, b"
ALONG = ("x1",)
UP, DOWN = View("up", ALONG), View("up", ("-x1",))


def subfamily(*parts, branches=(0,)):
    """Each part is a view, and then the parameters of the counterpart."""
    counterparts = tuple(Counterpart(tuple(parameters)) for _, *parameters in parts)
    return Subfamily(tuple(view for view, *_ in parts), tuple((i, counterparts) for i in branches), Argument())


class Attempt:
    """A proof about the family F, in which Dudley's theorem has bounded the rays `up` on two points by 3."""

    def __init__(self, definitions):
        self.proof = proof_of(
            f"{RAYS}{definitions}\nvc(F) + vc(up) + vc({'G' if 'family G' in definitions else 'F'}) > 0"
        )
        self.prover = new_prover(self.proof.claim)
        self.family = self.proof.context().term("F")
        self.proof.add(Cite("Dudley", "vc(up)"))

    def argued(self, part):
        """With the best argument that the search has."""
        with self.prover.proof.in_force():
            goal = part.undetermined(self.prover.proof.context(), self.family)
            return replace(part, argument=finish(refutation(self.prover, goal, self.family.point)) or Argument())

    def facts(self, step):
        self.proof.add(step)
        return list(self.proof.steps.values())[-1].facts

    def bound(self, *parts, n=2, each=4):
        bounds = tuple(tuple(linear(each) for _ in part.views) for part in parts)
        return self.facts(Determined(f"growth(F, {n})", tuple(map(self.argued, parts)), bounds))


def test_traces_multiply_over_views():
    attempt = Attempt(BAND)
    assert attempt.bound(subfamily((UP, "t1"), (DOWN, "-t2")), each=3) == (GrowthAtMost(attempt.family, 2, 9),)


def test_traces_add_over_subfamilies():
    attempt = Attempt("family F = { x : s*x >= a } for s in {-1, 1}, a")
    parts = subfamily((DOWN, "t1")), subfamily((UP, "t1"), branches=[1])
    assert attempt.bound(*parts, each=3) == (GrowthAtMost(attempt.family, 2, 6),)


def test_a_family_with_no_member_has_no_trace():
    attempt = Attempt("family F = { x : x >= a } for a where false")
    assert attempt.bound() == (GrowthAtMost(attempt.family, 2, 0),)


def test_a_map_need_have_a_value_only_where_it_is_used():
    attempt = Attempt("family F = { x : x > 0 and 1 >= a*x } for a")
    assert attempt.bound(subfamily((View("up", ("1/x1",), "x1 > 0"), "t1")), each=3)[0].traces == 3


UNPROVED = "do not clash"
RAY = "family F = { x : x >= a } for a"
POSITIVE_POINTS = RAY + "\nfamily G = { x where x > 0 : x >= a } for a"
POSITIVE_ENDS = RAY + "\nfamily G = { x : x >= a } for a where a > 0"
SIGNED = "family F = { x : x >= a iff s = 1 } for s in 0..1, a"


@pytest.mark.parametrize(
    ("definitions", "parts", "reason"),
    [
        pytest.param(BAND, [subfamily((UP, "t1"))], UNPROVED, id="a view is missing"),
        pytest.param(RAY, [subfamily()], UNPROVED, id="no view"),
        pytest.param("family F = { x : x > a } for a", [subfamily((UP, "t1"))], UNPROVED, id="a tie"),
        pytest.param(RAY, [subfamily((View("up", ("x1 - t1",)), "0"))], "t1", id="a parameter in the map"),
        pytest.param(RAY, [subfamily((View("up", ALONG, "x1 >= t1"), "t1"))], "t1", id="a parameter in `where`"),
        pytest.param(RAY, [subfamily((View("up", ("0",)), "t1 - x1"))], "x1", id="the point in a parameter"),
        pytest.param(RAY, [subfamily((UP, "u1"))], "u1", id="the other member's parameter"),
        pytest.param(RAY, [subfamily((View("up", ("x1 + B(40, 9)",)), "t1"))], "alone", id="an open quantity"),
        pytest.param(
            RAY, [subfamily((View("up", ALONG, "exists z in reals: z > x1"), "t1"))], "alone", id="a quantifier"
        ),
        pytest.param(RAY, [subfamily((View("up", ALONG, "x1 > 0"), "t1"))], UNPROVED, id="points are left out"),
        pytest.param(RAY, [subfamily((View("up", ("exp(ln(x1))",)), "t1"))], UNPROVED, id="an undefined map"),
        pytest.param(RAY, [subfamily((UP, "exp(ln(t1))"))], UNPROVED, id="an undefined parameter"),
        pytest.param(RAY, [subfamily((View("up", ALONG, "1/x1 = 1/x1"), "t1"))], UNPROVED, id="an undefined `where`"),
        pytest.param(POSITIVE_POINTS, [subfamily((View("G", ALONG), "t1"))], UNPROVED, id="outside the domain"),
        pytest.param(POSITIVE_ENDS, [subfamily((View("G", ALONG), "t1"))], UNPROVED, id="against the constraint"),
        pytest.param(RAY, [subfamily((View("up", ("x1", "x1")), "t1"))], "coordinates", id="too many coordinates"),
        pytest.param(RAY, [subfamily((UP,))], "number of parameters", id="too few parameters"),
        pytest.param(RAY, [], "listed once", id="no branch"),
        pytest.param(SIGNED, [subfamily((UP, "t1"))], "listed once", id="a branch is left out"),
        pytest.param(SIGNED, [subfamily((UP, "t1"), branches=[0, 0])], "listed once", id="a branch twice"),
        pytest.param(SIGNED, [subfamily((UP, "t1"), branches=[0, 1])], UNPROVED, id="opposite branches as one"),
        pytest.param(
            RAY + "\nfamily G = { x : x >= a } for a where false",
            [subfamily((View("G", ALONG), "t1"))],
            "no such branch",
            id="a view with no member",
        ),
    ],
)
def test_a_family_that_is_not_determined_is_rejected(definitions, parts, reason):
    attempt = Attempt(definitions)
    if reason == UNPROVED:
        parts = list(map(attempt.argued, parts))
    bounds = tuple(tuple(linear(4) for _ in part.views) for part in parts)
    with pytest.raises(Rejected, match=reason):
        attempt.facts(Determined("growth(F, 2)", tuple(parts), bounds))


@pytest.mark.parametrize(("n", "bound"), [("2", linear(2)), ("3", linear(5)), ("inf", linear(1, n=1))])
def test_a_bound_on_a_view_must_be_known(n, bound):
    attempt = Attempt(RAY)
    with pytest.raises(Rejected, match="not known to be within"):
        attempt.facts(Determined(f"growth(F, {n})", (attempt.argued(subfamily((UP, "t1"))),), ((bound,),)))


def test_curves_multiply():
    attempt, line = Attempt(BAND), linear(1, n=1)
    attempt.proof.add(Cite("Sauer-Shelah", "vc(up)", 1))
    whole = attempt.argued(subfamily((UP, "t1"), (DOWN, "-t2")))
    curve, crossing = attempt.facts(Determined("growth(F, inf)", (whole,), ((line, line),)))
    assert isinstance(curve, UpperCurve)
    assert crossing == GrowthAtMost(attempt.family, 6, 49)


@pytest.mark.parametrize(
    ("n", "bound", "parts", "reason"),
    [
        ("1", linear(2), [(UP, "t1")], "not known to reach"),
        ("inf", linear(1, n=1), [(UP, "t1")], "not known to reach"),
        ("1", linear(1), [(UP, "t1"), (UP, "t1")], "one view only"),
        ("1", linear(1), [(UP, "0")], UNPROVED),
    ],
)
def test_a_lower_bound_passes_only_if_it_is_known_and_one_view_determines(n, bound, parts, reason):
    attempt = Attempt("family F = { x : x < a } for a")
    with pytest.raises(Rejected, match=reason):
        attempt.facts(Determines(f"growth(F, {n})", attempt.argued(subfamily(*parts)), bound))
