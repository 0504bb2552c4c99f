"""What the facts say about one call of a built-in function."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import cast

from shatterproof.kernel.api import (
    INF,
    Closure,
    Conditions,
    Covered,
    Family,
    HullsMeet,
    Proof,
    RadiusAtLeast,
    SomeTraces,
    System,
    Unrealizable,
    Value,
    Witnessed,
    at_most,
    bounds,
    exact_set,
    growth_range,
    integer,
    items,
    less,
    mask_of,
    multiply,
    range_space,
    rank,
    rational_points,
    real,
    show,
    trace,
    vc_range,
)
from shatterproof.language.syntax import Node
from shatterproof.present.evidence.findings import (
    Apart,
    Finding,
    Impossible,
    Realized,
    RealizedInSystem,
    Shattered,
    Traces,
    Unshattered,
    of_balls,
)
from shatterproof.present.evidence.lookup import facts_of
from shatterproof.present.evidence.members import (
    Points,
    Space,
    base_of,
    decided_by_base,
    members_for,
    shattered_points,
    sides,
)
from shatterproof.present.evidence.weights import witnessed_meeting


def name_of(term: Node, space: Space) -> str:
    """What to call a family or a system: as the claim does, but a family not by a variable."""
    return show(space) if term.free and isinstance(space, Family | Closure) else term.text


@dataclass(frozen=True)
class Call:
    proof: Proof
    node: Node
    args: list[Value]
    value: Value

    @property
    def space(self) -> Space:
        return range_space(self.args[0])

    @property
    def name(self) -> str:
        return name_of(self.node.args[0], self.space)

    def points(self, index: int) -> Points:
        return tuple(items(self.args[index], ordered=False))


def _vc(call: Call) -> Iterator[Finding]:
    space, (low, high) = call.space, bounds(call.value)
    if not isinstance(space, System) and (ground := base_of(space).ground) is not None:
        space = trace(call.proof.facts, Conditions(), space, ground)
    points = shattered_points(call.proof, space, low) if type(low) is int and low > 0 else None
    if points:
        yield Shattered(call.name, space, points, largest=low == high)
    said_already = points and low == high
    says_nothing = high == INF or (isinstance(space, System) and high == space.points.count)
    if not (said_already or says_nothing):
        yield Unshattered(call.name, space, integer(high) + 1)


def _shatters(call: Call) -> Iterator[Finding]:
    space, points = call.space, call.points(1)
    if call.value:
        yield Shattered(call.name, space, points)
    elif isinstance(space, System):
        cuts = space.cuts(space.indices(points))
        missing = next(mask for mask in range(len(cuts) + 1) if mask not in cuts)
        yield Impossible(call.name, space, *sides(points, missing), points)
    elif found := _ruled_out(call, space, points, points, points):
        yield found
    elif rank(most := vc_range(call.proof.facts, space)[1]) < rank(len(points)):
        yield Unshattered(call.name, space, integer(most) + 1)


def _ruled_out(call: Call, space: Family | Closure, inside: Points, outside: Points, points: Points) -> Finding | None:
    """The fewest points among these whose labelling the proof rules out."""
    fitting = [
        Impossible(call.name, space, fact.inside, fact.outside, points, getattr(step, "argument", None))
        for fact, step in facts_of(call.proof, Unrealizable)
        if fact.subject == base_of(space) and decided_by_base(space, fact.inside, fact.outside)
        if {*fact.inside} <= {*inside} and {*fact.outside} <= {*outside}
    ]
    return min(fitting, key=lambda found: len(found.inside + found.outside), default=None)


def _realizes(call: Call) -> Iterator[Finding]:
    space, inside, outside = call.space, call.points(1), call.points(2)
    points = tuple(dict.fromkeys(inside + outside))
    if not call.value:
        if on_both_sides := tuple(filter(set(outside).__contains__, inside)):
            inside = outside = on_both_sides[:1]
        fewer = None if isinstance(space, System) else _ruled_out(call, space, inside, outside, points)
        yield fewer or Impossible(call.name, space, inside, outside, points)
    elif isinstance(space, System):
        held, missed = (mask_of(space.indices(side)) for side in (inside, outside))
        mask = next(mask for mask in space.members if mask & held == held and not mask & missed)
        yield RealizedInSystem(call.name, space, inside, outside, space.subset(mask))
    elif members := members_for(call.proof, space, inside, outside):
        yield Realized(call.name, space, inside, outside, members)


def _hulls_meet(call: Call) -> Iterator[Finding]:
    goal = HullsMeet.of(*call.args)
    if not call.value:
        yield Apart((goal.first, goal.second))
    elif (fact := call.proof.facts.find(Witnessed, goal)) and (meeting := witnessed_meeting(goal, fact)):
        yield meeting


def _balls(call: Call) -> Iterator[Finding]:
    """For `enclosing_ball`, `radius` and `outliers`: the best cover, and the best lower bound."""
    points, asked = rational_points(call.args[0]), 1 if call.node.name == "enclosing_ball" else call.args[1]
    k = points.count if asked == INF else min(integer(asked), points.count)
    covers, needs = call.proof.facts.every(Covered, (points, k)), call.proof.facts.every(RadiusAtLeast, (points, k))
    if call.node.name == "outliers":
        squared = multiply(real(call.args[2]), real(call.args[2]))
        covers = sorted((c for c in covers if at_most(c.squared, squared) is True), key=lambda c: len(c.missed))
        needs = sorted((n for n in needs if less(squared, n.squared) is True), key=lambda n: -n.spared)
    else:
        covers = sorted((cover for cover in covers if not cover.missed), key=lambda cover: cover.squared)
        needs = sorted(needs, key=lambda need: -need.squared)
    yield from (*map(of_balls, covers[:1]), *map(of_balls, needs[:1]))


def _trace(call: Call) -> Iterator[Finding]:
    if isinstance(call.args[0], Family | Closure):
        yield Traces(
            call.name, call.args[0], exact_set(call.args[1]).items, cast(System, call.value).members, complete=True
        )


def _growth(call: Call) -> Iterator[Finding]:
    family, n = call.args
    if isinstance(family, Family) and type(n) is int:
        low, high = growth_range(call.proof.facts, family, n)
        for fact, _ in facts_of(call.proof, SomeTraces):
            (subject, points), masks = fact.subject, fact.members
            if (subject, points.count, len(masks)) == (family, n, low):
                yield Traces(call.name, family, points.items, masks, low == high, high if high < 2**n else None)
                return


def realized(proof: Proof, name: str, space: Space, points: Points, subset: Value, variable: str) -> Realized | None:
    """The member that cuts a subset out of the points."""
    if isinstance(space, System):
        return None
    inside = exact_set(subset)
    outside = tuple(point for point in points if point not in inside.index)
    members = members_for(proof, space, inside.items, outside)
    return Realized(name, space, inside.items, outside, members, variable) if members else None


CALLS: dict[str, Callable[[Call], Iterator[Finding]]] = {
    "vc": _vc,
    "shatters": _shatters,
    "realizes": _realizes,
    "hulls_meet": _hulls_meet,
    "trace": _trace,
    "growth": _growth,
    **dict.fromkeys(("enclosing_ball", "radius", "outliers"), _balls),
}
