"""Tasks for `vc`, `growth` and `shatter_dim` of a family: which bounds to try next, from below and from above."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from shatterproof.kernel import growth
from shatterproof.kernel.facts import Quantity
from shatterproof.kernel.families import Closure, Family
from shatterproof.kernel.numbers import INF
from shatterproof.kernel.polynomials import degree
from shatterproof.search.prover import Prover, Task, Work
from shatterproof.search.wants import Want

Space = Family | Closure
_QUICK_POINTS = {True: 7, False: 4}
"""Up to here first principles come before a cited theorem: for shattering, and for counting traces."""
_LATER = 3
_MOST_FLIPS = 12
_MOST_POINTS = 13
"""First principles look at every labelling, and stop here."""


def tasks(prover: Prover, want: Want) -> Iterator[Task]:
    space, *rest = want.goal.args
    if isinstance(space, Closure):
        yield Task(("flips", space, 2, False), partial(_flips, prover, want, space, 2, False))
    if want.goal.name == "vc":
        yield from _vc_tasks(prover, want, space)
    elif rest and type(rest[0]) is int:
        yield from _growth_tasks(prover, want, space, rest[0])
    elif rest:
        yield from _curve_tasks(prover, want, space)
    else:
        yield from _exponent_tasks(prover, want, space)


def _exponent_tasks(prover: Prover, want: Want, space: Space) -> Iterator[Task]:
    """Every bound from above rests on some theorem, so the cheapest come first."""
    low, high = growth.exponent_range(prover.facts, space)
    if want.exact or (want.finite and high == INF) or any(low <= test.cut < high for test in want.tests):
        yield from _cited(prover, space, 0, ("Warren", "Cover"))
        yield from _curve_tasks(prover, want, space)


def _vc_tasks(prover: Prover, want: Want, space: Space) -> Iterator[Task]:
    low, high = growth.vc_range(prover.facts, space)
    cuts = [(test.cut, test.hopes_low) for test in want.tests if low <= test.cut < high]
    for cut, hopes_low in cuts:
        below, above = _at_least(prover, want, space, cut + 1, 2 ** (cut + 1)), _at_most(prover, want, space, cut + 1)
        yield from [*above, *_delayed(below)] if hopes_low else [*below, *_delayed(above)]
    if low < high and want.exact:
        # The first size that is not soon shattered is the one to try from above, and failing that the next.
        yield from _at_least(prover, want, space, low + 1, 2 ** (low + 1))
        for n in range(low + 1, min(high, max(low + 1, _MOST_POINTS)) + 1):
            above = _at_most(prover, want, space, n)
            yield from _delayed(above, 1)
            if not all(prover.has_ended(task) for task in above if task.key[0] == "at most"):  # type: ignore[index]
                break
    elif want.finite and not want.tests and low < high == INF:
        yield from _cited(prover, space, 0)
        yield Task(("any bound", space), partial(_any_bound, prover, want, space), delay=1)


def _growth_tasks(prover: Prover, want: Want, space: Space, n: int) -> Iterator[Task]:
    low, high = growth.growth_range(prover.facts, space, n)
    cuts = [(test.cut, test.hopes_low) for test in want.tests if low <= test.cut < high]
    if want.exact and low < high:
        cuts.append((low, False))
    if cuts and n > _QUICK_POINTS[False]:
        yield from _delayed(_curve_tasks(prover, want, space, n), 0 if n > 6 else _LATER)
    for cut, hopes_low in cuts:
        below, above = _at_least(prover, want, space, n, cut + 1), _at_most(prover, want, space, n, cut)
        yield from [*above, *_delayed(below)] if hopes_low else [*below, *_delayed(above)]


def _curve_tasks(prover: Prover, want: Want, space: Space, n: int | None = None) -> Iterator[Task]:
    """Bounds for all n at once: from the VC dimension and other cited theorems, and from flips along a curve."""
    if isinstance(space, Closure):
        return
    yield from _cited(prover, space, 0, ("Cover",))
    yield Task(("from vc", space, prover.theorems or n), partial(_from_vc, prover, space, n))
    yield from _cited(prover, space, 1, ("Warren",))
    most = min(growth.exponent_range(prover.facts, space)[1], _MOST_FLIPS)
    reached = prover.facts.best(("under", space), lambda curve: degree(curve, [growth.N]), -1)
    for cuts in range(max(reached, min(1, int(most))), int(most) + 1):
        for both in (True, False) if cuts > reached else (True,):
            yield Task(("flips", space, cuts, both), partial(_flips, prover, want, space, cuts, both), delay=1)


def _delayed(later: Any, rounds: int = 2) -> list[Task]:
    return [Task(task.key, task.start, task.delay + rounds) for task in later]


def _at_least(prover: Prover, want: Want, space: Space, n: int, count: int) -> list[Task]:
    def work() -> Work[None]:
        from shatterproof.search.lower.bounds import many_traces

        asked = f"{n} shattered points" if count == 2**n else f"{n} points with {count} traces"
        prover.note(want.goal, "below", f"from below, the search has found no {asked}")
        if (yield from many_traces(prover, space, n, count)):
            prover.notes[want.goal].pop("below", None)

    return [Task(("at least", space, n, count), work)]


def _at_most(prover: Prover, want: Want, space: Space, n: int, bound: int | None = None) -> list[Task]:
    if isinstance(space, Closure):
        prover.note(want.goal, "above", "from above, no rule bounds unions or intersections of any number of sets")
        return []
    quick = n <= _QUICK_POINTS[bound is None]
    bound = 2**n - 1 if bound is None else bound
    proving = Task(("at most", space, n, bound), partial(_exclude, prover, want.goal, space, n, bound))
    cited = list(_cited(prover, space, 0, ("Dudley",))) if bound == 2**n - 1 else []
    early, late = ([], cited) if quick else (cited, [])
    return [*early, proving, *_delayed(late, _LATER + 2), *_cited(prover, space, _LATER, ("Warren",))]


def _exclude(prover: Prover, goal: Any, family: Family, n: int, bound: int) -> Work[bool]:
    from shatterproof.search.signs.ceilings import refute_growth

    asked = f"{n} shattered points" if bound == 2**n - 1 else f"{bound + 1} traces on {n} points"
    prover.note(goal, "above", f"from above, the attempt to rule out {asked} has not finished")
    fields = None
    if bound >= min(n, 1) and n <= _MOST_POINTS:
        fields = yield from prover.once(("at most", family, n, bound), partial(refute_growth, prover, family, n, bound))
    if fields and prover.add("signs", {"about": prover.name.call("growth", family, n), **fields}):
        prover.notes[goal].pop("above", None)
        return True
    prover.note(goal, "above", f"from above, {_obstacle(family) or 'the sign lemmas do not rule out ' + asked}")
    return False


def _obstacle(family: Family) -> str:
    """The part of the family's formula that no theory can take apart."""
    from shatterproof.kernel.text import formula
    from shatterproof.search.signs.dependences import member_atoms

    for h in member_atoms(family):
        for symbol in sorted(h.symbols):
            if symbol.function and not symbol.variables <= set(family.point):
                names = {"x": family.names, "t": max((branch.names for branch in family.branches), key=len)}
                part = re.sub(r"\b([xt])(\d+)\b", lambda m: names[m[1]][int(m[2]) - 1], formula(symbol.term))  # noqa: B023
                return f"`{part}` is not a polynomial in the parameters"
    return ""


def exclude_shattering(prover: Prover, family: Family, n: int) -> Work[bool]:
    return (yield from _exclude(prover, None, family, n, 2**n - 1))


def _any_bound(prover: Prover, want: Want, space: Space) -> Work[None]:
    """Some number of points that is not shattered."""
    for n in range(1, _MOST_POINTS + 1) if isinstance(space, Family) else []:
        if (yield from _exclude(prover, want.goal, space, n, 2**n - 1)):  # type: ignore[arg-type]
            return


def _from_vc(prover: Prover, space: Family, n: int | None) -> Work[None]:
    """Growth is at most B(n, d + 1), which Sauer and Shelah give for all n and `split` for small n."""
    from shatterproof.search import counting

    goal = Quantity("vc", (space,))
    wants, done = [Want(goal, exact=True)], None
    if prover.theorems and space.arity > _QUICK_POINTS[True]:
        _cite(prover, space, "Dudley")
    for level in count():
        alive = yield from prover.pursue(wants, level // 2)
        low, high = growth.vc_range(prover.facts, space)
        if high not in (INF, done) and (low == high or not alive or level > 8):
            done = high
            if not (prover.theorems and _cite(prover, space, "Sauer-Shelah")) and n is not None:
                yield from counting.split(prover, n, high + 1)
        if low == high or (not alive and level > 2 * _LATER + 4):
            return


def _flips(prover: Prover, want: Want, space: Space, cuts: int, both: bool) -> Work[bool]:
    from shatterproof.search.lower.bounds import many_flips

    return (yield from many_flips(prover, space, cuts, both))


def _cited(
    prover: Prover, space: Space, delay: int, theorems: tuple[str, ...] = ("Dudley", "Warren")
) -> Iterator[Task]:
    def work(theorem: str) -> Work[None]:
        _cite(prover, space, theorem)
        yield from ()

    for theorem in theorems if prover.theorems and isinstance(space, Family) else ():
        yield Task(("cite", space, theorem), partial(work, theorem), delay)


def _cite(prover: Prover, space: Space, theorem: str) -> bool:
    """The kernel checks the hypotheses, so the search need not."""
    fields = {"theorem": theorem, "about": prover.name.call("vc", space)}
    bound = {"bound": growth.vc_range(prover.facts, space)[1]} if theorem == "Sauer-Shelah" else {}
    return prover.add("cite", fields | bound)
