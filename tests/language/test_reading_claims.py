"""The grammar, the scopes and their messages."""

import pytest

import shatterproof as sp
from forging import forged, rejection
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.language.scope import Scope, standard_sources


def claims(text):
    return Scope(library()).read(text, "f.claims")


def same(first, second):
    [a], [b] = claims(first), claims(second)
    return a.formula.digest == b.formula.digest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-2^2", "-(2^2)"),
        ("2^3^2", "2^(3^2)"),
        ("2^-1", "2^(-1)"),
        ("1 + 2 * 3", "1 + (2 * 3)"),
        ("1..2 + 3", "1..(2 + 3)"),
        ("{} | {} & 1..3", "{} | ({} & (1..3))"),
        ("not 1 = 2 and true", "(not (1 = 2)) and true"),
        ("true or false and false", "true or (false and false)"),
        ("false implies false implies false", "false implies (false implies false)"),
        ("false implies false iff true", "(false implies false) iff true"),
        ("true and forall x in {1}: true or x = 2", "true and (forall x in {1}: (true or x = 2))"),
        ("not exists x in {1}: true iff false", "not (exists x in {1}: (true iff false))"),
        ("forall x in {1}: forall y in {x}: true", "forall x in {1}, y in {x}: true"),
        ("2 ** 3 == 8", "2^3 = 8"),
        (
            "∀ x ∈ {1}: ∃ y ∈ {2}: x × y ≠ −∞ ∧ x ≤ y ≥ 0",
            "forall x in {1}: exists y in {2}: x*y != -inf and x <= y >= 0",
        ),
        ("forall inf in {1}: inf < ∞", "forall inf in {1}: inf < standard.inf"),
        ("1 +  # why not\n\n# a comment\n   2", "1 + 2"),
        ("[1,\r\n  2\r\n]", "[1, 2]"),
    ],
)
def test_reads_as(typed, meant):
    assert same(typed, meant)


def test_brackets_matter():
    assert not same("1 - (2 - 3)", "1 - 2 - 3")
    assert not same("(1 < 2) = true", "1 < 2 = true")


def test_names_titles_and_expectations():
    found = claims('let n = 1\n\nclaim a "One # or ≤ two": n = 1\nrefute b: n = 2\nn < 2\n')
    assert [(c.name, c.title, c.expected) for c in found] == [
        ("a", "One # or ≤ two", "proved"),
        ("b", "", "refuted"),
        ("line_5", "", "proved"),
    ]


def test_a_wholly_indented_text_is_several_statements():
    assert len(claims("\n    let n = 1\n    n = 1\n      and true\n    n = 2\n")) == 2


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("\nvc(discs) = 3", 2, 4, "did you mean `disks`?"),
        ("VC(disks) = 3", 1, 1, "did you mean `vc`?"),
        ("log(2) > 0", 1, 1, "say `ln` or `log2`"),
        ("forall n in 1..3:\n  2n > 0", 2, 4, "write `2*n`"),
        ("vc(disks = 3", 1, 3, "never closed"),
        ("[1, 2) = 3", 1, 6, "needs `]`"),
        ("5 % 2 = 1", 1, 3, "`mod`"),
        ("1 = 1\nand 2 = 2", 2, 1, "indent"),
        ("1 +", 1, 4, "ends where more"),
        ("vc(disks, 2) = 3", 1, 1, "write `vc(F)`"),
        ("vc(halfspaces) = 3", 1, 4, "write `halfspaces(d)`"),
        ("size(1 < 2)", 1, 8, "needs brackets"),
        ("let f(n) = f(n - 1)", 1, 12, "write `let recursive f("),
        ("claim a: true\nclaim a: true", 2, 1, "already taken"),
        ("let a = 1\nlet a = 2", 2, 1, "already taken"),
        ("forall x in {1}, x in {2}: true", 1, 18, "declared twice"),
        ("family f = { x : x > x } for x", 1, 30, "declared twice"),
        ("family f = { x where x > a : true } for a", 1, 26, "`a` cannot stand here"),
        ("family f = { x where x > e : true } for e", 1, 26, "`e` cannot stand here"),
        ("family f = { x : x > b } for e, b in reals(e, 2)", 1, 44, "`e` cannot stand here"),
        ("family f = { x : x > b } for b in reals(e, 9), e", 1, 41, "`e` cannot stand here"),
        ("let n = 5\nfamily f = { x in 1..n : x <= n } for n in 1..2", 2, 22, "`n` cannot stand here"),
        ("let x = 1\nfamily f = { x : x > a } for a where a < x", 2, 42, "`x` cannot stand here"),
        ("argmin(i in {1}, j in {1}: i) = 1", 1, 18, "takes one variable"),
        ("total(i in {1}: i) = 1", 1, 1, "binds no variable"),
        ("forall n in {1}: n(2) = 1", 1, 18, "is a variable"),
        ("My claims\n1 < 2", 1, 4, "put `#` before a title"),
        ("Forall n in 1..2: n > 0", 1, 8, "write `forall` in lower case"),
        ("```\n1 < 2\n```", 1, 1, "remove the code fence"),
        ("(" * 101 + "1" + ")" * 101, 1, 101, "may nest"),
        ("-" * 200 + "1", 1, 101, "may nest"),
    ],
)
def test_a_slip_is_placed_and_mended(text, line, column, words):
    with pytest.raises(sp.InputError) as error:
        claims(text)
    assert (error.value.place.line, error.value.place.column) == (line, column)
    assert words in error.value.message


def test_the_message_has_a_caret():
    with pytest.raises(sp.InputError) as error:
        claims("vc(discs) = 3")
    assert str(error.value).splitlines() == [
        "f.claims:1:4: unknown name `discs`: did you mean `disks`?",
        "    vc(discs) = 3",
        "       ^",
    ]


def test_a_long_sum_is_not_a_deep_one():
    sp.assert_proved(" + ".join(["1"] * 3000) + " = 3000")


def test_every_standard_definition_parses():
    standard = library()
    assert all(standard.lookup(name).name == name for name in standard_sources())


def test_a_reused_name_leaves_standard_definitions_alone_and_is_reported():
    result = sp.assert_proved("let vc(F) = 7\nlet e = 1\nvc(rays) + e = 8 and breakpoint(rays) = 2")
    assert result.redefines == ["e", "vc"]
    assert sp.verify(result.certificate).redefines == ["e", "vc"]


def test_a_standard_family_and_its_namesake_in_one_claim():
    text = "family halfplanes = { x : x > a } for a\nvc(halfplanes) = 1 and vc(polygons(1)) = 3"
    assert sp.verify(sp.assert_proved(text).certificate).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("forall n in 1..10: n > 5 iff n >= 6 iff 2*n > 10", "proved"),
        ("false iff false iff true", "refuted"),
        ("(false iff false) iff true", "proved"),
    ],
)
def test_a_chain_of_iff_says_that_all_are_equivalent(claim, verdict):
    assert sp.check(claim).verdict == verdict


def test_a_standard_name_never_means_a_definition_of_the_user():
    with pytest.raises(sp.InputError, match="`mine` is not a standard name"):
        sp.check("let mine = 1\nstandard.mine = 1")


@pytest.mark.parametrize("name", ["mine", "breakpoint"])
def test_nor_does_it_in_a_certificate(name):
    certificate = forged(f"standard.{name}(1) = 1", definitions=[f"let {name}(x) = x"])
    assert "not a standard name, or has another meaning" in rejection(certificate)
