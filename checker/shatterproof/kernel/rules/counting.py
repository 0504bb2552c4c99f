"""The two combinatorial arguments: the recurrence for B(n, k), and the dual bound."""

from functools import lru_cache

from shatterproof.kernel.builtins.combinators import twins
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import require
from shatterproof.kernel.knowledge.facts import Fact
from shatterproof.kernel.knowledge.growth import growth_range
from shatterproof.kernel.logic.circuit import all_of, any_of, negate
from shatterproof.kernel.logic.clauses import Clauses
from shatterproof.kernel.rules.arguments import check_clauses
from shatterproof.kernel.rules.step import Step, typed
from shatterproof.kernel.spaces.data import rational
from shatterproof.kernel.spaces.domains import Systems
from shatterproof.kernel.spaces.systems import System
from shatterproof.language import limits


@lru_cache(maxsize=1)
def _parts(n: int) -> tuple[System, System, System]:
    """An unknown system, its projection on all points but the last, and its twins at the last."""
    system = Systems(n).fresh("S")
    assert isinstance(system, System)
    return system, System(system.points, system.cuts(range(n - 1))), twins(system, n)


def split_clauses(n: int, k: int) -> list[list[int]]:
    """That the projection shatters the first k points, or the twins the first k - 1, and yet S does not shatter k."""
    system, projection, doubled = _parts(n)
    failures = [
        k < n and all_of((projection.shatters(range(k)), negate(system.shatters(range(k))))),
        all_of((doubled.shatters(range(k - 1)), negate(system.shatters([*range(k - 1), n - 1])))),
    ]
    clauses = Clauses()
    clauses.assume(any_of(failures))
    return clauses.flush()


def split(step: Step) -> list[Fact]:
    """B(n, k) <= B(n - 1, k) + B(n - 1, k - 1).

    Pair each set without the last point with the same set plus that point. The projection has the set if S has either,
    and the twins have it if S has both, so their sizes add up to that of S. The refutation shows, for one choice of
    points and by renaming for all, that the projection shatters no k points and the twins no k - 1, unless S does k.
    """
    n, k = step.arguments("B", int, int)
    require(1 <= k <= n <= limits.SYSTEM_POINTS, "`split` needs 1 <= k <= n, and n within the limit")
    check_clauses(split_clauses(n, k), step.stored.get("proof"))
    bound = sum(growth_range(step.facts, ("B", j), n - 1)[1] for j in (k, k - 1) if j > 0)
    return [(("all", ("B", k)), (n, bound))]


def restrict(step: Step) -> list[Fact]:
    """For every system: if its dual shatters k sets, then it shatters as many points as there are `columns`.

    If the dual shatters k sets, then each column of k memberships is that of some point. The step gives columns as
    k-bit numbers; if the k rows show every pattern on them, those points are shattered by those sets.
    """
    k, columns = step.field("sets", int), [typed(rational(c), int, "a column") for c in step.field("columns", list)]
    in_range = 1 <= k <= limits.NUMBER_BITS and all(0 <= column < 1 << k for column in columns)
    require(in_range, "a column is out of range")
    patterns = set()
    for row in range(k):
        tick()
        patterns.add(tuple(column >> row & 1 for column in columns))
    require(len(patterns) >> len(columns) == 1, "the rows do not show every pattern on the columns")
    return [("restrict", (k, len(columns)))]
