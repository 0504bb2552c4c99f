"""Explanations as a solution sheet has them, and the figures of theorems and duals."""

import random
from itertools import product

import pytest

from shatterproof.kernel.api import all_of, any_of, negate, sign_atoms, substitute, variable
from shatterproof.present.evidence.tableau import Assertion, Equation, tableau
from shatterproof.present.explain import explain
from shatterproof.present.figures import arrangements, theorems

RELU = "family f = { x : c + a*max(0, w*x + b) >= 0 } for w, b, a, c\nvc(f) <= 2"
RADON = (
    "forall Q in configs(4, 2): exists I in subsets(1..4): hulls_meet(list(i in I: Q[i]), list(i in (1..4) \\ I: Q[i]))"
)
DUAL_BOUND = "forall T in systems where vc(T) < 2: not vc(dual(T)) > 3"
TABLE = "forall n in 1..6, k in 1..n: B(n, k) = sauer(n, k - 1)"


@pytest.fixture
def told(settled):
    return lambda claim, **options: " ".join(explain(settled(claim).verified, **options).split())


@pytest.fixture
def drawn(settled):
    def draw(claim):
        proof = settled(claim).verified.proof
        with proof.in_force():
            return theorems.figure(proof) or arrangements.figure(proof)

    return draw


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_the_lower_bound_comes_before_the_upper(told):
    text = told("vc(intervals) = 2")
    assert in_order(text, "Definitions", "Lower bound", "{}: a = ", "Upper bound", "Rests on")
    assert text.count("shattered by") == 2


@pytest.mark.parametrize("claim", ["vc(intervals) = 2", RELU, RADON, DUAL_BOUND, TABLE])
@pytest.mark.parametrize("full", [False, True])
def test_an_argument_does_not_speak_of_machinery(told, claim, full):
    text = told(claim, full=full)
    assert [word for word in ("SAT", "kernel", "checked step", "#", "*The") if word in text] == []


def test_a_forbidden_pattern_is_named_and_refuted_case_by_case(told):
    text = told(RELU)
    assert in_order(text, "p1 < p2 < p3", "no member gives the pattern", "Case 1: ", "Case 2: ")
    assert "--full" not in text


def test_a_chain_of_inequalities_is_in_the_claims_variables(told):
    text = told("forall P in configs(3, 1) where P[1] < P[2] < P[3]: not realizes(intervals, [P[1], P[3]], [P[2]])")
    assert "a <= P[1] < P[2]" in text and "P[2] < P[3] <= b" in text


def test_what_is_summarised_is_shown_in_full(told, monkeypatch):
    assert "explain --full" in told(TABLE) and "B(5, 3) <= 16" not in told(TABLE)
    assert "--full" not in told(TABLE, full=True) and "B(5, 3) <= 16" in told(TABLE, full=True)
    monkeypatch.setattr("shatterproof.present.prose.arguments._MOST_CASES", 1)
    assert "explain --full" in told(RELU) and "Case 2: " in told(RELU, full=True)


def test_lemmas_that_cannot_be_ordered_are_all_listed(settled, told, monkeypatch):
    monkeypatch.setattr("shatterproof.present.prose.arguments._WORK_IN_FULL", 0)
    count = len(settled(RELU).verified.certificate.steps[-1].argument.lemmas)
    assert f" ({count}) " in told(RELU, full=True) and f" ({count + 1}) " not in told(RELU, full=True)


@pytest.mark.parametrize(
    ("claim", "parts", "label"),
    [
        (RADON, ["The dependence.", "The split by sign.", "The common point."], "two diagonals"),
        ("B(4, 3) <= 11", ["The split.", "The traces.", "The twins.", "B(4, 3) <= 11."], "twins: 4"),
        (DUAL_BOUND, ["The matrix.", "The columns."], "every column"),
    ],
)
def test_a_theorem_has_its_argument_and_its_figure(told, drawn, claim, parts, label):
    assert in_order(told(claim), *parts)
    assert label in [each.text for each in drawn(claim).labels]


@pytest.mark.parametrize(
    ("claim", "cells"),
    [
        ("vc(dual(halfplanes)) >= 2", {"none", "A", "B", "AB"}),
        ("let D = dual(intervals)\nvc(D) >= 2", {"none", "A", "B", "AB"}),
        ("vc(dual(either(rays, complements(rays)))) >= 1", {"none", "A"}),
        ("growth(dual(disks), 3) = 8", {"none", "A", "B", "C", "AB", "AC", "BC", "ABC"}),
    ],
)
def test_a_dual_is_an_arrangement(drawn, claim, cells):
    assert {label.text for label in drawn(claim).labels} == cells


@pytest.mark.parametrize("claim", ["vc(intervals) = 2", "vc(dual(halfspaces(3))) >= 2", "1 < 2"])
def test_other_proofs_get_no_such_figure(drawn, claim):
    assert drawn(claim) is None


def test_nested_witnesses_are_a_tree(settled, told):
    game = "exists x in 1..3: forall y in {0, 1}: exists z in 1..9: z > x + y"
    assert in_order(told(game), "1. Holds at x = 1", "1.1. At y = 0", "at z = 2", "1.2. At y = 1", "at z = 3")
    first, second, *_ = settled("forall n in 1..5: n < 3 or (forall k in 1..n: k != 3)").details
    assert first.startswith("Fails at n = 3") and second.startswith("  k != 3 fails at k = 3")


def test_a_tableau_never_refutes_what_a_point_satisfies():
    rng, symbols, refuted = random.Random(14), [variable(name) for name in "uvw"], 0
    u, v, w = (symbol.term for symbol in symbols)
    terms = [u, v, w, u - v, v - w, u - w, u * v - u * w]
    sums = [(1, [u]), (-1, [v]), (-1, [u - v])], [(1, [u - v]), (1, [v - w]), (-1, [u - w])]
    equations = list(map(Equation, [*sums, [(1, [u, v - w]), (-1, [u * v - u * w])]]))
    grid = [
        [substitute(t, dict(zip(symbols, at, strict=True))) for t in terms] for at in product(range(-3, 4), repeat=3)
    ]

    def truth(index, side, holds):
        atom = sign_atoms(terms[index] * side)[0]
        return atom if holds else negate(atom)

    for _ in range(150):
        clauses = [
            [(rng.randrange(len(terms)), rng.choice((1, -1)), rng.random() < 0.7) for _ in range(rng.randint(1, 2))]
            for _ in range(8)
        ]
        formula = all_of(any_of(truth(*literal) for literal in clause) for clause in clauses)
        if tableau([Assertion(formula)], equations, 500) is not None:
            refuted += 1
            assert not any(all(any((at[i] * s > 0) == holds for i, s, holds in c) for c in clauses) for at in grid)
    assert 20 < refuted < 140
