"""Families and configurations with a symbolic dimension: what is proved, what must be rejected, and small sizes."""

import random
from dataclasses import replace

import pytest

import shatterproof as sp
from forging import forged, genuine, proof_of, rejection, verified
from shatterproof.kernel.api import (
    Argument,
    Binders,
    ByDependence,
    ByExtremes,
    BySauerLemma,
    BySides,
    Earlier,
    Rejected,
    decode,
    reading_of,
    show,
)
from shatterproof.kernel.core.algebra.polynomials import variable
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.spaces.symbolic import size_symbol
from shatterproof.search.dimension.families import NamedFamily
from shatterproof.search.dimension.upper_bounds import bound_above
from shatterproof.search.prover import Prover, finish

DOT = "sum(i in 1..d: w[i]*x[i])"
DISTANCE = "sum(i in 1..d: (x[i] - w[i])^2)"
BOXES = "vc(boxes(d)) <= 2*d"
DEPENDENCE = ByDependence(about="F(d)", sizes=("d",))


def defining(body):
    return proof_of(f"family F(d) = {body}\nforall d in 1..inf: vc(F(d)) >= -1")


def facts_of(body):
    proof = defining(body)
    named = NamedFamily(
        proof.evaluate(proof.context().parse("F(d)", ("d",)), {"d": size_symbol(1).term})[0], "F(d)", ("d",)
    )
    with proof.in_force():
        finish(bound_above(Prover(proof, lambda *_: (), False, {}), named))
    return [fact for accepted in proof.steps.values() for fact in accepted.facts]


def refusal(body, step=DEPENDENCE):
    with pytest.raises(Rejected) as raised:
        defining(body).add(step)
    return str(raised.value)


@pytest.mark.parametrize(
    ("body", "bound"),
    [
        (f"{{ x[d] : {DOT} > c }} for w[d], c", "d + 1"),
        (f"{{ x[d] : {DOT} >= 1 }} for w[d]", "d"),
        (f"{{ x[d] : {DOT} >= c }} for w[d], c where c > 0", "d"),
        (f"{{ x[d] : {DOT} >= c }} for w[d], c where c >= 0", "d + 1"),
        (f"{{ x[d] : {DOT} >= c }} for w[d], c where forall i in 1..d: c > 0", "d + 1"),
        (f"{{ x[d + 1] : {DOT} + w[d + 1] <= x[d + 1] }} for w[d + 1]", "d + 1"),
        (f"{{ x[d] : c > 0 and {DOT} >= 0 }} for w[d], c", "d + 1"),
        (f"{{ x[d] : sqrt({DISTANCE}) <= r }} for w[d], r", "d + 1"),
        ("{ x[d] : sqrt(sum(i in 1..d: (exp(x[i]) - w[i])^2)) <= r } for w[d], r", "d + 1"),
        (f"{{ x[d] : a*{DISTANCE} <= r }} for w[d], a, r", "d + 2"),
        ("{ x[d] : sum(i in 1..d: (x[i] - c[i])^2/a[i]) < 1 } for a[d], c[d] where forall i in 1..d: a[i] > 0", "2*d"),
        ("{ x : sum(i in 0..d: a[i + 1]*x^i) >= 0 } for a[d + 1]", "d + 1"),
        ("{ x : x^d + sum(i in 1..d: a[i]*x^(i - 1)) >= 0 } for a[d]", "d"),
        ("{ x[d] : exists i in 1..d: x[i] >= a[i] } for a[d]", "d"),
        ("{ x[d] : max(i in 1..d: abs(x[i] - c[i])) <= r } for c[d], r", "2*d"),
        ("{ x[d] : min(i in 1..d: x[i] - c[i]) >= 0 } for c[d]", "d"),
        ("{ x[d] : forall i in 1..d: (x[i] - c[i])^2 <= r[i] } for c[d], r[d]", "2*d"),
        ("{ x[d + 1] : x[d + 1] <= t and forall i in 1..d: abs(x[i]) <= r[i] } for r[d], t", "d + 1"),
    ],
)
def test_the_bound_for_all_sizes(body, bound):
    assert show(substitute(facts_of(body)[-1].bound, {size_symbol(1): variable("d").term})) == bound


def random_finite_family(rng):
    """With finite ranges, the evaluator lists all the members at a given size, and uses no reading."""
    x, w = rng.choice(["x[i]", "x[i]^2", "abs(x[i])"]), rng.choice(["w[i]", "(w[i] + c)", "c", "i"])
    relation = rng.choice(["<", "<=", ">", ">="])
    member = rng.choice(
        [
            f"sum(i in 1..d: {w}*{x}) {relation} {rng.choice(['c', '1', '0', 'c*x[d + 1]', 'x[1]'])}",
            f"{rng.choice(['forall', 'exists'])} i in 1..d: {x} {rng.choice([relation, '='])} {w}",
        ]
    )
    guard, where = (
        rng.choice(["", "", "c != 0 and "]),
        rng.choice(["", "where c > 0", "where forall i in 1..d: w[i] > 0"]),
    )
    return f"{{ x[d + 1] in -1..1 : {guard}{member} }} for w[d] in -1..1, c in -1..1 {where}"


@pytest.mark.parametrize("seed", range(24))
def test_bounds_hold_at_small_sizes(seed):
    facts = facts_of(body := random_finite_family(random.Random(seed)))
    for d in range(3):
        actual, _ = proof_of(f"family F(d) = {body}\nvc(F({d}))").evaluate()
        for fact in facts:
            assert instance(fact.when, {size_symbol(1): d}) is False or actual <= substitute(
                fact.bound, {size_symbol(1): d}
            )


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f"{{ x[d] : {DOT}^2 >= 1 }} for w[d]", "linear in its sums"),
        (f"{{ x[d] : sin({DOT}) >= 0 }} for w[d]", "linear in its sums"),
        ("{ x[d] : sum(i in 1..d: sin(w[i]*x[i])) >= 0 } for w[d]", "both the point and a parameter"),
        (f"{{ x[d] : 0 <= {DOT} <= 1 }} for w[d]", "one inequality"),
        ("{ x[d] : sum(i in 1..d: sum(j in 1..d: w[i]*x[i]*x[j])) >= 0 } for w[d]", "cannot have"),
        ("{ x[d] : forall i in 1..d, j in 1..d: x[i] - x[j] <= w[i] - w[j] } for w[d]", "cannot have"),
        (f"{{ x[2*d] : {DOT} + sum(i in 1..2*d: v[i]*x[i]) >= 0 }} for w[d], v[2*d]", "cannot have"),
        ("{ x[d] : sum(i in 1..d: x[i]/w[i]) >= 0 } for w[d]", "may have no value"),
        (f"{{ x[d + 1] : {DOT} >= 1/c }} for w[d], c where forall i in 1..d: c > 0", "may have no value"),
    ],
)
def test_dependence_is_rejected(body, reason):
    assert reason in refusal(body)


@pytest.mark.parametrize(
    ("idle", "term"),
    [
        ("exists k in 1..2: k = 2 or sum(i in 1..d: sqrt(w[i])^2) > 0", "w[i]"),
        ("c < 0 or forall u in {sqrt(c)}: sum(i in 1..d: u^2) >= 0 or true", "c"),
        ("c < 0 or forall u in {sqrt(c)}: dot(u*w, u*w) >= 0 or true", "c*w[i]^2"),
    ],
)
def test_a_sum_of_squares_lends_no_sign_where_it_has_no_value(idle, term):
    """Where it has a value it is the sum of the term. That can be negative, and then two points are shattered."""
    member = f"x > a or sum(i in 1..d: {term}) < 0 and x < a - 1"
    assert "one inequality" in refusal(f"{{ x : ({idle}) and ({member}) }} for w[d], a, c")


@pytest.mark.parametrize(
    ("term", "where", "signed"),
    [
        ("(w[i] - c)^2", "true", True),
        ("(w[i] - c)^3", "true", False),
        ("(sqrt(w[i]) - c)^2", "forall i in 1..d: w[i] >= 0", True),
        ("sqrt(w[i])^2", "(forall i in 1..d: w[i] >= 0) and sum(i in 1..d: w[i]) < 1", False),
        ("w[i]", "exists k in 1..2: k = 2 or sum(i in 1..d: sqrt(w[i])^2) > 0", False),
        ("c", "c < 0 or forall u in {sqrt(c)}: sum(i in 1..d: u^2) > 1", False),
        ("c", "c <= 0 or forall u in {exp(ln(c)/2)}: sum(i in 1..d: u^2) > 1", False),
        ("c", "c <= 0 or forall u in {exp(ln(c))}: sum(i in 1..d: u) > 1", False),
        ("c*w[i]^2", "c < 0 or forall u in {sqrt(c)}: norm(u*w) > 1", False),
    ],
)
def test_the_sign_of_a_sum_rests_on_no_guard(term, where, signed):
    proof = defining(f"{{ x : x > sum(i in 1..d: {term}) }} for w[d], c where {where}")
    family, _ = proof.evaluate(proof.context().parse("F(d)", ("d",)), {"d": size_symbol(1).term})
    assert [symbol.low == 0 for symbol in reading_of(family).sums] == [signed]


@pytest.mark.parametrize(("argument", "cell"), [("w", "v[1]"), ("[w]", "v[1][1]")])
def test_a_family_inside_a_family_takes_no_vector(argument, cell):
    """Its parameter and w[1] would both be t1, and its growth would pass for a function of d alone."""
    inner = f"family G(v) = {{ y : a <= y < {cell} }} for a"
    outer = f"family F(d) = {{ x : d >= 1 and x <= growth(unions(G({argument}), d), 3) }} for w[1]"
    with pytest.raises(Rejected, match="cannot have"):
        proof_of(f"{inner}\n{outer}\nforall d in 1..inf: vc(F(d)) >= -1").add(DEPENDENCE)


def test_a_step_is_about_all_sizes():
    body = f"{{ x[d] : {DOT} >= 0 }} for w[d]"
    assert "a variable of its own" in refusal(body, replace(DEPENDENCE, about="F(2*d)"))
    assert "each size of the family once" in refusal(body, replace(DEPENDENCE, sizes=("d", "k")))
    assert "other kinds" in refusal(body, replace(DEPENDENCE, about="F(2)"))


def test_extreme_points_are_rejected():
    boxes = "{ x[d] : forall i in 1..d: a[i] <= x[i] <= b[i] } for a[d], b[d]"
    [step] = [accepted.step for accepted in verified(genuine(f"forall d in 1..inf: {BOXES}")).proof.steps.values()][:1]
    step = replace(step, about="F(d)")
    assert "needs an argument" in refusal(boxes, replace(step, arguments=()))
    assert "out of range" in refusal(boxes, replace(step, capacities=(2, -1)))
    bare = ByExtremes(about="F(d)", sizes=("d",), capacities=(1, 0), arguments=(Argument(), Argument()))
    assert "do not clash" in refusal(boxes, bare)
    assert "a quantifier" in refusal(boxes, replace(step, complemented=True))
    assert "a sum" in refusal(f"{{ x[d] : {DOT} >= 0 }} for w[d]", bare)


def restated(claim, old, new):
    """The certificate of a true claim, offered for another."""
    certificate = genuine(claim)
    certificate["claim"] = claim.replace(old, new)
    certificate["steps"][-1]["about"]["text"] = certificate["claim"]
    return certificate


@pytest.mark.parametrize(
    ("claim", "old", "new"),
    [
        (f"forall d in 1..inf: {BOXES}", "1..inf", "0..inf"),  # no point has 0 coordinates
        (f"forall d in 1..inf: {BOXES}", "2*d", "2*d - 1"),
        (f"forall d in 1..inf: {BOXES}", "boxes(d)", "boxes(d + 1)"),
        ("forall n in 2..inf: vc(conjunctions(n)) <= n", "2..inf", "1..inf"),  # no third point to stand by
        ("forall d in 1..inf, P in configs(d + 2, d): radon(P)", "d + 2", "d + 1"),
        ("forall d in 1..inf, P in configs(d + 2, d): radon(P)", "1..inf", "0..inf"),
    ],
)
def test_a_proof_does_not_stretch(claim, old, new):
    assert verified(genuine(claim)).value is True
    assert any(words in rejection(restated(claim, old, new)) for words in ("clash", "hint", "conflict"))


@pytest.mark.parametrize(
    "body",
    [
        f"{{ x[d + 1] : {DOT} + w[d + 1] >= 0 }} for w[d]",
        "{ x[d] : sum(i in 1..d: w[i - 1]*x[i]) >= 0 } for w[d]",
        "{ x[d] : sum(i in 1..d: w[i + 1]*x[i]) >= 0 } for w[d]",
    ],
)
def test_an_index_must_be_in_range(body):
    claim = "forall d in 1..inf: vc(F(d)) <= 9*d or true"
    step = {"rule": "signs", "about": {"text": claim, "left": 1}}
    assert "do not clash" in rejection(forged(claim, DEPENDENCE, step, definitions=[f"family F(d) = {body}"]))


def test_with_no_position_the_empty_quantifier_holds():
    """At d = 0 the members are everything and nothing, which shatter a point."""
    [fact] = facts_of("{ x[d + 1] : c > 0 and forall i in 1..d: x[i] <= w[i] } for w[d], c")
    assert [instance(fact.when, {size_symbol(1): d}) for d in (0, 1)] == [False, True]


def about_points(statement):
    claim = f"forall d in 1..inf, P in configs(d + 3, d): {statement}"
    return claim, forged(claim, BySides(Binders(claim, 2), Argument()))


@pytest.mark.parametrize(
    "statement",
    [
        "exists A in subsets(P): not hulls_meet(A, P \\ A)",
        "true and forall A in subsets(P): hulls_meet(A, P \\ A)",
        "exists A in subsets(P, 1): hulls_meet(A, P \\ A)",
        "exists A in subsets(P) where size(A) = 1: hulls_meet(A, P \\ A)",
        "exists A in subsets(P): hulls_meet(A, A \\ A)",
        "exists A in subsets(P): exists C in subsets(A): hulls_meet(C, A \\ C)",
        "exists I in subsets(1..d): hulls_meet(list(i in I: P[i]), list(i in (1..d) \\ I: P[i]))",
        "exists I in subsets(1..size(P)): hulls_meet(list(i in I: P[1]), list(i in (1..size(P)) \\ I: P[i]))",
    ],
)
def test_other_statements_do_not_follow_from_a_dependence(statement):
    assert "not known" in rejection(about_points(statement)[1])


@pytest.mark.parametrize(
    "claim",
    [
        about_points("exists A in subsets(P): hulls_meet(A, P \\ A)")[0],
        about_points("exists A in subsets(P), C in subsets(P) where A & C = {}: hulls_meet(A, C)")[0],
        "forall d in 1..inf, n in d + 2..inf: forall P in configs(n, d): radon(P)",
        "forall d in 1..1000: vc(complements(balls(2*d))) <= 3*d",
        "forall d in 1..inf, m in 0..inf: growth(linear(d), m) <= sauer(m, d)",
    ],
)
def test_claims_for_every_dimension(claim):
    assert sp.check(claim, theorems=False).verdict == "proved"


def test_another_claim_does_not_pass_for_sauers_lemma():
    other = Earlier(decode(genuine("forall n in 0..inf: n >= 0")))
    assert "not Sauer's lemma" in rejection(forged("true", BySauerLemma(other)))


def test_a_family_with_shared_parts_is_named_quickly():
    """Written out, the formula of a member would have 2^30 atoms."""
    member = "x > a"
    for i in range(1, 31):
        member = f"(({member}) iff x > a + {i})"
    proof = proof_of(f"family F = {{ x : {member} }} for a\nforall k in 1..inf: vc(unions(F, k)) >= -1")
    first, second = (
        proof.evaluate(proof.context().parse(f"unions({base}, k)", ("k",)), {"k": size_symbol(1).term})[0]
        for base in ("F", "complements(F)")
    )
    assert first.digest != second.digest


def test_sauers_lemma_serves_a_fixed_family_within_its_known_dimension():
    result = sp.check("forall n in 1..inf: growth(disks, n) <= sauer(n, 3)", theorems=False)
    assert result.verdict == "proved"
    assert "carries its proof" in " ".join(result.explain().split())
    steps = [step | {"bound": 2} if step["rule"] == "sauer_lemma" else step for step in result.certificate["steps"]]
    assert "not known to be within the bound" in rejection(result.certificate | {"steps": steps})
