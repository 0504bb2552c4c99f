import pytest


def plain(reading):
    """The ground set and the sets, with text as plain strings."""
    system = reading.data["system"]
    ground = [label["text"] if isinstance(label, dict) else label for label in system["ground"]]
    return ground, [[ground[i] for i in member] for member in system["sets"]]


@pytest.mark.parametrize(
    "text",
    [
        "{1, 2}\n{}\n{2, -3}\n",
        "1 2\n{}\n2 -3",
        "\ufeff1,2,\r\n\r\n∅\r\n2,−3,2\r\n",
        "Sets:\nA = {1; 2}\nB = {}\nC = {2; -3}\n",
        "Some sets\n\n1\t2\n[]\n2\t-3 # last\n",
        "A: 1 2\nB:\nC: 2 -3\n",
        '"{1, 2}"\n"{}"\n"{2, -3}"\n',
        "[1.0, 2.0],\n[],\n[2.0, -3.0]\n",
    ],
)
def test_the_same_sets_however_they_are_typed(reading, text):
    assert plain(reading("sets", text)) == ([1, 2, -3], [[1, 2], [], [2, -3]])


def test_names_may_hold_spaces_and_quotes(reading):
    found = plain(reading("sets", "New York, \"Paris, Texas\"\nNew York\n'Rome', O'Hare\n"))
    assert found[1] == [["New York", "Paris, Texas"], ["New York"], ["Rome", "O'Hare"]]


def test_tokens_that_look_alike_stay_apart(reading):
    found = reading("sets", "1 01\n\n0.5\n")
    assert plain(found)[0] == [1, "01", "0.5"] and found.data["system"]["ground"][2] == "0.5"
    assert found.note == "2 sets on 3 points; skipped 1 empty line (the empty set is written {}); kept 1 and 01 apart"


def test_a_point_may_lie_in_no_set(reading):
    assert plain(reading("sets", "2 a\n", ground=[1, "a", 2])) == ([1, "a", 2], [["a", 2]])


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("{1, 2}, {3}\n", {}, "1: the brackets do not enclose one set"),
        ("{1}\n{1, 2\n", {}, "2: the brackets do not enclose one set"),
        ("1,2\n1,,2\n", {}, "2: a point is missing"),
        ("1 2\n3 NaN\n", {}, "2: NaN stands among numbers"),
        ("my sets\n1 2\n", {}, '1: "my sets" may be a title or a set'),
        ("a, b\n{c}\n", {}, '1: "a, b" may be a title or a set'),
        ("a,b\nNew York\n", {}, '2: "New York" may be one point or several'),
        ("1 2\n3\n", {"ground": [1, 2]}, "2: 3 is not in the given ground"),
        ("1 2\n", {"grund": [1]}, "0: there is no option grund; did you mean ground?"),
        ("# nothing\n", {}, "0: the file holds no set"),
    ],
)
def test_refused_sets(refusal, text, options, expected):
    assert refusal("sets", text, **options).startswith(expected)


@pytest.mark.parametrize(
    "text",
    [
        "1,0,1\n0,0,1\n",
        "101\n001\n",
        "+-+\n−−+\n",
        "+ - +\n- - +\n",
        "+1;-1;+1;\n-1;-1;+1;\n",
        "1.0e+00 0.0e+00 1.0e+00\n0.0e+00 0.0e+00 1.0e+00\n",
        "TRUE\tFALSE\tTRUE\nFALSE\tFALSE\tTRUE\n",
        "[[1 0 1]\n [0 0 1]]\n",
        "Incidences\n\n1,2,3\n1,0,1\n0,0,1\n",
        "A small example\n\n1 0 1\n0 0 1\n",
        "A 101\nB 001\n",
        "A,1,0,1\nB,0,0,1\n",
        ",1,2,3\n0,1,0,1\n1,0,0,1\n",
    ],
)
def test_the_same_matrix_however_it_is_typed(reading, text):
    assert plain(reading("matrix", text, rows="sets")) == ([1, 2, 3], [[1, 3], [3]])


@pytest.mark.parametrize("corner", ["set,", ",", ""])
def test_labels_name_the_points_either_way(reading, corner):
    text = corner + "a,b,c\nA,1,0,1\nB,0,0,1\n"
    assert plain(reading("matrix", text, rows="sets")) == (["a", "b", "c"], [["a", "c"], ["c"]])
    assert plain(reading("matrix", text, rows="points")) == (["A", "B"], [["A"], [], ["A", "B"]])


def test_a_small_data_frame_has_labels_that_look_like_entries(reading):
    assert plain(reading("matrix", ",0,1\n0,1,0\n1,1,1\n", rows="sets")) == ([0, 1], [[0], [0, 1]])


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("1 0\n", {}, "0: say what the rows are"),
        ("1 0\n", {"rows": "columns"}, '0: rows must be "sets" or "points"'),
        ("1 0\n", {"row": "sets"}, "0: there is no option row; did you mean rows?"),
        ("1 0 2 1\n1 0 0 1\n", {"rows": "sets"}, '1: "2" in column 3 is not'),
        ("1 0\n2 1\n1 1\n", {"rows": "sets"}, '2: "2" in column 1 is not'),
        ("1 0\n1 -1\n", {"rows": "sets"}, "2: -1 in column 2 is a third value"),
        ("1,0,1\n1,,1\n", {"rows": "sets"}, "2: the cell in column 2 is empty"),
        ("101\n01\n110\n", {"rows": "sets"}, "2: this row has 2 cells"),
        ("a,a\n1,0\n", {"rows": "sets"}, '1: two points are both called "a"'),
    ],
)
def test_refused_matrices(refusal, text, options, expected):
    assert refusal("matrix", text, **options).startswith(expected)
