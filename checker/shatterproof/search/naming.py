"""Serialisation of values and goals, as the text by which a step refers to them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from shatterproof.kernel.api import (
    Blocked,
    Collection,
    Exists,
    Extended,
    HullsMeet,
    IllDefined,
    IllDefinedFamily,
    Json,
    List,
    Proof,
    Quantified,
    Quantity,
    Rational,
    Realizes,
    Set,
    System,
    Term,
    Value,
    number_text,
    show,
    terms_of,
)
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.source import Source
from shatterproof.language.syntax import Node

_WRITTEN_OUT = 24


def stored_number(number: Extended) -> Json:
    """Beyond 2^53, JSON readers in other languages would round an integer."""
    return number if type(number) is int and abs(number) < 2**53 else number_text(number)


def stored_polynomial(term: Term) -> Json:
    return [[stored_number(c), *map(str, monomial)] for monomial, c in sorted(terms_of(term).items())]


class FoundMember(NamedTuple):
    """A member of a family as a step gives it: the number of a branch, and its parameters."""

    branch: int
    parameters: list[Rational]

    def stored(self) -> Json:
        return [self.branch, *map(stored_number, self.parameters)]


class Namer:
    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self.derived: dict[Value, str] = {}
        """Terms for values that rest on facts, and so are not among the constants."""

    def text(self, value: Value) -> str:
        """A term for the value: where it is large, a term of the claim that has this value."""
        if not hasattr(value, "text") and _is_large(value) and (known := self.known(value)):
            return known
        if not hasattr(value, "text") and not isinstance(value, Collection) and hasattr(value, "kind"):
            raise Blocked(f"{value.kind} that the claim does not name cannot be put into a step")
        return self.tidy(show(value, None, QUALIFIER))

    def call(self, name: str, *args: Value) -> str:
        return f"{self.tidy(QUALIFIER + name)}({', '.join(map(self.text, args))})"

    def values(self, values: Mapping[str, Value]) -> dict[str, str]:
        return {str(name): self.text(value) for name, value in values.items()}

    def about(self, goal: Quantity | Exists) -> dict[str, Json]:
        """The fields by which a step says what it is about."""
        match goal:
            case Quantity(name, args):
                return {"about": self.call(name, *args)}
            case Realizes(family, inside, outside):
                return {"about": self.call("realizes", family, List(inside), List(outside))}
            case HullsMeet(first, second):
                return {"about": self.call("hulls_meet", List(first), List(second))}
            case IllDefinedFamily(family):
                return {"about": self.text(family)}
        assert isinstance(goal, Quantified)
        nth = [node.digest for node in quantifiers(self._proof.claim, goal.node.text)].index(goal.digest)
        fields = {"about": goal.node.text, **({"nth": nth} if nth else {}), "left": goal.left}
        bound = {} if goal.bound is None else {"bound": stored_number(goal.bound)}
        fields |= {"defined": True} if isinstance(goal, IllDefined) else {}
        return fields | {"with": self.values(dict(goal.env))} | bound

    def tidy(self, text: str) -> str:
        """Drop `standard.` before each name that the user has not reused."""
        lookup = self._proof.scope.lookup

        def plain(match: re.Match[str]) -> str:
            return match[1] if match[1] and lookup(match[1]) is lookup(match[0]) else match[0]

        return re.sub(rf'"[^"]*"|{re.escape(QUALIFIER)}(\w+)', plain, text)

    def known(self, value: Value) -> str | None:
        for key, known in list(self._proof.constants.items()):
            as_set = isinstance(known, List) and isinstance(value, Set) and _same_points(known, value)
            if known is value or as_set or (isinstance(known, List | Set) and known == value):
                text = key.text if isinstance(key, Node) else None if key[1] else key[0].name  # type: ignore[index]
                if text and self._means(text, known):
                    return f"({text}) | {{}}" if as_set else text
        return self.derived.get(value)

    def _means(self, text: str, value: Value) -> bool:
        """A term from inside a standard definition, or from before a name was reused, may now mean something else."""
        return bool(self._proof.evaluate(self._proof.scope.term(Source(text, "<step>")))[0] == value)


def _is_large(value: Value) -> bool:
    if isinstance(value, System):
        return value.points.count > _WRITTEN_OUT or value.count > _WRITTEN_OUT
    return value.count > _WRITTEN_OUT if isinstance(value, Collection) else hasattr(value, "kind")


def _same_points(listed: List, points: Set) -> bool:
    return listed.count >= points.count and listed.exact and listed.as_set == points
