"""`interpolate` and `alternate`: what they show, and each way in which they reject."""

import pytest

from lower_bench import checked, prover_for
from shatterproof.kernel.algebra.numbers import INF
from shatterproof.kernel.errors import Rejected
from shatterproof.kernel.knowledge.growth import exponent_range, growth_range, vc_range
from shatterproof.search.lower_bounds.bounds import prove_alternation
from shatterproof.search.prover import finish

FAMILIES = """
family rising = { x : a*x + b >= 0 } for a, b where a >= 0
family positive = { x where x > 0 : a*x + b >= 0 } for a, b
family even = { x : a^2*x + b >= 0 } for a, b
family short = { x : a <= x <= b } for a, b where b - a <= 1/2
family late = { x where x > 1/2 : x >= a } for a
"""
Y1, Y2, C1, C2, S = ([[1, name]] for name in ("y1", "y2", "c1", "c2", "s"))
LINE = [[[-1, "y1"], [1, "y2"]], Y1]
"""a and b with which a*x + b is y1 at 0 and y2 at 1."""
NEGATED_LINE = [[[1, "y1"], [-1, "y2"]], [[-1, "y1"]]]


def interpolation(family, points, parameters):
    return checked(family, FAMILIES, rule="interpolate", about=f"shatters({family}, {points})", parameters=parameters)


def test_interpolation_shatters():
    assert vc_range(*interpolation("halfspaces(1)", "[0, 1]", NEGATED_LINE))[0] == 2


def test_a_repeated_point_counts_once():
    assert vc_range(*interpolation("halfspaces(1)", "[1, 0, 1]", NEGATED_LINE))[0] == 2


@pytest.mark.parametrize(
    ("family", "points", "parameters", "reason"),
    [
        ("intervals", "[0, 1, 2]", LINE, "not given by one inequality"),
        ("signed(rays)", "[0, 1, 2]", [Y1], "not given by one inequality"),
        ("convex_sets", "[(0, 0)]", LINE, "should be about `shatters`"),
        ("positive", "[0, 1]", NEGATED_LINE, "outside the domain"),
        ("halfplanes", "[0, 1]", LINE, "should have 2 coordinates"),
        ("rays", "[0, 1]", None, "a list of terms should be of type list"),
        ("rays", "[0, 1]", LINE, "wrong length"),
        ("rays", "[0, 1]", [[[1, "x1"]]], "a variable is not declared"),
        ("rays", "[0, 1]", [[[1, "y3"]]], "a variable is not declared"),
        ("rays", "[0, 1]", [[[]]], "a coefficient and its factors"),
        ("rising", "[0, 1]", NEGATED_LINE, "not known to allow these parameters"),
        ("rays", "[0, 1]", [Y1], "do not interpolate"),
        ("even", "[0, 1]", NEGATED_LINE, "do not interpolate"),
        ("halfspaces(1)", "[0, 1, 2]", NEGATED_LINE, "do not interpolate"),
        ("halfspaces(1)", "[0, 1]", [[], []], "do not interpolate"),
    ],
)
def test_interpolation_rejects(family, points, parameters, reason):
    with pytest.raises(Rejected, match=reason):
        interpolation(family, points, parameters)


def found(family, cuts, both=False):
    prover, space = prover_for(family)
    assert finish(prove_alternation(prover, space, cuts, both))
    [step] = prover.proof.steps.values()
    return step.stored


def alternation(family, step, **changes):
    fields = step | {"about": f"shatter_dim({family})"} | changes
    return checked(family, FAMILIES, **{key: value for key, value in fields.items() if value is not None})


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
        ({"about": "shatter_dim(powerset(2))"}, "should be about `shatter_dim`"),
        ({"cuts": "2"}, "`cuts` should be of type int"),
        ({"cuts": True}, "`cuts` should be of type int"),
        ({"cuts": -1}, "number of cuts is out of range"),
        ({"cuts": 10**6}, "number of cuts is out of range"),
        ({"cuts": 1}, "a variable is not declared"),
        ({"branch": None}, "`branch` should be of type int"),
        ({"branch": -1}, "no such branch"),
        ({"branch": 1}, "no such branch"),
        ({"outside_branch": 1}, "no such branch"),
        ({"outside": None}, "no member is given"),
        ({"outside": [C1]}, "wrong length"),
        ({"outside": [S, S]}, "a variable is not declared"),
        ({"curve": None}, "a list of terms should be of type list"),
        ({"curve": [S, S]}, "wrong length"),
        ({"curve": [C1]}, "a variable is not declared"),
        ({"lemmas": [{"identity": [[1, S]]}]}, "does not expand to zero"),
    ],
)
def test_alternation_rejects_what_is_malformed(changes, reason):
    with pytest.raises(Rejected, match=reason):
        alternation("intervals", found("intervals", 2), **changes)


@pytest.mark.parametrize(
    ("family", "changes"),
    [
        ("intervals", {"cuts": 3, "outside": [C1, C2]}),
        ("intervals", {"cuts": 2, "outside": [C1, C2], "inside": [C1, C2]}),
        ("intervals", {"cuts": 2, "outside": [C1, C2], "curve": [[]]}),
        ("short", {"cuts": 2, "outside": [C1, C2]}),
        ("late", {"cuts": 1, "outside": [C1]}),
        ("signed(rays)", {"cuts": 1, "outside": [C1], "inside": [C1]}),
        ("signed(rays)", {"cuts": 2, "outside": [C1]}),
    ],
)
def test_alternation_rejects_a_missed_flip(family, changes):
    with pytest.raises(Rejected, match="do not clash by themselves"):
        alternation(family, {"rule": "alternate", "branch": 0, "curve": [S]}, **changes)


def test_the_argument_for_one_family_does_not_serve_another():
    step = found("disks", 3)
    with pytest.raises(Rejected, match=r"names nothing that occurs|hint|clause|conflict"):
        alternation("small_balls(2, 1/10)", step)
