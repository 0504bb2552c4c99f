"""The members and the shattered points that a proof supplies, looked up in its facts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from shatterproof.kernel.cases import Value
from shatterproof.kernel.facts import Quantity
from shatterproof.kernel.families import Branch, Closure, Family, numbered
from shatterproof.kernel.goals import Realizes
from shatterproof.kernel.numbers import ratio
from shatterproof.kernel.polynomials import Term
from shatterproof.kernel.proof import Accepted, Proof
from shatterproof.kernel.reals import substitute
from shatterproof.kernel.rules.curves import S
from shatterproof.kernel.rules.step import Step, polynomial
from shatterproof.kernel.systems import System, mask_of, point_of
from shatterproof.kernel.values import Set, exact_set, is_exact

Space = Family | Closure | System
Points = tuple[Value, ...]


@dataclass(frozen=True)
class Member:
    branch: Branch
    parameters: tuple[Term, ...]


Fitter = Callable[[Points, Points], Sequence[Member]]
"""From the points inside and outside, the members that make the shape."""


def base_of(space: Family | Closure) -> Family:
    return space.base if isinstance(space, Closure) else space


def sides(points: Sequence[Value], mask: int) -> tuple[Points, Points]:
    """The points inside and outside, under a labelling."""
    inside, outside = (tuple(p for i, p in enumerate(points) if mask >> i & 1 == side) for side in (1, 0))
    return inside, outside


def facts_on(proof: Proof, name: str) -> Iterator[tuple[tuple[Any, ...], Any, Accepted]]:
    """For each fact whose topic begins with `name`: the rest of the topic, the content, and the step."""
    for step in proof.steps.values():
        for topic, content in step.facts:
            if isinstance(topic, tuple) and topic[0] == name:
                yield topic[1:], content, step


def member_for(proof: Proof, family: Family, inside: Points, outside: Points) -> Member | None:
    """The member by which the proof holds `inside` and misses `outside`."""
    if is_exact(inside + outside):
        points = Set.of(inside + outside)
        mask = mask_of(points.index[point] for point in inside)
        if cuts := proof.facts.find(("cuts", family, points), lambda masks: mask in masks):
            return Member(family.branches[cuts[mask][0]], tuple(cuts[mask][1]))
        for topic, _, step in facts_on(proof, "shattered"):
            if topic == (family, points) and step.stored["rule"] == "interpolate":
                return _interpolated(family, step, [point in inside for point in points.items])
    values = proof.facts.find(("exists", Realizes(family, inside, outside)))
    if isinstance(values, dict):
        parameters = tuple(values[name] for name in numbered("t", family.arity))
        for branch in family.branches:
            if replace(family, branches=(branch,)).realizes(parameters, inside, outside) is True:
                return Member(branch, parameters[: branch.arity])
    return None


def _interpolated(family: Family, step: Accepted, labels: Sequence[bool]) -> Member:
    [branch], symbols = family.branches, numbered("y", len(labels))
    positive = getattr(branch.member, "positive", True)
    values = {y: 1 if label == positive else -1 for y, label in zip(symbols, labels, strict=True)}
    terms = (polynomial(stored, {y: y for y in symbols}) for stored in step.stored["parameters"])
    return Member(branch, tuple(substitute(term, values) for term in terms))


def members_for(proof: Proof, space: Family | Closure, inside: Points, outside: Points) -> list[Member]:
    """One member; or for a closure, the members of its base that are to be combined. Empty if the proof has none."""
    if isinstance(space, Family):
        return [member] if (member := member_for(proof, space, inside, outside)) else []
    each, kept = (outside, inside) if space.meet else (inside, outside)
    everything, members = Set.of(inside + outside).items if is_exact(inside + outside) else (), []
    for part in [(point,) for point in each] or [()]:
        rests = kept, tuple(point for point in everything if point not in part)
        found = (member_for(proof, space.base, *(rest, part)[:: 1 if space.meet else -1]) for rest in rests)
        if (member := next(filter(None, found), None)) is None:
            return []
        members.append(member)
    return members


def shattered_points(proof: Proof, space: Space, count: int) -> Points | None:
    """The `count` points that the proof shows to be shattered."""
    for topic, _, _ in facts_on(proof, "shattered"):
        if topic[0] == space and topic[1].count == count:
            return tuple(topic[1].items)
    for topic, size, step in facts_on(proof, "at least"):
        if size == count and "points" in step.stored and topic == (Quantity("vc", (space,)),):
            return exact_set(proof.step(step.stored).term(step.stored["points"])).items
    if isinstance(space, System) and (indices := space.incidence.shattered(count)) is not None:
        return tuple(space.labels.items[index] for index in indices)
    return None


def along_curve(step: Step, count: int) -> tuple[Closure, Points, Fitter] | None:
    """Some points of the curve by which an `alternate` step shows that a closure shatters any number."""
    [space], stored = step.arguments("shatter_dim"), step.stored
    if (
        not isinstance(space, Closure)
        or stored["cuts"] < 2
        or (start := ("outside", "inside")[space.meet]) not in stored
    ):
        return None
    cuts, curve = numbered("c", stored["cuts"]), [polynomial(term, {S: S}) for term in stored["curve"]]
    terms, steps = [polynomial(term, {cut: cut for cut in cuts}) for term in stored[start]], 20 * count + len(cuts) + 1
    points = tuple(point_of([substitute(x, {S: ratio(20 * i + 10, steps)}) for x in curve]) for i in range(count))
    branch = stored["outside_branch" if not space.meet and "outside_branch" in stored else "branch"]

    def flipping(index: int) -> Member:
        """Around one point; for an index past the last, around none."""
        marks = [20 * index + 1, 20 * index + 19] if index < count else [20 * count - 1, 20 * count]
        marks += range(20 * count + 1, 20 * count + len(cuts) - 1)
        values = {cut: ratio(mark, steps) for cut, mark in zip(cuts, marks, strict=True)}
        return Member(space.base.branches[branch], tuple(substitute(term, values) for term in terms))

    def fit(inside: Points, outside: Points) -> list[Member]:
        return [flipping(points.index(point)) for point in (outside if space.meet else inside)] or [flipping(count)]

    return (space, points, fit) if len(set(points)) == count else None
