"""Finite set systems. A member is a bit mask over the ground set, with the truth that it belongs to the system."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import cast

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.polynomials import Term
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.errors import Blocked, TooLarge, Undefined
from shatterproof.kernel.core.logic.circuit import Key, Literal, Truth, all_of, any_of, iff, implies, negate, shared
from shatterproof.kernel.core.spaces.incidence import Incidence
from shatterproof.kernel.core.spaces.masks import mask_of, positions, transposed
from shatterproof.kernel.core.values.cases import count_of, order_encoded
from shatterproof.kernel.core.values.collections import (
    Collection,
    OpenCollection,
    Set,
    SortKey,
    alike,
    as_set,
    is_exact,
    limit_items,
    same_kind,
)
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Entry, Kind, Value
from shatterproof.kernel.core.values.text import show
from shatterproof.language.lazy import cached_property

_MOST_BITS = 4_000_000_000


@dataclass(frozen=True, order=True)
class Membership:
    """The meaning of an atom: whether the unknown `name` holds its possible member number `index`."""

    name: str
    index: int


def membership_of(atom: Literal) -> Membership:
    return cast(Membership, atom.meaning)


def gathered(members: Iterable[tuple[int, Truth]]) -> dict[int, Truth]:
    """A mask belongs if it does for any of the reasons given."""
    reasons: dict[int, list[Truth]] = {}
    for mask, truth in members:
        reasons.setdefault(mask, []).append(truth)
    tick()
    merged = ((mask, any_of(truths) if truths[1:] else truths[0]) for mask, truths in sorted(reasons.items()))
    return {mask: truth for mask, truth in merged if truth is not False}


class System(Collection):
    """`points` is the ground set. Where it is open which points are there, no two members agree on those that are.

    No member has the truth False: an `OpenCollection` would drop it, and the dual numbers its points as the members
    are numbered.
    """

    kind = Kind.SYSTEM

    def __init__(self, points: Collection, members: Mapping[int, Truth]) -> None:
        self.points = points
        self.members = members

    def __eq__(self, other: object) -> bool:
        if self is other or not (isinstance(other, System) and self.exact and other.exact):
            return self is other
        return self.points == other.points and self._content == other._content

    def __hash__(self) -> int:
        return hash(self.points) ^ self._fingerprint if self.exact else id(self)

    @cached_property
    def _content(self) -> frozenset[int]:
        return frozenset(self.members)

    @cached_property
    def _fingerprint(self) -> int:
        return hash(self._content) if self.points.count <= 64 else 0

    @cached_property
    def exact(self) -> bool:
        return self.points.exact and all(truth is True for truth in self.members.values())

    @property
    def ordered(self) -> bool:
        return self.points.exact

    @property
    def key(self) -> SortKey:
        return self.labels.key, tuple(self.subset(mask).key for mask in self._in_order)

    def order_key(self, key_of: Callable[[Value], Key]) -> Key:
        members = sorted(self.members.items()) if self.points.count <= 64 else []
        return self.kind.name, (key_of(self.points), *map(key_of, members))

    @property
    def count(self) -> int:
        return len(self.members)

    @property
    def listed(self) -> int:
        """No fewer than its members, and quick to find."""
        return self.count

    @property
    def labels(self) -> Set:
        if not isinstance(self.points, Set):
            raise Blocked("the ground set must be known exactly here", self.points)
        return self.points

    def ground(self) -> Collection:
        return self.points

    def parts(self) -> Iterable[Value]:
        return self.points, *self.members.values()

    def subset(self, mask: int) -> Collection:
        if isinstance(self.points, Set):
            return Set(map(self.points.items.__getitem__, positions(mask)))
        held = (entry for index, entry in enumerate(self.points.entries()) if mask >> index & 1)
        return OpenCollection(held, Kind.SET, self.points.ordered)

    @cached_property
    def _in_order(self) -> list[int]:
        return [mask for _, mask in sorted((positions(mask), mask) for mask in ticking(self.members))]

    @cached_property
    def _entries(self) -> list[Entry]:
        return [(self.subset(mask), self.members[mask]) for mask in ticking(self._in_order)]

    def entries(self) -> Iterable[Entry]:
        return self._entries

    def size(self) -> Value:
        return self.count if self.exact else count_of(self.members.values())

    def contains(self, value: Value) -> Truth:
        subset = as_set(same_kind(value, Kind.SET))
        if isinstance(subset, Set) and isinstance(self.points, Set) and alike(subset, self.points):
            inside = all(item in self.points.index for item in subset.items)
            return inside and self.members.get(mask_of(self.indices(subset.items)), False)
        return super().contains(subset)

    def indices(self, points: Iterable[Value]) -> list[int]:
        for point in points:
            if not is_exact(point):
                raise Blocked("the points must be known exactly here", point)
            if point not in self.labels.index:
                raise Undefined(f"{show(point)} is not in the ground set")
        return [self.labels.index[point] for point in points]

    def located(self, listed: Iterable[Entry], wd: Conditions, guard: Truth = True) -> list[tuple[int, Truth]]:
        """The index of each point, with the truth that it is there. One outside the ground set must not be there."""
        inside = []
        for point, present in listed:
            if is_exact(point) and point not in self.labels.index:
                wd.demand(negate(all_of((guard, present))), f"{show(point)} is not in the ground set")
            else:
                inside.append((point, present))
        return list(zip(self.indices([point for point, _ in inside]), (there for _, there in inside), strict=True))

    def cuts(self, indices: Sequence[int]) -> dict[int, Truth]:
        """The traces on some points, as masks over those points."""
        traces = self._within(mask_of(indices))
        if list(indices) == list(range(len(indices))):
            return traces
        return {mask_of(i for i, index in enumerate(indices) if mask >> index & 1): t for mask, t in traces.items()}

    def shatters(self, indices: Sequence[int]) -> Truth:
        traces = self._within(mask_of(indices))
        return len(traces) == 2 ** len(indices) and all_of(traces.values())

    def _within(self, kept: int) -> dict[int, Truth]:
        return gathered((mask & kept, truth) for mask, truth in self.members.items())

    @cached_property
    def incidence(self) -> Incidence:
        return Incidence(int(self.points.count), [positions(mask) for mask in self.members])

    @cached_property
    def vc(self) -> Value:
        """By going through the sets of points: directly if the system is exact, and otherwise as a formula."""
        sizes = range(min(int(self.points.count), self.count.bit_length() - 1) + 1)
        if self.exact:
            if self.count >> int(self.points.count):
                return int(self.points.count)
            return next((k for k in sizes if self.incidence.shattered(k) is None), len(sizes)) - 1
        there = [present for _, present in self.points.entries()]

        def some(k: int) -> Truth:
            parts = combinations(range(len(there)), k)
            return any_of(all_of((*(there[i] for i in part), self.shatters(part))) for part in parts)

        return order_encoded([(-1, True), *((k, some(k)) for k in sizes)])

    @cached_property
    def dual(self) -> System:
        listed, masks = list(self.entries()), self._in_order
        limit_cells(len(masks) * self.points.count)
        columns = transposed(masks, int(self.points.count))
        members = gathered(zip(columns, (present for _, present in self.points.entries()), strict=True))
        if self.exact:
            return System(Set(member for member, _ in listed), members)
        return System(
            OpenCollection(listed, Kind.SET, self.ordered), _distinct(members, [truth for _, truth in listed])
        )

    def narrowed(self, holding: set[Literal]) -> System:
        """The same system wherever these formulas hold, and with fewer possible members if they rule out many."""
        if self.exact or len(holding) * encoding.get().narrowed < self.count:
            return self
        kept = {mask: truth for mask, truth in self.members.items() if negate(truth) not in holding}
        if (self.count - len(kept)) * encoding.get().narrowed < self.count:
            return self
        return shared((self, tuple(kept)), lambda: System(self.points, kept))

    def mapped(self, change: Callable[[int], int]) -> System:
        """The same ground set, with each member changed by a one-to-one map."""
        return System(self.points, {change(mask): truth for mask, truth in self.members.items()})


def _distinct(members: Mapping[int, Truth], there: Sequence[Truth]) -> dict[int, Truth]:
    """Of members that agree on all the points that are there, keep the first."""
    kept: dict[int, Truth] = {}
    for mask, truth in members.items():
        differs = (implies(members[other], any_of(there[i] for i in positions(mask ^ other))) for other in kept)
        if (first := all_of((truth, *differs))) is not False:
            kept[mask] = first
    return kept


def limit_cells(count: float) -> None:
    if count > _MOST_BITS:
        raise TooLarge(f"this needs the system as a matrix, which may have {_MOST_BITS:,} cells")


def make_system(ground: Set, sets: Iterable[Entry], wd: Conditions) -> System:
    empty = System(ground, {})
    members = ((empty.located(as_set(member).entries(), wd, truth), truth) for member, truth in sets)
    return System(ground, gathered(pair for points, truth in members for pair in _possible(points, truth)))


def _possible(points: Sequence[tuple[int, Truth]], truth: Truth) -> Iterator[tuple[int, Truth]]:
    """Each mask that a member with these possible points may be, with the truth that it is."""
    sure = mask_of(index for index, present in points if present is True)
    unsure = [(index, present) for index, present in points if present is not True]
    limit_items(2 ** len(unsure))
    for chosen in range(2 ** len(unsure)):
        agrees = [iff(present, bool(chosen >> i & 1)) for i, (_, present) in enumerate(unsure)]
        yield sure | sum(1 << unsure[i][0] for i in positions(chosen)), all_of((truth, *agrees))


class AnySystem(Collection):
    """A system of unknown size. All that can be spoken of is its VC dimension and that of its dual."""

    kind = Kind.SYSTEM

    def __init__(self, vc: Term, dual_vc: Term) -> None:
        self.vc, self.dual_vc = vc, dual_vc

    @property
    def term(self) -> str:
        return str(self.kind)

    @property
    def dual(self) -> AnySystem:
        return AnySystem(self.dual_vc, self.vc)

    def ground(self) -> Collection:
        raise Blocked("no argument was found for systems of every size; try smaller claims, joined by `by`")

    def entries(self) -> Iterable[Entry]:
        return self.ground().entries()

    def parts(self) -> Iterable[Value]:
        return self.vc, self.dual_vc
