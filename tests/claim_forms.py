"""The forms that random claims are made of, each with its meaning in terms of `naive`.

In a template, `<sort:level>` stands for a term of that sort which binds at least that tightly.
The sorts are: formula, number, int (always finite and small), set and list (of ints), sets (a set of sets),
vector (of the plane), points (a short list of vectors), lists (a set or a list of lists), function (on ints), functions
(a set of those), system (on ints), and space (a system on anything).
"""

import math
import operator as op
from fractions import Fraction
from functools import partial, reduce
from itertools import product

import naive
from naive import INF, floor_of, listed

LOGIC, COMPARISON, JOIN, MEET, SPAN, SUM, PRODUCT, MINUS, POWER, ATOM = 5, 6, 7, 8, 9, 10, 11, 12, 13, 14


def infix(left, symbol, right, binds, function):
    return f"<{left}:{binds + (binds == COMPARISON)}> {symbol} <{right}:{binds + 1}>", function, binds


def _combinators(name, operation):
    yield f"{name}(<system>, <system>)", partial(naive.combined, operation)
    yield f"{name}(<system>, 3)", lambda s: naive.combined(operation, s, s, s)
    if name != "symdiffs":
        yield f"{name}(<system>, inf)", partial(naive.closure, operation)


def _cut_out(holds):
    """The traces of a family on the line. Its two parameters need only lie at a point, or beyond all."""

    def traces(points):
        ends = product([*points, -INF, INF], repeat=2)
        return naive.system(points, {frozenset(x for x in points if holds(x, a, b)) for a, b in ends})

    return traces


def _on_the_square(tests):
    corners = frozenset(product((0, 1), repeat=2))
    return naive.system(corners, {frozenset(filter(test, corners)) for test in tests})


def _in_turn(*values):
    return values


APPLY = "let at(f, a) = f(a)"
"""Only a name can be applied."""
RELATIONS = {"=": op.eq, "!=": op.ne, "<": op.lt, "<=": op.le, ">": op.gt, ">=": op.ge}
_OTHERS = {"points": "vector", "lists": "list", "functions": "function"}
ITEMS = {"set": "int", "list": "int", "sets": "set", "system": "set", **_OTHERS}
"""For each sort that a binder can range over, that of its items."""
FORMS = {
    "formula": [
        *(infix(s, r, s, COMPARISON, f) for r, f in RELATIONS.items() for s in ("number", "int")),
        *(infix(s, "=", s, COMPARISON, op.eq) for s in ("set", "list", "system", "sets")),
        *(infix("number", "in", s, COMPARISON, lambda x, a: x in a) for s in ("set", "list")),
        *(infix("set", "in", s, COMPARISON, lambda x, a: x in listed(a)) for s in ("sets", "system")),
        *(infix(s, r, s, COMPARISON, RELATIONS[r]) for r in ("<", "<=", ">", ">=") for s in ("set", "sets")),
        infix("system", "⊆", "sets", COMPARISON, lambda s, a: s.sets <= a),
        infix("vector", "=", "vector", COMPARISON, op.eq),
        ("<list:7> in permutations(<set:8> & 1..4)", lambda p, a: p in naive.orders(a & {1, 2, 3, 4}), COMPARISON),
        ("<int:7> <= <number:7> < <int:7>", lambda a, b, c: a <= b < c, COMPARISON),
        ("not <formula:5>", op.not_, LOGIC),
        ("<formula:2> iff <formula:2>", op.eq, 1),
        ("shatters(<system>, <set>)", naive.shatters),
        ("shatters(<system>, <list>)", naive.shatters),
        ("realizes(<system>, <set>, <list>)", naive.realizes),
        ("is_net(<set>, <system>, <list>, 1/2)", lambda n, s, p: naive.is_net(n, s, p, Fraction(1, 2))),
        infix("int", "not in", "list", COMPARISON, lambda x, a: x not in a),
        infix("set", "⊃", "set", COMPARISON, op.gt),
        *(infix(s, "!=", s, COMPARISON, op.ne) for s in ("set", "list", "vector", "points", "function")),
        *(infix(x, "in", a, COMPARISON, lambda x, a: x in a) for a, x in _OTHERS.items()),
        ("<formula:2> iff <formula:2> iff <formula:2>", lambda a, b, c: a == b == c, 1),
        ("[(<formula:0>), true][<int>]", lambda a, i: naive.item((a, True), i)),
        ("<number:7> in reals(<number>, <number>)", lambda x, a, b: a <= x <= b and abs(x) != INF, COMPARISON),
        ("<number:7> in <int:10>..inf", lambda x, a: a <= x < INF and x == int(x), COMPARISON),
        ("<points:7> in configs(2, 2)", lambda p: len(set(p)) == len(p) == 2, COMPARISON),
        ("<system:7> in systems(2)", lambda s: s in naive.systems(2), COMPARISON),
        ("<system:7> in finite_systems", lambda _: True, COMPARISON),
        ("{<number>} in finite_sets", lambda x: abs(x) != INF and x == int(x), COMPARISON),
        ("maximum(<system>)", lambda s: len(s.sets) == naive.sauer(len(s.ground), naive.vc(s))),
        ("ample(<system>)", naive.ample),
        ("teachable(<system>, <int>)", lambda s, k: not s.sets or naive.rtd(s) <= k),
        ("general(<points>)", naive.general),
        ("hulls_meet(<points>, <points>)", naive.hulls_meet),
        ("radon(<points>)", naive.radon),
        ("clusterable(<points>, 2, <int>)", lambda p, b: naive.outliers(p, 2, b) == 0),
    ],
    "number": [
        infix("number", "+", "number", SUM, naive.add),
        infix("number", "-", "number", SUM, lambda a, b: naive.add(a, -b)),
        infix("number", "*", "number", PRODUCT, naive.multiply),
        infix("number", "/", "number", PRODUCT, naive.divide),
        infix("number", "mod", "number", PRODUCT, naive.modulo),
        ("-<number:12>", op.neg, MINUS),
        *((f"<number:14>^{k}", lambda x, k=k: naive.power(x, k), POWER) for k in (-1, 0, 2)),
        ("2^<int:12>", partial(naive.power, 2), POWER),
        ("abs(<number>)", abs),
        ("dot(<vector>, <vector>)", naive.dot),
        ("norm(<vector>)^2", lambda p: naive.dot(p, p), POWER),
        ("floor(<number>)", naive.floor),
        ("ceil(<number>)", lambda x: -naive.floor(-x)),
        ("max(<number>, <number>)", max),
        ("min(<number>, <number>)", min),
        ("max(<set>)", partial(max, default=-INF)),
        ("min(<list>)", partial(min, default=INF)),
        ("binom(<int>, <int>)", naive.binom),
        ("sauer(<int>, <int>)", naive.sauer),
        ("min_net(<system>, <set>, 1/2)", lambda s, p: naive.min_net(s, p, Fraction(1, 2))),
        ("<vector:14>[<int>]", naive.item),
        ("factorial(<int>)", naive.factorial),
        ("floor(sqrt(<int>))", floor_of(math.sqrt)),
        ("floor(log2(<int>))", floor_of(math.log2)),
        ("floor(3*ln(<int>))", floor_of(lambda n: 3 * math.log(n))),
        ("floor(exp(<int:11> mod 4) / e)", floor_of(lambda n: math.exp(n % 4 - 1))),
        ("floor(4*sin(<int>))", floor_of(lambda n: 4 * math.sin(n))),
        ("floor(2*cos(pi/3 * <int:12>))", floor_of(lambda n: 2 * math.cos(math.pi / 3 * n))),
        ("sample_error(<list>, <system>, <list>)", naive.sample_error),
        ("teaching_size(<set>, <system>)", naive.teaching_size),
        ("rademacher(<system>, [<int>, 1, 2])", lambda s, x: naive.rademacher(s, (x, 1, 2))),
        ("discrepancy(<system>, [<int>, 1, 2])", lambda s, x: naive.discrepancy(s, (x, 1, 2))),
        ("enclosing_ball(<points>)[2]", lambda p: naive.enclosing_ball(p)[1]),
        ("radius(<points>, <int:11> mod 3)^2", lambda p, k: naive.squared_radius(p, k % 3), POWER),
        ("outliers(<points>, <int:11> mod 3, <number>)", lambda p, k, b: naive.outliers(p, k % 3, b)),
    ],
    "int": [
        infix("int", "+", "int", SUM, op.add),
        infix("int", "-", "int", SUM, op.sub),
        ("<int:11> mod 3", lambda n: n % 3, PRODUCT),
        ("max(<int>, <int>)", max),
        ("sign(<number>)", naive.sign),
        *((f"size(<{s}>)", lambda a: len(listed(a))) for s in ("set", "list", "sets", "system", "space")),
        *((f"<{s}:14>[<int>]", naive.item) for s in ("set", "list")),
        *((f"vc(<{s}>)", naive.vc) for s in ("system", "space", "space")),
        ("size(ground(<space>))", lambda s: len(s.ground)),
        ("growth(<system>, <int>)", naive.growth),
        *((f"size(<{s}>)", len) for s in _OTHERS),
        *[("at(<function>, <int>)", naive.apply)] * 2,
        ("held(<set>, <list>)", naive.held),
        ("signed_sum(<set>, <set>)", lambda a, t: len(a & t) - len(a - t)),
        ("breakpoint(<space>)", lambda s: naive.vc(s) + 1),
        ("shatter_dim(<space>)", lambda _: 0),
        ("B(<int:11> mod 3, <int:11> mod 4)", lambda n, k: naive.most_sets(n % 3, k % 4)),
        ("littlestone(<system>)", naive.littlestone),
        ("teaching(<system>)", naive.teaching),
        ("rtd(<system>)", naive.rtd),
        ("natarajan(<points>)", naive.natarajan),
    ],
    "set": [
        ("{<int>, <int>}", lambda *items: frozenset(items)),
        infix("set", "|", "list", JOIN, frozenset.union),
        infix("set", "\\", "set", JOIN, op.sub),
        infix("set", "&", "set", MEET, op.and_),
        ("<int:10>..<int:10>", naive.span, SPAN),
        ("{odd in <set> : odd mod 2 = 1}", lambda a: frozenset(n for n in a if n % 2)),
        ("ground(<system>)", lambda s: s.ground),
        ("<sets:14>[<int>]", naive.item),
    ],
    "list": [
        ("[<int>]", lambda *items: items),
        ("[<int>, <int>, <int>]", lambda *items: items),
        ("permutations(<set:8> & 1..3)[<int>]", lambda a, i: naive.item(naive.orders(a & {1, 2, 3}), i)),
        ("<lists:14>[<int>]", naive.item),
        ("sample(<list>, <int:11> mod 4, <int>)", lambda p, m, seed: naive.sample(p, m % 4, seed)),
        ("coordinates((<int>, <int>))", _in_turn),
    ],
    "vector": [
        ("(<int>, <int>)", naive.point),
        infix("vector", "+", "vector", SUM, naive.shifted),
        infix("vector", "-", "vector", SUM, naive.minus),
        infix("number", "*", "vector", PRODUCT, naive.scaled),
        infix("vector", "/", "int", PRODUCT, lambda p, k: naive.scaled(naive.divide(1, k), p)),
        ("-<vector:12>", partial(naive.scaled, -1), MINUS),
        infix("vector", "*", "int", PRODUCT, lambda p, k: naive.scaled(k, p)),
        ("<points:14>[<int>]", naive.item),
        ("enclosing_ball(<points>)[1]", lambda p: naive.enclosing_ball(p)[0]),
    ],
    "points": [
        *((f"[{', '.join(['<vector>'] * k)}]", _in_turn) for k in (1, 2, 3, 4)),
        ("grid(<int:11> mod 3, 2)", lambda n: tuple(product(range(n % 3), repeat=2))),
    ],
    "lists": [
        ("permutations(<set:8> & 1..3)", lambda a: frozenset(naive.orders(a & {1, 2, 3}))),
        ("samples(<set:8> & 0..2, <int:11> mod 4)", lambda a, m: naive.samples(a & {0, 1, 2}, m % 4)),
        ("samples([<int>, <int>, 1], <int:11> mod 4)", lambda a, b, m: naive.samples((a, b, 1), m % 4)),
        ("{<list>, <list>}", lambda *items: frozenset(items)),
    ],
    "function": [
        ("function(<list>, <list>)", naive.function),
        ("function(0..2, [<int>, <int>, <int>])", lambda *values: naive.function((0, 1, 2), values)),
        ("<functions:14>[<int>]", naive.item),
    ],
    "functions": [
        ("functions(<set:8> & 0..2, <set:8> & 1..3)", lambda a, c: naive.functions(a & {0, 1, 2}, c & {1, 2, 3})),
        ("functions(1..2, [<int>, <int>])", lambda *values: naive.functions((1, 2), values)),
    ],
    "sets": [
        ("{<set>, <set>}", lambda *items: frozenset(items)),
        ("subsets(<set:8> & 1..3)", lambda a: naive.subsets(a & {1, 2, 3})),
        ("subsets(<set:8> & 1..4, <int>)", lambda a, k: naive.subsets(a & {1, 2, 3, 4}, k)),
        infix("sets", "|", "system", JOIN, lambda a, s: a | s.sets),
        infix("sets", "\\", "sets", JOIN, op.sub),
        infix("system", "&", "sets", MEET, lambda s, a: a & s.sets),
    ],
    "system": [
        ("system(1..3, <sets>)", partial(naive.system, naive.span(1, 3))),
        ("trace(<system>, <set>)", naive.trace),
        ("twins(<system>, <int>)", naive.twins),
        ("complements(<system>)", naive.complements),
        ("either(<system>, <system>)", naive.either),
        ("signed(<system>)", lambda s: naive.either(s, naive.complements(s))),
        *_combinators("unions", op.or_),
        *_combinators("intersections", op.and_),
        *_combinators("symdiffs", op.xor),
        ("sets_with(<system>, <int>)", partial(naive.side, inside=True)),
        ("sets_without(<system>, <int>)", partial(naive.side, inside=False)),
        ("trace_by_place(<system>, [<int>, <int>])", lambda s, *points: naive.by_place(s, points)),
        ("trace(rays, <set:8> & 0..3)", lambda p: _cut_out(lambda x, a, _: a <= x)(p & {0, 1, 2, 3})),
        ("trace(intervals, <set:8> & 0..3)", lambda p: _cut_out(lambda x, a, b: a <= x <= b)(p & {0, 1, 2, 3})),
    ],
    "space": [
        ("dual(<system>)", naive.dual),
        ("dual(<space>)", naive.dual),
        ("complements(<space>)", naive.complements),
    ],
}
BOUNDS = {
    "hoeffding(<int>, 3, 1/4)": lambda m: 2 * m * math.exp(-3 / 8),
    "vc_bound(<int>, 2, 1/2)": lambda m: math.sqrt(4 * math.log(8 * m)),
    "vapnik(<int>, 90, 1/2)": lambda h: math.sqrt((h * (math.log(180 / h) + 1) + math.log(8)) / 90),
    "net_size(<int>, 1/2, 1/4)": lambda d: max(32, 80 * d),
    "aic(<int>, <int>)": op.sub,
    "bic(<int>, 3, <int>)": lambda loglik, n: loglik - 1.5 * math.log(n),
}
FORMS["number"] += [(f"floor(9*{text})", floor_of(lambda *n, f=f: 9 * f(*n))) for text, f in BOUNDS.items()]
ILL_KINDED = {  # none has a value, whatever its parts are
    "formula": [
        *("(<list:7> = <set:7>)", "([<list>] = [<set>])", "(<list:7> <= <set:7>)", "(<int:7> < <set:7>)"),
        *("(<int:7> in <int:7>)", "(not <int:7>)", "((<formula:0>) < 1)", "(<vector:7> < <vector:7>)"),
        *("shatters(<set>, <set>)", "(<set:7> in permutations(1..2))", "(<int:7> in functions(1..2, 1..2))"),
        *("(<set:7> in samples(1..2, 2))", "(if <int> then true else true)"),
    ],
    "number": ["(0 * <set:12>)", "(0 * (<formula:0>))", "abs(<vector>)", "dot(<vector>, (1, 2, 3))", "norm(<set>)"],
    "int": ["size(<int>)", "vc(<sets>)", "at(<list>, 1)", "at(<int>, <int>)", "sign(<vector>)", "<set:14>[1/2]"],
    "set": ["(<set:9> & <int:9>)", "({} & <int:9>)", "(1..<set:10>)", "ground(<set>)", "{(<formula:0>)}"],
    "list": ["sample(<int>, 0, 0)", "sample(<list>, -1, 0)"],
    "vector": ["(<vector:10> + <int:11>)", "(<vector:11> * <vector:12>)", "(<int:11> / <vector:12>)"],
    "lists": ["permutations([1, <int>, 1])", "samples(<int>, 0)", "samples(<list>, 1/2)"],
    "function": ["function(<list>, <set>)", "function([1, 1], [<int>, <int>])"],
    "functions": ["functions({}, <int>)", "functions(<int>, {})"],
    "system": ["complements(<sets>)", "unions(<system>, <set>)", "system(<set>, {1})"],
}
LEAVES = {
    "formula": {"true": True, "false": False},
    "number": {"0": 0, "1": 1, "3": 3, "0.5": Fraction(1, 2), "25e-1": Fraction(5, 2), "inf": INF},
    "int": {"0": 0, "1": 1, "2": 2, "3": 3},
    "set": {str(set(items) or {}): frozenset(items) for items in ((), (1,), (2,), (1, 2), (1, 3), (1, 2, 3))},
    "list": {str(list(items)): items for items in ((), (1,), (2, 1), (1, 2), (1, 2, 1))},
    "vector": {str(p): p for p in ((0, 0), (1, 2), (3, -4))},
    "points": {str(list(p)): p for p in ((), ((1, 2),), ((0, 0), (2, 4)), ((0, 0), (2, 0), (1, 2), (0, 0)))},
    "lists": {"permutations(1..2)": frozenset(naive.orders({1, 2})), "samples(1..3, 3)": naive.samples((1, 2, 3), 3)},
    "function": {"function([2, 0, 1, 3], [1, 1, 3, 0])": naive.function((2, 0, 1, 3), (1, 1, 3, 0))},
    "functions": {"functions(0..2, 1..2)": naive.functions((0, 1, 2), (1, 2))},
    "sets": {"{}": frozenset(), "{{}, {1}}": naive.subsets(naive.span(1, 1))},
    "system": {f"powerset({n})": naive.system(naive.span(1, n), naive.subsets(naive.span(1, n))) for n in (0, 2, 3)},
}
LEAVES["system"]['family_of("{ x in 1..3 : x > t } for t in 1..2")'] = naive.system(
    naive.span(1, 3), [naive.span(2, 3), naive.span(3, 3)]
)
LEAVES["space"] = LEAVES["system"] | {
    "parities(2)": _on_the_square(lambda x, w=w: naive.dot(w, x) % 2 for w in product((0, 1), repeat=2)),
    "conjunctions(2)": _on_the_square(
        lambda x, a=a, b=b: x[0] in a and x[1] in b for a, b in product(naive.subsets(naive.span(0, 1)), repeat=2)
    ),
}
WIDER = {"number": "int", "space": "system"}
CONNECTIVES = {"and": (4, 5, False, False), "or": (3, 4, True, True), "implies": (3, 2, False, True)}


def _best(choose, rows):
    naive.need(rows)
    return choose(rows, key=op.itemgetter(1))[0]


def _of_terms(function):
    return lambda rows: function([term for _, term in rows])


def _mean(terms):
    return naive.divide(reduce(naive.add, terms, 0), len(terms))


AGGREGATES = {  # for each sort: the name, the sort of the body, and the value from (last variable, body) pairs
    "number": [
        ("sum", "number", _of_terms(lambda terms: reduce(naive.add, terms, 0))),
        ("prod", "int", _of_terms(math.prod)),
        ("max", "number", _of_terms(partial(max, default=-INF))),
        ("min", "number", _of_terms(partial(min, default=INF))),
        ("least", "formula", lambda rows: min((x for x, holds in rows if holds), default=INF)),
        ("prob", "formula", _of_terms(_mean)),
        ("expect", "number", _of_terms(_mean)),
    ],
    "int": [
        ("count", "formula", _of_terms(sum)),
        ("argmax", "number", partial(_best, max)),
        ("argmin", "int", partial(_best, min)),
    ],
    "set": [("set", "int", _of_terms(frozenset))],
    "sets": [("set", "set", _of_terms(frozenset))],
    "list": [("list", "int", _of_terms(tuple))],
}
