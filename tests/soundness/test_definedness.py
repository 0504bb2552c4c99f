"""No verdict rests on a term that has no value, and what has a value is not refused."""

import re

import pytest

import shatterproof as sp
from forging import forged, genuine, rejection, with_estimates
from shatterproof.kernel.core.rules.arguments import BySigns
from shatterproof.kernel.core.rules.step import Binders

WITHOUT_A_VALUE = [
    "forall n in 1..inf: [1, 2, 3][n] > 5 or n > 0",
    "forall n in 1..inf: sum(i in 0..n: 1/i) > 0 or n > 0",
    "forall n in 1..inf: count(i in 0..n: 1/i > 0) >= 0 or n > 0",
    "forall n in 1..inf: prod(i in 1..n: {i}) = 1 or n > 0",
    "(forall x in reals: 1/x^2 > 0) or true",
    "(exists x in reals: ln(x^2) < x - x^4 - 10) and false",
    "forall x in reals: (forall y in reals: (x/y)^2 >= 0) or x = x",
    "forall x in reals: max(y in reals(0, 1): x/y) <= inf",
    "max(x in reals(0, 1): 1/0) <= inf",
    "max(x in reals(0, 3): 1/(x^5 - x - 1)^2) >= 1000",
    "min(S in systems(2): 1/vc(S)) <= 1",
    "least(n in 1..inf: 1/(n - 5000) > 0) > 100",
    "least(n in 1..inf: n = 9000 or 1/(n - 5000) > 1) <= 9000",
    "least(n in -inf..inf: n < 0) < 0",
    "least(x in reals(0, 1): x > 0) < 1/1000",
    "least(x in reals(0, 2): ceil(x) >= 2) < 3/2",
    "least(x in reals: x <= 0) < 1",
    "forall A in subsets(1..12): not shatters(system({1}, {{}}), {1} | (A & {2}))",
    "size(trace(disks, [(0, 0), (1, 0)])) / 0 = 1 or true",
    "forall S in systems(1): sum(A in S where size(A) = 0: A) = 0 or true",
    *("argmin(i in [1]: {1}) = 1", "held(3, []) = 0", "binom({1}, -1) = 0", "sauer({1}, -1) = 0"),
    "forall n in 1..inf: sum(i in 1..n, j in 0..n: 1/j) >= 0 or true",
    "forall n in 1..inf: sum(i in 1..n, j in 1..inf: 1/j) >= 0 or true",
    "forall n in 1..inf: sum(i in 1..n: sum(j in 1..n: 1/(i - j + 1))) >= 0 or true",
    "forall n in 1..inf: binom({n}, n) >= 0 or true",
    "forall x in reals(0, 1): binom(5, x) >= 0 or true",
]
WITH_A_VALUE = [
    "forall n in 1..inf: sum(i in 1..n: 1/i) > 0 or n > 0",
    "forall n in 1..inf where count(d in 1..n: n mod d = 0) = 2: n >= 1",
    "forall n in 1..inf where (forall d in 2..n - 1: n mod d != 0): n^2 >= n",
    "(forall x in reals: 1/(x^2 + 1) + sin(x)^2 + sin(x + pi/2)^2 >= 1) or true",
    "max(x in reals(0, 3): 1/(x^2 - x + 1)) >= 1",
    "max(S in systems(3): vc(S)) >= 1",
    "least(x in reals(0, 2): x^2 >= 2) < 3/2",
    "least(x in reals(0, 1) where x > 0: 2*exp(-2000*x^2) <= 0.05) < 0.05",
    "least(n in 1..inf: 1/n < 1/5000) > 100",
    "exists n in 0..3: 1/(n - 2) < 0",
    "forall S in systems(5): {} in S or [1, {2}][1 + count(A in S: A = {})] < 3",
    "not forall n in 0..3: 1/(n - 2) > 0",
    "clusterable([1], 0, inf) iff radius([1], 0) <= inf",
    "max(x in reals(0, 9) where sin(x) > 1.5 + cos(x): min(n in 0..inf: 1/n)) < 3",
]


@pytest.mark.parametrize("claim", WITHOUT_A_VALUE)
def test_it_gets_no_verdict(claim):
    try:
        verdict = sp.check(claim, timeout=1).verdict
    except sp.InputError:
        verdict = "unknown"
    assert verdict == "unknown"


@pytest.mark.parametrize("claim", WITH_A_VALUE)
def test_it_is_proved_and_explained(claim):
    assert re.search("^(Argument|Every term has a value)$", sp.assert_proved(claim).explain(), re.MULTILINE)


def test_an_error_behind_a_condition_counts_only_if_the_condition_holds():
    claim = "if vc(disks) = {} then (forall S in systems(2): 1/0 > size(S)) else true"
    assert sp.check(claim.format(2)).verdict == "proved"
    with pytest.raises(sp.InputError, match="division by zero"):
        sp.check(claim.format(3))


def test_a_witness_alone_does_not_bound_an_extremum():
    certificate = genuine("max(x in reals(0, 3): 1/(x^2 - x + 1)) >= 1")
    certificate["steps"] = [step for step in certificate["steps"] if step["rule"] == "witness"]
    assert "not shown to be defined" in rejection(certificate)


@pytest.mark.parametrize(
    ("how", "reason"),
    [({"rule": "signs"}, "do not clash"), ({"rule": "enclose", "pieces": ["bound"]}, "may be undefined")],
)
def test_a_step_that_calls_a_pole_defined_is_rejected(how, reason):
    extremum = "max(x in reals(0, 3): 1/(x - 1))"
    step = {"about": {"text": extremum, "left": 1, "defined": True}, **how}
    assert re.match(f"step 1: .*{reason}", rejection(with_estimates(forged(f"{extremum} <= inf", step))))


def test_that_a_statement_is_defined_does_not_make_it_true():
    claim = "forall x in reals: x > 0"
    step = BySigns(Binders(claim, 1, defined=True))
    assert "do not settle" in rejection(forged(claim, step))


def test_no_lemma_speaks_of_a_family_that_may_have_no_value():
    definition = "family H = { x : x > a } for a where 1/a > 0 and false"
    step = {"rule": "cite", "theorem": "Warren", "about": "vc(H)"}
    assert "not known to have a value" in rejection(forged("vc(H) = -1", step, definitions=[definition]))


@pytest.mark.parametrize("variable", ["t1", "x1", "z"])
def test_a_family_with_no_branch_is_undefined_whatever_the_variables_are_called(variable):
    family = "family H = { x : x > a } for a where 1/a > 0 and false"
    with pytest.raises(sp.InputError, match="has no value at"):
        sp.check(f"{family}\nforall {variable} in reals where {variable} > 0: vc(H) = -1")
