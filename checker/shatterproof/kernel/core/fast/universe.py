"""The finite sets whose items are numbered, so that their subsets are bit masks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial, reduce
from operator import and_
from typing import cast

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import is_rational
from shatterproof.kernel.core.spaces.masks import positions, transposed
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import Set
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.language.lazy import cached_property

_MOST_ITEMS = 8192
_MOST_ENTRIES = 1 << 15


class Table(dict[int, int]):
    """A function of a mask, with its values remembered."""

    def __init__(self, function: Callable[[int], int]) -> None:
        self._function = function

    def __missing__(self, mask: int) -> int:
        tick()
        if len(self) > _MOST_ENTRIES:
            self.clear()
        self[mask] = value = self._function(mask)
        return value


class Universe:
    """Items of one shape, in the language's order. So any two can be compared, and Python's equality is ours.

    If they are sets, `inner` numbers their points, and `masks` has each as a mask over those.
    """

    def __init__(self, items: tuple[Value, ...], inner: Universe | None = None) -> None:
        self.items, self.inner = items, inner
        self.full = (1 << len(items)) - 1
        self.bits = {item: 1 << index for index, item in enumerate(items)}
        self.masks = [inner.mask(cast(Set, item).items) for item in items] if inner else []
        self.bits_by_mask = {mask: 1 << index for index, mask in enumerate(self.masks)}
        self.integers = not inner and all(type(item) is int for item in items)
        self.holding = Table(lambda points: self._each(self.columns, points))
        """The sets that hold all of some points."""
        self.missing = Table(lambda points: self._each(self._complements, points))
        """The sets that hold none of them."""

    def mask(self, items: Sequence[Value]) -> int:
        return sum(map(self.bits.__getitem__, items))

    def subset(self, mask: int) -> Set:
        return Set(map(self.items.__getitem__, positions(mask)))

    def system(self, members: int) -> System:
        assert self.inner
        return System(Set(self.inner.items), dict.fromkeys(sorted(self.masks[i] for i in positions(members)), True))

    @cached_property
    def columns(self) -> list[int]:
        """For each point, the sets that hold it."""
        assert self.inner
        return transposed(self.masks, len(self.inner.items))

    @cached_property
    def _complements(self) -> list[int]:
        return [self.full ^ column for column in self.columns]

    def _each(self, columns: list[int], points: int) -> int:
        return reduce(and_, map(columns.__getitem__, positions(points)), self.full)

    def shatters(self, members: int, points: int) -> bool:
        tick()
        return len({self.masks[i] & points for i in positions(members)}) == 1 << points.bit_count()

    def vc(self, members: int) -> int:
        return self._shattered_further([members], 0) if members else -1

    def _shattered_further(self, classes: list[int], start: int) -> int:
        """How many points from `start` on can join some shattered ones, given the members with each trace on those."""
        tick()
        most = 0
        for point, column in enumerate(self.columns[start:], start):
            if all(0 != members & column != members for members in classes):
                halves = [members & side for members in classes for side in (column, ~column)]
                most = max(most, 1 + self._shattered_further(halves, point + 1))
        return most


@lru_cache(maxsize=64)
def numbered(items: tuple[Value, ...], inner: Universe | None) -> Universe:
    return Universe(items, inner)


def universe_of(whole: Value) -> Universe | None:
    """That of the items of a set, or the members of a system. None if they are too many, or not of one shape."""
    if not (isinstance(whole, Set | System) and whole.exact and whole.count <= _MOST_ITEMS):
        return None
    items = tuple(item for item, _ in whole.entries())
    if isinstance(whole, System):
        inner = universe_of(whole.points)
    elif items and all(type(item) is Set for item in items):
        inner = _of_points(tuple(point for item in items for point in cast(Set, item).items))
    else:
        return _of_points(items)
    return numbered(items, inner) if inner and not inner.inner else None


def _of_points(points: tuple[Value, ...]) -> Universe | None:
    shapes = set(map(_shape, distinct := set(points)))
    if len(shapes) > 1 or None in shapes or len(distinct) > _MOST_ITEMS:
        return None
    return numbered(Set.of(distinct).items, None)


def _shape(point: Value) -> str | int | None:
    if type(point) is tuple:
        return len(point) if all(map(is_rational, point)) else None
    return "number" if is_rational(point) else "text" if type(point) is str else None


@lru_cache(maxsize=64)
def common(first: Universe, second: Universe) -> Universe | None:
    """One that has the items of both, if they are of one shape."""
    for empty, other in (first, second), (second, first):
        if not (empty.items or empty.inner):
            return other
    if first.inner and second.inner:
        inner = common(first.inner, second.inner)
        return inner and numbered(Set.of(first.items + second.items).items, inner)
    return None if first.inner or second.inner else _of_points(first.items + second.items)


@lru_cache(maxsize=64)
def renumbering(old: Universe, new: Universe) -> Callable[[int], int]:
    """From masks over one universe to masks over a larger one."""
    return partial(Table.__getitem__, Table(lambda mask: new.mask(old.subset(mask).items)))
