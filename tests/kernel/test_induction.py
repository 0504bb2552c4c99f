"""Induction and the laws of sums: what they must reject, and their formulas against plain arithmetic."""

import math
from dataclasses import replace
from itertools import product

import pytest

import shatterproof as sp
from forging import forged, genuine, rejection, verified
from shatterproof.kernel.api import (
    BINOM,
    SAUER,
    Argument,
    Binders,
    ByInduction,
    Conditions,
    OtherBinding,
    Polynomial,
    Recurrence,
    Rejected,
    SignedPowers,
    SplitRange,
    TermByTerm,
    atoms,
    reals,
    variable,
)
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.language.scope import Scope
from shatterproof.search.settle import new_prover

GEOMETRIC = "forall n in 0..inf: sum(i in 0..n: 2^i) = 2^(n + 1) - 1"
NO_CLASH = "the assertions do not clash"


def induction(claim, measure="n", hypothesis="n - 1", **fields):
    about = Binders(claim, claim.partition(":")[0].count(" in "))
    step = ByInduction(about, Argument(), measure, (OtherBinding((("n", hypothesis),)),))
    return forged(claim, replace(step, **fields))


def with_claim(certificate, old, new):
    """The same steps, about another statement."""
    [step] = certificate["steps"]
    about = step["about"] | {"text": step["about"]["text"].replace(old, new)}
    return certificate | {"claim": certificate["claim"].replace(old, new), "steps": [step | {"about": about}]}


def test_an_induction_verifies():
    certificate = genuine(GEOMETRIC)
    assert [step["rule"] for step in certificate["steps"]] == ["induction"]
    verified(certificate)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("2^(n + 1) - 1", "2^(n + 1)", id="the base fails"),
        pytest.param("n in 0..inf", "n in -inf..inf", id="there is no base"),
        pytest.param("2^i", "2^i * (i - 5)/(i - 5)", id="a term has no value"),
    ],
)
def test_a_proof_serves_no_false_neighbour(old, new):
    assert rejection(with_claim(genuine(GEOMETRIC), old, new))


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        ("forall n in 1..inf: sum(i in 0..n: (-1)^i * binom(n, i)) = 0", "n in 1..", "n in 0.."),
        ("forall n in 1..inf: sum(i in 1..n: 1/i^2) <= 2", "<= 2", "<= 3/2"),
        ("forall n in 1..inf: sum(i in 1..n: 1/i) = sum(i in 1..n: 1/(n + 1 - i))", "n + 1 - i", "n + 2 - i"),
    ],
)
def test_signs_tails_and_reversal_serve_no_false_neighbour(claim, old, new):
    assert rejection(with_claim(genuine(claim), old, new))


@pytest.mark.parametrize(
    ("claim", "measure", "hypothesis"),
    [
        pytest.param("forall n in 0..inf: n < 5", "n", "n", id="the measure does not fall"),
        pytest.param("forall n in 0..inf: n < 5", "-1", "n", id="a constant measure"),
        pytest.param("forall n in -inf..inf: false", "n", "n - 1", id="the measure is not bounded below"),
        pytest.param("forall n in reals where n > 0: false", "n", "n/2", id="the measure is not whole"),
        pytest.param("forall n in 0..inf: false", "n", "n - 1", id="the hypothesis is out of range"),
        pytest.param("forall n in 0..inf: false", "1/(n - n)", "n + 1", id="the measure has no value"),
    ],
)
def test_the_hypothesis_needs_a_smaller_natural_measure(claim, measure, hypothesis):
    assert NO_CLASH in rejection(induction(claim, measure, hypothesis))


def test_a_lower_end_that_moves_is_no_base():
    claim = "forall k in 0..inf, n in -k..inf: n = -k"
    hypothesis = OtherBinding((("n", "n - 1"), ("k", "k + 1")))
    assert NO_CLASH in rejection(induction(claim, "n + k", hypotheses=(hypothesis,)))


def test_a_case_speaks_only_of_its_own_values():
    assert NO_CLASH in rejection(induction("forall n in 0..inf: n < 5", cases=(OtherBinding((("n", "0"),)),)))


@pytest.mark.parametrize(
    ("claim", "fields", "reason"),
    [
        ("forall n in 0..inf: n < 5", {"measure": None}, "needs a measure"),
        ("forall n in reals: n < 5", {"successors": ("n",)}, "only an integer"),
        ("forall n in 0..inf: n < 5", {"cases": (OtherBinding((("m", "0"),)),)}, "for no variable"),
        ("forall n in 0..inf: n < 5", {"laws": (Recurrence("n'"),)}, "no recurrence"),
        ("forall n in 0..inf: n < 5", {"laws": (Recurrence("factorial(1*n')"),)}, "does not occur"),
        ("forall n in 0..inf: n < 5", {"laws": (SplitRange("n'", Polynomial(())),)}, "about something else"),
        ("forall n in 0..inf: n < 5", {"laws": (TermByTerm((), "i"),)}, "only sums"),
        ("forall n in 0..inf: n < 5", {"laws": (TermByTerm((), "n"),)}, "one name"),
        ("forall n in 0..inf: n < 5", {"laws": (TermByTerm((), "i"), TermByTerm((), "i"))}, "one name"),
    ],
)
def test_malformed_steps(claim, fields, reason):
    assert reason in rejection(induction(claim, **fields))


def test_sums_compared_term_by_term_have_one_length():
    one = Polynomial.of(1)
    law = TermByTerm(((one, "sauer(5,1*n')"), (one, "sauer(5,-1 + 1*n')")), "i")
    assert "differ in length" in rejection(induction("forall n in 0..inf: sauer(5, n) < 9", laws=(law,)))


def test_an_index_is_chosen_after_what_it_depends_on():
    name, own = "sauer(5,1*n')", Polynomial(((1, ("i'",)),))
    laws = TermByTerm(((Polynomial.of(1), name),), "j"), TermByTerm(((own, name),), "i")
    certificate = induction("forall n in 0..inf: sauer(5, n) < 9", laws=laws)
    assert "not declared" in rejection(certificate)


def test_an_unknown_quantity_may_depend_on_an_index():
    row, quantity = reals.lone_symbol(SAUER(5, variable("n", integer=True).term)), variable("?0")
    law = TermByTerm(((Polynomial.of(1), row),), "i", Polynomial.of(quantity.term))
    with pytest.raises(Rejected, match="quantity that is not known"):
        law.formula(None, {row: row, quantity: quantity}, 0, ())


def test_an_auxiliary_term_has_no_listed_variable():
    certificate = induction("forall k in 0..1, n in 0..inf: n < 5", auxiliary=("sum(i in k..n: 1/2^i)",))
    assert "no symbol" in rejection(certificate)


@pytest.mark.parametrize(
    ("exponent", "plainly"),
    [("n", lambda n, k: n), ("2*n - 3", lambda n, k: 2 * n - 3), ("3*n*k - k", lambda n, k: 3 * n * k - k)],
)
def test_signed_powers_take_their_true_values(exponent, plainly):
    env = {"x": variable("x"), "n": variable("n", integer=True), "k": variable("k", integer=True), "y": variable("y")}
    node = Scope(library()).read(f"forall x in reals, y in reals, n in reals, k in reals: x^({exponent}) = y", "")[-1]
    evaluator, wd = SignedPowers(new_prover(node.formula, theorems=False).facts, None, {}), Conditions()
    holds = evaluator.truth(node.formula.args[-1], {name: x.term for name, x in env.items()}, wd)
    for x, n, k in product(range(-2, 3), repeat=3):
        power = plainly(n, k)
        at = {env["x"]: x, env["n"]: n, env["k"]: k}
        assert instance(wd.failure, at) is (x == 0 and power < 0)
        if x != 0 or power >= 0:
            value = reals.power(x, power)
            assert [instance(holds, at | {env["y"]: y}) for y in (value, value + 1)] == [True, False]


def test_recurrences_hold_at_poles_and_outside_the_triangle():
    n, k = variable("n", integer=True), variable("k", integer=True)
    for term in BINOM(n.term, k.term), reals.factorial(k.term):
        symbol = reals.lone_symbol(term)
        law = Recurrence(symbol).formula({symbol: symbol})
        assert list(atoms(law))
        assert all(instance(law, {n: a, k: b}) is True for a, b in product(range(-3, 6), repeat=2))


def test_symbols_take_their_true_values():
    n, k = variable("n", integer=True), variable("k", integer=True)
    for a, b in product(range(6), range(-2, 8)):
        row = [math.comb(a, i) for i in range(b + 1)]
        assert reals.substitute(SAUER(n.term, k.term), {n: a, k: b}) == sum(row)
        assert reals.substitute(BINOM(n.term, k.term), {n: a, k: b}) == sum(row[-1:])


@pytest.mark.parametrize(
    "claim",
    [
        "forall m in 1..inf: sum(k in 1..m: 1/(k*(k + 1))) = m/(m + 1)",
        "forall n in 1..inf: sum(i in 1..n: 1/i) <= 1 + ln(n)",
        "forall n in 2..inf: prod(k in 2..n: 1 - 1/k) = 1/n",
        "forall n in 0..inf: sum(j in 0..n: 2^j * binom(n, j)) = 3^n",
        "forall r in 0..inf, n in r..inf: sum(i in r..n: binom(i, r)) = binom(n + 1, r + 1)",
        "forall n in 1..inf, j in 1..n: sum(i in 1..n: if i = j then 2^i else 0) = 2^j",
        "forall n in 1..inf: sum(i in 1..n: 1/i) = sum(j in 0..n - 1: 1/(j + 1))",
        "forall n in 1..inf: sum(i in 0..n: (-1)^i * binom(n, i)) = 0",
        "forall n in 1..inf: sum(i in 1..n: 1/i^2) < 1.7",
        "forall n in 1..inf: sum(i in 1..n: i/2^i) < 2",
        "forall n in 1..inf: sum(i in 1..n: 1/i) = sum(i in 1..n: 1/(n + 1 - i))",
        "forall n in 0..inf, m in 0..inf: sum(i in 1..n, j in 1..m: 2^(i*j)) = sum(j in 1..m, i in 1..n: 2^(i*j))",
    ],
)
def test_found_and_true_at_small_sizes(claim):
    assert sp.check(claim, theorems=False).verdict == "proved"
    assert sp.check(claim.replace("..inf", "..6"), theorems=False).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        pytest.param("forall n in 1..inf, j in 0..n: sum(i in 1..n: if i = j then 1 else 0) = 1", id="j out of range"),
        pytest.param("forall i in 0..inf: sum(j in 0..i: 2^i) = sum(j in 0..i: 2^j)", id="capture"),
        pytest.param("forall n in 0..inf: sum(i in 1..n: 1/i) < sum(i in 1..n: 2/i)", id="strict, and empty"),
        pytest.param("forall n in -3..inf: sum(i in 0..n: 2^i) = 2^(n + 1) - 1", id="a range of negative length"),
    ],
)
def test_near_misses_are_refuted(claim):
    assert sp.check(claim, theorems=False).verdict == "refuted"


def test_the_explanation_has_base_and_step():
    text = sp.check(GEOMETRIC, theorems=False).explain()
    assert all(words in text for words in ("By induction on", "Base", "Step"))
