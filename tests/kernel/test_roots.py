"""Roots by a change of sign, terms as witnesses, and the digits of a number that is known by its bounds."""

from fractions import Fraction

import pytest
import sympy

import shatterproof as sp
from forging import forged, refusal, rejection, verified, with_estimates
from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.theories.roots.sign_change import SignChange
from shatterproof.kernel.theories.roots.witness_terms import WitnessChoice, WitnessTerms

NO_ROOT = "no root is shown"


def sign_change(claim, low, high, variable="x", **values):
    step = SignChange(Binders(claim, 1 + len(values)), variable, low, high, tuple(values.items()))
    return with_estimates(forged(claim, step))


def witness_terms(claim, *choices, cuts=(), left=1):
    step = WitnessTerms(Binders(claim, left), tuple(WitnessChoice(tuple(choice.items())) for choice in choices), cuts)
    return with_estimates(forged(claim, step))


def test_a_change_of_sign_is_accepted():
    assert verified(sign_change("exists x in reals: x*exp(x) = 5", 1, 2)).value is True
    assert verified(sign_change("exists n in 3..inf, x in reals: x^n + x = 1", 0, 1, n="3")).value is True


@pytest.mark.parametrize(
    ("claim", "low", "high", "reason"),
    [
        ("exists x in reals: x*exp(x) = 5", 2, 3, NO_ROOT),
        ("exists x in reals: x^3 - x = 5/2 - x^4*sin(x)", 0, 1, NO_ROOT),
        ("exists x in reals: x^2 - x + 1/3 = 0", 0, 1, "does not change sign"),
        ("exists x in reals: x^2 = 2", -2, 2, "does not change sign"),
        ("exists x in reals: x^2 = 2", 2, 1, "the segment is empty"),
        ("exists x in reals: 1/(x^2 - 2) = 0", 1, 2, "may be undefined"),
        ("exists x in reals: (x^2 - 2)^2/(x^2 - 2) = 0", 1, 2, "may be undefined"),
        ("exists x in reals where x^2 != 2: 1/(x^2 - 2) = 0", 1, 2, NO_ROOT),
        ("exists x in reals: floor(x) = 1/2", 0, 1, "may not be continuous"),
        ("exists x in reals: x + floor(x) = 3/2", 0, 2, "may not be continuous"),
        ("exists x in reals: (if x < 1 then x - 2 else x) = 0", 0, 2, NO_ROOT),
        ("exists x in 0..inf: x^2 = 2", 1, 2, NO_ROOT),
        ("exists x in 1..2: x^2 = 2", 1, 2, NO_ROOT),
        ("exists x in reals(0, 1): x^2 = 2", 0, 2, NO_ROOT),
        ("exists x in reals where x < 1.4: x^2 = 2", 1, 2, NO_ROOT),
        ("exists x in reals: x^2 = 2 and x^3 = 3", 1, 2, NO_ROOT),
    ],
)
def test_a_change_of_sign_is_rejected(claim, low, high, reason):
    assert reason in rejection(sign_change(claim, low, high))


def test_the_other_variables_must_be_in_range():
    assert NO_ROOT in rejection(sign_change("exists a in reals(0, 1), x in reals(1, 2): x^2 = a + 1/2", 1, 2, a="2"))
    assert "no such variable" in rejection(sign_change("exists x in reals: x^2 = 2", 1, 2, variable="y"))


ARCHIMEDES = "forall x in reals: exists n in 0..inf: n > x"


def test_terms_are_accepted_as_witnesses():
    assert verified(witness_terms(ARCHIMEDES, {"n": "0"}, {"n": "floor(x) + 2"}, cuts=(("x", (0,)),))).value is True


@pytest.mark.parametrize(
    ("claim", "choices", "cuts"),
    [
        (ARCHIMEDES, [], ()),
        (ARCHIMEDES, [{"n": "floor(x) + 2"}], (("x", (0,)),)),
        (ARCHIMEDES, [{"n": "0"}, {"n": "x + 1"}], (("x", (0,)),)),
        (ARCHIMEDES, [{"n": "0"}, {"n": "floor(x)"}], (("x", (0,)),)),
        (ARCHIMEDES, [{"n": "inf"}], ()),
        ("forall x in reals: exists y in reals: x*y = 1", [{"y": "1/x"}], ()),
        ("forall x in reals: exists y in reals: x*y = 1", [{"y": "1/x"}], (("x", (0,)),)),
        ("forall x in reals(0, 1): exists y in reals: exp(y) = x", [{"y": "ln(x)"}], (("x", (ratio(1, 2),)),)),
        ("forall x in reals(0, 1): exists y in reals where y < 1: y = x", [{"y": "x"}], ()),
        ("forall x in reals: exists y in reals: forall x in reals: y = x", [{"y": "x"}], ()),
        ("forall x in reals: exists y in 0..inf: forall z in 0..inf: z <= y", [{"y": "0", "z": "0"}], ()),
    ],
)
def test_terms_are_rejected_as_witnesses(claim, choices, cuts):
    assert "not shown to be witnesses" in rejection(witness_terms(claim, *choices, cuts=cuts))


def test_a_witness_cannot_depend_on_a_later_variable():
    claim = "forall x in reals: exists y in reals: forall z in reals: y > z"
    assert "unknown name `z`" in rejection(witness_terms(claim, {"y": "z + 1"}))


@pytest.mark.parametrize(
    ("claim", "verdict", "words"),
    [
        ("exists t in reals(0, 1): t^2 = (4*t*(1 + t) + ln(4*(10^8)^50/0.05)) / 20000", "proved", "intermediate value"),
        ("exists x in reals where x > 0: ln(x) = 1/x", "proved", "intermediate value"),
        ("forall x in reals: x^5 + x != 100", "refuted", "intermediate value"),
        (ARCHIMEDES, "proved", "floor(x)"),
        ("forall eps in reals where eps > 0: exists n in 1..inf: 1/n < eps", "proved", "floor("),
        ("exists x in reals: forall n in 0..inf: n <= x", "refuted", "floor(x)"),
    ],
)
def test_the_search_finds_them(claim, verdict, words):
    result = sp.check(claim)
    assert result.verdict == verdict
    assert words in result.explain()


OMEGA = "max(x in reals(0, 1) where x*exp(x) <= 1: x)"


@pytest.fixture(autouse=True)
def fewer_digits(monkeypatch):
    monkeypatch.setattr("shatterproof.search.analysis.optimum._CLOSE_ENOUGH", 10**6)


def test_the_digits_of_an_implicit_bound_are_certain():
    result, exact = sp.evaluate("1 - 3*max(x in reals(0, 1) where x*exp(x) = 1: x)"), 1 - 3 * sympy.LambertW(1)
    digits = (certificate := result.certificate)["value"]
    assert result.verdict == "proved"
    assert len(digits) > 5
    assert str(exact.evalf(40)).startswith(digits)
    assert result.lower < exact < result.upper
    assert abs(result.value - exact) < Fraction(1, 10**3)
    assert "another answer" in refusal(certificate | {"value": digits + "1"})


def test_wide_bounds_give_no_digits():
    assert sp.evaluate(f"10^12*{OMEGA}").verdict == "unknown"
