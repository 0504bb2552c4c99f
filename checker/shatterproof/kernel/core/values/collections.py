"""Lists and sets, and equality between values of every kind."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias, cast

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import INF, RATIONALS, Extended, is_extended, rank
from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, iff, implies, is_truth, negate
from shatterproof.kernel.core.values.cases import count_of, in_each_case
from shatterproof.kernel.core.values.comparison import at_most, kind, truth
from shatterproof.kernel.core.values.kinds import Cases, Entry, Kind, Structure, Value
from shatterproof.kernel.core.values.layouts import FLAT_POINT, Layout, incomparable, layout_around, merged_layout
from shatterproof.language import limits
from shatterproof.language.lazy import cached_property

_MANY = 10_000
_SCALARS = frozenset((*RATIONALS, float, str))

SortKey: TypeAlias = tuple["str | Extended | SortKey", ...]


class Collection(Structure):
    """What a variable can range over."""

    kind = Kind.SET
    made_from = "the sizes in it"
    """What to bound, if it is too large."""

    @property
    def ordered(self) -> bool:
        """Whether `entries` come in the order that the language defines."""
        return True

    @property
    def count(self) -> float:
        """No fewer than its entries; infinite if they cannot be listed."""
        return INF

    @property
    def key(self) -> SortKey:
        """If it is exact: where it stands in lexicographic order."""
        raise NotImplementedError

    def entries(self) -> Iterable[Entry]:
        """Its possible items, each with the truth that it is there. No item of a set is there twice."""
        raise Blocked("an infinite or unknown range cannot be listed", *self.parts())

    def contains(self, value: Value) -> Truth:
        return any_of([all_of((present, equal(item, value))) for item, present in self.entries()])

    def ground(self) -> Collection:
        """Of a set system."""
        raise NotImplementedError

    def size(self) -> Value:
        return count_of(present for _, present in self.entries())


class _Items(Collection):
    def __init__(self, items: Iterable[Value]) -> None:
        self.items = tuple(items)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, _Items) and type(other) is type(self) and self.items == other.items)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Of a long one, only some items count: a fraction is slow to hash."""
        return hash(self.items[:: len(self.items) // 2000 + 1])

    @cached_property
    def key(self) -> SortKey:
        return tuple(map(sort_key, self.items))

    @cached_property
    def own_layout(self) -> Layout:
        return layout_around(self.kind, [(-1, self.layout)] if isinstance(self, Set) else _by_position(self.items))

    @property
    def count(self) -> int:
        return len(self.items)

    def entries(self) -> Iterable[Entry]:
        return ((item, True) for item in self.items)

    def size(self) -> int:
        return len(self.items)

    def parts(self) -> Iterable[Value]:
        return self.items


class Set(_Items):
    """Exact values, which the caller gives sorted and without repeats."""

    @property
    def exact(self) -> bool:
        return True

    @staticmethod
    def of(items: Iterable[Value]) -> Set:
        distinct = list(dict.fromkeys(items))
        if len(distinct) > 1000 and set(map(type, distinct)) != {int}:  # a rough order spares most exact comparisons
            with suppress(ArithmeticError, LookupError, TypeError, ValueError):
                distinct.sort(key=lambda item: float(cast(int, item[0] if type(item) is tuple else item)))
        try:
            return Set(sorted(cast(list[int], distinct)))  # where Python can compare them, its order is ours
        except TypeError:
            nested = Set(sorted(distinct, key=sort_key))
            _ = nested.layout  # refuses items that cannot be compared
            return nested

    @cached_property
    def index(self) -> dict[Value, int]:
        return {item: position for position, item in enumerate(self.items)}

    @cached_property
    def _types(self) -> frozenset[type]:
        return frozenset(map(type, self.items))

    @cached_property
    def layout(self) -> Layout:
        """That of all its items together."""
        nested = () if self._types <= _SCALARS else set(map(_layout, ticking(self.items)))
        return merged_layout(*nested)

    def contains(self, value: Value) -> Truth:
        if not is_exact(value):
            return super().contains(value)
        if value in self.index:
            return True
        if self.items and type(value) not in self._types:
            equal(self.items[0], value)  # refuses kinds that cannot be compared; numbers come first
        if type(value) not in _SCALARS and (layout := _layout(value)):
            merged_layout(self.layout, layout)
        return False


class List(_Items):
    kind = Kind.LIST
    distinct = False
    """Whether its items are known to differ, where that cannot be seen from them."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, List) and super().__eq__(other) and self._traits == other._traits

    __hash__ = _Items.__hash__

    @cached_property
    def _traits(self) -> tuple[object, ...]:
        """What Python's equality of the items overlooks; to Python, `true` is 1."""
        return () if self.exact else (self.distinct, *map(type, self.items))

    @cached_property
    def exact(self) -> bool:
        return all(map(is_exact, self.items))

    @cached_property
    def as_set(self) -> Collection:
        return OpenCollection(self.entries(), Kind.SET, False) if self.distinct else make_set(self.entries())

    def contains(self, value: Value) -> Truth:
        return self.as_set.contains(value)


class OpenCollection(Collection):
    """A list or set of which it is open what is there, or a set of values that are not exact.

    If it is a set and `ordered`, its items are exact and differ.
    """

    def __init__(self, entries: Iterable[Entry], kind: Kind, ordered: bool) -> None:
        self._entries = [entry for entry in entries if entry[1] is not False]
        self.kind, self._ordered = kind, ordered

    @property
    def ordered(self) -> bool:
        return self._ordered

    @property
    def count(self) -> int:
        return len(self._entries)

    def entries(self) -> Iterable[Entry]:
        return self._entries

    @cached_property
    def _lookup(self) -> dict[Value, Truth] | None:
        return dict(self._entries) if self.kind is Kind.SET and self.ordered else None

    def contains(self, value: Value) -> Truth:
        if self._lookup is not None and is_exact(value) and value in self._lookup:
            return self._lookup[value]
        return super().contains(value)

    def parts(self) -> Iterable[Value]:
        return (part for entry in self._entries for part in entry)


class MixedTuple(tuple["Value", ...]):
    """A tuple that holds a formula. In a plain tuple, `true` would equal 1."""

    def __eq__(self, other: object) -> bool:
        return type(other) is MixedTuple and List(self) == List(other)

    __hash__ = tuple.__hash__


def is_exact(value: Value) -> bool:
    """Whether Python's `==` and hash on it are the language's equality."""
    if type(value) is tuple:
        return _SCALARS.issuperset(map(type, value)) or all(map(is_exact, value))
    return type(value) in _SCALARS or (isinstance(value, Structure) and value.exact)


def _layout(value: Value) -> Layout:
    if type(value) in _SCALARS:
        return frozenset()
    if isinstance(value, _Items):
        return value.own_layout
    if isinstance(value, tuple):
        return FLAT_POINT if _SCALARS.issuperset(map(type, value)) else layout_around(Kind.POINT, _by_position(value))
    return layout_around(kind(value), [(-1, exact_set(collection(value).ground()).layout)])


def _by_position(parts: Sequence[Value]) -> list[tuple[int, Layout]]:
    return [] if _SCALARS.issuperset(map(type, parts)) else list(enumerate(map(_layout, parts)))


def alike(first: Set, second: Set) -> bool:
    """Whether Python may compare their items: they are of one type, going by the first of each, and of one layout."""
    one_type = len({*map(type, first.items[:1] + second.items[:1])}) < 2
    return one_type and (second.layout <= FLAT_POINT or first.layout == second.layout)


def sort_key(value: Value) -> SortKey:
    """Lexicographic order, on exact values."""
    if is_extended(value):
        return "", *rank(value)
    if isinstance(value, tuple):
        return Kind.POINT, tuple(map(sort_key, value))
    return kind(value), value.key if isinstance(value, Collection) else str(value)


def limit_items(count: float, what: str = "the sizes in it") -> None:
    if count > limits.ITEMS:
        raise TooLarge(f"this is too large to list: the limit is {limits.ITEMS:,} items. Bound {what}")


def collection(value: Value) -> Collection:
    if isinstance(value, Cases):
        parts = [(collection(case), truth) for case, truth in value.table()]
        merged = [(item, all_of((truth, present))) for part, truth in parts for item, present in entries(part)]
        if all(part.kind is not Kind.LIST for part, _ in parts):
            return make_set(merged)
        return OpenCollection(merged, Kind.LIST, all(part.ordered for part, _ in parts))
    if not isinstance(value, Collection):
        raise Undefined(f"a set or a list should stand here, not {kind(value)}")
    return value


def entries(value: Value) -> Iterable[Entry]:
    listed = collection(value)
    if (count := listed.count) != INF:
        limit_items(count, listed.made_from)
    return ticking(listed.entries()) if _MANY < count < INF else listed.entries()


def items(value: Value, ordered: bool = True) -> Sequence[Value]:
    """The items of a collection of which it is known what is there."""
    if isinstance(value, _Items):
        return value.items
    listed = list(entries(value))
    if any(present is not True for _, present in listed) or (ordered and not collection(value).ordered):
        raise Blocked("the items of a set or list must be known here", value)
    return [item for item, _ in listed]


def make_point(*parts: Value) -> tuple[Value, ...]:
    limit_items(_leaves(parts))
    return MixedTuple(parts) if any(map(is_truth, parts)) else parts


def _leaves(value: tuple[Value, ...]) -> int:
    """Python hashes a point in one go, which takes this many steps."""
    tick()
    return sum(_leaves(part) if isinstance(part, tuple) else 1 for part in value)


def make_list(listed: Iterable[Entry]) -> Collection:
    bag = OpenCollection(listed, Kind.LIST, True)
    return List(item for item, _ in bag.entries()) if all(present is True for _, present in bag.entries()) else bag


def make_set(listed: Iterable[Entry]) -> Collection:
    listed = [(_listed(item), present) for item, present in listed if present is not False]
    if not all(is_exact(item) for item, _ in listed):
        kept: list[Entry] = []
        for item, present in listed:
            tick()
            if kind(item) in (Kind.FORMULA, Kind.FAMILY, Kind.GRAPH):
                raise Undefined(f"a set cannot hold {kind(item)}; a list can")
            kept.append((item, all_of((present, *(negate(all_of((there, equal(old, item)))) for old, there in kept)))))
        return OpenCollection(kept, Kind.SET, False)
    if all(present is True for _, present in listed):
        return Set.of(item for item, _ in listed)
    truths: dict[Value, list[Truth]] = {}
    for item, present in listed:
        truths.setdefault(item, []).append(present)
    merged = [(item, any_of(truths[item])) for item in Set.of(truths).items]
    return (
        Set(item for item, _ in merged) if all(t is True for _, t in merged) else OpenCollection(merged, Kind.SET, True)
    )


def _listed(value: Value) -> Value:
    """A range or a power set, written out."""
    lazy = isinstance(value, Collection) and not isinstance(value, _Items | OpenCollection) and value.kind is Kind.SET
    return make_set(entries(value)) if lazy else value


def as_set(value: Value) -> Collection:
    if isinstance(value, Set | List):
        return value if isinstance(value, Set) else value.as_set
    listed = collection(value)
    return listed if isinstance(listed, OpenCollection) and listed.kind is Kind.SET else make_set(entries(listed))


def exact_set(value: Value) -> Set:
    result = as_set(value)
    if not isinstance(result, Set):
        raise Blocked("a set must be known exactly here", value)
    return result


def equal(left: Value, right: Value) -> Truth:
    if type(left) is type(right) and is_exact(left) and is_exact(right):
        if left == right:
            return True
        if type(left) not in _SCALARS:
            merged_layout(_layout(left), _layout(right))
        return False
    kinds = kind(left), kind(right)
    if kinds == (Kind.NUMBER, Kind.NUMBER):
        return all_of((at_most(left, right), at_most(right, left)))
    if isinstance(left, Cases) or isinstance(right, Cases):
        return truth(in_each_case(equal, left, right))
    match kinds:
        case (Kind.TEXT, Kind.NUMBER) | (Kind.NUMBER, Kind.TEXT):
            return False
        case (Kind.FORMULA, Kind.FORMULA):
            return iff(truth(left), truth(right))
        case (Kind.POINT, Kind.POINT) | (Kind.LIST, Kind.LIST):
            first, second = (side if isinstance(side, tuple) else items(side) for side in (left, right))
            return len(first) == len(second) and all_of(list(map(equal, first, second)))
        case (Kind.FUNCTION, Kind.FUNCTION):
            return all_of(map(equal, cast(Structure, left).parts(), cast(Structure, right).parts()))
        case (Kind.SET, Kind.SET):
            small, large = sorted((collection(left), collection(right)), key=lambda side: side.count)
            return (within := is_within(small, large)) is not False and all_of((within, is_within(large, small)))
        case (Kind.SYSTEM, Kind.SYSTEM):
            return all_of(
                (equal(collection(left).ground(), collection(right).ground()), equal(as_set(left), as_set(right)))
            )
    raise incomparable(*kinds)


def is_within(part: Collection, whole: Collection) -> Truth:
    return all_of([implies(present, whole.contains(item)) for item, present in entries(part)])


def same_kind(value: Value, wanted: Kind) -> Collection:
    """The value, which is to be compared with collections of the kind `wanted`."""
    if (listed := collection(value)).kind != wanted:
        raise incomparable(listed.kind, wanted)
    return listed
