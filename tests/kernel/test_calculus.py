"""Taylor's theorem about a term, and the cases around it: what is proved, and what must be rejected."""

from random import Random

import pytest

import shatterproof as sp
from forging import forged, proof_of, rejection, verified, with_estimates
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.signs.possible import ANY, BOTH, NEGATIVE, POSITIVE
from shatterproof.kernel.theories.analysis.inequalities import (
    Calculus,
    SignProof,
    compared_terms,
    on_real_variables,
    open_branches,
)
from shatterproof.kernel.theories.analysis.regions import Region
from shatterproof.kernel.theories.analysis.taylor import RegionInference, infer_on
from shatterproof.present.prose import calculus as prose
from shatterproof.present.prose.words import plain
from shatterproof.search.analysis.calculus import settle_by_calculus
from shatterproof.search.analysis.sampling import sampled_signs, samples
from shatterproof.search.analysis.sign_proofs import SignSearch
from shatterproof.search.prover import Prover, finish

X, Y = variable("x"), variable("y")
x, y = X.term, Y.term
KL = "forall p in reals, q in reals where 0 < p < 1 and 0 < q < 1: p*ln(p/q) + (1 - p)*ln((1 - p)/(1 - q))"
HOEFFDING = "forall p in reals(0, 1), h in reals: -h*p + ln(1 - p + p*exp(h)) <= h^2/"
OPEN = "a case is not ruled out"


def searched(claim):
    """The proof after this search alone, and the step that it found."""
    proof = proof_of(claim)
    with proof.in_force():
        goal = Quantified.of(proof.claim, len(proof.claim.args) - 1, {})
        finish(settle_by_calculus(Prover(proof, lambda *_: (), False, {}), goal))
    [accepted] = proof.steps.values()
    return proof, accepted


def moved(step, claim):
    """A certificate for another claim, with the same argument."""
    about = Binders(proof_of(claim).claim.text, step.about.left)
    return with_estimates(forged(claim, Calculus(about, step.cases)))


@pytest.mark.parametrize(
    "claim",
    [
        HOEFFDING + "8",
        KL + " >= 2*(p - q)^2",
        "forall x in reals, y in reals where y > 0: x*y <= exp(x) + y*ln(y) - y",
        "forall u in reals, v in reals, t in reals(0, 1): exp(t*u + (1 - t)*v) <= t*exp(u) + (1 - t)*exp(v)",
        "forall x in reals, y in reals where x != y: exp(x) > exp(y)*(1 + x - y)",
        "forall x in reals(0, inf), y in reals(0, inf): sqrt(x*y) <= (x + y)/2",
    ],
)
def test_a_lemma_is_proved_stored_and_explained(claim):
    proof, accepted = searched(claim)
    verified(moved(accepted.step, claim))
    for full in False, True:
        assert "We show that" in plain(" ".join(prose.argued(proof, accepted, accepted.step, full)))


def test_the_words_are_those_of_a_lecture():
    proof, accepted = searched(HOEFFDING + "8")
    words = plain(" ".join(prose.argued(proof, accepted, accepted.step, False)))
    assert "f(0) = f'(0) = 0" in words and "Taylor's theorem about h = 0" in words


@pytest.mark.parametrize("claim", [HOEFFDING + "9", KL + " >= 2.01*(p - q)^2"])
def test_a_near_miss_has_a_short_counterexample(claim):
    result = sp.check(claim, theorems=False)
    assert result.verdict == "refuted"
    assert all(len(value) <= 6 for value in result.counterexample.values())


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (HOEFFDING + "8", HOEFFDING + "9"),
        (HOEFFDING + "8", HOEFFDING.replace("<=", "<") + "8"),
        (HOEFFDING + "8", HOEFFDING.replace("(0, 1)", "(0, 2)") + "8"),
        (KL + " >= 2*(p - q)^2", KL + " >= 3*(p - q)^2"),
        (KL + " >= 2*(p - q)^2", KL.replace("0 < p", "0 <= p") + " >= 2*(p - q)^2"),
    ],
)
def test_the_argument_does_not_serve_a_false_or_undefined_claim(true, false):
    assert rejection(moved(searched(true)[1].step, false))


def test_every_case_is_needed_and_no_more():
    claim = KL + " >= 0"
    step = searched(claim)[1].step
    for cases, reason in ((), OPEN), (step.cases[:-1], OPEN), ((*step.cases, (0, None)), "go on after their end"):
        assert reason in rejection(moved(Calculus(step.about, cases), claim))


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        (SignProof("taylor", ("x",), "x", 2), "an anchor depends on the variable"),
        (SignProof("taylor", ("x",), "y", 0), "order of an expansion is out of range"),
        (SignProof("taylor", ("z",), "y", 2), "something that the term does not have"),
        (SignProof("taylor", ("exp(1*x)",), "y", 2), "applied at the wrong symbols"),
        (SignProof("substitute", ("x",), "y"), OPEN),
    ],
)
def test_a_malformed_inference_is_rejected(proof, reason):
    claim = "forall x in reals, y in reals: exp(x) + x >= exp(y) + y"
    assert reason in rejection(moved(Calculus(Binders(claim, 2), ((0, proof),)), claim))


def expansion(claim, anchor, order):
    """A certificate that takes the hypotheses, and then expands in x with no premise but what is evident."""
    proof, cases = proof_of(claim), []
    left = len(proof.claim.args) - 1
    with proof.in_force():
        formula, variables = on_real_variables(Quantified.of(proof.claim, left, {}), proof.evaluator())
        waiting = [(Region(), formula)]
        while waiting:
            region, formula = waiting.pop()
            terms = compared_terms(formula, variables)
            term = min(terms, key=lambda term: not term.plain)
            cases.append((terms.index(term), None if term.plain else SignProof("taylor", ("x",), anchor, order)))
            if term.plain:
                waiting += reversed(open_branches(region, formula, term, region.evident_signs(term), variables))
    return with_estimates(forged(claim, Calculus(Binders(proof.claim.text, left), tuple(cases))))


@pytest.mark.parametrize(
    ("claim", "true", "false", "anchor", "order"),
    [
        pytest.param("{}: exp(-1/x) + x <= exp(-1) + 1", "0 < x < 1", "x < 0", "1", 1, id="a pole on the segment"),
        pytest.param("x > 2: exp(-1/x) >= {}", "exp(-1/2)", "exp(-1/3)", "2", 1, id="the value at the anchor"),
        pytest.param("x > 1: exp(x) - e*x {} 0", ">=", "<=", "1", 2, id="the sign of the remainder"),
        pytest.param("{}: exp(x) >= exp(y)", "x >= y", "x <= y", "y", 1, id="the side of the anchor"),
        pytest.param("x > 0: exp({}) >= 1", "x", "x - floor(x) - floor(x^2)", "0", 1, id="a jump"),
        pytest.param("x > 2: exp({}) >= 1", "x", "x - abs(x^2 - 1) + 1", "0", 1, id="a corner"),
    ],
)
def test_an_expansion_is_accepted_only_where_the_theorem_applies(claim, true, false, anchor, order):
    claim = "forall x in reals, y in reals where " + claim
    assert OPEN in rejection(expansion(claim.format(false), anchor, order))
    verified(expansion(claim.format(true), anchor, order))


def by_taylor(term, conditions, anchor, order, moving=X):
    """With every premise that the search can prove."""
    search = SignSearch([X, Y])
    search.allowed = 10**5

    def ask(region, other):
        return search.derive(region, other, 1, True)[0]

    return infer_on(Region.of(conditions), term, RegionInference("taylor", [moving], anchor, order), ask, ask)


def test_the_segment_may_not_cross_a_pole():
    """The term is 0 at 1 and rises on both sides of its pole, yet is positive on the left."""
    assert by_taylor(1 - reals.inverse(x), [(x, NEGATIVE)], 1, 1) == ANY
    assert by_taylor(1 - reals.inverse(x), [(x - 1, POSITIVE)], 1, 1) == POSITIVE


def test_the_function_must_be_continuous_at_the_anchor():
    assert by_taylor(reals.ln(x), [(x, POSITIVE)], 0, 1) == ANY
    assert by_taylor(reals.root(x, 2), [(x, POSITIVE)], 0, 1) == POSITIVE
    assert by_taylor(reals.root(x, 2) - x, [(x, POSITIVE)], 0, 2) == ANY


def test_a_condition_counts_on_the_segment_only_if_the_anchor_meets_it():
    """The term is 0 at 0, and rises where x > 1."""
    assert -1 in by_taylor(x * x - x * 2, [(x - 1, POSITIVE)], 0, 1)


def test_a_condition_with_a_gap_does_not_count_on_the_segment():
    assert 1 in by_taylor(1 - reals.inverse(x), [(x, BOTH), (x - 1, NEGATIVE)], 1, 1)
    assert 1 in by_taylor(x * x * x - x * 3 + 2, [(x * x - 1, POSITIVE), (x + 1, NEGATIVE)], 1, 1)


def test_corners_and_jumps_have_no_derivative():
    for term in reals.larger(x, -x) - x, reals.fraction(x) - x, reals.root(x * x, 2) - 1:
        assert by_taylor(term, [], 1, 2) == ANY


def test_an_anchor_must_have_a_value():
    assert by_taylor(reals.exp(x) - y, [], reals.ln(y), 1) == ANY


def test_an_odd_order_minds_the_side():
    assert by_taylor(reals.exp(x) - reals.exp(y), [], y, 1) == ANY
    assert by_taylor(reals.exp(x) - reals.exp(y), [(x - y, NEGATIVE)], y, 1) == NEGATIVE


def test_pinsker_expands_in_p_and_not_in_q():
    unit = [(x, POSITIVE), (y, POSITIVE), (1 - x, POSITIVE), (1 - y, POSITIVE)]
    ln = reals.ln
    gap = x * (ln(x) - ln(y)) + (1 - x) * (ln(1 - x) - ln(1 - y)) - (x - y) * (x - y) * 2
    assert by_taylor(gap, unit, y, 2) == {0, 1}
    assert by_taylor(gap, unit, x, 2, moving=Y) == ANY


def test_no_expansion_contradicts_a_sample_point():
    random, decided = Random(1), 0
    parts = [x, y, x * x, x * y, reals.exp(x), reals.exp(y - x), reals.ln(x), reals.inverse(x - y), reals.root(x, 2)]
    for _ in range(120):
        term = sum(part * random.choice((1, -1, 2)) for part in random.sample(parts, 2))
        anchor = random.choice((y, 1, 2, y * 2 + 1))
        term -= reals.substitute(term, {X: anchor}) if anchor != y else 0
        conditions = [(c, random.choice((POSITIVE, NEGATIVE, BOTH))) for c in random.sample([x - y, y, x - 1], 2)]
        signs = by_taylor(term, [(x, POSITIVE), *conditions], anchor, random.choice((1, 1, 2)))
        assert sampled_signs(samples(Region.of([(x, POSITIVE), *conditions]), [X, Y]), term) <= signs
        decided += signs != ANY
    assert decided >= 5
