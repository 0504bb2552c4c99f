"""Genuine certificates of every rule, lemma and inference, pointed at false claims; and random edits to them."""

import copy
import re
from functools import cache, partial
from unittest.mock import patch

import shatterproof as sp
from forging import forged, genuine, with_estimates
from shatterproof.kernel.core.rules.step import Binders, Earlier
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.analysis.inequalities import Calculus, SignProof
from shatterproof.kernel.theories.cited import Cite
from shatterproof.kernel.theories.reuse.rules import Lend
from shatterproof.run.supervisor import in_this_process
from shatterproof.search import solving
from shatterproof.search.sat import cubes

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
    ("family F = { (x, y) : y = a*x + b } for a, b\nvc(unions(F, 2)) <= 5", "<= 5", "<= 4"),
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
    ("forall x in reals, y in reals where x^3 = y^3: floor(x) = floor(y)", "x^3 = y^3", "x^2 = y^2"),
    ("forall x in reals, y in reals where x <= y: floor(x) <= floor(y)", "floor(x)", "ceil(x)"),
    ("forall P in configs(2, 2): shatters(halfplanes, P)", "+ c >= 0", "+ 0 >= 0"),
    ("forall S in systems(5) where vc(S) <= 1: size(S) <= 6", "<= 6", "<= 5"),
    ("forall P in configs(3, 2): radius([P[1], P[2]], 1) <= radius(P, 1)", "<=", "<"),
    ("forall S in finite_systems, m in 0..inf, n in m..inf: growth(S, m) <= growth(S, n)", "n in m..", "n in 0.."),
    ("forall n in 1..inf, k in 1..n: B(n, k) >= sauer(n, k - 1)", "k - 1)", "k - 0)"),
    ("forall n in 1..inf: sum(i in 1..n: 1/i) <= n", "<= n", "< n"),
    ("forall n in 1..inf: sum(i in 1..n: 1/i) = sum(i in 1..n: 1/(n + 1 - i))", "n + 1 - i", "n + 2 - i"),
    ("forall x in reals(1, inf): x*sin(1/x) < 1", "< 1", "< 0.999"),
    ("forall p in reals(0, 1), h in reals: -h*p + ln(1 - p + p*exp(h)) <= h^2/8", "h^2/8", "h^2/9"),
    ("forall x in reals, y in reals where x != y: exp(x) > exp(y)*(1 + x - y)", "x != y", "x >= y"),
    ("max(x in reals(0, 3): 1/(x^2 - x + 1)) >= 1", "x^2 - x + 1", "x^2 - x + 0"),
    ("forall n in 2..3, m in n..inf: 2^m >= n*m - 1", "m - 1", "m - 0"),
    ("forall d in 1..inf: vc(balls(d)) >= d + 1", "d + 1", "d + 2"),
    (
        "family F(d) = { x[d] : exists i in 1..d: x[i] > w[i] } for w[d]\nforall d in 1..inf: vc(F(d)) <= d",
        "<= d",
        "< d",
    ),
    ("family F = { x : x <= b } for b\nvc(F) <= 1", "x <= b", "(x - b)^2 <= 1"),
    ("family F = { x : s*x >= a } for s in {-1, 1}, a\nsize(trace(F, [1, 2, 3])) = 6", "[1, 2, 3]", "[1, 2, 2]"),
    ("vc(complements(rectangles)) <= 4", "<= 4", "<= 3"),
    ("vc(complements(triangles)) <= 7", "<= 7", "<= 6"),
    ("sample_error([10, 20, 30], intervals, 1..40) <= 1/2", "[10, 20, 30]", "[10, 20, 25]"),
]
CITING = [
    ("forall S in systems: vc(dual(S)) < 2^(vc(S) + 1)", "+ 1", "+ 0"),
    ("growth(either(intervals, rays), 30) <= 497", "either(", "unions("),
    ("forall n in 1..inf: growth(halfplanes, n) <= n^2 - n + 2", "+ 2", "+ 1"),
    ("forall n in 1..inf: growth(intervals, n) <= sauer(n, 2)", "(n, 2)", "(n, 1)"),
]


def lending(earlier):
    return lambda: Lend(Earlier(decode(genuine(earlier))))


def in_cubes(claim):
    with (
        in_this_process(),
        patch.multiple(cubes, EASY_CONFLICTS=1, FIRST_LEVELS=2),
        patch.object(solving, "FIRST_CONFLICTS", 1),
    ):
        return decode(sp.check(claim).certificate).steps[-1]


def isolating(claim):
    logarithm = SignProof("isolate", ("ln(1*x)",), premises=(None, SignProof("estimate")))
    return Calculus(Binders(claim, 1), ((1, None), (0, logarithm)))


CUBED, ISOLATED = (
    "forall S in systems(3): size(S) <= count(A in subsets(1..3): shatters(S, A))",
    "forall x in reals where x > 1: x*ln(x) > x - 1",
)
WRITTEN = {  # each with its one step, for which the search has no need here
    (PLANE + "vc(F) < 4", "+ c >= 0", "+ c >= x^2 * a^2 * b"): lambda: Cite("Dudley", "vc(F)"),
    (PLANE + "shatter_dim(F) <= 3", "<= 3", "<= 1"): lambda: Cite("Warren", "vc(F)"),
    (PLANE + "vc(F) < 5", "+ c >= 0", "+ c >= 0 or sin(c*x) > 0"): lambda: Cite("Appel-Haken", "vc(F)"),
    ("family F = { x : x >= a } for a\nvc(F) < 2", "x >= a", "(x - a)^2 <= 1"): lending("vc(rays) <= 1"),
    ("family F = { x : x >= b } for b\nvc(F) < 2", "x >= b", "(x - b)^2 <= 1"): lending("vc(rays) <= 1"),
    (CUBED, "<= count", "< count"): partial(in_cubes, CUBED),
    (ISOLATED, "x > 1", "x > 0"): partial(isolating, ISOLATED),
}
PAIRS = [*OUTRIGHT, *CITING, *WRITTEN]
ALIKE = [
    *("< <= = != >= >", "+ - *", "* /", "and or", "forall exists", "min max", "floor ceil", "exp ln sqrt sin"),
    *("unions intersections either", "complements dual", "sum prod", "vc shatter_dim", "x y", "a b", "m n"),
]
SWAPS = {word: [other for other in group.split() if other != word] for group in ALIKE for word in group.split()}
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


def replaced(value, old, new):
    """In every text: the claim, the definitions and the steps."""
    if isinstance(value, dict):
        return {key: replaced(part, old, new) for key, part in value.items()}
    if isinstance(value, list):
        return [replaced(part, old, new) for part in value]
    return value.replace(old, new) if isinstance(value, str) else value


def mutated(random, certificate):
    """With one number, operator or word of the claim or a definition changed, and likewise where a step quotes it."""
    text = random.choice([certificate["claim"], *random.choices(certificate["definitions"] or [certificate["claim"]])])
    token = random.choice(
        [token for token in re.finditer(r"\w+|[<>!]=|.", text) if token[0] in SWAPS or token[0].isdigit()]
    )
    new = random.choice(SWAPS.get(token[0]) or [str(int(token[0]) + step) for step in (-1, 1)])
    before, after = text[: token.start()][-4:], text[token.end() :][:4]
    return replaced(certificate, before + token[0] + after, before + new + after)


def pointed(pair):
    """The certificate, with the part replaced wherever it occurs."""
    certificate, (_, old, new) = original(pair), pair
    edited = replaced(certificate, old, new)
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
