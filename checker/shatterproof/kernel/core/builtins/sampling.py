"""How much of a list a set holds, which is what nets and samples are measured by."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial

from shatterproof.kernel.core.evaluator.functions import builtin
from shatterproof.kernel.core.evaluator.relations import member
from shatterproof.kernel.core.logic.circuit import all_of
from shatterproof.kernel.core.values.cases import count_of
from shatterproof.kernel.core.values.collections import List, Set, alike, collection, entries, exact_set
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value

_MOST_REMEMBERED = 100_000


@builtin("held(A, P): how many items of P are in A, repeats included; that is, `count(p in P: p in A)`")
def _held(wd: Conditions, subset: Value, listed: Value) -> Value:
    if isinstance(subset, Set) and isinstance(listed, List | Set) and listed.exact and alike(subset, exact_set(listed)):
        return sum(map(_counter(listed), subset.items))
    holds = partial(member, wd, whole=collection(subset))
    return count_of(all_of((present, holds(item))) for item, present in entries(listed))


@lru_cache(maxsize=4)
def _counter(listed: List | Set) -> Callable[[Value], int]:
    """How often an item occurs. The sets of a system share their items, which are slow to hash if they hold fractions.

    So the answer is remembered by identity, along with the item, which keeps that identity from being reused.
    """
    repeats = Counter(listed.items)
    seen: dict[int, tuple[int, Value]] = {}

    def count(item: Value) -> int:
        if id(item) not in seen:
            if len(seen) > _MOST_REMEMBERED:
                seen.clear()
            seen[id(item)] = repeats[item], item
        return seen[id(item)][0]

    return count
