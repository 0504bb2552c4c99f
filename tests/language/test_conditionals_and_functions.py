"""`if`, `functions` and `f(a)`, on exact and on open values; and the new words as names."""

from itertools import product
from random import Random

import pytest

import shatterproof as sp
from forging import forged, rejection
from shatterproof.kernel.api import Binders, BySigns, Witness


@pytest.mark.parametrize(
    "claim",
    [
        "sum(i in 1..5: if i > 2 then 1 else 0) = 3 and (if 0 > 0 then 1/0 else 7) = 7",
        "(if true then 1 else 2 + 3) = 1 and 2 * (if false then 1 else if false then 2 else 3) = 6",
        "max(if (1 = 1) then -1 else 5, 0) = 0 and if -1 < 0 then true else false and false",
        "forall x in reals: (if x > 0 then x else -x) = abs(x)",
        "forall x in reals: (if x = 0 then 1 else x/x) = 1",
        "forall x in reals: (if x > 0 then (x, 1) else (1, -x))[2] >= 0",
        "forall S in systems(2): (if {1} in S then size(S) else 1) >= 1",
        "family v = { x : if x > 0 then x <= a else x >= b } for a, b\nvc(v) = 2",
        "count(f in functions(1..3, 1..2): f(1) = f(2)) = 4",
        "size(functions({}, {})) = 1 and size(functions({1}, {})) = 0 and size(functions({}, reals)) = 1",
        "let f = function([2, 1], [5, 7])\nf(1) = 7 and f = function(1..2, [7, 5]) and not f in functions(1..2, 1..5)",
        "let twice(f, x) = f(f(x))\nexists f in functions(1..2, 1..2): twice(f, 1) != f(1)",
        "exists f in functions(grid(2, 2), 0..1): f(0, 1) = 1 and f((1, 0)) = 0",
        "forall f in functions(1..6, 1..5): exists a in 1..6, b in 1..6 where a < b: f(a) = f(b)",
        "exists f in functions(1..7, 1..7): forall a in 1..7: f(f(a)) != a and f(f(a)) != f(a)",
        "exists f in functions(1..5, subsets(1..5)): forall a in 1..5: a in f(a) and size(f(a)) = a",
        "forall f in functions(1..3, reals): sum(i in 1..3: f(i)) <= 3*max(i in 1..3: f(i))",
        "exists x in reals, f in functions(1..2, reals(0, 1)): f(1) = x + 1 and f(2) > f(1)",
    ],
)
def test_is_proved(claim):
    assert sp.check(claim).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        "let if(then) = then + 1\nlet else = 2\nif(else) - else = 1",
        "let if = 3\nif - 1 = 2",
        "forall then in 1..2, else in 1..2, by in 1..2: then + else > by - 1",
        "let functions = 2\nlet function(x) = x\nclaim by: function(functions) = 2",
        'claim by "by": true',
    ],
)
def test_the_new_words_are_still_names(claim):
    assert sp.check(claim).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("(if true then 1) = 1", "with all three parts"),
        ("if true else false", "with all three parts"),
        ("if 1 then true else false", "a formula should stand here"),
        ("(if true then 1/0 else 1) = 1", "division by zero"),
        ("forall x in reals: (if x >= 0 then 1/x else 1)^2 > 0", "division by zero"),
        ("forall x in reals: x(x + 1) > 0", "`x` is a variable"),
        (
            "family F = { x in 1..2 : f(x) = 1 } for f in functions(1..2, 0..1)\nvc(F) = 2",
            r"declare `f\[k\] in VALUES`",
        ),
        ("let at_two(x) = x(2)\nat_two(1) > 0", "a number cannot be applied"),
        ("forall f in functions(1..2, 1..2): f(3) = 1", "no value at this argument"),
        ("function([1, 1], [1, 2]) = function([1], [1])", "one value for each distinct argument"),
    ],
)
def test_is_an_error(claim, message):
    with pytest.raises(sp.InputError, match=message):
        sp.check(claim)


def test_an_argument_that_may_be_outside_the_source_has_no_value():
    claim = "forall x in reals: f(x) = 1"
    step = BySigns(Binders(claim, 1))
    assert "do not clash" in rejection(forged(claim, step, definitions=["let f = function(1..2, [1, 1])"]))


@pytest.mark.parametrize("function", ["function(1..12, list(i in 1..12: 3))", "function(1..1, [1])"])
def test_a_witness_must_be_a_function_of_the_domain(function):
    claim = "exists f in functions(1..12, 1..2): f(1) > 0"
    assert "does not do what it should" in rejection(forged(claim, Witness(Binders(claim, 1), (("f", function),))))


@pytest.mark.parametrize("seed", range(8))
def test_an_unknown_function_agrees_with_listing(seed):
    random = Random(seed)
    rules = [(random.randint(1, 5), random.choice(["<", "==", "!="]), random.randint(1, 5)) for _ in range(6)]
    tests = {"<": int.__lt__, "==": int.__eq__, "!=": int.__ne__}
    found = any(
        all(tests[relation](f[f[a - 1] - 1], f[b - 1]) for a, relation, b in rules)
        for f in product(range(1, 6), repeat=5)
    )
    body = " and ".join(f"f(f({a})) {relation} f({b})" for a, relation, b in rules)
    assert sp.check(f"exists f in functions(1..5, 1..5): {body}").verdict == ("proved" if found else "refuted")
