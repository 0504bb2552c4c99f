"""That a list of traces on given points is complete."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_

from shatterproof.kernel.clock import tick, ticking
from shatterproof.kernel.errors import require
from shatterproof.kernel.knowledge.facts import Fact
from shatterproof.kernel.knowledge.goals import Realizes
from shatterproof.kernel.rules.arguments import check_argument
from shatterproof.kernel.rules.step import Step, typed
from shatterproof.kernel.spaces.families import Family
from shatterproof.kernel.spaces.masks import positions, transposed
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.collections import Set, exact_set

Pattern = tuple[Sequence[int], Sequence[int]]
"""The positions of some points inside, and of some outside."""


def traces(step: Step) -> list[Fact]:
    """The traces that have witnesses are all: each `pattern` is refuted, and every other labelling shows a pattern.

    A pattern that names a `branch` is refuted for that branch alone, and then each branch is checked by itself.
    A family with no real parameter needs neither: it has at most one member for each branch, and these are listed.
    """
    family, listed = step.arguments("trace", Family)
    points = exact_set(listed)
    family.admit(points.items)
    masks = _complete_list(step, family, points) if family.arity else _by_branch(family, points)
    return [(("trace", family, points), System(points, dict.fromkeys(masks, True)))]


def _by_branch(family: Family, points: Set) -> list[int]:
    from shatterproof.kernel.spaces.members import cut_out

    branches = [branch for branch in family.branches if branch.allowed is not False]
    return sorted({mask for branch in branches for mask in cut_out(family, branch, points.items, [()])})


def _complete_list(step: Step, family: Family, points: Set) -> list[int]:
    alone = {number: replace(family, branches=(branch,)) for number, branch in enumerate(family.branches)}
    patterns: dict[int | None, list[Pattern]] = {None: []}
    for stored in step.field("patterns", list):
        tick()
        inside, outside = (typed(typed(stored, dict, "a pattern").get(side), list, side) for side in ("in", "out"))
        require(all(type(i) is int and 0 <= i < points.count for i in inside + outside), "a pattern has no such point")
        require(len({*inside, *outside}) == len(inside + outside), "a pattern repeats a point")
        branch = stored.get("branch")
        require(branch is None or typed(branch, int, "a branch") in alone, "the family has no such branch")
        sides = (tuple(points.items[i] for i in side) for side in (inside, outside))
        check_argument(step, Realizes(family if branch is None else alone[branch], *sides), stored)
        patterns.setdefault(branch, []).append((inside, outside))
    masks = sorted({mask for known in step.facts.every(("cuts", family, points)) for mask in known})
    shared = patterns.pop(None)
    for own in [patterns.get(number, []) for number in alone] if patterns else [[]]:
        check_complete(_showing_none(masks, points.count, own), points.count, shared + own)
    return masks


def _showing_none(masks: list[int], n: int, patterns: Sequence[Pattern]) -> list[int]:
    """Some of the masks. Any choice would be sound; these are the ones that a branch with these patterns can have."""
    holding, left = transposed(masks, n) if patterns else [], (1 << len(masks)) - 1
    for inside, outside in ticking(patterns):
        left &= ~reduce(and_, [*(holding[i] for i in inside), *(~holding[i] for i in outside)], -1)
    return [masks[bit] for bit in positions(left)]


def check_complete(masks: Sequence[int], n: int, patterns: Iterable[Pattern]) -> None:
    """A labelling that is not listed leaves the tree of listed prefixes at some point k, by flipping the label there.

    Require that each such flip shows a pattern whose last point is k. A set of masks is kept as an integer, with a bit
    for each mask.
    """
    ending: dict[int, list[Pattern]] = {}
    for pattern in patterns:
        ending.setdefault(max([*pattern[0], *pattern[1]], default=-1), []).append(pattern)
    require(len(masks) > 0 or -1 in ending, "no trace is listed, but the family is not shown to be empty")
    holding = transposed(masks, n)
    for k in range(n if masks else 0):
        tick()
        low, bit = (2 << k) - 1, 1 << k
        prefixes = [mask & low for mask in masks]
        listed = set(prefixes)
        leaving = int("".join(["0" if prefix ^ bit in listed else "1" for prefix in reversed(prefixes)]), 2)
        for inside, outside in ending.get(k, []):
            showing = -1  # the masks that show the pattern once their label at k is flipped
            for i in (*inside, *outside):
                showing &= holding[i] if (i in inside) != (i == k) else ~holding[i]
            leaving &= ~showing
        require(leaving == 0, "a labelling is neither listed nor ruled out")
