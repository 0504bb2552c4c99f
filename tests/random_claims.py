"""Random claims about finite things, each with its meaning in terms of `naive`.

The sorts are: formula, number, int (always finite and small), set and list (of ints), sets (a set of sets),
system (on ints), and space (a system on anything).
"""

import math
import operator as op
import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

import naive
from naive import INF, NoValue, listed

LENIENT = "lenient"
"""A key of the environment. With it, an undefined part does no harm where another part decides the matter."""
LOGIC, COMPARISON, JOIN, MEET, SPAN, SUM, PRODUCT, MINUS, POWER, ATOM = 5, 6, 7, 8, 9, 10, 11, 12, 13, 14


class Term(NamedTuple):
    text: str
    value: Callable
    binds: int = ATOM

    def at(self, binds):
        """The text, in brackets only if it must be."""
        return self.text if self.binds >= binds else f"({self.text})"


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
        ("<int:7> <= <number:7> < <int:7>", lambda a, b, c: a <= b < c, COMPARISON),
        ("not <formula:5>", op.not_, LOGIC),
        ("<formula:1> iff <formula:2>", op.eq, 1),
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
        ("ground(<system>)", lambda s: s.ground),
        ("<sets:14>[<int>]", naive.item),
    ],
    "list": [("[<int>]", lambda *items: items), ("[<int>, <int>, <int>]", lambda *items: items)],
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


def outcomes(env, parts):
    """The value of each part; when lenient, NoValue for one that has none."""
    for part in parts:
        try:
            yield part()
        except NoValue:
            naive.need(LENIENT in env)
            yield NoValue


def decided(values, by):
    naive.need(by in values or NoValue not in values)
    return by if by in values else not by


class Claims:
    def __init__(self, random):
        self.random = random
        self.definitions = []

    def text(self, formula):
        return "\n".join([*self.definitions, formula])

    def term(self, sort, depth, scope):
        """`scope` gives the sort of each variable."""
        pick = self.random.random()
        if depth <= 0 or pick < 0.12:
            names = [name for name, own in scope.items() if own in (sort, WIDER.get(sort))]
            if names and self.random.random() < 0.85:
                name = self.random.choice(names)
                return Term(name, lambda env: env[name])
            if sort != "formula" or depth < 0:
                text, value = self.random.choice(list(LEAVES[sort].items()))
                return Term(text, lambda _: value)
        elif pick < 0.17:
            return self.defined(sort, depth, scope)
        elif sort == "formula" and pick < 0.6:
            return self.connective(depth, scope) if pick < 0.4 else self.quantifier(depth, scope)
        elif sort in AGGREGATES and pick < 0.37:
            return self.aggregate(self.random.choice(AGGREGATES[sort]), depth, scope)
        elif sort in WIDER and pick > 0.75:
            return self.term(WIDER[sort], depth, scope)
        template, function, *binds = self.random.choice(FORMS[sort])
        parts = []

        def fill(match):
            parts.append(self.term(match[1], depth - 1 - (self.random.random() < 0.3), scope))
            return parts[-1].at(int(match[2] or JOIN))

        text = re.sub(r"<([a-z]+)(?::(\d+))?>", fill, template)
        return Term(text, lambda env: function(*(part.value(env) for part in parts)), *binds)

    def defined(self, sort, depth, scope):
        own = self.random.choice(["int", "set", "list", "system", "formula"])
        argument, body = self.term(own, depth - 1, scope), self.term(sort, depth - 1, {"v": own})
        name = f"f{len(self.definitions)}"
        self.definitions.append(f"let {name}(v) = {body.text}")
        return Term(f"{name}({argument.at(JOIN)})", lambda env: body.value(env | {"v": argument.value(env)}))

    def connective(self, depth, scope):
        name, (binds_left, binds_right, stops, result) = self.random.choice(list(CONNECTIVES.items()))
        left, right = (self.term("formula", depth - 1, scope) for _ in "lr")

        def value(env):
            [first] = outcomes(env, [partial(left.value, env)])
            return (
                result
                if first is stops
                else decided([(first is NoValue and NoValue) or not result, right.value(env)], result)
            )

        return Term(f"{left.at(binds_left)} {name} {right.at(binds_right)}", value, min(binds_left, binds_right))

    def binders(self, depth, scope, domains):
        """Their text, the inner scope, their environments (each with whether it surely counts), and the last name."""
        texts, levels = [], []
        for name, domain in zip(self.random.sample("abcv", len(domains)), domains, strict=True):
            if isinstance(domain, str):
                domain = self.term(domain, depth - 2, scope), "int" if domain in ("set", "list") else "set"
            scope = scope | {name: domain[1]}
            where = self.term("formula", depth - 2, scope) if self.random.random() < 0.3 else None
            texts.append(f"{name} in {domain[0].at(JOIN)}" + (f" where {where.at(1)}" if where else ""))
            levels.append((name, domain[0], where))

        def run(env, levels=levels, sure=True):
            if not levels:
                yield env, sure
                return
            name, domain, where = levels[0]
            [items] = outcomes(env, [lambda: listed(domain.value(env))])
            if items is NoValue:
                yield NoValue, False
                return
            for inner in (env | {name: item} for item in items):
                [counts] = outcomes(env, [lambda inner=inner: not where or where.value(inner)])
                yield from run(inner, levels[1:], sure and counts is True) if counts else []

        return ", ".join(texts), scope, run, levels[-1][0]

    def some_domains(self):
        return self.random.choices(["set", "list", "sets", "system"], k=self.random.choice([1, 1, 2]))

    def quantifier(self, depth, scope, domains=None):
        by = self.random.random() < 0.5
        text, inner, run, _ = self.binders(depth, scope, domains or self.some_domains())
        body = self.term("formula", depth - 1, inner)

        def at(env, sure):
            naive.need(env is not NoValue)
            holds = body.value(env)
            naive.need(sure or holds != by)
            return holds

        def value(env):
            return decided(list(outcomes(env, (partial(at, *binding) for binding in run(env)))), by)

        return Term(f"{'exists' if by else 'forall'} {text}: {body.text}", value, 0)

    def aggregate(self, form, depth, scope, domains=None):
        """Over `domains` that are given, a witness bounds an extremum, whether or not the other terms are defined."""
        tolerant = domains is not None
        name, sort, function = form
        single = name in ("least", "argmin", "argmax")
        domains = domains or ([self.random.choice(["set", "list"])] if single else self.some_domains())
        text, inner, run, last = self.binders(depth, scope, domains)
        body = self.term(sort, depth - 1, inner)

        def value(env):
            rows = []
            for binding, sure in run(env):
                [term] = outcomes(env, [partial(body.value, binding)]) if sure else [NoValue]
                naive.need(term is not NoValue or tolerant)
                rows += [] if term is NoValue else [(binding[last], term)]
                if name == "least" and LENIENT in env and term and domains != ["list"]:
                    break
            return function(rows)

        return Term(f"{name}({text}: {body.text})", value)

    def unlisted(self, depth, domain):
        """A quantifier or an extremum over a domain that the kernel does not go through."""
        domains = [domain, *self.random.choices(["set", "system", domain], k=self.random.random() < 0.25)]
        domains = (
            domains if len(listed(domain[0].value({}))) < 20 else [d for d in domains[1:] if d != domain] + [domain]
        )
        if self.random.random() < 0.75:
            return self.quantifier(depth, {}, domains)
        extremum = self.aggregate(self.random.choice(AGGREGATES["number"][2:4]), depth, {}, domains)
        (symbol, relation), bound = self.random.choice(list(RELATIONS.items())), self.random.randrange(4)
        return Term(f"{extremum.text} {symbol} {bound}", lambda env: relation(extremum.value(env), bound), COMPARISON)


def all_systems(n):
    return Term(f"systems({n})", lambda _: naive.systems(n)), "system"


def many_subsets():
    parts = tuple(naive.subsets(naive.span(1, 12)))
    return Term("subsets(1..12)", lambda _: parts), "set"


def meaning(term, env=()):
    """The value, and whether every part is defined; the value is None if an undefined part matters."""
    for lenient in ({}, {LENIENT: True}):
        try:
            return term.value(dict(env) | lenient), not lenient
        except NoValue:
            pass
    return None, False
