"""Claims about finite systems, `B` and `sauer`, in Lean."""

import itertools
import random
import re

import pytest
from running import AXIOMS, exported, needs_lean, run_lean

from shatterproof.language.errors import InputError
from shatterproof.lean.evaluation import Evaluation
from shatterproof.lean.expressions import RELATIONS, Expr, call, numeral
from shatterproof.lean.linear import Elimination, Law

CLAIMS = r"""
claim numbers: B(20, 7) > 60000 and B(3, 2) = 4
claim recurrence: forall N in 2..inf, K in 2..inf: B(N - 1, K - 1) + B(N - 1, K) >= B(N, K)
claim quadratic: forall n in 1..inf: B(n, 3) = n*(n + 1)/2 + 1
claim lemma: forall S in systems: size(S) <= sauer(size(ground(S)), vc(S))
claim dual_bound: forall d in 0..2, S in systems where vc(S) <= d: vc(dual(S)) < 2^(d + 1)
claim dual_tight: exists S in systems: vc(S) = 2 and vc(dual(S)) = 7
refute no_power: forall n in 2..5, S in systems(n): size(S) <= n^vc(S)
claim flipped: forall S in systems(2), A in subsets(ground(S)): A in S iff ground(S) \ A in complements(S)
"""
X, Y = Expr("variable", name="x"), Expr("variable", name="y")


@needs_lean
def test_lean_accepts_the_claims_and_refuses_a_changed_one():
    text = exported(CLAIMS + "claim changed: forall k in 2..inf: B(1, k) = 2")
    assert text.count("B 1 k = 2") > 1
    output = run_lean(text.replace("B 1 k = 2", "B 1 k = 3")).stdout
    axioms = dict(re.findall(r"'Claims\.(\w+)\.holds' depends on axioms: \[([^]]*)]", output))
    assert "sorryAx" in axioms.pop("changed")
    assert output.count("error") == 1, output
    assert len(axioms) == 8 and all(set(used.split(", ")) <= AXIOMS for used in axioms.values())


def test_statements_read_as_the_claims():
    text = exported(
        "forall n in 1..inf, k in 1..n: B(n, k) = sauer(n, k - 1)\nforall n in 1..9: binom(n, 2) = n*(n - 1)/2"
    )
    assert "∀ n : Int, 1 ≤ n → ∀ k ∈ integers 1 n, B n k = sauer n (k - 1)" in text
    assert "∀ n ∈ integers 1 9, 2 * binom n 2 = n * (n - 1)" in text


@pytest.mark.parametrize(
    ("claim", "part"),
    [
        ("forall n in -3..3: binom(n, 1) = n", "may be negative"),
        ("forall S in systems(4): size(complements(S)) = size(S)", "cannot evaluate"),
        ("forall n in 1..3: B(n, 2) <= exp(n)", "`exp(n)`"),
    ],
)
def test_what_lean_might_refuse_is_not_covered(claim, part):
    with pytest.raises(InputError, match=re.escape(part)):
        exported(claim)


def test_only_the_laws_that_are_needed_and_whose_premises_follow_are_taken():
    step, idle, guarded = Law((X >= 1,), X <= Y, "step"), Law((), Y <= 9, "idle"), Law((X >= 3,), Y >= 5, "guarded")
    assert Elimination().needed([X >= 2], Y >= 2, [idle, guarded, step]) == [step]
    assert Elimination().needed([X >= 2], Y >= 5, [idle, guarded, step]) is None


def test_what_elimination_derives_holds_on_a_grid():
    rng = random.Random(0)

    def formula(depth):
        if depth:
            return call(rng.choice("∧∨→↔"), formula(depth - 1), formula(depth - 1))
        return call(rng.choice(RELATIONS), numeral(rng.randint(-2, 2)) * X + Y * rng.randint(-1, 1), rng.randint(-2, 2))

    pairs = [(formula(1), formula(1)) for _ in range(300)]
    derived = [call("→", given, goal) for given, goal in pairs if Elimination().needed([given], goal, []) is not None]
    assert len(derived) > 15
    for claim, x, y in itertools.product(derived, range(-4, 5), range(-4, 5)):
        assert Evaluation(1000, 0).value(claim, {"x": x, "y": y})
