"""Congruence and rounding, and the derivations that the laws of functions carry."""

from itertools import product

import pytest
from flint import fmpq

import shatterproof as sp
from forging import Scope, forged, genuine, library, rejection, verified
from shatterproof.kernel.api import (
    Argument,
    BySigns,
    Earlier,
    Polynomial,
    Quantified,
    Rejected,
    decode,
    instance,
    reals,
    variable,
)
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.values.arithmetic import BINOM, SAUER
from shatterproof.kernel.theories.reuse.laws import Congruence, congruence, rounding
from shatterproof.search.reuse.instantiation import from_earlier
from shatterproof.search.settle import Borrowed, new_prover

X, Y = variable("x"), variable("y")
COMPOUND = "claim compound: forall m in 1..inf, x in reals(0, inf): (1 + x)^m <= exp(m*x)\n"


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (X.term, Y.term),
        (reals.sin(X.term), reals.exp(Y.term)),
        (reals.sin(X.term) * 2, reals.sin(Y.term)),
        (BINOM(X.term, Y.term), SAUER(X.term, Y.term)),
    ],
)
def test_congruence_needs_one_function(left, right):
    with pytest.raises(Rejected, match="do not apply one function"):
        congruence(left, right)


def test_congruence_needs_equal_arguments():
    claim = "forall x in reals, y in reals where x <= y: sin(x) = sin(y)"
    lemma = Congruence((Polynomial.of(reals.sin(X.term)), Polynomial.of(reals.sin(Y.term))))
    assert "do not clash" in rejection(forged(claim, BySigns(Binders(claim, 2), Argument((lemma,)))))


def test_rounding_needs_a_fractional_part():
    with pytest.raises(Rejected, match="no fractional part"):
        rounding(X.term)


def test_the_laws_hold_at_small_points():
    part, other = reals.fraction(X.term), reals.fraction(Y.term)
    floor = X.term - part
    terms = [part, floor, floor * fmpq(1, 2), floor + Y.term, floor - Y.term + other, floor * Y.term, part * other]
    laws = [*map(rounding, terms), congruence(part, other), congruence(reals.root(X.term, 2), reals.root(X.term, 3))]
    for x, y in product([fmpq(k, 3) for k in range(-4, 6)], repeat=2):
        assert all(instance(law, {X: x, Y: y}) is True for law in laws)


@pytest.mark.parametrize(
    "claim",
    [
        "forall x in reals, y in reals where x <= y and y <= x: sin(x) = sin(y)",
        "forall n in 0..inf, a in reals, b in reals where a > 0 and b > 0: (a*b)^n = a^n * b^n",
        "forall a in reals, x in reals where a > 0 and x > 0 and x >= 2*a*ln(a): x >= a*ln(x)",
        "forall d in 1..inf, m in d..inf where 2^m <= (e*m/d)^d * (e*m/d)^d: m <= 10*d",
        "forall h in 1..inf, t in reals, p in reals where t > 0 and p > 0: h*exp(-t*ceil(ln(h/p)/t)) <= p",
    ],
)
def test_a_derivation_is_found_and_checked(claim):
    assert verified(genuine(claim))


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("t in reals(-1/2, 1): (1 + t)^n <= exp(n*t)", "needs `x in reals(0, inf)`, which is not shown"),
        ("t in reals(0, 1): (1 + t)^n <= 1 + n*t", "it remains to show `exp(n*t) <= n*t + 1`"),
        ("t in reals(0, 1): sin(n*t) <= t", "no instance of `compound` fits"),
    ],
)
def test_the_missing_step_is_named(claim, words):
    [stated] = Scope(library()).read(f"forall n in 1..inf, {claim}", "<test>")
    lent = Earlier(decode(sp.check(COMPOUND, theorems=False).certificate))
    prover, goal = new_prover(stated.formula, borrowed=Borrowed([lent])), Quantified.of(stated.formula, 2, {})
    with prover.proof.in_force():
        work = from_earlier(prover, goal)
        while "missing" not in prover.notes.get(goal, {}) and next(work, True) is None:
            pass
    assert words in prover.notes[goal]["missing"]
