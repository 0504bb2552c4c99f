from fractions import Fraction

import networkx
import numpy
import pytest
import sympy

import shatterproof as sp

pytestmark = pytest.mark.worker


def test_a_result_has_three_answers():
    result = sp.check("shatters(disks, P)", P=[(0, 0), (1, 0), (0, sympy.Rational(1, 3))])
    assert result.verdict == sp.verify(result.certificate).verdict == "proved"
    with pytest.raises(TypeError, match="three answers"):
        bool(result)


def test_values_are_sympy():
    assert sp.evaluate("vc(closed_neighborhoods(G))", G=networkx.karate_club_graph()).value == sympy.Integer(3)
    assert sp.evaluate("[1/3, sqrt(8), inf, (1, 2), {{1}}, true]").value == [
        *(sympy.Rational(1, 3), 2 * sympy.sqrt(2), sympy.oo, (1, 2), {frozenset([1])}, True)
    ]
    assert sp.evaluate("pi").lower < sympy.pi < sp.evaluate("pi").upper


def test_keywords_are_exact_and_may_reuse_names():
    sp.assert_proved(
        "a + b = 3/10 and e[2] = (3, 4) and B = {1}", a=0.1, b=Fraction(1, 5), e=numpy.array([[1, 2], [3, 4]]), B={1}
    )


def test_an_unknown_value_has_bounds():
    result = sp.evaluate("family phases = { x : sin(x + p) >= 0 } for p\nvc(phases)", timeout=2.5)
    assert (result.verdict, result.value, result.upper) == ("unknown", None, sympy.oo)
    assert sp.verify(result.certificate).lower == result.lower >= 1


def test_assertions_say_why():
    sp.assert_refuted("1 > 2")
    with pytest.raises(AssertionError, match="n = 2"):
        sp.assert_proved("forall n in 1..3: n < 2")
    with pytest.raises(AssertionError, match="unknown"):
        sp.assert_refuted("vc(intersections(sine, rays)) < inf", timeout=0.1)


@pytest.mark.parametrize(
    ("text", "keywords", "words"),
    [
        ("true\nfalse", {}, "one claim"),
        ("x = 1", {"x": float("nan")}, "keyword `x`"),
        ("B(40, 3) = 821", {"no_theorems": True}, "not an option.*did you mean `theorems`"),
        ("let m = n\ntrue", {"n": 1}, "keyword `n` is not an option, and the claim does not use it"),
        ("true", {"memory": 4}, "with its unit"),
        ("true", {"timeout": 0}, "positive"),
        ("true", {"a = 1\nlet b": 1}, "unexpected"),
    ],
)
def test_bad_input_raises(text, keywords, words):
    with pytest.raises(sp.InputError, match=words):
        sp.check(text, **keywords)


def test_text_is_never_run(tmp_path):
    with pytest.raises(sp.InputError):
        sp.check(f'__import__("pathlib").Path("{tmp_path}/x").touch()')
    assert not list(tmp_path.iterdir())


def test_recording(tmp_path):
    paths = {sp.check("x < 3", x=x, proofs=tmp_path).path for x in (1, 2)}
    assert [sp.verify(path).verdict for path in paths] == ["proved", "proved"]


def test_the_plugin_makes_a_test_of_each_claim(pytester):
    pytester.makefile(
        ".claims",
        test_bounds="claim a: 1 < 2\nrefute b: 2 < 1\nclaim c: 2 < 1",
        other="1/0 = 1\nvc(intersections(sine, rays)) < inf",
    )
    pytester.makefile(".claims", broken="vc(discs) = 3")
    collected = pytester.runpytest_inprocess("-p", "no:cacheprovider")
    collected.assert_outcomes(passed=2, failed=1)
    named = pytester.runpytest_inprocess("other.claims", "--claims-timeout", "0.1")
    named.assert_outcomes(failed=2)
    named.stdout.fnmatch_lines(["*division by zero*", "*unknown*"])
    pytester.runpytest_inprocess("broken.claims").stdout.fnmatch_lines(["*did you mean `disks`*"])


def test_memory_is_an_option_unless_the_claim_has_that_name(tmp_path):
    sp.assert_proved("memory = 3", memory=3)
    sp.assert_proved('claim c "in little memory": true # memory', memory="1GB")
    (tmp_path / "a.claims").write_text("let twice = 2*memory")
    sp.assert_proved("twice = 6", memory=3, using=tmp_path / "a.claims")
