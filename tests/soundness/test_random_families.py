"""No certified upper bound for a random family lies below what plain sampling finds."""

import operator as op
from fractions import Fraction
from itertools import product

import shatterproof as sp
from claim_forms import RELATIONS
from effort import cases

VALUES = [Fraction(n, 2) for n in (-6, -3, -2, -1, 0, 1, 2, 3, 4, 7)]
OF_POINT = {"1": lambda x, y: 1, "x": lambda x, y: x, "x^2": lambda x, y: x * x, "abs(x)": lambda x, y: abs(x)}
IN_THE_PLANE = {"y": lambda x, y: y, "x*y": op.mul, "(x^2 + y^2)": lambda x, y: x * x + y * y}
OF_PARAMETERS = {
    **{"1": lambda a, b, k: 1, "a": lambda a, b, k: a, "b": lambda a, b, k: b, "(-a)": lambda a, b, k: -a},
    **{"a^2": lambda a, b, k: a * a, "a*b": lambda a, b, k: a * b, "k": lambda a, b, k: k},
}
DOMAINS = {"true": lambda x: True, "x > 0": lambda x: x > 0, "x^2 = 1": lambda x: x * x == 1, "x = 0": op.not_}
CONSTRAINTS = {"true": lambda a, b: True, "a <= b": op.le, "a*b = 1": lambda a, b: a * b == 1}
CONNECTIVES = {"and": op.and_, "or": op.or_, "iff": op.eq}
COMBINATORS = {
    "F": lambda traces, full: traces,
    "complements(F)": lambda traces, full: {full - t for t in traces},
    "signed(F)": lambda traces, full: traces | {full - t for t in traces},
    "unions(F, 2)": lambda traces, full: {s | t for s in traces for t in traces},
    "intersections(F, 2)": lambda traces, full: {s & t for s in traces for t in traces},
}


def inequality(random, features):
    terms = [(random.choice(list(OF_PARAMETERS)), random.choice(list(features))) for _ in range(random.choice([2, 3]))]
    symbol = random.choice([*RELATIONS, ">=", "<"])

    def holds(point, parameters):
        return RELATIONS[symbol](sum(OF_PARAMETERS[p](*parameters) * features[f](*point) for p, f in terms), 0)

    return " + ".join(map("*".join, terms)) + f" {symbol} 0", holds


def family(random):
    """Its text, some of its points, some of its traces on them as masks, and whether it lives in the plane."""
    planar = random.random() < 0.4
    (first, one), (second, two) = (inequality(random, OF_POINT | (IN_THE_PLANE if planar else {})) for _ in "ab")
    connective = random.choice([None, None, None, *CONNECTIVES])
    domain, constraint = (random.choice(["true"] * 4 + list(table)) for table in (DOMAINS, CONSTRAINTS))
    membership = f"{first} {connective} {second}" if connective else first
    choices = [-1, 1] if "k" in membership else [1]
    parameters = f"a, b, k in {set(choices)} where {constraint}"
    text = f"family F = {{ {'(x, y)' if planar else 'x'} where {domain} : {membership} }} for {parameters}"
    members = [t for t in product(VALUES, VALUES, choices) if CONSTRAINTS[constraint](*t[:2])]

    def holds(*args):
        return CONNECTIVES[connective](one(*args), two(*args)) if connective else one(*args)

    places = [p for p in product(VALUES, VALUES if planar else [0]) if DOMAINS[domain](p[0])]
    places = random.sample(places, min(len(places), 8))
    return text, places, {sum(holds(p, t) << i for i, p in enumerate(places)) for t in members}, planar


def compare(random):
    text, places, traces, planar = family(random)
    name, full = random.choice(["F"] * 5 + list(COMBINATORS)), 2 ** len(places) - 1
    traces = COMBINATORS[name](traces, full)
    counts = [(kept.bit_count(), len({t & kept for t in traces})) for kept in range(full + 1)]
    n = random.choice([1, 2, 3, 4])
    points = ", ".join(f"({x}, {y})" if planar else str(x) for x, y in places[:5])
    sampled = {
        f"vc({name})": max(size for size, count in counts if count == 2**size),
        f"growth({name}, {n})": max(count for size, count in counts if size <= n),
        f"size(trace({name}, [{points}]))": len({t & 31 for t in traces}),
    }
    term = random.choice(list(sampled))
    result = sp.evaluate(f"{text}\n{term}", timeout=0.5, theorems=random.random() < 0.6)
    assert result.verdict != "rejected", f"{text}\n{term}"
    assert result.upper is None or result.upper >= sampled[term], f"{text}\n{term}"
    outcome = "tight" if result.upper == sampled[term] else "loose" if result.verdict == "proved" else "unknown"
    return outcome, f"{text}\n{term}"


def test_upper_bounds():
    assert "tight" in [compare(random)[0] for random in cases(15)]
