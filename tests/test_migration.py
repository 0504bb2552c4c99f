"""Certificates of a released format verify in every later release, and false ones do not."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import shatterproof as sp
from forging import refusal
from shatterproof.kernel.core import encoding
from shatterproof.kernel.core.algebra.polynomials import Poly
from shatterproof.kernel.format.files import load
from shatterproof.search import derivations

CORPUS = Path(__file__).parent / "corpus"
RULES = sorted((CORPUS / "rules").glob("*.json"))
LEMMAS = {"identity", "dependence", "inverse", "integer", "skolem", "instantiate", "swap", "flip", "sizes", "declare"}


def frozen(name):
    return json.loads((CORPUS / "rules" / f"{name}.json").read_text("utf-8"))


def cited(certificate):
    return sorted({step["theorem"] for step in certificate["steps"] if step["rule"] == "cite"})


@pytest.mark.parametrize("part", ["rules", "changed", "proofs"])
def test_the_corpus_verifies(shatterproof, part):
    results = shatterproof("verify", "--json", CORPUS / part).results
    assert len(results) == len(list((CORPUS / part).rglob("*.json*"))) > 0
    for result in results:
        old = load(Path(result["certificate"]))
        assert old["format"] == 1
        assert (result["verdict"], result.get("reason"), result["rests_on"]) == (old["verdict"], None, cited(old))


def test_every_rule_and_lemma_of_format_1_is_frozen():
    steps = [step for path in RULES for step in load(path)["steps"]]
    assert len({step["rule"] for step in steps}) == 12
    assert len({step["theorem"] for step in steps if "theorem" in step}) == 5
    assert {key for step in steps for lemma in step.get("lemmas", []) for key in lemma} >= LEMMAS


def test_it_depends_on_no_tuning_and_no_repr(monkeypatch):
    monkeypatch.setattr(Poly, "__repr__", lambda _: "p")
    monkeypatch.setattr(derivations.Estimator.__init__, "__defaults__", (0, 0))
    tuned = replace(encoding.DEFAULT_ENCODING, flattened=16, inlined=3, listed=4096, searched=100)
    token = encoding.encoding.set(tuned)
    try:
        assert [path.name for path in RULES if sp.verify(path).verdict != load(path)["verdict"]] == []
    finally:
        encoding.encoding.reset(token)


def test_cubes_are_carried_over_and_not_found_again():
    old, result = frozen("sat_cubes"), sp.verify(CORPUS / "rules" / "sat_cubes.json")
    before, after = old["steps"][0]["proof"], result.certificate["steps"][0]["argument"]["proof"]
    assert result.migration is None
    assert [cube["proof"]["lrat"].count("\n") for cube in after["cubes"]] == [
        cube["proof"]["lrat"].count("\n") for cube in before["cubes"]
    ]


def test_it_says_when_it_needs_the_solver(shatterproof):
    run = shatterproof("verify", CORPUS / "rules" / "sat.json")
    assert (run.code, "the solver had to find" in run.err) == (0, True)
    assert "solver" not in shatterproof("verify", CORPUS / "rules" / "signs_dependence.json").err


def test_otherwise_it_loads_no_solver():
    paths = [str(path) for path in RULES if path.stem != "sat"]
    script = (
        "import sys; sys.modules['pysat'] = sys.modules['pysolvers'] = None\n"
        "import shatterproof as sp; from shatterproof.run.supervisor import in_this_process\n"
        "with in_this_process(): print({sp.verify(path).verdict for path in sys.argv[1:]} <= {'proved', 'refuted'})"
    )
    assert subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True).stdout == "True\n"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda step: step["proof"].update(lrat=""),
        lambda step: step["proof"].update(lrat=step["proof"]["lrat"].rpartition("\n")[0].rpartition("\n")[0] + "\n"),
        lambda step: step["proof"].update(lrat=step["proof"]["lrat"].partition("\n")[2]),
        lambda step: step.pop("proof"),
        lambda step: step["lemmas"].pop(),
        lambda step: step["lemmas"].append({"skolem": "abc", "tag": 9}),
        lambda step: step.update(lemmas=7),
        lambda step: step.update(rule="trust me"),
    ],
)
def test_a_wrong_proof_is_not_put_right(spoil):
    old = frozen("signs_dependence")
    spoil(next(step for step in old["steps"] if "proof" in step))
    assert sp.verify(old).verdict == "rejected"


@pytest.mark.parametrize("path", RULES, ids=lambda path: path.stem)
def test_it_never_gets_another_verdict_nor_steps_that_it_lacks(path):
    old = load(path)
    assert sp.verify(old | {"verdict": "proved" if old["verdict"] == "refuted" else "refuted"}).verdict == "rejected"
    assert not old["steps"] or sp.verify(old | {"steps": []}).verdict == "rejected"


@pytest.mark.parametrize(
    ("claim", "steps"),
    [
        ("max(x in reals(0, 1): 1/0) <= inf", []),
        ("(forall x in reals: 1/x^2 > 0) or true", []),
        ("false iff false iff true", []),
        (
            "max(x in reals(0, 3): 1/(x - 1)) >= 1",
            [
                {
                    "rule": "witness",
                    "about": "max(x in reals(0, 3): 1/(x - 1))",
                    "left": 1,
                    "with": {},
                    "values": {"x": "2"},
                }
            ],
        ),
    ],
)
def test_what_format_1_proved_wrongly_is_rejected(claim, steps):
    old = {"format": 1, "name": "old", "claim": claim, "definitions": [], "verdict": "proved", "steps": steps}
    assert sp.verify(old).verdict == "rejected"


def test_the_other_commands_take_it(shatterproof, tmp_path):
    path = CORPUS / "proofs" / "core" / "disks" / "disks_vc.json"
    assert "Upper bound" in shatterproof("explain", path).out
    assert shatterproof("draw", path, "-o", "f.svg").code == shatterproof("report", path, "-o", "r.html").code == 0
    assert "SAT step" in shatterproof("export", path, "cnf").out
    assert (tmp_path / "cnf" / "1.lrat").exists()


def test_a_record_is_reused_and_left_as_it_is(shatterproof, tmp_path, monkeypatch):
    shutil.copytree(CORPUS / "proofs" / "core" / "disks", tmp_path / "proofs" / "disks")
    before = (record := tmp_path / "proofs" / "disks" / "disks_vc.json").read_bytes()
    (tmp_path / "disks.claims").write_text("claim disks_vc: vc(disks) = 3", "utf-8")
    monkeypatch.setattr("shatterproof.run.session.settle", None)
    assert shatterproof("check", "disks.claims", "--proofs", "proofs").code == 0
    assert record.read_bytes() == before


def test_upgrade_rewrites_what_is_accepted_and_nothing_else(shatterproof, tmp_path):
    shutil.copy(CORPUS / "rules" / "sat.json", tmp_path)
    shutil.copy(CORPUS / "proofs" / "lectures" / "range_spaces" / "twins_at_most.json.gz", tmp_path)
    (false := tmp_path / "false.json").write_text(text := json.dumps(frozen("split") | {"steps": []}), "utf-8")
    run = shatterproof("upgrade", ".")
    assert (run.code, run.out.count("upgraded"), "false.json: rejected" in run.err) == (4, 2, True)
    assert false.read_text("utf-8") == text
    false.unlink()
    assert {path.name: load(path)["format"] for path in tmp_path.iterdir()} == {
        "sat.json": 2,
        "twins_at_most.json.gz": 2,
    }
    assert (run := shatterproof("verify", ".")).code == 0
    assert run.err == ""
    assert shatterproof("upgrade", ".").out.count("current") == 2


def test_proofs_that_stay_on_disk_are_upgraded(shatterproof, tmp_path, monkeypatch):
    monkeypatch.setattr("shatterproof.kernel.format.files.HELD_BYTES", 0)
    monkeypatch.setattr("shatterproof.kernel.format.files.BLOCK_BYTES", 512)
    path = shutil.copy(CORPUS / "proofs" / "core" / "sauer" / "b_edges.json.gz", tmp_path)
    assert (shatterproof("upgrade", path).out[:8], sp.verify(path).verdict) == ("upgraded", "proved")


def test_bounds_that_are_close_gain_their_digits():
    about = {"about": (term := "max(x in reals(0, 1/10^6): 1/3 + x)"), "left": 1, "with": {}}
    steps = [
        {"rule": "witness", **about, "values": {"x": "0"}},
        {"rule": "enclose", **about, "bound": "66667/200000", "pieces": ["bound"]},
    ]
    answer = {"verdict": "unknown", "lower": "1/3", "upper": "66667/200000"}
    old = {"format": 1, "name": "close", "claim": term, "definitions": [], "steps": steps, **answer}
    result = sp.verify(old)
    assert (result.verdict, result.certificate["value"]) == ("proved", "0.33333")
    assert "another answer" in refusal(old | {"upper": "1/2"})


def test_bounds_on_an_extremum_that_is_now_evaluated_still_stand():
    term = "max(T in subsets(1..12): size(T))"
    steps = [{"rule": "witness", "about": term, "left": 1, "with": {}, "values": {"T": "{1, 2}"}}]
    answer = {"verdict": "unknown", "lower": "2", "upper": "inf"}
    old = {"format": 1, "name": "bounds", "claim": term, "definitions": [], "steps": steps, **answer}
    assert sp.verify(old).verdict == "unknown"
    assert sp.verify(old | {"lower": "13"}).verdict == "rejected"
