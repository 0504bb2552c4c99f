import networkx as nx
import pytest

import shatterproof

ARFF = r"""% A comment, with @data in it
@RELATION 'a test'
@attribute 'petal length' REAL % in cm
@Attribute	n	integer [0, 9]
@attribute kind{1, 9, 'a b', A, a}
@attribute note string
@attribute day date "yyyy-MM-dd"
@DATA
0.5, 1, 9, 'it\'s 5%, or so', 2020-01-01
% between
{1 2, 2 A, 3 "x"}, {0.5}
1.5 3 a ? ? {2}
{}
"""
SMALL_ARFF = "@relation r\n@attribute x real\n@attribute c {a,b}\n@data\n"
TSP = "DIMENSION: 3\nNODE_COORD_SECTION\n"
MTX = "%%MatrixMarket matrix "
GRAPHML = '<graphml>\n<graph edgedefault="undirected"><node id="a"/><node id="b"/>\n{}</graph></graphml>'
PATH = [(1, 2), (2, 3), (4,)]


@pytest.mark.parametrize(
    "name, text, options, rows",
    [
        ("a.txt", ARFF, {}, [["0.5", 1], [0, 2], ["1.5", 3], [0, 0]]),
        ("a.arff", ARFF, {"kind": 9}, [["0.5", 1]]),
        ("a.arff", ARFF, {"kind": 1}, [[0, 0]]),
        ("a.arff", ARFF, {"kind": "a", "columns": ["petal_length"]}, [["1.5"]]),
        ("a.arff", ARFF, {"note": "it's 5%, or so"}, [["0.5", 1]]),
        ("a.arff", SMALL_ARFF + "?,a\n2,b\n3,?\n", {"c": "b"}, [[2]]),
        (
            "a.arff",
            "@attribute r relational\n@attribute y real\n@end r\n@attribute x real\n@data\n'1\\n2',7",
            {},
            [[7]],
        ),
        ("a", "# sparse\n+1 qid:3 1:1 3:.5 # first\n-1 qid:3 2:6\n1\n", {}, [[1, 0, "0.5"], [0, 6, 0], [0, 0, 0]]),
        ("a", "+1 0:1 1:2\n-1 1:6\n", {"label": -1}, [[0, 6]]),
        ("a", "1,2 1:5\n", {"base": 0, "features": 3}, [[0, 5, 0]]),
        ("a", "# Column indices are zero-based\n1 1:5\n", {}, [[0, 5]]),
        ("a.tsp", TSP.lower() + "3 30 0\n1 10 0\n2 20 0\nDEMAND_SECTION\n1 0\n", {}, [[10, 0], [20, 0], [30, 0]]),
        ("a.mtx", MTX + "array real general\n2 2\n1\n2\n0.1\n4D0\n", {}, [[1, "0.1"], [2, 4]]),
        ("a.mtx", MTX + "array real skew-symmetric\n2 2\n3\n", {}, [[0, -3], [3, 0]]),
    ],
)
def test_points(value, name, text, options, rows):
    assert value("points", text, name, **options) == rows


@pytest.mark.parametrize(
    "name, text, options",
    [
        ("a.hgr", "% nets\n2 4\n1 2\n3\n", {}),
        ("a.hgr", "2 4 1\n7 1 2\n9 3\n", {}),
        ("a.hgr", "2 4 10\n1 2\n3\n5\n5\n5\n5\n", {}),
        ("a.txt", "2 4 11\n7 1 2\n9 3\n5\n5\n5\n5\n", {"format": "hMETIS"}),
        ("a.hgr", "c sets\np hs 4 2\n1 2\nc again\n3\n", {}),
        ("a.txt", "p htd 4 2\n2 1 2\n1 3\n", {}),
    ],
)
def test_hypergraphs(reading, name, text, options):
    assert reading("sets", text, name, **options).data == {"system": {"ground": [1, 2, 3, 4], "sets": [[0, 1], [2]]}}


@pytest.mark.parametrize(
    "text, options, sets",
    [
        ("coordinate pattern general\n3 2 2\n1 2\n2 1\n", {}, [{2}, {1}, set()]),
        ("coordinate pattern general\n3 2 2\n1 2\n3 2\n", {"rows": "points"}, [set(), {1, 3}]),
        ("coordinate real general\n1 3 5\n1 1 0.1\n1 1 -.1\n1 2 0\n1 3 1\n1 3 1\n", {}, [{3}]),
        ("Coordinate Complex Hermitian\n2 2 1\n2 1 0 1\n", {}, [{2}, {1}]),
        ("array integer symmetric\n2 2\n0\n-5\n1\n", {}, [{2}, {1, 2}]),
        ("array integer general\n1 2\n1\n-1\n", {"entries": "positive"}, [{1}]),
    ],
)
def test_matrix_market_as_a_matrix(value, text, options, sets):
    assert value("matrix", MTX + text, **{"rows": "sets", **options}) == sets


@pytest.mark.parametrize(
    "name, text",
    [
        ("g.graph", "% a path\n4 2\n2\n1 3\n% its end\n2\n\n\n"),
        ("g.graph", "4 2 1\n2 9\n1 9 3 8\n2 8\n\n"),
        ("g.graph", "4 2 111 2\n1 5 5 2 9\n1 5 5 1 9 3 8\n1 5 5 2 8\n1 5 5\n"),
        ("g.txt", "c a path\np edge 4 2\nn 1 5\ne 1 2\ne 2 3\n"),
        ("g.col", "p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n"),
        ("g.col", "p col 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n"),
        ("g.gr", "p tw 4 2\n1 2\nc between\n2 3\n"),
        ("g.gr", "p ocr 1 3 2\n1 2\n2 3\n"),
        ("g.txt", "p fvs 4 2\n1 2\n2 3\n"),
        ("g.txt", "%MatrixMarket matrix coordinate real general\n4 4 3\n2 1 1\n2 3 1\n4 3 0\n"),
        ("g.mtx", MTX + "array integer symmetric\n4 4\n" + "\n".join("0100010000")),
        ("g.sif", "2 pp 1 3\n4\n"),
        ("g.adjlist", "# by networkx\n1 2\n2 3\n3\n4\n"),
    ],
)
def test_graphs(value, name, text):
    assert value("graph", text, name) == PATH


def test_tabs_in_sif_let_names_hold_spaces(value):
    assert value("graph", "New York\tflies to\tRome\n", "g.sif") == [("New York", "Rome")]


def test_directions_are_ignored_on_request(value):
    text = GRAPHML.format('<edge source="b" target="a" directed="true"/>')
    assert value("graph", text, directions="ignore") == [("a", "b")]


@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
def test_many_graphs_as_networkx_encodes_them(reading, write):
    graphs = [nx.gnp_random_graph(n, p, seed=n) for n in (*range(1, 18), 32, 70) for p in (0.05, 0.3, 0.9)]
    found = reading("graphs", b"".join(write(graph, header=False) for graph in graphs)).data["list"]
    for graph, data in zip(graphs, found, strict=True):
        ends = data["graph"]["edges"]
        assert data["graph"]["vertices"] == list(graph)
        assert set(zip(ends[::2], ends[1::2], strict=True)) == set(graph.edges)


def test_a_binder_ranges_over_graphs(tmp_path):
    (path := tmp_path / "two.g6").write_text("Bw\nBg\n")
    claim = f'list(G in graphs("{path.as_posix()}"): vc(closed_neighborhoods(G))) = [0, 1]'
    assert shatterproof.check(claim).verdict == "proved"


def test_the_note_names_the_format_and_what_was_left_out(reading):
    assert reading("points", ARFF).note == (
        "4 points in 2 dimensions, from columns petal length and n of an ARFF file; "
        "left out the instance weights; left out columns kind, note and day"
    )


@pytest.mark.parametrize(
    "kind, name, text, expected",
    [
        ("points", "a.arff", SMALL_ARFF + "1,a\n?,b\n", "6: the value in column x is missing"),
        ("points", "a.arff", SMALL_ARFF + "1,a,2\n", "5: the number of values in a row is 2 by the header, but 3"),
        ("points", "a.arff", SMALL_ARFF + "1,c\n", '5: "c" is not among the values'),
        ("points", "a.arff", SMALL_ARFF + "1,'a\n", "5: this ' is out of place"),
        ("points", "a.arff", SMALL_ARFF + "{2 1}\n", "5: expected distinct indices from 0 to 1"),
        ("points", "a.svm", "1 1:2 1:3\n", "1: feature 1 is given twice"),
        ("points", "a.svm", "1 99999999999:1\n", "1: feature 99,999,999,999 is past the limit"),
        ("points", "a.tsp", TSP + "1 0 0\n1 0 0\n3 0 0\n", "4: node 1 is given twice"),
        ("points", "a.tsp", TSP + "1 0 0\n2 0 0\n4 0 0\n", "5: there is a node 4, but only 3"),
        ("sets", "a.hgr", "3 4\n1 2\n3\n", "1: the number of sets is 3 by the header, but 2"),
        ("sets", "a.hgr", "1 2\n1 3\n", "2: there is no point 3"),
        ("sets", "a.hgr", "1 99999999999\n1\n", "1: 99,999,999,999 points are past the limit"),
        ("sets", "a.hgr", "p htd 2 2\n1 1\n1 2\n", "3: set 1 is given twice"),
        ("sets", "a.txt", MTX + "coordinate pattern general\n1 1 1\n1 1\n", "0: this looks like Matrix Market"),
        ("sets", "a.txt", "p edge 2 1\ne 1 2\n", "0: this looks like DIMACS; read it with graph"),
        ("graph", "g.graph", "2 1\n2\n\n", "2: vertex 1 lists 2, which does not list it"),
        ("graph", "g.graph", "2 2\n2\n1\n", "1: the number of edges is 2 by the header, but 1"),
        ("graph", "g.graph", "99999999999 1\n2\n1\n", "1: the number of vertices is 99,999,999,999"),
        ("graph", "g.col", "p edge 4 4\ne 1 2\ne 2 3\n", "1: the number of edges is 4 by the header, but 2"),
        ("graph", "g.col", "p edge 4 1\ne 1 2\ne 2 3\n", "1: the number of edges is 1 by the header, but 2"),
        ("graph", "g.mtx", MTX + "array real general\n999999 999999\n1\n", "2: the number of entries is 999,998"),
        ("graph", "g.mtx", MTX + "coordinate real general\n2 2 1\n1 2\n", "3: by the banner an entry has 3"),
        ("graph", "g.mtx", MTX + "coordinate real general\n2 2 1\n1 2 nan\n", '3: "nan" is not a finite'),
        ("graph", "g.g6", "C0\n", "1: this is not graph6"),
        ("graphs", "g.g6", "Bw\nBww\n", "2: this is not valid graph6"),
        ("graph", "g.g6", "Bx\n", "1: this is not valid graph6"),
        ("graph", "g.s6", ":~~~~~~~~\n", "1: 68,719,476,735 vertices are past the limit"),
        ("graph", "g.s6", ":A~~\n", "1: this is not valid sparse6"),
        ("graph", "g.xml", GRAPHML.format('<edge source="a" target="z"/>'), '3: this edge ends at "z"'),
        ("graph", "g.xml", GRAPHML.format('<node id="a"/>'), "3: two nodes have the id a"),
        ("graph", "g.xml", GRAPHML.format("<hyperedge/>"), "3: hyperedges"),
        ("graph", "g.gml", "graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", '2: this edge ends at "2"'),
        ("graph", "g.gml", "graph [ node [ id 1 ]", "1: this is not valid GML: the file ends inside graph"),
        ("graph", "g.sif", "a b\n", "1: expected a node alone"),
        ("graph", "g.net", "*Vertices 3\n*Edges\n1 2\n", "0: this is a Pajek file"),
    ],
)
def test_refusals(refusal, kind, name, text, expected):
    assert refusal(kind, text, name).startswith(expected)


def test_an_ending_can_be_overruled(refusal, value):
    assert refusal("graph", "1 2\n2 3\n", "g.graph").endswith('say format="plain")')
    assert value("graph", "1 2\n2 3\n", "g.graph", format="plain") == PATH[:2]
