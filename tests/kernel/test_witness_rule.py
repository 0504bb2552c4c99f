"""The rules that apply a definition to what a step supplies: what they show, and each way in which they reject."""

import pytest

from forging import checked, forged, proof_of
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.rules.witness import Witness
from shatterproof.kernel.facts import NotShattering
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.counting import SmallSets
from shatterproof.kernel.theories.growth.bounds import growth_range, vc_range

FAMILIES = """
family short = { x where x >= 0 : a <= x <= b } for a, b where b - a <= 1
family slow = { x : sin(w*x) >= 0 } for w where 0 < w < 1
family whole = { x : x >= a } for a in 0..inf
family tied = { x : sin(x)^2 + sin(x + pi/2)^2 >= a } for a
"""


def step(rule, **fields):
    return decode(forged("true", {"rule": rule, **fields})).steps[0]


def members(family, points, listed):
    return checked(family, FAMILIES, step("members", about=f"trace({family}, {points})", members=listed))


def test_members_shatter():
    assert vc_range(*members("intervals", "[0, 1]", [[0, 0, 0], [0, 1, 1], [0, 0, 1], [0, "1/3", "2/3"]]))[0] == 2


def test_equal_traces_and_repeated_points_count_once():
    facts, family = members("rays", "[0, 1, 1]", [[0, 0], [0, -1], [0, 1], [0, "1/2"], [0, 2]])
    assert (growth_range(facts, family, 2)[0], vc_range(facts, family)[0]) == (3, 1)


def test_no_members_show_nothing():
    assert vc_range(*members("rays", "[]", []))[0] == -1


def test_large_numbers_are_exact():
    facts, family = members("rays", "[2^64, 2^64 + 1]", [[0, str(2**64 + k)] for k in range(3)])
    assert growth_range(facts, family, 2)[0] == 3


@pytest.mark.parametrize(
    ("family", "points", "listed", "reason"),
    [
        ("powerset(2)", "[1]", [], "arguments of other kinds"),
        ("short", "[-1]", [[0, 0, 1]], "outside the domain"),
        ("disks", "[0]", [[0, 0, 0, 1]], "should have 2 coordinates"),
        ("rays", "[0]", None, "in `members`: a value should be of type list"),
        ("rays", "[0]", [0], "should be of type list"),
        ("rays", "[0]", [[]], "no such branch"),
        ("rays", "[0]", [[False, 0]], "neither an integer nor a string"),
        ("rays", "[0]", [["1/2", 0]], "no such branch"),
        ("rays", "[0, 1]", [[1, 0]], "no such branch"),
        ("rays", "[0, 1]", [[-1, 0]], "no such branch"),
        ("rays", "[0]", [[0, 0, 1]], "wrong number of parameters"),
        ("rays", "[0]", [[0, 0.5]], "neither an integer nor a string"),
        ("rays", "[0]", [[0, "1/0"]], "is not a number"),
        ("short", "[0, 2]", [[0, 0, 0], [0, 2, 2], [0, 1, 1], [0, 0, 2]], "does not allow these parameters"),
        ("slow", "[1]", [[0, "1/2"], [0, 4]], "does not allow these parameters"),
        ("whole", "[1/4, 3/4]", [[0, "1/2"]], "does not allow these parameters"),
        ("tied", "[1]", [[0, 1]], "a membership cannot be decided"),
    ],
)
def test_members_are_rejected(family, points, listed, reason):
    with pytest.raises(Rejected, match=reason):
        members(family, points, listed)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"rule": "witness", "about": "growth(rays, 2)", "values": {}}, "does not apply to `growth`"),
        ({"rule": "shattered", "about": "vc(rays)", "points": "[0, 1]"}, "not known to be shattered"),
        (
            {"rule": "shattered", "about": "vc(intersections(rays, inf))", "points": "[0, 1]"},
            "not known to be shattered",
        ),
        (
            {"rule": "shattered", "about": "vc(system({1, 2}, {{1}, {2}, {}}))", "points": "[1, 2]"},
            "not known to be shattered",
        ),
        ({"rule": "shattered", "about": "vc(rays)"}, "`points` is missing"),
        ({"rule": "small_sets", "about": "B(4, 2)", "sizes": [0, 1, 2]}, "a set is too large"),
        ({"rule": "small_sets", "about": "B(4, 2)", "sizes": [-1]}, "a set is too large"),
        ({"rule": "small_sets", "about": "B(4, 2)", "sizes": []}, "there is none"),
        ({"rule": "small_sets", "about": "B(4, 2)", "sizes": ["1/2"]}, "should be an integer"),
        ({"rule": "witness", "about": "realizes(rays, [0], [1])", "values": {"t1": "0"}}, "does not do what it should"),
        ({"rule": "witness", "about": "realizes(rays, [0], [1])", "values": {}}, "no value is given for `t1`"),
        (
            {"rule": "witness", "about": "realizes(rays, [0], [1])", "values": {"t1": "inf"}},
            "should be one real number",
        ),
        (
            {"rule": "witness", "about": "hulls_meet([0], [1])", "values": {"w1": "0", "w2": "0"}},
            "does not do what it should",
        ),
    ],
)
def test_other_witnesses_are_rejected(fields, reason):
    with pytest.raises(Rejected, match=reason):
        checked("rays", "", step(**fields))


def test_a_repeated_size_counts_once():
    facts, _ = checked("rays", "", SmallSets("B(4, 2)", (0, 1, 1)))
    assert growth_range(facts, NotShattering(2), 4)[0] == 5


@pytest.mark.parametrize(
    ("claim", "values", "reason"),
    [
        ("exists x in reals(0, 1): x > 1", {"x": "2"}, "does not do what it should"),
        ("exists n in 1..inf: 2*n = 3", {"n": "3/2"}, "does not do what it should"),
        ("exists x in reals: x < x", {}, "no value is given for `x`"),
        ("forall x in reals: x^2 >= 0", {"x": "-1"}, "does not do what it should"),
        ("max(x in reals(0, 1): x)", {"x": "2"}, "the witness is not in range"),
        ("max(n in 1..inf where n < vc(rays): n)", {"n": "5"}, "not known to be in range"),
        ("least(n in 1..inf: n > 10^9)", {"n": "5"}, "does not meet the condition"),
        ("max(n in 1..inf: vc(rays)/n)", {"n": "1"}, "the value at the witness is not"),
    ],
)
def test_bindings_are_rejected(claim, values, reason):
    with pytest.raises(Rejected, match=reason):
        proof_of(claim).add(Witness(Binders(claim, 1), tuple(values.items())))


def test_a_witness_takes_no_bound():
    term = "max(x in reals(0, 1): x)"
    with pytest.raises(Rejected, match="needs no bound"):
        proof_of(term).add(Witness(Binders(term, 1, bound=5), (("x", "1"),)))
