"""Coverage-guided fuzzing. Needs `pip install atheris`; other arguments go to libFuzzer.

    python tests/fuzz/harness.py claims|readers|edges|certificates -max_total_time=120

Bad input may be refused. Any other exception is a fault, and so is a certificate that proves a false claim.
"""

import importlib
import pkgutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(include=["shatterproof"]):
    from shatterproof import readers
    from shatterproof.clock import OutOfTime, time_limit
    from shatterproof.kernel.core.errors import Rejected
    from shatterproof.kernel.core.evaluator.functions import library
    from shatterproof.kernel.format.data import decode_value
    from shatterproof.kernel.proof import Proof, Setting
    from shatterproof.language.errors import InputError
    from shatterproof.language.scope import Scope
    from shatterproof.readers import edge_lists
    from shatterproof.run.checking import Checker
    from shatterproof.run.encoding import file_content
    from shatterproof.run.inputs import Stored
    from tampering import PAIRS, pointed

    for module in pkgutil.walk_packages(readers.__path__, f"{readers.__name__}."):  # or they would load uninstrumented
        importlib.import_module(module.name)

FILES = [
    ("points", ".csv", {}, b'id,x,y,kind\n1,0.5,"2",a\n2,1e3,-1/2,b\n'),
    ("points", ".csv", {"columns": ["x", 3], "kind": "a"}, b"x;y;z;kind\n1.234,5;2;3;a\n"),
    ("points", ".tsp", {}, b"NAME: a\nDIMENSION: 2\nNODE_COORD_SECTION\n1 0 0\n2 1.5 2\nEOF\n"),
    ("points", ".txt", {}, b'My points\n\n"x" "y"\n"1" 0.5 2\n"2" 1 3\n'),
    ("points", ".arff", {"c": "a"}, b"@relation r\n@attribute x real\n@attribute c {a,'b'}\n@data\n1,a\n{0 2}, {3}\n"),
    ("points", ".svm", {}, b"1 qid:1 1:1 2:1.5\n-1 1:6 # a\n"),
    ("points", ".mtx", {}, b"%%MatrixMarket matrix array real skew-symmetric\n2 2\n1.5\n"),
    ("sets", ".csv", {}, b",0,1\n0,1.0,2.0\n1,,\n2,2.0,\n"),
    ("sets", ".csv", {"header": "yes", "labels": "yes", "empty": "set"}, b'set,p,q\nA,a,"b c"\n\nB,a,\n'),
    ("sets", ".txt", {"ground": [1, 2, "a"]}, b"Sets:\n1. A: 1 2\n2. B: a\n"),
    ("sets", ".hgr", {}, b"2 2 11\n5 1 2\n6 2\n1\n1\n"),
    ("sets", ".txt", {}, b"c a\np htd 3 2\n1 1 2\n2 3\n"),
    ("sets", ".txt", {}, b"{1, 2, 3}\nB = {2, a}\n1 4\n{}\n"),
    ("matrix", ".csv", {"rows": "sets"}, b",a,b\nA,1,0\nB,0,1\n"),
    ("matrix", ".txt", {"rows": "points"}, b"A +-+\nB --+\n"),
    ("matrix", ".mtx", {"rows": "sets"}, b"%%MatrixMarket matrix coordinate complex general\n2 3 1\n1 3 0 1\n"),
    ("graphs", ".txt", {}, b"Bw\nBg\n"),
    ("graph", ".csv", {}, b"id,source,target,weight\n1,a,b,2\n2,b,c,1\n"),
    ("graph", ".csv", {}, b",a,b\na,0,1\nb,1,0\n"),
    ("graph", ".csv", {"format": "adjacency"}, b"0,1,0\n1,0,2\n0,2,0\n"),
    ("graph", ".graph", {}, b"3 1 11\n4 2 7\n5 1 7\n6\n"),
    ("graph", ".sif", {}, b"A pp B C\nD\n"),
    ("graph", ".adjlist", {}, b"a: b, c\nd\n"),
    ("graph", ".txt", {}, b"# edges\n1 2\n2 3 0.5\n"),
    ("graph", ".col", {}, b"c a\np edge 3 2\ne 1 2\ne 2 3\n"),
    ("graph", ".mtx", {}, b"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n"),
    ("graph", ".g6", {}, b"DQc\n"),
    ("graph", ".s6", {}, b":Fa@x^\n"),
    ("graph", ".gml", {}, b'graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] edge [ source 1 target 2 ] ]'),
    ("graph", ".graphml", {}, b'<graphml><graph><node id="a"/><edge source="a" target="b"/></graph></graphml>'),
]


def claims(data, _):
    with suppress(InputError, Rejected, OutOfTime), time_limit(0.2):
        for claim in Scope(library()).read(data.decode(errors="replace"), "<fuzz>"):
            Proof(claim.formula, Setting()).evaluate()


def files(data, folder):
    """The first byte chooses the reader."""
    kind, suffix, options, _ = FILES[sum(data[:1]) % len(FILES)]
    (path := folder / f"data{suffix}").write_bytes(data[1:])
    with suppress(InputError):
        decode_value(readers.read(kind, path, dict(options)).data)


def edges_in_bulk(data, folder):
    """The quick path for large edge lists gives what the general one does."""
    (path := folder / "edges.txt").write_bytes(data)
    outcomes = []
    for threshold in 0, len(data) + 1:
        edge_lists.BULK_CHARACTERS = threshold
        try:
            graph = readers.read("graph", path, {}).data["graph"]
        except InputError:
            outcomes.append(None)
        else:
            ends = [repr(graph["vertices"][end]) for end in graph["edges"]]
            outcomes.append(set(map(frozenset, zip(ends[::2], ends[1::2], strict=True))))
    assert outcomes[0] == outcomes[1]


def certificates(data, folder):
    """In this process, since the fuzzer cannot follow the worker of `shatterproof.verify`."""
    (path := folder / "certificate.json").write_bytes(data)
    with suppress(InputError, Rejected, OutOfTime), time_limit(0.5):
        checked = Checker().check(Stored(path))
        if checked.verified.answer.verdict == "proved":
            statement = checked.certificate["claim"], checked.certificate["definitions"]
            assert statement not in [(false["claim"], false["definitions"]) for false in map(pointed, PAIRS)]


TARGETS = {
    "claims": (claims, lambda: [pair[0].encode() for pair in PAIRS]),
    "readers": (files, lambda: [bytes([index]) + row[-1] for index, row in enumerate(FILES)]),
    "edges": (edges_in_bulk, lambda: [b"# a\n1 2\n2 3\n", b"0\t1\n1\t0\n2\t1\n"]),
    "certificates": (certificates, lambda: [b"".join(file_content(pointed(pair))[0]) for pair in PAIRS]),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        (corpus := Path(scratch, "corpus")).mkdir()
        for number, seed in enumerate(seeds()):
            (corpus / str(number)).write_bytes(seed)
        options = ["-max_len=3000", f"-artifact_prefix={tempfile.gettempdir()}/", *sys.argv[2:], str(corpus)]
        atheris.Setup([sys.argv[0], *options], lambda data: target(data, Path(scratch)))
        atheris.Fuzz()
