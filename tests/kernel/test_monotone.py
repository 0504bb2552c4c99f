"""The lemma `monotone`: what it proves, what it must reject, and that it holds at sampled values."""

import json
import random

import mpmath
import pytest

import shatterproof as sp
from forging import forged, genuine, linear, rejection
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import terms_of, variable
from shatterproof.kernel.core.logic.circuit import replace_atoms
from shatterproof.kernel.core.rules.arguments import Argument, BySigns
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.theories.monotone import Monotone, monotonicity

XY = "forall x in reals, y in reals where "
XYW = "forall x in reals, y in reals, w in reals where "
"""With two variables, `calculus` proves most of these claims first."""
POWERS, LOGARITHMS = XY + "x^7 < y^7: x < y", XYW + "0 < x < w < y: ln(x) < ln(y)"


def lemmas(certificate):
    return [lemma for step in certificate["steps"] for lemma in step["argument"]["lemmas"] if "monotone" in lemma]


@pytest.mark.parametrize(
    "claim",
    [
        POWERS,
        LOGARITHMS,
        XYW + "x < w < y: exp(x) < exp(y)",
        XYW + "x > 0 and ln(x) > w > y: x > exp(y)",
        XY + "0 < y < 1: (1/(1 + exp(-x)) >= y) iff (x >= ln(y) - ln(1 - y))",
    ],
)
def test_the_search_adds_it(claim):
    assert any("monotone" in json.dumps(step) for step in genuine(claim)["steps"])


@pytest.mark.parametrize(
    "claim", [XY + "x <= y: exp(x) < exp(y)", XY + "x < y: x^6 < y^6", XY + "x < y: exp(x^2) < exp(y^2)"]
)
def test_near_misses_are_refuted(claim):
    assert sp.check(claim).verdict == "refuted"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"exponent": 6}, "not odd and positive"),
        ({"exponent": 0}, "not odd and positive"),
        ({"exponent": -1}, "not odd and positive"),
        ({"function": "sin", "exponent": 1}, "not known to be monotone"),
        ({"function": "exp", "exponent": 2}, "not known to be monotone"),
    ],
)
def test_other_functions_are_rejected(change, reason):
    certificate = genuine(POWERS)
    lemmas(certificate)[0].update(change)
    assert reason in rejection(certificate)


@pytest.mark.parametrize(
    ("argument", "reason"), [(linear(0), "has no value"), (linear(-1), "has no value"), (linear(z=1), "not declared")]
)
def test_other_arguments_are_rejected(argument, reason):
    step = BySigns(Binders(LOGARITHMS, 3), Argument((Monotone((linear(x=1), argument), "ln"),)))
    assert reason in rejection(forged(LOGARITHMS, step))


def test_it_says_nothing_where_a_logarithm_has_no_value():
    weakened = json.dumps(genuine(LOGARITHMS)).replace("0 < x < w", "0 <= x < w")
    assert rejection(json.loads(weakened))


def test_it_holds_whatever_stands_for_an_undefined_term():
    rng, (x, y) = random.Random(0), (variable(name).term for name in "xy")
    shapes = [x, y, -x, x * y, x - y, x * x, reals.ln(x), reals.ln(x + y), reals.inverse(y), reals.root(x, 2)]
    shapes += [reals.exp(x), reals.larger(x, y), reals.ln(y) * 2 + 1, x * reals.inverse(x + y), 1, 2]
    functions = {
        "exp": mpmath.exp,
        "ln": lambda u: mpmath.log(u) if u > 0 else None,
        "inverse": lambda u: 1 / u if u else None,
        "root": lambda u, k: mpmath.root(u, int(k)) if u >= 0 else None,
        "max": max,
    }

    def value(term, values):
        for symbol in (symbol for monomial in terms_of(term) for symbol in monomial if symbol not in values):
            own = functions[symbol.function](*(value(arg, values) for arg in symbol.args))
            values[symbol] = mpmath.mpf(rng.randint(-3, 3)) if own is None else own
        terms = terms_of(term).items()
        exact = sum(mpmath.fprod(map(values.get, m)) * int(c.numerator) / int(c.denominator) for m, c in terms)
        return mpmath.chop(mpmath.mpf(exact), 1e-30)

    with mpmath.workdps(60):
        for _ in range(400):
            u, v, function = *rng.sample(shapes, 2), rng.choice([("exp", 1), ("ln", 1), ("power", 3)])
            formula = monotonicity(u, v, *function)
            for _ in range(5):
                values = {name: mpmath.mpf(rng.randint(-4, 4)) / 2 for name in "xy"}
                truth = replace_atoms(formula, lambda atom, values=values: bool(value(atom.meaning, values) > 0))
                assert truth is True, (u, v, function, values)
