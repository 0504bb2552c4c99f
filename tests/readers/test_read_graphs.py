import random

import networkx as nx
import pytest

from shatterproof.readers import edge_lists

PATH = {"graph": {"vertices": [1, 2, 3], "edges": [0, 1, 1, 2]}}


def as_networkx(reading):
    data = reading.data["graph"]
    names = [label["text"] if isinstance(label, dict) else label for label in data["vertices"]]
    graph = nx.empty_graph(names)
    graph.add_edges_from((names[u], names[v]) for u, v in zip(data["edges"][::2], data["edges"][1::2], strict=True))
    return graph


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3\n",
        "\ufeff# FromNodeId\tToNodeId\r\n1\t2\r\n\r\n2 3\r\n",
        "% weights\n1 2 0.5\n2 1 7\n3 2 1\n3 3 1\n",
        "1 2 {}\n2 3 {'weight': 3, 'a': 1}\n",
        "Weight;Source;Target\n0,5;1;2\n1,5;2;3\n",
        "A small graph\n\nu,v\n1,2\n2,3\n",
        ",a,b\n0,1,2\n1,2,3\n",
        "1.000e+00 2.000e+00\n2.000e+00 3.000e+00\n",
        "(1, 2)\n(2, 3)\n",
        "[(1, 2),\n (2, 3)]\n",
        "1 -- 2\n2 -- 3\n",
        "| u | v |\n|---|:--|\n| 1 | 2 |\n| 2 | 3 |\n",
        "p sp 3 2\na 1 2 5\na 2 3 4\n",
        "c a path\np edge 3 2\ne 1 2\ne 2 3\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n",
    ],
)
def test_the_same_graph_however_it_is_saved(reading, text):
    assert reading("graph", text).data == PATH


def test_the_note_counts_what_was_dropped(reading):
    found = reading("graph", "1 2\n2 1\n01 01\n")
    assert found.data == {"graph": {"vertices": [1, 2, {"text": "01"}], "edges": [0, 1]}}
    assert found.note == (
        "3 vertices and 1 edge, from an edge list; kept 1 and 01 apart; dropped 1 loop; dropped 1 repeated edge"
    )


@pytest.mark.parametrize(
    "text, options, edges",
    [
        ("a b\nb c\n", {}, [("a", "b"), ("b", "c")]),
        ("a b\n1 a\n1 2\n2 3\n", {}, [("a", "b"), ("a", 1), (1, 2), (2, 3)]),
        ("from,to\nNew York,Rome\n", {}, [("New York", "Rome")]),
        ("gene,partner\na,b\n", {"header": "yes"}, [("a", "b")]),
        ("gene,partner\na,b\n", {"columns": ["Gene", "partner"]}, [("a", "b")]),
        ("a,b\nc,d\n", {"header": "no"}, [("a", "b"), ("c", "d")]),
        ("a likes b\n", {"columns": [1, 3]}, [("a", "b")]),
    ],
)
def test_vertices_with_names(reading, text, options, edges):
    assert nx.utils.graphs_equal(as_networkx(reading("graph", text, **options)), nx.Graph(edges))


@pytest.mark.parametrize("name", ["g.graphml", "g.gml", "unmarked.txt"])
def test_formats_that_networkx_writes(reading, name):
    graph = nx.Graph([("a", "é"), ("é", 7)])
    graph.add_node("alone")
    lines = nx.generate_gml(graph) if name == "g.gml" else nx.generate_graphml(graph)
    assert nx.utils.graphs_equal(as_networkx(reading("graph", "\n".join(lines), name)), graph)


def test_gml_with_a_repeated_edge_and_no_labels(reading):
    edges = "".join(f"edge [ source {u} target {v} ] " for u, v in [(1, 2), (2, 1), (2, 3)])
    assert reading("graph", f"graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] {edges}]").data == PATH


@pytest.mark.parametrize("largest", [100, 10**18])
def test_a_large_file_is_read_as_a_small_one_is(reading, monkeypatch, largest):
    rng = random.Random(1)
    names = [rng.randrange(largest) for _ in range(30)]
    text = "# two\n# comments\n" + "\n".join("{}\t{}".format(*rng.choices(names, k=2)) for _ in range(200))
    small = reading("graph", text)
    monkeypatch.setattr(edge_lists, "BULK_CHARACTERS", 0)
    monkeypatch.setattr(edge_lists, "Delimited", None)
    large = reading("graph", text)
    assert large.note == small.note
    assert nx.utils.graphs_equal(as_networkx(large), as_networkx(small))


def test_graph6(reading):
    found = reading("graph", nx.to_graph6_bytes(nx.petersen_graph(), header=False), "g.g6")
    assert nx.utils.edges_equal(as_networkx(found).edges, nx.petersen_graph().edges)


@pytest.mark.parametrize(
    "text, name, expected",
    [
        ("1 2\n3\n4 5\n", "g.txt", "2: this row has 1 cell"),
        ("a\nb c\nc d\n", "g.txt", "1: this row has 1 cell"),
        ("Joe\na b\n\nb c\n", "g.txt", "1: this row has 1 cell"),
        (",2\n2,3\n3,4\n", "g.csv", "1: an end of this edge is empty"),
        ("(0, 0) (0, 1)\n(0, 1) (1, 1)\n", "g.txt", '1: "(0" is only a part of a name'),
        ("1,2\n2,NaN\n", "g.csv", "2: NaN stands among numbers"),
        ("gene,partner\na,b\n", "g.csv", '1: "gene,partner" may be column names or an edge'),
        ("a likes b\n", "g.txt", "1: which of the 3 columns"),
        ("0 1 1\n1 0 0\n1 0 0\n", "g.txt", "1: this looks like an adjacency matrix"),
        ("p edge 2 1\ne 1 3\n", "g.col", "2: there is no vertex 3"),
        ("graph [ directed 1 ]", "g.gml", "1: the graph is directed"),
        ("<graphml>\n<graph", "g.graphml", "2: this is not valid GraphML"),
        ("A_\nBw\n", "g.g6", "0: the file holds 2 graphs; read them all with graphs"),
    ],
)
def test_refusals(refusal, text, name, expected):
    assert refusal("graph", text, name).startswith(expected)
