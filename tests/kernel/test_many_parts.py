"""The rules for any number of like parts: what they prove, at small sizes too, and what they must reject."""

from dataclasses import replace
from functools import cache

import pytest

import shatterproof as sp
from forging import forged, genuine, linear, proof_of, rejection, verified
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.many_parts.lower import BlockMember, OnePart, RunsOnACurve, SeparateBlocks
from shatterproof.kernel.theories.many_parts.powers import DistinctPowers
from shatterproof.kernel.theories.many_parts.upper import PartsAddUp, SmallParts
from shatterproof.kernel.theories.structure.rules import Pigeonhole

RUNS = "family F(k) = { x : exists i in 1..k: a[i] <= x <= b[i] } for a[k], b[k]"
DOTS = "family F(k) = { x : exists i in 1..k: x = a[i] } for a[k]"
SIDES = "family F(k) = { (x, y) : forall i in 1..k: a[i]*x + b[i]*y + c[i] >= 0 } for a[k], b[k], c[k]"
STANDARD = (
    "family rays = { x : x >= a } for a",
    "family intervals = { x : a <= x <= b } for a, b",
    "family halfplanes = { (x, y) : a*x + b*y + c >= 0 } for a, b, c",
)
INTERVALS = "forall k in 1..inf: vc(unions(intervals, k)) = 2*k"
POLYGONS = "forall k in 1..inf: vc(polygons(k)) = 2*k + 1"
POINTS = f"{DOTS}\nforall k in 0..inf: vc(F(k)) = k"
BOXES = "forall k in 1..inf: vc(intersections(intervals, k)) = 2"


@cache
def found(claim, sort):
    return [step for step in decode(genuine(claim)).steps if isinstance(step, sort)][-1]


def rejected(step, family, *definitions):
    """Why the step is no good for this family."""
    claim = f"forall k in 1..inf: vc({family}) = k"
    return rejection(forged(claim, replace(step, about=family, sizes=("k",)), definitions=(*STANDARD, *definitions)))


@pytest.mark.parametrize(
    ("definition", "statement", "sizes", "rules"),
    [
        ("", "vc(unions(intervals, k)) = 2*k", (1, 3), {"parts_add_up", "runs"}),
        (RUNS, "vc(complements(F(k))) = 2*k", (0, 3), {"parts_add_up", "runs"}),
        (RUNS, "vc(unions(F(k), 2)) <= 4*k", (0, 3), {"parts_add_up"}),
        (DOTS, "vc(F(k)) = k", (0, 3), {"small_parts", "blocks"}),
        ("", "vc(polygons(k)) = 2*k + 1", (1, 3), {"parts_add_up", "runs"}),
        ("", "vc(intersections(intervals, k)) = 2", (1, 3), {"parts_add_up", "one_part"}),
        ("", "vc(unions(disks, k)) >= 3*k", (1, 2), {"blocks"}),
        ("", "vc(unions(cubes(3), k)) >= 5*k", (1, 1), {"blocks"}),
        ("", "vc(polynomials(k)) >= k + 1", (0, 3), {"powers"}),
    ],
)
def test_what_holds_for_all_sizes_holds_by_the_methods_for_one_size(definition, statement, sizes, rules):
    certificate = genuine(f"{definition}\nforall k in {sizes[0]}..inf: {statement}")
    assert verified(certificate).answer.verdict == "proved"
    assert rules <= {step["rule"] for step in certificate["steps"]}
    small = sp.check(f"{definition}\nforall k in {sizes[0]}..{sizes[1]}: {statement}", theorems=False)
    assert small.verdict == "proved"
    assert rules.isdisjoint(step["rule"] for step in small.certificate["steps"])


def test_the_point_that_closes_the_curve_needs_a_part():
    certificate = genuine(f"{SIDES}\nforall k in 1..inf: vc(F(k)) >= 2*k + 1")
    assert any("inside" in step for step in certificate["steps"])
    for low, verdict in (1, "proved"), (0, "rejected"):
        moved = sp.verify(_with_text(certificate, "1..inf", f"{low}..inf"))
        assert moved.verdict == verdict


def test_no_parts_shatter_less_than_one_part():
    family = "family F(k) = { x : forall i in 1..k: x >= a[i] } for a[k]"
    certificate = genuine(f"{family}\nforall k in 1..inf: vc(F(k)) = 1")
    assert sp.verify(_with_text(certificate, "1..inf", "0..inf")).verdict == "rejected"


def _with_text(stored, old, new):
    if isinstance(stored, dict):
        return {key: _with_text(value, old, new) for key, value in stored.items()}
    if isinstance(stored, list):
        return [_with_text(value, old, new) for value in stored]
    return stored.replace(old, new) if isinstance(stored, str) else stored


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{ x : exists i in 1..k: a[i] <= x <= b[i] + i } for a[k], b[k]", "not all alike"),
        ("{ x : exists i in 1..k: a[i] <= x <= b[i] + k } for a[k], b[k]", "not all alike"),
        ("{ x : exists i in 1..k: a[i] <= x <= a[i + 1] } for a[k + 1]", "in common"),
        ("{ x : exists i in 1..k: a[i] <= x <= b[i] } for a[k], b[k] where sum(i in 1..k: b[i]) = 1", "not all alike"),
        (
            "{ x : exists i in 1..k: a[i] <= x <= b[i] } for a[k], b[k] where exists i in 1..k: b[i] < 0",
            "not all alike",
        ),
        ("{ x : x > 0 and exists i in 1..k: a[i] <= x <= b[i] } for a[k], b[k]", "not made of like parts"),
        ("{ x[k] : exists i in 1..k: a[i] <= x[i] <= b[i] } for a[k], b[k]", "dimension is not fixed"),
        ("{ x : exists i in 1..k: a[i] <= x <= b } for a[k], b", "chosen independently"),
    ],
)
def test_the_parts_must_be_alike_and_independent(text, reason):
    assert reason in rejected(found(INTERVALS, RunsOnACurve), "F(k)", f"family F(k) = {text}")


def test_unions_and_intersections_do_not_mix():
    assert "mixes" in rejected(found(INTERVALS, PartsAddUp), "intersections(F(k), 2)", RUNS)
    assert "those of its complement" in rejected(found(BOXES, PartsAddUp), "unions(intervals, k)")


def test_the_parts_must_be_too_few_for_one_copy():
    assert "may be enough" in rejected(replace(found(INTERVALS, PartsAddUp), points=2), "unions(intervals, k)")
    assert "may be enough" in rejected(replace(found(POLYGONS, PartsAddUp), points=3), "intersections(halfplanes, k)")


def test_chains_say_nothing_of_their_intersections():
    single = Pigeonhole(about="", capacities=(1,), outside=2)
    step = PartsAddUp(about="", sizes=(), points=4, single=single)
    assert "by itself" in rejected(step, "intersections(rays, k)")


def test_points_may_tie_in_the_key():
    """Along strictly increasing x this has one run, yet it shatters 4 points. The statement to refute is true."""
    tied = "family G = { (x, y) : x = a and (c <= y <= d or p <= y <= q) } for a, c, d, p, q"
    step = found(INTERVALS, PartsAddUp)
    family = proof_of(f"{tied}\nG").evaluate()[0]
    [excess] = step.single.excesses(family, step.points)
    values = dict.fromkeys(excess.statement.variables, 0)
    values |= {x: y for y, point in zip((0, 1, 0), excess.trial.points, strict=True) for x in point["x2"].symbols}
    assert instance(excess.formula, values) is True
    bare = replace(step, single=replace(step.single, arguments=(Argument(),)))
    assert "do not clash" in rejected(bare, "unions(G, k)", tied)


def test_the_key_has_no_parameter():
    step = found(INTERVALS, PartsAddUp)
    moving = replace(step, single=replace(step.single, key=linear(x1=1, t1=1)))
    assert "not declared" in rejected(moving, "unions(intervals, k)")


def test_a_part_must_be_small():
    step = replace(found(POINTS, SmallParts), argument=Argument())
    assert "do not clash" in rejected(step, "unions(intervals, k)")
    assert "do not clash" in rejected(step, "intersections(G, k)", "family G = { x : x = a } for a")
    assert "out of range" in rejected(replace(step, most=-1), "F(k)", DOTS)


def test_one_part_must_be_known_to_shatter():
    assert "not known to shatter" in rejected(OnePart(about="", sizes=(), points=1), "unions(intervals, k)")


def test_a_piece_must_hold_the_runs():
    step = replace(found(INTERVALS, RunsOnACurve), argument=Argument())
    assert "should hold a run" in rejected(replace(step, runs=0), "unions(intervals, k)")
    assert "do not clash" in rejected(replace(step, inside=step.outside), "unions(intervals, k)")
    assert "do not clash" in rejected(step, "intersections(intervals, k)")


def blocks(point, *members):
    """With one point in a block."""
    return SeparateBlocks(about="", sizes=(), points=((point,),), members=tuple(BlockMember(0, m) for m in members))


J, NEXT, EMPTY = linear(j=1), linear(1, j=1), (linear(1), linear(0))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (blocks(J, EMPTY, (J, NEXT)), "no other point"),
        (blocks(J, EMPTY, (linear(-1, j=1), J)), "no other point"),
        (blocks(J, EMPTY, EMPTY), "no other point"),
        (blocks(J, (J, J), (J, J)), "no other point"),
        (blocks(linear(0), EMPTY, (linear(0), linear(0))), "no other point"),
        (blocks(J, (J, J)), "needs a member"),
        (blocks(linear(u=1), EMPTY, (J, J)), "not declared"),
        (replace(blocks(J, EMPTY), points=()), "out of range"),
    ],
)
def test_a_piece_must_keep_to_its_block(step, reason):
    assert reason in rejected(step, "unions(intervals, k)")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{ x in reals(0, 9) : a <= x <= b } for a, b", "in the domain"),
        ("{ x : a <= x <= b } for a, b where a <= 9", "no other point"),
    ],
)
def test_every_block_must_be_admitted(text, reason):
    assert reason in rejected(blocks(J, EMPTY, (J, J)), "unions(G, k)", f"family G = {text}")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("{ x : sum(i in 1..k: a[i]*x^2) >= 0 } for a[k]", "higher power"),
        ("{ x : sum(i in 1..k: a[i]*c^i) + x >= 0 } for a[k], c", "higher power"),
        ("{ x : sum(i in 1..k: c*x^i) >= 0 } for c", "higher power"),
        ("{ x : sum(i in 1..k: a[i]*x^i) + c^2 >= 0 } for a[k], c", "linearly"),
        ("{ x : sum(i in 1..k: a[i]*x^i) + sin(c) >= 0 } for a[k], c", "linearly"),
        ("{ x : sum(i in 1..k: a[i]*x^i)^2 >= 1 } for a[k]", "constant factor"),
        ("{ x : sum(i in 1..k: a[i]*x^i) = 0 } for a[k]", "one inequality"),
        ("{ x : sum(i in 1..k: a[i]*x^i) >= 0 } for a[k] in reals(0, inf)", "should be free"),
        ("{ x : sum(i in 1..k: a[i]*x^i) + a[1] >= 0 } for a[k]", "should be free"),
        ("{ x in 0..1 : sum(i in 1..k: a[i]*x^i) >= 0 } for a[k]", "should be free"),
    ],
)
def test_powers_must_be_distinct_and_their_coefficients_free(text, reason):
    assert reason in rejected(DistinctPowers("", ()), "F(k)", f"family F(k) = {text}")


@pytest.mark.parametrize(
    ("power", "beside", "more"),
    [
        ("i", "b*x^2 + c*x", 0),
        ("i", "b + c", 1),
        ("i + 1", "b + c*x", 2),
        ("i + 2", "b + c*x", 0),
        ("2*i + 1", "b + c*x", 1),
    ],
)
def test_a_power_beside_the_sum_counts_once_and_only_if_it_leaves_no_gap(power, beside, more):
    family = f"family F(k) = {{ x : sum(i in 1..k: a[i]*x^({power})) + {beside} >= 0 }} for a[k], b, c"
    proof = proof_of(f"{family}\nforall k in 0..inf: vc(F(k)) >= k")
    proof.add(DistinctPowers("F(k)", ("k",)))
    [[fact]] = (accepted.facts for accepted in proof.steps.values())
    assert fact.bound == fact.subject.sizes[0] + more


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        (INTERVALS, "Sort any"),
        (POLYGONS, "corners of a convex polygon"),
        (POINTS, "One part for each block"),
        (POINTS.replace("k in 0..inf: vc(F(k)) = k", "j in 0..inf: vc(F(j)) = j"), "j blocks, numbered l = 0"),
        (BOXES, "may all be the same"),
        ("forall k in 0..inf: vc(polynomials(k)) >= k + 1", "Lagrange"),
    ],
)
def test_the_argument_is_told(claim, words):
    assert words in " ".join(sp.verify(genuine(claim)).explain().split())


def test_a_step_that_names_a_size_too_many_is_rejected_or_told():
    certificate = genuine(INTERVALS)
    steps = [step | {"sizes": ["k", "unused"]} if "sizes" in step else step for step in certificate["steps"]]
    result = sp.verify(certificate | {"steps": steps})
    assert result.verdict == "rejected" or "Sort any" in " ".join(result.explain().split())


def test_parts_without_members_have_no_lower_bound_to_look_for():
    claim = "family F = { x : x >= a } for a in {}\nforall k in 1..inf: vc(unions(F, k)) >= 0"
    assert sp.check(claim).verdict == "refuted"
