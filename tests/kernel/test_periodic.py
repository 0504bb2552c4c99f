"""The rules `one_period` and `nested_intervals`: against the definition, and on certificates that they must reject."""

import math
from fractions import Fraction

import pytest
from flint import fmpq

import shatterproof as sp
from forging import forged, genuine, rejection, verified
from shatterproof.kernel.theories.periodic.rules import NestedIntervals, OnePeriod, StraightLine
from shatterproof.present.explain import explain

LINE = StraightLine((0,), 0)


def family(member, parameters="w"):
    return f"family F = {{ x : {member} }} for {parameters}"


def sine(turns):
    """Of pi times a fraction, rounded so that ties are exact."""
    return round(math.sin(math.pi * (turns % 2)), 9)


@pytest.mark.parametrize(
    ("member", "unit", "holds"),
    [
        ("sin(w*x) >= 0", "pi", lambda u: sine(u) >= 0),
        ("sin(pi*w*x) > 0", "1", lambda u: sine(u) > 0),
        ("sin(w*x + pi/2) >= 1/2", "pi", lambda u: sine(u + Fraction(1, 2)) >= 0.5),
        ("sin(w*x) = -1", "pi", lambda u: sine(u) == -1),
        ("sin(w*x)*sin(2*w*x) < 0", "pi", lambda u: sine(u) * sine(2 * u) < 0),
        ("floor(w*x) mod 2 = 0", "1", lambda u: math.floor(u) % 2 == 0),
        ("(w*x) mod 1 <= 1/3", "1", lambda u: u % 1 <= Fraction(1, 3)),
    ],
)
def test_one_period_gives_the_traces_of_a_fine_grid(member, unit, holds):
    points = [-2, 1, 3, 4]
    traces = {frozenset(x for x in points if holds(Fraction(k, 144) * x)) for k in range(288)}
    listed = ", ".join("{" + ", ".join(map(str, trace)) + "}" for trace in traces)
    claim = f"set(A in trace(F, {points}): A) = {{{listed}}}"
    verified(forged(claim, OnePeriod(f"trace(F, {points})", unit, 0, 2), definitions=[family(member)]))


@pytest.mark.parametrize(
    ("definition", "about", "unit", "period", "reason"),
    [
        (family("sin(w*x) >= 0"), "trace(F, [1, 2])", "pi", 1, "does not have this period"),
        (family("sin(w*x) >= 0"), "trace(F, [1, 2])", "pi", 0, "not positive"),
        (family("sin(w*x) >= 0"), "trace(F, [1, 2])", "0", 2, "differ from zero"),
        (family("sin(w*x) >= w"), "trace(F, [1, 2])", "pi", 2, "does not have this period"),
        (family("sin(w*x) >= 1/3"), "trace(F, [1, 2])", "pi", 2, "rational multiple of pi"),
        (family("sin(w*x) + sin(w) >= 0"), "trace(F, [2, 3])", "pi", 2, "neither of one sine"),
        (family("sin(w*x + 1) >= 0"), "trace(F, [1, 2])", "pi", 2, "rational coefficients"),
        (family("sin(w*x + b) >= 0", "w, b"), "trace(F, [1, 2])", "pi", 2, "one real parameter"),
        (family("sin(w*x) >= 0", "w where w < 1"), "trace(F, [1, 2])", "pi", 2, "not known to be allowed"),
        (family("sin(w*x) >= 0"), "realizes(F, [1, 2, 3, 4], [])", "pi", 2, "occurs in the period"),
        (family("sin(w*x) >= 0"), "realizes(F, [2], [1, 3])", "pi", 2, "occurs in the period"),
        (family("sin(w*x) >= 0"), "hulls_meet([1], [2])", "pi", 2, "`trace` or `realizes`"),
        (family("sin(w*x) >= 0"), "trace(F, [1, 10^9])", "pi", 2, "too many changes"),
    ],
)
def test_one_period_rejects(definition, about, unit, period, reason):
    assert reason in rejection(forged("vc(F) > 0", OnePeriod(about, unit, 0, period), definitions=[definition]))


@pytest.mark.parametrize(
    ("definition", "period", "reason"),
    [
        (family("sin(w*x) >= 0"), fmpq(1, 2), "does not have this period"),
        (family("sin(w + pi*x) >= 0"), 2, "product alone"),
        (family("sin(w*x) >= 0 and x < 5"), 2, "product alone"),
        (family("sin(w*x) = 0"), 2, "hold on one interval"),
        (family("sin(w*x) >= 0", "w in 0..inf"), 2, "not known to be allowed"),
        (family("sin(w*x) >= 0", "w, b"), 2, "wrong dimension"),
        ("family F = { x in 1..inf : sin(w*x) >= 0 } for w where w < 9", 2, "not known to be allowed"),
        ("family F = { x in reals(0, 9) : sin(w*x) >= 0 } for w", 2, "lie in the domain"),
    ],
)
def test_nested_intervals_rejects(definition, period, reason):
    step = NestedIntervals("vc(F)", 0, LINE, LINE, "pi", period)
    assert reason in rejection(forged("vc(F) = inf", step, definitions=[definition]))


@pytest.mark.parametrize(
    ("claim", "rule", "words"),
    [
        ("not shatters(sine, [1, 2, 3, 4])", "one_period", "14 subsets"),
        ("size(trace(sine, [1/2, 1, 3/2, 2])) = 14", "one_period", "in each gap"),
        ("vc(sine) = inf", "nested_intervals", "two periods"),
        (family("floor(w*x + b) mod 2 = 1", "b, w where w > 0") + "\nvc(F) = inf", "nested_intervals", "b = 0"),
    ],
)
def test_the_search_finds_the_step_and_it_is_explained(claim, rule, words):
    assert rule in [step["rule"] for step in genuine(claim)["steps"]]
    assert words in " ".join(explain(verified(genuine(claim))).split())


def test_a_square_of_the_growth_lies_between_the_squares_of_its_curves():
    sp.assert_proved("forall n in 1..inf: growth(intervals, 2*n) <= growth(intervals, n)^2")
    sp.assert_refuted("forall n in 1..inf: growth(intervals, 2*n) >= growth(intervals, n)^2")
