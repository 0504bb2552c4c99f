"""The bounds that a family's formula suggests: which rule, on how many points, with which capacity for each part.

No solver is called here, so a family without such structure costs next to nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, product
from math import comb

from shatterproof.kernel.api import (
    Family,
    Literal,
    MemberPart,
    Pigeonhole,
    Poly,
    Polynomial,
    SortByAngle,
    SortByKey,
    StructureStep,
    below,
    degree,
    factors_in,
    negate,
    parts_in,
    polynomials_of,
)
from shatterproof.search.structure.runs import MOST_LABELS, Runs, key_of

_MOST_SINGLED_OUT = 4
_MOST_PARTS = 5000
Parts = list[list[MemberPart]]
"""For each branch."""


@dataclass(frozen=True)
class Plan:
    """A step that lacks only its subject and its arguments, and would show that no n points are shattered."""

    n: int
    step: StructureStep
    tangled: bool = False
    """Whether a part is a union that has an intersection in it, and so would be plainer if split."""

    @property
    def length(self) -> tuple[int, ...]:
        """Of the argument. A textbook has runs of inside points on the line, and convex members in the plane."""
        step, rule = self.step, (SortByKey, Pigeonhole, SortByAngle).index(type(self.step))
        usual = step.complemented == isinstance(step, SortByKey)
        most = max(step.capacities, default=0)
        points = len(step.pattern(self.n, most)) if isinstance(step, SortByKey) else most
        return self.n, rule, points, self.tangled, len(step.capacities), not usual


def best_plan(family: Family) -> Plan | None:
    """That with the fewest points, and of those the shortest."""
    if not 0 < len(family.branches) <= _MOST_PARTS:
        return None
    found: list[Plan] = []
    for complemented in True, False:
        found += plans_by_parts(family, complemented)
    found += _halves(family)
    # For a single inequality `cases` is shorter than angles: a point lies in a hull, or two segments cross.
    found = [plan for plan in found if not (isinstance(plan.step, SortByAngle) and plan.n == 4)]
    return min(found, key=lambda plan: plan.length, default=None)


def plans_by_parts(family: Family, complemented: bool) -> Iterator[Plan]:
    """Those that give a capacity to each part of the members, or of their complements."""
    parts = [list(parts_in(branch, complemented)) for branch in family.branches]
    for planner in _by_key, _all_but_one, partial(_by_angle, family):
        yield from planner(parts, complemented)


def _capacities(parts: Parts, capacity: Callable[[MemberPart], int | None]) -> list[list[int]] | None:
    """None as soon as a part has none."""
    found: list[list[int]] = []
    for branch in parts:
        found.append([])
        for part in branch:
            if (most := capacity(part)) is None:
                return None
            found[-1].append(most)
    return found


def _flat(capacities: Iterable[list[int]]) -> tuple[int, ...]:
    return tuple(capacity for branch in capacities for capacity in branch)


def _by_key(parts: Parts, complemented: bool) -> Iterator[Plan]:
    if (key := key_of([part for branch in parts for part in branch])) is None:
        return
    for first, last in product((False, True), repeat=2):
        if capacities := _capacities(parts, partial(_runs_along, key, first, last)):
            n = first + 2 * max(map(sum, capacities)) + 1 + last
            stated, flat = Polynomial.of(key), _flat(capacities)
            step = SortByKey(about="", complemented=complemented, capacities=flat, key=stated, first_inside=first)
            tangled = not complemented and any(map(_is_tangled, chain(*parts)))
            yield from [Plan(n, step, tangled)] if n > 1 else []


def _is_tangled(part: MemberPart) -> bool:
    options = factors_in(negate(part.holds))
    return len(options) > 1 and any(isinstance(option, Literal) and below(option.negation) for option in options)


def _runs_along(key: Poly, first: bool, last: bool, part: MemberPart) -> int | None:
    """The most outside points that it misses, where the labelling begins and ends inside or not."""
    for capacity, length in enumerate(range(first + 1 + last, MOST_LABELS + 1, 2)):
        if not Runs(part, key).may_give([(i % 2 == 0) == first for i in range(length)]):
            return capacity
    return None


def _singled_out(part: MemberPart) -> int | None:
    """The most points of which it can miss each while it holds the rest."""
    if (key := key_of([part])) is not None:
        for n in range(2, _MOST_SINGLED_OUT + 2):
            if not Runs(part, key).masks(n).issuperset((1 << n) - 1 - (1 << i) for i in range(n)):
                return n - 1
    return None


def _all_but_one(parts: Parts, complemented: bool) -> Iterator[Plan]:
    if (capacities := _capacities(parts, _singled_out)) and (flat := _flat(capacities)):
        yield Plan(sum(flat) + 1, Pigeonhole(about="", complemented=complemented, capacities=flat))


def _halves(family: Family) -> Iterator[Plan]:
    """Each branch is a chain, so it gives one labelling of each size."""
    wholes = (part for branch in family.branches for part in parts_in(branch, False, whole=True))
    if (chains := len(family.branches)) > 3 and all(not part.coordinates or _singled_out(part) == 1 for part in wholes):
        n = next(n for n in count(4) if comb(n, n // 2) > chains)
        yield Plan(n, Pigeonhole(about="", capacities=(1,) * chains, outside=n // 2))


def boundary(family: Family, part: MemberPart) -> Poly | None:
    """The one polynomial with the point in it whose sign the part asks for, if there is just one."""
    moving = {h.primitive[1] for h in polynomials_of(part.holds) if not h.variables.isdisjoint(family.point)}
    return moving.pop() if len(moving) == 1 else None


def _by_angle(family: Family, parts: Parts, complemented: bool) -> Iterator[Plan]:
    def is_halfplane(part: MemberPart) -> bool:
        """The parameters may choose which side of its line it is."""
        if (h := boundary(family, part)) is None:
            return False
        return degree(h, family.point) == 1 and not any(s.function and s.variables & {*family.point} for s in h.symbols)

    sides = max(map(len, parts))
    if family.dimension == 2 and sides > 0 and all(is_halfplane(part) for branch in parts for part in branch):
        step = SortByAngle(about="", complemented=complemented, capacities=(1,) * sum(map(len, parts)))
        yield Plan(2 * sides + 2, step)
