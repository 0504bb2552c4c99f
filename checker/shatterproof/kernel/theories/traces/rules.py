"""That some subsets of given points are traces, and that no others are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_
from typing import TypeAlias

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import Rational
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Step, expect
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.spaces.masks import positions, transposed
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import Set, exact_set
from shatterproof.kernel.facts import AllTraces, Fact, GrowthAtLeast, Shattered, SomeTraces
from shatterproof.kernel.theories.traces.quantities import Realizes

Pattern: TypeAlias = tuple[Sequence[int], Sequence[int]]
"""The positions of some points inside, and of some outside."""


def family_and_points(context: Context, about: str, name: str) -> tuple[Family, Set]:
    value, listed = context.arguments(about, name)
    family, points = expect(value, Family), exact_set(listed)
    family.admit(context.wd, points.items)
    return family, points


@dataclass(frozen=True)
class Members(Step):
    """About `trace(F, P)`. The definition is applied to members: each the number of its branch, then its parameters."""

    rule = "members"
    about: str
    members: tuple[tuple[Rational, ...], ...]

    def check(self, context: Context) -> list[Fact]:
        from shatterproof.kernel.theories.traces.members import cut_out

        family, points = family_and_points(context, self.about, "trace")
        branches: dict[int, list[tuple[Rational, ...]]] = {}
        for member in self.members:
            if not (member and type(branch := member[0]) is int and 0 <= branch < len(family.branches)):
                raise Rejected("the family has no such branch")
            require(len(member) == family.branches[branch].arity + 1, "a member has the wrong number of parameters")
            branches.setdefault(branch, []).append(member[1:])
        masks = {
            mask: (branch, member)
            for branch, listed in branches.items()
            for mask, member in zip(cut_out(family, family.branches[branch], points.items, listed), listed, strict=True)
        }
        facts: list[Fact] = [SomeTraces((family, points), masks), GrowthAtLeast(family, points.count, len(masks))]
        return [*facts, Shattered((family, points))] if len(masks) >> points.count else facts


@dataclass(frozen=True)
class Forbidden:
    """A pattern that no member shows; with a `branch`, no member of that branch."""

    inside: tuple[int, ...]
    outside: tuple[int, ...]
    argument: Argument
    branch: int | None = None


@dataclass(frozen=True)
class NoOtherTraces(Step):
    """About `trace(F, P)`. The traces that have members are all, since every other labelling shows a forbidden pattern.

    If a pattern is for one branch, then each branch is checked by itself. A family with no real parameter needs no
    pattern: it has at most one member for each branch, and these are listed.
    """

    rule = "traces"
    about: str
    patterns: tuple[Forbidden, ...] = ()

    def check(self, context: Context) -> list[Fact]:
        family, points = family_and_points(context, self.about, "trace")
        require(family.arity > 0 or not self.patterns, "a finite family needs no pattern")
        masks = self._complete_list(context, family, points) if family.arity else _by_branch(family, points)
        return [AllTraces((family, points), System(points, dict.fromkeys(masks, True)))]

    def _complete_list(self, context: Context, family: Family, points: Set) -> list[int]:
        patterns: dict[int | None, list[Pattern]] = {None: []}
        for pattern in ticking(self.patterns):
            pattern.argument.refute(context, shown(family, points, pattern))
            patterns.setdefault(pattern.branch, []).append((pattern.inside, pattern.outside))
        masks = sorted({mask for known in context.facts.every(SomeTraces, (family, points)) for mask in known.members})
        common = patterns.pop(None)
        for own in [patterns.get(number, []) for number in range(len(family.branches))] if patterns else [[]]:
            check_complete(_showing_none(masks, points.count, own), points.count, common + own)
        return masks


def shown(family: Family, points: Set, pattern: Forbidden) -> Realizes:
    """The statement that some member shows the pattern."""
    both = pattern.inside + pattern.outside
    require(all(0 <= i < points.count for i in both), "a pattern has no such point")
    require(len(set(both)) == len(both), "a pattern repeats a point")
    if pattern.branch is not None:
        family = replace(family, branches=(family.branch(pattern.branch),))
    return Realizes(family, *(tuple(points.items[i] for i in side) for side in (pattern.inside, pattern.outside)))


def _by_branch(family: Family, points: Set) -> list[int]:
    from shatterproof.kernel.theories.traces.members import cut_out

    branches = [branch for branch in family.branches if branch.allowed is not False]
    return sorted({mask for branch in branches for mask in cut_out(family, branch, points.items, [()])})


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
