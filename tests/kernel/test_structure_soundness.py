"""The rules on the parts of a member: steps made by hand, and their statements on points that are shattered."""

import random
from dataclasses import replace
from itertools import combinations, permutations, product

import pytest

from forging import forged, genuine, linear, proof_of, rejection
from shatterproof.clock import time_limit
from shatterproof.kernel.api import SHEAR, Pigeonhole, SortByAngle, SortByKey, instance, lone_symbol
from shatterproof.kernel.core.encoding import DEFAULT_ENCODING


def test_a_conjunction_that_occurs_many_times_is_opened_once():
    """Written out as a tree, the member would have 2^30 conjuncts."""
    member = "(x > a)"
    for k in range(30):
        member = f"twice({member}, x - a - {2 * k})"
    definitions = ["let twice(C, z) = (C and z > 1) and (C and z > 2)", f"family own = {{ x : {member} }} for a"]
    step, encoding = Pigeonhole(about="growth(own, 2)", capacities=(1,) * 61), replace(DEFAULT_ENCODING, flattened=0)
    with time_limit(60):
        assert "may be enough" in rejection(forged("vc(own) <= 1", step, definitions=definitions, encoding=encoding))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (SortByKey(about="growth(own, 2)", capacities=(), key=linear(t1=1)), "not declared"),
        (SortByAngle(about="growth(own, 2)", capacities=()), "for the plane"),
    ],
)
def test_the_fields_are_checked_even_if_there_are_no_parts(step, reason):
    assert reason in rejection(forged("vc(own) <= 1", step, definitions=["family own = { x : a > 0 } for a"]))


@pytest.mark.parametrize(
    ("claim", "rule"), [("vc(halfplanes) < 4", "cases"), ("vc(intersections(halfplanes, 2)) < 6", "sort_by_angle")]
)
def test_sorting_by_angle_is_for_more_than_one_side(claim, rule):
    assert [step["rule"] for step in genuine(claim)["steps"]] == [rule]


def steps_for(family, n):
    """Each of these would be accepted, if only its statements could be refuted."""
    for complemented in False, True:
        shape = {"about": "", "complemented": complemented, "capacities": ()}
        keyed = (SortByKey(**shape, key=linear(x1=1), first_inside=first) for first in (False, True))
        for step in *(Pigeonhole(**shape, outside=k) for k in range(1, n)), *keyed, SortByAngle(**shape):
            sizes = list(map(len, step.parts(family)))
            only_one = isinstance(step, SortByAngle) or getattr(step, "outside", 1) > 1
            for capacity in [1] if only_one else [0, 1]:
                if step.are_too_few(n, [capacity * size for size in sizes]):
                    yield replace(step, capacities=(capacity,) * sum(sizes))


def is_solved(excess, family, points, members):
    trial = excess.trial

    def values(tables, symbols, rows):
        pairs = zip(tables, rows, strict=True)
        return {lone_symbol(x): row[symbols.index(s)] for table, row in pairs for s, x in table.items()}

    for chosen in permutations(points, len(trial.points)):
        at_points = instance(excess.formula, values(trial.points, family.point, chosen) | {lone_symbol(SHEAR): 7})
        for rows in product(members, repeat=len(trial.members)) if at_points is not False else ():
            if instance(at_points, values(trial.members, family.branches[0].parameters, rows)) is True:
                return True
    return False


@pytest.mark.parametrize(
    ("member", "n"),
    [
        ("a*x + b*y + c > 0", 3),
        ("x >= a and y >= b and c > 0", 2),
        ("x >= a or y >= b or x + y <= c", 3),
        ("(x - a)*(x - a) + (y - b)*(y - b) <= c*c", 3),
        ("a*x*y + b*x + c*y + d >= 0", 4),
        ("a*x*x + b*x + c*y + d > 0 and a + 9 > 0", 4),
        ("a*y*y*y + b*y*y + c*y + d > 0", 4),
    ],
)
def test_points_that_are_shattered_solve_a_statement_of_every_step(member, n):
    """The formulas are also Python, which finds the points and the members with no help from the package."""
    rng, holds = random.Random(0), eval(f"lambda x, y, a, b, c, d: {member}")
    [family, _] = proof_of(f"family own = {{ (x, y) : {member} }} for a, b, c, d\nown").evaluate()
    parameters = [tuple(rng.randint(-6, 6) for _ in range(4)) for _ in range(600)]
    sets, checked = list(combinations(product(range(-2, 3), repeat=2), n)), 0
    for points in rng.sample(sets, 60):
        members = {tuple(holds(*p, *t) for p in points): t for t in parameters}
        if len(members) == 2**n and checked < 40:
            for step in steps_for(family, n):
                checked += 1
                assert any(is_solved(e, family, points, members.values()) for e in step.excesses(family, n)), step
    assert checked
