import random
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import flint
import networkx as nx
import numpy as np
import pytest
import sympy

from shatterproof.language.errors import InputError
from shatterproof.readers import from_python
from shatterproof.readers.numerals import number, plain_numbers


@pytest.mark.parametrize(
    "value, data",
    [
        (True, True),
        (np.bool_(False), False),
        (2**63 - 1, 2**63 - 1),
        (np.uint64(2**63), "9223372036854775808"),
        (0.1, "0.1"),
        (np.float32(0.1), "0.1"),
        (np.float64(-0.0), 0),
        (1e-30, "1e-30"),
        (float("-inf"), "-inf"),
        (sympy.oo, "inf"),
        (Fraction(-1, 4), "-0.25"),
        (Decimal("5.10"), "5.1"),
        (sympy.Rational(22, 7), "22/7"),
        (flint.fmpq(6, 3), 2),
        (flint.fmpz(10) ** 30, "1e30"),
        ("inf", {"text": "inf"}),
        ((3,), 3),
        ([(1, 0.5)], {"list": [{"point": [1, "0.5"]}]}),
        (range(2), {"list": [0, 1]}),
        ({"b", 10, "a", 2, 0.1, Fraction(1, 10)}, {"set": [2, 10, "0.1", {"text": "a"}, {"text": "b"}]}),
        (np.array([1.5, 2]), {"list": ["1.5", 2]}),
        (np.array([[0.1, 2], [1e-30, 4]], dtype=np.float32), {"table": [["0.1", 2], ["1e-30", 4]]}),
        (np.array([[True, False]]), {"table": [[1, 0]]}),
        (np.array([[Fraction(1, 3), 1]]), {"list": [{"point": ["1/3", 1]}]}),
        (np.zeros((0, 2)), {"list": []}),
        (
            nx.MultiGraph([("a", (0, 1)), ("a", (0, 1)), (5, 5)]),
            {"graph": {"vertices": [{"text": "a"}, {"point": [0, 1]}, 5], "edges": [0, 1]}},
        ),
    ],
)
def test_values(value, data):
    assert repr(from_python(value)) == repr(data)


def test_an_integer_too_long_for_str():
    assert from_python(10**5000 + 1) == "1" + "0" * 4999 + "1"


@pytest.mark.parametrize(
    "value, message",
    [
        (float("nan"), "not a finite number"),
        ((1, float("inf")), "not a finite number"),
        (np.array([[1, np.nan]]), "not a finite number"),
        (np.ma.array([1, 2], mask=[0, 1]), "masked"),
        (sympy.sqrt(2), "not an exact rational"),
        (nx.DiGraph(), "to_undirected"),
        (nx.Graph([(1, (1,))]), "same exact value"),
        (iter([1]), "pass list"),
        (None, "cannot use a NoneType"),
        ((), "at least one coordinate"),
        (range(10**30), "at most"),
        (Decimal("1e999999999"), "past the limit"),
    ],
)
def test_refusals(value, message):
    with pytest.raises(InputError, match=message):
        from_python(value)


def test_a_list_that_holds_itself():
    loop = []
    loop.append(loop)
    with pytest.raises(InputError, match="holds itself"):
        from_python(loop)


def test_every_spelling_of_a_number_gives_the_same_exact_data():
    rng = random.Random(1)
    for _ in range(5000):
        whole, part = ("".join(rng.choices("00019", k=rng.choice([1, 1, 2, 19, 20, 23]))) for _ in range(2))
        text = rng.choice(["", "-", "+"]) + whole + rng.choice(["", "." + part]) + rng.choice(["", "", "e-25", "E7"])
        data = number(text)
        assert Fraction(data) == Fraction(text) and data == from_python(Fraction(text))
        assert re.fullmatch(r"-?\d+(\.\d+)?(e-?\d+)?", str(data))
        assert plain_numbers([text]) in (None, [data])


def test_plain_values_import_no_library():
    script = (
        "import sys; from shatterproof.readers import from_python; from_python([(1, 0.5), {2}]);"
        "print({'numpy', 'sympy', 'networkx', 'flint'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
