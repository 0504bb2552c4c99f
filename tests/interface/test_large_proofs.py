"""Long SAT proofs stay on disk, on their way into a certificate and out of it."""

import base64
import errno
import gzip
import json
import os
import tracemalloc
import zlib
from pathlib import Path

import pytest

import shatterproof as sp
from clause_sets import in_memory
from shatterproof.kernel.api import dumps
from shatterproof.kernel.core.sat import refutation
from shatterproof.kernel.format import files as certificate
from shatterproof.language.errors import InputError
from shatterproof.search.sat.proof_files import ProofFile

CLAIM = "claim c: max(S in systems(6) where (forall A in S: size(A) = 3) and vc(S) <= 2: size(S)) < 14"


@pytest.fixture(autouse=True)
def all_is_large(monkeypatch):
    monkeypatch.setattr("shatterproof.search.sat.cubes.EASY_CONFLICTS", 1)
    monkeypatch.setattr("shatterproof.search.sat.cubes.FIRST_LEVELS", 2)
    monkeypatch.setattr("shatterproof.search.solving.FIRST_CONFLICTS", 1)
    monkeypatch.setattr("shatterproof.search.sat.trim.PLAIN_BYTES", 0)
    monkeypatch.setattr(certificate, "HELD_BYTES", 0)
    monkeypatch.setattr(certificate, "BLOCK_BYTES", 1000)


@pytest.fixture
def proved():
    return sp.check(CLAIM).certificate


def spans_of(value):
    dumps(value, spans := [])
    return spans


def test_cubes_are_recorded_reused_exported_and_given_to_python(shatterproof, proved):
    assert shatterproof("check", CLAIM, "--proofs", "p").code == 0
    path = Path("p/typed/c.json.gz")
    assert json.loads(gzip.decompress(path.read_bytes())) == proved == sp.verify(path).certificate
    assert spans_of(certificate.load(path)) and not spans_of(proved)
    before = path.stat().st_mtime_ns
    assert shatterproof("check", CLAIM, "--proofs", "p").code == 0
    assert path.stat().st_mtime_ns == before
    assert shatterproof("check", CLAIM.replace("c:", 'c "A title":'), "--proofs", "p").code == 0
    assert sp.verify(path).certificate == proved | {"title": "A title"}
    assert shatterproof("export", path, "out").code == 0
    cube = proved["steps"][-1]["argument"]["proof"]["cubes"][0]["proof"]["zlib"]
    assert Path("out/1.lrat").read_bytes() == zlib.decompress(base64.b64decode(cube))


@pytest.mark.parametrize("indent", [None, 1])
def test_blocks_may_end_anywhere(tmp_path, monkeypatch, indent):
    value = {"a": [{"zlib": "AAAA" * n} for n in range(1, 9)], 'not "zlib': "BBBB", "b": '"zlib":"CCCC', "c": "NaN"}
    (path := tmp_path / "c.json").write_text(json.dumps(value, indent=indent))
    for size in range(1, 60):
        monkeypatch.setattr(certificate, "BLOCK_BYTES", size)
        assert in_memory(certificate.load(path)) == value


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda text, at: text[:at] + "AAAA" + text[at + 4 :], "LRAT proof"),
        (lambda text, at: text[:at] + '\\",' + text[at:], "a backslash"),
        (lambda text, at: text[:at], "not a certificate"),
        (lambda text, _: text.replace('"format": 2', '"other": NaN, "format": 2'), "NaN is not an exact number"),
    ],
)
def test_a_damaged_proof_is_rejected_after_its_sound_twin(shatterproof, proved, edit, reason):
    text = json.dumps(proved)
    Path("a.json").write_text(text)
    longest = max(spans_of(certificate.load(Path("a.json"))), key=len)
    Path("b.json").write_text(edit(text, longest.end - 20))
    sound, damaged = shatterproof("verify", "a.json", "b.json", "--json").results
    assert (sound["verdict"], damaged["verdict"], reason in damaged["reason"]) == ("proved", "rejected", True)


def test_memory_does_not_follow_the_file(tmp_path, monkeypatch, proved):
    monkeypatch.setattr(refutation, "LARGE_BYTES", 10**9)
    stream = zlib.compressobj()
    first = proved["steps"][-1]["argument"]["proof"]["cubes"][0]["proof"]
    packed = stream.compress(zlib.decompress(base64.b64decode(first["zlib"]))) + stream.flush(zlib.Z_SYNC_FLUSH)
    empty_blocks = b"\0\0\0\xff\xff" * 6_000_000
    first["zlib"] = base64.b64encode(packed + empty_blocks + stream.flush()).decode()
    (path := tmp_path / "c.json").write_text(json.dumps(proved))
    tracemalloc.start()
    try:
        assert sp.verify(path).verdict == "proved"
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", lambda: open("/dev/full", "r+b"))  # noqa: SIM115
    with pytest.raises(InputError, match=f"{os.strerror(errno.ENOSPC)}. Set TMPDIR"):
        ProofFile().kept(refutation.CompressedLrat("AAAA"))
