import base64
import zlib

import pytest

from forging import forged
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.sat import refutation
from shatterproof.kernel.core.sat.refutation import check_refutation, exported
from shatterproof.kernel.format import decode
from shatterproof.language import limits

SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
TEXT = b"5 1 0 1 2 0\n5 d 1 2 0\n6 0 5 3 4 0\n"
YES = {"assume": [1], "proof": {"lrat": "6 0 5 3 4 0\n"}}
NO = {"assume": [-1], "proof": {"lrat": "6 0 5 1 2 0\n"}}
COVER = {"lrat": "3 0 1 2 0\n"}
CUBES = {"cubes": [YES, NO], "cover": COVER}


def decoded(proof):
    return decode(forged("true", {"rule": "split", "about": "", "proof": proof})).steps[0].proof


def packed(data):
    return {"zlib": base64.b64encode(data).decode()}


@pytest.fixture(params=[("small", 2), ("large", 1), ("large", 2)], autouse=True, ids=str)
def every_way(request, monkeypatch):
    if request.param[0] == "large":
        monkeypatch.setattr(refutation, "LARGE_BYTES", -1)
        monkeypatch.setattr(refutation, "CHUNK_BYTES", 8)
    outer = refutation.threads.set(request.param[1])
    yield
    refutation.threads.reset(outer)


@pytest.mark.parametrize("proof", [{"lrat": TEXT.decode()}, packed(zlib.compress(TEXT)), CUBES])
def test_accepts_for_its_own_formula_alone(proof):
    check_refutation(SQUARE, decoded(proof))
    with pytest.raises(Rejected, match="without a conflict"):
        check_refutation([*SQUARE[:3], [-1, 2]], decoded(proof))


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        *((proof, "should be of another type") for proof in [None, [], "", {"zlib": 1}]),
        ({"lrat": 1}, "should be of type str"),
        *(({key: "\ud800"}, "should be in ASCII") for key in ("lrat", "zlib")),
        ({}, "a proof is unknown"),
        ({"lrat": TEXT.decode(), "zlib": ""}, "a proof is unknown"),
        ({"cubes": [YES, NO]}, "`cover` is missing"),
        ({"cubes": [YES, NO], "cover": CUBES}, "a proof is unknown"),
        ({"cubes": [{"assume": [], "proof": CUBES}], "cover": COVER}, "a proof is unknown"),
        ({"zlib": "!!!!"}, "damaged"),
        (packed(TEXT), "damaged"),
        (packed(zlib.compress(TEXT)[:-4] + b"sums"), "damaged"),
        (packed(zlib.compress(TEXT)[:-1]), "cut short"),
        ({"zlib": ""}, "cut short"),
        (packed(zlib.compress(TEXT) + b"more"), "goes on after its end"),
        ({"cubes": [], "cover": {"lrat": ""}}, "does not derive the empty clause"),
        ({"cubes": [], "cover": {"lrat": "1 0 0\n"}}, "without a conflict"),
        ({"cubes": [YES], "cover": COVER}, "not a live clause"),
        ({"cubes": [YES, YES], "cover": COVER}, "without a conflict"),
        ({"cubes": [YES, {**YES, "assume": [-1]}], "cover": COVER}, "not unit"),
        ({"cubes": [YES, {**NO, "proof": {"lrat": ""}}], "cover": COVER}, "does not derive the empty clause"),
        ({"cubes": [[1]], "cover": COVER}, "should be of type dict"),
        *(({**CUBES, "cubes": [{**YES, "assume": [bad]}, NO]}, "neither an integer") for bad in [True, 1.0, [1]]),
        ({**CUBES, "cubes": [{**YES, "assume": ["1/2"]}, NO]}, "should be an integer"),
        ({**CUBES, "cubes": [{**YES, "assume": [0]}, NO]}, "0 is not a literal"),
        ({**CUBES, "cubes": [{**YES, "assume": [10**30]}, NO]}, "numbered above"),
    ],
)
def test_rejects(proof, reason):
    with pytest.raises(Rejected, match=reason):
        check_refutation(SQUARE, decoded(proof))


def test_decompression_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", 100)
    with pytest.raises(Rejected, match="past the limit"):
        check_refutation(SQUARE, decoded(packed(zlib.compress(TEXT + b"\n" * 100))))


def test_time_runs_out():
    proof = decoded(CUBES)
    with time_limit(-1), pytest.raises(OutOfTime):
        check_refutation(SQUARE, proof)


def test_exports_each_cube_and_the_cover():
    assert [(clauses, b"".join(text)) for clauses, text in exported(SQUARE, decoded(CUBES))] == [
        ([*SQUARE, [1]], b"6 0 5 3 4 0\n"),
        ([*SQUARE, [-1]], b"6 0 5 1 2 0\n"),
        ([[-1], [1]], b"3 0 1 2 0\n"),
    ]
