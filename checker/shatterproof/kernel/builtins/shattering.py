"""Traces, shattering and the quantities that count them.

For exact points the topics are ("cuts", family, points), a set of masks that members cut out, and
("trace", family, points), the system of all of them.
"""

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations

from shatterproof.kernel.algebra.numbers import INF
from shatterproof.kernel.builtins.combinators import combine, range_space
from shatterproof.kernel.builtins.table import Call, builtin
from shatterproof.kernel.clock import tick, ticking
from shatterproof.kernel.errors import Blocked
from shatterproof.kernel.knowledge import growth
from shatterproof.kernel.knowledge.facts import Facts, Quantity
from shatterproof.kernel.knowledge.goals import Realizes, labelling
from shatterproof.kernel.logic.circuit import Truth, all_of, any_of, implies
from shatterproof.kernel.spaces.domains import Subsets
from shatterproof.kernel.spaces.families import Closure, Family
from shatterproof.kernel.spaces.masks import mask_of
from shatterproof.kernel.spaces.systems import AnySystem, System, gathered
from shatterproof.kernel.values.arithmetic import at_most, greatest, integer, whole
from shatterproof.kernel.values.cases import Entry, Value
from shatterproof.kernel.values.collections import (
    Set,
    afford_items,
    as_set,
    collection,
    entries,
    equal,
    exact_set,
    is_exact,
    items,
)
from shatterproof.kernel.values.guards import demand, under

_FEW = 16
_AT_ONCE, _AT_ONCE_IF_FEW = 10_000, 2_000_000
"""The cells of the largest system that the evaluator searches itself, and the same with few points or few sets."""


@builtin("realizes(F, A, B): some member holds all of A and none of B", informed=True)
def _realizes(call: Call, space: Value, inside: Value, outside: Value) -> Truth:
    if isinstance(range_space(space), System):
        return _realized_in(space, list(entries(inside)), list(entries(outside)))
    return realizes(call.facts, space, items(inside, ordered=False), items(outside, ordered=False))


def _realized_in(system: System, inside: Sequence[Entry], outside: Sequence[Entry]) -> Truth:
    listed = [*inside, *outside]
    indices = system.indices([point for point, _ in listed])
    distinct = sorted(set(indices))
    bits = [distinct.index(index) for index in indices]

    def fits(mask: int) -> Iterator[Truth]:
        return (implies(there, (mask >> bits[i] & 1) == (i < len(inside))) for i, (_, there) in enumerate(listed))

    return any_of(all_of((truth, *fits(mask))) for mask, truth in system.cuts(distinct).items())


def realizes(facts: Facts, family: Family | Closure, inside: Sequence[Value], outside: Sequence[Value]) -> Truth:
    if isinstance(family, Closure):
        # An intersection holds `inside` and misses `outside` just if each outside point is missed by a member that
        # holds `inside`. Likewise for a union.
        parts = [(inside, [p]) for p in outside] if family.meet else [([p], outside) for p in inside]
        return all_of([realizes(facts, family.base, *part) for part in parts or [(inside, outside)]])
    family.admit([*inside, *outside])
    goal = Realizes(family, tuple(inside), tuple(outside))
    held, missed, points = _as_sets(goal)
    if held & missed or facts.find(("impossible", family), lambda f: {*f.inside} <= held and {*f.outside} <= missed):
        return False

    def listed(masks: Container[int]) -> bool:
        return points is not None and mask_of(i for i, p in enumerate(ticking(points.items)) if p in held) in masks

    return facts.find(("cuts", family, points), listed) is not None or goal.truth(facts)


@lru_cache(maxsize=4)
def _as_sets(goal: Realizes) -> tuple[frozenset[Value], frozenset[Value], Set | None]:
    """The points inside, those outside, and all of them if they are exact. A set remembers its items' hashes."""
    held, missed = frozenset(ticking(goal.inside)), frozenset(ticking(goal.outside))
    return held, missed, Set.of(held | missed) if is_exact(goal.inside + goal.outside) else None


@builtin("trace(F, P): the finite system that F cuts out of the points P", informed=True)
def _trace(call: Call, space: Value, points: Value) -> System:
    return trace(call.facts, range_space(space), points)


def trace(facts: Facts, space: Family | Closure | System, listed: Value) -> System:
    points = as_set(listed)
    if isinstance(space, System):
        return System(points, space.cuts(space.indices(exact_set(points).items)))
    if isinstance(space, Closure):
        closed: System = combine("intersections" if space.meet else "unions", trace(facts, space.base, points), INF)
        return closed
    places = items(points, ordered=False)
    if (known := facts.find(("trace", space, points))) is not None:
        system: System = known
        return system
    space.admit(places)
    if isinstance(points, Set):
        raise Blocked("the traces are not all known", Quantity("trace", (space, points)))
    return System(points, gathered((m, labelling(space, places, m).truth(facts, m)) for m in _masks(len(places))))


def _masks(points: int) -> range:
    """Of the labellings of points that are not exact. Each is a goal of its own, which costs as much as 100 items."""
    afford_items(2**points * 100)
    return range(2**points)


@builtin("shatters(F, P): every subset of P is cut out", informed=True)
def _shatters(call: Call, space: Value, points: Value) -> Truth:
    return shatters(call.facts, range_space(space), points)


def shatters(facts: Facts, space: Family | Closure | System, listed: Value) -> Truth:
    points = as_set(listed)
    if collection(listed).kind == "a list":
        demand(equal(points.size(), collection(listed).size()), "a point is repeated, so the list cannot be shattered")
    if isinstance(space, System):
        if isinstance(points, Set):
            return space.shatters(space.indices(points.items))
        if not points.ordered:
            raise Blocked("the points must be known exactly here", points)
        # Every part of the set is shattered just if the set is.
        each = entries(Subsets(points, None))
        return all_of([implies(there, under(there, partial(shatters, facts, space, p), False)) for p, there in each])
    places = items(listed if collection(listed).kind == "a list" else points, ordered=False)
    if isinstance(space, Closure):
        # An intersection cuts out every subset just if it can keep all the points, and all but any one.
        parts = [([*places[:i], *places[i + 1 :]], places[i : i + 1]) for i in range(len(places) + 1)]
        return all_of([realizes(facts, space.base, *(part if space.meet else reversed(part))) for part in parts])
    space.admit(places)
    if growth.vc_range(facts, space)[1] < len(places):
        return False
    if not isinstance(points, Set):
        return all_of([labelling(space, places, mask).truth(facts) for mask in _masks(len(places))])
    if facts.find(("shattered", space, points)):
        return True
    if facts.find(("impossible", space), lambda fact: all(p in points.index for p in fact.inside + fact.outside)):
        return False
    return facts.atom(Quantity("shatters", (space, points)))


def _finite_form(facts: Facts, value: Value) -> Family | Closure | System:
    """A family on a finite ground set is the system of its traces."""
    space = range_space(value)
    return space if isinstance(space, System) or space.ground is None else trace(facts, space, space.ground)


@builtin("vc(F): the most points that F shatters; `inf` if there is no most, and -1 if F has no members", informed=True)
def _vc(call: Call, value: Value) -> Value:
    if isinstance(value, AnySystem):
        return value.vc
    space = _finite_form(call.facts, value)
    goal = Quantity("vc", (space,))
    if not isinstance(space, System):
        return call.facts.quantity(goal, *growth.vc_range(call.facts, space), finite=False)
    points = int(space.points.count)
    most = _AT_ONCE_IF_FEW if min(points, space.listed) <= _FEW else _AT_ONCE
    if not space.exact or points * space.listed <= most:
        return space.vc
    return call.facts.quantity(goal, *call.facts.bounds(goal, -1, points))


@builtin("growth(F, n): the most traces on at most n points", informed=True)
def _growth(call: Call, value: Value, n: Value) -> Value:
    demand(at_most(0, n := whole(n)), "the number of points cannot be negative")
    space = _finite_form(call.facts, value)
    if not isinstance(space, System):
        return growth.growth(call.facts, space, Quantity("growth", (space, n)), n)
    sizes = []
    for part in combinations(range(space.labels.count), min(integer(n), space.labels.count)):
        tick()
        sizes.append((System(Set(part), space.cuts(part)).size(), True))
        if sizes[-1][0] == 2 ** len(part):
            break
    return greatest(sizes)


@builtin("shatter_dim(F): the least integer d >= 0 with growth(F, n) in O(n^d), or `inf`", informed=True)
def _shatter_dim(call: Call, value: Value) -> Value:
    space = range_space(value)
    if isinstance(space, System) or space.ground is not None:
        return 0
    goal = Quantity("shatter_dim", (space,))
    return call.facts.quantity(goal, *growth.exponent_range(call.facts, space), finite=False)


@builtin("B(n, k): the most sets on n points that shatter no k points", informed=True)
def _most_sets(call: Call, n: Value, k: Value) -> Value:
    demand(at_most(0, n := whole(n)), "the number of points cannot be negative")
    if type(n) is int and (k == INF or type(k) is int):
        k = min(k, n + 1)  # no more than n points can be shattered
    k = integer(k, 0)
    return growth.growth(call.facts, ("B", k), Quantity("B", (n, k)), n) if k else 0
