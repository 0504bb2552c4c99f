"""Constants: exact ties, near misses, extreme sizes, and terms without a value."""

import pytest

import shatterproof as sp
from forging import proof_of
from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.signs.possible import possible_signs


@pytest.mark.parametrize(
    "claim",
    [
        "log2(8) = 3 and ceil(log2(1024)) = 10 and sqrt(2)^2 = 2 and 0.1 + 0.2 = 0.3",
        "sqrt(2) * sqrt(3) = sqrt(6) and ln(e^3) = 3 and exp(ln(7)) = 7 and 8^(2/3) = 4",
        "sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2) and 1/(1 + sqrt(2)) = sqrt(2) - 1",
        "sin(pi/6) = 1/2 and sin(-pi/2) = -1 and sin(7*pi) = 0 and sin(1 + 2*pi) = sin(1) and sin(4*pi/3) < 0",
        "262537412640768743.999999999999 < exp(pi * sqrt(163)) < 262537412640768744",
        "floor(sqrt(2) * sqrt(8)) = 4 and floor(log2(2^100)) = 100 and floor(log2(2^100 - 1)) = 99",
        "ceil(sqrt(10^40 + 1)) = 10^20 + 1 and ceil(sqrt(10^40)) = 10^20 and floor(-pi) = -4",
        "exp(-10^20) > 0 and exp(10^20) > 10^1000 and exp(exp(100)) > exp(exp(99)) and 1 + exp(-5000) > 1",
        "0.36 < (1 - 1e-9)^(10^9) < 1/e and (1/2)^0.123456789 < 1 and (1/2)^150000 = 1/2^150000",
        "0^0 = 1 and 0^pi = 0 and -2^2 = -4 and (-2)^3 = -8 and -7 mod 3 = 2 and 7 mod -3 = -2",
        "binom(2, 5) = 0 and binom(-1, 3) = -1 and binom(1/2, 2) = -1/8 and factorial(0) = 1",
        "binom(10^20, 60) * 60 = binom(10^20, 59) * (10^20 - 59) and sauer(5000, 2500) > 2^4999",
    ],
)
def test_true_of_constants(claim):
    sp.assert_proved(claim)
    sp.assert_refuted(f"not ({claim})")


def test_a_tie_that_is_not_recognised_is_unknown():
    assert sp.check("sin(2) = 2 * sin(1) * sin(1 + pi/2)").verdict == "unknown"


@pytest.mark.parametrize(
    "term",
    ["ln(0)", "ln(1 - sqrt(2)^2/2)", "sqrt(3 - pi)", "0^(-1)", "(-8)^(1/3)", "(-2)^pi", "inf - inf", "sauer(2, 5/2)"],
)
def test_no_value(term):
    with pytest.raises(Undefined):
        sp.evaluate(term)


@pytest.mark.parametrize(
    "term", ["9^9^9^9", "factorial(10^9)", "binom(10^9, 10^8)", "sauer(10^9, 10^8)", "(10^100000 * pi)^2000"]
)
def test_past_the_limits(term):
    with pytest.raises(TooLarge):
        sp.evaluate(term)


def test_a_slope_is_not_judged_by_the_curves_of_a_quantity():
    """q^2 - 4q rises wherever q >= 2, but not all the way from 0, where it vanishes."""
    q = variable("quantity", 0, INF)
    q.curves = (variable("n", 2, INF).term,), ()
    with proof_of("true").in_force():
        assert -1 in possible_signs(q.term * q.term - q.term * 4)


def test_irrational_points_on_a_line_are_not_in_general_position():
    sp.assert_proved("not general([(0, 0), (1, sqrt(2)), (sqrt(2), 2)]) and not general([(0, 0), (1, e), (e, exp(2))])")
