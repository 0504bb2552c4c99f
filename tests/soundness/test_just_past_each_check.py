"""Steps and data that fail a check by as little as they can."""

import json
from functools import reduce

import pytest

from forging import forged, rejection, verified, with_estimates
from shatterproof.kernel.core.rules.arguments import Argument, BySigns, Dependence, Integer, Skolem
from shatterproof.kernel.core.rules.step import Binders, Polynomial
from shatterproof.kernel.theories.counting import SmallSets
from shatterproof.kernel.theories.growth.lower import Alternate
from shatterproof.kernel.theories.growth.upper import FewTraces
from shatterproof.kernel.theories.traces.rules import Forbidden, NoOtherTraces
from shatterproof.language import limits

RAYS = ["family rays = { x : x >= a } for a"]
DUDLEY = {"rule": "cite", "theorem": "Dudley", "about": "vc(rays)"}
POSITIVE = "forall x in reals: x > 0"


def sauer(about, **fields):
    return {"rule": "cite", "theorem": "Sauer-Shelah", "about": about, **fields}


def quantified(rule, about=POSITIVE, **fields):
    return {"rule": rule, "about": {"text": about, "left": 1}, **fields}


def groups(*given, among=(0, 1)):
    return {"rule": "groups", "about": "radius([0, 2], 1)", "among": list(among), "spared": 0, "groups": list(given)}


def members(*given):
    return {"rule": "members", "about": "trace(rays, [0])", "members": list(given)}


STEPS = [
    (sauer("vc(rays)", bound=0), "not known to be within the bound"),
    ({"rule": "split", "about": "B(1, 2)", "proof": {"lrat": ""}}, "1 <= k <= n"),
    ({"rule": "restrict", "sets": 2, "columns": [-1]}, "out of range"),
    ({"rule": "restrict", "sets": 2, "columns": [4]}, "out of range"),
    ({"rule": "restrict", "sets": limits.NUMBER_BITS + 1, "columns": []}, "out of range"),
    (FewTraces("growth(rays, -1)", 1, (), Argument()), "out of range"),
    (Alternate("shatter_dim(rays)", 65, (), Argument()), "out of range"),
    (SmallSets("B(-1, 1)", (0,)), "n or k is out of range"),
    (
        {"rule": "witness", "about": "hulls_meet([0, 1], [2])", "values": {"w1": "-1", "w2": "2", "w3": "1"}},
        "does not do",
    ),
    (NoOtherTraces("trace(rays, [0, 1])", (Forbidden((2,), (), Argument()),)), "no such point"),
    (NoOtherTraces("trace(rays, [0, 1])", (Forbidden((True,), (), Argument()),)), "neither an integer"),
    ({"rule": "balls", "about": "radius([0, 2], 1)", "centres": [[]], "squared": 1}, "wrong dimension"),
    (members([0]), "wrong number of parameters"),
    (groups([[0, 1]], among=[True]), "neither an integer"),
    (groups([[-1, 1]]), "no such point"),
    (groups([[True, 1]]), "neither an integer"),
    *((groups([pair]), "wrong length") for pair in ([0], [0, 1, 1])),
    (groups(["01"]), "should be of type list"),
    (quantified("enclose", "forall x in reals: true", pieces=[["x", 1], "bound", ["x", 1]]), "outside its piece"),
    (BySigns(Binders(POSITIVE, 1), Argument((Integer(Polynomial(((1, ("x ",)),))),))), "not declared"),
    (BySigns(Binders(POSITIVE, 1), Argument((Skolem(0, 1),))), "a statement that does not occur"),
    (BySigns(Binders(POSITIVE, 1), Argument((Dependence(((Polynomial(()),), ()), 1),))), "too few vectors"),
]
DATA = [
    *(({"table": rows}, "differ in length") for rows in ([[1], [1, 2]], [[]])),
    ({"table": ["12"]}, "malformed"),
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
    assert "do not clash" in rejection(forged(claim, quantified("signs", claim)))


def test_growth_is_bounded_through_the_breakpoint_and_not_the_dimension():
    steps = DUDLEY, sauer("B(4, 1)"), sauer("B(inf, 2)")
    assert verified(forged("growth(rays, 4) <= 5", *steps, definitions=RAYS)).answer.verdict == "proved"
    assert "do not settle" in rejection(with_estimates(forged("growth(rays, 4) <= 4", *steps, definitions=RAYS)))


@pytest.mark.parametrize(("data", "reason"), DATA, ids=range(len(DATA)))
def test_data_are_rejected(data, reason):
    assert reason in rejection(forged('given("D") = 1') | {"data": {'given("D")': data}})


def test_a_file_one_byte_too_long_is_rejected(tmp_path, monkeypatch):
    size = (path := tmp_path / "long.json").write_text(json.dumps(forged("true")))
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", size - 1)
    assert "limit on its size" in rejection(path)
