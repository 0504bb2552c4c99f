"""The forms that random claims are made of, each with its meaning in terms of `naive`.

In a template, `<sort:level>` stands for a term of that sort which binds at least that tightly.
The sorts are: formula, number, int (always finite and small), set and list (of ints), sets (a set of sets),
vector (of the plane), system (on ints), and space (a system on anything).
"""

import math
import operator as op
from fractions import Fraction
from functools import partial, reduce

import naive
from naive import INF, listed

LOGIC, COMPARISON, JOIN, MEET, SPAN, SUM, PRODUCT, MINUS, POWER, ATOM = 5, 6, 7, 8, 9, 10, 11, 12, 13, 14


def infix(left, symbol, right, binds, function):
    return f"<{left}:{binds + (binds == COMPARISON)}> {symbol} <{right}:{binds + 1}>", function, binds


def _combinators(name, operation):
    yield f"{name}(<system>, <system>)", partial(naive.combined, operation)
    yield f"{name}(<system>, 3)", lambda s: naive.combined(operation, s, s, s)
    if name != "symdiffs":
        yield f"{name}(<system>, inf)", partial(naive.closure, operation)


RELATIONS = {"=": op.eq, "!=": op.ne, "<": op.lt, "<=": op.le, ">": op.gt, ">=": op.ge}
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
        ("sauer(<int>, <int>)", lambda n, d: sum(naive.binom(n, k) for k in range(d + 1))),
        ("min_net(<system>, <set>, 1/2)", lambda s, p: naive.min_net(s, p, Fraction(1, 2))),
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
    ],
    "vector": [
        ("(<int>, <int>)", naive.point),
        infix("vector", "+", "vector", SUM, naive.shifted),
        infix("vector", "-", "vector", SUM, lambda p, q: naive.shifted(p, naive.scaled(-1, q))),
        infix("number", "*", "vector", PRODUCT, naive.scaled),
        infix("vector", "/", "int", PRODUCT, lambda p, k: naive.scaled(naive.divide(1, k), p)),
        ("-<vector:12>", partial(naive.scaled, -1), MINUS),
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
    ],
    "space": [
        ("dual(<system>)", naive.dual),
        ("dual(<space>)", naive.dual),
        ("complements(<space>)", naive.complements),
    ],
}
LEAVES = {
    "formula": {"true": True, "false": False},
    "number": {"0": 0, "1": 1, "3": 3, "0.5": Fraction(1, 2), "25e-1": Fraction(5, 2), "inf": INF},
    "int": {"0": 0, "1": 1, "2": 2, "3": 3},
    "set": {str(set(items) or {}): frozenset(items) for items in ((), (1,), (2,), (1, 2), (1, 3), (1, 2, 3))},
    "list": {str(list(items)): items for items in ((), (1,), (2, 1), (1, 2), (1, 2, 1))},
    "vector": {str(p): p for p in ((0, 0), (1, 2), (3, -4))},
    "sets": {"{}": frozenset(), "{{}, {1}}": naive.subsets(naive.span(1, 1))},
    "system": {f"powerset({n})": naive.system(naive.span(1, n), naive.subsets(naive.span(1, n))) for n in (0, 2, 3)},
}
LEAVES["space"] = LEAVES["system"]
WIDER = {"number": "int", "space": "system"}
CONNECTIVES = {"and": (4, 5, False, False), "or": (3, 4, True, True), "implies": (3, 2, False, True)}


def _best(choose, rows):
    naive.need(rows)
    return choose(rows, key=op.itemgetter(1))[0]


def _of_terms(function):
    return lambda rows: function([term for _, term in rows])


AGGREGATES = {  # for each sort: the name, the sort of the body, and the value from (last variable, body) pairs
    "number": [
        ("sum", "number", _of_terms(lambda terms: reduce(naive.add, terms, 0))),
        ("prod", "int", _of_terms(math.prod)),
        ("max", "number", _of_terms(partial(max, default=-INF))),
        ("min", "number", _of_terms(partial(min, default=INF))),
        ("least", "formula", lambda rows: min((x for x, holds in rows if holds), default=INF)),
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
