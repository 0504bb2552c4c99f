"""What a verdict depends on, and what it does not: the defaults, the cache, and bugs."""

import sys
from dataclasses import fields, replace

import pytest

import shatterproof as sp
from forging import forged, genuine, rejection, verified, with_estimates
from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.core.encoding import Encoding, encoding
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.arguments import Argument, BySigns
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.rules.witness import Witness
from shatterproof.kernel.format import decode
from shatterproof.kernel.proof import Cache
from shatterproof.kernel.theories.analysis.estimates import Derivation
from shatterproof.kernel.theories.clustering.rules import FarApart
from shatterproof.kernel.theories.counting import Sizes
from shatterproof.kernel.theories.growth import upper
from shatterproof.kernel.verify import verify
from shatterproof.language import limits

COUNTED = "growth(intervals, 4) = 11"
CLAIMS = [
    "vc(intervals) = 2",
    "forall S in systems(3) where size(S) > 4: vc(S) >= 2",
    "forall x in reals(1, 9): ln(x) <= x - 1",
    "forall x in reals: exists y in reals: y > x and y < x + 1",
    "forall n in 1..3000: n^2 != 2",
    "B(4, 3) <= 11",
    COUNTED,
    "vc(rectangles) = 4 and vc(disks) = 3",
]
NOTHING = Encoding(*[0] * len(fields(Encoding)))
EVERYTHING = Encoding(*[limits.ITEMS] * len(fields(Encoding)))


@pytest.mark.parametrize("other", [NOTHING, EVERYTHING], ids=["nothing", "everything"])
@pytest.mark.parametrize("claim", CLAIMS)
def test_a_certificate_outlives_new_defaults_and_a_new_repr(claim, other, monkeypatch):
    certificate = genuine(claim)
    monkeypatch.setattr(Poly, "__repr__", lambda _: "a polynomial")
    for name, module in list(sys.modules.items()):
        if name.startswith("shatterproof") and "DEFAULT_ENCODING" in vars(module):
            monkeypatch.setattr(module, "DEFAULT_ENCODING", other)
    token = encoding.set(other)
    try:
        assert verified(certificate).answer.verdict == "proved"
    finally:
        encoding.reset(token)


def test_the_encoding_is_read_from_the_certificate():
    claim = "forall n in 1..100: n^2 != 2"
    assert verified(forged(claim)).answer.verdict == "proved"
    assert "do not settle" in rejection(forged(claim, encoding=NOTHING))
    assert "LRAT" in rejection(genuine(CLAIMS[1]) | {"encoding": vars(NOTHING)})


@pytest.mark.parametrize(
    ("claim", "change", "reason"),
    [
        (CLAIMS[1], {"encoding": NOTHING}, "LRAT"),
        (CLAIMS[2], {"estimates": ()}, "not ruled out"),
        ("sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)", {"estimates": ()}, "do not settle"),
        (CLAIMS[0], {"definitions": ("family intervals = { x : x >= a + b } for a, b",)}, r"step \d"),
        (CLAIMS[5], {"steps": ()}, "do not settle"),
    ],
)
def test_a_cache_lends_nothing_that_a_certificate_lacks(claim, change, reason):
    certificate, cache = decode(genuine(claim)), Cache()
    verify(certificate, cache)
    with pytest.raises(Rejected, match=reason):
        verify(replace(certificate, **change), cache)


def test_a_remembered_step_needs_its_premises():
    certificate, cache = decode(genuine(CLAIMS[5])), Cache()
    verify(certificate, cache)
    with pytest.raises(Rejected, match="do not settle"):
        verify(replace(certificate, steps=certificate.steps[-1:]), cache)


def test_a_remembered_step_is_about_its_own_data():
    step, cache = FarApart('radius(given("P"), 1)', ((0, 1),)), Cache()
    certificate = forged('radius(given("P"), 1) >= 2', step)
    far, near = (decode(certificate | {"data": {'given("P")': {"list": [0, x]}}}) for x in (6, 2))
    assert verify(far, cache).answer.verdict == "proved"
    with pytest.raises(Rejected, match="do not settle"):
        verify(near, cache)


def test_a_membership_that_needs_an_estimate_is_not_remembered_for_another_proof():
    step = Witness("realizes(f, [sqrt(3 + 2*sqrt(2))], [])", (("t1", "1 + sqrt(2)"),))
    certificate = forged(step.about, step, definitions=["family f = { x : x >= a } for a"])
    assert verified(with_estimates(certificate)).answer.verdict == "proved"
    assert "does not do what it should" in rejection(certificate)


@pytest.mark.parametrize("error", [TypeError, KeyError, IndexError, AttributeError, ValueError, ZeroDivisionError])
def test_a_bug_in_a_rule_is_a_fault_and_not_a_rejection(error, monkeypatch):
    def faulty(*_):
        raise error("a bug")

    certificate = genuine(COUNTED)
    monkeypatch.setattr(upper, "labelling", faulty)
    with pytest.raises(error, match="a bug"):
        verified(certificate)
    with pytest.raises(RuntimeError, match=f"(?s)a fault in Shatterproof.*{error.__name__}"):
        sp.verify(certificate)


@pytest.mark.parametrize(
    ("claim", "theories"),
    [
        ("1 + 1 = 2", []),
        ("forall x in reals: exists y in reals: y > x and y < x + 1", []),
        ("vc(powerset(2)) = 2", ["growth"]),
        ("breakpoint(powerset(2)) = 3", ["growth"]),
        (COUNTED, ["growth", "traces"]),
        ("vc(intervals) = 2", ["growth", "structure", "traces"]),
        ("vc(disks) = 3", ["cases", "growth", "traces"]),
        ("forall x in reals(1, 9): ln(x) <= x - 1", ["analysis"]),
        ("sqrt(3 + 2*sqrt(2)) = 1 + sqrt(2)", ["analysis"]),
        ("radius([0, 2], 1) = 1", ["clustering"]),
        ("hulls_meet([0, 2], [1])", ["convexity"]),
        ("B(40, 3) = 821", ["cited", "counting"]),
        ("vc(system(1..200, set(i in 1..199: {i, i + 1}))) = 2", ["graphs", "growth"]),
    ],
)
def test_the_theories_that_a_proof_uses(claim, theories):
    assert verified(genuine(claim, theorems=True)).theories == theories


def test_a_lemma_brings_in_its_theory_and_an_unused_estimate_does_not():
    claim = "forall S in systems(1): size(S) < 3"
    step = BySigns(Binders(claim, 1), Argument((Sizes("S"),)))
    assert verified(forged(claim, step, estimates=(("unused", Derivation(())),))).theories == ["counting"]
