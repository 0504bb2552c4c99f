"""The stored form of a certificate: what survives it, and each way in which the decoder refuses."""

import json
from dataclasses import MISSING, fields, is_dataclass
from typing import get_args

import pytest
from flint import fmpq

from forging import forged, linear, rejection
from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.encoding import DEFAULT_ENCODING
from shatterproof.kernel.core.rules.arguments import (
    Argument,
    BySigns,
    Dependence,
    Flip,
    Identity,
    Instantiate,
    Integer,
    Inverse,
    Lemma,
    Skolem,
    Swap,
)
from shatterproof.kernel.core.rules.step import Binders, Earlier, Step
from shatterproof.kernel.core.rules.witness import Enumerate, Witness
from shatterproof.kernel.core.sat.refutation import CompressedLrat, Cube, CubeAndConquer, PlainLrat
from shatterproof.kernel.format import decode, encode
from shatterproof.kernel.theories import AnyLemma, AnyStep
from shatterproof.kernel.theories.analysis.covering import Enclose
from shatterproof.kernel.theories.analysis.estimates import Derivation, Inference, Rule
from shatterproof.kernel.theories.cases import ByCases, ExtremePoints, MultiplierSigns
from shatterproof.kernel.theories.cited import Cite
from shatterproof.kernel.theories.clustering.rules import Balls, FarApart, HeavyGroups
from shatterproof.kernel.theories.clustering.smallest import SmallestBall
from shatterproof.kernel.theories.combinations.rules import Determined, Determines
from shatterproof.kernel.theories.combinations.views import Counterpart, Subfamily, View
from shatterproof.kernel.theories.counting import Restrict, Sizes, SmallSets, Split
from shatterproof.kernel.theories.graphs import Unshattered
from shatterproof.kernel.theories.growth.formulas import FormulaWitness
from shatterproof.kernel.theories.growth.lower import (
    Alternate,
    CutCurve,
    CutMember,
    Interpolate,
    SeveralCurves,
    ShatteredPoints,
)
from shatterproof.kernel.theories.growth.upper import FewTraces
from shatterproof.kernel.theories.monotone import Monotone
from shatterproof.kernel.theories.periodic.rules import NestedIntervals, OnePeriod, StraightLine
from shatterproof.kernel.theories.reuse.laws import TrueSign
from shatterproof.kernel.theories.reuse.rules import ByInstances, Instance, Lend
from shatterproof.kernel.theories.structure.rules import Pigeonhole, SortByAngle, SortByKey
from shatterproof.kernel.theories.traces.rules import Forbidden, Members, NoOtherTraces
from shatterproof.language import limits

X, Y = linear(x=1), linear(fmpq(-1, 3), y=2**70)
LRAT = PlainLrat("2 0 1 0\n")
CUBES = CubeAndConquer((Cube((1, -2), LRAT), Cube((), CompressedLrat("AAAA"))), LRAT)
LEMMAS = (
    Identity(((fmpq(1, 2), (X, Y)), (-1, ()))),
    Skolem(0, 1),
    Instantiate(1, (("a", X), ("b", "{1}"))),
    Dependence(((X,), (Y,)), 2),
    Inverse(Y, 3),
    Integer(X),
    Swap((1, 2)),
    Flip((1, 3)),
    Sizes("S"),
    Monotone((X, Y), "power", 3),
    TrueSign(Y),
    SmallestBall(((X, Y), (Y, X)), (X, X)),
)
ARGUMENT = Argument(LEMMAS, CUBES)
SUBFAMILY = Subfamily(
    (View("text", ("x1", "x2^2"), "x1 > 0"), View("text", ())),
    ((0, (Counterpart(("t1",), 1), Counterpart(()))), (1, ())),
    ARGUMENT,
)
INNER = Earlier(decode(forged("1 = 1", Interpolate("text", (Y,)), definitions=["let a = 1"])))
OUTER = Earlier(decode(forged("2 = 2", Lend(INNER))))
STEPS = (
    OnePeriod("text", "pi", 0, fmpq(1, 2)),
    NestedIntervals("text", 0, StraightLine((0,), 0), StraightLine((0, 1), 0), "pi", 2),
    Witness(Binders("text", 2, (("n", "1"),), nth=1), (("x", "1/2"),)),
    Enumerate(Binders("text", 1, bound=-INF, defined=True)),
    BySigns(Binders("text", 1, bound=0), ARGUMENT),
    Enclose("text", (("x", fmpq(1, 2)), "bound", ("x", 2**60), "list", 6)),
    Members("text", ((0, fmpq(1, 2), -(10**5000)), (1,))),
    NoOtherTraces("text", (Forbidden((0,), (), ARGUMENT, 0), Forbidden((), (1, 2), Argument()))),
    ShatteredPoints("text", "[1]"),
    Interpolate("text", (X, linear())),
    Alternate("text", 0, (X,), Argument(proof=LRAT), CutMember(0, ()), CutMember(1, (Y,))),
    FewTraces("text", 2**64, (0, 2**63), Argument(), X),
    Unshattered("text", -1),
    SmallSets("text", (0, 1)),
    Split("text", CompressedLrat("AAAA")),
    Restrict(70, (2**69,)),
    Balls("text", ((1, fmpq(1, 2)),), fmpq(9, 4)),
    HeavyGroups("text", (0, 1), 0, (((0, 1), (1, fmpq(1, 2))),), LRAT),
    FarApart("text", ((0, 1),)),
    Cite("Sauer-Shelah", "text", 0),
    Pigeonhole(about="text", complemented=True, capacities=(1, 0), arguments=(ARGUMENT, Argument()), outside=2),
    SortByKey(about="text", capacities=(2,), defined=ARGUMENT, key=X, first_inside=True),
    SortByAngle(about="text", capacities=()),
    ByCases("text", MultiplierSigns((X, Y), linear(), ((X,), ()), -1)),
    ByCases("text", ExtremePoints((1, fmpq(-1, 2)), (X, Y), fmpq(1, 3))),
    Determined("text", (SUBFAMILY,), ((X, Y),)),
    Determines("text", SUBFAMILY, X),
    FormulaWitness("text", ((), ((0, 1), (2, fmpq(1, 2)))), (X,), 1),
    SeveralCurves("text", (CutCurve((X, Y), 2, False),), CutMember(0, (Y,)), ARGUMENT),
    Lend(OUTER),
    ByInstances(Binders("text", 1), (Instance(INNER, (("x", "y^2"),), 1), Instance(OUTER, ())), ARGUMENT),
)


def stored(*steps, **fields):
    return json.loads(json.dumps(forged("true", *steps, **fields)))


def concrete(base):
    """The kernel's classes below it that have no subclass there."""
    below = [sort for sort in base.__subclasses__() if sort.__module__.startswith("shatterproof.kernel")]
    return {leaf for sort in below for leaf in concrete(sort)} or {base}


@pytest.mark.parametrize(("base", "union"), [(Step, AnyStep), (Lemma, AnyLemma)])
def test_every_class_is_in_its_union(base, union):
    assert concrete(base) == set(get_args(union))


def test_no_two_classes_are_stored_alike():
    assert len({step.rule for step in get_args(AnyStep)}) == len(get_args(AnyStep))
    for lemma in get_args(AnyLemma):
        first = fields(lemma)[0]
        assert first.default is MISSING
        assert [other for other in get_args(AnyLemma) if first.name in {f.name for f in fields(other)}] == [lemma]


def leaves(value):
    """To Python, 1 equals both `True` and a fraction."""
    if isinstance(value, tuple) or is_dataclass(value):
        parts = value if isinstance(value, tuple) else [getattr(value, field.name) for field in fields(value)]
        return type(value), list(map(leaves, parts))
    return type(value), value


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.rule)
def test_a_step_survives(step):
    [decoded] = (certificate := decode(stored(step))).steps
    assert leaves(decoded) == leaves(step)
    if len(certificate.with_carried()) == 1:  # a carried certificate equals only itself
        assert decoded == step and hash(decoded) == hash(step)


def test_derivations_survive_and_equal_ones_are_stored_once():
    def leaf():
        return Derivation((Inference("termwise"),))

    top = Derivation(tuple(Inference(rule, (0, 1), (leaf(), None, leaf())) for rule in get_args(Rule)))
    certificate = stored(*STEPS, estimates=(("a", top), ("b", leaf())))
    assert [len(certificate[table]) for table in ("derivations", "polynomials", "earlier")] == [2, 3, 2]
    assert leaves(dict(decode(certificate).estimates)["a"]) == leaves(top)
    assert encode(decode(certificate), {}) == certificate


def test_no_stored_integer_is_too_long_for_a_float():
    [step] = stored(Restrict(2**53 - 1, (2**53, -(2**53))))["steps"]
    assert step == {"rule": "restrict", "sets": 2**53 - 1, "columns": [str(2**53), str(-(2**53))]}


ENCODING = vars(DEFAULT_ENCODING)
TERMWISE = [{"rule": "termwise"}]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        *(({"format": number}, "the kernel reads format 2 only") for number in (1, 3, "2", 2.0, None)),
        ({"answer": {"verdict": "proved"}}, "has an `answer`"),
        ({"data": []}, "`data` that are not an object"),
        ({"data": {"key": {"set": [True]}}}, "a set cannot hold a formula"),
        ({"data": {"key": "1/0"}}, "is not a number"),
        ({"comment": ""}, "`comment` does not belong here"),
        ({"rule": None}, "`rule` does not belong here"),
        ({"claim": 1}, "in `claim`: a value should be of type str"),
        ({"definitions": "let a = 1"}, "in `definitions`: a value should be of type list"),
        ({"definitions": [1]}, "in `definitions`: a value should be of type str"),
        ({"verdict": "true"}, "should be proved or refuted or unknown"),
        ({"verdict": ["proved"]}, "should be proved or refuted or unknown"),
        ({"value": 1}, "in `value`: a value should be of type str"),
        ({"encoding": []}, "in `encoding`: a value should be of type dict"),
        ({"encoding": {}}, "`flattened` is missing"),
        *(({"encoding": ENCODING | {"listed": n}}, "`encoding` is out of range") for n in (-1, limits.ITEMS + 1)),
        ({"encoding": ENCODING | {"listed": "inf"}}, "in `listed`: a value should be an integer"),
        ({"polynomials": {}}, "`polynomials` should be of type list"),
        ({"polynomials": ["1"]}, "should be of type list"),
        ({"polynomials": [["1"]]}, "should be of type list"),
        *(({"polynomials": [[term]]}, "wrong length") for term in ([], [1], [1, ["x"], ["y"]])),
        ({"polynomials": [[[1, [["x"]]]]]}, "should be of type str"),
        ({"polynomials": [[["inf", []]]]}, "should be a number"),
        ({"derivations": [[{"rule": "trust"}]]}, "should be termwise or"),
        ({"derivations": [[{}]]}, "`rule` is missing"),
        *(({"derivations": [[{"rule": "ends", "premises": [i]}]]}, "an earlier entry") for i in (0, -1)),
        ({"derivations": [[{"rule": "ends", "premises": [1]}], TERMWISE]}, "an earlier entry"),
        ({"derivations": [TERMWISE], "estimates": {"x": 1}}, "an earlier entry"),
        *(({"derivations": [TERMWISE], "estimates": {"x": i}}, "should be of type int") for i in (False, "0", None)),
        ({"estimates": []}, "in `estimates`: a value should be of type dict"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_certificate_is_refused(change, reason):
    assert reason in rejection(stored() | change)


@pytest.mark.parametrize("key", ["format", "name", "claim", "definitions", "verdict", "encoding", "steps"])
def test_a_key_may_not_be_left_out(key):
    del (certificate := stored())[key]
    assert ("format 2 only" if key == "format" else f"`{key}` is missing") in rejection(certificate)


@pytest.mark.parametrize("certificate", [[], None, "{}", 2])
def test_a_certificate_is_an_object(certificate):
    assert rejection(certificate) == "a certificate should be a JSON object"


def with_lemma(lemma):
    return {"rule": "signs", "about": "", "argument": {"lemmas": [lemma]}}


def with_binders(**fields):
    return {"rule": "enumerate", "about": {"text": "", "left": 1, **fields}}


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        *(({"rule": rule}, "no such rule exists") for rule in ("sat", "", None, ["cite"], {})),
        ({}, "no such rule exists"),
        ({"about": "", "members": []}, "no such rule exists"),
        ("cite", "should be of another type"),
        ({"rule": "cite"}, "`theorem` is missing"),
        ({"rule": "cite", "theorem": "Assouad", "proof": {}}, "`proof` does not belong here"),
        ({"rule": "cite", "theorem": "Assouad", "x" * 99: 0}, f"`{'x' * 40}` does not belong here"),
        ({"rule": "restrict", "sets": 1.0, "columns": []}, "in `sets`: a number is neither an integer nor a string"),
        ({"rule": "restrict", "sets": "one", "columns": []}, "is not a number"),
        ({"rule": "restrict", "sets": "1e999999", "columns": []}, "a number may have"),
        ({"rule": "restrict", "sets": 1, "columns": [0, True]}, "in `columns`: a number is neither"),
        ({"rule": "balls", "about": "", "centres": [], "squared": "-inf"}, "in `squared`: a value should be a number"),
        ({"rule": "witness", "about": "", "values": [["x", "1"]]}, "in `values`: a value should be of type dict"),
        ({"rule": "witness", "about": "", "values": {"x": 1}}, "in `values`: a value should be of type str"),
        ({"rule": "enumerate", "about": 1}, "in `about`: a value should be of another type"),
        ({"rule": "enumerate", "about": {"left": 1}}, "is unknown"),
        (with_binders(defined=1), "in `defined`: a value should be of type bool"),
        (with_binders(bound=[]), "in `bound`: a number is neither"),
        (with_binders(rule="text"), "`rule` does not belong here"),
        (with_lemma({}), "a lemma or a proof is unknown"),
        (with_lemma({"flip": [], "swap": [1, 2]}), "a lemma or a proof is unknown"),
        (with_lemma({"flip": [], "rule": None}), "`rule` does not belong here"),
        (with_lemma({"flip": [], "tag": 1}), "`tag` does not belong here"),
        (with_lemma({"skolem": 0}), "`tag` is missing"),
        (with_lemma({"swap": [1, 2, 3]}), "in `swap`: a list has the wrong length"),
        (with_lemma({"integer": 0}), "an index is not that of an earlier entry"),
        (with_lemma({"instantiate": 0, "values": {"x": True}}), "should be of another type"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_step_is_refused(step, reason):
    assert reason in rejection(forged("true", step))
