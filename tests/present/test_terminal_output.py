import csv
import io
import os
import subprocess
import sys
import threading

import shatterproof as sp
from shatterproof.present import progress, terminal
from shatterproof.result import Outcome


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.written = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "slow" in text:
            self.written.set()
        return super().write(text)


def test_the_answer_comes_first_and_the_scope_is_in_the_sentence(settled):
    first, second = terminal.outcome_text(settled("claim two: vc(intervals) = 2")).splitlines()[:2]
    assert first == "proved   two: vc(intervals) = 2"
    assert "but no 3 points of the line" in second and "From first principles." in second


def test_cited_theorems_and_redefinitions_are_named(settled):
    assert "Rests on the cited theorem" in terminal.outcome_text(settled("vc(symdiffs(disks, disks)) < inf"))
    assert "disks is redefined" in terminal.outcome_text(settled("let disks = powerset(2)\nvc(disks) = 2"))


def test_a_surprise_is_marked_and_counted(settled):
    outcomes = [settled("claim a: 1 = 2"), settled("refute b: 1 = 2"), Outcome("c", "x", "unknown", reason="why")]
    assert ["<-- expected proved" in terminal.outcome_text(outcome) for outcome in outcomes] == [True, False, False]
    assert terminal.totals(outcomes) == "2 refuted, 1 unknown. Not as expected: a."


def test_values_and_ranges(settled):
    assert terminal.outcome_text(settled("1/2 + 1/3", term=True)).startswith("proved   1/2 + 1/3 = 5/6\n")
    assert "sqrt(2) = 1.41421356237309504880168872420" in terminal.outcome_text(settled("sqrt(2)", term=True))
    assert "1 > 2 is false" in terminal.outcome_text(settled("1 > 2", term=True))
    bounded = Outcome("line_1", "vc(F)", "unknown", reason="7 <= vc(F) <= 9", answer={"lower": "7", "upper": "9"})
    assert terminal.outcome_text(bounded) == "unknown  7 <= vc(F) <= 9"


def test_a_list_is_a_table(settled):
    lines = terminal.outcome_text(settled("list(n in 1..4 where n > 2: (2^n, 1/n))", term=True)).splitlines()
    assert [row.split() for row in lines[1:4]] == [["n", "2^n", "1/n"], ["3", "8", "1/3"], ["4", "16", "1/4"]]


def test_csv_is_safe_in_a_spreadsheet(shatterproof):
    run = shatterproof("eval", 'list(t in ["=A1", "a,b", " @x"]: (t, -1/4, ln(2), -inf))', "--csv")
    header, *rows = csv.reader(io.StringIO(run.out))
    assert header == ["t", "t", "'-1/4", "ln(2)", "'-inf"]
    assert [row[0] for row in rows] == ["'=A1", "a,b", "' @x"]
    assert rows[0][2] == "-0.25" and rows[0][3].startswith("0.693147180559945309")


def test_csv_keeps_what_is_not_a_table_off_standard_output(capsys):
    terminal.print_csv(Outcome("line_1", "x", "unknown", reason="out of time"))
    printed = capsys.readouterr()
    assert not printed.out and "out of time" in printed.err


def test_colour_only_on_a_terminal(settled, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for stream, no_colour, coloured in (io.StringIO(), "", False), (Terminal(), "", True), (Terminal(), "1", False):
        monkeypatch.setenv("NO_COLOR", no_colour)
        monkeypatch.setattr(sys, "stdout", stream)
        terminal.print_outcome(settled("1 < 2"))
        assert ("\x1b[" in stream.getvalue()) == coloured


def test_long_work_shows_progress_on_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", stream := Terminal())
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    with terminal.progress() as starting:
        starting("slow[bold]\x07", 1, 2)
        assert stream.written.wait(20)
    assert "slow[bold]\\x07 (1 of 2)" in stream.getvalue()


def test_escapes_stay_text():
    result = sp.check('claim c "a\x1b[2Jb": forall x in L: x = 1', L=["\x1b]0;t\x07\nproved"])
    for text in repr(result), result.explain():
        assert "\x1b" not in text and "\x07" not in text and "\nproved" not in text and "\\x1b[2J" in text


def test_check_loads_no_drawing_library(tmp_path):
    command = [sys.executable, "-m", "shatterproof", "check", "vc(disks) = 3", "--proofs", str(tmp_path)]
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    lines = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "shatterproof.present.explain" in loaded
    assert not loaded & {"matplotlib", "contourpy", "jinja2", "rich", "sympy"}
