"""Steps and data that fail a check by as little as they can."""

import json
from dataclasses import replace
from functools import reduce
from operator import getitem

import pytest

from forging import forged, genuine, linear, rejection, verified, with_estimates
from shatterproof.kernel.core.rules.arguments import Argument, BySigns, Dependence, Flip, Integer, Skolem
from shatterproof.kernel.core.rules.step import Binders, Polynomial
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.counting import SmallSets
from shatterproof.kernel.theories.growth.lower import Alternate, CutMember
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
    (Alternate("shatter_dim(rays)", 65, (), Argument(), CutMember(0, ())), "out of range"),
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
    (BySigns(Binders(POSITIVE, 1), Argument((Flip(()),))), "not symmetric"),
    (BySigns(Binders(POSITIVE, 1), Argument((Skolem(0, 1),))), "a statement that does not occur"),
    (BySigns(Binders(POSITIVE, 1), Argument((Dependence(((Polynomial(()),), ()), 1),))), "too few vectors"),
]
OVER_SETS = "forall X in finite_sets, S in finite_systems, x in X, n in 0..inf: "
UNREADABLE = [  # what the rule `sets` must not read
    ("exists P in configs(1, 1): P = X", "ranges over something else"),
    ("exists y in x: y in X", "a point has no items"),
    ("x in x", "a point has no items"),
    ("size(x) = 1", "a point has no items"),
    ("size(system(x, S)) = 1", "a point has no items"),
    ("X in finite_sets", "is no point, set or system"),
    ("n in finite_sets", "`in` does not apply to this domain"),
    ("size(finite_sets) = 1", "`size` does not apply to this domain"),
    ("shatter_dim(S) = 0", "`shatter_dim` does not apply to a system"),
    ("sum(y in X: 1) = 1", "`sum` does not apply to sets"),
    ("size({S}) = 1", "a set cannot hold a system"),
    ("size(if n = 0 then X else ground(S)) = 1", "`if` cannot choose between sets"),
    ("size(set(y in X: 1)) = 1", "should be points or sets"),
    ("size(set(y in X where false: y)) = 1", "of no one type"),
    ("size(set(Y in finite_sets: X | Y)) = 1", "may be infinite"),
    ("X = {k in 1..2 : k = n}", "a set is not known"),
    ("vc(rays) = size(X)", "not a set"),
    ("exists p in {(1, 2)}: exists y in X: p = p", "a variable should be a number"),
]
EVERY_SYSTEM = "forall S in systems: vc(complements(S)) = vc(S)"
HARMONIC = "forall n in 1..inf: sum(i in 1..n: 1/i) <= n"
COMPOUND = "forall m in 1..inf, x in reals(0, inf): (1 + x)^m <= exp(m*x)"
EITHER = "growth(either(intervals, rays), 30) <= 497"
HIDDEN = "(sin(1 + 1e-20000) - sin(1))"  # positive, but by less than the kernel can see
CHANGES = [  # a true claim; a rule; the way to a part of its step; what is put there; and the reason
    (EVERY_SYSTEM, "sets", ("premises", 2, "part"), 1, "no such `forall`"),
    (EVERY_SYSTEM, "sets", ("premises", 0), {"image": "S"}, "not an image"),
    (HARMONIC, "induction", ("laws", 0, "index"), "i'", "an index is misnamed"),
    (COMPOUND, "calculus", ("cases", 0, 0), -1, "a case is not ruled out"),
    (
        COMPOUND,
        "calculus",
        ("cases", 0, 1),
        {"rule": "cases", "at": 'x + growth(family_of("{ x : x > a } for a"), 2)'},
        "not known exactly",
    ),
    (COMPOUND, "calculus", ("cases", 0, 1), {"rule": "cases", "at": f"x + ln({HIDDEN})"}, "may be undefined"),
    (EITHER, "determined", ("bounds",), [], "each subfamily needs its bounds"),
    (EITHER, "determined", ("subfamilies", 0, "branches", 0, 1), [], "one counterpart in each view"),
]
MISAPPLIED = [  # a claim, with its definitions; a step; and the reason
    *(
        (
            "realizes(rays, [0], [])",
            {"rule": rule, "about": "realizes(rays, [0], [])", "argument": {}, **fields},
            "about a quantifier",
        )
        for rule, fields in {"sets": {"premises": []}, "induction": {}, "instances": {"instances": []}}.items()
    ),
    (text := "exists x in reals: x < x", quantified("dependent_points", text, argument={}), "about a `forall`"),
    (
        text := "max(x in reals: x)",
        {"rule": "witness_terms", "about": {"text": text, "left": 1, "bound": 0}, "choices": []},
        "about a quantifier",
    ),
    (
        "family F(d) = { x : sum(i in 1..d: w[i]*x^i) + c*(x - 1) >= 0 } for w[d], c\nforall d in 1..inf: vc(F(d)) > d",
        {"rule": "powers", "about": "F(d)", "sizes": ["d"]},
        "one power of the point",
    ),
    (
        "family F = { x : exists i in 1..65: x > a[i] } for a[65]\nvc(F) < 2",
        {"rule": "orders", "about": "growth(F, 2)", "patterns": [], "unrealised": {"lrat": ""}, "cover": {"lrat": ""}},
        "too many comparisons",
    ),
]
DATA = [
    *(({"table": rows}, "differ in length") for rows in ([[1], [1, 2]], [[]])),
    ({"table": ["12"]}, "malformed"),
    ({"graph": {"vertices": [True], "edges": []}}, "not exact values"),
    ({"graph": {"vertices": [1, 1], "edges": []}}, "not distinct values"),
    ({"graph": {"vertices": [1], "edges": [0, 1]}}, "out of range"),
    (reduce(lambda inner, _: {"list": [inner]}, range(20_000), 0), "nested too deeply"),
]


@pytest.mark.parametrize(("step", "reason"), STEPS)
def test_a_step_is_rejected(step, reason):
    claim = f"vc(rays) = 1 or ({POSITIVE}) or forall x in reals: true"
    assert reason in rejection(forged(claim, DUDLEY, step, definitions=RAYS))


@pytest.mark.parametrize(("body", "reason"), UNREADABLE)
def test_a_statement_about_sets_is_not_misread(body, reason):
    step = {"rule": "sets", "about": {"text": OVER_SETS + body, "left": 4}, "premises": [], "argument": {}}
    assert reason in rejection(forged(OVER_SETS + body, step, definitions=RAYS))


@pytest.mark.parametrize(
    ("premise", "reason"),
    [
        ({"law": "members", "values": {"S": "X"}}, "points and sets are mixed up"),
        ({"law": "subsets of a size", "values": {"X": "X", "k": "X"}}, "wrong kind for its domain"),
        ({"smaller": {"X": "X"}}, "a variable has no value"),
    ],
)
def test_a_premise_about_sets_is_rejected(premise, reason):
    about = {"text": (claim := OVER_SETS + "size(X) < n"), "left": 4}
    step = {"rule": "sets", "about": about, "premises": [premise], "argument": {}, "measure": "n"}
    assert reason in rejection(forged(claim, step))


def test_what_is_added_to_each_term_cannot_depend_on_its_index():
    [step] = decode(genuine(HARMONIC)).steps
    laws = tuple(replace(law, constant=linear(**{law.index: 1})) for law in step.laws)
    assert "not declared" in rejection(forged(HARMONIC, replace(step, laws=laws)))


@pytest.mark.parametrize(("claim", "rule", "path", "part", "reason"), CHANGES)
def test_a_step_with_one_wrong_part_is_rejected(claim, rule, path, part, reason):
    certificate = genuine(claim, theorems=claim == EITHER)
    step = next(step for step in certificate["steps"] if step["rule"] == rule)
    reduce(getitem, path[:-1], step)[path[-1]] = part
    assert reason in rejection(certificate)


@pytest.mark.parametrize(("text", "step", "reason"), MISAPPLIED)
def test_a_rule_is_rejected_where_it_does_not_apply(text, step, reason):
    *definitions, claim = text.split("\n")
    assert reason in rejection(forged(claim, step, definitions=[*RAYS, *definitions]))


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
