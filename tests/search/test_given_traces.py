"""Traces on small sets of points, against what can be listed by hand."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest

import shatterproof as sp
from shatterproof.search.realizability.oracle import RealizabilityOracle

POINTS = [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (2, 2)]
HALVES = [Fraction(n, 2) for n in range(-1, 6)]
SMALL = range(-6, 7)


def cuts(holds, members, points=POINTS):
    return {frozenset(p for p in points if holds(*p, *member)) for member in members}


LISTED = {
    "halfplanes": lambda: cuts(lambda x, y, a, b, c: a * x + b * y + c >= 0, product(SMALL, repeat=3)),
    "linear(2)": lambda: cuts(lambda x, y, a, b: a * x + b * y >= 0, product(SMALL, repeat=2)),
    "disks": lambda: cuts(
        lambda x, y, a, b, u, v: 3 * (x * x + y * y) + a * x + b * y <= 3 * (u * u + v * v) + a * u + b * v,
        ((a, b, *rim) for a, b in product(range(-30, 31), repeat=2) for rim in [*POINTS, (-1, -1)]),
    ),
    "rectangles": lambda: cuts(lambda x, y, a, b, c, d: a <= x <= b and c <= y <= d, product(range(3), repeat=4)),
    "squares": lambda: cuts(
        lambda x, y, a, b, s: a <= 2 * x <= a + s and b <= 2 * y <= b + s, product(SMALL, SMALL, range(9))
    ),
    "stumps(2)": lambda: cuts(lambda x, y, i, s, t: s * ((x, y)[i] - t) >= 0, product((0, 1), (-1, 1), HALVES)),
}


@pytest.mark.parametrize("family", LISTED)
def test_traces_are_those_of_listed_members(family):
    sp.assert_proved(f"trace({family}, P) = system(P, T)", P=POINTS, T=[set(cut) for cut in LISTED[family]()])


def test_unions_of_intervals_cut_out_at_most_so_many_runs():
    sp.assert_proved("size(trace(unions(intervals, 2), 1..6)) = 1 + binom(7, 2) + binom(7, 4)")


@pytest.mark.parametrize(
    ("family", "most"),
    [("rays", 39), ("stumps(1)", 78), ("intervals", 39 * 38 // 2)],
)
def test_no_more_patterns_than_needed(family, most):
    steps = sp.evaluate(f"size(trace({family}, list(i in 1..40: i^2 / 7)))").certificate["steps"]
    assert len(steps[1]["patterns"]) <= most


@pytest.mark.parametrize("seed", range(3))
def test_boxes_on_points_with_ties(seed):
    rng = random.Random(seed)
    points = [(rng.randrange(6), rng.randrange(6)) for _ in range(14)]
    rectangles = cuts(lambda x, y, a, b, c, d: a <= x <= b and c <= y <= d, product(range(6), repeat=4), points)
    corners = product(range(-12, 12), range(-12, 12), range(14))
    squares = cuts(lambda x, y, a, b, s: a <= 2 * x <= a + s and b <= 2 * y <= b + s, corners, points)
    claim = f"size(trace(rectangles, P)) = {len(rectangles)} and size(trace(squares, P)) = {len(squares)}"
    sp.assert_proved(claim, P=points)


def test_a_smallest_net_is_not_approached_point_by_point():
    steps = sp.assert_proved("list(i in [1]: min_net(intervals, 1..30, 1/3)) = [3]").certificate["steps"]
    assert len(steps) <= 6


def test_threshold_functions():
    sp.assert_proved("list(d in 1..4: size(trace(halfspaces(d), grid(2, d)))) = [4, 14, 104, 1882]")


def test_points_in_general_position_have_covers_count():
    rng = random.Random(1)
    points = [(rng.randrange(10**9), Fraction(rng.randrange(10**9), 7)) for _ in range(12)]
    sp.assert_proved("general(P) and size(trace(halfplanes, P)) = 2 * sauer(11, 2)", P=points)


@pytest.mark.parametrize(
    "claim",
    [
        "size(trace(halfplanes, [])) = 1",
        "size(trace(halfplanes, [(1, 1), (1, 1)])) = 2",
        "size(trace(parities(3), grid(2, 3))) = 8",
        "size(trace(halfplanes, [(0, 0), (1e400, 0), (1, 1e-400), (2, 0)])) = 12",
        "family none = { x : x >= a } for a where a^2 < 0\nsize(trace(none, [1, 2])) = 0",
        "family dots = { x : x = a } for a\nsize(trace(dots, [1/3, 1, 2])) = 4",
        "family most = { x : count(i in 1..3: x >= a[i]) >= 2 } for a[3]\nsize(trace(most, 1..4)) = 5",
        "shatters(disks, [(0, 0), (1, 0), (1/2, sqrt(3)/2)])",
        "not shatters(disks, grid(7, 2))",
        "shatters(polynomials(24), 1..25) and not shatters(polynomials(5), 1..25)",
        "shatters(triangles, [(0, 0), (2, 0), (3, 2), (1, 3)])",
        "realizes(small_balls(2, 1), [(0, 0), (2, 0)], [(1, 1.01)])",
        "not realizes(small_balls(2, 1), [(0, 0), (2, 0)], [(1, 1)])",
        "not realizes(small_balls(2, 1), [(0, 0), (2.001, 0)], [])",
        "realizes(unit_disks, [(0, 0), (2, 0)], [(1, 2)])",
        "not realizes(unit_disks, [(0, 0)], [(1/2, 0), (-1/2, 1/2), (-1/2, -1/2)])",
        "not realizes(ellipses, [(0, 0), (2, 0)], [(1, 0)])",
        "not realizes(ellipses, [(0, 0), (4, 0), (0, 4)], [(1, 1)])",
        "realizes(disks, [(0, 0), (sqrt(2), pi)], [(5, 0), (0, -1)])",
        "size(trace(intervals, [0, sqrt(2), pi, e])) = 11",
        "size(trace(rectangles, [(0, 0), (sqrt(2), 0), (0, pi), (1, 1)])) = 13",
        "family F = { x where x > 0 : a*ln(x) + b >= x } for a, b\nsize(trace(F, 1..5)) = 16",
    ],
)
def test_awkward_cases(claim):
    sp.assert_proved(claim, timeout=20)


HEXAGON = "[(2, 0), (1, sqrt(3)), (-1, sqrt(3)), (-2, 0), (-1, -sqrt(3)), (1, -sqrt(3))]"
PENTAGON = """[(4, 0), (sqrt(5) - 1, sqrt(10 + 2*sqrt(5))), (-sqrt(5) - 1, sqrt(10 - 2*sqrt(5))),
    (-sqrt(5) - 1, -sqrt(10 - 2*sqrt(5))), (sqrt(5) - 1, -sqrt(10 + 2*sqrt(5)))]"""


@pytest.mark.parametrize(("family", "polygon"), [("halfplanes", HEXAGON), ("halfplanes", PENTAGON), ("disks", HEXAGON)])
def test_the_diagonals_of_a_regular_polygon_cross(family, polygon):
    sp.assert_refuted(f"let P = {polygon}\nrealizes({family}, [P[1], P[3]], [P[2], P[4], P[5]])", timeout=20)


def test_a_regular_hexagon_is_cut_into_arcs():
    sp.assert_proved(f"let P = {HEXAGON}\nsize(trace(halfplanes, P)) = 32 and not shatters(disks, P)", timeout=20)


def test_many_points_are_fitted_or_refuted_by_a_few():
    rng = random.Random(2)
    points = {(rng.randrange(-999, 999), rng.randrange(-999, 999)) for _ in range(3000)} - {(0, 0)}
    inside = sorted(p for p in points if p[0] ** 2 + p[1] ** 2 <= 500**2)
    outside = sorted(points.difference(inside))
    sp.assert_proved("realizes(disks, A, C)", A=inside, C=outside)
    [step] = sp.assert_refuted("realizes(disks, A, C)", A=inside, C=[*outside, (0, 0)]).certificate["steps"]
    assert step["rule"] == "signs"
    assert step["about"].count("(") <= 1 + 5


def test_a_rerun_gives_the_same_certificate():
    first, second = (sp.check("size(trace(disks, P)) > 1", P=POINTS).certificate for _ in range(2))
    assert first == second


@pytest.mark.parametrize("seed", range(3))
def test_nets_and_samples_count_repeats(seed):
    rng = random.Random(seed)
    points, sample = rng.choices(range(6), k=9), rng.choices(range(7), k=3)
    members = [range(a, b) for a in range(8) for b in range(a, 8)]

    def share(member, listed):
        return Fraction(sum(p in member for p in listed), len(listed))

    def is_net(net):
        return all(any(p in m for p in net) for m in members if share(m, points) >= Fraction(1, 3))

    sp.assert_proved(
        "sample_error(N, intervals, P) = gap and min_net(intervals, P, 1/3) = fewest"
        f" and {'' if is_net(sample) else 'not'} is_net(N, intervals, P, 1/3)",
        N=sample,
        P=points,
        gap=max(abs(share(m, points) - share(m, sample)) for m in members),
        fewest=next(k for k in range(7) if any(map(is_net, combinations(set(points), k)))),
    )


@pytest.mark.parametrize(
    ("curved", "linear"),
    [
        ("(x - a)^2 + (y - b)^2 <= c^2", "x^2 + y^2 + a*x + b*y + c <= 0"),
        ("c*(x - a)^2 + d*(y - b)^2 <= 1", "x^2 + d*y^2 + a*x + b*y + c <= 0"),
        ("(x - a)^2/c^2 + (y - b)^2/d^2 <= 1", "x^2 + d*y^2 + a*x + b*y + c <= 0"),
    ],
)
def test_how_the_parameters_enter_makes_no_difference(curved, linear):
    thin = [(-2.69, -3.55), (-0.27, -3.4), (4.28, -3.12), (0.95, 3.67), (2.09, 3.01), (4.88, 0.52)]
    sp.assert_proved(
        f"family F = {{ (x, y) : {curved} }} for a, b, c, d where c > 0 and d > 0\n"
        f"family G = {{ (x, y) : {linear} }} for a, b, c, d where d > 0\n"
        "trace(F, P) = trace(G, P)",
        P=thin,
    )


def test_three_halfplanes_cut_out_what_no_triangle_does():
    inside = [(-3.75, 4.17), (-2.18, -1.06), (-2.13, 2.72), (0.53, -3.96)]
    outside = [(-3.51, 2.55), (-3.07, 3.96), (-1.57, 1.6)]
    sp.assert_proved("realizes(polygons(3), A, C) and not realizes(triangles, A, C)", A=inside, C=outside)


@pytest.mark.parametrize(
    "claim",
    [
        "vc(trace(intervals, 1..30)) = 2",
        "realizes(disks, list(i in 1..99: (i, i mod 7)), list(i in 1..99: (-i, i mod 5)))",
    ],
)
def test_a_step_names_a_large_value_and_does_not_write_it_out(claim):
    assert max(len(step["about"]) for step in sp.assert_proved(claim).certificate["steps"]) < 200


def test_triangles_on_a_parabola_need_no_smt(monkeypatch):
    """Three halfplanes cut out every other point of seven, but their normals all point upwards."""
    monkeypatch.delattr(RealizabilityOracle, "_refute")
    sp.assert_proved("size(trace(triangles, list(i in 0..6: (i, i^2)))) = 127")


def test_linear_programs_find_nearly_all_triangles(monkeypatch):
    asked, descend = set(), RealizabilityOracle.descend

    def recorded(oracle, positions, masks, rounds):
        asked.update(masks)
        return descend(oracle, positions, masks, rounds)

    monkeypatch.setattr(RealizabilityOracle, "descend", recorded)
    sp.assert_proved("shatters(triangles, [(5, 0), (3, 4), (0, 5), (-4, 3), (-4, -3), (3, -4)])")
    assert len(asked) < 5
