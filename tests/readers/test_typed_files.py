"""What people put around their data is left out, or is refused with its cause. It never becomes data unnoticed."""

import unicodedata

import pytest

from shatterproof.readers import from_python
from shatterproof.run.inputs import Document

EDGES = [("a", "b"), ("b", "c")]


@pytest.mark.parametrize(
    "kind, text, expected",
    [
        ("sets", "My sets:\n- a b\n- b\n", [{"a", "b"}, {"b"}]),
        ("sets", "1. 4, 5\n2. 5\n", [{4, 5}, {5}]),
        ("sets", "• {1, 2}\n• {}\n", [{1, 2}, set()]),
        ("graph", "1) a b\n2) b c\n", EDGES),
        ("graph", "{a, b}\n {b, c}\n", EDGES),
        ("points", "1. 2 3\n2. 4.5 5\n", [[2, 3], ["4.5", 5]]),
        # These only resemble lists, titles or debris.
        ("points", "1. 2.\n2. 5.\n", [[1, 2], [2, 5]]),
        ("points", 'Heights\n""\nx\n1\n2\n', [[1], [2]]),
        ("points", "Site 1,2\nSite 2,4\n", [[2], [4]]),
        ("sets", "item1\nitem2 item3\n", [{"item1"}, {"item2", "item3"}]),
        ("sets", "milk\nmilk jam\n", [{"milk"}, {"milk", "jam"}]),
        ("sets", "{1, 2}\n{2, 3, top}\n{+, 1}\n", [{1, 2}, {2, 3, "top"}, {"+", 1}]),
        ("sets", "1 2\n2 s\n", [{1, 2}, {2, "s"}]),
        ("sets", "1 2\n2 hub\n3 hub\n", [{1, 2}, {2, "hub"}, {3, "hub"}]),
    ],
)
def test_read(value, kind, text, expected):
    assert value(kind, text) == expected


@pytest.mark.parametrize(
    "kind, text, options, expected",
    [
        ("sets", "1 2\n2 3\nEOF\n", {}, '3: "EOF" stands among numbers'),
        ("sets", "a b\n---\nb c\n", {}, '2: "---" does not look like a name'),
        ("sets", "a b\n\ufeffa c\n", {}, '2: "\\ufeffa" does not look like a name'),
        ("sets", "A:\n- a\n- b\nB:\n- a\n- c\n", {}, '2: "-" does not look like a name'),
        ("sets", "p,q\na,b\np,q\nb,c\n", {"header": "yes"}, "3: this repeats the header"),
        ("sets", "Baskets\np,q\na,b\nb,c\n", {"header": "yes"}, '1: "Baskets" may be a title above the header'),
        ("sets", "2 3 1\n5 1 2\n6 3\n", {}, '1: "2 3 1" may count the sets'),
        ("graph", "a b\nb c;\nc a\n", {}, '2: "c;" does not look like a name'),
        ("graph", "4 vertices\n1 2\n2 3\n", {}, '1: "vertices" stands among numbers'),
        ("graph", "a,b\nb,c\nTotal,2\n", {}, "3: the last row looks like a total"),
        ("graph", "p,q\na,b\np,q\nb,c\n", {"header": "yes"}, "3: this repeats the header"),
        ("graph", "{1,2} {2,3}\n{1,3} {3,4}\n", {}, "1: "),
        ("graph", "a\nb\n", {}, "2: an edge needs two vertices"),
        ("graph", "0 1 1 0\n1 0 0 1\n", {"format": "adjacency"}, "1: an adjacency matrix is square"),
        ("graph", "p edge 2 1\nq 1 2\n", {}, "2: expected an edge"),
        ("matrix", "s,a,b\nA,1,0\nB,0,1\nTotal,1,1\n", {"rows": "sets"}, "4: the last row looks like a total"),
        ("points", "n,x\na,1\nb,3\nMean,2\n", {}, "4: the last row looks like a total"),
        ("points", "A: 1, 2\nB: 3, 4\n", {}, '1: "A: 1" in column 1 is not a finite number'),
        ("points", "x,y\n½,2\n¼,4\n", {}, '2: "½" in column x is not a finite number'),
        ("points", 'x\n1\n""\n2\n', {}, "3: the cell is empty"),
        ("points", "1,2\n3,4\n", {"columns": ["x"]}, '1: there is no column "x", since the file has no header'),
    ],
)
def test_refused(refusal, kind, text, options, expected):
    assert refusal(kind, text, **options).startswith(expected)


@pytest.mark.parametrize(
    "kind, text, options, remark",
    [
        ("graph", "0,1\n0,2\n1,3\n", {}, 'the header of pandas, say header="yes"'),
        ("sets", "0,1\n0,2\n1,3\n", {}, 'the header of pandas, say header="yes"'),
        ("points", "0,5\n1,7\n2,3\n", {}, "the index of pandas, say columns=2..2"),
        ("graph", "Ann,Bob\nBob,Ann.\n", {}, "kept Ann and Ann. apart"),
        ("points", "x,kind\n1,a\n2,a.\n3,b\n", {"kind": "a"}, 'did not keep "a."'),
    ],
)
def test_the_note_names_a_doubt(reading, kind, text, options, remark):
    assert remark in reading(kind, text, **options).note


def test_an_accent_is_the_same_in_a_claim_a_file_and_python(value):
    apart = unicodedata.normalize("NFD", "é")
    assert value("sets", apart) == [{Document("<text>", apart).text}] == [{from_python(apart)["text"]}]
