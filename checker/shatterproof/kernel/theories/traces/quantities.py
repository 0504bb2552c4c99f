"""`realizes`, `trace` and `shatters`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra.numbers import INF, rank
from shatterproof.kernel.core.builtins.combinators import combine, finite, range_space
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.evaluator.functions import Call, builtin
from shatterproof.kernel.core.evaluator.knowledge import Knowledge, Quantity
from shatterproof.kernel.core.evaluator.statements import Chooser, Evaluating, Exists, choose_reals
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, implies
from shatterproof.kernel.core.rules.step import STATEMENTS, expect
from shatterproof.kernel.core.spaces.domains import Subsets
from shatterproof.kernel.core.spaces.families import Closure, Family
from shatterproof.kernel.core.spaces.masks import mask_of
from shatterproof.kernel.core.spaces.systems import System, gathered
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
    is_exact,
    items,
    limit_items,
)
from shatterproof.kernel.core.values.comparison import kind
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Kind, Value
from shatterproof.kernel.core.values.presence import for_the_items, needs_cases, presence_cases
from shatterproof.kernel.facts import AllTraces, Fact, GrowthAtMost, Refuted, Shattered, SomeTraces, Unrealizable


@dataclass(frozen=True)
class Realizes(Exists):
    """Some member holds all of `inside` and none of `outside`."""

    sort = "realizes"
    family: Family
    inside: tuple[Value, ...]
    outside: tuple[Value, ...]

    @staticmethod
    def of(family: Value, inside: Value, outside: Value) -> Realizes:
        return Realizes(expect(family, Family), *(tuple(items(side, ordered=False)) for side in (inside, outside)))

    def __hash__(self) -> int:
        """Of the first points only: there may be very many, and a fraction is slow to hash."""
        return hash((self.family, len(self.inside), self.inside[:32], self.outside[:32]))

    @property
    def parts(self) -> tuple[Value, ...]:
        return self.family, self.inside, self.outside

    def holds(self, evaluator: Evaluating, choose: Chooser, wd: Conditions) -> Truth:
        parameters = choose_reals(choose, (f"t{index + 1}" for index in range(self.family.arity)))
        return self.family.realizes(parameters, self.inside, self.outside)

    def refuted(self) -> list[Fact]:
        is_labelling = set(self.inside).isdisjoint(self.outside)
        return [Refuted(self), *[Unrealizable(self.family, self.inside, self.outside)] * is_labelling]


STATEMENTS["realizes"] = Realizes.of


@dataclass(frozen=True)
class Traces(Quantity):
    name = "trace"
    family: Family
    points: Set


@dataclass(frozen=True)
class Shatters(Quantity):
    name = "shatters"
    family: Family
    points: Set


def labelling(family: Family, points: Sequence[Value], mask: int) -> Realizes:
    sides = (tuple(point for i, point in enumerate(points) if mask >> i & 1 == side) for side in (1, 0))
    return Realizes(family, *sides)


@builtin("realizes(F, A, B): some member holds all of A and none of B", informed=True)
def _realizes(call: Call, wd: Conditions, value: Value, inside: Value, outside: Value) -> Truth:
    if isinstance(space := range_space(value), System):
        return _realized_in(space, space.located(entries(inside), wd), space.located(entries(outside), wd))
    return for_the_items(lambda own, *sides: realizes(call.facts, own, space, *sides), wd, inside, outside)


def _realized_in(system: System, inside: Sequence[tuple[int, Truth]], outside: Sequence[tuple[int, Truth]]) -> Truth:
    listed = [*inside, *outside]
    distinct = sorted({index for index, _ in listed})
    bits = [distinct.index(index) for index, _ in listed]

    def fits(mask: int) -> Iterator[Truth]:
        return (implies(there, (mask >> bits[i] & 1) == (i < len(inside))) for i, (_, there) in enumerate(listed))

    return any_of(all_of((truth, *fits(mask))) for mask, truth in system.cuts(distinct).items())


def realizes(
    facts: Knowledge, wd: Conditions, family: Family | Closure, inside: Sequence[Value], outside: Sequence[Value]
) -> Truth:
    if isinstance(family, Closure):
        # An intersection holds `inside` and misses `outside` just if each outside point is missed by a member that
        # holds `inside`. Likewise for a union.
        parts = [(inside, [p]) for p in outside] if family.meet else [([p], outside) for p in inside]
        return all_of([realizes(facts, wd, family.base, *part) for part in parts or [(inside, outside)]])
    family.admit(wd, [*inside, *outside])
    goal = Realizes(family, tuple(inside), tuple(outside))
    held, missed, points = _as_sets(goal)
    if held & missed or facts.find(Unrealizable, family, lambda f: {*f.inside} <= held and {*f.outside} <= missed):
        return False

    def is_listed(fact: SomeTraces) -> bool:
        return mask_of(i for i, p in enumerate(ticking(fact.subject[1].items)) if p in held) in fact.members

    return facts.find(SomeTraces, (family, points), is_listed) is not None or goal.truth(facts)


@lru_cache(maxsize=4)
def _as_sets(goal: Realizes) -> tuple[frozenset[Value], frozenset[Value], Set | None]:
    """The points inside, those outside, and all of them if they are exact. A set remembers its items' hashes."""
    held, missed = frozenset(ticking(goal.inside)), frozenset(ticking(goal.outside))
    return held, missed, Set.of(held | missed) if is_exact(goal.inside + goal.outside) else None


@builtin("trace(F, P): the finite system that F cuts out of the points P", informed=True)
def _trace(call: Call, wd: Conditions, space: Value, points: Value) -> System:
    return trace(call.facts, wd, range_space(space), points)


def trace(facts: Knowledge, wd: Conditions, space: Family | Closure | System, listed: Value) -> System:
    points = as_set(listed)
    if isinstance(space, System):
        return System(points, space.cuts(space.indices(exact_set(points).items)))
    if isinstance(space, Closure):
        return finite(combine("intersections" if space.meet else "unions", trace(facts, wd, space.base, points), INF))
    if needs_cases(points):
        return _trace_by_cases(facts, wd, space, points)
    places = items(points, ordered=False)
    if known := facts.find(AllTraces, (space, points)):
        return known.system
    space.admit(wd, places)
    if isinstance(points, Set):
        raise Blocked("the traces are not all known", Traces(space, points))
    return System(points, gathered((m, labelling(space, places, m).truth(facts, m)) for m in _masks(len(places))))


def _trace_by_cases(facts: Knowledge, wd: Conditions, family: Family, points: Collection) -> System:
    """Where it is open which symbolic points are there, as when some may coincide. A member has only those that are."""
    reasons: dict[Value, list[Truth]] = {}
    for point, present in entries(points):
        reasons.setdefault(point, []).append(present)
    ground = OpenCollection(((point, any_of(truths)) for point, truths in reasons.items()), Kind.SET, False)
    position = {point: index for index, (point, _) in enumerate(ground.entries())}
    limit_items(3**ground.count * 100)
    members = []
    for [places], applies in presence_cases(ground):
        wd.under(applies, partial(family.admit, points=places), None)
        for mask in range(2 ** len(places)):
            goal = labelling(family, places, mask)
            members.append((mask_of(map(position.__getitem__, goal.inside)), all_of((applies, goal.truth(facts)))))
    return System(ground, gathered(members))


def _masks(points: int) -> range:
    """Of the labellings of points that are not exact. Each is a goal of its own, which costs as much as 100 items."""
    limit_items(2**points * 100)
    return range(2**points)


@builtin("shatters(F, P): every subset of P is cut out", informed=True)
def _shatters(call: Call, wd: Conditions, space: Value, points: Value) -> Truth:
    return shatters(call.facts, range_space(space), points, wd)


def shatters(facts: Knowledge, space: Family | Closure | System, listed: Value, wd: Conditions) -> Truth:
    points, is_list = as_set(listed), kind(listed) is Kind.LIST
    if is_list:
        wd.demand(
            equal(points.size(), collection(listed).size()), "a point is repeated, so the list cannot be shattered"
        )
    if isinstance(space, System):
        if isinstance(points, Set):
            return space.shatters(space.indices(points.items))
        if not points.ordered:
            raise Blocked("the points must be known exactly here", points)
        # Every part of the set is shattered just if the set is.
        each = entries(Subsets(points, None))
        return all_of([implies(on, wd.under(on, partial(shatters, facts, space, part), False)) for part, on in each])
    if not is_list and needs_cases(points):
        return for_the_items(lambda own, there: shatters(facts, space, List(there), own), wd, points)
    places = items(listed if is_list else points, ordered=False)
    if isinstance(space, Closure):
        # An intersection cuts out every subset just if it can keep all the points, and all but any one.
        parts = [[[*places[:i], *places[i + 1 :]], places[i : i + 1]] for i in range(len(places) + 1)]
        return all_of([realizes(facts, wd, space.base, *(part if space.meet else part[::-1])) for part in parts])
    space.admit(wd, places)
    if rank(facts.lowest(GrowthAtMost, space, lambda fact: fact.shattered, INF)) < rank(len(places)):
        return False
    if not isinstance(points, Set):
        return all_of([labelling(space, places, mask).truth(facts) for mask in _masks(len(places))])
    if facts.find(Shattered, (space, points)):
        return True
    if facts.find(Unrealizable, space, lambda fact: all(p in points.index for p in fact.inside + fact.outside)):
        return False
    return facts.atom(Shatters(space, points))
