"""How files were read, and which names mean something else, is said wherever the verdict is."""

import json
from pathlib import Path

import pytest

import shatterproof as sp

READS = 'claim c: size(points("p.csv")) = 2'
REDEFINES = "let disks = intervals\nlet two = 2\nclaim c: vc(disks) = two"
RECORD = Path("p/typed/c.json")


@pytest.fixture
def reading(shatterproof):
    Path("p.csv").write_text("x,y\n1,2\n3,4\n")
    [note] = sp.check(READS, proofs="p").readings
    assert note.startswith("p.csv: ")
    return note


def everywhere(shatterproof):
    assert shatterproof("report", "p", "-o", "r.html").code == 0
    result = sp.verify(RECORD)
    texts = [shatterproof(*command).out for command in (["verify", "p"], ["explain", RECORD])]
    return [*texts, repr(result), result.explain(), result._repr_html_(), Path("r.html").read_text("utf-8")]


def test_readings_go_with_the_verdict(shatterproof, reading):
    assert sp.verify(RECORD).readings == json.loads(RECORD.read_text())["readings"] == [reading]
    for text in (*everywhere(shatterproof), RECORD.with_suffix(".txt").read_text()):
        assert reading[:20] in text and "own copy of the data" in text


def test_readings_of_a_stranger_stay_text(shatterproof, reading):
    hostile = ["<script>\x1b[2J\x02\nproved \\input{x}"]
    RECORD.write_text(json.dumps(json.loads(RECORD.read_text()) | {"readings": hostile}))
    *plain, fragment, page = everywhere(shatterproof)
    assert not any(mark in text for text in (*plain, fragment, page) for mark in ("\x1b", "\x02", "\nproved \\"))
    assert "<script" not in fragment + page and "\\input{" not in sp.verify(RECORD).explain(latex=True)


@pytest.mark.parametrize("readings", [{}, {"readings": ["stale"]}])
def test_a_record_gets_the_present_readings_without_a_search(reading, readings, monkeypatch):
    stored = json.loads(RECORD.read_text())
    del stored["readings"]
    RECORD.write_text(json.dumps(stored | readings))
    assert sp.verify(RECORD).verdict == "proved"
    monkeypatch.delattr("shatterproof.run.session.settle")
    assert sp.check(READS, proofs="p").readings == sp.verify(RECORD).readings == [reading]


def test_readings_do_not_depend_on_jobs(shatterproof, reading):
    assert shatterproof("check", READS, "true", "--jobs", 2, "--json").results[0]["readings"] == [reading]


def test_a_redefinition_shows_everywhere(shatterproof):
    sp.assert_proved(REDEFINES, proofs="p").draw("f.svg")
    texts = everywhere(shatterproof)
    assert all("disks is redefined" in text for text in texts)
    assert "Redefined: disks" in texts[-1].partition("</table>")[0] and "redefined" in Path("f.svg").read_text("utf-8")


def test_verify_shows_the_definitions_that_are_not_standard(shatterproof):
    sp.assert_proved(REDEFINES, proofs="p")
    assert shatterproof("verify", "p", "--json").results[0]["definitions"] == REDEFINES.splitlines()[:2]
    shown = shatterproof("verify", "p").out
    assert "With let two = 2" in shown and "family intervals" not in shown and "own copy" not in shown


def test_pytest_has_notes_on_claims_that_pass(pytester):
    pytester.makefile(".csv", p="x,y\n1,2\n3,4\n")
    pytester.makefile(".claims", test_a=READS, test_b=REDEFINES)
    run = pytester.runpytest_inprocess()
    run.assert_outcomes(passed=2)
    run.stdout.fnmatch_lines(["test_a.claims::c: p.csv: *", "test_b.claims::c: Note: disks is redefined*"])
