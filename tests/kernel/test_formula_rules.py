"""`formula` and `curves`: what they show, each way in which they reject, and a comparison with direct evaluation."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from forging import checked, linear
from lower_bench import finished, prover_for
from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Polynomial
from shatterproof.kernel.theories.growth.bounds import exponent_range, growth_range, vc_range
from shatterproof.kernel.theories.growth.formulas import FormulaWitness
from shatterproof.kernel.theories.growth.lower import CutCurve, CutMember, SeveralCurves
from shatterproof.search.lower_bounds.formulas import cut_several_curves

FAMILIES = """
family short = { x : a <= x <= b } for a, b where b - a <= 5
family whole = { x : a <= x <= b } for a in -inf..inf, b
family positive = { x where x > 0 : a <= x <= b } for a, b
family open = { x : a < x < b } for a, b
family roots = { x : a <= x <= sqrt(b) } for a, b where b >= 0
family guarded = { x : a <= x and b != 0 and x <= 1/b } for a, b
family nothing = { x : x >= a } for a where a^2 < 0
family narrow = { (x, y) : a <= x <= b and c <= y <= d } for a, b, c, d where b - a <= 5
family upper = { (x, y) where y >= 0 : a <= x <= b and c <= y <= d } for a, b, c, d
"""


def affine(constant, **slopes):
    return Polynomial(((constant, ()), *((c, (name,)) for name, c in slopes.items())))


def on_the_line(*places):
    return tuple(((0, place),) for place in places)


ENDS = FormulaWitness("", on_the_line(-2, 2), (affine(-1, y1=-2), affine(1, y2=2)))


def witnessed(family, **changes):
    return checked(family, FAMILIES, replace(ENDS, **{"about": f"vc({family})"} | changes))


@pytest.mark.parametrize("family", ["intervals", "open", "whole"])
def test_a_formula_shatters(family):
    assert vc_range(*witnessed(family))[0] == 2


def test_labels_may_stand_inside_functions():
    assert vc_range(*witnessed("roots", parameters=(affine(-1, y1=-2), affine(1, y2=8))))[0] == 2


@pytest.mark.parametrize(
    ("family", "changes", "reason"),
    [
        ("short", {}, "not known to be allowed"),
        ("whole", {"parameters": (affine(-1, y1=ratio(-3, 2)), affine(1, y2=2))}, "not known to be allowed"),
        ("roots", {"parameters": (affine(-1, y1=-2), affine(-1, y2=10))}, "not known to be allowed"),
        ("nothing", {"points": (), "parameters": (affine(0),)}, "no such branch|not known to be allowed"),
        ("positive", {}, "not known to lie in the domain"),
        ("guarded", {"parameters": (affine(-1, y1=-2), affine(1, y2=-1))}, "follow its label"),
        ("open", {"points": on_the_line(-3, 2)}, "follow its label"),
        ("intervals", {"points": on_the_line(-1, 2)}, "follow its label"),
        ("intervals", {"points": on_the_line(2, 2)}, "follow its label"),
        ("intervals", {"points": on_the_line(-2, 2, 0)}, "follow its label"),
        ("intervals", {"points": on_the_line(2, -2)}, "follow its label"),
        ("intervals", {"parameters": (affine(-1, y1=-2, y2=1), affine(1, y2=2, y1=-2))}, "follow its label"),
        ("intervals", {"points": (((1, 2),), ((0, 2),))}, "no such coordinate"),
        ("intervals", {"points": (((-1, -2),), ((0, 2),))}, "no such coordinate"),
        ("intervals", {"parameters": (affine(0, x1=1), affine(1, y2=2))}, "not declared"),
        ("intervals", {"parameters": (affine(-1, y3=-2), affine(1, y2=2))}, "not declared"),
        ("intervals", {"branch": -1}, "no such branch"),
        ("intervals", {"about": "shatter_dim(intervals)"}, "should be about `vc`"),
        ("rays", {}, "wrong length"),
        ("convex_sets", {}, "arguments of other kinds"),
    ],
)
def test_a_formula_is_rejected(family, changes, reason):
    with pytest.raises(Rejected, match=reason):
        witnessed(family, **changes)


def test_a_formula_is_accepted_just_if_every_labelling_works():
    random, accepted = Random(1), 0
    for _ in range(150):
        low, high = ([c + random.choice((-1, 0, 0, 0, 1)) for c in row] for row in ((-1, -2, 0, 0), (1, 0, 2, 0)))
        places, strict = (random.randint(-3, -1), random.randint(1, 3)), random.random() < 0.3
        works = True
        for labels in product((0, 1), repeat=2):
            a, b = (k + p * labels[0] + q * labels[1] + r * labels[0] * labels[1] for k, p, q, r in (low, high))
            works &= tuple(a < x < b if strict else a <= x <= b for x in places) == labels
        monomials = (), ("y1",), ("y2",), ("y1", "y2")
        parameters = tuple(Polynomial(tuple(zip(row, monomials, strict=True))) for row in (low, high))
        try:
            witnessed("open" if strict else "intervals", points=on_the_line(*places), parameters=parameters)
        except Rejected:
            assert not works
        else:
            assert works
            accepted += 1
    assert accepted > 10


@pytest.fixture(scope="module")
def four_sides():
    prover, family = prover_for("rectangles")
    assert finished(prover, cut_several_curves(prover, family, 4))
    [accepted] = prover.proof.steps.values()
    return accepted.step


def test_several_curves_give_no_more_traces_than_there_are(four_sides):
    facts, family = checked("rectangles", FAMILIES, four_sides)
    assert exponent_range(facts, family)[0] == vc_range(facts, family)[0] == 4
    for n in range(1, 14):
        points = [[(1, 0), (0, 1), (-1, 0), (0, -1)][i % 4] for i in range(n)]
        points = [(x * (i // 4 + 1), y * (i // 4 + 1)) for i, (x, y) in enumerate(points)]
        boxes = product(range(5), repeat=4)
        traces = {frozenset(p for p in points if -a <= p[0] <= b and -c <= p[1] <= d) for a, b, c, d in boxes}
        assert growth_range(facts, family, n)[0] <= len(traces)


@pytest.mark.parametrize("family", ["squares", "narrow", "upper"])
def test_several_curves_mind_the_family(four_sides, family):
    with pytest.raises(Rejected):
        checked(family, FAMILIES, replace(four_sides, about=f"shatter_dim({family})"))


def test_each_curve_must_have_its_own_cuts(four_sides):
    first, *others = four_sides.curves
    for curves in (first, first, *others[1:]), (replace(first, inside=False), *others), (first, *others, first):
        with pytest.raises(Rejected):
            checked("rectangles", FAMILIES, replace(four_sides, curves=curves))


@pytest.mark.parametrize(
    ("cuts", "reason"),
    [((), "each with a cut"), ((2, -1), "each with a cut"), ((0,), "each with a cut"), ((65,), "range")],
)
def test_the_numbers_of_cuts_are_checked(cuts, reason):
    curves = tuple(CutCurve((linear(s=1),), count, False) for count in cuts)
    with pytest.raises(Rejected, match=reason):
        checked("rays", FAMILIES, SeveralCurves("shatter_dim(rays)", curves, CutMember(0, (linear(c1=1),)), Argument()))
