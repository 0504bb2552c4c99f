"""Finding the families that determine a family, and saying so."""

import itertools
import random

import pytest

from forging import proof_of
from settling import settle
from shatterproof.kernel.api import CombinationStep, VcDimension, growth_range, numbered
from shatterproof.present.prose.combinations import argued
from shatterproof.present.prose.words import plain
from shatterproof.search.combinations.bounds import by_counting, through_a_map
from shatterproof.search.combinations.text import FormulaWriter
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import finish
from shatterproof.search.settle import new_prover


def explained(proof):
    steps = [accepted for accepted in proof.steps.values() if isinstance(accepted.step, CombinationStep)]
    with proof.in_force():
        return " ".join(plain(text) for accepted in steps for text in argued(proof, accepted, accepted.step, False))


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("vc(unions(disks, 2)) <= 21", "is the union of 2 members of disks"),
        (
            "family F = { (x, y) : (x - a)^2 + y^2 <= r and (x - a)^2 <= b*y } for a, b, r\nvc(F) <= 21",
            "the intersection of a member of G1 and a member of G2",
        ),
        ("vc(symdiffs(disks, halfplanes)) <= 21", "1794^2 = 3218436 < 2^22"),
        ("growth(either(intervals, rays), 30) <= 497", "<= sauer(n, 2) + sauer(n, 1)"),
        (
            "family F = { x[4] : a*x[i] + b*x[j] >= 0 } for a, b, i in 1..4, j in 1..4\nvc(F) <= 9",
            "Case 2: i = 1, j = 2. Send each point (x[1], x[2], x[3], x[4]) to (x[1], x[2]).",
        ),
        (
            "family F = { (x, t) : 1/(1 + exp(-(a*x + b))) >= t } for a, b\nvc(F) <= 2",
            "Send each point (x, t) with 0 < t < 1 to",
        ),
        ("vc(unions(dual(disks), 2)) <= 21", "Each member of unions(dual(disks), 2) is the union of 2 members of"),
        ("vc(complements(intervals)) >= 2", "Each member of intervals is the complement of"),
    ],
)
def test_the_structure_is_found_and_told(claim, words):
    verified = settle(claim).verified
    assert verified.answer.verdict == "proved"
    assert set(verified.rests_on) <= {"Sauer-Shelah"}
    assert words in explained(verified.proof)


@pytest.mark.parametrize(
    "definition",
    [
        "{ (x, y) : a <= x + y < b or (x - a)^2 + 2*(y - b)^2 > 1 } for a, b",
        "{ (x, y) : not (x*a = y iff b > 0) and exp(x) > b*y } for a, b",
        "{ (x, y) : count(i in 1..4: x*i > a + y^i*b) >= 2 } for a, b",
    ],
)
def test_a_formula_reads_back_as_itself(definition):
    proof = proof_of(f"family F = {definition}\nF")
    member = proof.evaluate()[0].branches[0].member
    text = FormulaWriter(numbered("x", 2), {}).formula(member)
    assert proof.context().term(f'family_of("{{ (x1, x2) : {text} }} for t1, t2")').branches[0].member is member


def random_member(draw):
    """Text that is a formula both of the claim language and of Python."""

    def comparison(parameters):
        feature = draw.choice(["x", "y", "x + y", "x*y", "x*x"])
        return f"{feature} {draw.choice(['<', '<=', '>', '>='])} {draw.choice(parameters)}"

    first, second = comparison(["a", "a*a", "s*a"]), comparison(["a", "b", "-b", "a + b", "b + s"])
    return f"({first}) {draw.choice(['and', 'or'])} {draw.choice(['', 'not '])}({second})"


@pytest.mark.parametrize("seed", range(12))
def test_sampling_finds_no_more_traces_than_the_bound(seed):
    draw = random.Random(seed)
    member, signs = random_member(draw), draw.choice([[1], [-1, 1]])
    proof = proof_of(f"family F = {{ (x, y) : {member} }} for a, b, s in {set(signs)}\nF")
    prover, holds = new_prover(proof.claim), eval(f"lambda x, y, a, b, s: {member}")
    with prover.proof.in_force():
        family = prover.proof.evaluate()[0]
        for coarse in (True, False):
            finish(by_counting(prover, family, coarse, None, None))
    points = [(draw.randint(-4, 4), draw.randint(-4, 4)) for _ in range(9)]
    grid = [k / 2 for k in range(-34, 35)]
    traces = {tuple(holds(*p, *values) for p in points) for values in itertools.product(grid, grid, signs)}
    assert len(traces) <= growth_range(prover.facts, family, len(points))[1] < 2 ** len(points)


def test_a_restricted_family_has_the_bound_of_the_whole():
    definition = "{ (x, y) where y > x : x > 0 and a^3 <= x <= b } for a, b where a < 5"
    prover = new_prover(proof_of(f"family F = {definition}\nF").claim)
    with prover.proof.in_force():
        family = prover.proof.evaluate()[0]
        finish(through_a_map(prover, OpenGoal(VcDimension(family), exact=True), family, True))
    assert growth_range(prover.facts, family, 3)[1] == 7
    assert "Send each point (x, y) to x" in explained(prover.proof)
