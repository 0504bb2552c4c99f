"""A family with its parameters inside a root, `exp` or `ln` holds the points that its text says it does."""

from itertools import product

import pytest

import shatterproof as sp
from forging import genuine, proof_of
from shatterproof.kernel.format import decode

SIDES = [
    ("sqrt((x - a)^2)", "b"),
    ("sqrt((x - a)^2 + 1)", "x + b"),
    ("3 - 2*(a^2 + x^2)^(1/3)", "b"),
    ("sqrt(a^2 + x^2)", "sqrt(2)"),
    ("sqrt(a^2 + x^2)", "-1"),
    ("exp(a*x)", "b"),
    ("2*exp(a - x)", "-a*b"),
    ("1/(1 + exp(a*x + b))", "1/2"),
    ("ln(1 + (x - a)^2)", "b"),
]


@pytest.mark.parametrize(("left", "right"), SIDES)
@pytest.mark.parametrize("relation", ["<", ">"])
def test_membership_is_as_written(left, right, relation):
    text = f"family f = {{ x : {left} {relation} {right} }} for a, b\nf"
    proof = proof_of(text)
    for step in decode(genuine(text.replace("\nf", "\nvc(f) >= -1"))).steps:  # that it has a value everywhere
        proof.add(step)
    family, _ = proof.evaluate()
    [branch], values = family.branches, list(product(range(-1, 3), repeat=3))
    written = sp.evaluate(f"list(x in -1..2, a in -1..2, b in -1..2: ({left} {relation} {right}))").value
    with proof.in_force():
        assert [family.at(branch.member, x, (a, b)) for x, a, b in values] == written


@pytest.mark.parametrize(
    ("definition", "dimension"),
    [
        ("{ (x, y) : sqrt((x - a)^2 + (y - b)^2) <= r } for a, b, r", 3),
        ("{ (x, y) : 1/(1 + exp(-(a*x + b*y + c))) >= 0.7 } for a, b, c", 3),
        ("{ x : exp(-(x - m)^2) >= t } for m, t", 2),
        ("{ x : x >= a + b } for a, b where sqrt(a^2 + b^2) <= 1", 1),
    ],
)
def test_both_bounds_follow(definition, dimension):
    assert sp.assert_proved(f"family f = {definition}\nvc(f) = {dimension}").rests_on == []


def test_a_root_without_a_value_is_still_an_error():
    with pytest.raises(sp.InputError, match="has no value"):
        sp.check("family f = { x : sqrt(x - a) <= 1 } for a\nvc(f) >= 0")
