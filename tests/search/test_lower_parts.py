"""The parts of the search for lower bounds that others use too, and floats against the kernel."""

import numpy as np
import pytest

from lower_bench import prover_for
from shatterproof.kernel.api import cut_out, inequality, ratio, substitute, variable
from shatterproof.numerics.floats import FloatEnv
from shatterproof.search.bitmasks import labels_of, masks_of
from shatterproof.search.lower_bounds.float_model import FloatModel
from shatterproof.search.lower_bounds.member_search import find_members
from shatterproof.search.lower_bounds.rational_points import on_equations
from shatterproof.search.lower_bounds.rounding import exact
from shatterproof.search.prover import finish
from shatterproof.search.substitution import interpolating, solve

A, B, U, V = map(variable, "abuv")
a, b, u, v = (symbol.term for symbol in (A, B, U, V))
SQUARE = [(0, 0), (1, 1), (0, 1), (1, 0)]


def family(text, definitions=""):
    return prover_for(text, definitions)[1]


def test_a_lift_is_inverted_for_any_polynomials():
    disks, points, values = family("disks"), [(0, 0), (2, 1), (-1, 3)], [u * v, u * u - 1, 7]
    parameters = interpolating(disks, points, values)
    branch, h = inequality(disks)
    for point, value in zip(points, values, strict=True):
        assert substitute(h, dict(zip(disks.point + branch.parameters, [*point, *parameters], strict=True))) == value


def test_solving():
    assert solve([a * b - u], [A, B]) == [1, u]
    assert solve([a * a + a - u * u - u, a * a + 2 * a - u * u - 2 * u], [A]) == [u]
    assert solve([a * a - u], [A]) is None
    assert solve([a - u, a - v], [A]) is None


def test_rounding_stays_on_a_circle():
    x, y = on_equations([a * a + b * b - 1], {A: ratio(7, 10), B: ratio(-7, 10)})
    assert x * x + y * y == 1
    assert abs(x - ratio(7, 10)) < ratio(1, 20) > abs(y + ratio(7, 10))
    assert on_equations([a * a - 2], {A: ratio(7, 5)}) is None


def test_members_on_given_points():
    disks = family("disks")
    members = finish(find_members(disks, SQUARE, range(16), rounds=2))
    assert set(range(16)) - set(members) == {0b0011, 0b1100}
    assert all(cut_out(disks, disks.branches[0], SQUARE, [member]) == [mask] for mask, (_, member) in members.items())


def test_members_on_a_tight_configuration():
    points = [(89, -21), (62, 79), (-52, 82), (-87, 16), (-75, -36), (-19, -76), (82, -44)]
    assert len(finish(find_members(family("rotated_squares"), points, range(128)))) == 128


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("points", [[], [(10**400, 0), (0, 10**400)], [(0, 0), (ratio(1, 10**400), 0)]])
def test_extreme_points_do_no_harm(points):
    assert 0 in finish(find_members(family("unit_disks"), points, range(2 ** len(points)), rounds=2))


@pytest.mark.parametrize("text", ["symdiffs(disks, squares)", "complements(rotated_squares)", "odd"])
def test_floats_agree_with_the_kernel_on_a_lattice(text):
    odd = "family odd = { (x, y) : count(k in 1..3: abs(x - a) = k*y) >= 2 or (x*b) mod 2 < 1 } for a, b"
    space, random = family(text, odd), np.random.default_rng(0)
    points, members = random.integers(-2, 3, (12, 2)), random.integers(-4, 5, (40, space.arity)) / 2
    labels, _ = FloatModel(space).traces(0, points * 1.0, members)
    exactly = [list(map(exact, member)) for member in members.tolist()]
    masks = cut_out(space, space.branches[0], list(map(tuple, points.tolist())), exactly)
    assert masks_of(labels) == masks
    assert (labels_of(masks, 12) == labels).all()


def test_derivatives_match_differences():
    curve = family("f", "family f = { x : sin(a*x)^2 + exp(a) / (1 + a^2) + sqrt(2 + a^2) > ln(3 + a^2) * x } for a")
    branch, [x] = curve.branches[0], curve.point
    [t] = branch.parameters
    for polynomial in FloatModel(curve).branch(0).member.polynomials:
        low, middle, high = (FloatEnv({x: 0.7, t: 0.3 + gap}, [t]).term(polynomial) for gap in (-1e-6, 0, 1e-6))
        assert middle[1][t] == pytest.approx((high[0] - low[0]) / 2e-6, rel=1e-5)
