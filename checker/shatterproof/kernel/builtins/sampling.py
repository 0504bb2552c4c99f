"""How much of a list a set holds, which is what nets and samples are measured by."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from shatterproof.kernel.builtins.table import builtin
from shatterproof.kernel.logic.circuit import all_of
from shatterproof.kernel.values.arithmetic import add_up
from shatterproof.kernel.values.cases import Value
from shatterproof.kernel.values.collections import List, Set, alike, collection, entries, exact_set

_MOST_REMEMBERED = 100_000


@builtin("held(A, P): how many items of P are in A, repeats included; that is, `count(p in P: p in A)`")
def _held(subset: Value, listed: Value) -> Value:
    if isinstance(subset, Set) and isinstance(listed, List | Set) and listed.exact and alike(subset, exact_set(listed)):
        return sum(map(_counter(listed), subset.items))
    holds = collection(subset).contains
    return add_up((1, all_of((present, holds(item)))) for item, present in entries(listed))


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
