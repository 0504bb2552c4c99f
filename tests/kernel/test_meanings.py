"""What finite terms mean, as docs/language.md states it."""

import pytest

import shatterproof as sp
from forging import proof_of
from shatterproof.kernel.core.evaluator import evaluate

S = "system(1..3, {{}, {1}, {1, 2}, {3}, {1, 3}})"


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("[-2^2, 0^0, binom(2, 5), 0.1 + 0.2, 1e-3, 7 mod -2, -7 mod 2, 2^-2]", "[-4, 1, 0, 3/10, 1/1000, -1, 1, 1/4]"),
        ("[floor(-1/2), ceil(-1/2), abs(-3), factorial(5), sauer(5, 2), sauer(3, inf)]", "[-1, 0, 3, 120, 16, 8]"),
        ("[min(i in {}: i), max(i in {}: i), least(i in 1..3: i > 5), 1/inf, inf + 1]", "[inf, -inf, inf, 0, inf]"),
        ("list(i in 1..2, j in i..3 where j != 2: (i, j))", "[(1, 1), (1, 3), (2, 3)]"),
        ("[argmin(i in [3, 1, 2]: 0), argmax(i in 1..5: -abs(i - 5/2)), least(i in [5, 2, 3]: i > 2)]", "[3, 2, 3]"),
        ("[size([1, 1]), size([1, 1] | {}), count(x in [1, 1]: true), size(subsets([1, 1]))]", "[2, 1, 2, 2]"),
        (
            "[sum(i in 3..1: i), prod(i in 1..4: i), size(1..10^12), size(subsets(1..40, 2))]",
            "[0, 24, 1000000000000, 780]",
        ),
        ("[{3, 1, 2}[1], (4, 5)[2], (7)[1], [(1, 2)][1][2]]", "[1, 5, 7, 2]"),
        ("list(A in subsets({2, 1}): A)", "[{}, {1}, {1, 2}, {2}]"),
        ("[1..5 & 4..inf, (1..4) \\ [2, 9], {1} | [0]]", "[{4, 5}, {1, 3, 4}, {0, 1}]"),
        ("[(1 < 2, 3), (1 > 2, 3)[1], ((true, 1) = (1 < 2, 1))]", "[(true, 3), false, true]"),
        ("list(f in functions({1}, samples([2, 1, 1], 1)): f(1))", "[[1], [2]]"),
        ("[inf..1, 1..-inf, inf..inf]", "[{}, {}, {}]"),
        ('ground(unions(family_of("{ x in {1, 2} : x > a } for a"), inf))', "{1, 2}"),
        ("grid(2, 2)", "[(0, 0), (0, 1), (1, 0), (1, 1)]"),
        ("sample(1..10, 5, 1)", "[10, 6, 8, 9, 7]"),
        (f"[size({S}), vc({S}), growth({S}, 2), shatter_dim({S}), vc(system({{}}, {{}}))]", "[5, 2, 4, 0, -1]"),
        (f"twins({S}, 1)", "system({2, 3}, {{}, {3}})"),
        (f"trace({S}, [2, 3, 2])", "system({2, 3}, {{}, {2}, {3}})"),
        ("dual(system(1..3, {{1, 2}}))", "system({{1, 2}}, {{}, {{1, 2}}})"),
        ("complements(system(1..2, {{1}}))", "system({1, 2}, {{2}})"),
        ("unions(system(1..3, {{1}, {2}, {3}}), 2)", "system({1, 2, 3}, {{1}, {1, 2}, {1, 3}, {2}, {2, 3}, {3}})"),
        ("size(intersections(complements(system(1..4, set(i in 1..4: {i}))), inf))", "15"),
        ("symdiffs(system({1}, {{1}}), system({2}, {{2}}))", "system({1, 2}, {{1, 2}})"),
        ("[size(conjunctions(2)), size(parities(3)), count(S in systems(2): vc(S) = 1)]", "[10, 8, 10]"),
        ("[general([(0, 0), (1, 1), (2, 2)]), general([(0, 0), (1, 1)]), general([1, 1])]", "[false, true, false]"),
        (f"[realizes({S}, [1], [2, 3]), realizes({S}, [2], [1]), [3, 1] in {S}]", "[true, false, true]"),
    ],
)
def test_value(term, value):
    assert sp.evaluate(term).certificate["value"] == value


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("forall n in 0..3: 1/(n - 2) < 0", "division by zero, at n = 2"),
        ("exists n in 0..3: 1/(n - 2) > 0", "division by zero, at n = 2"),
        ("let f(k) = ln(k)\nforall n in 1..2: f(n - 1) < 5", "at n = 1, k = 0"),
        ("inf - inf = 0", "has no value"),
        ("forall x in reals(-1, 1): x^pi >= 0", "at x = -"),
        ("[1] = {1}", "cannot be compared"),
        ("[[1,2]] != [(1,2)]", "a list cannot be compared with a point"),
        ("[1][0] = 1", "items count from 1"),
        ("shatters(disks, [(0, 0), (0, 0)])", "repeated"),
        ("shatters(disks, [1, 2])", "should have 2 coordinates"),
        ("shatters(powerset(2), [3])", "not in the ground set"),
        ("family f = { x where x > 0 : x > a } for a\nshatters(f, [0])", "outside the domain"),
        ("family f = { x : x / a > 1 } for a\nvc(f) = 1", "has no value at"),
        ("forall S in systems(2): 1/vc(S) >= 0", "division by zero, at S = system("),
        ("vc({{1}}) = 0", "write `system(X, SETS)`"),
        ("vc(unions(rays, disks)) = 1", "dimensions"),
        ("family f = { x : x in P } for P in configs(2, 1)\nvc(f) = -1", "`P` should range over real numbers"),
        ("family f = { P in configs(2, 1) : P[1] > a } for a\nvc(f) = 0", "`P` should range over real numbers"),
        ('family f = { s in {"a"} : t > 0 } for t\nvc(dual(f)) = -1', "`s` should range over real numbers"),
        ("family f = { x in {1, inf} : x >= a } for a\nvc(dual(f)) = 0", "`x` should range over real numbers"),
        ("(-2)^pi > 0", "a whole number should stand here"),
        ("forall F in {rays, intervals}: vc(F) <= 2", "a set cannot hold a family; a list can"),
        ("(true, 2) = (1, 2)", "cannot be compared"),
        ("let f(p) = p[1] + 1\nf((1, 2)) = f((true, 2))", "not a formula"),
        ("size((true, 2)) = 2", "not a point"),
        ("{1, 2} in configs(2, 1)", "a configuration is a list"),
        ("forall x in reals: size(x..-inf) = 0", "a whole number should stand here"),
        ("inf..{1} = {}", "a number should stand here"),
        ("not (1, 2) in 1..10^6", "a number cannot be compared with a point"),
        ("sauer(-1, inf) = 1/2", "has no value"),
        ("1 + 1", "a claim is a formula"),
        ("if vc(rays) = 1 then 1 else true", "a claim is a formula, but this is a number;"),
        ("if vc(rays) = 1 then 1 else {}", "a claim is a formula, but this is a number or a set;"),
        ("1 and true", "a formula should stand here"),
    ],
)
def test_a_term_without_a_value_is_an_error(claim, words):
    with pytest.raises(sp.InputError) as error:
        sp.check(claim)
    assert words in error.value.message


@pytest.mark.parametrize(
    "claim",
    [
        "forall n in 0..3: n = 0 or 1/n > 0",
        "if vc(rays) = 1 then true else 1",
        "forall n in 0..3: n != 0 implies 1/n > 0",
        "forall n in 0..3 where n > 0: 1/n > 0",
        "not exists n in 0..3: n > 0 and 1/n < 0",
        "forall S in systems(3) where vc(S) > 0: 1/vc(S) > 0",
        "family f = { x : x / a > 1 } for a where a > 1\nvc(f) = 1",
    ],
)
def test_a_guard_protects_what_follows(claim):
    sp.assert_proved(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "vc(intersections(sine, rays)) < inf",
        "count(n in 1..100: vc(intersections(sine, rays)) >= n) < 100",
        "vc(intersections(sine, rays)) + 1 > vc(intersections(sine, rays))",
        "vc(intersections(sine, rays)) = vc(complements(intersections(sine, rays))) + 1",
        "exists n in 1..3 where vc(intersections(sine, rays)) < inf: true",
    ],
)
def test_what_is_not_known_is_not_taken_for_false(claim):
    assert sp.check(claim, timeout=0.3).verdict == "unknown"


def test_a_variable_of_length_one_is_indexed_like_a_longer_one():
    family = "family f(k) = { x in 1..2 : exists i in 1..k: size(A[i]) = x } for A[k] in {[[1]], [[1], [2]]}"
    sp.assert_proved(f"{family}\nsize(f(1)) = 2 and size(f(2)) = 3")


@pytest.mark.parametrize(
    ("term", "naive", "closed"),
    [
        ("sum(i in 1..n, j in 1..i: 1)", lambda n: sum(range(n + 1)), "n*(n + 1)/2"),
        (
            "sum(i in 0..n: sum(j in 1..i: 2*j - 1))",
            lambda n: sum(i * i for i in range(n + 1)),
            "binom(2*n + 2, 3)/4",
        ),
        ("sum(i in -2..n, j in 1..3: abs(i + 2)*j)", lambda n: 6 * sum(range(n + 3)), "3*(n + 2)*(n + 3)"),
    ],
)
def test_nested_sums_up_to_an_unknown_end(term, naive, closed):
    sp.assert_proved(f"list(n in 0..5: {closed}) = {[naive(n) for n in range(6)]}")
    sp.assert_proved(f"forall n in 0..inf: {term} = {closed}")


def test_an_inner_sum_that_is_empty_for_some_terms_is_not_continued_as_a_polynomial():
    sp.assert_refuted("forall n in 0..inf: sum(i in 0..n, j in 2..i: 1) = (n + 1)*(n - 2)/2")


def test_a_power_is_not_called_undefined_before_its_exponent_is_known():
    sp.assert_proved("(-1)^floor(vc(intervals)/2) = -1")


def test_what_is_not_known_need_not_matter():
    assert sp.assert_proved("vc(intersections(sine, rays)) < inf or 1 < 2").certificate["steps"] == []


def test_a_loop_neither_repeats_an_inner_term_nor_crowds_out_a_definition(monkeypatch):
    calls, aggregate = [], evaluate.aggregate
    monkeypatch.setattr(evaluate, "_MOST_REMEMBERED", 20)
    monkeypatch.setattr(evaluate, "compiled_loop", lambda *_: None)
    monkeypatch.setattr(evaluate, "aggregate", lambda *arguments: calls.append(1) or aggregate(*arguments))
    text = "let t = sum(i in 1..3: i)\nforall n in 1..50, k in 1..9: sum(i in 1..n: 2*i) = n^2 + n + t - 6"
    assert (proof_of(text).evaluate(), len(calls)) == ((True, False), 51)


@pytest.mark.parametrize(
    "claim",
    [
        "{0} != 1..inf",
        "held(subsets({1,2}), [[1,2]]) = 1",
        "max(n in 1..inf: binom(2*n, n)) > 1000",
        "forall n in 1..inf: sum(i in 1..n, j in 1..n: 1/j) >= 0 or true",
    ],
)
def test_what_cannot_be_listed_may_still_be_settled(claim):
    sp.assert_proved(claim)


def test_a_quantifier_waits_to_learn_whether_a_quantity_is_finite():
    sp.assert_proved("let f(b) = forall x in reals: b and x^2 >= 0\nf((vc(rays) < inf))")
