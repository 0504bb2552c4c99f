"""Serialisation of values and goals, as the text by which a step refers to them."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from shatterproof.kernel.api import (
    About,
    Binders,
    Blocked,
    Collection,
    Conditions,
    Env,
    Evaluator,
    Exists,
    HullsMeet,
    IllDefined,
    IllDefinedFamily,
    List,
    Named,
    Polynomial,
    Proof,
    Quantified,
    Quantity,
    Rational,
    Realizes,
    Set,
    Structure,
    System,
    Term,
    Value,
    bindings_with_text,
    is_closed,
    show,
)
from shatterproof.language.errors import InputError
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.source import Source
from shatterproof.language.syntax import Node

_WRITTEN_OUT = 24
_MOST_TRIED = 8


class FoundMember(NamedTuple):
    """A member of a family: the number of a branch, and its parameters."""

    branch: int
    parameters: list[Rational]


class Witness(NamedTuple):
    points: list[Value]
    members: dict[int, FoundMember]
    """By the trace that each cuts out."""


def as_call(goal: Quantity | Realizes | HullsMeet) -> tuple[str, tuple[Value, ...]]:
    """The built-in function that the goal is a call of, and its arguments."""
    if isinstance(goal, Quantity):
        return goal.name, goal.args
    return goal.sort, tuple(List(part) if isinstance(part, tuple) else part for part in goal.parts)


class _Watcher(Evaluator):
    """Notes the terms, with no system among their variables, that have a given system as their value."""

    def __init__(self, proof: Proof, wanted: System) -> None:
        super().__init__(proof.facts, proof.data, proof.constants)
        self._wanted = wanted
        self.found: list[tuple[Node, Env]] = []

    def value(self, node: Node, env: Env, wd: Conditions) -> Value:
        value = super().value(node, env, wd)
        is_wanted = isinstance(value, System) and len(self.found) < _MOST_TRIED and value == self._wanted
        if is_wanted and all(is_closed(env[name]) and not isinstance(env[name], System) for name in node.free):
            self.found.append((node, env))
        return value


def stated(terms: Iterable[Term]) -> tuple[Polynomial, ...]:
    """As a step has them."""
    return tuple(map(Polynomial.of, terms))


class Namer:
    def __init__(self, proof: Proof) -> None:
        self._proof = proof
        self.derived: dict[Value, str] = {}
        """Terms for values that rest on facts or on variables, and so have no closed term among the constants."""

    def text(self, value: Value) -> str:
        """A term for the value: where it is large, a term of the claim that has this value."""
        if isinstance(value, Structure) and value.term is None:
            if _is_large(value) and (known := self.known(value)):
                return known
            if not isinstance(value, Collection):
                raise Blocked(f"{value.kind} that the claim does not name cannot be put into a step")
        return self.tidy(show(value, None, QUALIFIER))

    def call(self, name: str, *args: Value) -> str:
        return f"{self.tidy(QUALIFIER + name)}({', '.join(map(self.text, args))})"

    def values(self, values: Mapping[str, Value]) -> Named[str]:
        return tuple((str(name), self.text(value)) for name, value in values.items())

    def quantity(self, goal: Quantity) -> str:
        return self.call(goal.name, *goal.args)

    def about(self, goal: Exists) -> About:
        """How a step says that it is about the statement."""
        if isinstance(goal, Realizes | HullsMeet):
            name, args = as_call(goal)
            return self.call(name, *args)
        if isinstance(goal, IllDefinedFamily):
            return self.text(goal.family)
        assert isinstance(goal, Quantified)
        nth = [node.digest for node in bindings_with_text(self._proof.claim, goal.node.text)].index(goal.digest)
        given = self.values(dict(goal.env))
        return Binders(goal.node.text, goal.left, given, nth, goal.bound, isinstance(goal, IllDefined))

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
        if value not in self.derived and isinstance(value, System) and (text := self._part_of_claim(value)):
            self.derived[value] = text
        return self.derived.get(value)

    def _part_of_claim(self, system: System) -> str | None:
        """A part of the claim that gives the system, with values in place of its variables: `dual(parities(7))`."""
        watcher = _Watcher(self._proof, system)
        with suppress(Blocked, InputError), self._proof.in_force():
            watcher.value(self._proof.claim, {}, Conditions())
        for node, env in watcher.found:
            with suppress(Blocked, InputError):
                if self._means(text := self._filled_in(node, env), system):
                    return text
        return None

    def _filled_in(self, node: Node, env: Mapping[str, Value]) -> str:
        texts = {name: self.text(env[name]) for name in node.free}
        texts = {name: text if text.isalnum() else f"({text})" for name, text in texts.items()}
        return re.sub(r'"[^"]*"|\w+', lambda word: texts.get(word[0], word[0]), node.text)

    def _means(self, text: str, value: Value) -> bool:
        """A term from inside a standard definition, or from before a name was reused, may now mean something else."""
        return bool(self._proof.evaluate(self._proof.scope.term(Source(text, "<step>")))[0] == value)


def _is_large(value: Structure) -> bool:
    if isinstance(value, System):
        return value.points.count > _WRITTEN_OUT or value.count > _WRITTEN_OUT
    return not isinstance(value, Collection) or value.count > _WRITTEN_OUT


def _same_points(listed: List, points: Set) -> bool:
    return listed.count >= points.count and listed.exact and listed.as_set == points
