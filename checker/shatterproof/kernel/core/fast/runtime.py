"""What compiled loops call as they run."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb
from typing import TypeAlias

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import INF, RATIONALS, is_extended
from shatterproof.kernel.core.encoding import encoding
from shatterproof.kernel.core.fast.terms import NotCovered
from shatterproof.kernel.core.spaces import masks
from shatterproof.kernel.core.values.arithmetic import add_up
from shatterproof.kernel.core.values.collections import Set, entries, make_set
from shatterproof.kernel.core.values.comparison import greatest, least
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Value
from shatterproof.kernel.core.values.parts import is_closed

_MOST_SUBSETS = 1 << 17
_MOST_BITS = 1 << 26
"""Of all the masks in one list of subsets."""
_MOST_REMEMBERED = 1 << 20
_DEEPEST_CALL = 300
_PROBES = 12
_PLAIN = frozenset((bool, *RATIONALS))
Bounded: TypeAlias = Callable[[tuple[int, ...], float, float], float]
"""Takes arguments and two bounds. Its result is the true value if that lies strictly between the bounds.
If the true value is at or past a bound, the result is anything at or past that bound."""


def closed(function: Callable[..., Value], *args: object) -> Value:
    """A function of the evaluator's, which takes the conditions first. It must leave nothing open."""
    tick()
    value = function(wd := Conditions(), *args)
    if wd.failure is not False or not (type(value) in _PLAIN or is_closed(value)):
        raise NotCovered
    return value


def of_type(wanted: type, value: Value) -> Value:
    if type(value) is not wanted:
        raise NotCovered
    return value


def extended(value: Value) -> Value:
    if not is_extended(value):
        raise NotCovered
    return value


def combined(name: str, values: Sequence[Value]) -> Value:
    terms = [(value, True) for value in values]
    if name == "set":
        return closed(lambda _: make_set(terms))
    return closed(add_up, terms) if name == "sum" else greatest(terms) if name == "max" else least(terms)


def set_of(*members: int) -> Set:
    return Set.of(members)


def is_among(item: int, *members: int) -> bool:
    return item in members


positions = lru_cache(maxsize=1024)(masks.positions)


def integers(low: int, high: int) -> range:
    if high - low >= encoding.get().listed:
        raise NotCovered
    return range(low, high + 1)


def between(low: int, high: int) -> Iterable[int]:
    return ticking(range(low, high + 1))


def items(domain: Value) -> Iterable[Value]:
    """Of a closed domain, whose entries are all there."""
    return (item for item, _ in entries(domain))


def _limit_subsets(count: int, mask: int) -> None:
    if count > _MOST_SUBSETS or count * mask.bit_length() > _MOST_BITS:
        raise NotCovered


@lru_cache(maxsize=32)
def subsets(mask: int) -> list[int]:
    """In the language's order."""
    _limit_subsets(1 << mask.bit_count(), mask)
    later: list[int] = []
    for position in reversed(positions(mask)):
        later = [1 << position | rest for rest in (0, *later)] + later
    return [0, *later]


@lru_cache(maxsize=32)
def subsets_of_size(mask: int, size: int) -> list[int]:
    if not 0 <= size <= mask.bit_count():
        return []
    _limit_subsets(comb(mask.bit_count(), size), mask)
    return list(map(sum, combinations([1 << position for position in positions(mask)], size)))


def sizes(mask: int, enough: float) -> list[int]:
    """Those of its subsets, from 0 up. But the size `enough`, which would settle the matter, comes first."""
    first = enough if 1 << mask.bit_count() <= _MOST_SUBSETS else None
    return sorted(range(mask.bit_count() + 1), key=lambda size: size != first)


def remembered(function: Bounded, total: bool, probing: bool) -> Bounded:
    """Remember the calls of a function. If it is a `total` one with whole values, bounds on them are enough.

    With `probing`, ask first whether the value is more than 0, more than 1, and so on. Such a question is settled by
    a small part of a game tree.
    """
    known: dict[tuple[int, ...], tuple[float, float]] = {}
    depth = 0

    def run(args: tuple[int, ...], low: float, high: float) -> float:
        nonlocal depth
        tick()
        if (depth := depth + 1) > _DEEPEST_CALL:
            raise NotCovered
        if len(known) > _MOST_REMEMBERED:
            known.clear()
        value = function(args, low, high)
        depth -= 1
        return value

    def exactly(args: tuple[int, ...], _low: float, _high: float) -> float:
        if args not in known:
            known[args] = (run(args, -INF, INF),) * 2
        return known[args][0]

    def within(args: tuple[int, ...], low: float, high: float) -> float:
        at_least, at_most = known.get(args, (-INF, INF))
        probes = _PROBES * probing
        while True:
            if at_least >= high or at_least == at_most:
                return at_least
            if at_most <= low or low >= high:
                return at_most
            start, end = max(low, at_least), min(high, at_most)
            if (probes := probes - 1) >= 0 and start <= (guess := max(start, 0)) < end:
                start, end = guess, guess + 1
            value = run(args, start, end)
            if value > start:
                at_least = min(value, end)
            if value < end:
                at_most = max(value, start)
            known[args] = at_least, at_most

    return within if total else exactly
