"""Recursion, inclusion, the set builder, vectors and permutations; their words as names; hints for the rest."""

import pytest

import shatterproof as sp
from shatterproof.kernel.api import Blocked, Conditions, library, variable
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.language.scope import Scope
from shatterproof.language.syntax import definitions_used
from shatterproof.present.prose.latex import mathematics

TRIANGLE = "let recursive t(n) = if n = 0 then 0 else n + t(n - 1)\n"
NEW_WORDS = "recursive dot norm sign cos prob expect samples permutations functions finite_sets littlestone teaching"
NEW_WORDS += " rtd natarajan maximum ample rademacher discrepancy"


def claims(text):
    return Scope(library()).read(text, "f.claims")


@pytest.mark.parametrize(
    "claim",
    [
        TRIANGLE + "t(2000) = 2001000",
        "let recursive fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\nfib(300) mod 1000 = 600",
        "let recursive a(m, n) = if m = 0 then n + 1 else if n = 0 then a(m - 1, 1) else a(m - 1, a(m, n - 1))\n"
        "a(3, 5) = 253",
        TRIANGLE + "let recursive u(n) = if n = 0 then 0 else t(n) + u(n - 1)\nu(300) = binom(302, 3)",
        "let recursive even(n) = n = 0 or not even(n - 1)\neven(700) and not even(3)",
        "let recursive chains(A) = 1 + sum(C in subsets(A) where C < A: chains(C))\nchains(1..3) = 26",
        "let recursive size(n) = if n = 0 then 0 else 2 + size(n - 1)\nsize(3) = 6 and standard.size({1}) = 1",
        "let recursive recursive(n) = if n = 0 then 1 else 2*recursive(n - 1)\nrecursive(4) = 16",
        "let recursive f(n) = if n = 0 then vc(intervals) else f(n - 1)\nf(600) = 2",
        TRIANGLE + "forall S in systems(2): t(size(S)) <= 10",
        "{1} ⊆ {1, 2} ⊇ {2} ⊃ {} and not {1} ⊂ {1} and not {3} <= {1, 2} and not {3} > {1, 2} and 3 ∉ {1}",
        "{1, 5} <= 1..inf and {{1}} < powerset(1) and trace(rays, 1..3) < trace(intervals, 1..3)",
        "forall x in reals: {x} <= {1, 2} iff (x = 1 or x = 2)",
        "forall A in subsets(1..20), C in subsets(1..20): A <= C <= A implies A = C",
        "{n in 1..10 : n mod 2 = 0} = {2, 4, 6, 8, 10} and {A in subsets(1..2) : forall x in A: x > 1} = {{}, {2}}",
        "(1, 2) + 2*(3, 4) = (7, 10) and -(1, 2)/2 = (-1/2, -1) and dot(2, 3) = 6 and norm((1, 1)) = sqrt(2)",
        "forall x in reals: sign(x)*x = abs(x) and ((if x > 0 then (1, 1) else (2, 1)) - (0, 1))[2] = 0",
        "cos(0) = 1 and cos(pi/3) = 1/2 and 0.54 < cos(1) < 0.55 and sign(-inf) = -1",
        "family balls = { x[2] : norm(x - c) <= r } for c[2], r\nvc(balls) = 3",
        "family h(d) = { x[d] : sign(dot(w, x) + b) = 1 } for w[d], b\nforall d in 1..inf: vc(h(d)) = d + 1",
        "count(r in permutations(1..5): forall i in 1..5: r[i] != i) = 44 and size(permutations({})) = 1",
        "[2, 1] in permutations(1..2) and not [1, 1] in permutations(1..2) and not [1] in permutations(1..2)",
        "exists r in permutations(1..9): forall i in 1..8: abs(r[i] - r[i + 1]) > 3",
        "forall r in permutations(1..8): r[1] != r[2]",
    ],
)
def test_is_proved(claim):
    result = sp.check(claim)
    assert result.verdict == "proved"
    assert sp.verify(result.certificate).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("let recursive f(n) = f(n) + 1\nf(1) = f(1)", "needs its own value"),
        ("let recursive liar(n) = not liar(n)\nliar(1) or not liar(1)", "needs its own value"),
        ("let recursive f(n) = f((n + 1) mod 900)\nf(1) = 0", "needs its own value"),
        ("let recursive f(n) = f(n + 1)\n0*f(1) = 0", "within 20,000 nested calls"),
        ("let recursive f(n) = if n = 0 then 1/n else f(n - 1)\nf(900) = 1", "division by zero, at n = 0"),
        ("let recursive x = x + 1\nx = 1", "needs arguments"),
        ("let recursive f(n) = f(n, 1)\nf(1) = 1", "write `f(n)`"),
        ("[1] <= [1, 2]", "lists have no order"),
        ("{1} <= 2", "a number should stand here"),
        ("(1, 2) + (1, 2, 3) = (1, 2)", "should have 2 coordinates"),
        ("(1, 2) + 1 = (2, 3)", "should have 2 coordinates"),
        ("(1, 2)*(1, 2) = 5", "write `dot(p, q)`"),
        ("size(permutations([1, 1])) = 1", "should differ"),
        ("sum(r in permutations(1..30): r[1]*r[2]) = 0", "Bound the size of A"),
    ],
)
def test_is_an_error_with_a_place(claim, words):
    with pytest.raises(sp.InputError) as error:
        sp.check(claim)
    assert words in error.value.message
    assert error.value.place.line


def test_a_recursion_is_not_unfolded_at_an_unknown():
    claim = "let recursive f(x) = f(x) + 1\nforall x in reals where x > 0: x*f(x) = f(x)*x"
    [forall] = claims(claim)
    body, x = forall.formula.args[-1].args[0], variable("x").term
    with pytest.raises(Blocked, match="must be known exactly"):
        Evaluator(Knowledge({}), None, {}).value(body, {"x": x}, Conditions())


def test_digests_tell_apart_the_same_words_in_different_recursions():
    def inner_sum(name, base):
        [claim] = claims(f"let recursive {name}(n) = if n = 0 then {base} else sum(i in 0..n-1: {name}(i))\n{name}(1)")
        return next(node for node in claim.formula.walk() if node.name == "sum")

    assert inner_sum("f", 1).digest == inner_sum("g", 1).digest != inner_sum("f", 2).digest
    assert [definition.name for definition in definitions_used(inner_sum("f", 1))] == ["f"]


def test_a_certificate_does_not_serve_for_another_base_case():
    certificate = sp.check(TRIANGLE + "t(3) = 6").certificate
    certificate["definitions"] = [text.replace("then 0", "then 1") for text in certificate["definitions"]]
    assert sp.verify(certificate).verdict == "rejected"


@pytest.mark.parametrize("word", NEW_WORDS.split())
def test_a_new_word_may_be_any_name(word):
    programs = [
        "let W = 3\nlet f(W) = W + 1\nf(W) = 4 and (forall W in 1..2: W < 3) and sum(W in 1..2: W) = 3",
        "let W(a, b, c) = a - b\nclaim W: W(3, 1, 0) = 2",
        "family W = { x in 1..3 : x <= a } for a in 1..3\nvc(W) = 1",
        "family g = { x in 1..2 : x = W } for W in 1..2\nvc(g) = 1",
    ]
    for program in programs:
        assert sp.check(program.replace("W", word)).verdict == "proved"
    assert sp.check(f"{word} + 1 = 3", **{word: 2}).verdict == "proved"
    old = {"format": 1, "name": "old", "claim": f"{word}(2) = 5", "verdict": "proved", "steps": []}
    assert sp.verify(old | {"definitions": [f"let {word}(n) = n + 3"]}).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("|{1}| = 1", "size(A)"),
        ("forall A in subsets(1..2): 0 <= |A| and |A| <= 2", "size(A)"),
        ("||(3, 4)|| = 5", "norm(p)"),
        ("5! = 120", "factorial(n)"),
        ("C(5, 2) = 10", "binom(n, k)"),
        ("5 choose 2 = 10", "binom(n, k)"),
        ("VCdim(disks) = 3", "vc(F)"),
        ("forall x in R^3: true", "x[3]"),
        ("family f = { x in R^3 : x[1] > a } for a", "x[3]"),
        ("forall x in R: true", "`reals`"),
        ("forall n in N: true", "0..inf"),
        ("sum_{i=1}^n i = 1", "sum(i in 1..n: TERM)"),
        ("\\sum_{i=1}^n i = 1", "sum(i in 1..n: TERM)"),
        ("true && true", "`and`"),
        ("true || true", "`or`"),
        ("1 = 1 => true", "`implies`"),
        ("true -> true", "`implies`"),
        ("true <=> true", "`iff`"),
        ("1 <> 2", "`!=`"),
        ("{1} subset {1, 2}", "A ⊆ C"),
        ("{1} \\subseteq {1, 2}", "A ⊆ C"),
        ("{1} union {2} = {}", "A | C"),
        ("len({1}) = 1", "size(A)"),
        ("sgn(1) = 1", "sign(x)"),
        ("{x in 1..3 | x > 1} = {}", "{x in D : CONDITION}"),
        ("{x^2 : x in 1..3} = {}", "set(x in D where CONDITION: TERM)"),
        ("{1, ..., 5} = {}", "1..n"),
        ("[x for x in 1..3] = []", "list(x in D: TERM)"),
        ("for all x in 1..3: true", "forall x in D"),
        ("forall x in reals: x² >= 0", "x^2"),
        ("let rec f(n) = 1", "let recursive"),
        ("let f(n) = f(n - 1)", "let recursive f("),
    ],
)
def test_other_notation_gets_a_hint(text, advice):
    with pytest.raises(sp.InputError) as error:
        claims(text)
    assert advice in error.value.message


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("dot(w, x)", r"\langle w,\penalty900 x\rangle "),
        ("norm(x)", r"\Vert x\Vert "),
        ("A ⊇ C", r"A\supseteq C"),
        ("prob(x in D: x > 1)", r"\mathrm{Pr}_{x\in D}[x>1]"),
        ("expect(x in D: x)", r"\mathbf{E}_{x\in D}[x]"),
    ],
)
def test_is_typeset(text, latex):
    assert mathematics(text) == latex
