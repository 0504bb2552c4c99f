"""`prob`, `expect` and `count` over unlisted domains, against going through every member."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from settling import settle
from shatterproof.kernel.core.errors import Blocked, Undefined
from shatterproof.kernel.core.evaluator import aggregates
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.kernel.theories.sampling import counting, summation
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source


def evaluated(text):
    value, failure = Proof(Scope(library()).term(Source(text, "<test>")), Setting()).evaluate()
    assert failure is False or isinstance(value, Blocked)
    return value


def outcome(text):
    try:
        return evaluated(text)
    except Undefined:
        return "no value"


@pytest.fixture
def agree(monkeypatch):
    """Compares each method, tried at any size, with the evaluator's plain loop. Its `used` counts the methods."""
    over = summation.Summation.over

    def counted(self, domain):
        value, method = over(self, domain)
        check.used[method.name] += 1
        return value, method

    def check(text, few=0):
        with monkeypatch.context() as patch:
            patch.setattr(aggregates, "is_summed", lambda *_: False)
            expected = outcome(text)
        with monkeypatch.context() as patch:
            patch.setattr(aggregates, "is_summed", lambda _, env, d: type(d) in aggregates.SUMMATIONS and d.count > 1)
            patch.setattr(summation.Summation, "over", counted)
            patch.setattr(summation, "_FEW_SETS", few)
            patch.setattr(summation, "_FEW_LISTS", few)
            patch.setattr(summation, "_STEPS_PER_CASE", 1000)
            patch.setattr(counting, "_WIDTH", 3)
            assert outcome(text) == expected, text
        assert not isinstance(expected, Blocked), text

    check.used = Counter()
    return check


LISTS = ["N", "N", "N", "list(x in N: x mod 2)", "list(x in N where x > 0: x)", "(N | {1})", "(N \\ {0})"]
NUMBERS = [
    *("size(L)", "held({0, 2}, L)", "sum(x in L: x^2/2)", "count(x in L: x < 2)", "prod(x in L: x + 1)", "N[1]"),
    *("size(set(x in L: x))", "max(x in L: x)", "min(L)", "least(x in L: x > 0)", "argmin(x in L: x mod 2)"),
    *("sum(x in L: 1/x)", "count(x in L, y in N: x = y)", "expect(x in L: x)", "list(x in L: x)[2]", "held(L, [1, 1])"),
    *("sum(k in 1..2: held({k}, L)^2)", "sum(x in L: x*size(N))", "sum(N in L: N)"),
    *("sum(i in 1..size(N): N[i]^2)", "count(i in 1..2: N[i] = 1)", "sum(i in 1..size(N): i*N[i])"),
    *(
        "sum(i in 1..size(N) where N[i] > 1: sum(i in 1..1: N[i]))",
        "sum(i in 1..size(N): N[i]*N[1])",
        "size(L & {1, 2})",
    ),
    *("(if 1 in L then size(N) else 0)", "1/size(L \\ {1})", "size(trace(powerset(3), L \\ {0}))"),
]


def number(rng):
    return rng.choice(NUMBERS).replace("L", rng.choice(LISTS))


def formula(rng, depth=1):
    if depth and rng.random() < 0.4:
        return f"({formula(rng, 0)}) {rng.choice(['and', 'or', 'implies', 'iff'])} ({formula(rng, 0)})"
    if rng.random() < 0.2:
        return rng.choice(["2 in L", "forall x in L: x != 1", "exists x in L: x + 1 in N"]).replace("L", "N")
    sides = [number(rng), rng.choice(["0", "0", "1", "1", "2", number(rng)])]
    rng.shuffle(sides)
    return f" {rng.choice(['=', '!=', '<', '<=', '>', '>='])} ".join(sides)


def test_random_terms_over_samples(agree):
    rng = random.Random(1)
    for _ in range(600):
        pool = rng.choice(["0..2", "1..3", "[1, 1, 2]", "[2, 0, 2, 3]", "[3, 1]"])
        where = f" where {formula(rng, 0)}" * (rng.random() < 0.2)
        name, body = ("prob", formula(rng)) if rng.random() < 0.7 else ("expect", number(rng))
        agree(f"{name}(N in samples({pool}, {rng.randint(1, 3)}){where}: {body})", rng.choice([0, 10**6]))
    assert all(agree.used[name] > 5 for name in ("convolution", "support diagram", "sets", "multisets", "diagram"))


def test_random_terms_over_subsets(agree):
    rng = random.Random(2)
    for _ in range(80):
        domain = rng.choice(["subsets(0..3)", "subsets(0..3, 2)", "subsets(1..3)"])
        agree(rng.choice([f"count(N in {domain}: {formula(rng)})", f"sum(N in {domain}: {number(rng)})"]))
    assert agree.used["diagram"] > 20


@pytest.mark.parametrize(
    ("body", "applies"),
    [
        ("exists i in 1..size(N), j in 1..4 where i < j: N[i] = N[j]", True),
        ("N[1] != N[2] and N[2] = N[4]", True),
        ("max(x in N: count(y in N: y = x)) = 2", True),
        ("N[1] < N[2]", False),
        ("exists x in N: x = N[1] + 1", False),
        ("N[1] = N[2] and N[3] = 1", False),
        ("exists x in N: exists x in 1..1: x = N[1]", False),
    ],
)
def test_patterns_of_repeats(agree, body, applies):
    agree(f"prob(N in samples([1, 1, 2], 4): {body})")
    assert not agree.used["patterns"]
    agree(f"prob(N in samples(1..3, 4): {body})")
    assert agree.used["patterns"] == applies


def test_clusters_carry_over_between_samples():
    groups, rolls = [0, 1, 2, 10, 11, 20], list(product([0, 1, 2, 10, 11, 20], repeat=3))

    def fits(points):
        return not (rest := [p for p in points if p > min(points) + 1]) or max(rest) <= min(rest) + 1

    chance = Fraction(sum(map(fits, rolls)), len(rolls))
    assert settle(f"prob(N in samples({groups}, 3): clusterable(N, 2, 1/2)) = {chance}").verdict == "proved"


def test_the_method_is_explained(shatterproof):
    said = shatterproof("check", "prob(N in samples(1..6, 3): sum(x in N: x) = 4) = 1/72").out
    assert "holds in 3 of 216 equally likely cases" in " ".join(said.split())
    assert "Convolution" in said


@pytest.mark.parametrize(
    "text",
    [
        "count(S in systems(3): ample(S))",
        "count(S in systems(3) where vc(S) = 1: maximum(S))",
        "count(S in systems(2): size(S) < 2)",
        "expect(S in systems(3): vc(S))",
        "sum(S in systems(2): size(S))",
        "sum(S in systems(2): 1/size(S))",
        "sum(S in systems(2): 1/vc(S))",
        "count(S in systems(2), T in systems(2): size(S & T) = vc(S))",
        "prob(N in samples([1, 1, 2, 3], 3): is_net(N, powerset(3), [1, 1, 2, 3], 1/2))",
        "expect(N in samples(1..3, 3): sample_error(N, powerset(3), [1, 1, 2]))",
        "expect(N in samples(1..3, 2): prob(M in samples(0..2, 2): sum(x in N: x) < sum(x in M: x)))",
        "prob(N in samples(1..3, 2), M in samples(1..3, 2) where 1 in N: held(N, M) = 0 or sum(x in M: x) = 4)",
        "expect(N in samples(1..3, 3): breakpoint(powerset(count(x in N: x = 1))))",
        "prob(N in samples([true, 1, false], 2): size(N) = 2)",
        "prob(N in samples([{1}, {2}, {1}], 3): size(N[1] | N[3]) = 1)",
        "prob(N in samples([(0, 0), (0, 1), (1, 0)], 3): exists p in N: p[1] = 1)",
    ],
)
def test_methods_agree_with_the_plain_loop(agree, text):
    agree(text)
    assert agree.used or outcome(text) == "no value"


@pytest.mark.parametrize("body", ["held({}, N) = 0", "{} in N"])
def test_items_that_cannot_be_compared_meet_in_some_sample(agree, body):
    text = f"count(N in samples([{{[1]}}, {{{{1}}}}], 2): {body})"
    assert outcome(text) == "no value"
    agree(text)


def test_against_python():
    rolls = list(product([1, 1, 2, 5], repeat=5))
    chance = Fraction(sum(sum(r) > 9 and 2 in r for r in rolls), sum(r[0] != 5 or 1 in r for r in rolls))
    counted = "count(N in samples([1, 1, 2, 5], 5): {})"
    quotient = f"{counted.format('sum(x in N: x) > 9 and 2 in N')} / {counted.format('N[1] != 5 or 1 in N')}"
    assert evaluated(f"{quotient} = {chance}") is True


@pytest.mark.parametrize(
    "claim",
    [
        "prob(N in samples(1..60, 9): size(set(x in N: x)) = size(N)) = prod(i in 0..8: 1 - i/60)",
        "prob(N in samples(1..9, 30): forall x in 1..9: x in N) = sum(j in 0..9: (-1)^j*binom(9, j)*(1 - j/9)^30)",
        "prob(A in subsets(1..40, 5): size(A & 1..10) = 2) = binom(10, 2)*binom(30, 3)/binom(40, 5)",
        "prob(N in samples(1..6, 40): N[1] + N[40] = 7) = 1/6",
        "prob(i in 1..6, j in 1..6 where i + j = 4: i = j) = 1/3",
        "prob(A in subsets(1..4, 2), x in A: x = 1) = 1/4",
        "prob(N in samples(1..3, 0): N = []) = 1",
        "prob(N in samples(1..40, 8): forall i in 1..8, j in 1..i - 1: N[i] != N[j]) = prod(i in 0..7: 1 - i/40)",
        "count(S in systems(5): size(S) = 16) = binom(32, 16)",
        "forall N in samples(1..6, 5): sum(x in N: x) >= 5",
        "forall S in systems(3): maximum(S) implies ample(S)",
        "prob(N in samples(0..1, 5): forall t in reals: t^2 + sum(x in N: x) >= 4) = 6/32",
        "count(S in systems(4): ample(S)) = 5529",
        "exists N in samples(1..6, 5): sum(x in N: x) = 29",
    ],
)
def test_known_values(claim):
    assert settle(claim).verdict == "proved"


def test_a_sum_is_passed_through_definitions():
    text = """let mean(L, scale) = scale*sum(x in L: x)/size(L)
let gap(scale, L) = mean(L, scale) - mean(L, 2*scale)/4
expect(N in samples(1..6, 40): gap(2, N)^2) = 49/4 + 35/12/40"""
    assert settle(text).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prob(x in {}: true)", "over nothing"),
        ("prob(x in 1..3 where x > 3: true)", "over nothing"),
        ("expect(N in samples({}, 2): 1)", "over nothing"),
        ("prob(i in 1..3, j in 1..i: j = 1)", "varies in size"),
        ("expect(N in samples(0..1, 30): 1/sum(x in N: x))", "division by zero, at N = "),
        ("prob(N in samples(0..1, 30): size(N))", "a formula should stand here"),
        ("expect(N in samples(0..1, 30): 1 in N)", "a number should stand here"),
    ],
)
def test_terms_without_a_value(text, message):
    with pytest.raises(Undefined, match=message):
        evaluated(text)


@pytest.mark.parametrize("text", ["prob(N in samples(1..365, 23): N[1] < N[2])", "count(S in systems(9): ample(S))"])
def test_too_many_cases(text):
    assert "too many cases" in evaluated(text).reason
