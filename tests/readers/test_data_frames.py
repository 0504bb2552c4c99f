"""What R, pandas and NumPy write by default gives the value of the object that they wrote."""

import io

import numpy as np
import pytest
from pandas import DataFrame, Series

from shatterproof.language.errors import InputError
from shatterproof.readers import from_python

POINTS = [["0.5", 1], [2, 100000], ["0.5", 3]]


@pytest.mark.parametrize(
    "text",
    [
        ",0,1\n0,0.5,1\n1,2.0,100000\n2,0.5,3\n",
        ",x,y\n0,0.5,1\n1,2.0,100000\n0,0.5,3\n",
        ",2020,2021\na,0.5,1\nb,2.0,100000\nc,0.5,3\n",
        "\tx\ty\n0.1\t0.5\t1\n-7\t2.0\t100000\n0.3\t0.5\t3\n",
        ",Unnamed: 0,x,y\n0,4,0.5,1\n1,4,2.0,100000\n2,5,0.5,3\n",
        '"","x","y"\n"2",0.5,1\n"5",2,1e+05\n"5.1",0.5,3\n',
        '"";"x";"y"\n"1";0,5;1\n"2";2;1e+05\n"3";0,5;3\n',
        '"x" "y" "z"\n"2" 0.5 1 "a \\" b"\n"5" 2 1e+05 "c"\n"7" 0.5 3 "c"\n',
    ],
)
def test_points(value, text):
    assert value("points", text) == POINTS


@pytest.mark.parametrize("text", [",0\n0,1.5\n1,2.0\n", '"x"\n"1" 1.5\n"2" 2\n', '"","x"\n"1",1.5\n"2",2\n'])
def test_one_column(value, text):
    assert value("points", text) == [["1.5"], [2]]


@pytest.mark.parametrize(
    "text",
    [
        "1.0,2.0\n,\n2.0,\n",
        ",0,1\n0,1.0,2.0\n1,,\n2,2.0,\n",
        "1,2.0\n{}\n2,\n",
        ',0\n0,"{1, 2}"\n1,set()\n2,{2}\n',
        '"","V1","V2"\n"1",1,2\n"2",NA,NA\n"3",2,NA\n',
        '"V1" "V2"\n"1" 1 2\n"2" NA NA\n"3" 2 NA\n',
    ],
)
def test_ragged_sets(value, text):
    assert value("sets", text) == [{1, 2}, set(), {2}]


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,0.0,1.0,0.0\nb,1.0,0.0,0.0\nc,0.0,0.0,0.0\n",
        "A graph\n\n;a;b;c;\na;0;1;0;\nb;1;0;0;\nc;0;0;0;\n",
        '"a" "b" "c"\n"a" 0 1 0\n"b" 1 0 0\n"c" 0 0 0\n',
    ],
)
def test_an_adjacency_matrix_with_names(value, text):
    assert value("graph", text) == [("a", "b"), ("c",)]


def test_an_edge_list_with_the_default_names(value):
    assert value("graph", ",0,1\n0,5,6\n1,6,7\n") == [(5, 6), (6, 7)]


def test_savetxt(reading):
    array = np.random.default_rng(1).normal(size=(20, 3)).round(2) * [1, 1e-30, 1e22]
    np.savetxt(text := io.StringIO(), array)
    assert reading("points", text.getvalue()).data == from_python(array)


def test_other_long_decimals_stay_exact(value):
    assert value("points", "1.000000000000000057e-01\n") == [["0.1000000000000000057"]]


def test_a_data_frame_from_python():
    frame = DataFrame({"id": [1, 2, 3], "x": np.float32([0.5, 2, 0.5]), "kind": list("aba"), "y": [1, 100000, 3]})
    assert from_python(frame) == {"table": POINTS}
    assert from_python(Series([0.1, 2])) == {"list": ["0.1", 2]}
    with pytest.raises(InputError, match="nan is not a finite number"):
        from_python(DataFrame({"x": [1, np.nan]}))
