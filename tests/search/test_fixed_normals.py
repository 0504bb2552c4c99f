"""Shattered points for polyhedra with fixed normals. The kernel checks each set that is found."""

import random

import pytest

from forging import proof_of
from shatterproof.kernel.api import vc_range
from shatterproof.search.circuits import positive_circuits
from shatterproof.search.fixed_normals import shatter_by_sides
from shatterproof.search.prover import Prover, finish


def shattered(text, n):
    proof = proof_of(text)
    family, prover = proof.evaluate()[0], Prover(proof, lambda *_: [], False, {})
    offered, add = [], prover.add
    prover.add = lambda step: offered.append(step) or add(step)
    found = finish(shatter_by_sides(prover, family, n))
    assert found == bool(offered) == (vc_range(proof.facts, family)[0] >= n)
    return found


def plane(formula):
    return f"family F = {{ (x, y) : {formula} }} for a, b, c\nF"


@pytest.mark.parametrize(
    ("text", "vc"),
    [
        ("squares", 3),
        ("rectangles", 4),
        ("cubes(3)", 5),
        (plane("a <= x <= a + 1 and b <= y <= b + 1"), 3),
        (plane("x > a and y > b and x + 2*y < c"), 3),
    ],
)
def test_it_reaches_the_dimension_and_no_further(text, vc):
    assert shattered(text, vc)
    assert not shattered(text, vc + 1)


@pytest.mark.parametrize("text", ["disks", "halfplanes", "complements(rectangles)", "stumps(3)", plane("true")])
def test_other_families_are_left_alone(text):
    assert not shattered(text, 1)


def test_whatever_is_offered_for_random_sides_is_shattered():
    rng = random.Random(0)

    def side():
        x, y, a, b, c, constant = (rng.choice([-2, -1, 0, 0, 1, 1]) for _ in range(6))
        return f"{x}*x + {y}*y + {a}*a + {b}*b + {c}*c >= {constant}"

    families = [plane(" and ".join(side() for _ in range(4))) for _ in range(40)]
    assert {shattered(text, n) for text in families for n in (2, 3)} == {True, False}


def test_circuits_are_least_and_coprime():
    vectors = {"p": {"u": 2}, "q": {"u": -4, "v": 1}, "r": {"v": -1}, "s": {"u": -2}}
    assert positive_circuits(vectors) == [{"p": 1, "s": 1}, {"p": 2, "q": 1, "r": 1}]
