"""Lower bounds that are read off a family's formula, tidy witnesses, and the bounds that an `unknown` gives."""

from itertools import product

import pytest

from lower_bench import finished, prover_for
from settling import settle
from shatterproof.kernel.api import VcDimension, coordinates, exponent_range, point_of, ratio, vc_range
from shatterproof.run.tasks import as_explanation
from shatterproof.search.lower_bounds.bounds import prove_alternation, prove_by_formula
from shatterproof.search.lower_bounds.formulas import shatter
from shatterproof.search.lower_bounds.lattice import tidy_witness
from shatterproof.search.lower_bounds.orders import shatter_by_orders
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.reasons import reason

FAMILIES = """
family corners(d) = { x[d] : forall i in 1..d: x[i] >= low[i] } for low[d]
family about(d) = { p[d] : forall j in 1..d: abs(p[j] - m[j]) < r[j] } for m[d], r[d] where forall j in 1..d: r[j] > 0
family inner(d) = { p[d] where forall j in 1..d: 0 <= p[j] <= 1 : forall j in 1..d: m[j] <= p[j] <= m[j] + w[j] }
    for m[d], w[d]
family spans(k) = { z : exists j in 1..k: s[j] < z and z < s[j] + w[j] } for s[k], w[k]
family hexagons = { (x, y) : x1 <= x <= x2 and y1 <= y <= y2 and p <= 2*x + 3*y <= q } for x1, x2, y1, y2, p, q
family annuli = { (x, y) : a^2 <= x^2 + y^2 <= b^2 } for a, b
family bands = { (u, v) : a^3 <= u*v <= b^3 } for a, b
"""


@pytest.mark.parametrize(
    ("family", "n"),
    {
        **{"boxes(20)": 40, "corners(9)": 9, "about(5)": 10, "inner(5)": 10, "spans(6)": 12, "hexagons": 6},
        **{"complements(boxes(5))": 10, "unions(rectangles, 3)": 12, "unions(disks, 3)": 9, "halfspaces(30)": 31},
        **{"balls(6)": 7, "linear(8)": 8, "polynomials(7)": 8},
    }.items(),
)
def test_a_formula_is_found(family, n):
    prover, space = prover_for(family, FAMILIES)
    with prover.proof.in_force():
        prove_by_formula(prover, space)
    assert vc_range(prover.facts, space)[0] == n


@pytest.mark.parametrize(("n", "found"), [(3, True), (7, True), (11, False)])
def test_a_formula_may_use_fewer_points(n, found):
    prover, space = prover_for("boxes(5)")
    with prover.proof.in_force():
        assert shatter(prover, space, n) == found
    assert vc_range(prover.facts, space)[0] == (n if found else -1)


@pytest.mark.parametrize(("d", "found"), [(10, True), (2, False)])
def test_orders_are_found_for_thresholds(d, found):
    prover, space = prover_for(f"stumps({d})")
    with prover.proof.in_force():
        assert shatter_by_orders(prover, space, 6) == found
    assert vc_range(prover.facts, space)[0] == (6 if found else -1)


@pytest.mark.parametrize("family", ["annuli", "bands", "dual(halfplanes)"])
def test_a_curve_is_fitted_to_the_formula(family):
    prover, space = prover_for(family, FAMILIES)
    assert finished(prover, prove_alternation(prover, space, 2, False))
    assert exponent_range(prover.facts, space)[0] == 2


@pytest.mark.parametrize(("family", "n"), [("intervals", 2), ("halfplanes", 3), ("disks", 3), ("squares", 3)])
def test_a_small_witness_is_whole_symmetric_and_clear(family, n):
    space = prover_for(family)[1]
    points, members = tidy_witness(space, n)
    rows = {coordinates(point) for point in points}
    assert rows == {(-x, *rest) for x, *rest in rows}
    for mask, member in members.items():
        assert all(type(t) is int and abs(t) < 10 for t in member.parameters)
        for index, point in enumerate(points):
            for shift in product((ratio(-1, 4), 0, ratio(1, 4)), repeat=space.dimension):
                near = point_of([x + dx for x, dx in zip(coordinates(point), shift, strict=True)])
                assert space.at(space.branches[0].member, near, member.parameters) == bool(mask >> index & 1)


def test_members_from_floats_are_made_short():
    [step] = settle("vc(triangles) >= 4").certificate["steps"]
    assert max(len(str(t)) for member in step["members"] for t in member) <= len("-15/2")


def test_a_formula_is_explained_in_the_names_of_the_family():
    text = " ".join(as_explanation(False, False, settle(FAMILIES + "vc(hexagons) >= 6").rendered).split())
    assert "For labels z1, ..., z6, each 0 or 1, take the member with x1 = " in text


def test_a_goal_that_is_settled_is_not_called_open():
    prover, space = prover_for("boxes(3)")
    goal = VcDimension(space)
    prover.open_goals.by_goal[goal] = OpenGoal(goal, exact=True)
    finished(
        prover, prover.settle(lambda: prover.ask(lambda _: prover.facts.number(goal, *vc_range(prover.facts, space))))
    )
    assert vc_range(prover.facts, space) == (6, 6)
    assert "<=" not in reason(prover)
