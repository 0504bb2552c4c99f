"""Terms for points, finite sets and finite systems of unknown size, and the two domains of all of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

from shatterproof.kernel.core.algebra.polynomials import Poly, Term, is_whole
from shatterproof.kernel.core.errors import Blocked, Rejected, require
from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.logic.circuit import Truth
from shatterproof.kernel.core.spaces.domains import Domain, IntegerRange
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import Collection, OpenCollection, Set
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.language.lazy import cached_property


@dataclass(frozen=True)
class SetTerm(Collection):
    """A function applied to terms and numbers. A system counts as the set of its members, and has a ground set too."""

    head: str
    args: tuple[Any, ...]
    depth: int
    """Its type: 0 for a point, which is an integer; 1 for a set of points; 2 for a set of those; and so on."""
    is_system: bool = False

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    @cached_property
    def text(self) -> str:
        return str(self.args[0]) if self.head == "constant" else f"{self.head}({spelled(self.args)[1:-1]})"


def spelled(key: Hashable) -> str:
    if isinstance(key, tuple):
        return f"({','.join(map(spelled, key))})"
    if isinstance(key, Poly):
        return "+".join("*".join((str(c), *monomial)) for monomial, c in sorted(key.terms.items()))
    return spelled(key.items) if isinstance(key, Set) else str(key)


def terms_in(key: object) -> Iterator[SetTerm | Poly]:
    """The outermost ones in nested tuples."""
    if isinstance(key, SetTerm | Poly):
        yield key
    elif isinstance(key, tuple):
        for part in key:
            yield from terms_in(part)


def as_term(value: Value, depth: int | None = None) -> SetTerm:
    """A point or a set of this type. Without a type: a term that has one, or else a set of points."""
    if isinstance(value, SetTerm):
        require(depth in (None, value.depth), "points and sets are mixed up")
        return SetTerm("sets", (value,), value.depth) if value.is_system else value
    if depth == 0:
        return SetTerm("number", (as_integer(value),), 0)
    depth = 1 if depth is None else depth
    if isinstance(value, IntegerRange) and value.low == depth == 1:
        return SetTerm("range", (as_integer(value.high),), 1)
    if type(value) in (Set, OpenCollection) and isinstance(value, Collection) and value.kind is SetTerm.kind:
        require(depth > 0 and all(present is True for _, present in value.entries()), "a set is not known")
        return listed([item for item, _ in value.entries()], depth)
    raise Rejected("this is no point, set or system of unknown size")


def as_integer(value: Value) -> Term:
    if type(value) is int:
        return value
    if isinstance(value, Poly) and is_whole(value) and all(s.operator or not s.function for s in value.symbols):
        return value
    raise Rejected("a number is not known to be an integer")


def listed(items: Iterable[Value], depth: int) -> SetTerm:
    singles = [SetTerm("<set>", (as_term(item, depth - 1),), depth) for item in items]
    return reduce(lambda a, b: SetTerm("|", (a, b), depth), singles) if singles else SetTerm("empty", (depth,), depth)


def alike(*values: Value) -> list[SetTerm]:
    """As terms of one type, which is that of the first that has one."""
    depth = next(value.depth for value in values if isinstance(value, SetTerm))
    return [as_term(value, depth) for value in values]


@dataclass(frozen=True)
class FiniteSets(Domain):
    name = "finite_sets"
    depth: int = 1
    """Only the definition of shattering ranges over sets of other things than integers."""

    @property
    def ordered(self) -> bool:
        return False

    def contains(self, value: Value) -> Truth:
        points = value.points if isinstance(value, System) else value
        if not isinstance(points, Set) or (isinstance(value, System) and not value.exact):
            raise Blocked("a set or a system must be known exactly here", value)
        return isinstance(value, System) == isinstance(self, FiniteSystems) and all(
            type(x) is int for x in points.items
        )

    def fresh(self, name: str) -> Value:
        raise Blocked("a set or a system of unknown size cannot be evaluated")

    def parts(self) -> Iterable[Value]:
        return ()


@dataclass(frozen=True)
class FiniteSystems(FiniteSets):
    name = "finite_systems"
    depth: int = 2


builtin("finite_sets: all finite sets of integers")(lambda _: FiniteSets())
builtin("finite_systems: all set systems on a finite set of integers; either may be empty")(lambda _: FiniteSystems())
