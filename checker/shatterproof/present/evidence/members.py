"""The members and the shattered points that a proof supplies, looked up in its facts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from shatterproof.kernel.api import (
    Accepted,
    Branch,
    Closure,
    Family,
    Proof,
    Quantity,
    Realizes,
    Set,
    System,
    Term,
    Value,
    exact_set,
    is_exact,
    mask_of,
    numbered,
    positions,
    substitute,
)

Space = Family | Closure | System
Points = tuple[Value, ...]


@dataclass(frozen=True)
class Member:
    branch: Branch
    parameters: tuple[Term, ...]


def base_of(space: Family | Closure) -> Family:
    return space.base if isinstance(space, Closure) else space


def sides(points: Sequence[Value], mask: int) -> tuple[Points, Points]:
    """The points inside and outside, under a labelling."""
    inside, outside = (tuple(p for i, p in enumerate(points) if mask >> i & 1 == side) for side in (1, 0))
    return inside, outside


def by_size(mask: int) -> tuple[int, list[int]]:
    """The order in which labellings are shown."""
    return mask.bit_count(), positions(mask)


def facts_on(proof: Proof, name: str) -> Iterator[tuple[tuple[Any, ...], Any, Accepted]]:
    """For each fact whose topic begins with `name`: the rest of the topic, the content, and the step."""
    for step in proof.steps.values():
        for topic, content in step.facts:
            if isinstance(topic, tuple) and topic[0] == name:
                yield topic[1:], content, step


def member_for(proof: Proof, family: Family, inside: Points, outside: Points) -> Member | None:
    """A member by which the proof holds `inside` and misses `outside`."""
    if not family.arity:
        return _with_parameters(family, (), inside, outside)
    if is_exact(inside + outside) and (member := _cutting(proof, family, inside, outside)):
        return member
    values = proof.facts.find(("exists", Realizes(family, inside, outside)))
    if not isinstance(values, dict):
        return None
    return _with_parameters(family, tuple(values[name] for name in numbered("t", family.arity)), inside, outside)


def _with_parameters(family: Family, parameters: tuple[Term, ...], inside: Points, outside: Points) -> Member | None:
    for branch in family.branches:
        if replace(family, branches=(branch,)).realizes(parameters, inside, outside) is True:
            return Member(branch, parameters[: branch.arity])
    return None


def _cutting(proof: Proof, family: Family, inside: Points, outside: Points) -> Member | None:
    """From a step about these points, or about more."""

    def includes_them(subject: Space, points: Set) -> bool:
        return subject == family and all(point in points.index for point in inside + outside)

    for (subject, points), cuts, _ in facts_on(proof, "cuts"):
        if includes_them(subject, points):
            held, missed = (mask_of(points.index[point] for point in side) for side in (inside, outside))
            for mask in [held] if held in cuts else cuts:
                if mask & held == held and not mask & missed:
                    return listed_member(family, cuts[mask])
    for (subject, points), _, step in facts_on(proof, "shattered"):
        if step.stored["rule"] == "interpolate" and includes_them(subject, points):
            return _interpolated(family, step, [point in inside for point in points.items])
    return None


def listed_member(family: Family, entry: tuple[int, Sequence[Term]]) -> Member:
    """From an entry of a fact on "cuts"."""
    branch, parameters = entry
    return Member(family.branches[branch], tuple(parameters))


def _interpolated(family: Family, step: Accepted, labels: Sequence[bool]) -> Member:
    [branch], symbols = family.branches, numbered("y", len(labels))
    positive = getattr(branch.member, "positive", True)
    values = {y: 1 if label == positive else -1 for y, label in zip(symbols, labels, strict=True)}
    terms = (polynomial(stored, {y: y for y in symbols}) for stored in step.stored["parameters"])
    return Member(branch, tuple(substitute(term, values) for term in terms))


def members_for(proof: Proof, space: Family | Closure, inside: Points, outside: Points) -> list[Member]:
    """One member; or for a closure, the members of its base that are to be combined. Empty if the proof has none."""
    if isinstance(space, Family):
        labellings = [(inside, outside)]
    elif space.meet:
        labellings = [(inside, (point,)) for point in outside] or [(inside, ())]
    else:
        labellings = [((point,), outside) for point in inside] or [((), outside)]
    members = [member for sides in labellings if (member := member_for(proof, base_of(space), *sides))]
    return members if len(members) == len(labellings) else []


def decided_by_base(space: Family | Closure, inside: Points, outside: Points) -> bool:
    """Whether a labelling that no member of the base gives is given by no intersection or union of members either."""
    return isinstance(space, Family) or len(outside if space.meet else inside) <= 1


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
