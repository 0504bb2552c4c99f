"""Python and sympy objects going into claims, and witnesses coming out."""

import networkx
import numpy as np
import pandas
import pytest
import sympy
from sympy.abc import a, b, c, d, i, n, r, x, y

import shatterproof as sp
from shatterproof.present.python import to_python
from shatterproof.readers.sympy_terms import definition

ROWS = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [1, 1, 0]]


def test_dir_shows_the_api():
    assert {"check", "evaluate", "verify", "Result"} <= set(dir(sp)) and "import_module" not in dir(sp)


def test_a_counterexample_is_python_values_beside_its_text():
    result = sp.check("forall n in 1..9, k in 1..n: binom(n, k) <= n")
    assert result.counterexample == {"n": "4", "k": "2"}
    assert (result.witness["n"], result.witness["k"], result.shattered) == (4, 2, None)


def test_shattered_points_can_be_passed_back():
    points = sp.check("vc(disks) = 3").shattered
    assert len(points) == 3 and all(isinstance(point, tuple) for point in points)
    sp.assert_proved("shatters(disks, P)", P=points)


@pytest.mark.parametrize(
    ("term", "name"), [("max(S in systems(3) where vc(S) <= 1: size(S))", "S"), ("B(3, 2)", "system")]
)
def test_an_extremal_system_can_be_passed_back(term, name):
    system = sp.evaluate(term).witness[name]
    assert isinstance(system, frozenset)
    sp.assert_proved("size(S) = 4 and vc(S) = 1", S=system)


def test_an_unknown_has_no_witness():
    assert sp.check("vc(unions(disks, 3)) = 14", timeout=0.05).witness == {}


@pytest.mark.parametrize(
    "value",
    [
        *(ROWS, np.array(ROWS), np.array(ROWS, bool), np.array(ROWS, float), [tuple(row) for row in ROWS]),
        *(list(np.array(ROWS)), [[cell > 0 for cell in row] for row in np.array(ROWS)]),
    ],
)
def test_zeros_and_ones_are_a_system_where_one_should_stand(value):
    sp.assert_proved("vc(S) = 2 and size(S) = 4 and ground(S) = 1..3 and {1, 2} in S", S=value)


def test_and_are_points_elsewhere():
    sp.assert_proved("size(P) = 5 and P[2] = (1, 0, 0) and size(trace(halfspaces(3), P)) = 14", P=np.array(ROWS))


def test_a_system_is_seen_through_definitions():
    sets = [{"a"}, {"a", "b"}, set(), {"a"}]
    sp.assert_proved('let T = S\nlet f(k, U) = breakpoint(U) + k\nf(1, T) = 3 and ground(S) = {"a", "b"}', S=sets)
    sp.assert_proved("size(S) = 4", S=sets)


def test_a_frame_names_its_points_by_its_columns():
    frame = pandas.DataFrame(ROWS, columns=["p", "label", "q"])
    for value in frame, frame.astype(bool), frame.assign(name=list("ABCDE"))[["name", "p", "label", "q"]]:
        sp.assert_proved('shatters(S, {"p", "label"}) and size(ground(S)) = 3', S=value)
    sp.assert_proved("shatters(S, {1, 2})", S=pandas.DataFrame(ROWS))


def test_other_numbers_are_no_system():
    with pytest.raises(sp.InputError, match="a family or a set system should stand here"):
        sp.check("vc(S) = 1", S=np.array([[0, 2], [1, 1]]))


@pytest.mark.parametrize(
    ("use", "bound"),
    [
        ("f(n)", sympy.Lambda(i, i * (i + 1) / 2 + 1)),
        ("f(n)", i * (i + 1) / 2 + 1),
        ("f", n * (n + 1) / 2 + 1),
        ("f(n, 2)", sympy.Lambda((n, d), sympy.Sum(sympy.binomial(n, i), (i, 0, d)))),
    ],
)
def test_an_expression_is_a_bound(use, bound):
    result = sp.assert_proved(f"forall n in 1..5: sauer(n, 2) = {use}", f=bound)
    assert sp.verify(result.certificate).verdict == "proved"


def test_several_symbols_go_by_their_names():
    sp.assert_proved("forall n in 1..3, d in 1..3: f = n - d", f=n - d)
    sp.assert_proved("forall n in 1..3, d in 1..3: f(n, d) = n - d", f=n - d)
    with pytest.raises(sp.InputError, match="in what order"):
        sp.check("forall n in 1..3, d in 1..3: f = f(d, n)", f=n - d)
    with pytest.raises(sp.InputError, match="in what order"):
        sp.check("f(3, 1) = 2", f=n - d)
    with pytest.raises(sp.InputError, match="in what order"):
        sp.check("forall n in 1..3, d in 1..3: f(n, d) = f(d, n)", f=n - d)


def test_a_symbol_stands_for_no_constant_and_for_no_other_variable():
    e = sympy.Symbol("e")
    sp.assert_proved("(forall e in 1..2: f = e + 1) and f(standard.e) > 3", f=e + 1)
    with pytest.raises(sp.InputError, match="no variable `e`"):
        sp.check("f > 3", f=e + 1)
    with pytest.raises(sp.InputError, match="n_"):
        sp.check("forall n in 1..3: f = n", f=sympy.Symbol("n'"))


@pytest.mark.parametrize(
    ("assumed", "constraint"),
    [
        ({"zero": True}, "a = 0"),
        ({"even": True, "negative": True}, "a < 0 and a mod 2 = 0"),
        ({"integer": False}, "a != 0 and a mod 1 != 0"),
        ({"positive": False}, "a <= 0"),
        ({"extended_positive": True}, "a > 0"),
    ],
)
def test_all_that_is_assumed_of_a_symbol_is_a_constraint(assumed, constraint):
    assert definition("F", x >= sympy.Symbol("a", **assumed), ()).text.endswith(f"for a where {constraint}")


def test_a_bound_system_is_not_the_argument_that_it_hides():
    text = "let g(A) = size(A) = 2 and (forall A in systems(1): vc(A) <= 1)\ng(P)"
    sp.assert_refuted(text, P=[(0, 1), (0, 1), (1, 0)])
    text = "let g(A) = forall A in systems(size(A)): size(ground(A)) = 2\ng(P)"
    sp.assert_refuted(text, P=[(0, 1), (0, 1), (1, 0)])


def test_labels_that_the_kernel_refuses_are_bad_input():
    with pytest.raises(sp.InputError, match="the labels are not exact values"):
        sp.check("vc(S) = 1", S=[{True}, {1}])


def test_a_value_known_by_its_digits_prints_no_others():
    assert str(to_python(("digits", "0.428881942"))) == "0.428881942"


def test_no_column_of_numbers_is_taken_for_text():
    frame = pandas.DataFrame({"p": [0, 1, 0, 1], "q": [0, 0, 1, 1]})
    for dtype in object, "category":
        sp.assert_proved("vc(S) = 2", S=frame.astype({"p": dtype}))
    with pytest.raises(sp.InputError, match="not an exact rational"):
        sp.check("P = [3, 4]", P=pandas.DataFrame({"p": [sympy.sqrt(2), sympy.pi], "q": [3, 4]}))


@pytest.mark.parametrize(
    "expression",
    [
        -(x**2) + (-x) ** 3 - 1 / (2 * x) - x / 3,
        (x - 5) ** 2 / (x + 1) ** 2 / x - (x + 1) * (x - sympy.Rational(1, 3)),
        2**-x + x ** sympy.Rational(-1, 2) + (x**x) ** sympy.Rational(1, 2) + sympy.Rational(-2, 3) ** 2,
        3 * sympy.Mod(x + 3, 4) + sympy.Mod(-x, 3) - sympy.Max(x, 1, -x) + abs(1 - x) * sympy.ceiling(x / 3),
        1 + sympy.Piecewise((1, x < 0), (x, sympy.Xor(x > 1, x > 5) & ~sympy.Eq(x, 3)), (7, True)),
        sympy.log(x, 2) + sympy.E + sympy.exp(-x) + sympy.sin(sympy.pi * x / 8) + sympy.factorial(x) - x * 0.25,
        1 / sympy.log(x, 2, evaluate=False) + sympy.log(x + 1, 3, evaluate=False) ** 2,
        sympy.Product(sympy.Sum(i, (i, 1, n)), (n, 1, x)),
    ],
)
def test_an_expression_keeps_its_value(expression):
    value = sp.evaluate("f(4)", f=expression).value
    assert abs(value - expression.subs(x, 4).doit()) < 1e-9


def test_a_frame_keeps_numbers_exact_in_its_cells_and_names():
    sp.assert_proved("P = [1.0000000000000002]", P=pandas.DataFrame({"p": [sympy.Float(1 + 2**-52)]}))
    sp.assert_proved("ground(S) = {0.5, 2}", S=pandas.DataFrame({0.5: [0, 1], 2: [1, 1]}))
    sp.assert_proved("ground(S) = {0, 1}", S=pandas.crosstab(pandas.Series([5, 6]), pandas.Series([0, 1])))
    sp.assert_proved("ground(S) = {2, 3}", S=pandas.DataFrame({"p": ["u"], "q": ["v"], 2: [0], 3: [1]}))


@pytest.mark.parametrize(
    ("claim", "value", "reason"),
    [
        ("size(V) = 1", pandas.DataFrame({"p": [True, True]}), "nowhere in place of a set system"),
        ("vc(V) = 1", pandas.DataFrame({"p": [1, 1]}).reset_index(), "a set system should stand here"),
        ("V = [1]", pandas.DataFrame({"p": [1], "q": [sympy.oo]}), "not an exact rational"),
    ],
)
def test_a_frame_is_not_guessed_at(claim, value, reason):
    with pytest.raises(sp.InputError, match=reason):
        sp.check(claim, V=value)


@pytest.mark.parametrize(
    ("claim", "value", "note"),
    [
        (
            "V = [3]",
            pandas.DataFrame({"name": ["u"], "p": [3], "ok": [True]}),
            "V: left out column name, which is text; left out column ok, which is text",
        ),
        (
            "vc(V) = 1",
            pandas.DataFrame({"name": ["u", "v"], "p": [0, 1]}),
            "V as a system: left out column name, as naming the sets",
        ),
        ("vc(open_neighborhoods(V)) = 0", networkx.Graph([(1, 1)]), "V: dropped 1 loop"),
    ],
)
def test_what_is_left_out_is_in_the_readings(claim, value, note):
    result = sp.assert_proved(claim, V=value)
    assert result.readings == sp.verify(result.certificate).readings == [note]


def test_a_float_keeps_its_digits_in_sympy():
    exact = {"f": x * 1234567890123457.0, "g": x + sympy.Float(2**53 - 1), "a": sympy.Float(1 + 2**-52)}
    text = "f(1) = 1234567890123457 and g(1) = 2^53 and a = 1.0000000000000002 and b = 1e-400"
    sp.assert_proved(text, **exact, b=sympy.Float("1e-400", 15))


def test_an_unevaluated_divisor_is_not_rounded():
    sp.assert_proved("f = 100", f=sympy.Pow(0.1, -2, evaluate=False))


def test_a_long_coefficient_is_written_out():
    sp.assert_proved("f(1) = 10^5000 + 1/3^10000", f=x * 10**5000 + sympy.Rational(1, 3**10000))


def test_a_free_symbol_keeps_its_name_beside_a_bound_namesake():
    index = sympy.Dummy("n")
    sp.assert_proved("forall n in 1..3, n_ in 1..3: f = n*(n + 1)/2", f=sympy.Sum(index, (index, 1, n)))


def test_a_claim_may_have_the_name_of_an_expression():
    sp.assert_proved("claim bound: forall n in 1..3: n < bound", bound=n + 1)


def test_a_symbol_is_only_a_name():
    odd, e = sympy.symbols(["in", "e"])
    hostile = sympy.Symbol('1) = 0 #"\n')
    f = sympy.Lambda((odd, e, hostile), odd + e * sympy.E + hostile)
    sp.assert_proved("f(1, 2, 3) = 4 + 2*e and root^2 = 2", f=f, root=sympy.sqrt(2))


@pytest.mark.parametrize(
    ("family", "dimension"),
    [
        (a * x + b * y + c >= 0, 3),
        ((a <= x) & (x <= b), 2),
        (sympy.Lambda((n, d), (n - a) ** 2 + (d - b) ** 2 <= r), 3),
        (a * x + b >= 0, 2),
        (sympy.Symbol("a", positive=True) * x + b >= 0, 1),
    ],
)
def test_an_inequality_is_a_family(family, dimension):
    sp.assert_proved(f"vc(F) = {dimension}", F=family)


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (a * n >= b, "name the point's coordinates"),
        ((sympy.Symbol("x1") <= x) & (x <= sympy.Symbol("x2")), "either x, y, z or x1"),
        (sympy.Symbol("x_{1}") + y >= a, "either x, y, z or x1"),
        (x >= sympy.Symbol("x", real=True), "two different symbols have the name x"),
        (sympy.Symbol("n'") - sympy.Symbol("n_"), "two different symbols have the name n_"),
        (x >= sympy.IndexedBase("a")[1], "use plain symbols"),
        (sympy.Lambda(n, n + a), "free symbol a"),
        (x >= sympy.Symbol("a", prime=True), "no constraint can state"),
        (x >= sympy.Symbol("a", rational=True), "no constraint can state"),
        (sympy.Eq(x, sympy.Symbol("a", imaginary=True)), "no constraint can state"),
        (sympy.gamma(n), "nothing for this gamma"),
        (sympy.I, "nothing for this ImaginaryUnit"),
        (sympy.Piecewise((1, n > 0)), "a case for True"),
    ],
)
def test_refused(value, reason):
    with pytest.raises(sp.InputError, match=f"keyword `f`: .*{reason}"):
        sp.check("f = f", f=value)


def test_an_unused_expression_is_an_error():
    with pytest.raises(sp.InputError, match="does not use it"):
        sp.check("1 = 1", f=n + 1)
