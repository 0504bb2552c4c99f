"""Upper bounds for families with equations, integers, inner quantifiers or products of sides; and their near misses."""

import pytest

import shatterproof as sp

HALFPLANE = "a*x + b*y + c >= 0 } for a, b, c"
SEGMENT = "x = (1 - t)*a + t*c and y = (1 - t)*b + t*d } for a, b, c, d"


@pytest.mark.parametrize(
    ("family", "dimension"),
    [
        (f"{{ (x, y) where y = 2*x + 1 : {HALFPLANE}", 2),
        ("{ (x, y, z) where x = y and y = z : a*x + b*y + c*z >= d } for a, b, c, d", 2),
        ("{ n in 1..inf : a <= n <= a + 1/2 } for a", 1),
        ("{ n in 1..inf : a <= n <= a + 1 } for a", 2),
        ("{ x : k <= x < k + 1 } for k in 0..inf", 1),
        (f"{{ (x, y) : exists t in reals(0, 1): {SEGMENT}", 2),
        ("{ (x, y) : (x - a)^2 + (y - b)^2 = r } for a, b, r", 3),
    ],
)
def test_exact_values(family, dimension):
    assert sp.check(f"family F = {family}\nvc(F) = {dimension}", theorems=False).verdict == "proved"


@pytest.mark.parametrize(
    ("family", "bound"),
    [
        ("{ (x, y) where x^2 + y^2 = 1 : a*x^2 + b*x*y + c*y^2 + d*x + f*y + g >= 0 } for a, b, c, d, f, g", 5),
        ("{ (x, y) : r <= (x - a)^2 + (y - b)^2 <= s } for a, b, r, s", 8),
        ("{ (x, y) : r < 2*(x - a)^2 + 2*(y - b)^2 and (x - a)^2 + (y - b)^2 < s } for a, b, r, s", 8),
        ("{ (x, y) : a*x + b >= 0 iff c*y + d > 0 } for a, b, c, d", 4),
        ("{ x : abs(x) = b or x != b } for b", 1),
    ],
)
def test_upper_bounds(family, bound):
    assert sp.check(f"family F = {family}\nvc(F) <= {bound}", theorems=False).verdict == "proved"


def test_covers_bound_serves_for_a_part():
    assert sp.check("vc(intersections(disks, halfplanes)) <= 18").verdict == "proved"
