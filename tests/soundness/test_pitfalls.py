"""Claims that anyone might type, and on which a shortcut in the evaluator would give a wrong verdict."""

import pytest

import shatterproof as sp
from shatterproof.language.errors import InputError

NOTHING = "family nothing = { x : x >= a } for a where a^2 < 0\n"
HALVES = "family up = { x where x > 0 : x >= a } for a\nfamily down = { x where x < 0 : x <= a } for a\n"
TRUE = [
    "forall S in systems(2): count(A in S: true) = size(S) and count(A in S, C in S: true) = size(S)^2",
    "forall S in systems(1): argmax(A in S: size(A)) = {1} iff {1} in S",
    "forall S in systems(1): argmin(A in S: 0) = {} iff {} in S",
    "forall x in reals where x in 1..inf: x >= 1",
    "let f(v) = exists v in trace(v, {2}): size(v) = 1\nf(powerset(3))",
    "not (-inf in reals or {4} in subsets(1..3) or {1} in subsets(1..3, 2))",
    NOTHING + "not (realizes(unions(nothing, rays), [], []) or realizes(unions(rays, nothing), [], []))",
    HALVES + "realizes(either(up, down), [1], [-1, 1/2]) and not realizes(either(up, down), [-1, 1], [])",
]
FALSE = [
    "-0.01 >= 0 or -0.5 = 1/2 or 0.10 != 1/10",
    "forall n in 1..inf: (-2)^n > 0",
    "forall p in [(true, 1), (false, 1)], k in 1..2: exists j in 1..1: p[1]",
    "forall n in 1..2: forall k in 1..2: forall n in 2..3: forall j in 1..2: sum(i in 1..n: i) <= 3",
    "forall S in systems(4): ((forall A in S: size(A) = 2) and size(S) <= 6) or size(S) <= 6",
    "forall S in systems(4) where not (forall A in S: size(A) = 2): size(S) <= 10",
    "forall S in systems(4): exists A in S: not 1 in A",
    "family f = { x : exp(a*x) > b } for a, b where b <= 0\nrealizes(f, [1], [2])",
    "family f = { x : sqrt((x - a)^2) <= b } for a, b where b < 0\nrealizes(f, [1], [])",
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
    "forall x in reals: x * inf != 0",
    "let f(S) = 0 * (1 / vc(S))\nforall S in systems(2): f(S) = 0",
    "forall S in systems(1): exists i in 1..2: 1 / (size(S) - 1) > 0 or i = 1",
    "forall S in systems(1): argmin(A in S where size(A) = 1: 0) = {1}",
    "family F = { x[0] : a > 0 } for a\nvc(F) < 5",
    *("0 * inf = 0", "inf / inf = 0", "(1/2)^inf > 0", "1 in reals(0)", "sample([], 1, 1) = []"),
    *("growth(rays, -1) < 5", "B(-1, 1) < 5", "forall S in systems(-1): true"),
]
NOT_PROVED = [
    "vc(intersections(sine, rays)) < inf",
    "count(n in 1..100: vc(intersections(sine, rays)) >= n) < 100",
    "exists m in 1..inf: forall n in 1..inf: m > n",
]


@pytest.mark.parametrize("claim", TRUE)
def test_is_proved(claim):
    sp.assert_proved(claim)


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
