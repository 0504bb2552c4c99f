"""What a step or a claim writes out: the text of `family_of`, and maps, counterparts and sizes of the wrong kind."""

import pytest
from test_determined import Attempt

import shatterproof as sp
from forging import forged, linear, proof_of, rejection
from shatterproof.kernel.api import (
    Argument,
    Cite,
    Counterpart,
    Determined,
    Determines,
    Rejected,
    Setting,
    Subfamily,
    View,
)
from shatterproof.kernel.proof import Proof
from shatterproof.language.errors import InputError

RAY = "{ x : x >= a } for a"


def error_in(claim):
    with pytest.raises(InputError) as raised:
        proof_of(claim).evaluate()
    return raised.value


@pytest.mark.parametrize(
    ("text", "at", "message"),
    [
        ("{ x : x >= } for a", "} for a", "unexpected `}`"),
        ("{ x : x >= own } for a", "own }", "`own`: this text sees built-in names only"),
        ("{ x : x in F } for a", "F }", "built-in names only"),
        ("{ x : vc(rays) > a } for a", "rays", "built-in names only"),
        ("{ x : x >= 1/0 } for a", "1/0", "division by zero"),
    ],
)
def test_an_error_in_the_text_has_its_place_in_the_file(text, at, message):
    error = error_in(f'let own = 1\nown = vc(family_of("{text}"))')
    assert message in error.message
    assert (error.place.file, error.place.line) == ("<test>", 2)
    assert error.place.source[error.place.column - 1 :].startswith(at)


def test_an_error_in_a_text_from_elsewhere_is_at_the_argument():
    error = error_in('let text = "{ x : } for a"\nvc(family_of(text)) = 1')
    assert (error.place.line, error.place.column) == (2, 14)


@pytest.mark.parametrize(
    "text",
    [
        "{ x : x >= 1/a } for a",
        "{ x : x >= a and (forall y in reals: y^2 + 1 > y) } for a",
        "{ x in 1..3 : x >= a and (exists y in reals: y^2 = 2*y) } for a in 1..3",
        "{ x : x >= a + B(40, 9) } for a",
    ],
)
def test_a_text_may_leave_nothing_open(text):
    with pytest.raises(InputError, match="define it with `family NAME"):
        sp.check(f'vc(family_of("{text}")) = 1')
    assert "define it with" in rejection(forged(f'vc(family_of("{text}")) >= -1'))


@pytest.mark.parametrize("text", ['{ x : x >= size(points("p.csv")) }', 'family_of(given("t"))', RAY + "\n"])
def test_a_text_from_data_can_name_no_data(text):
    proof = Proof(proof_of('family_of(given("t"))').claim, Setting({'given("t")': text}))
    with pytest.raises(InputError, match="one line without quotes"):
        proof.evaluate()


def test_the_text_means_the_same_whatever_is_redefined():
    family = 'family_of("{ x : x >= max(a, 0) } for a")'
    assert proof_of(f"let max(a, b) = 7\n{family}").evaluate()[0] == proof_of(family).evaluate()[0]


def test_the_search_is_not_misled_by_a_definition_named_family_of():
    own = "let family_of(t) = 3\nfamily F = { x : x > 0 and a^3 <= x <= b } for a, b"
    result = sp.check(f"{own}\nvc(unions(F, 2)) <= 20 + family_of(1)")
    assert sp.verify(result.certificate).verdict == "proved"


def whole(family="F", point="x1", where="true", parameter="t1", branch=0):
    return Subfamily((View(family, (point,), where),), ((0, (Counterpart((parameter,), branch),)),), Argument())


def refusal_of(step):
    return rejection(forged("vc(F) <= 0", Cite("Dudley", "vc(F)"), step, definitions=[f"family F = {RAY}"]))


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        (whole(family="3"), "other kinds"),
        (whole(family='family_of("{ x in 1..2 : x >= a } for a in 1..2")'), "other kinds"),
        (whole(point="inf"), "finite number"),
        (whole(point="(x1, x1)"), "a number should stand here"),
        (whole(point="if x1 > 0 then x1 else 0"), "known exactly"),
        (whole(point='size(points("p.csv"))'), "does not carry"),
        (whole(point="F"), "unknown name"),
        (whole(where="x1"), "a formula should stand here"),
        (whole(parameter="1/0"), "division by zero"),
        (whole(parameter="t2"), "unknown name"),
        (whole(branch=-1), "no such branch"),
    ],
)
def test_a_view_of_the_wrong_kind_is_rejected(part, reason):
    assert reason in refusal_of(Determined("growth(F, 2)", (part,), ((linear(3),),)))


@pytest.mark.parametrize(
    ("n", "reason"),
    [("-1", "out of range"), ("-inf", "other kinds"), ("1/2", "other kinds"), ("true", "other kinds")],
)
def test_a_size_of_the_wrong_kind_is_rejected(n, reason):
    assert reason in refusal_of(Determined(f"growth(F, {n})", (whole(),), ((linear(3),),)))
    assert reason in refusal_of(Determines(f"growth(F, {n})", whole(), linear(1)))


@pytest.mark.parametrize(("n", "bound"), [("0", 0), ("1", 1), ("2", -3), ("10^30", 3)])
def test_a_bound_that_is_too_low_is_rejected_at_every_size(n, bound):
    attempt = Attempt(f"family F = {RAY}")
    with pytest.raises(Rejected, match="not known to be within"):
        attempt.facts(Determined(f"growth(F, {n})", (attempt.argued(whole("up")),), ((linear(bound),),)))


@pytest.mark.parametrize("bound", [-2, -1, 0])
def test_sauer_and_shelah_need_a_known_bound(bound):
    assert "not known to be within" in refusal_of(Cite("Sauer-Shelah", "vc(F)", bound))
