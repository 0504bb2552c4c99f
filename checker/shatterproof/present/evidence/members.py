"""The members and the shattered points that a proof supplies, looked up in its facts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from shatterproof.kernel.api import (
    AtLeast,
    Branch,
    Closure,
    Family,
    FormulaWitness,
    Interpolate,
    Proof,
    Realizes,
    Set,
    Shattered,
    SomeTraces,
    System,
    Term,
    Value,
    VcDimension,
    Witnessed,
    exact_set,
    is_exact,
    mask_of,
    numbered,
    point_of,
    positions,
    real,
    substitute,
)
from shatterproof.present.evidence.lookup import facts_of, terms_in, witness_of

Space = Family | Closure | System
Points = tuple[Value, ...]
T = TypeVar("T")


@dataclass(frozen=True)
class Member:
    branch: Branch
    parameters: tuple[Term, ...]

    def gives(self, family: Family, inside: Sequence[Value], outside: Sequence[Value]) -> bool:
        """By the kernel's definition, exactly: whether it is in the family, and holds and misses these points."""
        return replace(family, branches=(self.branch,)).realizes(self.parameters, inside, outside) is True


def base_of(space: Family | Closure) -> Family:
    return space.base if isinstance(space, Closure) else space


def sides(points: Sequence[T], mask: int) -> tuple[tuple[T, ...], tuple[T, ...]]:
    """The points inside and outside, under a labelling."""
    inside, outside = (tuple(p for i, p in enumerate(points) if mask >> i & 1 == side) for side in (1, 0))
    return inside, outside


def by_size(mask: int) -> tuple[int, list[int]]:
    """The order in which labellings are shown."""
    return mask.bit_count(), positions(mask)


def member_for(proof: Proof, family: Family, inside: Points, outside: Points) -> Member | None:
    """A member by which the proof holds `inside` and misses `outside`."""
    if not family.arity:
        return _with_parameters(family, (), inside, outside)
    if is_exact(inside + outside) and (member := _from_traces(proof, family, inside, outside)):
        return member
    if not (fact := proof.facts.find(Witnessed, Realizes(family, inside, outside))):
        return None
    return _with_parameters(family, tuple(real(fact.values[t]) for t in numbered("t", family.arity)), inside, outside)


def _with_parameters(family: Family, parameters: tuple[Term, ...], inside: Points, outside: Points) -> Member | None:
    members = (Member(branch, parameters[: branch.arity]) for branch in family.branches)
    return next((member for member in members if member.gives(family, inside, outside)), None)


def _from_traces(proof: Proof, family: Family, inside: Points, outside: Points) -> Member | None:
    """From a step about these points, or about more."""

    def includes_them(subject: Space, points: Set) -> bool:
        return subject == family and all(point in points.index for point in inside + outside)

    for fact, _ in facts_of(proof, SomeTraces):
        if includes_them(*fact.subject):
            held, missed = (mask_of(fact.subject[1].index[point] for point in side) for side in (inside, outside))
            for mask in [held] if held in fact.members else fact.members:
                if mask & held == held and not mask & missed:
                    return listed_member(fact, mask)
    for shattered, step in facts_of(proof, Shattered):
        if isinstance(step, Interpolate) and includes_them(*shattered.subject):
            return _interpolated(family, step, [point in inside for point in shattered.subject[1].items])
        if isinstance(step, FormulaWitness) and includes_them(*shattered.subject):
            rows = step.rows(family)
            labels = {y: int(point_of(row) in inside) for y, row in zip(numbered("y", len(rows)), rows, strict=True)}
            return Member(family.branches[step.branch], tuple(substitute(term, labels) for term in step.terms(family)))
    return None


def listed_member(fact: SomeTraces, mask: int) -> Member:
    branch, parameters = fact.members[mask]
    return Member(fact.subject[0].branches[branch], parameters)


def _interpolated(family: Family, step: Interpolate, labels: Sequence[bool]) -> Member:
    [branch], symbols = family.branches, numbered("y", len(labels))
    positive = getattr(branch.member, "positive", True)
    values = {y: 1 if label == positive else -1 for y, label in zip(symbols, labels, strict=True)}
    return Member(branch, tuple(substitute(term, values) for term in terms_in(symbols, step.parameters)))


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
    for subject, points in (fact.subject for fact, _ in facts_of(proof, Shattered)):
        if subject == space and points.count == count:
            return tuple(points.items)
    if fact := proof.facts.find(AtLeast, VcDimension(space), lambda fact: fact.bound == count):
        return exact_set(witness_of(fact)["points"]).items
    if isinstance(space, System) and (indices := space.incidence.shattered(count)) is not None:
        return tuple(space.labels.items[index] for index in indices)
    return None
