"""`interpolate` and `alternate`: what they show, and each way in which they reject."""

from dataclasses import replace

import pytest

from forging import checked, forged, linear, rejection
from lower_bench import finished, prover_for
from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.arguments import Argument, Identity
from shatterproof.kernel.theories.growth.bounds import exponent_range, growth_range, vc_range
from shatterproof.kernel.theories.growth.lower import Alternate, CutMember, Interpolate
from shatterproof.search.lower_bounds.bounds import prove_alternation

FAMILIES = """
family rising = { x : a*x + b >= 0 } for a, b where a >= 0
family positive = { x where x > 0 : a*x + b >= 0 } for a, b
family even = { x : a^2*x + b >= 0 } for a, b
family short = { x : a <= x <= b } for a, b where b - a <= 1/2
family late = { x where x > 1/2 : x >= a } for a
"""
Y1, C1, C2, S = linear(y1=1), linear(c1=1), linear(c2=1), linear(s=1)
LINE = linear(y1=-1, y2=1), Y1
"""a and b with which a*x + b is y1 at 0 and y2 at 1."""
NEGATED_LINE = linear(y1=1, y2=-1), linear(y1=-1)


def interpolation(family, points, parameters):
    return checked(family, FAMILIES, Interpolate(f"shatters({family}, {points})", tuple(parameters)))


def test_interpolation_shatters():
    assert vc_range(*interpolation("halfspaces(1)", "[0, 1]", NEGATED_LINE))[0] == 2


def test_a_repeated_point_counts_once():
    assert vc_range(*interpolation("halfspaces(1)", "[1, 0, 1]", NEGATED_LINE))[0] == 2


@pytest.mark.parametrize(
    ("family", "points", "parameters", "reason"),
    [
        ("intervals", "[0, 1, 2]", LINE, "not given by one inequality"),
        ("signed(rays)", "[0, 1, 2]", [Y1], "not given by one inequality"),
        ("convex_sets", "[(0, 0)]", LINE, "arguments of other kinds"),
        ("positive", "[0, 1]", NEGATED_LINE, "outside the domain"),
        ("halfplanes", "[0, 1]", LINE, "should have 2 coordinates"),
        ("rays", "[0, 1]", LINE, "wrong length"),
        ("rays", "[0, 1]", [linear(x1=1)], "a variable is not declared"),
        ("rays", "[0, 1]", [linear(y3=1)], "a variable is not declared"),
        ("rising", "[0, 1]", NEGATED_LINE, "not known to allow these parameters"),
        ("rays", "[0, 1]", [Y1], "do not interpolate"),
        ("even", "[0, 1]", NEGATED_LINE, "do not interpolate"),
        ("halfspaces(1)", "[0, 1, 2]", NEGATED_LINE, "do not interpolate"),
        ("halfspaces(1)", "[0, 1]", [linear(), linear()], "do not interpolate"),
    ],
)
def test_interpolation_rejects(family, points, parameters, reason):
    with pytest.raises(Rejected, match=reason):
        interpolation(family, points, parameters)


def found(family, cuts, both=False):
    prover, space = prover_for(family)
    assert finished(prover, prove_alternation(prover, space, cuts, both))
    [step] = prover.proof.steps.values()
    return step.step


def alternation(family, step, **changes):
    return checked(family, FAMILIES, replace(step, **{"about": f"shatter_dim({family})"} | changes))


def member(*parameters, branch=0):
    return CutMember(branch, parameters)


def test_one_start_gives_sauer():
    facts, family = alternation("intervals", found("intervals", 2))
    assert [growth_range(facts, family, n)[0] for n in (0, 1, 2, 3, 10)] == [1, 2, 4, 7, 56]
    assert vc_range(facts, family)[0] == exponent_range(facts, family)[0] == 2


def test_the_two_starts_may_lie_in_two_branches():
    facts, family = alternation("signed(rays)", found("signed(rays)", 1, both=True))
    assert [growth_range(facts, family, n)[0] for n in (1, 2, 3, 10)] == [2, 4, 6, 20]


@pytest.mark.parametrize(("closure", "vc"), [("unions(intervals, inf)", INF), ("intersections(intervals, inf)", 2)])
def test_a_closure_doubles_only_with_the_right_start(closure, vc):
    assert vc_range(*alternation(closure, found("intervals", 2)))[0] == vc


def test_a_closure_does_not_double_with_one_cut():
    assert vc_range(*alternation("unions(rays, inf)", found("rays", 1)))[0] == 1


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"about": "vc(intervals)"}, "should be about `shatter_dim`"),
        ({"about": "shatter_dim(powerset(2))"}, "arguments of other kinds"),
        ({"cuts": -1}, "number of cuts is out of range"),
        ({"cuts": 10**6}, "number of cuts is out of range"),
        ({"cuts": 1}, "a variable is not declared"),
        ({"outside": member(C1, C2, branch=-1)}, "no such branch"),
        ({"outside": member(C1, C2, branch=1)}, "no such branch"),
        ({"inside": member(C1, C2, branch=1)}, "no such branch"),
        ({"outside": None}, "no member is given"),
        ({"outside": member(C1)}, "wrong length"),
        ({"outside": member(S, S)}, "a variable is not declared"),
        ({"curve": (S, S)}, "wrong length"),
        ({"curve": (C1,)}, "a variable is not declared"),
        ({"argument": Argument((Identity(((1, (S,)),)),))}, "does not expand to zero"),
    ],
)
def test_alternation_rejects_what_is_malformed(changes, reason):
    with pytest.raises(Rejected, match=reason):
        alternation("intervals", found("intervals", 2), **changes)


ALTERNATE = {"rule": "alternate", "about": "", "cuts": 2, "curve": [], "argument": {}}


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ({"rule": "interpolate", "about": "", "parameters": None}, "in `parameters`: a value should be of type list"),
        (ALTERNATE | {"cuts": "5/2"}, "in `cuts`: a value should be an integer"),
        (ALTERNATE | {"cuts": True}, "in `cuts`: a number is neither"),
        (ALTERNATE | {"outside": {"parameters": []}}, "`branch` is missing"),
        (ALTERNATE | {"curve": None}, "in `curve`: a value should be of type list"),
    ],
)
def test_a_field_of_the_wrong_type_is_rejected(step, reason):
    assert reason in rejection(forged("true", step))


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("intervals", {"cuts": 3, "outside": member(C1, C2)}),
        ("intervals", {"cuts": 2, "outside": member(C1, C2), "inside": member(C1, C2)}),
        ("intervals", {"cuts": 2, "outside": member(C1, C2), "curve": (linear(),)}),
        ("short", {"cuts": 2, "outside": member(C1, C2)}),
        ("late", {"cuts": 1, "outside": member(C1)}),
        ("signed(rays)", {"cuts": 1, "outside": member(C1), "inside": member(C1)}),
        ("signed(rays)", {"cuts": 2, "outside": member(C1)}),
    ],
)
def test_alternation_rejects_a_missed_flip(family, changes):
    with pytest.raises(Rejected, match="do not clash by themselves"):
        alternation(family, Alternate("", 0, (S,), Argument()), **changes)


def test_the_argument_for_one_family_does_not_serve_another():
    step = found("disks", 3)
    with pytest.raises(Rejected, match=r"not declared|do not clash|LRAT"):
        alternation("small_balls(2, 1/10)", step)
