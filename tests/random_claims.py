"""Random claims about finite things, each with its meaning."""

import re
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import NamedTuple

import naive
from claim_forms import (
    AGGREGATES,
    APPLY,
    ATOM,
    COMPARISON,
    CONNECTIVES,
    FORMS,
    ILL_KINDED,
    ITEMS,
    JOIN,
    LEAVES,
    RELATIONS,
    WIDER,
)
from naive import NoValue, listed

LENIENT = "lenient"
"""A key of the environment. With it, a binding that decides a quantifier makes the others irrelevant."""


class Term(NamedTuple):
    text: str
    value: Callable
    binds: int = ATOM

    def at(self, binds):
        """The text, in brackets only if it must be."""
        return self.text if self.binds >= binds else f"({self.text})"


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
        self.definitions = [APPLY]
        self.names = (f"f{i}" for i in count())

    def text(self, formula):
        return "\n".join([*self.definitions, formula])

    def term(self, sort, depth, scope):
        """`scope` gives the sort of each variable. A recursive call counts as one, and is made only when it is read."""
        pick = self.random.random()
        if depth <= 0 or pick < 0.12:
            names = [name for name, own in scope.items() if own in (sort, WIDER.get(sort))]
            if names and self.random.random() < 0.85:
                name = self.random.choice(names)
                return Term(name, lambda env: env[name]() if callable(env[name]) else env[name])
            if sort != "formula" or depth < 0:
                text, value = self.random.choice(list(LEAVES[sort].items()))
                return Term(text, lambda _: value)
        elif pick < 0.17:
            return self.random.choice([self.defined, self.defined, self.recursive])(sort, depth, scope)
        elif pick < 0.21:
            return self.conditional(sort, depth, scope)
        elif pick < 0.215 and sort in ILL_KINDED:
            return self.filled(depth, scope, self.random.choice(ILL_KINDED[sort]), naive.no_value)
        elif sort == "system" and pick < 0.33:
            return self.family(depth, scope)
        elif sort in ("set", "sets") and pick > 0.88:
            return self.filtered(sort, depth, scope)
        elif sort == "formula" and pick < 0.6:
            return self.connective(depth, scope) if pick < 0.41 else self.quantifier(depth, scope)
        elif sort in AGGREGATES and pick < 0.4:
            return self.aggregate(self.random.choice(AGGREGATES[sort]), depth, scope)
        elif sort in WIDER and pick > 0.75:
            return self.term(WIDER[sort], depth, scope)
        return self.filled(depth, scope, *self.random.choice(FORMS[sort]))

    def filled(self, depth, scope, template, function, binds=ATOM):
        parts = []

        def fill(match):
            parts.append(self.term(match[1], depth - 1 - (self.random.random() < 0.3), scope))
            return parts[-1].at(int(match[2] or JOIN))

        text = re.sub(r"<([a-z]+)(?::(\d+))?>", fill, template)
        return Term(text, lambda env: function(*(part.value(env) for part in parts)), binds)

    def argument(self, depth, scope):
        """For a definition: a term, and the scope of a body that calls it v."""
        own = self.random.choice(["int", "set", "list", "system", "formula", "vector", "function"])
        return self.term(own, depth - 1, scope), {"v": own}

    def call(self, name, definition, argument, value, more=""):
        self.definitions.append(definition)
        return Term(f"{name}({argument.at(JOIN)}{more})", lambda env: value(env | {"v": argument.value(env)}))

    def defined(self, sort, depth, scope):
        (argument, inner), name = self.argument(depth, scope), next(self.names)
        body = self.term(sort, depth - 1, inner)
        return self.call(name, f"let {name}(v) = {body.text}", argument, body.value)

    def recursive(self, sort, depth, scope):
        (argument, inner), name = self.argument(depth, scope), next(self.names)
        again, inner = f"{name}(w, k - 1)", {"w": inner["v"], "k": "int"}  # no binder hides these names
        base, step = self.term(sort, depth - 2, inner), self.term(sort, min(depth - 1, 1), inner | {again: sort})

        def value(env, k=2):
            own = env | {"w": env["v"], "k": k, again: lambda: value(env, k - 1)}
            return (step if k else base).value(own)

        definition = f"let recursive {name}(w, k) = if k = 0 then {base.at(1)} else {step.text}"
        return self.call(name, definition, argument, value, ", 2")

    def family(self, depth, scope):
        """All its ranges are finite."""
        (argument, inner), name = self.argument(depth, scope), next(self.names)
        points, parameters = (self.term(sort, depth - 2, inner) for sort in ("set", "list"))
        domain, constraint = (self.term("formula", depth - 2, inner | {own: "int"}) for own in "xt")
        holds = self.term("formula", depth - 1, inner | {"x": "int", "t": "int"})

        def value(env):
            ground = frozenset(x for x in points.value(env) if domain.value(env | {"x": x}))
            members = [env | {"t": t} for t in parameters.value(env) if constraint.value(env | {"t": t})]
            return naive.system(ground, [frozenset(x for x in ground if holds.value(m | {"x": x})) for m in members])

        definition = (
            f"family {name}(v) = {{ x in {points.at(JOIN)} where {domain.at(1)} : {holds.text} }}"
            f" for t in {parameters.at(JOIN)} where {constraint.text}"
        )
        return self.call(name, definition, argument, value)

    def conditional(self, sort, depth, scope):
        condition, one, other = (self.term(own, depth - 1, scope) for own in ("formula", sort, sort))
        text = f"if {condition.text} then {one.text} else {other.text}"
        return Term(text, lambda env: (one if condition.value(env) else other).value(env), 0)

    def filtered(self, sort, depth, scope):
        name, own = self.random.choice("abcv"), self.random.choice([own for own in ITEMS if ITEMS[own] == ITEMS[sort]])
        domain, holds = self.term(own, depth - 1, scope), self.term("formula", depth - 1, scope | {name: ITEMS[own]})

        def value(env):
            return frozenset(item for item in listed(domain.value(env)) if holds.value(env | {name: item}))

        return Term(f"{{{name} in {domain.at(JOIN)} : {holds.text}}}", value)

    def connective(self, depth, scope):
        name, (binds_left, binds_right, stops, result) = self.random.choice(list(CONNECTIVES.items()))
        left, right = (self.term("formula", depth - 1, scope) for _ in "lr")

        def value(env):
            return result if left.value(env) is stops else right.value(env)

        return Term(f"{left.at(binds_left)} {name} {right.at(binds_right)}", value, min(binds_left, binds_right))

    def binders(self, depth, scope, domains):
        """Their text, the inner scope, their environments (each with whether it surely counts), and the levels."""
        texts, levels = [], []
        for name, domain in zip(self.random.sample("abcv", len(domains)), domains, strict=True):
            if isinstance(domain, str):
                domain = self.term(domain, depth - 2, scope), ITEMS[domain]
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

        return ", ".join(texts), scope, run, levels

    def some_domains(self):
        return self.random.choices(list(ITEMS), [3, 3, 3, 3, 1, 2, 2], k=self.random.choice([1, 1, 2]))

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
        name, sort, function = form
        single = name in ("least", "argmin", "argmax")
        domains = domains or ([self.random.choice(["set", "list"])] if single else self.some_domains())
        text, inner, run, levels = self.binders(depth, scope, domains)
        body = self.term(sort, depth - 1, inner)

        def value(env):
            rows = []
            for binding, sure in run(env):
                naive.need(sure)
                rows.append((binding[levels[-1][0]], term := body.value(binding)))
                if name == "least" and LENIENT in env and term and domains != ["list"]:
                    break
            if name in ("prob", "expect") and len(levels) == 2:
                naive.need(len({len(listed(levels[1][1].value(first))) for first, _ in run(env, levels[:1])}) <= 1)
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
        return self.compared(self.aggregate(self.random.choice(AGGREGATES["number"][2:4]), depth, {}, domains))

    def summed(self, depth, domain):
        """A sum, a count or a mean over a domain for which the kernel has ways other than to go through it."""
        forms = [*AGGREGATES["number"], *AGGREGATES["int"]]
        form = self.random.choice([form for form in forms if form[0] in ("sum", "count", "prob", "expect")])
        return self.compared(self.aggregate(form, depth, {}, [domain]))

    def compared(self, term):
        """With a small number; or with its own value, so that any error in it shows."""
        (symbol, relation), bound = self.random.choice(list(RELATIONS.items())), self.random.randrange(4)
        if self.random.random() < 0.6 and (own := meaning(term)[0]) is not None:
            bound = own
        return Term(f"{term.at(JOIN)} {symbol} {bound}", lambda env: relation(term.value(env), bound), COMPARISON)


def all_systems(n):
    return Term(f"systems({n})", lambda _: naive.systems(n)), "system"


def some_domain(random, n):
    """And the sort of its items. From n = 7 on, each is longer than those that a quantifier goes through."""
    text, items, sort = random.choice(
        [
            (f"subsets(1..{2 * n - 2})", lambda: naive.subsets(naive.span(1, 2 * n - 2)), "set"),
            (f"-2..{3**n - 3}", lambda: naive.span(-2, 3**n - 3), "int" if n < 3 else "number"),
            (f"functions(0..{n - 1}, 1..3)", lambda: naive.functions(naive.span(0, n - 1), (1, 2, 3)), "function"),
            (f"permutations(1..{n})", lambda: naive.orders(naive.span(1, n)), "list"),
            (f"samples([1, 2, 1], {n})", lambda: naive.samples((1, 2, 1), n), "list"),
        ]
    )
    parts = listed(items())
    return Term(text, lambda _: parts), sort


def some_samples(random):
    population, m = random.choices(range(4), k=random.randint(2, 4)), random.randint(3, 5)
    return Term(f"samples({population}, {m})", lambda _: naive.samples(population, m)), "list"


def meaning(term, env=()):
    """The value, and whether every part is defined; the value is None if an undefined part matters."""
    for lenient in ({}, {LENIENT: True}):
        try:
            return term.value(dict(env) | lenient), not lenient
        except NoValue:
            pass
    return None, False
