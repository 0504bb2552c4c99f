"""`realizes`, `shatters` and `trace` on given points."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from shatterproof.kernel.api import (
    AllTraces,
    Array,
    BySigns,
    Family,
    Forbidden,
    List,
    Members,
    NoOtherTraces,
    Realizes,
    Set,
    Shatters,
    Traces,
    Value,
    is_exact,
    normal,
    show,
)
from shatterproof.search.naming import FoundMember
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.realizability.enumeration import across_branches, enumerate_traces
from shatterproof.search.realizability.oracle import RealizabilityOracle
from shatterproof.search.realizability.patterns import ForbiddenPattern
from shatterproof.search.trials import add_witness

_WRITTEN_OUT = 24
_MANY_BRANCHES = 32
_MOST_LISTED = 10
"""Past this many points, a formula for the members is tried before a list of them."""


def tasks(prover: Prover, open_goal: OpenGoal[Realizes | Shatters | Traces]) -> Iterable[Task]:
    match goal := open_goal.goal:
        case Realizes():
            work = partial(_realizes, prover, goal)
        case Shatters():
            work = partial(_shatters, prover, goal)
        case Traces():
            work = partial(list_traces, prover, goal)
    return [Task(("given", goal), work)]


def _realizes(prover: Prover, goal: Realizes) -> Work[None]:
    points = goal.inside + goal.outside
    oracle = RealizabilityOracle(prover, goal.family, points)
    labelling = np.arange(len(points)), np.arange(len(points)) < len(goal.inside)
    found = yield from oracle.fit(*labelling)
    if isinstance(found, ForbiddenPattern):
        _add_pattern(oracle, found)
        # The kernel looks up each labelling of irrational points by itself, and not by its parts.
        if not is_exact(points) and (whole := (yield from oracle.writer.at_irrationals(*labelling, found.lemmas))):
            _add_pattern(oracle, whole)
    elif found is None:
        prover.note(goal, "given", "no member was found, and no proof that there is none")
    elif is_exact(points):
        union = " | ".join(_side(prover, side) for side in (goal.inside, goal.outside))
        _add_members(prover, goal.family, union, [found])
    else:
        parameters = [*found.parameters, *[0] * goal.family.arity][: goal.family.arity]
        values = {f"t{index + 1}": value for index, value in enumerate(parameters)}
        add_witness(prover, goal, values)


def _shatters(prover: Prover, goal: Shatters) -> Work[None]:
    family, points = goal.family, goal.points
    oracle = RealizabilityOracle(prover, family, points.items)
    if _MOST_LISTED < points.count <= family.arity and oracle.single and oracle.single.exact_lift:
        from shatterproof.search.lower_bounds.interpolation import interpolate_at

        if interpolate_at(prover, family, points):
            return
    if len(family.branches) >= max(_MANY_BRANCHES, 2**points.count // 4):
        match (yield from across_branches(oracle)):
            case ForbiddenPattern() as pattern:
                return _add_pattern(oracle, pattern)
            case list(members):
                return _add_members(prover, family, prover.name.text(points), members)
    found = yield from enumerate_traces(oracle, until_pattern=True)
    if found.patterns:
        _add_pattern(oracle, found.patterns[0])
    elif found.undecided:
        _note_undecided(oracle, goal, *found.undecided[0])
    else:
        _add_members(prover, family, prover.name.text(points), found.members)


def list_traces(prover: Prover, goal: Traces) -> Work[None]:
    family, points = goal.family, goal.points
    if not family.arity:
        prover.add(NoOtherTraces(prover.name.quantity(goal)))
        return
    prover.note(goal, "given", "the list of traces is not finished")
    members: dict[int, FoundMember] = {}
    patterns: list[Forbidden] = []
    for number, branch in enumerate(family.branches):
        oracle = RealizabilityOracle(prover, replace(family, branches=(branch,)), points.items)
        found = yield from enumerate_traces(oracle)
        if found.undecided:
            _note_undecided(oracle, goal, *found.undecided[0])
            return
        for mask, member in zip(found.masks, found.members, strict=True):
            members.setdefault(mask, FoundMember(number, member.parameters))
        patterns += [pattern.stated(number if family.branches[1:] else None) for pattern in found.patterns]
    _add_members(prover, family, prover.name.text(points), list(members.values()))
    about = prover.name.quantity(goal)
    if prover.add(NoOtherTraces(about, tuple(patterns))) and (known := prover.facts.find(AllTraces, (family, points))):
        prover.name.derived[known.system] = about


def _add_members(prover: Prover, family: Family, points: str, members: Sequence[FoundMember]) -> None:
    about = f"{prover.name.call('trace', family)[:-1]}, {points})"
    prover.add(Members(about, tuple((branch, *map(normal, parameters)) for branch, parameters in members)))


def _add_pattern(oracle: RealizabilityOracle, pattern: ForbiddenPattern) -> None:
    sides = (tuple(oracle.points[i] for i in side) for side in (pattern.inside, pattern.outside))
    about = oracle.prover.name.about(Realizes(oracle.family, *sides))
    oracle.prover.add(BySigns(about, pattern.argument))


def _side(prover: Prover, points: Sequence[Value]) -> str:
    """The claim's own term for the points, if it has one as a list or as a set."""
    text = len(points) > _WRITTEN_OUT and (prover.name.known(List(points)) or prover.name.known(Set(points)))
    return f"({text})" if text else prover.name.text(List(points))


def _note_undecided(oracle: RealizabilityOracle, goal: Shatters | Traces, positions: Array, labels: Array) -> None:
    inside, outside = (show(List(oracle.points[i] for i in positions[side]), 6) for side in (labels, ~labels))
    oracle.prover.note(goal, "given", f"it is open whether some member holds {inside} and none of {outside}")
