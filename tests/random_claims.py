"""Random claims about finite things, each with its meaning."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import naive
from claim_forms import AGGREGATES, ATOM, COMPARISON, CONNECTIVES, FORMS, JOIN, LEAVES, RELATIONS, WIDER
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
        if self.random.random() < 0.3:
            self.definitions.append(f"let recursive r{name}(v, k) = if k > 0 then r{name}(v, k - 1) else ({body.text})")
            self.definitions.append(f"let {name}(v) = r{name}(v, 2)")
        else:
            self.definitions.append(f"let {name}(v) = {body.text}")
        return Term(f"{name}({argument.at(JOIN)})", lambda env: body.value(env | {"v": argument.value(env)}))

    def connective(self, depth, scope):
        name, (binds_left, binds_right, stops, result) = self.random.choice(list(CONNECTIVES.items()))
        left, right = (self.term("formula", depth - 1, scope) for _ in "lr")

        def value(env):
            return result if left.value(env) is stops else right.value(env)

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
        name, sort, function = form
        single = name in ("least", "argmin", "argmax")
        domains = domains or ([self.random.choice(["set", "list"])] if single else self.some_domains())
        text, inner, run, last = self.binders(depth, scope, domains)
        body = self.term(sort, depth - 1, inner)

        def value(env):
            rows = []
            for binding, sure in run(env):
                naive.need(sure)
                rows.append((binding[last], term := body.value(binding)))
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
