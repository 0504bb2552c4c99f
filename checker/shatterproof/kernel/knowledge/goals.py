"""Statements that something exists. They are proved by a witness, and refuted by the rules that cover a domain."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from shatterproof.kernel.algebra.numbers import is_extended, number_text
from shatterproof.kernel.algebra.polynomials import Poly, Symbol, Term, total
from shatterproof.kernel.algebra.reals import multiply
from shatterproof.kernel.errors import Undefined
from shatterproof.kernel.estimates.signs import instance, is_zero
from shatterproof.kernel.knowledge.facts import Fact, Facts
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, mark_of
from shatterproof.kernel.spaces.domains import Reals
from shatterproof.kernel.spaces.families import Family, numbered
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.arithmetic import at_most, less, real
from shatterproof.kernel.values.cases import Cases, Entry, Value
from shatterproof.kernel.values.collections import Collection
from shatterproof.kernel.values.points import coordinates

Chooser = Callable[[str, Collection], Iterable[Entry] | None]
"""For a variable and its domain: the values to try, each with the truth that it counts; or None to stop there."""


class Exists:
    """The topic ("exists", goal) holds False, or the values of a witness by name."""

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
        """Whether some of the chosen values make the statement true."""
        raise NotImplementedError

    def refuted(self) -> list[Fact]:
        return [(("exists", self), False)]

    def truth(self, facts: Facts, position: int = 0) -> Truth:
        """What the facts say, or else an atom. Stored proofs know that atom by the fingerprint of the goal's fields."""
        known = facts.find(("exists", self))
        if known is not None:
            return known is not False
        return facts.atom(self, mark_of(type(self).__name__ + fingerprint(tuple(vars(self).values()))), position)


def fingerprint(value: Value) -> str:
    """Text that depends on the value's content alone, by which certificates refer to the statements inside a proof."""
    if is_extended(value):
        return number_text(value)
    if isinstance(value, Bit | Family):
        return str(value.order if isinstance(value, Bit) else value.mark)
    if isinstance(value, Cases):
        value = (*value.values, *value.truths)
    elif isinstance(value, System) and value.points.count <= 64:
        value = (value.points, *value.members.items())
    elif isinstance(value, Collection):
        value = (type(value).__name__, *((value.points,) if isinstance(value, System) else value.parts()))
    if isinstance(value, tuple):
        return f"({','.join(map(fingerprint, value))})"
    return str(value) if isinstance(value, Poly | str | bool | None) else str(getattr(value, "digest", ""))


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
    """Some real values of the variables satisfy a formula over sign atoms."""

    variables: tuple[Symbol, ...]
    formula: Truth

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
        return instance(self.formula, dict(zip(self.variables, choose_reals(choose, self.variables), strict=True)))


@dataclass(frozen=True)
class Troubled(Exists):
    """The family's definition has no value for some point and parameters. Until this is refuted, it is no family."""

    family: Family
    trouble: Truth
    arity: int
    """The real parameters that are declared. A family with no branch would not tell."""

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
        return Solvable(self.family.point + numbered("t", self.arity), self.trouble).holds(evaluator, choose)


@dataclass(frozen=True)
class Realizes(Exists):
    """Some member holds all of `inside` and none of `outside`. The topic ("impossible", family) lists refuted ones."""

    family: Family
    inside: tuple[Value, ...]
    outside: tuple[Value, ...]

    def __hash__(self) -> int:
        """Of the first points only: there may be very many, and a fraction is slow to hash."""
        return hash((self.family, len(self.inside), self.inside[:32], self.outside[:32]))

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
        parameters = choose_reals(choose, (f"t{index + 1}" for index in range(self.family.arity)))
        return self.family.realizes(parameters, self.inside, self.outside)

    def refuted(self) -> list[Fact]:
        is_labelling = set(self.inside).isdisjoint(self.outside)
        return [*super().refuted(), (("impossible", self.family), self)] if is_labelling else super().refuted()


def labelling(family: Family, points: Sequence[Value], mask: int) -> Realizes:
    sides = (tuple(point for i, point in enumerate(points) if mask >> i & 1 == side) for side in (1, 0))
    return Realizes(family, *sides)


@dataclass(frozen=True)
class HullsMeet(Exists):
    """Both sides can be given weights >= 0 with the same positive sum and the same weighted sum of points."""

    first: tuple[Value, ...]
    second: tuple[Value, ...]

    def holds(self, evaluator: Any, choose: Chooser) -> Truth:
        points = [(1, *coordinates(point)) for point in self.first + self.second]
        weights = choose_reals(choose, (f"w{index + 1}" for index in range(len(points))))
        signed = weights[: len(self.first)] + [-weight for weight in weights[len(self.first) :]]
        balances = (is_zero(total(map(multiply, signed, column))) for column in zip(*points, strict=True))
        return all_of((*(at_most(0, w) for w in weights), less(0, total(weights[: len(self.first)])), *balances))
