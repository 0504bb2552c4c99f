"""`--proofs`: what is written, and when a record is reused."""

import json
from pathlib import Path

import pytest

from shatterproof.clock import OutOfTime
from shatterproof.run import session
from shatterproof.search.sat.checkpoints import Checkpoints


@pytest.fixture
def searches(monkeypatch):
    """The names of the claims that were searched for."""
    names, settle = [], session.settle
    monkeypatch.setattr(session, "settle", lambda claim, *rest: names.append(claim.name) or settle(claim, *rest))
    return names


def check(shatterproof, text, *options):
    Path("a.claims").write_text(text)
    return shatterproof("check", "a.claims", "--proofs", "p", "--json", *options).results


def test_a_record_is_rechecked_and_not_searched_for(shatterproof, searches):
    [first] = check(shatterproof, "claim c: vc(intervals) = 2")
    before = Path("p/a/c.json").stat().st_mtime_ns
    [second] = check(shatterproof, "# A comment\nclaim c: vc(intervals)\n  = 2")
    assert first["certificate"] == second["certificate"] == str(Path("p/a/c.json"))
    assert (searches, Path("p/a/c.json").stat().st_mtime_ns) == (["c"], before)
    assert "vc(intervals) = 2" in Path("p/a/c.txt").read_text()


@pytest.mark.parametrize("changed", ["let n = 2\nclaim c: n = 1", "let n = 1\nclaim c: n = 2"])
def test_a_changed_claim_or_definition_is_settled_again(shatterproof, changed):
    check(shatterproof, "let n = 1\nclaim c: n = 1")
    assert check(shatterproof, changed)[0]["verdict"] == "refuted"


def test_changed_data_never_reuse_a_record(shatterproof, searches):
    claim = 'claim c: points("p.csv")[1] = (1, 2)'
    for text, verdict in ("1,2", "proved"), ("1.0,2\n", "proved"), ("1,3", "refuted"):
        Path("p.csv").write_text(text)
        assert check(shatterproof, claim)[0]["verdict"] == verdict
    assert len(searches) == 2
    Path("p.csv").unlink()
    assert shatterproof("verify", "p", "--json").results[0]["verdict"] == "refuted"


def test_a_record_that_cites_is_not_reused_without_theorems(shatterproof):
    assert check(shatterproof, "claim c: B(40, 3) = 821")[0]["rests_on"] == ["Sauer-Shelah"]
    assert check(shatterproof, "claim c: B(40, 3) = 821", "--no-theorems")[0]["rests_on"] == []
    assert shatterproof("verify", "p").code == 0


@pytest.mark.parametrize(
    "damage",
    ["", "[]", '{"claim": "1 > 2", "definitions": []}', '{"verdict": "proved", "claim": "1 > 2", "definitions": []}'],
)
def test_a_damaged_record_is_replaced(shatterproof, damage):
    check(shatterproof, "claim c: 1 > 2")
    Path("p/a/c.json").write_text(damage)
    assert check(shatterproof, "claim c: 1 > 2")[0]["verdict"] == "refuted"
    assert json.loads(Path("p/a/c.json").read_text())["verdict"] == "refuted"


def test_a_failed_run_leaves_the_earlier_record(shatterproof):
    check(shatterproof, "claim c: true")
    before = Path("p/a/c.json").read_bytes()
    check(shatterproof, "claim c: vc(intersections(sine, rays)) < inf", "--timeout", "0.1")
    check(shatterproof, "claim c: 1/0 = 1")
    assert Path("p/a/c.json").read_bytes() == before


def test_two_claims_never_share_a_path(shatterproof):
    for folder in "xy":
        Path(folder).mkdir()
        Path(folder, "a.claims").write_text("claim c: true\nclaim C: true")
    results = shatterproof("check", "x", "y", "true", "true", "--proofs", "p", "--json").results
    assert len({result["certificate"].lower() for result in results}) == 6


def test_a_folder_that_cannot_be_written_is_an_error(shatterproof):
    Path("p").write_text("a file")
    run = shatterproof("check", "true", "--proofs", "p")
    assert (run.code, "cannot write" in run.err) == (2, True)


def test_a_search_that_ran_out_of_time_resumes_from_its_cubes(shatterproof, monkeypatch):
    claim = "claim c: max(S in systems(6) where (forall A in S: size(A) = 3) and vc(S) <= 2: size(S)) < 14"
    save, saved = Checkpoints.save, []

    def save_some(checkpoints, cube, outcome):
        if len(saved) == 3:
            saved.append(None)
            raise OutOfTime
        saved.append(cube)
        save(checkpoints, cube, outcome)

    monkeypatch.setattr(Checkpoints, "save", save_some)
    monkeypatch.setattr("shatterproof.search.sat.cubes.EASY_CONFLICTS", 1)
    monkeypatch.setattr("shatterproof.search.solving.FIRST_CONFLICTS", 1)
    assert check(shatterproof, claim)[0]["verdict"] == "unknown"
    assert len(list(Path("p").rglob("*.cube"))) == 3
    assert check(shatterproof, claim)[0]["verdict"] == "proved"
    assert len(saved) == len(set(saved)) > 4
    assert [path.name for path in Path("p").iterdir()] == ["a"]
