"""How much of a list a set holds, which is what nets and samples are measured by."""

from collections import Counter
from functools import lru_cache

from shatterproof.kernel.arithmetic import add_up
from shatterproof.kernel.builtins.table import builtin
from shatterproof.kernel.cases import Value
from shatterproof.kernel.circuit import all_of
from shatterproof.kernel.values import List, Set, collection, entries


@builtin("held(A, P): how many items of P are in A, repeats included; that is, `count(p in P: p in A)`")
def _held(subset: Value, listed: Value) -> Value:
    if isinstance(subset, Set) and isinstance(listed, List | Set) and listed.exact:
        repeats = _repeats(listed)
        if len({type(item) for item in (*subset.items[:1], *listed.items[:1])}) < 2:
            return sum(repeats.get(item, 0) for item in subset.items)
    return add_up((1, all_of((present, collection(subset).contains(item)))) for item, present in entries(listed))


@lru_cache(maxsize=4)
def _repeats(listed: List | Set) -> Counter[Value]:
    return Counter(listed.items)
