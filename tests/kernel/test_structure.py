"""The rules `pigeonhole`, `sort` and `sort_by_angle`: what they must reject, and their bounds against sampling."""

import random
from dataclasses import replace
from itertools import combinations, product

import pytest

from forging import forged, genuine, linear, proof_of, rejection, verified
from shatterproof.kernel.api import (
    SHEAR,
    Argument,
    Pigeonhole,
    Rejected,
    SortByAngle,
    SortByKey,
    instance,
    lone_symbol,
    vc_range,
)
from shatterproof.search.prover import Prover, finish
from shatterproof.search.structure import unshattered
from shatterproof.search.structure.arguments import argued
from shatterproof.search.structure.plans import Plan

X = linear(x1=1)


def prepared(text):
    proof = proof_of(text)
    return Prover(proof, lambda *_: (), False, {}), proof.evaluate()[0]


def bound(text, n=10_000):
    prover, family = prepared(text)
    return vc_range(prover.facts, family)[1] if finish(unshattered(prover, family, n)) else None


def found(text):
    prover, family = prepared(text)
    assert finish(unshattered(prover, family, 100))
    [accepted] = prover.proof.steps.values()
    return accepted.step


def refusal(text, n, step):
    """Of the step, about n points of the family."""
    prover, family = prepared(text)
    with pytest.raises(Rejected) as raised:
        prover.proof.add(replace(step, about=prover.name.call("growth", family, n)))
    return str(raised.value)


def family(points, member, parameters):
    return f"family own = {{ {points} : {member} }} for {parameters}\nown"


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("boxes(30)", 60),
        ("complements(boxes(3))", 6),
        ("stumps(10)", 6),
        ("unions(intervals, 20)", 40),
        ("unions(intervals, rays)", 3),
        ("signed(intervals)", 3),
        ("polynomials(3)", 4),
        ("triangles", 7),
        ("polygons(10)", 21),
        ("unions(halfplanes, 2)", 5),
        (family("z", "abs(z - c)/w < 1", "c, w where w > 0"), 2),
        (family("z", "w*z + b > 0", "w, b where w > 0"), 1),
        (family("z", "z >= a or z <= b", "a, b"), 2),
        (family("z", "a <= sin(z) <= b", "a, b"), 2),
        (family("(u, v)", "a^2 <= u^2 + v^2 <= b^2", "a, b"), 2),
        (family("(u, v)", "(u - a)^2 <= w^2 and not (v - b)^2 > h^2", "a, b, w, h"), 4),
        (family("z where z > 0", "a <= ln(z) <= b", "a, b"), 2),
        ("disks", None),
        ("unions(rectangles, 2)", None),
        (family("(x, y)", "(a*x + b*y + c)*(p*x + q*y + r) >= 0", "a, b, c, p, q, r"), None),
    ],
)
def test_the_bound_is_read_off_the_formula(text, most):
    assert bound(text) == most


def test_a_loose_bound_is_not_offered_for_fewer_points():
    assert (bound("squares", 4), bound("squares", 5)) == (None, 4)


def test_parts_that_differ_only_in_their_variables_share_an_argument():
    assert len(found("boxes(30)").arguments) <= 4


@pytest.mark.parametrize("claim", ["vc(rectangles) <= 4", "vc(intervals) <= 2", "vc(triangles) <= 7"])
def test_a_stored_step_verifies_and_needs_its_arguments(claim):
    certificate = genuine(claim)
    assert not verified(certificate).rests_on
    certificate["steps"][0]["arguments"].pop()
    assert "needs an argument" in rejection(certificate)


@pytest.mark.parametrize(
    ("text", "n"), [("boxes(3)", 6), ("stumps(10)", 6), ("unions(intervals, 3)", 6), ("polygons(3)", 7)]
)
def test_as_many_demands_as_the_parts_can_meet_prove_nothing(text, n):
    assert "may be enough" in refusal(text, n, found(text))


def test_every_branch_counts():
    text = "either(rays, complements(rays))"
    assert "needs a capacity" in refusal(text, 2, found("rays"))
    assert "may be enough" in refusal(text, 2, Pigeonhole(about="", capacities=(1, 1)))


@pytest.mark.parametrize(
    ("text", "n", "step", "reason"),
    [
        ("rectangles", 4, Pigeonhole(about="", capacities=(1, 1, 1, -1)), "capacity is out of range"),
        ("rays", 1, SortByKey(about="", capacities=(0,), key=X), "points is out of range"),
        ("rays", 3, Pigeonhole(about="", capacities=(1,), outside=3), "both sides"),
        ("intervals", 4, Pigeonhole(about="", capacities=(2,), outside=2), "must be nested"),
        ("rays", 2, SortByKey(about="", capacities=(0,), key=linear(t1=1)), "not declared"),
        ("halfspaces(3)", 4, SortByAngle(about="", capacities=(1,)), "for the plane"),
        ("triangles", 6, SortByAngle(about="", capacities=(1, 1, 0)), "one demand to a part"),
        ("convex_sets", 4, SortByAngle(about="", capacities=(1,)), "other kinds"),
    ],
)
def test_a_step_out_of_shape_is_rejected(text, n, step, reason):
    assert reason in refusal(text, n, step)


ONE_RUN = SortByKey(about="", complemented=True, capacities=(1,), key=X)
NESTED = Pigeonhole(about="", capacities=(1,))


@pytest.mark.parametrize(
    ("text", "n", "step", "points", "members"),
    [
        (
            family("(x, y)", "x = a and (c <= y <= d or p <= y <= q)", "a, c, d, p, q"),
            3,
            ONE_RUN,
            [(0, 1), (0, 2), (0, 3)],
            [(0, 1, 1, 3, 3)],
        ),
        ("intervals", 3, replace(ONE_RUN, key=linear()), [(0,), (5,), (1,)], [(0, 1)]),
        (family("x", "a <= x^2 <= b", "a, b"), 3, ONE_RUN, [(-1,), (0,), (1,)], [(1, 1)]),
        (family("x", "x >= a or x <= b", "a, b"), 2, NESTED, [(0,), (1,)], [(1, -1), (2, 0)]),
        (family("x", "w*x + b >= 0", "w, b"), 2, NESTED, [(0,), (1,)], [(1, -1), (-1, 0)]),
        ("disks", 4, SortByAngle(about="", capacities=(1,)), [(0, 0), (1, -5), (2, 0), (1, 5)], [(1, 0, 1)]),
        (
            "complements(disks)",
            4,
            SortByAngle(about="", capacities=(1,)),
            [(0, 0), (9, -5), (5, 0), (9, 5)],
            [(5, 0, 1)],
        ),
    ],
    ids=["ties", "constant key", "folded", "two chains", "free slope", "round side", "not convex"],
)
def test_where_a_part_does_more_a_statement_has_a_solution(text, n, step, points, members):
    """So no argument can refute it."""
    excesses = step.excesses(prepared(text)[1], n)

    def is_solved(excess):
        tables = zip(excess.trial.points + excess.trial.members, points + members, strict=True)
        values = {lone_symbol(x): v for table, row in tables for x, v in zip(table.values(), row, strict=True)}
        return instance(excess.formula, values | {lone_symbol(SHEAR): 0}) is True

    assert any(map(is_solved, excesses))
    assert "do not clash" in refusal(text, n, replace(step, arguments=(Argument(),) * len(excesses)))


def test_a_constraint_serves_only_where_it_is_stated():
    step = found(family("x", "w*x + b >= 0", "w, b where w > 0"))
    for constraint in "", " where w != 0", " where w > 0 or b > 0":
        assert refusal(family("x", "w*x + b >= 0", "w, b" + constraint), 2, step)


def test_an_argument_does_not_serve_for_other_parts():
    assert refusal("rings", 6, found("polygons(2)"))
    prover, lines = prepared("polynomials(1)")
    assert finish(argued(prover, lines, Plan(2, Pigeonhole(about="", capacities=(1,))))) is None


def test_a_part_must_have_a_value_without_its_guards():
    text = "family logs = { x : x > 0 and ln(x) >= a } for a"
    step = replace(found(family("x where x > 0", "ln(x) >= a", "a")), about="growth(logs, 2)")
    assert "LRAT" in rejection(forged("vc(logs) <= 1", step, definitions=[text]))
    assert bound(f"{text}\nlogs") is None


def test_a_family_may_use_the_names_of_the_unknowns():
    assert bound(family("P[2]", "T[1]*P[1] + shear*P[2] + t1 >= 0 and P[1] >= t2", "T[1], shear, t1, t2")) == 5


def test_a_family_without_members_shatters_nothing():
    prover, empty = prepared(family("x", "x >= a", "a where 1 = 2"))
    prover.proof.add(Pigeonhole(about="growth(own, 2)", capacities=()))
    assert vc_range(prover.facts, empty)[1] == 1


@pytest.mark.parametrize("seed", range(40))
def test_no_sample_shatters_more_than_the_bound(seed):
    """The formulas are also Python, which evaluates them with no help from the package."""
    rng = random.Random(seed)
    keys = rng.choice([["x"], ["x"], ["x", "y"], ["x + y", "x - y", "x"], ["x*y"], ["x", "x*x"]])

    def condition(depth):
        if depth == 0:
            scale = rng.choice(["", "", "", "", "c*"])
            return f"{scale}({rng.choice(keys)}) {rng.choice(['<', '<=', '>', '>='])} {rng.choice('abc')}"
        parts = [condition(rng.randrange(depth)) for _ in range(2)]
        return f"({rng.choice(['', 'not '])}({rng.choice([' and ', ' or ']).join(parts)}))"

    member = condition(rng.randint(1, 2))
    most = bound(family("(x, y)", member, "a, b, c"))
    holds = eval(f"lambda x, y, a, b, c: {member}")
    points = rng.sample(list(product(range(-4, 5, 2), repeat=2)), 9)
    traces = {tuple(holds(*p, *t) for p in points) for t in product([-9, -5, -3, -1, 0, 1, 3, 5, 9], repeat=3)}
    larger = combinations(range(len(points)), most + 1) if most is not None else ()
    assert all(len({tuple(trace[i] for i in chosen) for trace in traces}) < 2 ** len(chosen) for chosen in larger)
