"""Tasks that bound a family by the families that determine it: its complements, its simplest form, or its parts.

The modules that do the work are imported when it starts.
"""

from collections.abc import Iterator

from shatterproof.kernel.api import Family, Growth, ShatterDimension, VcDimension, growth_range, vc_range
from shatterproof.language.scope import QUALIFIER
from shatterproof.search.open_goals import OpenGoal
from shatterproof.search.prover import Prover, Task, Work

_FEW_POINTS = 7
"""Up to so many points, first principles come before a product of bounds."""
_MOST_POINTS = 10_000
_SOON, _LATER, _LAST = 1, 2, 3


def tasks(prover: Prover, open_goal: OpenGoal[VcDimension | Growth | ShatterDimension]) -> Iterator[Task]:
    goal, family = open_goal.goal, open_goal.goal.space
    if not isinstance(family, Family):
        return
    asked = goal, tuple(open_goal.queries), open_goal.exact, open_goal.finite
    hoped = _hoped_bounds(prover, open_goal, family)
    many = [(n, bound) for n, bound in hoped if n > _FEW_POINTS]
    unbounded = not open_goal.queries or open_goal.exact or isinstance(goal, ShatterDimension)

    def complements(named: bool) -> Task:
        def work() -> Work[None]:
            from shatterproof.search.combinations.bounds import by_complements

            return by_complements(prover, open_goal, family, named)

        return Task(("complements", asked), work, 0 if named else _LATER)

    def mapped(moved: bool) -> Task:
        def work() -> Work[None]:
            from shatterproof.search.combinations.bounds import through_a_map

            return through_a_map(prover, open_goal, family, moved)

        soonest = int(bool(many)) if hoped else _SOON if isinstance(goal, VcDimension) else _LAST
        return Task(("map", asked, moved), work, soonest if moved else max(soonest, _LATER))

    def counted(coarse: bool, n: int | None, needed: int | None, cover: bool = False) -> Task:
        def work() -> Work[None]:
            from shatterproof.search.combinations.bounds import by_counting

            return by_counting(prover, family, coarse, n, needed, cover)

        for_all_n = isinstance(goal, ShatterDimension) or (isinstance(goal, Growth) and type(goal.n) is not int)
        soonest = 0 if needed is not None else _LATER if for_all_n else _LAST
        return Task(("parts", family, coarse, n, needed, cover), work, soonest + (not coarse) + 2 * cover)

    yield complements(family.text.startswith(f"{QUALIFIER}complements("))
    if hoped or unbounded:
        if len(family.branches) == 1:
            yield from map(mapped, (True, False))
        for coarse in (True, False):
            yield from (counted(coarse, n, bound) for n, bound in many)
            yield counted(coarse, min((n for n, _ in hoped), default=None), None)
            if prover.theorems and isinstance(goal, VcDimension):
                yield counted(coarse, None, None, cover=True)


def _hoped_bounds(
    prover: Prover, open_goal: OpenGoal[VcDimension | Growth | ShatterDimension], family: Family
) -> list[tuple[int, int]]:
    """Each number of points, with a bound on their traces that is open and that the claim hopes for."""
    cuts = [query.cut for query in open_goal.queries if query.hopes_low]
    match open_goal.goal:
        case VcDimension():
            low, high = vc_range(prover.facts, family)
            return [(cut + 1, 2 ** (cut + 1) - 1) for cut in cuts if low <= cut < min(high, _MOST_POINTS)]
        case Growth(n=int(n)):
            low, high = growth_range(prover.facts, family, n)
            return [(n, cut) for cut in cuts if low <= cut < high]
    return []
