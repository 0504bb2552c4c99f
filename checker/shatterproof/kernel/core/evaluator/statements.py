"""Statements that something exists. A witness proves one, and a rule that covers its domain refutes it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol, TypeAlias

from shatterproof.kernel.core.algebra.polynomials import Symbol, Term
from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.evaluator.functions import Data
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.logic.circuit import Key, Truth
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.spaces.domains import Reals
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.values.collections import Collection
from shatterproof.kernel.core.values.comparison import real
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.core.values.parts import order_key
from shatterproof.kernel.facts import Fact, Refuted, Witnessed
from shatterproof.language.syntax import Node

Env: TypeAlias = dict[str, Value]
Chooser: TypeAlias = Callable[[str, Collection], Iterable[Entry] | None]
"""For a variable and its domain: the values to try, each with the truth that it counts; or None to stop there."""


class Method(NamedTuple):
    """How a sum over a large domain was found, and from how many cases or atoms."""

    name: str
    size: int


class Loop(NamedTuple):
    """What a quantifier or an aggregate went through. It is kept for explanations, and no verdict reads it."""

    env: Env
    value: Value
    bindings: Sequence[tuple[Value, ...]]
    """The values of the variables, but for those left to a step. A quantifier keeps only its last binding."""
    terms: Sequence[Entry] = ()
    method: Method | None = None


class Evaluating(Protocol):
    facts: Knowledge
    data: Data

    def value(self, node: Node, env: Env, wd: Conditions) -> Value: ...
    def truth(self, node: Node, env: Env, wd: Conditions) -> Truth: ...


class Exists:
    sort: ClassVar[str]
    """A word for statements of this class, by which they are put in order."""

    @property
    def parts(self) -> tuple[Value, ...]:
        """The values that it speaks of."""
        raise NotImplementedError

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        """Whether some of the chosen values make the statement true."""
        raise NotImplementedError

    def refuted(self) -> list[Fact]:
        return [Refuted(self)]

    def truth(self, facts: Knowledge, position: int = 0) -> Truth:
        """What the facts say, or else an atom."""
        if facts.find(Refuted, self):
            return False
        return bool(facts.find(Witnessed, self)) or facts.atom(self, self._key, position)

    def _key(self) -> Key:
        return "statement", self.sort, order_key(self.parts)


def choose_reals(choose: Chooser, names: Iterable[str]) -> list[Term]:
    values = []
    for name in names:
        match list(choose(name, Reals()) or []):
            case [(value, True)]:
                values.append(real(value))
            case _:
                raise Undefined(f"`{name}` should be one real number")
    return values


@dataclass(frozen=True)
class Solvable(Exists):
    """Some real values of the variables satisfy a formula over sign atoms, which has no other variables."""

    sort = "solvable"
    variables: tuple[Symbol, ...]
    formula: Truth

    @property
    def parts(self) -> tuple[Value, ...]:
        return ()

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        return instance(self.formula, dict(zip(self.variables, choose_reals(choose, self.variables), strict=True)))


@dataclass(frozen=True)
class IllDefinedFamily(Solvable):
    """A family's definition has no value for some point and parameters. Until this is refuted, it is no family."""

    family: Family
