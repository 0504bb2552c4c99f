"""Claims over ranges of numbers, from text to verdict."""

import json
from fractions import Fraction

import pytest

import shatterproof as sp
from shatterproof.kernel.api import Undefined
from shatterproof.search.analysis import tasks as analysis
from shatterproof.search.analysis import well_definedness
from shatterproof.search.analysis.evaluation import SLICE


@pytest.mark.parametrize(
    "claim",
    [
        "forall x in reals: 1 - x <= exp(-x)",
        "forall x in reals where x > -1: ln(1 + x) <= x",
        "forall x in reals(0, 1) where x > 0: ln(1 + x) < x",
        "forall x in reals(1/1000, 1000): ln(x) < x - 0.999",
        "forall x in reals: x*(1 - x) <= 1/4 and (x^2 - 2)^2 >= 0",
        "forall x in reals(0, 1): sqrt(x) >= x",
        "forall x in reals(0, pi/2): sin(x) >= 2*x/pi",
        "forall x in reals(1/e, inf): x*ln(x) >= -1/e",
        "forall d in 1..inf, n in d..inf: (n/d)^d >= 1",
        "forall x in reals(0, 1), y in reals(0, 1): sqrt(x*y) <= (x + y)/2",
        "forall x in reals: floor(x) <= x < floor(x) + 1",
        "forall x in reals(0, inf): x - x^3/6 <= sin(x) <= x",
        "forall x in reals: (exp(x) + exp(-x))/2 <= exp(x^2/2)",
        "forall d in reals(0, 1): exp(d)/(1 + d)^(1 + d) <= exp(-d^2/3)",
        "forall p in reals(0, 1) where 0 < p < 1: -p*log2(p) - (1 - p)*log2(1 - p) <= 1",
        "forall p in reals(0, 1): (1 - p)^100 <= exp(-100*p)",
        "forall p in reals(0, 1), n in 1..inf: (1 - p)^n <= exp(-n*p)",
        "forall n in 1..inf: (1 + 1/n)^n < e < (1 + 1/n)^(n + 1)",
        "forall n in 10..inf: n^3 < 2^n",
        "forall n in 1..inf: 2^n + 3^n <= 5^n",
        "forall n in 22..inf: sauer(n, 3)^2 < 2^n",
        "forall d in 1..10, m in d..inf: sauer(2*m, d) <= (2*e*m/d)^d",
        "forall n in 4..inf: 2^n <= factorial(n) <= n^n",
        "forall n in 1..inf: sum(i in 1..n: i) = n*(n + 1)/2",
        "forall n in -inf..inf: n*(n + 1) mod 2 = 0 and floor(n/2) + ceil(n/2) = n",
        "forall n in 1..3000: binom(3000, n) >= 1",
        "forall n in 1..inf: growth(rays, n) = n + 1",
        "exists x in reals: exp(x) = 2",
        "exists n in 1..inf: n^2 = 12345678987654321",
        "least(n in 1..inf: hoeffding(10, n, 0.05) <= 0.03) = 1301",
        "least(n in 1..inf: vc_bound((2*n)^10, n, 0.05) <= 0.05) = 452957",
        "least(n in 1..inf: (1 - 1e-6)^n <= 0.05) = 2995731",
        "least(n in 1..inf: n = 777 or n > 10^6) = 777",
        "least(n in -5000..inf: n^2 < 50) = -7",
        "least(n in 1..inf: n mod 101 = 0 and n mod 7 = 3) = 101",
        "least(n in 1..inf: 1/(20 - n) >= 1/10) = 10",
        "least(n in 1..inf: n < 0) = inf",
        "max(x in reals(0, 1): x*(1 - x)) = 1/4 and min(x in reals: (x - 1/3)^2 + 2) = 2",
        "0.3678 < max(x in reals(0, 5): x*exp(-x)) < 0.3679",
        "min(n in 1..inf: n + 100/n) = 20",
    ],
)
def test_proved(claim):
    certificate = json.loads(json.dumps(sp.assert_proved(claim).certificate))
    assert sp.verify(certificate).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "counterexample"),
    [
        ("forall x in reals(-1, 1): x^2 >= 1/2", {"x": "0"}),
        ("forall x in reals(0, 1): x*(1 - x) < 1/4", {"x": "1/2"}),
        ("forall x in reals(0, 1): abs(x - 5/17) > 0", {"x": "5/17"}),
        ("forall x in reals(0, 2): (x^2 - 2)^2 > 0", {"x": "sqrt(2)"}),
        ("forall eps in reals(1e-9, 0.0027): 16*e*eps*log2(1/eps) < 1", {"eps": "1/371"}),
        ("forall x in reals(1, e): ln(x) < 1", {"x": "e"}),
        ("forall x in reals: exp(x) > 1e-1000", {"x": "-10000"}),
        ("forall n in 21..inf: sauer(n, 3)^2 < 2^n", {"n": "21"}),
        ("forall n in 1..inf: n^2 < 10^9 * n", {"n": "1000000000"}),
        ("forall n in 1..inf: ln(n) < 30", {"n": "10686474581525"}),
        ("forall n in 1..inf: (1 + 1/n)^n < 2.718", {"n": "4822"}),
        ("forall n in 1..inf: growth(rays, n)^2 >= 4 * growth(rays, n)", {"n": "1"}),
    ],
)
def test_the_counterexample_is_small(claim, counterexample):
    assert sp.assert_refuted(claim).counterexample == counterexample


def test_a_counterexample_among_the_systems_of_each_size():
    assert sp.assert_refuted("forall n in 1..inf, S in systems(n): size(S) <= 7").counterexample["n"] == "3"


def test_a_counterexample_in_two_variables():
    found = sp.assert_refuted(
        "forall x in reals(0, 1), y in reals(0, 1): exp(x*y) > 1.1 or x + y < 1.05"
    ).counterexample
    assert Fraction(found["x"]) + Fraction(found["y"]) >= Fraction("1.05")


@pytest.mark.parametrize(
    ("claim", "place"),
    [
        ("forall x in reals(-1, 1): x/x = 1", "x = 0"),
        ("forall x in reals(-1, 1): 1/x > 0", "x = 0"),
        ("forall x in reals(-1, 1): 1/(x - 1/3) < 10^9", "x = 1/3"),
        ("forall x in reals(0, 2): 1/(x^2 - 2) > 0", "x = sqrt(2)"),
        ("forall x in reals(0, 1): ln(x) < 1", "x = 0"),
        ("exists x in reals(-1, 1): sqrt(x) = 1", "x = -1"),
        ("forall n in 1..inf: 1/(n - 5000) > 0", "n = 5000"),
        ("least(n in 1..inf: 1/(n - 20) > 0) = 21", "n = 20"),
        ("max(x in reals(0, 1): 1/x) > 0", "x = 0"),
    ],
)
def test_a_point_without_a_value_is_an_error(claim, place):
    with pytest.raises(Undefined) as raised:
        sp.check(claim)
    assert raised.value.message.endswith(f"at {place}")


@pytest.mark.parametrize(
    "claim",
    [
        "forall x in reals: x > 0 implies (forall y in reals: y^2/x >= 0)",
        "forall x in reals: x != 0 implies (exists y in reals: y/x = 0)",
    ],
)
def test_the_search_for_a_pole_leaves_inner_quantifiers_to_other_tasks(claim, monkeypatch):
    splits = []
    monkeypatch.setattr(well_definedness._UndefinedSearch, "_split", lambda _, piece, result: splits.append(piece))
    assert sp.check(claim, timeout=20).verdict == "proved"
    assert not splits


def test_a_pole_that_cannot_be_written_is_named_by_its_range():
    with pytest.raises(Undefined) as raised:
        sp.check("forall x in reals(0, 3): 1/(exp(x) - x - 2) > 0")
    assert "division by zero, at some x between" in raised.value.message


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("forall n in 1..inf: sin(n) != 0", "holds for n up to"),
        ("exists m in 1..inf: sin(m) = 0", "there is none for m up to"),
        ("forall x in reals(0.7, 0.9): sin(x) + sin(x + pi/2) <= sqrt(2)", "holds for x outside the range from 0.78"),
    ],
)
def test_unknown_says_how_far_it_came(claim, words, monkeypatch):
    monkeypatch.setattr(analysis, "BUDGET", 3 * SLICE)
    result = sp.check(claim, timeout=3)
    assert result.verdict == "unknown" and words in result.reason


def test_the_range_is_reported_when_time_runs_out():
    result = sp.check("forall n in 1..10^7: n^2 mod 1009 != 11", timeout=0.5)
    assert result.verdict == "unknown" and "holds for n up to" in result.reason
