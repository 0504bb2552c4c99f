"""Bounds on the greatest score of a member: a subdivision from above, and one member from below."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from shatterproof.kernel.api import (
    AllTraces,
    Array,
    Heaviest,
    LargestGap,
    Members,
    MostHeld,
    Subdivide,
    Traces,
    items,
    mask_of,
    normal,
    positions,
    weights_of,
)
from shatterproof.search.naming import FoundMember
from shatterproof.search.nets.branch_and_bound import BranchAndBound
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Meter, Prover, Task, Work

if TYPE_CHECKING:
    from shatterproof.search.realizability.oracle import RealizabilityOracle

_CUTS_IN_A_SLICE = 100
_MOST_CUTS = 300_000
_MOST_LISTED = 2_000
"""On more points than this, the traces are listed only when nothing else is left."""
_LISTING_DELAY = 6
_MISFITS_ADDED = 4


def tasks(prover: Prover, open_goal: OpenGoal[Heaviest]) -> Iterable[Task]:
    """Where too many vectors of lifted parameters belong to no member, only a list of the traces helps."""
    goal = open_goal.goal
    traces = Traces(goal.family, weights_of(goal).points)
    if prover.facts.find(AllTraces, traces.args):
        return
    cuts = None if open_goal.exact else tuple(sorted({query.cut for query in open_goal.queries}))
    own = Task(("subdivide", goal, cuts), partial(_bound, prover, goal, cuts))
    listing = Task(("listing", traces), partial(_list, prover, traces))
    yield own
    if prover.has_ended(own):
        yield listing
    elif traces.points.count <= _MOST_LISTED:
        yield replace(listing, delay=_LISTING_DELAY)


def _list(prover: Prover, traces: Traces) -> Work[None]:
    from shatterproof.search.realizability.tasks import list_traces

    yield from list_traces(prover, traces)


def _bound(prover: Prover, goal: Heaviest, cuts: tuple[int, ...] | None) -> Work[None]:
    """For each m in `cuts`, settle whether the greatest score is at most m. Without `cuts`, find it."""
    search, meter = BranchAndBound(goal), Meter(_CUTS_IN_A_SLICE)

    def is_settled() -> bool:
        low = search.best[0] if search.best else -1
        return low >= search.bound if cuts is None else not any(low <= m < search.bound for m in cuts)

    while not is_settled():
        if search.cuts_made > _MOST_CUTS or not search.advance():
            prover.note(goal, "nets", "no subdivision of the parameters was found")
            return
        prover.note(goal, "nets", "the subdivision of the parameters is not finished")
        yield from meter.pause(1)
    family, points, sample = map(prover.name.text, goal.args)
    if search.best and (cuts is None or any(m < search.best[0] for m in cuts)):
        if member := (yield from _member(prover, goal, search.best[1])):
            about = f"{prover.name.tidy('standard.trace')}({family}, ({points}) | ({sample}))"
            prover.add(Members(about, ((member.branch, *map(normal, member.parameters)),)))
        else:
            prover.note(goal, "nets", "no member was found for the best lifted parameters")
    if cuts is None or any(search.bound <= m for m in cuts):
        quantity = "most_held" if isinstance(goal, MostHeld) else "largest_gap"
        prover.add(Subdivide(quantity, family, points, sample, search.bound, tuple(search.cuts())))  # type: ignore[arg-type]


def _member(prover: Prover, goal: Heaviest, mask: int) -> Work[FoundMember | None]:
    """One that cuts out the mask. For a net, it need only hold the mask and miss the sample."""
    from shatterproof.search.realizability.oracle import RealizabilityOracle

    points, sample = weights_of(goal).points.items, set(items(goal.sample))
    labels = np.array([digit == "1" for digit in reversed(format(mask, f"0{len(points)}b"))])
    matters = labels | [isinstance(goal, LargestGap) or point in sample for point in points]
    oracle = RealizabilityOracle(prover, goal.family, [points[i] for i in np.flatnonzero(matters)])
    return (yield from _fitted(oracle, labels[matters]))


def _fitted(oracle: "RealizabilityOracle", labels: Array) -> Work[FoundMember | None]:
    """Where each point outside needs a case split, fit a few points, and add some of the misfits until none is left."""
    wanted, rng = mask_of(np.flatnonzero(labels).tolist()), Random(0)
    chosen = list(range(len(labels))) if oracle.single else []
    while True:
        among = np.array(sorted(chosen), dtype=int)
        if not isinstance(found := (yield from oracle.fit(among, labels[among])), FoundMember):
            return None
        if not (misfits := positions(oracle.masks(found.branch, [found.parameters])[0] ^ wanted)):
            return found
        chosen += rng.sample(misfits, min(len(misfits), _MISFITS_ADDED))
        yield
