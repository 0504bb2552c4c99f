"""Case distinctions on which items of a collection are there, as in a set of symbolic points that may coincide."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from shatterproof.clock import ticking
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, negate
from shatterproof.kernel.core.values.collections import OpenCollection, collection, is_exact, items
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value

_MOST_OPEN = 12


def needs_cases(value: Value) -> bool:
    """Whether it is open what is there, and some item is not exact. Of exact items it is better to wait and see."""
    listed = collection(value)
    if not isinstance(listed, OpenCollection) or all(present is True for _, present in listed.entries()):
        return False
    return not all(is_exact(item) for item, _ in listed.entries())


def presence_cases(*values: Value) -> Iterator[tuple[list[Sequence[Value]], Truth]]:
    """Each choice of the items of each collection, with the truth that just those are there. Exactly one applies."""
    listed = [
        list(collection(value).entries()) if needs_cases(value) else [(item, True) for item in items(value, False)]
        for value in values
    ]
    unsure = list(dict.fromkeys(present for part in listed for _, present in part if present is not True))
    if len(unsure) > _MOST_OPEN:
        raise Blocked(f"it may be open for {_MOST_OPEN} points at most whether they are in a set", *values)
    for chosen in ticking(product((True, False), repeat=len(unsure))):
        there = dict(zip(unsure, chosen, strict=True))
        if (applies := all_of(present if on else negate(present) for present, on in there.items())) is not False:
            yield [[item for item, present in part if present is True or there[present]] for part in listed], applies


def for_the_items(test: Callable[..., Truth], wd: Conditions, *values: Value) -> Truth:
    """`test(wd, ...)` of the items of each collection, by cases if need be."""

    def of(chosen: Sequence[Sequence[Value]], own: Conditions) -> Truth:
        return test(own, *chosen)

    if not any(map(needs_cases, values)):
        return of([items(value, ordered=False) for value in values], wd)
    return any_of([all_of((on, wd.under(on, partial(of, chosen), False))) for chosen, on in presence_cases(*values)])
