"""Smallest balls around symbolic and irrational points, and the lemma `smallest_ball`."""

import json
import random

import pytest

import shatterproof as sp
from forging import forged, genuine, linear, rejection, verified
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.rules.arguments import Argument, BySigns
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.theories.clustering.smallest import SmallestBall, ball_law
from shatterproof.present.explain import explain

HELLY = "forall P in configs({}, {}), b in reals where (forall Q in subsets(P, {}): clusterable(Q, 1, b)): "


@pytest.mark.parametrize(
    "claim",
    [
        "forall P in configs(3, 1): exists Q in subsets(P, 2): radius(Q, 1) = radius(P, 1)",
        HELLY.format(4, 2, 3) + "clusterable(P, 1, b)",
        "forall a in reals, b in reals: radius([a, b], 1) = abs(a - b)/2",
    ],
)
def test_the_search_adds_the_lemma_and_it_is_explained(claim):
    assert "smallest_ball" in json.dumps(genuine(claim))
    assert "smallest ball around" in " ".join(explain(verified(genuine(claim))).split())


def test_pairs_do_not_fix_the_ball_in_the_plane():
    sp.assert_refuted(HELLY.format(3, 2, 2) + "clusterable(P, 1, b)")


@pytest.mark.parametrize("seed", range(4))
def test_scaling_by_a_root_agrees_with_rational_points(seed):
    draw = random.Random(seed).randint
    points = [(draw(0, 4), draw(0, 4)) for _ in range(4)]
    scaled, k = f"list(p in {points}: (p[1]*sqrt(2), p[2]*sqrt(2)))", 1 + seed % 2
    sp.assert_proved(f"radius({scaled}, {k})^2 = 2*radius({points}, {k})^2")
    sp.assert_proved(f"outliers({scaled}, {k}, sqrt(2)) = outliers({points}, {k}, 1)")


@pytest.mark.parametrize("seed", range(10))
def test_the_lemma_holds_at_sampled_points(seed):
    draw = random.Random(seed).randint
    rows = [[variable(f"x{i}{j}") for j in range(2)] for i in range(4)]
    *places, other = (tuple(x.term for x in row) for row in rows)
    values = {x: draw(0, 2) for row in rows for x in row}
    assert instance(ball_law(tuple(places), None), values) is True
    assert instance(ball_law(tuple(places), other), values) is True


@pytest.mark.parametrize(
    ("lemma", "reason"),
    [
        (SmallestBall(()), "no one dimension"),
        (SmallestBall(((), ())), "no one dimension"),
        (SmallestBall(((linear(a=1),), (linear(b=1), linear(0)))), "no one dimension"),
        (SmallestBall(((linear(a=1),), (linear(b=1),)), ()), "no one dimension"),
        (SmallestBall(((linear(a=1),), (linear(c=1),))), "not declared"),
        (SmallestBall(((linear(a=1),), (linear(b=1),))), "do not clash"),
    ],
)
def test_it_rejects(lemma, reason):
    claim = "forall a in reals, b in reals: radius([a, b], 1) > 0"
    assert reason in rejection(forged(claim, BySigns(Binders(claim, 2), Argument((lemma,)))))
