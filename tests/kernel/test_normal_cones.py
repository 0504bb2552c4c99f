"""`normal_cones`: each way in which it rejects, and its condition against members on real polygons."""

import math
import random
from dataclasses import replace
from itertools import combinations

import pytest
from flint import fmpq

from forging import checked, genuine, proof_of
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.cases.inequalities import Inequalities
from shatterproof.kernel.theories.cases.normal_cones import NormalCones, inner_normals
from shatterproof.search.normal_cones import _group_and_angle

TURNED = "{ (x, y) : a <= x + t*y <= b and c <= y - t*x <= d } for t, a, b, c, d"


def found():
    [step] = decode(genuine(f"family F = {TURNED}\nvc(F) < 8")).steps
    return step


def test_no_eight_points_are_shattered():
    assert isinstance(found(), NormalCones)
    checked("F", f"family F = {TURNED}", found())


@pytest.mark.parametrize(
    ("family", "changes", "reason"),
    [
        (TURNED, {"about": "growth(F, 2)"}, "out of range"),
        (TURNED, {"about": "growth(F, 7)"}, "no two are neighbours"),
        (TURNED, {"labellings": ((0, 1),)}, "no two are neighbours"),
        (TURNED, {"labellings": ((0, 7),)}, "no two are neighbours"),
        (TURNED, {"labellings": ((-1, 3),)}, "no two are neighbours"),
        (TURNED, {"labellings": ((),)}, "needs outside corners"),
        (TURNED, {"sides": ()}, "each branch needs"),
        (TURNED, {"sides": (((0, 0),),)}, "each side needs"),
        (TURNED, {"sides": (((-1, 0),) * 4,)}, "named by no side"),
        (TURNED, {"sides": (((0, 0),) * 4,)}, "do not keep this angle"),
        (TURNED, {"sides": (((0, 10),) * 4,)}, "not a multiple"),
        (TURNED.replace("y - t*x", "y - 2*t*x"), {}, "do not keep this angle"),
        (TURNED.replace("y - t*x", "y - t*x^2"), {}, "not a halfplane"),
        (TURNED.replace("y - t*x", "y - t*x + sin(x)"), {}, "not a halfplane"),
        (TURNED.replace("and", "or"), {}, "not a conjunction"),
        (TURNED.replace("(x, y)", "(x, y, z)"), {}, "for the plane"),
    ],
)
def test_rejected(family, changes, reason):
    with pytest.raises(Rejected, match=reason):
        checked("F", f"family F = {family}", replace(found(), **changes))


def test_the_proof_needs_its_labellings():
    with pytest.raises(Rejected):
        checked("F", f"family F = {TURNED}", replace(found(), labellings=found().labellings[:2]))


@pytest.mark.parametrize(
    ("family", "normals"),
    [
        (TURNED, [0, 90, 180, 270]),
        ("{ (x, y) : u*x + v*y >= a and (u - v)*x + (u + v)*y > b and u*y - v*x < c } for u, v, a, b, c", [0, 45, 270]),
    ],
)
def test_a_labelling_that_a_member_gives_meets_the_condition(family, normals):
    """And conversely. The cones end at half degrees, so trying a position in each quarter of a degree is exact."""
    space, chance = proof_of(f"family F = {family}\nF").evaluate()[0], random.Random(1)
    own = inner_normals(Inequalities(space, space.branches[0]))
    sides, outcomes = (tuple(_group_and_angle(own, normal) for normal in own),), set()
    for _ in range(12):
        angles = sorted(60 * i + chance.randrange(50) for i in range(6))
        corners = [(math.cos(math.radians(a)), math.sin(math.radians(a))) for a in angles]
        edges = [fmpq(a + b, 2) + 180 for a, b in zip([angles[-1] - 360, *angles], angles, strict=False)]
        missed = [{_lowest(corners, turn / 4 + 1 / 8 + angle) for angle in normals} for turn in range(1440)]
        for outside in (*combinations((0, 2, 4), 2), (0, 3), (0, 2, 4), (1, 3, 5)):
            statement = NormalCones("", sides, (outside,), None).statement(space, 6)
            holds = instance(statement.formula, dict(zip(statement.variables, edges, strict=True)))
            given = any(each.issuperset(outside) for each in missed)
            assert holds is given
            outcomes.add(given)
    assert True in outcomes


def _lowest(corners, degrees):
    """The corner that a side with this inner normal cuts off first."""
    a, b = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return min(range(len(corners)), key=lambda i: a * corners[i][0] + b * corners[i][1])
