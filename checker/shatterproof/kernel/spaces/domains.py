"""Collections that need not be listed. `fresh` gives a symbolic value that can stand for any one member."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from types import MappingProxyType

from shatterproof.kernel.algebra import numbers
from shatterproof.kernel.algebra.numbers import INF, is_infinite
from shatterproof.kernel.algebra.polynomials import Poly, Term, awaits_quantity, variable
from shatterproof.kernel.algebra.reals import fraction
from shatterproof.kernel.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.estimates.signs import is_zero
from shatterproof.kernel.logic.circuit import Bit, Truth, all_of, any_of, implies, mark_of, negate, new_atom, shared
from shatterproof.kernel.spaces.systems import AnySystem, Membership, System
from shatterproof.kernel.values.arithmetic import add, at_most, greatest, kind, truth, whole
from shatterproof.kernel.values.cases import Cases, Entry, Value, lift
from shatterproof.kernel.values.collections import (
    Bag,
    Collection,
    List,
    Set,
    as_set,
    entries,
    equal,
    exact_set,
    items,
    same_kind,
)
from shatterproof.kernel.values.points import coordinates, point_of
from shatterproof.kernel.values.text import applied, show
from shatterproof.language import limits
from shatterproof.language.scope import QUALIFIER

LISTED = 2048
"""A quantifier goes through this many items one by one; a larger range is a goal for the search."""


class Domain(Collection):
    @property
    def text(self) -> str:
        return applied(QUALIFIER + type(self).__name__.lower(), *self.parts())

    def fresh(self, name: str) -> Value:
        raise NotImplementedError


@dataclass(frozen=True)
class Reals(Domain):
    low: Value = -INF
    high: Value = INF

    def contains(self, value: Value) -> Truth:
        if kind(value) != "a number":
            return False
        if isinstance(value, Poly) and self == Reals():
            return True
        finite = negate(any_of((equal(value, INF), equal(value, -INF))))
        return all_of((finite, at_most(self.low, value), at_most(value, self.high)))

    def fresh(self, name: str) -> Term:
        return variable(name).term

    def parts(self) -> Iterable[Value]:
        return self.low, self.high


@dataclass(frozen=True)
class Span(Reals):
    """The integers from `low` to `high`."""

    @property
    def text(self) -> str:
        return "..".join(show(end, None, QUALIFIER) for end in self.parts())

    @property
    def count(self) -> float:
        return max(0, self.high - self.low + 1) if type(self.low) is int is type(self.high) else INF

    def entries(self) -> Iterable[Entry]:
        return super().entries() if self.count == INF else ((n, True) for n in range(self.low, self.high + 1))

    def contains(self, value: Value) -> Truth:
        if isinstance(value, Cases):
            return truth(lift(self.contains, value))
        between = super().contains(value)
        return between is not False and all_of((between, is_zero(fraction(value))))

    def size(self) -> Value:
        return greatest([(0, True), (add(add(self.high, 1), -self.low), True)])

    def fresh(self, name: str) -> Term:
        return variable(name, integer=True).term


def span(low: Value, high: Value) -> Collection:
    if low == INF or high == -INF:
        return Set(())
    ends = [end if is_infinite(end) else whole(end) for end in (low, high)]
    if any(map(awaits_quantity, ends)):
        raise Blocked("the ends of a range must be known exactly", *ends)
    integers = Span(*ends)
    return Set(range(integers.low, integers.high + 1)) if integers.count <= LISTED else integers


@dataclass(frozen=True)
class Subsets(Domain):
    """The subsets of `base` with `chosen` items, or all of them if that is None."""

    base: Collection
    chosen: int | None

    @property
    def count(self) -> float:
        n = int(self.base.count)
        return numbers.rational_power(2, n) if self.chosen is None else numbers.choose(n, self.chosen)

    @property
    def ordered(self) -> bool:  # type: ignore[override]
        return self.base.ordered

    def entries(self) -> Iterator[Entry]:
        listed, k = list(self.base.entries()), self.chosen
        for part in _in_order(listed) if k is None else combinations(listed, k) if 0 <= k <= len(listed) else ():
            members = [item for item, _ in part]
            exact = self.base.ordered or not members
            subset = Set(members) if exact else Bag(((member, True) for member in members), "a set", False)
            yield subset, all_of(present for _, present in part)

    def contains(self, value: Value) -> Truth:
        subset = as_set(same_kind(value, "a set"))
        inside = all_of([implies(present, self.base.contains(item)) for item, present in subset.entries()])
        return all_of((inside, self.chosen is None or equal(subset.size(), self.chosen)))

    def size(self) -> Value:
        return self.count if isinstance(self.base, Set) else super().size()

    def fresh(self, name: str) -> Collection:
        listed = enumerate(entries(self.base))
        chosen = [(item, all_of((present, membership(name, i)))) for i, (item, present) in listed]
        return Bag(chosen, "a set", self.base.ordered)

    def parts(self) -> Iterable[Value]:
        return self.base, *([] if self.chosen is None else [self.chosen])


def _in_order(listed: Sequence[Entry]) -> Iterator[tuple[Entry, ...]]:
    yield ()
    for index, first in enumerate(listed):
        yield from ((first, *rest) for rest in _in_order(listed[index + 1 :]))


def membership(name: str, index: int) -> Bit:
    meaning = Membership(name, index)
    atom: Bit = shared(meaning, lambda: new_atom(meaning, mark_of(name) + index, index))
    return atom


@dataclass(frozen=True)
class Configs(Domain):
    """The lists of n distinct points of real d-space."""

    n: int
    d: int

    def contains(self, value: Value) -> Truth:
        if kind(value) == "a set":
            raise Undefined("a configuration is a list, not a set; write `list(p in A: p)`")
        if kind(value) != "a list" or len(points := items(value)) != self.n:
            return False
        for point in points:
            coordinates(point, self.d)
        return all_of(negate(equal(p, q)) for p, q in combinations(points, 2))

    def fresh(self, name: str) -> List:
        if self.n * self.d > limits.VARIABLES:
            raise TooLarge(f"a configuration may have {limits.VARIABLES:,} coordinates")
        rows = ([variable(f"{name}[{i + 1}][{j + 1}]").term for j in range(self.d)] for i in range(self.n))
        points = List(map(point_of, rows))
        points.distinct = True
        return points

    def parts(self) -> Iterable[Value]:
        return self.n, self.d


@dataclass(frozen=True)
class Systems(Domain):
    """The non-empty systems on 1..n; or, where n is None, on 1..n for any n >= 1."""

    n: Term | None

    ordered = False

    @property
    def count(self) -> float:
        return 2**2**self.n - 1 if type(self.n) is int else INF

    def size(self) -> Value:
        return super().size() if self.count == INF else self.count

    def entries(self) -> Iterable[Entry]:
        if self.count == INF:
            return super().entries()
        ground, masks = Set(range(1, self.n + 1)), range(2**self.n)  # type: ignore[operator]
        choices = range(1, int(self.count) + 1)
        return ((System(ground, {m: True for m in masks if chosen >> m & 1}), True) for chosen in choices)

    def contains(self, value: Value) -> Truth:
        if isinstance(value, Cases):
            return truth(lift(self.contains, value))
        if kind(value) != "a set system":
            raise Undefined(f"a set system should stand here, not {kind(value)}")
        n = exact_set(value.ground()).count
        labelled = value.points == Set(range(1, n + 1))
        return labelled and all_of((n >= 1 if self.n is None else equal(n, self.n), any_of(value.members.values())))

    def fresh(self, name: str) -> System | AnySystem:
        if type(self.n) is not int:
            return AnySystem(*(variable(f"vc({term})", integer=True).term for term in (name, f"dual({name})")))
        return _unknown_system(name, self.n)

    def parts(self) -> Iterable[Value]:
        return [] if self.n is None else [self.n]


@lru_cache(maxsize=2)
def _unknown_system(name: str, n: int) -> System:
    """Kept, because the formula for its VC dimension is long, and the search and the kernel each need it."""
    return System(Set(range(1, n + 1)), MappingProxyType({mask: membership(name, mask) for mask in range(2**n)}))
