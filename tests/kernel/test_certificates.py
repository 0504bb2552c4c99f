"""The file format, and certificates that were edited to say something false."""

import gzip
import json

import pytest

import shatterproof as sp
from forging import forged, genuine, refusal, rejection
from shatterproof.run.encoding import file_content

DISKS = "vc(disks) = 3"


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"claim": "vc(disks) = 4"}, "another answer"),
        ({"claim": "vc(disks) = 3 and growth(disks, 5) = 27"}, "do not settle"),
        ({"claim": "vc(rays) = 3"}, "unknown name"),
        ({"claim": "let a = 1"}, "not a statement"),
        ({"verdict": "refuted"}, "another answer"),
        ({"verdict": "unknown"}, "another answer"),
        ({"value": "4"}, "another answer"),
        ({"steps": []}, "do not settle"),
        ({"steps": None}, "should be of type list"),
        ({"definitions": ["family disks = { (x, y) : x <= r2 } for a, b, r2"]}, "step 2: a variable is not declared"),
        ({"definitions": ["true"]}, "a definition should stand here"),
        ({"definitions": []}, "unknown name"),
        ({"format": 3}, "format 2 only"),
        ({"format": True}, "format 2 only"),
        ({"name": None}, "should be of type str"),
    ],
)
def test_an_edit_is_rejected(edit, reason):
    assert reason in rejection(genuine(DISKS) | edit)


def test_a_refutation_does_not_serve_another_definition():
    other = {"definitions": ["family intervals = { x : a <= x or x <= b } for a, b"]}
    assert "step 1: LRAT proof" in rejection(genuine("growth(intervals, 4) <= 11") | other)


def test_a_step_that_is_not_needed_is_checked_all_the_same():
    certificate = genuine(DISKS)
    certificate["steps"].append({"rule": "hole"})
    assert rejection(certificate) == "in `steps`: no such rule exists"
    certificate["steps"][-1] = {"rule": "restrict", "sets": 0, "columns": []}
    assert rejection(certificate) == "step 3: a column is out of range"


def test_a_changed_standard_definition_is_reported():
    result = sp.verify(forged("vc(disks) = 1", definitions=["let disks = powerset(1)"]))
    assert (result.verdict, result.redefines) == ("proved", ["disks"])


def test_a_value_is_recomputed():
    assert "another answer" in rejection(sp.evaluate("sauer(5, 2)").certificate | {"value": "17"})


def test_an_open_condition_leaves_no_verdict():
    assert "defined everywhere" in rejection(forged("1/(B(3, 2) - 4) > 0 or true"))


def test_verifying_opens_no_file(tmp_path):
    (table := tmp_path / "p.csv").write_text("1,2\n")
    assert "does not carry" in rejection(forged(f'size(points("{table}")) = 1'))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (None, "malformed"),
        ({"point": [1]}, "malformed"),
        ({"table": [[1, 2], [3]]}, "differ in length"),
        ({"system": {"ground": [1, 1], "sets": []}}, "not distinct"),
        ({"system": {"ground": [1], "sets": [[-1]]}}, "out of range"),
        ({"system": {"ground": [1], "sets": [[1]]}}, "out of range"),
        ({"system": {"ground": [1], "sets": [[2**64]]}}, "out of range"),
        ({"graph": {"vertices": [1, 2], "edges": [0, True]}}, "not an integer"),
    ],
)
def test_bad_data_are_rejected(data, reason):
    assert reason in rejection(forged('size(given("P")) = 1') | {"data": {'given("P")': data}})


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("c.json", b"", "not a certificate"),
        ("c.json", b"[]", "should be a JSON object"),
        ("c.json", b"\xff\xfe{", "not a certificate"),
        ("c.json", b'{"format": 1, "format": 1}', "a key is repeated"),
        ("c.json", b'{"format": 1.0}', "not an exact number"),
        ("c.json", b'{"format": NaN}', "not an exact number"),
        ("c.json", b"[" * 200_000, "not a certificate"),
        ("c.json.gz", b"{}", "not a certificate"),
        ("c.json.gz", gzip.compress(b"{}")[:-4], "not a certificate"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_rejected(tmp_path, name, content, reason):
    (tmp_path / name).write_bytes(content)
    assert reason in refusal(tmp_path / name)


def test_a_file_that_inflates_without_end_is_rejected(tmp_path):
    (tmp_path / "c.json.gz").write_bytes(gzip.compress(b" " * 2**20) * 60)
    assert "past the limit" in rejection(tmp_path / "c.json.gz")


@pytest.mark.parametrize(("name", "pack"), [("c.json", bytes), ("c.json.gz", gzip.compress)])
def test_no_more_than_the_limit_is_held(tmp_path, monkeypatch, name, pack):
    monkeypatch.setattr("shatterproof.language.limits.CERTIFICATE_BYTES", 1000)
    (tmp_path / name).write_bytes(pack(json.dumps(forged("true")).encode() + b" " * 200_000))
    assert "past the limit" in rejection(tmp_path / name)


def test_a_dict_must_be_json_of_a_sane_depth():
    deep = []
    for _ in range(200_000):
        deep = [deep]
    assert "a set is not JSON" in refusal(forged("true", {"rule": "cite", "theorem": {1}}))
    assert "nested too deeply" in refusal(forged("true") | {"steps": [{"rule": "cite", "theorem": deep}]})


def test_a_large_certificate_is_compressed_and_the_same_each_time(tmp_path):
    certificate = forged("true") | {"title": str(list(range(20_000)))}
    [data], suffix = file_content(certificate)
    assert (suffix, json.loads(gzip.decompress(data))) == (".json.gz", certificate)
    assert data[4:8] == bytes(4)
