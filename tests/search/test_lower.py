"""Lower bounds, as the kernel accepts them."""

import json

import pytest

from lower_bench import finished, prover_for
from shatterproof.kernel.api import INF, growth_range, sauer_sum, vc_range
from shatterproof.search.lower_bounds.bounds import prove_alternation, prove_traces
from shatterproof.search.prover import limited

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

FAMILIES = """
family pole = { (x, y, z) : x = 0 and y = 0 and a <= z <= b } for a, b
family two = { x where x^2 = 1 : x >= a } for a
family nothing = { x : x >= a } for a where a^2 < 0
family fixed = { x : x >= 3 } for k in 1..2
family up = { x[3] : x[i] >= t } for i in 1..3, t
family even = { x : a^2*x + b >= 0 } for a, b
family redundant = { x : x >= a*b*c*d } for a, b, c, d
family open_disks = { (x, y) : (x - a)^2 + (y - b)^2 < r^2 } for a, b, r where r > 0
family diamonds = { (x, y) : abs(x - a) + abs(y - b) <= r } for a, b, r
family lines = { (x, y) : a*x + b*y + c = 0 } for a, b, c where a^2 + b^2 > 0
family circles = { (x, y) : (x - a)^2 + (y - b)^2 = r } for a, b, r
family cubics = { (x, y) : y = a*x^3 + b*x^2 + c*x + d } for a, b, c, d
family double_roots = { x : (x - a)^2 * (x - b)^2 <= 0 } for a, b
family arcs = { (x, y) where x^2 + y^2 = 1 : a*x + b*y >= c } for a, b, c
family two_arcs = { (x, y) where x^2 + y^2 = 1 : a*x + b*y >= c or d*x + f*y >= g } for a, b, c, d, f, g
family strips = { (x, y) : c <= a*x + b*y <= c + 1 } for a, b, c where a^2 + b^2 = 1
family far = { (x, y) where x > 1000 and y < -500 : (x - a)^2 + (y - b)^2 <= 1/100 } for a, b
family narrow = { x : 777 + a <= x <= 777 + b } for a, b where 0 <= a <= 1/1000 and 0 <= b <= 1/1000
family multiples = { x in 1..inf : x mod m = 0 } for m in 1..inf
family whole_boxes = { (x in 0..inf, y in 0..inf) : a <= x <= b and c <= y <= d } for a in 0..inf, b in 0..inf, c, d
family exponentials = { (x, y) : y >= a*exp(b*x) + c } for a, b, c
family waves = { x : sin(pi*w*x) > 0 } for w
family caps = { (x, y, z) where x^2 + y^2 + z^2 = 49 and z > 0 : a*x + b*y + c*z >= d } for a, b, c, d
family thirds = { x where 9*x^2 = 1 or 7*x = 1 : a <= x <= b } for a, b
family floors = { x : floor(a*x + b) mod 3 = 0 } for a, b
family stretched = { (x, y) : 10^9*a <= x <= 10^9*b and c <= 10^9*y <= d } for a, b, c, d
    where forall t in [a, b, c, d]: 0 <= t <= 1
family vote = { (x, y) : count(i in 1..3: a[i]*x + b[i]*y >= c[i]) >= 2 } for a[3], b[3], c[3]
"""


def run(family, n, count=None, slices=200):
    prover, space = prover_for(family, FAMILIES)
    return finished(prover, limited(prove_traces(prover, space, n, count or 2**n), slices)), prover, space


def steps(prover):
    return [accepted.step for accepted in prover.proof.steps.values()]


SHATTERED = {
    **{"rays": 1, "disks": 3, "unit_disks": 3, "rectangles": 4, "squares": 3, "boxes(3)": 6, "cubes(3)": 5},
    **{"triangles": 7, "polygons(4)": 9, "rings": 7, "rotated_rectangles": 7, "ellipses": 5, "slabs": 5, "sine": 8},
    **{"signed(disks)": 4, "stumps(3)": 4, "dual(disks)": 3, "dual(stumps(2))": 2, "small_balls(2, 1/1000)": 3},
    **{"intersections(rectangles, inf)": 4, "unions(intervals, 10)": 20, "convex_sets": 30},
    **{"pole": 2, "two": 1, "fixed": 0, "up": 3, "even": 1, "redundant": 1, "open_disks": 3, "diamonds": 3},
    **{"lines": 2, "circles": 3, "cubics": 4, "double_roots": 2, "arcs": 3, "two_arcs": 5, "strips": 4, "far": 3},
    **{"narrow": 2, "multiples": 3, "whole_boxes": 4, "exponentials": 3, "waves": 5, "vote": 7},
    **{"caps": 4, "thirds": 2, "floors": 6, "stretched": 4},
}


@pytest.mark.parametrize(("family", "n"), SHATTERED.items())
def test_shattered(family, n):
    done, prover, space = run(family, n)
    assert done
    assert vc_range(prover.facts, space)[0] >= n


def test_rotated_squares_shatter_seven_points():
    assert run("rotated_squares", 7, slices=1000)[0]


@pytest.mark.parametrize(
    ("family", "n", "rule"),
    [("halfspaces(20)", 21, "formula"), ("balls(20)", 21, "formula"), ("polynomials(12)", 13, "interpolate")],
)
def test_one_inequality_is_interpolated(family, n, rule):
    done, prover, _ = run(family, n, slices=1)
    assert done
    assert [step.rule for step in steps(prover)] == [rule]


@pytest.mark.parametrize(
    ("family", "n", "count"),
    [
        ("rectangles", 6, 49),
        ("halfplanes", 4, 14),
        ("two", 3, 3),
        ("unit_disks", 10, 85),
        ("disks", 9, sauer_sum(9, 3)),
        ("disks", 20, sauer_sum(20, 3)),
        ("halfspaces(3)", 12, 2 * sauer_sum(11, 3)),
    ],
)
def test_growth(family, n, count):
    done, prover, space = run(family, n, count)
    assert done
    assert growth_range(prover.facts, space, n)[0] >= count


def test_the_best_count_is_kept_when_more_is_asked_for():
    done, prover, space = run("halfplanes", 5, 23, slices=4)
    assert not done
    assert growth_range(prover.facts, space, 5)[0] == 22


@pytest.mark.parametrize(("family", "n"), [("rays", 2), ("nothing", 0), ("nothing", 1), ("two", 3), ("fixed", 1)])
def test_an_impossible_request_keeps_yielding(family, n):
    done, prover, _ = run(family, n, slices=3)
    assert not done
    assert not steps(prover)


@pytest.mark.parametrize(("n", "count"), [(2, 5), (40, 2**40)])
def test_a_hopeless_request_ends(n, count):
    assert run("rectangles", n, count)[0] is False


def test_reruns_agree():
    assert steps(run("cubes(3)", 5)[1]) == steps(run("cubes(3)", 5)[1])


@pytest.mark.parametrize(("family", "n"), [("rectangles", 4), ("triangles", 7), ("slabs", 5)])
def test_points_are_small_and_whole(family, n):
    [step] = steps(run(family, n)[1])
    points = json.loads(step.about.partition(", ")[2][:-1].replace("(", "[").replace(")", "]"))
    assert all(type(x) is int and abs(x) <= 12 for point in points for x in point)


@pytest.mark.parametrize(
    ("family", "cuts", "both"),
    [
        *[("rays", 1, False), ("intervals", 2, False), ("unions(intervals, 3)", 6, False), ("disks", 3, False)],
        *[("small_balls(1, 1)", 2, False), ("small_balls(1, 1/100)", 2, False), ("rectangles", 2, False)],
        *[("polygons(3)", 6, False), ("pole", 2, False), ("redundant", 1, False), ("fixed", 0, False)],
        ("balls(3)", 4, False),
        *[("polynomials(4)", 4, True), ("halfplanes", 2, True), ("halfspaces(3)", 3, True), ("signed(rays)", 1, True)],
    ],
)
def test_flips(family, cuts, both):
    prover, space = prover_for(family, FAMILIES)
    assert finished(prover, prove_alternation(prover, space, cuts, both))
    assert growth_range(prover.facts, space, 50)[0] == (2 * sauer_sum(49, cuts) if both else sauer_sum(50, cuts))


@pytest.mark.parametrize("closure", ["convex_sets", "unions(intervals, inf)", "unions(disks, inf)"])
def test_two_cuts_make_a_closure_shatter_everything(closure):
    prover, space = prover_for(closure)
    assert finished(prover, prove_alternation(prover, space, 2, False))
    assert vc_range(prover.facts, space)[0] == INF


@pytest.mark.parametrize(
    ("family", "cuts", "both"),
    [("rays", 1, True), ("intervals", 3, False), ("disks", 3, True), ("nothing", 0, False), ("sine", 1, False)],
)
def test_flips_give_up(family, cuts, both):
    prover, space = prover_for(family, FAMILIES)
    assert finished(prover, limited(prove_alternation(prover, space, cuts, both), 10)) is False
