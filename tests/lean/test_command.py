"""`shatterproof lean` and `Result.lean`, which need no Lean to run."""

import json
from pathlib import Path

import pytest
from running import exported

import shatterproof as api
from shatterproof.language.errors import InputError
from shatterproof.lean.assembly import END_OF_HEAD
from shatterproof.lean.brackets import infix, opposite
from shatterproof.lean.names import fresh


def recorded(shatterproof, claims):
    return [Path(result["certificate"]) for result in shatterproof("check", claims, "--proofs", "p", "--json").results]


def test_claims_share_one_file_and_their_proofs(shatterproof):
    recorded(shatterproof, "claim one: vc(rays) >= 1\nrefute none: vc(rays) < 1")
    run = shatterproof("lean", "p", "-o", "Rays.lean")
    assert (run.code, run.out) == (0, "2 theorems written to Rays.lean\n")
    text = Path("Rays.lean").read_text("utf-8")
    assert text.count("def rays ") == text.count("structure Family ") == text.count("theorem presents_") == 1
    assert sorted(text.splitlines()[-2:]) == ["#print axioms Claims.none.holds", "#print axioms Claims.one.holds"]


def test_the_head_has_what_must_be_trusted_and_nothing_else():
    head = exported("family wedges = { (u, v) : v >= s*abs(u) } for s where s > 0\nvc(wedges) >= 1").split(END_OF_HEAD)[
        0
    ]
    assert "∃ s : K, s > 0 ∧\n    ∀ u v : K, A [u, v] ↔ v ≥ s * abs u" in head
    assert "VcAtLeast (wedges K) 1" in head
    assert [word for word in ("theorem ", "GrowthAtLeast", "View", "minimum") if word in head] == []


@pytest.mark.parametrize(
    ("claim", "part"),
    [
        ("exp(1) > 2", "`exp(1)`"),
        ("family f = { x : exp(x) >= a } for a\nvc(f) >= 1", "`exp(x)`"),
        ("forall n in 0..2: vc(rays) > n - 2", "`n - 2`"),
    ],
)
def test_what_is_not_covered_is_named(shatterproof, claim, part):
    recorded(shatterproof, claim)
    run = shatterproof("lean", "p", "-o", "Out.lean")
    assert (run.code, Path("Out.lean").exists()) == (2, False)
    assert "does not cover" in run.err and part in run.err


def test_a_certificate_is_verified_first(shatterproof):
    [path] = recorded(shatterproof, "vc(rays) >= 1")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"claim": "vc(rays) >= 2"}))
    assert (shatterproof("lean", path, "-o", "Out.lean").code, Path("Out.lean").exists()) == (4, False)


def test_no_input_and_no_other_kind_of_file_is_replaced(shatterproof):
    [path] = recorded(shatterproof, "vc(rays) >= 1")
    Path("notes.txt").write_text("mine")
    for output in (path, Path("notes.txt")):
        before = output.read_bytes()
        assert (shatterproof("lean", "p", "-o", output).code, output.read_bytes()) == (2, before)


def test_a_cited_theorem_is_a_visible_hypothesis(shatterproof):
    recorded(shatterproof, "claim few: growth(halfplanes, 30) <= 872")
    assert "Assumed as a hypothesis: Cover." in shatterproof("lean", "p", "-o", "Out.lean").out
    assert "(Cover K) → GrowthAtMost (halfplanes K) 30 872" in Path("Out.lean").read_text("utf-8")


def test_results_write_files(tmp_path):
    api.evaluate("vc(rays)").lean(tmp_path / "Rays.lean")
    assert "HasVc (rays K) 1" in (tmp_path / "Rays.lean").read_text("utf-8")
    with pytest.raises(InputError, match="does not cover"):
        api.check("ln(2) < 1").lean(tmp_path / "Other.lean")


def test_long_numbers_are_written_in_full():
    assert f"[[1 / 1{'0' * 5000}]]" in exported("realizes(rays, [1e-5000], [0])")


def test_names_stay_names():
    names = [fresh(name, {"K", "K'"}) for name in ("x", "α", "fun", "λ", "K", "größe", "a»b", "sorry")]
    assert names == ["x", "α", "fun'", "«λ»", "K''", "«größe»", "a_b", "sorry'"]


def test_brackets_keep_the_meaning():
    assert infix("a", "-", "b - c") == "a - (b - c)"
    assert infix("a - b", "-", "c * d") == "a - b - c * d"
    assert (infix("-a", "^", "2"), opposite("a ^ 2"), opposite("-a")) == ("(-a) ^ 2", "-a ^ 2", "-(-a)")
    assert infix("∀ i ∈ l, p i", "∧", "q ∨ r") == "(∀ i ∈ l, p i) ∧ (q ∨ r)"
