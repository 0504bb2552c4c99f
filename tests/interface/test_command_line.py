import io
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shatterproof.search.sat.decide import Unsatisfiable, decide

pytestmark = pytest.mark.worker

CLAIMS = 'claim a "A title": vc(intervals) = 2\nrefute b: forall n in 1..9: n^2 < 2^n\n'


def command(*arguments, prelude="", **options):
    code = f"import sys; {prelude}from shatterproof.cli import main; main()"
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], text=True, **options)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["check", "1 < 2", "refute a: 2 < 1"], 0),
        (["check", "-1 < 2"], 0),
        (["check", "2 < 1"], 1),
        (["check", "refute a: 1 < 2"], 1),
        (["check", "vc(intersections(sine, rays)) < inf", "--timeout", "0.2"], 3),
        (["check", "vc(intersections(sine, rays)) < inf", "2 < 1", "--timeout", "0.2"], 1),
        (["check", "2 < 1", "1/0 = 1"], 2),
        (["check", "vc(discs) = 3"], 2),
        (["check", "missing.claims"], 2),
        (["check", "."], 2),
        (["check", "# nothing"], 2),
        (["check", "1 < 2", "--timeout", "nan"], 2),
        (["check", "1 < 2", "--no-theorem"], 2),
        (["check"], 2),
        (["eval", "2 < 1"], 0),
        (["eval", "-2^2"], 0),
        (["verify", "."], 2),
        (["verify", "missing.json"], 2),
        (["list", "discs"], 2),
        (["--help"], 0),
    ],
)
def test_exit_code(shatterproof, arguments, code):
    run = shatterproof(*arguments)
    assert run.code == code
    assert "Traceback" not in run.err


def test_json_is_one_object_with_the_documented_keys(shatterproof):
    first, second = shatterproof("check", CLAIMS, "--json").results
    assert first.keys() >= {"name", "claim", "verdict", "expected", "rests_on", "redefines", "certificate", "seconds"}
    assert (first["claim"], first["verdict"], first["certificate"]) == ("vc(intervals) = 2", "proved", None)
    assert (second["verdict"], second["expected"], second["counterexample"]) == ("refuted", "refuted", {"n": "2"})


@pytest.mark.parametrize(
    ("term", "answer"),
    [
        ("vc(intervals)", {"verdict": "proved", "value": "2", "lower": "2", "upper": "2"}),
        ("25/8", {"value": "25/8"}),
        ("vc(convex_sets)", {"value": "inf"}),
        ("1 > 2", {"verdict": "proved", "value": "false"}),
        ("-sqrt(2)", {"value": "-1.414213562373095048801688724209"}),
    ],
)
def test_eval(shatterproof, term, answer):
    [result] = shatterproof("eval", term, "--json", "--proofs", "p").results
    assert result.items() >= answer.items()
    assert shatterproof("verify", result["certificate"]).code == 0


def test_a_time_out_reports_what_was_established_and_the_rest_still_runs(shatterproof):
    run = shatterproof(
        "check",
        "vc(intersections(sine, rays)) >= 2 and vc(intersections(sine, rays)) < inf\n1 < 2",
        "--json",
        "--timeout",
        "2",
    )
    assert [result["verdict"] for result in run.results] == ["unknown", "proved"]
    assert re.match(r"([2-9]|\d\d+) <= vc\(intersections\(sine, rays\)\) <= inf", run.results[0]["reason"])


def test_an_error_in_one_claim_leaves_the_others(shatterproof):
    run = shatterproof("check", "1/0 = 1\n1 < 2", "--proofs", "p")
    assert "<command line>:1:1: division by zero" in run.err
    assert [file.name for file in Path("p").glob("*/*.json")] == ["line_2.json"]


def test_files_folders_and_standard_input(shatterproof, monkeypatch):
    Path("notes/deep").mkdir(parents=True)
    Path("notes/deep/a.claims").write_bytes(b"\xef\xbb\xbf" + CLAIMS.replace("\n", "\r\n").encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"claim piped: true")))
    run = shatterproof("check", "notes", "notes/deep/a.claims", "-", "--json")
    assert [result["name"] for result in run.results] == ["a", "b", "piped"]


def test_a_file_that_is_not_utf8_is_named_with_its_line(shatterproof):
    Path("a.claims").write_bytes(b"true\n# caf\xe9\n")
    assert "a.claims:2: this is not UTF-8" in shatterproof("check", "a.claims").err


def test_using_takes_definitions_and_paths_follow_their_file(shatterproof):
    Path("notes").mkdir()
    Path("notes/p.csv").write_text("x,y\n1,2\n3,4\n")
    Path("notes/a.claims").write_text('let P = points("p.csv")\nfalse\n')
    assert shatterproof("eval", "P[2]", "--using", "notes/a.claims", "--json").results[0]["value"] == "(3, 4)"


def test_list(shatterproof):
    assert shatterproof("list", "rays").out == "family rays = { x : x >= a } for a\n"
    assert "family triangles" in shatterproof("list").out
    assert "vc(F)" in shatterproof("list", "vc").out


def test_export_gives_formulas_that_are_unsatisfiable(shatterproof):
    [result] = shatterproof("check", "vc(intervals) < 3", "--json", "--proofs", "p").results
    assert shatterproof("export", result["certificate"], "out").code == 0
    header, *lines = Path("out/1.cnf").read_text().splitlines()
    assert header.endswith(f" {len(lines)}")
    assert isinstance(decide([list(map(int, line.split()[:-1])) for line in lines]), Unsatisfiable)
    assert Path("out/1.lrat").read_text().splitlines()[-1].split()[1] == "0"


def test_an_edited_certificate_exits_with_four_and_exports_nothing(shatterproof):
    path = Path(shatterproof("check", "vc(disks) < 4", "--json", "--proofs", "p").results[0]["certificate"])
    path.write_text(path.read_text().replace("< 4", "< 3"))
    run = shatterproof("verify", "p", "--json")
    assert (run.code, run.results[0]["verdict"]) == (4, "rejected")
    assert (shatterproof("export", path, "out").code, Path("out").exists()) == (4, False)


def without(*modules):
    """An environment in which no process can import these."""
    for module in modules:
        Path("missing", module).mkdir(parents=True)
        Path("missing", module, "__init__.py").write_text("raise ImportError")
    return {**os.environ, "PYTHONPATH": os.pathsep.join([os.path.abspath("missing"), *sys.path])}


def test_verify_needs_no_solver(shatterproof):
    shatterproof("check", CLAIMS + "vc(disks) = 3\nB(4, 2) = 5", "--proofs", "p")
    assert command("verify", "p", env=without("pysat", "pysolvers")).wait() == 0


def test_arithmetic_loads_no_heavy_library(shatterproof):
    environment = without("sympy", "numpy", "matplotlib", "numba", "networkx", "rich")
    assert command("check", "1 + 1 = 2", "vc(disks) < 4", env=environment).wait() == 0


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_stops_everything(jobs):
    hard = "let u(S) = forall A in S: size(A) = 3\ntrue\nmax(S in systems(9) where u(S) and vc(S) <= 2: size(S)) < 30"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    process = command(
        "check", hard, "--jobs", jobs, prelude="import signal; signal.signal(2, signal.default_int_handler); ", **pipes
    )
    assert "proved" in process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=30)
    assert (process.returncode, errors.strip()) == (130, "interrupted")


def test_jobs_change_no_certificate(shatterproof):
    for jobs in (1, 2):
        assert shatterproof("check", CLAIMS + "vc(disks) = 3\n1/0 = 1", "--jobs", jobs, "--proofs", jobs).code == 2
    one, two = ({file.name: file.read_bytes() for file in Path(jobs).glob("*/*")} for jobs in "12")
    assert one == two
    assert len(one) == 6


def test_one_call_cannot_read_two_files(shatterproof):
    formula = 'forall x in reals: x^2 >= points("p.csv")[1]'
    Path("notes").mkdir()
    for path, text in {"notes/p.csv": "0", "p.csv": "1", "notes/a.claims": f"let there = {formula}"}.items():
        Path(path).write_text(text)
    run = shatterproof("check", f"there and ({formula})", "--using", "notes/a.claims")
    assert (run.code, "two folders" in run.err) == (2, True)


def test_typed_claims_get_different_names(shatterproof):
    results = shatterproof("check", "true", "let n = 1\nn = 1", "claim a: true", "true", "--json").results
    assert [result["name"] for result in results] == ["line_1", "line_3", "a", "line_5"]
