"""Collections that need not be listed. `fresh` gives a symbolic value that can stand for any one member."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from types import MappingProxyType
from typing import ClassVar, cast

from shatterproof.kernel.core.algebra import numbers
from shatterproof.kernel.core.algebra.numbers import INF, is_infinite, normal
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, awaits_quantity, variable
from shatterproof.kernel.core.algebra.reals import fraction
from shatterproof.kernel.core.encoding import Encoding, encoding
from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.core.logic.circuit import (
    Key,
    Literal,
    Truth,
    all_of,
    any_of,
    implies,
    negate,
    new_atom,
    shared,
)
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.spaces.systems import AnySystem, Membership, System
from shatterproof.kernel.core.values.arithmetic import whole
from shatterproof.kernel.core.values.cases import in_each_case
from shatterproof.kernel.core.values.collections import (
    Collection,
    List,
    OpenCollection,
    Set,
    as_set,
    collection,
    entries,
    equal,
    exact_set,
    items,
    same_kind,
)
from shatterproof.kernel.core.values.comparison import at_most, greatest, kind, real, truth
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Number, Value
from shatterproof.kernel.core.values.points import coordinates, point_of
from shatterproof.kernel.core.values.text import applied, show
from shatterproof.language import limits
from shatterproof.language.scope import QUALIFIER


class Domain(Collection):
    name: ClassVar[str]
    """In the claim language."""

    @property
    def term(self) -> str:
        return applied(QUALIFIER + self.name, *self.parts())

    def order_key(self, key_of: Callable[[Value], Key]) -> Key:
        return self.name, tuple(map(key_of, self.parts()))

    def fresh(self, name: str) -> Value:
        raise NotImplementedError


@dataclass(frozen=True)
class Reals(Domain):
    name = "reals"
    low: Number = -INF
    high: Number = INF

    def contains(self, value: Value) -> Truth:
        if kind(value) is not Kind.NUMBER:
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
class IntegerRange(Reals):
    """The integers from `low` to `high`."""

    name = ".."
    made_from = "the length of the range"

    @property
    def term(self) -> str:
        return "..".join(show(end, None, QUALIFIER) for end in self.parts())

    @property
    def count(self) -> float:
        return max(0, self.high - self.low + 1) if type(self.low) is int and type(self.high) is int else INF

    def entries(self) -> Iterable[Entry]:
        if type(self.low) is int and type(self.high) is int:
            return ((n, True) for n in range(self.low, self.high + 1))
        return super().entries()

    def contains(self, value: Value) -> Truth:
        if isinstance(value, Cases):
            return truth(in_each_case(self.contains, value))
        if kind(value) is not Kind.NUMBER:
            return equal(0, value)  # refuses what a listed range refuses
        between = super().contains(value)
        return between is not False and all_of((between, is_zero(fraction(real(value)))))

    def size(self) -> Value:
        if is_infinite(self.low) or is_infinite(self.high):
            return INF
        return greatest([(0, True), (normal(real(self.high) + 1 - real(self.low)), True)])

    def fresh(self, name: str) -> Term:
        return variable(name, integer=True).term


def integers(wd: Conditions, low: Value, high: Value) -> Collection:
    ends = [end if is_infinite(end) else whole(wd, end) for end in (low, high)]
    if low == INF or high == -INF:
        return Set(())
    if any(isinstance(end, Poly) and awaits_quantity(end) for end in ends):
        raise Blocked("the ends of a range must be known exactly", *ends)
    between = IntegerRange(*ends)
    return Set(n for n, _ in entries(between)) if between.count <= encoding.get().listed else between


@dataclass(frozen=True)
class Subsets(Domain):
    """The subsets of `base` with `chosen` items, or all of them if that is None."""

    name = "subsets"
    made_from = "the size of A in `subsets(A)`, or that of the subsets with `subsets(A, k)`"
    base: Collection
    chosen: int | None

    @property
    def count(self) -> float:
        n = int(self.base.count)
        return int(numbers.rational_power(2, n)) if self.chosen is None else numbers.choose(n, self.chosen)

    @property
    def ordered(self) -> bool:
        return self.base.ordered

    def entries(self) -> Iterator[Entry]:
        listed, k = list(self.base.entries()), self.chosen
        for part in _in_order(listed) if k is None else combinations(listed, k) if 0 <= k <= len(listed) else ():
            members = [item for item, _ in part]
            exact = self.base.ordered or not members
            subset = Set(members) if exact else OpenCollection(((member, True) for member in members), Kind.SET, False)
            yield subset, all_of(present for _, present in part)

    def contains(self, value: Value) -> Truth:
        subset = as_set(same_kind(value, Kind.SET))
        inside = all_of([implies(present, self.base.contains(item)) for item, present in subset.entries()])
        return all_of((inside, self.chosen is None or equal(subset.size(), self.chosen)))

    def size(self) -> Value:
        return self.count if isinstance(self.base, Set) else super().size()

    def fresh(self, name: str) -> Collection:
        listed = enumerate(entries(self.base))
        chosen = [(item, all_of((present, membership(name, i)))) for i, (item, present) in listed]
        return OpenCollection(chosen, Kind.SET, self.base.ordered)

    def parts(self) -> Iterable[Value]:
        return self.base, *([] if self.chosen is None else [self.chosen])


def _in_order(listed: Sequence[Entry]) -> Iterator[tuple[Entry, ...]]:
    yield ()
    for index, first in enumerate(listed):
        yield from ((first, *rest) for rest in _in_order(listed[index + 1 :]))


def membership(name: str, index: int) -> Literal:
    meaning = Membership(name, index)
    return shared(meaning, lambda: new_atom(meaning, ("membership", name), index))


@dataclass(frozen=True)
class Configs(Domain):
    """The lists of n distinct points of real d-space."""

    name = "configs"
    n: int
    d: int

    def contains(self, value: Value) -> Truth:
        if kind(value) is Kind.SET:
            raise Undefined("a configuration is a list, not a set; write `list(p in A: p)`")
        if kind(value) is not Kind.LIST or len(points := items(value)) != self.n:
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

    name = "systems"
    made_from = "n in `systems(n)`"
    n: Term | None

    @property
    def ordered(self) -> bool:
        return False

    @property
    def count(self) -> float:
        return 2**2**self.n - 1 if type(self.n) is int else INF

    def size(self) -> Value:
        return super().size() if self.count == INF else self.count

    def entries(self) -> Iterable[Entry]:
        if type(self.n) is not int:
            return super().entries()
        ground, masks = Set(range(1, self.n + 1)), range(2**self.n)
        choices = range(1, int(self.count) + 1)
        return ((System(ground, {m: True for m in masks if chosen >> m & 1}), True) for chosen in choices)

    def contains(self, value: Value) -> Truth:
        if isinstance(value, Cases):
            return truth(in_each_case(self.contains, value))
        if kind(value) is not Kind.SYSTEM:
            raise Undefined(f"a set system should stand here, not {kind(value)}")
        n = exact_set(collection(value).ground()).count
        value = cast(System, value)  # no other system has a ground set
        labelled = value.points == Set(range(1, n + 1))
        return labelled and all_of((n >= 1 if self.n is None else equal(n, self.n), any_of(value.members.values())))

    def fresh(self, name: str) -> System | AnySystem:
        if type(self.n) is not int:
            return AnySystem(*(variable(f"vc({term})", integer=True).term for term in (name, f"dual({name})")))
        return _unknown_system(name, self.n, encoding.get())

    def parts(self) -> Iterable[Value]:
        return [] if self.n is None else [self.n]


@lru_cache(maxsize=2)
def _unknown_system(name: str, n: int, thresholds: Encoding) -> System:
    """Open systems are equal only if identical. The last are kept, since the formula for a VC dimension is long."""
    members = MappingProxyType({mask: membership(name, mask) for mask in range(2**n)})
    return shared((name, n, thresholds), lambda: System(Set(range(1, n + 1)), members))
