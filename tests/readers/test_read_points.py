from fractions import Fraction

import pytest

from shatterproof.language.errors import InputError
from shatterproof.readers import read

CLEAN = {"table": [["5.1", -3], [4, "0.25"], ["1234.5", 0]]}
FLOWERS = "Id,Sepal.Length,Sepal.Width,Species\n1,5.1,3.5,setosa\n2,4.9,3,Setosa\n3,7,3.2,versicolor\n"
TSP = "NAME: a\nDIMENSION : 3\nNODE_COORD_SECTION\n1 5.1 -3\n2 4 2.5e-1\n3 1234.5 0\nEOF\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n5.1,-3\n4,0.25\n1234.5,0\n",
        "5.1,-3\n4,0.25\n1234.5,0",
        "\ufeffX,Y\r\n5.10,−3\r\n\r\n+4.0,.25\r\n,\r\n1234.5,-0.0\r\n",
        "x,y\r5.1,-3\r4,1/4\r1.2345e3,0\r",
        "x;y\n5,1;-3\n4;0,25\n1.234,5;0\n",
        "sep=;\nx;y;\n5,1;-3;\n4;0,25;\n1234,5;0;\n",
        "x\ty\n5.1\t-3\n4 0.25\n1234.5\t0\n",
        "  5.1    -3\n  4   0.25 # small\n1234.5 0\n",
        "5,1 -3\n4 0,25\n1234,5 0\n",
        '"x","y"\n"5.1" , "-3"\n"4","0.25"\n"1,234.5","0"\n',
        '"5,1",-3\n4,"0,25"\n"1234,5",0\n',
        "Survey of 2024\n\nx,y\n5.1,-3\n4,0.25\n1234.5,0\n",
        "Survey,\nx,y\n5.1,-3\n4,0.25\n1234.5,0\n",
        "Survey 2024 results\nx y\n5.1 -3\n4 0.25\n1234.5 0\n",
        "# made by hand, twice\n5.1, -3\n% again\n4, 0.25\n1234.5, 0\n",
        ",x,y\n0,5.1,-3\n1,4,0.25\n2,1234.5,0\n",
        "#,x,y\n1,5.1,-3\n2,4,0.25\n3,1234.5,0\n",
        '"x" "y"\n"1" 5.1 -3\n"2" 4 0.25\n"3" 1234.5 0\n',
        'name,x,y,note\n"a, b",5.1,-3,"two\nlines"\nc,4,0.25,\nd,1234.5,0,2nd try\n',
        ",,\n,x,y\n,5.1,-3\n,4,0.25\n,1234.5,0\n",
        "x, y\n(5.1, -3)\n(4, 1/4)\n(1234.5, 0)\n",
        "[[ 5.1 -3. ]\n [ 4. 0.25]\n [1234.5 0. ]]\n",
        TSP,
    ],
)
def test_the_same_points_however_they_are_saved(reading, text):
    assert reading("points", text).data == CLEAN


def test_the_note_tells_what_was_left_out(reading):
    assert reading("points", "Flowers\n# raw\n" + FLOWERS).note == (
        "3 points in 2 dimensions, from columns Sepal.Length and Sepal.Width; skipped 1 comment line; "
        "skipped the title on line 1; left out column Id, which numbers the rows; "
        "left out column Species, which is text"
    )


@pytest.mark.parametrize(
    "text, options, rows",
    [
        (FLOWERS, {"columns": ["sepal_width", "ID"], "species": "setosa"}, [["3.5", 1], [3, 2]]),
        (FLOWERS, {"columns": 2, "id": [1, 3]}, [["5.1"], [7]]),
        (FLOWERS, {"sepal_width": Fraction(16, 5)}, [[7]]),
        ("# x y\n1 2\n3 4\n", {"columns": ["y"]}, [[2], [4]]),
        ("2020,2021\n1,2\n", {"header": "yes"}, [[1, 2]]),
        ("x\n1,5\n2,5\n", {"decimal": ","}, [["1.5"], ["2.5"]]),
        ("1,234\t5\n", {"decimal": "."}, [[1234, 5]]),
        ("1,234;5\n", {}, [["1.234", 5]]),
        ("x,y,kind\n1,2,a\n3,NaN,b\n", {"kind": "a"}, [[1, 2]]),
        ("7\n7\n", {}, [[7], [7]]),
    ],
)
def test_options(reading, text, options, rows):
    assert reading("points", text, **options).data == {"table": rows}


@pytest.mark.parametrize(
    "text, options, expected",
    [
        ("x,y\n1,2\n3,\n", {}, "3: the cell in column y is empty"),
        ("x\ty\n1\t\n3\t\n", {}, "2: the cell in column y is empty"),
        (",2\n3,4\n5,6\n", {}, "1: the cell in column 1 is empty"),
        ("x,y\n1,2\n\n3\n5,6\n", {}, "4: this row has 1 cell"),
        ("1,2\n3,4,5\n6,7\n", {}, "2: this row has 3 cells"),
        ("1\n3,4\n6,7\n", {}, "1: this row has 1 cell"),
        ("NaN,NaN\n1,2\n", {}, '1: "NaN" in column 1'),
        ("x,y\n1,2\n#N/A,4\n", {}, '3: "#N/A" in column x'),
        ("x,y\n1,5 cm\n2,6 cm\n", {}, '2: "5 cm" in column y'),
        ('n,x\n"a\nb",1\nc,?\nd,2\n', {}, "4: the value in column x is missing"),
        ('n,x\n"a,1\nb,2\n', {}, "2: a quoted cell is not closed"),
        ("x,y\nabc,def\n1,2\n3,4\n", {}, "1: cannot tell whether"),
        ("x,y,z\n1,2\n3,4\n", {}, "1: cannot tell whether"),
        ("x\n1,5\n2,5\n", {}, "2: under the one name x"),
        ("1,234\t5\n", {}, "1: 1,234 may be a decimal"),
        ("1,5;2\n2.5;3\n", {}, "2: 2.5 in column 1 does not have the decimal comma"),
        ("n,x\na,1\nb,2\nTotal,3\n", {}, "4: the last row looks like a total"),
        ("1e999999999\n", {}, "1: a number's digits or exponent are past the limit"),
        ("x,y\n", {}, "1: found no row of data"),
        ("\n\n", {}, "0: the file holds no data"),
        (b"x,y\n1,2\ncaf\xe9,3\n", {}, "3: this is not UTF-8 text"),
        ("1,2\n".encode("utf-16-le"), {}, "0: this is not UTF-8 text"),
        (FLOWERS, {"colums": ["Id"]}, '1: there is no column "colums"; did you mean columns?'),
        (FLOWERS, {"species": "rose"}, '0: no row has "rose" in column Species'),
        ("x,x\n1,2\n", {"columns": "x"}, "1: columns 1 and 2 are all called"),
        (TSP.replace(": 3", ": 4"), {}, "2: the number of nodes is 4 by the header, but 3"),
        ("NAME: a\nEDGE_WEIGHT_SECTION\n0 1\n", {}, "0: this TSPLIB file has no coordinates"),
    ],
)
def test_refusals(refusal, text, options, expected):
    assert refusal("points", text, **options).startswith(expected)


def test_a_long_file_with_a_few_odd_cells(reading, refusal):
    cells = [f"{i}e0" if i % 700 == 5 else str(i) for i in range(2000)]
    assert reading("points", "\n".join(cells)).data == {"table": [[i] for i in range(2000)]}
    assert refusal("points", "\n".join([*cells, "x"])).startswith('2001: "x"')


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot read the file: No such file"):
        read("points", tmp_path / "absent.csv", {})
