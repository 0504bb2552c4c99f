"""`zero_sets`: each way in which it rejects, and its bound against the traces of lines on a small grid."""

from dataclasses import replace
from itertools import combinations, product

import pytest

from forging import checked, genuine, linear
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.cases.zero_sets import ZeroSets
from shatterproof.kernel.theories.growth.bounds import vc_range

LINES = "{ (x, y) : a*x + b*y = c } for a, b, c where a != 0 or b != 0"
DEFINED = "family L = {}\nlet F = unions(L, 2)"


def found(lines=LINES, bound=5):
    [step] = decode(genuine(f"{DEFINED.format(lines)}\nvc(F) <= {bound}")).steps
    assert isinstance(step, ZeroSets)
    return step


def test_two_lines_shatter_no_six_points():
    facts, family = checked("F", DEFINED.format(LINES), found())
    assert vc_range(facts, family)[1] == 5
    grid = list(product(range(3), repeat=2))
    slopes = [(a, b) for a, b in product(range(-3, 4), repeat=2) if a or b]
    lines = {frozenset(p for p in grid if a * p[0] + b * p[1] == c) for a, b in slopes for c in range(-13, 14)}
    members = {first | second for first in lines for second in lines}
    sizes = {n for n in (5, 6) for P in combinations(grid, n) if len({m.intersection(P) for m in members}) == 2**n}
    assert sizes == {5}


def test_a_factor_that_may_vanish_costs_a_point():
    unconstrained = LINES.partition(" where")[0]
    facts, family = checked("F", DEFINED.format(unconstrained), found(unconstrained, 6))
    assert vc_range(facts, family)[1] == 6


@pytest.mark.parametrize(
    ("lines", "changes", "reason"),
    [
        (LINES, {"about": "growth(F, 0)"}, "out of range"),
        (LINES, {"about": "growth(F, 5)"}, "too few points"),
        (LINES, {"factors": ()}, "each branch needs"),
        (LINES, {"factors": ((linear(t7=1),),)}, "not declared"),
        (LINES, {"factors": ((),)}, "clash|proof|hint"),
        (LINES, {"factors": ((linear(0),),)}, "clash|proof|hint"),
        (LINES.partition(" where")[0], {}, "clash|proof|hint"),
        (LINES.replace("y = c", "y <= c"), {}, "clash|proof|hint"),
        (LINES.replace("y = c", "y = c and x > 0"), {}, "clash|proof|hint"),
    ],
)
def test_rejections(lines, changes, reason):
    with pytest.raises(Rejected, match=reason):
        checked("F", DEFINED.format(lines), replace(found(), **changes))
