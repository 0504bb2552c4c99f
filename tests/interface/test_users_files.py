"""No input is replaced, nor anything that we did not write; and what we leave behind is cleared away."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import shatterproof as sp


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def recorded(shatterproof, *targets, proofs="p"):
    run = shatterproof("check", *targets, "--proofs", proofs, "--json")
    assert run.code == 0, run.err
    return [Path(result["certificate"]).as_posix() for result in run.results]


def test_a_log_never_replaces_the_data_of_its_claim(shatterproof):
    write("iris/setosa.txt", "1 2\n3 4\n")
    write("iris.claims", 'claim setosa: size(points("iris/setosa.txt")) = 2')
    for _ in range(2):
        assert recorded(shatterproof, "iris.claims", proofs=".") == ["iris-2/setosa.json"]
    assert (os.listdir("iris"), Path("iris/setosa.txt").read_text()) == (["setosa.txt"], "1 2\n3 4\n")


@pytest.mark.parametrize("path", ["p/a/c.json", "p/a/c.json.gz", "p/a/c.txt", "p/a/c.json/inside", "p/a"])
def test_a_stranger_in_the_folder_of_proofs_is_left_alone(shatterproof, path):
    write("a.claims", "claim c: true")
    write(path, '{"mine": 1}')
    assert (recorded(shatterproof, "a.claims"), Path(path).read_text()) == (["p/a-2/c.json"], '{"mine": 1}')


@pytest.mark.parametrize("link", ["c.json", "c.txt"])
@pytest.mark.parametrize("target", ["a.claims", "absent"])
def test_a_record_is_not_written_through_a_link_to_something_else(shatterproof, link, target):
    write("a.claims", "claim c: true")
    Path("p/a").mkdir(parents=True)
    Path("p/a", link).symlink_to(Path(target).absolute())
    assert recorded(shatterproof, "a.claims") == ["p/a-2/c.json"]
    assert (Path("a.claims").read_text(), Path("absent").exists()) == ("claim c: true", False)


@pytest.mark.parametrize("stem", ["a", "A"])
def test_files_with_one_stem_keep_their_folders_across_runs(shatterproof, stem):
    x, y = "x/a.claims", f"y/{stem}.claims"
    write(x, "claim c: 1 < 2")
    write(y, "claim c: 2 < 3")
    assert recorded(shatterproof, x) + recorded(shatterproof, y) == ["p/a/c.json", f"p/{stem}-2/c.json"]
    assert recorded(shatterproof, y, x) == [f"p/{stem}-2/c.json", "p/a/c.json"]


def test_a_file_that_has_moved_keeps_its_records(shatterproof):
    write("x/a.claims", "claim c: 1 < 2")
    before = recorded(shatterproof, "x")
    Path("x").rename("y")
    assert recorded(shatterproof, "y") == before


def test_a_file_named_typed_leaves_typed_claims_alone(shatterproof):
    write("typed.claims", "claim c: 1 < 2")
    paths = recorded(shatterproof, "typed.claims") + recorded(shatterproof, "claim c: 2 < 3")
    assert paths == ["p/typed-2/c.json", "p/typed/c.json"]


def test_files_with_one_stem_keep_apart_under_xdist(pytester):
    pytest.importorskip("xdist")
    for folder in "xy":
        write(f"{folder}/test_a.claims", "".join(f'claim c{n}: "{folder}" = "{folder}"\n' for n in range(6)))
    pytester.runpytest_subprocess("-n", "2", "--claims-proofs", "p").assert_outcomes(passed=12)
    claims = [
        {json.loads(file.read_text())["claim"] for file in folder.glob("*.json")} for folder in Path("p").iterdir()
    ]
    assert (list(map(len, claims)), len(list(Path("p").rglob("*.json")))) == ([1, 1], 12)


def test_a_record_in_a_folder_without_an_owner_is_reused(shatterproof):
    write("a.claims", "claim c: vc(intervals) = 2")
    [path] = recorded(shatterproof, "a.claims")
    Path("p/a/.source").unlink()
    before = Path(path).stat().st_mtime_ns
    assert (recorded(shatterproof, "a.claims"), Path(path).stat().st_mtime_ns) == ([path], before)


def test_the_drafts_of_dead_processes_are_removed(shatterproof):
    dead, live = Path("p/typed/.fedcba9876543210.part"), Path(f"p/typed/.{os.getpid():08x}01234567.part")
    for path in dead, live, "p/typed/mine.part":
        write(path, "half")
    recorded(shatterproof, "claim c: true")
    assert {path.name for path in Path("p/typed").glob("*.part")} == {live.name, "mine.part"}


@pytest.fixture
def certificate(shatterproof):
    return Path(*recorded(shatterproof, "claim c: vc(intervals) = 2"))


@pytest.mark.parametrize("output", ["p/typed/c.json", "p/typed/c.txt", "link.html", "notes.claims"])
def test_a_report_replaces_only_a_page(shatterproof, certificate, output):
    Path("link.html").symlink_to(certificate)
    write("notes.claims", "true")
    before = Path(output).read_bytes()
    run = shatterproof("report", "p", "-o", output)
    assert (run.code, "name another file" in run.err, Path(output).read_bytes()) == (2, True, before)


def test_an_earlier_page_or_figure_is_replaced(shatterproof, certificate):
    for command, output in ("report", "r.HTML"), ("draw", "f.tex"):
        write(output, "old")
        assert shatterproof(command, certificate, "-o", output).code == 0
        assert Path(output).read_text("utf-8") != "old"


def test_a_figure_replaces_no_input(shatterproof, certificate):
    shutil.copy(certificate, "c.tex")
    Path("link.tex").symlink_to("p/typed/c.txt")
    assert [shatterproof("draw", "c.tex", "-o", output).code for output in ("c.tex", "link.tex")] == [2, 2]
    write("names.tex", "let F = intervals")
    with pytest.raises(sp.InputError, match="one of the inputs"):
        sp.check("vc(F) = 2", using="names.tex").draw("names.tex")


def test_an_export_takes_the_place_of_the_last(shatterproof, certificate):
    write("out/notes.txt", "mine")
    assert shatterproof("export", certificate, "out").code == 0
    assert Path("out/1.cnf").exists()
    assert shatterproof("export", *recorded(shatterproof, "true"), "out").code == 0
    assert os.listdir("out") == ["notes.txt"]


def test_an_export_replaces_no_formula_of_the_user(shatterproof, certificate):
    write("out/1.cnf", "p cnf 0 0\n")
    run = shatterproof("export", certificate, "out")
    assert (run.code, "1.cnf" in run.err, os.listdir("out")) == (2, True, ["1.cnf"])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [["check", "true"], ["check", "true", "--json"], ["--help"]])
def test_output_to_a_full_disk_is_a_plain_error(arguments):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "shatterproof", *arguments]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: cannot write the output: No space left on device\n")


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdin")
def test_a_certificate_may_come_through_a_pipe(certificate):
    command = [sys.executable, "-m", "shatterproof", "verify", "/dev/stdin"]
    assert subprocess.run(command, input=certificate.read_bytes(), capture_output=True).stdout.startswith(b"proved")


@pytest.mark.skipif(os.name != "posix", reason="needs a shell that closes streams")
@pytest.mark.parametrize(("rest", "code"), [("check - <&-", 2), ("check true >&-", 0), ("check false >&- 2>&-", 1)])
def test_a_closed_stream_is_an_empty_one(rest, code):
    done = subprocess.run(["sh", "-c", f'"$0" -m shatterproof {rest}', sys.executable], capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)
