"""A file with two readings is refused, and the options that the message names give each of them."""

import pytest

YES, NO = {"header": "yes"}, {"header": "no"}
EDGES = [("a", "b"), ("b", "c")]


@pytest.mark.parametrize(
    "kind, text, options, expected",
    [
        ("points", "0,1\n0.5,2.5\n", YES, [["0.5", "2.5"]]),
        ("points", "0,1\n2,3\n", NO, [[0, 1], [2, 3]]),
        ("points", "land,2020,2021\na,1,2\nb,3,4\n", YES, [[1, 2], [3, 4]]),
        ("points", "name,5,7\na,1,2\nb,3,4\n", YES, [[1, 2], [3, 4]]),
        ("points", "1st,2nd\n1,2\n", YES, [[1, 2]]),
        ("points", "3 2\n0 0\n1 0\n2 0\n", YES, [[0, 0], [1, 0], [2, 0]]),
        ("points", "2\n0 0\n1 0\n", {"skip": 1}, [[0, 0], [1, 0]]),
        ("points", "x y\n2 0 0\n5 1 0\n", YES, [[0, 0], [1, 0]]),
        ("points", "a,,\nb,1,2\nc,3,4\n", {"skip": 1}, [[1, 2], [3, 4]]),
        ("points", "c,x\nred,0\n#00ff00,1\n", {"comments": "no"}, [[0], [1]]),
        ("points", "c,x\nred,0\n#blue,1\n", {"comments": "yes"}, [[0]]),
        ("points", "Flat # 5,1,2\nb,3,4\nc,5,6\n", {"comments": "no"}, [[1, 2], [3, 4], [5, 6]]),
        ("points", "0,0.5\n1,2.5\n", {"columns": [2]}, [["0.5"], ["2.5"]]),
        ("points", "id,x\n1,5\n1,6\n", {"columns": ["x"]}, [[5], [6]]),
        ("sets", "3 4\n1 2\n1\n2\n", {"format": "hmetis"}, [{1, 2}, {1}, {2}]),
        ("sets", "3 4\n1 2\n1\n2\n", NO, [{3, 4}, {1, 2}, {1}, {2}]),
        ("sets", "1,0,1\n0,1,1\n", {"format": "plain"}, [{0, 1}, {0, 1}]),
        ("sets", "0,1\n1,2.0\n2,\n", YES, [{1, 2}, {2}]),
        ("sets", "item1,item2\nmilk,jam\nmilk,\n", YES, [{"milk", "jam"}, {"milk"}]),
        ("sets", "My sets\na b\nb c\n", YES, [{"a", "b"}, {"b", "c"}]),
        ("sets", '0\n{5}\n"{2, 3}"\n', YES, [{5}, {2, 3}]),
        ("sets", "a b\n\n1 2\n", NO, [{"a", "b"}, {1, 2}]),
        ("sets", "A,1,2\nB,1\n", {"labels": "yes"}, [{1, 2}, {1}]),
        ("sets", "0,1,2.0\n1,2,\n", {"labels": "yes"}, [{1, 2}, {2}]),
        ("sets", '0,set()\n1,"{2, 3}"\n', {"labels": "yes"}, [set(), {2, 3}]),
        ("sets", "A:1\nB:2\n", {"labels": "yes"}, [{1}, {2}]),
        ("sets", "A:1\nB:2\n", {"labels": "no"}, [{"A:1"}, {"B:2"}]),
        ("sets", "a,b\n,\nb,\n", {"empty": "set"}, [{"a", "b"}, set(), {"b"}]),
        ("sets", "a,b\n,\nb,\n", {"empty": "skip"}, [{"a", "b"}, {"b"}]),
        ("sets", "#a #b\nc #a\n", {"comments": "no"}, [{"#a", "#b"}, {"c", "#a"}]),
        ("graph", "4 3\n0 1\n1 2\n2 3\n", YES, [(0, 1), (1, 2), (2, 3)]),
        ("graph", "3 3\n2 3\n1 3\n1 2\n", NO, [(1, 2), (1, 3), (2, 3)]),
        ("graph", "gene partner\na b\nb c\n", YES, EDGES),
        ("graph", "0,1\na,b\nb,c\n", YES, EDGES),
        ("graph", "a\tpp\tb\nb\tpp\tc\n", {"format": "sif"}, EDGES),
        ("graph", "t,p,q\n5,a,b\n7,b,c\n", {"columns": [2, 3]}, EDGES),
        ("graph", "0,5,6\n1,6,7\n", {"columns": [2, 3]}, [(5, 6), (6, 7)]),
        ("graph", "1 2 3\n2 1 3\n3 1 2\n", {"format": "adjlist"}, [(1, 2), (1, 3), (2, 3)]),
        ("graph", "a: b\nb: c\n", {"format": "adjlist"}, EDGES),
        ("graph", "0.0 2.5 0.0\n2.5 0.0 0.0\n0.0 0.0 0.0\n", {"format": "adjacency"}, [(1, 2), (3,)]),
        ("graph", "0,1,2\n0,1,0\n1,0,0\n0,0,0\n", {"format": "adjacency"}, [(0, 1), (2,)]),
        ("graph", "#a b\nb c\n", {"comments": "no"}, [("#a", "b"), ("b", "c")]),
        ("graph", "Figure 3\n\na b\nb c\n", YES, EDGES),
        ("sets", "Whole milk\n\njam\n\ntea\n", NO, [{"Whole", "milk"}, {"jam"}, {"tea"}]),
        ("sets", "A list of sets\nA B\n", YES, [{"A", "B"}]),
        ("sets", "Baskets\nmilk jam\njam\n", YES, [{"milk", "jam"}, {"jam"}]),
        ("sets", "tea\nmilk jam\n", NO, [{"tea"}, {"milk", "jam"}]),
        ("sets", "X = {1, 2}\n{1}\n{2}\n", {"skip": 1}, [{1}, {2}]),
        ("sets", "X = {1, 2}\n{1}\n{2}\n", NO, [{1, 2}, {1}, {2}]),
        ("sets", "1 2\n3 top\n", {"format": "plain"}, [{1, 2}, {3, "top"}]),
        ("sets", "0,1\n" + "1,2\n" * 10, YES, [{1, 2}] * 10),
        ("graph", "0,1\n" + "1,2\n" * 10, YES, [(1, 2)]),
        ("graph", "0,1,2\n0,2,0.5\n1,2,1.5\n", YES, [(0, 2), (1, 2)]),
        ("graph", "a,b\nb,sum\n", {"format": "plain"}, [("a", "b"), ("b", "sum")]),
        ("graph", "1 -> 2, 3\n2 -> 1, 3\n", {"format": "adjlist"}, [(1, 2), (1, 3), (2, 3)]),
        ("points", "".join(f"{i},7\n" for i in range(10)), {"columns": [2]}, [[7]] * 10),
        ("matrix", "My matrix\n1 0\n1 1\n", {"skip": 1}, [{1}, {1, 2}]),
        ("matrix", "0,1\n1,1\n", YES, [{0, 1}]),
        ("matrix", "3 2\n1 0\n0 1\n1 1\n", {"skip": 1}, [{1}, {2}, {1, 2}]),
    ],
)
def test_an_option_settles_it(refusal, value, kind, text, options, expected):
    required = {"rows": "sets"} if kind == "matrix" else {}
    assert f"{next(iter(options))}=" in refusal(kind, text, **required)
    assert value(kind, text, **required, **options) == expected


@pytest.mark.parametrize(
    "kind, text, expected",
    [
        ("points", "0 1\n1 0\n", [[0, 1], [1, 0]]),
        ("points", "0,0\n1,1\n2,4\n", [[0, 0], [1, 1], [2, 4]]),
        ("points", "x,y\n#1,2\n3,4\n", [[3, 4]]),
        ("points", "My points\n1 2 3\n2 5 6\n", [[1, 2, 3], [2, 5, 6]]),
        ("points", "Iris Data\nx y\n1 2\n", [[1, 2]]),
        ("points", "Survey, 2024\nx,y\n1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("points", "RI,Na\n1,2\n", [[1, 2]]),
        ("points", "#id,x\n1,5\n2,6\n", [[5], [6]]),
        ("points", "day,x\n2020-01-01,1\n2020-01-02,2\n", [[1], [2]]),
        ("sets", "A:1,2\nB:1\n", [{1, 2}, {1}]),
        ("sets", "Set 1: a b\nSet 2: b\n", [{"a", "b"}, {"b"}]),
        ("sets", "GO:1 GO:2\nGO:1\n", [{"GO:1", "GO:2"}, {"GO:1"}]),
        ("sets", "My sets\n\na b\nb c\n", [{"a", "b"}, {"b", "c"}]),
        ("sets", "My sets\n{1}\n{2}\n", [{1}, {2}]),
        ("sets", "0,1,2\n0,3,4\n", [{0, 1, 2}, {0, 3, 4}]),
        ("sets", "My sets\n1 2\n2\n", [{1, 2}, {2}]),
        ("sets", "a b\nb c\n{}\n", [{"a", "b"}, {"b", "c"}, set()]),
        ("points", "Experiment 3\n\n2 3\n0 1\n", [[2, 3], [0, 1]]),
        ("graph", "Friends:\na\tb\nb\tc\n", EDGES),
        ("graph", "0,1\n1,2\n", [(0, 1), (1, 2)]),
        ("graph", "node1 node2\nnode2 node3\n", [("node1", "node2"), ("node2", "node3")]),
        ("graph", "My graph\n\na b\nb c\n", EDGES),
        ("graph", "id,u,v\n1,a,b\n2,b,c\n", EDGES),
        ("graph", "a,b,friend\nb,c,foe\n", EDGES),
    ],
)
def test_a_plain_file_needs_no_option(value, kind, text, expected):
    assert value(kind, text) == expected


@pytest.mark.parametrize("text", ["{1..4}\n", "{1, ..., 5}\n", "1-4\n2 3\n"])
def test_a_range_is_not_taken_for_a_point(refusal, text):
    assert refusal("sets", text).startswith("1: ranges are not read")


def test_empty_lines_are_sets_on_request_but_skipped_ones_are_not(value):
    assert value("sets", "title\n1 2\n\n3\n", empty="set", skip=1) == [{1, 2}, set(), {3}]


def test_counts_above_a_large_edge_list(refusal):
    text = "30001 30000\n" + "".join(f"{i} {i + 1}\n" for i in range(30000))
    assert "counts the vertices and edges" in refusal("graph", text)
