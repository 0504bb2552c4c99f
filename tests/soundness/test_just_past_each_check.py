"""Steps and data that fail a check by as little as they can."""

import json
from functools import reduce

import pytest

import shatterproof as sp
from forging import forged, rejection
from shatterproof.language import limits

RAYS = ["family rays = { x : x >= a } for a"]
DUDLEY = {"rule": "cite", "theorem": "Dudley", "about": "vc(rays)"}
POSITIVE = "forall x in reals: x > 0"


def sauer(about, **fields):
    return {"rule": "cite", "theorem": "Sauer-Shelah", "about": about, **fields}


def quantified(rule, about=POSITIVE, **fields):
    return {"rule": rule, "about": about, "with": {}, "left": 1, **fields}


def groups(*given, among=(0, 1)):
    return {"rule": "ball", "about": "radius([0, 2], 1)", "among": list(among), "spared": 0, "groups": list(given)}


def members(*given):
    return {"rule": "witness", "about": "trace(rays, [0])", "members": list(given)}


STEPS = [
    (sauer("vc(rays)", bound=0), "not known to be within the bound"),
    ({"rule": "split", "about": "B(1, 2)"}, "1 <= k <= n"),
    ({"rule": "restrict", "sets": 2, "columns": [-1]}, "out of range"),
    ({"rule": "restrict", "sets": 2, "columns": [4]}, "out of range"),
    ({"rule": "restrict", "sets": limits.NUMBER_BITS + 1, "columns": []}, "out of range"),
    ({"rule": "signs", "about": "growth(rays, -1)", "bound": 1, "labellings": []}, "out of range"),
    ({"rule": "alternate", "about": "shatter_dim(rays)", "cuts": 65}, "out of range"),
    ({"rule": "witness", "about": "B(-1, 1)", "sizes": [0]}, "too large, or there is none"),
    (
        {"rule": "witness", "about": "hulls_meet([0, 1], [2])", "values": {"w1": "-1", "w2": "2", "w3": "1"}},
        "does not do",
    ),
    ({"rule": "traces", "about": "trace(rays, [0, 1])", "patterns": [{"in": [True], "out": []}]}, "no such point"),
    ({"rule": "ball", "about": "radius([0, 2], 1)", "centres": [[]], "squared": 1}, "wrong dimension"),
    (members([0]), "wrong number of parameters"),
    (groups([[0, 1]], among=[True]), "no such point"),
    (groups([[-1, 1]]), "no such point"),
    (groups([[True, 1]]), "no such point"),
    *((groups([pair]), "a group is malformed") for pair in ([0], [0, 1, 1], "01")),
    (quantified("enclose", "forall x in reals: true", pieces=[["x", 1], "bound", ["x", 1]]), "outside its piece"),
    (quantified("signs", lemmas=[{"declare": ["1"]}]), "a coefficient and its factors"),
    (quantified("signs", lemmas=[{"declare": [[1, ["x"]]]}]), "not declared"),
    (quantified("signs", lemmas=[{"skolem": [], "tag": 1}]), "names nothing"),
    (quantified("signs", lemmas=[{"dependence": [[[]], []], "tag": 1}]), "too few vectors"),
]
DATA = [
    *(({"table": rows}, "differ in length") for rows in ([[1], [1, 2]], [[]], ["12"])),
    ({"graph": {"vertices": [True], "edges": []}}, "not distinct values"),
    ({"graph": {"vertices": [1], "edges": [0, 1]}}, "out of range"),
    (reduce(lambda inner, _: {"list": [inner]}, range(20_000), 0), "nested too deeply"),
]


@pytest.mark.parametrize(("step", "reason"), STEPS)
def test_a_step_is_rejected(step, reason):
    claim = f"vc(rays) = 1 or ({POSITIVE}) or forall x in reals: true"
    assert reason in rejection(forged(claim, DUDLEY, step, definitions=RAYS))


def test_an_unknown_subset_need_not_be_the_whole():
    claim = "forall A in subsets(1..12): size(A) = 12"
    assert "do not clash" in rejection(forged(claim, quantified("sat", claim)))


def test_growth_is_bounded_through_the_breakpoint_and_not_the_dimension():
    steps = DUDLEY, sauer("B(4, 1)"), sauer("B(inf, 2)")
    assert sp.verify(forged("growth(rays, 4) <= 5", *steps, definitions=RAYS)).verdict == "proved"
    assert "do not settle" in rejection(forged("growth(rays, 4) <= 4", *steps, definitions=RAYS))


@pytest.mark.parametrize(("data", "reason"), DATA, ids=range(len(DATA)))
def test_data_are_rejected(data, reason):
    assert reason in rejection(forged('given("D") = 1') | {"data": {'given("D")': data}})


def test_a_file_one_byte_too_long_is_rejected(tmp_path, monkeypatch):
    size = (path := tmp_path / "long.json").write_text(json.dumps(forged("true")))
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", size - 1)
    assert "limit on its size" in rejection(path)
