"""The inferences about the sign of a real term. A certificate may apply any of them anywhere, in any order."""

from collections import Counter
from contextlib import suppress
from itertools import product
from typing import get_args

import mpmath
import pytest
from flint import fmpq

import random_terms as oracle
from effort import cases
from forging import forged, proof_of, rejection, verified
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.algebra.polynomials import Poly, variable
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.signs.possible import ANY, interior, interval_signs
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.theories.analysis.covering import Enclose
from shatterproof.kernel.theories.analysis.estimates import Derivation, Derivations, Inference, Rule, infer, key_of
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.search.derivations import Estimator

RULES = get_args(Rule)


def closed(low, high, name="x"):
    return variable(name, low, high).term


def strictly(low, high, name="x"):
    return interior(name, low, high, 0)


def term_of(text, **values):
    node = Scope(library()).term(Source(text, "<test>"), list(values))
    return proof_of("true").evaluator().value(node, values, Conditions())


def by(rule, *at, premises=()):
    return Derivation((Inference(rule, at, tuple(premises)),))


def replayed(term, derivation):
    return Derivations({key_of(term): derivation})(term)


def sharpest(term):
    return (isinstance(term, Poly) and Estimator()(term)) or interval_signs(term)


def inferred(rule, term):
    """All that the rule says at any place, when its premises are as sharp as the search can make them."""
    signs = ANY
    for at in [(), *product(range(4)), *product(range(3), repeat=2)]:
        with suppress(Rejected):
            signs &= infer(rule, at, term, sharpest, sharpest)
    return signs


SHOWN = [
    ("termwise", "exp(-x)", closed(0, INF), {1}),
    ("termwise", "-x^2 - x", strictly(0, 1), {-1}),
    ("termwise", "1/(x - 2)", strictly(0, 2), {-1}),
    ("termwise", "ln(x) - sqrt(x)", strictly(0, 1), {-1}),
    ("factors", "x^2 - 2*x + 1", closed(-INF, INF), {0, 1}),
    ("factors", "2*x - 2*x^2", strictly(0, 1), {1}),
    ("fraction", "x mod 1 - 1", closed(0, INF), {-1}),
    ("rewrite", "1 - 1/x", strictly(1, INF), {1}),
    ("rewrite", "1 + 1/x", strictly(-1, 0), {-1}),
    ("rewrite", "sqrt(x) - x", strictly(0, 1), {1}),
    ("rewrite", "1 - exp(x)", strictly(0, 1), {-1}),
    ("rewrite", "ln(x + 1) - x", strictly(0, 1), {-1}),
    ("curves", "factorial(x) - x^x * exp(-x)", variable("x", 1, INF, True).term, {1}),
    ("ends", "x - x^2", closed(0, 1), {0, 1}),
    ("ends", "x + x^2", closed(-1, 0), {-1, 0}),
    ("reciprocal", "x*sin(1/x) - 1", strictly(1, INF), {-1}),
    ("slope", "exp(x) - 1 - x", strictly(0, INF), {1}),
    ("slope", "exp(x) - 1 - x", strictly(-INF, 0), {1}),
    ("slope", "sin(x) - x", strictly(0, 1), {-1}),
]

# A term on which a careless form of the rule would lose a sign, and signs that it does have.
TRAPS = [
    ("termwise", "x + x^2", closed(0, 1), {0, 1}),
    ("termwise", "x mod 1", closed(0, 5), {0, 1}),
    ("termwise", "sqrt(x)", closed(0, 1), {0, 1}),
    ("termwise", "ln(x)", strictly(0, 2), ANY),
    ("termwise", "1/x", closed(-1, 1), {-1, 1}),
    ("termwise", "sin(x) + x^2", closed(-1, 1), ANY),
    ("factors", "-x^2 + 2*x - 1", closed(0, 2), {-1, 0}),
    ("factors", "x^3 - x", strictly(0, 2), ANY),
    ("fraction", "x mod 1", closed(0, 5), {0, 1}),
    ("fraction", "2*(x mod 1) - 1", closed(0, 5), ANY),
    ("fraction", "x - 1", closed(0, 5), ANY),
    ("rewrite", "1/x - 1", closed(-2, 2), ANY),
    ("rewrite", "sqrt(x) + 2", closed(0, 1), {1}),
    ("rewrite", "x*sqrt(x + 2) - 3", closed(-2, 1), {-1}),
    ("rewrite", "x*sqrt(x + 9) - 1", closed(-5, -1), {-1}),
    ("rewrite", "exp(x) + x", closed(-1, 1), ANY),
    ("rewrite", "x*exp(x) - 1", closed(-1, 1), ANY),
    ("rewrite", "x*ln(x + 3) - 1", closed(-1, 1), ANY),
    ("rewrite", "ln(x)^2 - 1", closed(fmpq(1, 10), 2), ANY),
    ("curves", "factorial(x) - 1", variable("x", 0, 3, True).term, {0, 1}),
    ("curves", "(x - 3)*(factorial(x) - 1)", variable("x", 1, 5, True).term, ANY),
    ("curves", "x - 1", closed(0, 2), ANY),
    ("ends", "x^2 - x", closed(0, 1), {-1, 0}),
    ("ends", "x^2 - x + 1/8", closed(0, 1), ANY),
    ("ends", "x mod 1 + x - 1", closed(fmpq(1, 2), 1), {0, 1}),
    ("ends", "x + 1", closed(-INF, 0), ANY),
    ("reciprocal", "x - 2", strictly(1, INF), ANY),
    ("reciprocal", "x - 1", closed(1, INF), {0, 1}),
    ("reciprocal", "x + 1/2", strictly(-1, INF), ANY),
    ("reciprocal", "x - 1", strictly(0, INF), ANY),
    ("slope", "exp(x) - 1", closed(0, 1), {0, 1}),
    ("slope", "-1/x - 1", strictly(-1, 1), {-1, 1}),
    ("slope", "-1/(x - 1/2) - 2", strictly(0, INF), {-1, 1}),
    ("slope", "ln(x) + 1", strictly(0, 1), ANY),
    ("slope", "x mod 1 - x/2", strictly(0, 3), ANY),
    ("slope", "abs(x - 1) - 1", strictly(0, 3), ANY),
    ("slope", "sqrt((x - 1)^2) - 1", strictly(0, 3), ANY),
    ("slope", "sin(x)", strictly(0, 7), ANY),
    ("slope", "x*exp(-x) - 1/10", strictly(1, INF), ANY),
    ("slope", "factorial(x) - 2", strictly(0, 4), ANY),
]


def test_every_rule_has_examples_and_traps():
    assert {rule for rule, *_ in SHOWN} == {rule for rule, *_ in TRAPS} == set(RULES)


@pytest.mark.parametrize(("rule", "text", "x", "signs"), SHOWN)
def test_a_rule_shows_what_it_should(rule, text, x, signs):
    assert inferred(rule, term_of(text, x=x)) == signs


@pytest.mark.parametrize(("rule", "text", "x", "signs"), TRAPS)
def test_no_rule_loses_a_sign(rule, text, x, signs):
    term = term_of(text, x=x)
    assert inferred(rule, term) >= signs
    assert all(inferred(other, term) >= signs for other in RULES)


def test_a_slope_holds_for_every_value_of_the_other_variables():
    assert inferred("slope", term_of("x*y", x=strictly(0, 1), y=closed(0, 1, "y"))) >= {0, 1}
    assert inferred("slope", term_of("x*y", x=strictly(0, 1), y=closed(-1, 1, "y"))) == ANY


def quantity():
    """It lies from n to n^2, for an n >= 2."""
    q, n = variable("quantity", 0, INF), closed(2, INF, "n")
    q.curves = (n,), (n * n,)
    return q.term, n


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("q - 1", {1}),
        ("n - q", {-1, 0}),
        ("q - n^3", {-1}),
        ("q - 2*n", ANY),
        ("(n - 3)*(q - 1)", ANY),
        ("q^2 - 9", ANY),
    ],
)
def test_curves_bound_only_a_term_that_moves_one_way(text, signs):
    q, n = quantity()
    assert inferred("curves", term_of(text, q=q, n=n)) == signs


@pytest.mark.parametrize(("rule", "index"), list(product(["ends", "reciprocal", "slope"], [0, 1])))
def test_no_variable_is_moved_while_a_curve_may_depend_on_it(rule, index):
    q, n = quantity()
    with pytest.raises(Rejected, match="moved under a quantity"):
        replayed(reals.exp(q) - n, by(rule, index))


@pytest.mark.parametrize(
    ("derivation", "reason"),
    [
        *((by(rule, 0), "wrong number of choices") for rule in ("termwise", "factors")),
        *((by(rule), "wrong number of choices") for rule in RULES[2:]),
        *((by(rule, 0, 0, 0), "wrong number of choices") for rule in RULES),
        *((by(rule, index), "does not have") for rule in RULES[2:] for index in (-1, 2, 10**30)),
        *((by("slope", 0, index), "does not have") for index in (-1, 2)),
    ],
)
def test_a_choice_that_is_not_there_is_rejected(derivation, reason):
    with pytest.raises(Rejected, match=reason):
        replayed(term_of("exp(x) - 1 - x", x=strictly(0, 1)), derivation)


def test_a_premise_that_is_left_out_is_not_taken_on_trust():
    term = term_of("exp(x) - 1 - x", x=strictly(0, INF))
    assert replayed(term, Derivation(())) == ANY
    assert replayed(term, by("slope", 0)) == {0, 1}
    assert replayed(term, by("slope", 0, premises=[None, None, by("slope", 0)])) == {0, 1}
    assert replayed(term, by("slope", 0, premises=[None, by("slope", 0)])) == {1}


def test_a_derivation_under_the_key_of_another_term_is_replayed_on_that_term():
    true, false = (term_of(text, x=closed(0, 1)) for text in ("exp(x) - 1 - x", "exp(x) - 1 - 2*x"))
    (estimator := Estimator())(true)
    assert replayed(true, derivation := estimator.found[key_of(true)]) == {0, 1}
    assert -1 in replayed(false, derivation)


def test_a_fractional_part_gets_a_new_variable_each_time():
    """The term is -f^2 / (2 + 2f). With one variable for f outside the denominator and in it, its slope looks zero."""
    definitions, text = ["let f = exp(10^6) mod 1"], "(f + f^2/2) / (1 + f) - f"
    term = -proof_of(f"{definitions[0]}\n{text}").evaluate()[0]
    slope = by("slope", 0, premises=[None, None, by("fraction", 1, premises=[by("termwise")])])
    derivation = by("fraction", 0, premises=[None, by("rewrite", 1, premises=[None, slope])])
    certificate = forged(f"{text} >= 0", definitions=definitions, estimates=((key_of(term), derivation),))
    assert "do not settle" in rejection(certificate)


def test_a_polynomial_that_would_take_long_to_factor_says_nothing():
    term = term_of("(x^101 - x - 1)^2", x=closed(-INF, INF))
    assert inferred("factors", term) == ANY
    assert inferred("factors", term_of("(x^100 - x - 1)^2", x=closed(-INF, INF))) == {0, 1}


def with_derivation(derivation):
    claim = "forall x in reals(0, 1): x^2 <= x"
    estimates = ((key_of(term_of("x^2 - x", x=closed(0, 1))), derivation), ("unused", by("slope", 99)))
    return forged(claim, Enclose(Binders(claim, 1), ("bound",)), estimates=estimates)


def test_a_certificate_written_by_hand_keeps_only_the_estimates_that_it_needs():
    factors = by("factors", premises=[None, None, None])
    assert len(verified(with_derivation(factors)).certificate.estimates) == 1
    assert rejection(with_derivation(Derivation(()))) == "step 1: a piece is not ruled out"


def test_a_long_chain_of_derivations_is_rejected():
    certificate = with_derivation(by("termwise"))
    chain = [[], *([{"rule": "factors", "premises": [None, index, index]}] for index in range(20_000))]
    certificate |= {"derivations": chain, "estimates": dict.fromkeys(certificate["estimates"], 20_000)}
    assert "nested too deeply" in rejection(certificate)


def random_derivation(random, term, depth, used):
    """Any rules at any places, and some premises from the search. `used` counts the rules that say something."""
    if depth == 0 or not isinstance(term, Poly) or len(term.terms) > 30 or len(interval_signs(term)) == 1:
        return None
    if depth < 3 and random.random() < 0.3 and (estimator := Estimator(fuel=100))(term):
        return estimator.found[key_of(term)]
    inferences = []
    for rule in random.sample(RULES, len(RULES))[: 1 + 2 * depth]:
        premises = []

        def ask(other, premises=premises):
            premises.append(random_derivation(random, other, depth - 1, used))
            return Derivations({})._replay(other, premises[-1])

        places = term.symbols if rule in ("fraction", "rewrite", "curves") else term.variables
        at = () if rule in ("termwise", "factors") else (random.randrange(len(places) or 1),)
        at += (random.randrange(2),) if rule == "slope" and random.random() < 0.3 else ()
        with suppress(Rejected):
            used[rule] += infer(rule, at, term, ask, ask) != ANY
            inferences.append(Inference(rule, at, tuple(premises)))
    return Derivation(tuple(inferences))


def random_case(random):
    """Fractional parts and factorials get more than their share, since a rule is about each."""
    box = {name: oracle.random_range(random) for name in random.choice(["x", "x", "x", "xy"])}
    other, pick = oracle.random_term(random, list(box), 1), random.random()
    if pick < 0.1:
        return box, ("-", ("mod", other, "1"), random.choice(["1", "x"]))
    if pick < 0.2:
        box["x"] = random.randrange(5), None, True
        return box, ("-", ("factorial", "x"), random.choice([other, ("^", ("/", "x", random.choice("1234")), "x")]))
    return box, oracle.random_gap(random, box)


def check_random_derivation(random, used):
    box, gap = random_case(random)
    symbols = oracle.variables(box)
    if open_ranges := random.random() < 0.5 and not any(integer for _, _, integer in box.values()):
        symbols = {name: min(strictly(x.low, x.high, name).symbols) for name, x in symbols.items()}
    if (built := oracle.built(gap, symbols)) is None or not isinstance(built[0], Poly):
        return
    term, failure = built
    with suppress(OutOfTime), time_limit(0.3):
        signs = replayed(term, random_derivation(random, term, 3, used) or Derivation(()))
        for point, value in oracle.samples(random, gap, box):
            at_an_end = any(x in box[name][:2] for name, x in point.items())
            if not (open_ranges and at_an_end) and oracle.at(failure, symbols, point) is False:
                assert mpmath.sign(value) in signs, f"{oracle.text(gap)} on {box}: {value} at {point}"
                used["compared"] += 1


def test_random_derivations_keep_every_sampled_sign():
    used = Counter()
    for random in cases(250):
        check_random_derivation(random, used)
    assert used["compared"] > 500
    assert {rule for rule in RULES if used[rule]} >= set(RULES)
