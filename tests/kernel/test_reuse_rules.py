"""The rules that carry earlier certificates: what they accept, and what they must reject."""

from dataclasses import replace
from fractions import Fraction
from math import exp, log, sin, sqrt
from random import Random

import pytest

from forging import forged, genuine, proof_of, rejection, verified
from shatterproof.kernel.api import (
    Answer,
    Argument,
    Binders,
    ByInstances,
    Earlier,
    Instance,
    Lend,
    Poly,
    Polynomial,
    Problem,
    Quantified,
    TrueSign,
    WithInstances,
    all_of,
    decode,
    fold,
    terms_of,
    true_sign,
)
from shatterproof.language.source import Source
from shatterproof.search.prover import finish
from shatterproof.search.reuse.lemmas import lemmas_about
from shatterproof.search.settle import new_prover
from shatterproof.search.signs.function_laws import range_terms
from shatterproof.search.signs.lazy_smt import refute

RAYS = "family f = { x : x >= a } for a"
INTERVALS = "family f = { x : a <= x <= b } for a, b"


def earlier(claim, theorems=False):
    return Earlier(decode(genuine(claim, theorems)))


def by_instance(claim, proved, part=0, **terms):
    """With the best argument that the search finds, or else an empty one."""
    node = proof_of(claim).claim
    prover, left, argument = new_prover(node), len(node.args) - 1, None
    nodes = {name: prover.proof.context().parse(text, ("x", "y", "k", "d", "P")) for name, text in terms.items()}
    forall = proof_of(proved).claim
    if forall.name == "forall" and all(
        term.free <= {b.name for b in node.args[:-1]} - {"k"} for term in nodes.values()
    ):
        with prover.proof.in_force():
            argument = finish(refute(prover, WithInstances(Quantified.of(node, left, {}), [(forall, nodes)])))
    instance = Instance(earlier(proved), tuple(terms.items()), part)
    step = ByInstances(Binders(claim, left), (instance,), argument if isinstance(argument, Argument) else Argument())
    return forged(claim, step)


def test_facts_are_lent_by_content_and_not_by_name():
    lent = Lend(earlier(f"{RAYS}\nvc(f) <= 1"))
    assert verified(forged("vc(g) <= 1", lent, definitions=["family g = { t : t >= c } for c"])).value is True
    assert "do not settle" in rejection(forged("vc(f) <= 1", lent, definitions=[INTERVALS]))


def test_a_statement_is_lent_by_content_and_not_by_its_text():
    claim = "forall x in reals: x^2 + c >= 0"
    lent = Lend(earlier(f"let c = 0\n{claim}"))
    assert verified(forged(claim, lent, definitions=["let c = 0"])).value is True
    assert "do not settle" in rejection(forged(claim, lent, definitions=["let c = -1"]))


def test_a_carried_certificate_is_checked():
    true = decode(genuine("vc(rays) <= 1"))
    for wrong, reason in [
        (replace(true, steps=()), "do not settle"),
        (replace(true, claim="vc(rays) <= 0"), "do not settle"),
        (replace(true, claim="vc(rays) > 1"), "another answer"),
        (replace(true, claim="vc(rays) > 1", answer=Answer("refuted")), "it is not proved"),
        (replace(true, claim="1", steps=(), answer=Answer("proved", "1", "1", "1")), "it is not proved"),
        (replace(true, encoding=replace(true.encoding, listed=-1)), "out of range"),
    ]:
        assert reason in rejection(forged("true", Lend(Earlier(wrong))))


def test_a_certificate_cannot_carry_itself():
    certificate = forged("true", Lend(earlier("true")))
    certificate["earlier"][0]["steps"] = [{"rule": "by", "earlier": 0}]
    assert "not that of an earlier entry" in rejection(certificate)


def test_citations_are_passed_along_and_a_shared_claim_is_carried_once():
    certificate = decode(genuine("growth(disks, 100) <= 10^6", theorems=True))
    cited = verified(forged("true", Lend(Earlier(certificate)))).rests_on
    for _ in range(25):
        shared = Earlier(certificate)
        certificate = replace(certificate, claim="true", definitions=(), steps=(Lend(shared), Lend(shared)))
    stored = forged("true", Lend(Earlier(certificate)))
    assert (len(stored["earlier"]), verified(stored).rests_on) == (26, cited) and cited


@pytest.mark.parametrize(
    ("proved", "term", "true", "false"),
    [
        pytest.param(
            "forall z in reals(0, inf): sin(z) <= z",
            "x*y",
            "forall x in reals, y in reals where x*y >= 0: sin(x*y) <= x*y",
            "forall x in reals, y in reals: sin(x*y) <= x*y",
            id="in range",
        ),
        pytest.param(
            "forall z in reals where z >= 0: sin(z) <= z",
            "x*y",
            "forall x in reals, y in reals where x*y >= 0: sin(x*y) <= x*y",
            "forall x in reals, y in reals: sin(x*y) <= x*y",
            id="within its where",
        ),
        pytest.param(
            "forall z in 0..inf: z^2 >= z",
            "x",
            "forall x in 0..inf: x^2 >= x",
            "forall x in reals(0, inf): x^2 >= x",
            id="whole",
        ),
        pytest.param(
            "forall z in reals: exp(z) >= 1 + z",
            "ln(x)",
            "forall x in reals where x > 0: x >= 1 + ln(x)",
            "forall x in reals: x >= 1 + ln(x)",
            id="the statement is defined",
        ),
        pytest.param(
            "forall z in reals: z^2 >= 0",
            "sqrt(x)",
            "forall x in reals(0, inf): x >= 0",
            "forall x in reals: x >= 0",
            id="the term is defined",
        ),
    ],
)
def test_an_instance_holds_only_under_its_conditions(proved, term, true, false):
    certificate = by_instance(true, proved, z=term)
    assert verified(certificate).value is True
    assert "do not clash" in rejection(by_instance(false, proved, z=term))
    certificate["claim"] = certificate["steps"][0]["about"]["text"] = false
    assert rejection(certificate).startswith("step 1")


def test_the_earlier_claim_captures_no_variable():
    proved = "forall x in reals, y in reals where x > y: x^3 > y^3"
    assert verified(by_instance("forall x in reals, y in reals where y > x: y^3 > x^3", proved, x="y", y="x")).value
    assert rejection(by_instance("forall x in reals, y in reals where y > x: x^3 > y^3", proved, x="y", y="x"))


def test_only_a_conjunct_that_is_a_forall_is_instantiated():
    claim = "forall x in reals: x > 0"
    for proved in f"({claim}) or true", f"not {claim}", "exists x in reals: x > 0":
        assert "no such `forall`" in rejection(by_instance(claim, proved, x="x"))
    assert "no such `forall`" in rejection(by_instance(claim, "forall x in reals: x^2 >= 0", part=-1, x="x"))


def test_a_listed_variable_is_in_no_term():
    """Its value could be a term that is not defined."""
    claim = "forall x in reals, k in [sqrt(x)]: true"
    assert "are listed" in rejection(by_instance(claim, "forall z in reals: z^2 >= 0", z="k"))


def test_points_are_distinct_only_in_their_own_domain():
    claim = "forall x in reals, d in [2, 1], P in configs(2, d): P[1][1] != P[2][1]"
    assert rejection(by_instance(claim, "forall z in 2..inf: z > 1", z="size(P | {})")).startswith("step 1")


def test_a_sign_is_asserted_only_where_the_term_has_a_value():
    claim = "forall x in reals: sqrt(x) >= 1 or x >= 0"
    sign = TrueSign(Polynomial(((1, ("root(1*x,2)", "root(1*x,2)")), (-1, ("x",)))))
    assert "do not clash" in rejection(forged(claim, ByInstances(Binders(claim, 1), (), Argument((sign,)))))


def number(term, point):
    """In floating point, with none of the kernel's arithmetic. Where a function has no value, any number will do."""
    functions = {"exp": exp, "ln": log, "sin": sin, "root": lambda x, _: sqrt(x), "inverse": lambda x: 1 / x}

    def of(symbol):
        try:
            return functions[symbol.function](*(number(arg, point) for arg in symbol.args))
        except (ValueError, ZeroDivisionError):
            return -0.77

    total = 0.0
    for monomial, c in terms_of(term).items():
        value = float(Fraction(str(c)))
        for symbol in monomial:
            value *= of(symbol) if symbol.function else point[symbol]
        total += value
    return total


def test_instances_and_signs_are_true_at_random_points():
    random, texts = Random(1), ["x", "x*y", "x/y", "ln(x)", "sqrt(y) - x", "sin(x) + y", "-x", "exp(y)", "1/(x - y)"]
    proof = proof_of("forall x in reals, y in reals: false")
    goal, lemmas = Quantified.of(proof.claim, 2, {}), list(lemmas_about({"exp", "ln", "sin", "sqrt"}).values())
    for lemma in lemmas * 5:
        terms = {b.name: proof.scope.term(Source(random.choice(texts), ""), "xy") for b in lemma.args[:-1]}
        with proof.in_force():
            problem = Problem(proof.evaluator(), WithInstances(goal, [(lemma, terms)]))
            formula = all_of((problem.root, *(true_sign(t) for s in problem.symbols for t in range_terms(s))))
        for _ in range(8):
            point = {"x": random.uniform(-2, 2), "y": random.uniform(-2, 2)}

            def atom(bit, point=point):
                assert isinstance(bit.meaning, Poly)
                return number(bit.meaning, point) > 1e-9

            assert fold(formula, bool, atom, lambda x: not x, lambda need, parts: sum(parts) >= need), (terms, point)
