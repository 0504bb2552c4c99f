"""Claims that anyone might type, and on which a shortcut in the evaluator would give a wrong verdict."""

import pytest

import shatterproof as sp
from shatterproof.language.errors import InputError

FALSE = [
    "let f(L) = L[1]\nf([1]) in reals and f([true]) in reals",
    "forall S in systems(1): not [(1, 2), 1][size(S)] in reals",
    "let f(L) = size(subsets(L))\n"
    "forall d in 1..2, P in configs(2, d): (d = 1 and f(P) = 4) or (d = 2 and f([P[1][1], P[2][1]]) = 4)",
    "forall n in 0..inf, S in systems(n): vc(dual(S)) >= 0",
    "forall S in systems(1): [S, powerset(2)][size(S)] in systems(1)",
]
UNDEFINED = [
    "exists i in {1}: 0 * (1 / (growth(rays, 3) - 4)) = 0",
    "exists i in {1}: sqrt(1 - growth(rays, 3)) >= 0",
    "forall i in {1}: vc(rays) = 1 and 1/0 = 1",
    "forall S in systems(2): 1/vc(S) >= 0",
    "forall x in reals(-1, 1): x/x = 1",
    "(true, 1) = (1, 1)",
]
NOT_PROVED = [
    "vc(sine) < inf",
    "count(n in 1..100: vc(sine) >= n) < 100",
    "exists m in 1..inf: forall n in 1..inf: m > n",
]


@pytest.mark.parametrize("claim", FALSE)
def test_is_refuted(claim):
    sp.assert_refuted(claim)


@pytest.mark.parametrize("claim", UNDEFINED)
def test_is_an_error(claim):
    with pytest.raises(InputError):
        sp.check(claim)


@pytest.mark.parametrize("claim", NOT_PROVED)
def test_is_not_proved(claim):
    assert sp.check(claim, timeout=0.5).verdict in ("refuted", "unknown")
