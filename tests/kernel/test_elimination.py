"""Quantifiers inside a family, against a search over all the places at which their truth can change."""

import operator
import random
from fractions import Fraction
from itertools import pairwise, product

import pytest

import shatterproof as sp
from forging import proof_of

RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne, ">": operator.gt}
NAMES = "x", "a", "b"


def membership(text):
    """Whether a member holds a point, by the kernel's formula."""
    family = proof_of(f"family F = {text}\nF").evaluate()[0]
    [branch] = family.branches
    return lambda point, *parameters: family.at(branch.member, point, parameters)


def random_body(rng, depth):
    """Its text, its truth as a function, and the slope and the rest of each comparison."""
    if depth == 0:
        slope, rest = (rng.choice([*NAMES, "0", "1", "-2"]) for _ in range(2))
        name = rng.choice([*RELATIONS, "="])
        return f"{slope}*t {name} {rest}", lambda at, t: RELATIONS[name](at[slope] * t, at[rest]), [(slope, rest)]
    (left, first, some), (right, second, more) = (random_body(rng, rng.randrange(depth)) for _ in range(2))
    word, join = rng.choice(
        [("and", operator.and_), ("and", operator.and_), ("or", operator.or_), ("iff", operator.eq)]
    )
    return f"({left}) {word} ({right})", lambda at, t: join(first(at, t), second(at, t)), some + more


@pytest.mark.parametrize("seed", range(60))
def test_one_variable(seed):
    rng = random.Random(seed)
    text, holds, comparisons = random_body(rng, 3)
    word, quantifier = rng.choice([("exists", any), ("exists", any), ("forall", all)])
    within, low, high = rng.choice([("reals", -9, 9), ("reals(0, 1)", 0, 1), ("reals(0, inf)", 0, 9)])
    member = membership(f"{{ x : {word} t in {within}: {text} }} for a, b")
    for values in product((-1, 0, 1, 2), repeat=3):
        at = {"0": 0, "1": 1, "-2": -2} | dict(zip(NAMES, values, strict=True))
        roots = sorted({low, high, *(Fraction(at[rest], at[slope]) for slope, rest in comparisons if at[slope])})
        places = [t for t in (*roots, *(Fraction(u + v, 2) for u, v in pairwise(roots))) if low <= t <= high]
        assert member(*values) is quantifier(holds(at, t) for t in places), (text, values)


def test_two_weights_give_a_triangle_even_if_it_is_flat():
    member = membership(
        "{ (x, y) : exists s in reals(0, 1), t in reals(0, 1): s + t <= 1 and x = s*a + t*c and y = s*b + t*d }"
        " for a, b, c, d"
    )
    weights = [(s, t) for s in range(17) for t in range(17 - s)]  # in sixteenths, which reach every whole point
    for a, b, c, d in random.Random(0).sample(list(product((-2, 0, 2), repeat=4)), 40):
        reached = {(s * a + t * c, s * b + t * d) for s, t in weights}
        for x, y in product(range(-2, 3), repeat=2):
            assert member((x, y), a, b, c, d) is ((16 * x, 16 * y) in reached)


def test_nested_quantifiers_keep_their_variables_apart():
    member = membership("{ x : forall t in reals(0, 1): exists s in reals(0, 1): x + s = a + t } for a")
    assert [member(x, 0) for x in (-1, 0, 1)] == [False, True, False]
    member = membership("{ x : exists t1 in reals(0, 1), x1 in reals(0, 1): x = a + t1 + x1 } for a")
    assert [member(x, 1) for x in range(5)] == [False, True, True, True, False]


@pytest.mark.parametrize(
    "body",
    [
        "exists t in reals: x = a + t^2",
        "exists t in 0..inf: x = a + 2*t",
        "exists t in reals: x = a + exp(t)",
        "exists t in reals: t*x = a or 1/t = a",
        "exists t in reals: x > 0 and ln(x) < t < a",
    ],
)
def test_other_quantifiers_are_not_eliminated(body):
    result = sp.check(f"family F = {{ x : {body} }} for a\nvc(F) <= 9")
    assert result.verdict == "unknown" and "cannot be handled" in result.reason


def test_an_unknown_quantity_may_hide_the_variable():
    """No t exceeds 2 + 2 floor(t) if it exceeds 2, but some t exceeds any constant."""
    result = sp.check(
        "let total(L, n) = sum(i in 1..n: size(L))\n"
        "family F = { x : exists t in reals: t > 2 + x^2 + a^2 + total([1, 2], floor(t)) } for a\n"
        "realizes(F, [0], [])"
    )
    assert result.verdict == "unknown" and "cannot be handled" in result.reason
