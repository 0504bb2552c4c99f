"""Random claims about real numbers and integers never get a verdict that z3 contradicts."""

import operator as op
from functools import reduce

import pytest
import z3

import shatterproof as sp
from claim_forms import RELATIONS
from effort import cases

DOMAINS = {  # the sort of the variable, and its bounds
    "reals": (z3.Real, None, None),
    "reals(0, 1)": (z3.Real, 0, 1),
    "reals(-2, 3)": (z3.Real, -2, 3),
    "reals(1, inf)": (z3.Real, 1, None),
    "0..inf": (z3.Int, 0, None),
    "-3..inf": (z3.Int, -3, None),
    "-inf..2": (z3.Int, None, 2),
    "-2..2": (z3.Int, -2, 2),
    "1..5000": (z3.Int, 1, 5000),
}
LINEAR = {
    "({} + {})": op.add,
    "({} - {})": op.sub,
    "(2*{} - {}/3)": lambda a, b: 2 * a - b / 3,
    "max({}, {})": lambda a, b: z3.If(a > b, a, b),
    "min({}, {})": lambda a, b: z3.If(a < b, a, b),
    "abs({} - {})": lambda a, b: z3.If(a > b, a - b, b - a),
}
FORMS = {
    "linear": LINEAR,
    "rounding": LINEAR
    | {
        "floor({} + {}/2)": lambda a, b: z3.ToReal(z3.ToInt(a + b / 2)),
        "({} mod 3 - {})": lambda a, b: a - 3 * z3.ToReal(z3.ToInt(a / 3)) - b,
    },
    "polynomial": LINEAR
    | {
        "({} * {})": op.mul,
        "({}^2 + {})": lambda a, b: a * a + b,
        "({}^3 - {})": lambda a, b: a * a * a - b,
        "({} / ({}^2 + 1))": lambda a, b: a / (b * b + 1),
    },
}
CONNECTIVES = {"and": z3.And, "or": z3.Or, "implies": z3.Implies, "iff": op.eq}


def term(random, forms, variables, depth):
    if depth <= 0 or random.random() < 0.3:
        constant = random.choice(["0", "1", "2", "-1", "1/2", "7"])
        return random.choice([*variables.items()] * 3 + [(f"({constant})", z3.RealVal(constant))] * len(variables))
    template, function = random.choice(list(forms.items()))
    texts, values = zip(*(term(random, forms, variables, depth - 1) for _ in "ab"), strict=True)
    return template.format(*texts), function(*values)


def comparison(random, forms, variables):
    (a, left), (b, right), (c, other) = (term(random, forms, variables, depth) for depth in (2, 1, 1))
    symbol, relation = random.choice(list(RELATIONS.items()))
    if forms is not FORMS["polynomial"] or random.random() < 0.7:
        return f"{a} {symbol} {b}", relation(left, right)
    if random.random() < 0.5:
        return f"({c} != 0 and {a} / {c} {symbol} {b})", z3.And(other != 0, relation(left / other, right))
    rooted = z3.If(right < 0, relation(z3.RealVal(1), 0), relation(other, right * right))
    return f"({c} < 0 or sqrt({c}) {symbol} {b})", z3.Or(other < 0, rooted)


def formula(random, forms, variables, depth):
    pick = random.random()
    if not variables or (depth > 0 and pick < 0.35 and len(variables) < 3):
        # Names that the kernel also uses for its own variables.
        name, domain = random.choice(["x1", "t1", "n", "t"]), random.choice(list(DOMAINS))
        sort, low, high = DOMAINS[domain]
        bound = sort(f"{name}_{depth}")
        ends = [True, *([] if low is None else [bound >= low]), *([] if high is None else [bound <= high])]
        inner = variables | {name: z3.ToReal(bound) if bound.is_int() else bound}
        text, body = formula(random, forms, inner, depth - 1)
        if random.random() < 0.5:
            return f"(forall {name} in {domain}: {text})", z3.ForAll(bound, z3.Implies(reduce(z3.And, ends), body))
        return f"(exists {name} in {domain}: {text})", z3.Exists(bound, z3.And(*ends, body))
    if depth <= 0 or pick > 0.7:
        return comparison(random, forms, variables)
    name, connective = random.choice(list(CONNECTIVES.items()))
    (a, left), (b, right) = (formula(random, forms, variables, depth - 1) for _ in "ab")
    return f"({a} {name} {b})", connective(left, right)


def compare(kind, random):
    text, meaning = formula(random, FORMS[kind], {}, 3)
    verdict = sp.check(text, timeout=0.25).verdict
    if verdict == "unknown":
        return verdict, text
    opposite = sp.check(f"not {text}", timeout=0.25).verdict
    assert {verdict, opposite} <= {"proved", "refuted", "unknown"} and opposite != verdict, text
    solver = z3.Solver()
    solver.set(timeout=300)
    solver.add(z3.Not(meaning) if verdict == "proved" else meaning)
    answer = solver.check()
    assert answer != z3.sat, text
    return "agreed" if answer == z3.unsat else "z3 gave up", text


@pytest.mark.parametrize("kind", FORMS)
def test_verdicts(kind):
    assert "agreed" in [compare(kind, random)[0] for random in cases(25)]
