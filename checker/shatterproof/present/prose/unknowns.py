"""The unknowns of a refutation under the names that the user gave, and terms and formulas in them."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from shatterproof.kernel.api import (
    Family,
    HullsMeet,
    Literal,
    Membership,
    Poly,
    Products,
    Quantified,
    Rational,
    Realizes,
    Symbol,
    Term,
    Truth,
    Value,
    coordinates,
    lone_symbol,
    ratio,
    show,
)
from shatterproof.present.evidence.inferences import Signs, Unknown, meaning, options_of
from shatterproof.present.prose.notation import (
    added_and_subtracted,
    combination,
    relation_to_zero,
    renamed,
)
from shatterproof.present.prose.words import formula

WHOLE = 10**6
"""A length at which no formula is cut short."""


class Unknowns:
    def __init__(self, family: Family | None) -> None:
        self._family = family
        self._names: dict[Symbol, str] = {}
        self._points: dict[Value, str] = {}
        self._short: dict[Poly, tuple[Rational, str]] = {}

    def name_point(self, point: Value, name: str) -> None:
        self._points[point], row = name, coordinates(point)
        own = self._family.names if self._family and self._family.dimension == len(row) else ()
        own = () if any("[" in each for each in own) else own
        for axis, x in enumerate(row):
            self.call(x, name if len(row) == 1 else f"{own[axis]}({name})" if own else f"{name}[{axis + 1}]")

    def call(self, unknown: Term, name: str) -> None:
        for symbol in unknown.symbols - self._names.keys() if isinstance(unknown, Poly) else ():
            while name in self._names.values():
                name += "'"
            self._names[symbol] = name

    def abbreviate(self, term: Term, name: str) -> None:
        if isinstance(term, Poly):
            self._short[term.primitive[1]] = term.primitive[0], name

    def term(self, term: Term) -> str:
        return re.sub(r"(?<=\))'", "", show(renamed(term, self._names.items()), None))

    def value(self, value: Value) -> str:
        if value in self._points:
            return self._points[value]
        if type(value) is tuple:
            return f"({', '.join(map(self.value, value))})"
        return self.term(value) if isinstance(value, Poly) else show(value)

    def equation(self, products: Products) -> str:
        signed = []
        for c, factors in products:
            parts = [self._factor(factor) for factor in factors]
            powers = Counter(text for _, text in parts)
            text = "*".join(text if power == 1 else f"{text}^{power}" for text, power in powers.items())
            signed.append((math.prod((scale for scale, _ in parts), start=c), text or "1"))
        return formula(f"{combination([c for c, _ in signed], (text for _, text in signed))} = 0", WHOLE)

    def _factor(self, term: Term) -> tuple[Rational, str]:
        if isinstance(term, Poly) and (short := self._short.get(term.primitive[1])):
            return ratio(term.primitive[0], short[0]), short[1]
        if isinstance(term, Poly) and (text := self.term(term)).startswith("-") and " + " not in text:
            return -1, self._factor(-term)[1]
        if isinstance(term, Poly) and len(term.terms) == 2 and min(term.terms.values()) < 0 < max(term.terms.values()):
            low, high = self._sides(term)
            return 1, f"({high} - {low})"
        return 1, self.term(term) if isinstance(term, Poly) and lone_symbol(term) else f"({self.term(term)})"

    def _sides(self, term: Poly) -> tuple[str, str]:
        """What is subtracted in it, and what that is subtracted from."""
        high, low = added_and_subtracted(term)
        return self.term(low), self.term(high)

    def comparison(self, unknown: Unknown, signs: Signs) -> tuple[str, ...]:
        """Its left side, relation and right side; or for an inner statement, the one text."""
        if not isinstance(unknown, Poly):
            return (("" if 1 in signs else "not ") + self._statement(unknown.meaning),)
        if not signs:
            return ("false",)
        if short := self._short.get(unknown):
            return short[1], relation_to_zero(sign if short[0] > 0 else -sign for sign in signs), "0"
        side = -1 if -1 in signs and 1 not in signs else 1
        low, high = self._sides(unknown if side > 0 else -unknown)
        relation = relation_to_zero(-sign * side for sign in signs)
        return (high, relation, low) if low == "0" and relation in ("=", "!=") else (low, relation, high)

    def _statement(self, statement: object) -> str:
        def listed(points: Sequence[Value]) -> str:
            return f"[{', '.join(map(self.value, points))}]"

        match statement:
            case Realizes(family, inside, outside):
                return f"realizes({show(family)}, {listed(inside)}, {listed(outside)})"
            case HullsMeet(first, second):
                return f"hulls_meet({listed(first)}, {listed(second)})"
            case Membership(name, index):
                return f"option({name}, {index + 1})"
            case Quantified(node=node):
                return f"not ({node.text})" if node.name == "forall" else f"({node.text})"
        return str(getattr(statement, "label", statement))

    def text(self, truth: Truth) -> str:
        return formula(self._truth(truth), WHOLE)

    def _truth(self, truth: Truth, inner: bool = False) -> str:
        if not isinstance(truth, Literal):
            return show(truth)
        options, need = options_of(truth)
        if not options:
            return " ".join(self.comparison(*meaning(truth)))
        if 1 < need < len(options):
            return f"{need} <= count of [{', '.join(map(self._truth, options))}]"
        alike: dict[Unknown, Signs] = {}
        for unknown, signs in (meaning(option) for option in options if not options_of(option)[0]):
            alike[unknown] = (signs.union if need == 1 else signs.intersection)(alike.get(unknown, signs))
        parts = ["true" if len(signs) == 3 else " ".join(self.comparison(u, signs)) for u, signs in alike.items()]
        parts += [self._truth(option, inner=True) for option in options if options_of(option)[0]]
        text = (" or " if need == 1 else " and ").join(parts)
        return f"({text})" if inner and len(parts) > 1 else text
