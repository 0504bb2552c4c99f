"""Forbidden patterns of families on the line, found by comparing slopes."""

import random
from fractions import Fraction

import pytest

import shatterproof as sp
from forging import proof_of
from shatterproof.kernel.api import Exceeds
from shatterproof.search.prover import Prover, finish
from shatterproof.search.signs.labellings import Labellings
from shatterproof.search.signs.lemma_solver import LemmaSolver
from shatterproof.search.signs.slopes import by_slopes, has_slopes


def family(formula):
    return f"family F = {{ s : {formula} }} for a, b, c, p, q, u, v\n"


def forbidden(formula, n):
    """The labellings of n sorted points that the slopes rule out."""
    proof = proof_of(family(formula) + "F")
    space, prover = proof.evaluate()[0], Prover(proof, lambda *_: [], False, {})
    assert has_slopes(space)
    goals = {mask: Exceeds(space, n, 2**n - 1, (mask,), None) for mask in range(2**n)}
    return {mask for mask, goal in goals.items() if finish(by_slopes(Labellings(LemmaSolver(prover, goal), goal)))}


@pytest.mark.parametrize(
    ("formula", "vc"),
    [
        ("c + a*max(0, u*s + p) >= 0", 2),
        ("c + a*(u*s + p + abs(u*s + p))/2 >= 0", 2),
        ("c + a*max(u*s + p, (u*s + p)/10) >= 0", 2),
        ("a*min(1, max(-1, u*s + p)) < c", 2),
        ("c + b*max(0, q + a*max(0, u*s + p)) >= 0", 2),
        ("c + a*max(0, u*s + p) + b*max(0, v*s + q) >= 0", 3),
        ("a*max(0, s - p) + b*max(0, s - q) + c >= 0", 3),
        ("a*abs(s - p) + b*abs(s - q) > c", 3),
        ("a*exp(b*s) + c >= 0", 2),
        ("a/(1 + exp(-(u*s + p))) >= c", 2),
        ("a*ln(1 + exp(u*s)) >= c", 2),
        ("a*(u*s + p)^3 >= c", 2),
    ],
)
def test_the_bound_is_proved(formula, vc):
    assert sp.check(family(formula) + f"vc(F) <= {vc}", theorems=False).verdict == "proved"


def test_two_hinges_give_all_but_the_alternations():
    hinges = "a*max(0, s - p) + b*max(0, s - q) + c >= 0"
    assert (forbidden(hinges, 3), forbidden(hinges, 4)) == (set(), {0b0101, 0b1010})


def test_a_count_leaves_out_every_forbidden_pattern():
    assert sp.check(family("c + a*max(0, u*s + p) >= 0") + "growth(F, 4) <= 8", theorems=False).verdict == "proved"


@pytest.mark.parametrize("seed", range(8))
def test_no_sampled_member_gives_a_forbidden_pattern(seed):
    rng = random.Random(seed)

    def unit(slope, offset):
        return rng.choice(["max(0, {})", "abs({})", "min(1, {})"]).format(f"{rng.choice([slope, 1, -2])}*s + {offset}")

    formula = f"a*{unit('u', 'p')} + {rng.choice(['b', 1, -1])}*{unit('v', 'q')} {rng.choice(['>=', '<'])} c"
    ruled_out, member = forbidden(formula, 4), compile(formula, "<family>", "eval")
    for _ in range(400):
        values = {name: rng.randint(-4, 4) for name in "abcpquv"}
        points = [Fraction(k, 2) for k in sorted(rng.sample(range(-8, 9), 4))]
        assert sum(eval(member, values | {"s": s}) << i for i, s in enumerate(points)) not in ruled_out, formula
