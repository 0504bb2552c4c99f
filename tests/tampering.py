"""Genuine certificates of every rule, pointed at false claims, and random edits to their steps and tables."""

import copy
import json
import re
from functools import cache

from forging import forged, genuine, with_estimates
from shatterproof.kernel.core.rules.step import Earlier
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.cited import Cite
from shatterproof.kernel.theories.reuse.rules import Lend

TRIANGLE, PLANE = "[(0, 0), (4, 0), (0, 3), (1, 1)]", "family F = { (x, y) : a*x + b*y + c >= 0 } for a, b, c\n"
OUTRIGHT = [  # a true claim; a part of its text; and what, put for that part, makes it false
    ("exists x in reals(0, 3): x^2 = 4", "(0, 3)", "(0, 1)"),
    ("exists A in subsets(1..20): size(A) = 20", "= 20", "= 21"),
    ("max(x in reals(0, 2): x * (2 - x)) = 1", "x * (2 - x)", "x * (3 - x)"),
    ("least(n in 1..inf: 2^n > n^3 + 5) = 10", "n^3", "n^4"),
    ("forall n in 5..inf: 2^n > n^2", "5..", "4.."),
    ("forall n in 0..inf: n^3 mod 6 = n mod 6", "n^3", "n^2"),
    ("forall x in reals(1, 9): ln(x) <= x - 1", "<=", "<"),
    ("forall n in 1..3000: sum(i in 1..3: n mod i) <= 3", "<= 3", "<= 2"),
    ("forall x in reals, y in reals: x^2 + y^2 >= 2*x*y", ">=", ">"),
    ("forall x in reals, y in reals, z in reals where x < y and y <= z: x < z", "x < y", "x <= y"),
    ("forall x in reals: exists y in reals: y > x and y < x + 1", "x + 1", "x + 0"),
    ("forall S in systems(3) where size(S) > 4: vc(S) >= 2", "> 4", "> 3"),
    ("forall S in systems(4): size(S) <= sauer(4, vc(S))", "<= sauer", "< sauer"),
    ("forall S in systems(4) where vc(S) <= 1: size(S) <= 5", "<= 5", "<= 4"),
    ("forall S in systems(4) where (forall A in S: size(A) = 2): size(S) <= 6", "size(A) = 2", "size(A) >= 2"),
    ("outliers([0, 1, 10, 11, 20, 21, 30], 2, 1) >= 3", "30]", "21]"),
    ("family F = { x : sqrt((x - a)^2) <= r } for a, r\nvc(F) <= 2", "(x - a)^2", "(x^2 - a)^2 * (x - r)^2"),
    ("forall S in systems where vc(S) <= 1: vc(dual(S)) < 4", "< 4", "< 3"),
    ("B(4, 3) <= 11", "<= 11", "<= 10"),
    ("B(4, 3) >= 11", ">= 11", ">= 12"),
    ("forall P in configs(3, 1): radon(P) or P[1] = P[2]", "radon(P) or", "radon(P) and"),
    ("forall P in configs(3, 1): radon(P)", "(3, 1)", "(3, 2)"),
    ("hulls_meet([(0, 0), (2, 2)], [(0, 2), (2, 0)])", "(2, 2)", "(-2, -2)"),
    ("not realizes(intervals, [1, 3], [2])", "[2])", "[4])"),
    ("vc(intervals) <= 2", "a <= x <= b", "a <= x^2 + x*a*b <= b or x = a^3"),
    ("vc(rays) <= 1", "x >= a", "(x - a)^2 <= 1"),
    ("family F = { x : x >= a or x < b } for a, b where a <= b\nvc(F) <= 0", "a <= b", "a >= b"),
    (PLANE + "growth(F, 4) <= 14", "<= 14", "<= 13"),
    ("growth(intervals, 3) <= 7", "<= 7", "<= 6"),
    (PLANE + "vc(F) <= 3", "+ c >= 0", "+ c >= x^2 * a^2 * b"),
    (PLANE + "vc(F) >= 3", "+ c >= 0", "+ 0 >= 0"),
    (PLANE + f"size(trace(F, {TRIANGLE})) = 14", "= 14", "= 13"),
    (PLANE + "size(trace(F, [(0, 0), (1, 1), (2, 2)])) = 6", "(1, 1)", "(1, 0)"),
    (PLANE + "shatter_dim(F) >= 2", "b*y", "0*y + 0*b"),
    ("vc(halfspaces(9)) >= 10", "+ c >= 0", "+ 0 >= 0"),
    ("vc(convex_sets) = inf", "intersections(halfplanes, inf)", "intersections(halfplanes, 1)"),
    ("vc(system(1..200, set(i in 1..199: {i, i + 1}))) <= 2", "<= 2", "<= 1"),
    ("vc(system(1..200, set(i in 1..199: {i, i + 1}))) >= 2", "{i, i + 1}", "{i}"),
    ("forall A in subsets(1..12): A = {} or A[1] <= 12", "<= 12", "<= 11"),
    (f"radius({TRIANGLE}, 1) >= 5/2", "(0, 3)", "(0, 2)"),
    ("outliers(list(i in 0..599: (i mod 3 * 50 + i mod 7, i mod 29)), 2, 15) >= 200", ">= 200", ">= 201"),
    (f"clusterable({TRIANGLE}, 2, 3/2)", "3/2", "1"),
    (f"outliers({TRIANGLE}, 2, 1) >= 1", "2, 1)", "2, 3/2)"),
    ("family F = { x : x / a >= 1 } for a where a > 0\nvc(F) >= 1", "x / a >= 1", "x^2 / a >= -1"),
    ("growth(intervals, 4) <= 11", "a <= x <= b", "a <= x^2 + x*a*b <= b or x = a^3"),
    ("vc(polynomials(9)) <= 10", "<= 10", "<= 9"),
    ("vc(polynomials(11)) >= 12", "(11)", "(10)"),
    ("vc(rotated_squares) < 1000", "< 1000", "< 5"),
    ("family F = { (x, y) : x >= a and y >= b } for a, b\nvc(F) <= 2", "y >= b", "(y - b)^2 <= 1"),
    ("vc(stumps(4)) <= 4", "stumps(4)", "stumps(10)"),
    (
        "family F = { (x, y) : a <= x <= a + s and b <= y <= b + s } for a, b, s\nvc(F) <= 3",
        "b + s",
        "b + s^2 + a*s",
    ),
    ("vc(disks) <= 3", "(y - b)^2", "a*(y - b)^2 + b*x*y"),
    ("vc(complements(intervals)) >= 2", "a <= x <= b", "a + b <= x"),
    ("shatter_dim(rectangles) >= 4", ">= 4", ">= 5"),
    ("forall x in reals, y in reals where x < y: exp(x) < exp(y)", "x < y", "x <= y"),
    ("forall x in reals, y in reals where x*y > 0: ln(x*y) <= x*y - 1", "<= x*y - 1", "< x*y - 1"),
    ("family F = { (x, y) : y = a*x + b } for a, b\nvc(unions(F, 2)) <= 5", "y = a*x", "y <= a*x"),
    ("forall x in reals, y in reals where y > 0: x*y <= exp(x) + y*ln(y) - y", "<=", "<"),
    ("forall n in 0..inf: sum(i in 0..n: 2^i) = 2^(n + 1) - 1", "- 1", "- 0"),
    ("forall S in systems: vc(complements(S)) = vc(S)", "complements(S)", "dual(S)"),
    ("forall d in 1..inf: vc(linear(d)) <= d", "<= d", "< d"),
    ("forall d in 1..inf: vc(linear(d)) >= d", ">= d", ">= d + 1"),
    ("forall d in 1..inf: vc(boxes(d)) <= 2*d", "<= 2*d", "< 2*d"),
    ("forall d in 1..inf, m in 0..inf: growth(linear(d), m) <= sauer(m, d)", "(m, d)", "(m, d - 1)"),
    ("forall d in 1..inf, P in configs(d + 2, d): radon(P)", "d + 2", "d + 1"),
    ("forall k in 1..inf: vc(polygons(k)) <= 2*k + 1", "2*k + 1", "2*k"),
    ("family F = { x : x = a } for a\nforall k in 1..inf: vc(unions(F, k)) <= k", "x = a", "(x - a)^2 = 1"),
    ("forall k in 1..inf: vc(unions(intervals, k)) >= 2*k", "a <= x <= b", "a + b <= x"),
    ("forall k in 1..inf: vc(unions(disks, k)) >= 3*k", "<= r2", "<= -r2^2"),
    ("forall k in 1..inf: vc(intersections(intervals, k)) >= 2", ">= 2", ">= 3"),
    ("forall k in 1..inf: vc(polynomials(k)) >= k + 1", "k + 1", "k + 2"),
    ("is_net([10, 20, 30], intervals, 1..40, 11/40)", "[10, 20, 30]", "[10, 20, 29]"),
    ("exists x in reals: x*exp(x) = 5", "= 5", "= -5"),
    ("forall x in reals: exists n in 0..inf: n > x", "n > x", "n < x"),
    ("family F = { (x, y) : a <= x <= b or c <= y <= d } for a, b, c, d\nvc(F) < 7", "< 7", "< 4"),
    ("family F = { (x, y) : a <= x + t*y <= b and c <= y - t*x <= d } for t, a, b, c, d\nvc(F) < 8", "< 8", "< 7"),
    ("not shatters(sine, [1, 2, 3, 4])", "[1, 2, 3, 4]", "[1, 2, 4, 8]"),
    ("vc(sine) = inf", "sin(w*x)", "sin(w + x)"),
]
CITING = [
    ("forall S in systems: vc(dual(S)) < 2^(vc(S) + 1)", "+ 1", "+ 0"),
    ("growth(either(intervals, rays), 30) <= 497", "either(", "unions("),
    ("forall n in 1..inf: growth(halfplanes, n) <= n^2 - n + 2", "+ 2", "+ 1"),
    ("forall n in 1..inf: growth(intervals, n) <= sauer(n, 2)", "(n, 2)", "(n, 1)"),
]


def lending(earlier):
    return lambda: Lend(Earlier(decode(genuine(earlier))))


WRITTEN = {  # each with its one step, for which the search has no need here
    (PLANE + "vc(F) < 4", "+ c >= 0", "+ c >= x^2 * a^2 * b"): lambda: Cite("Dudley", "vc(F)"),
    (PLANE + "shatter_dim(F) <= 3", "<= 3", "<= 1"): lambda: Cite("Warren", "vc(F)"),
    (PLANE + "vc(F) < 5", "+ c >= 0", "+ c >= 0 or sin(c*x) > 0"): lambda: Cite("Appel-Haken", "vc(F)"),
    ("family F = { x : x >= a } for a\nvc(F) < 2", "x >= a", "(x - a)^2 <= 1"): lending("vc(rays) <= 1"),
    ("family F = { x : x >= b } for b\nvc(F) < 2", "x >= b", "(x - b)^2 <= 1"): lending("vc(rays) <= 1"),
}
PAIRS = [*OUTRIGHT, *CITING, *WRITTEN]
ODDITIES = [
    None,
    True,
    False,
    0,
    1,
    -1,
    2,
    64,
    10**9,
    10**30,
    "1e5000",
    "",
    "0",
    "-1/2",
    "inf",
    "-inf",
    "1/0",
    "true",
    [],
    {},
    [[]],
]


EDITED = "steps", "polynomials", "derivations", "estimates", "encoding", "earlier"


@cache
def _written(pair):
    *definitions, claim = pair[0].split("\n")
    return with_estimates(forged(claim, WRITTEN[pair](), definitions=definitions))


def original(pair):
    return copy.deepcopy(_written(pair)) if pair in WRITTEN else genuine(pair[0], theorems=pair in CITING)


def pointed(pair):
    """The certificate, with the part replaced wherever it occurs: in the claim, the definitions and the steps."""
    certificate, (_, old, new) = original(pair), pair
    edited = json.loads(json.dumps(certificate).replace(old, new))
    assert (edited["claim"], edited["definitions"]) != (certificate["claim"], certificate["definitions"])
    return edited


def places(value):
    """Each container, with a key into it."""
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys:
        yield value, key
        yield from places(value[key])


@cache
def spare_parts():
    """What the genuine certificates hold under each key; the items of all lists are under None."""
    parts = {}
    for container, key in places([{key: original(pair).get(key, []) for key in EDITED} for pair in PAIRS]):
        parts.setdefault(key if isinstance(key, str) else None, []).append(container[key])
    return parts


def nudged(random, value):
    if isinstance(value, int):
        return random.choice([value + 1, value - 1, -value, 0, 2 * value, str(value), bool(value)])
    if not isinstance(value, str):
        return random.choice([value, [value]])
    tokens = re.findall(r"-?\d+|\w+|.", value, re.DOTALL) or [""]
    at = random.randrange(len(tokens))
    number = re.fullmatch(r"-?\d+", tokens[at])
    tokens[at] = str(nudged(random, int(tokens[at]))) if number else random.choice(["", *tokens])
    return "".join(tokens)


def edit(random, certificate):
    """One structural change somewhere in the steps, or in what they refer to."""
    steps, parts = certificate["steps"], spare_parts()
    if not steps or random.random() < 0.05:
        steps.insert(
            random.randint(0, len(steps)), copy.deepcopy(random.choice(original(random.choice(PAIRS))["steps"]))
        )
        return
    index, table = random.randrange(len(steps)), certificate.get(random.choice(EDITED[1:]))
    everywhere = list(places(table)) if table and random.random() < 0.4 else [(steps, index), *places(steps[index])]
    container, key = random.choice(
        random.choice([everywhere, [p for p in everywhere if isinstance(p[1], str)] or everywhere])
    )
    match random.choice(["delete", "nudge", "nudge", "nudge", "odd", "borrow", "borrow", "add"]):
        case "delete":
            del container[key]
        case "nudge":
            container[key] = nudged(random, container[key])
        case "odd":
            container[key] = copy.deepcopy(random.choice(ODDITIES))
        case "borrow":
            container[key] = copy.deepcopy(random.choice(parts.get(key, parts[None])))
        case "add" if isinstance(container, list):
            container.insert(random.randint(0, len(container)), copy.deepcopy(container[key]))
        case "add":
            name = random.choice([name for name in parts if name])
            container[name] = copy.deepcopy(random.choice(parts[name]))
