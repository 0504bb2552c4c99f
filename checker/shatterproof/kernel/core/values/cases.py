"""Making tables of cases, and computing with them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import TypeAlias

from shatterproof.clock import tick, ticking
from shatterproof.kernel.core.algebra.numbers import Extended, is_extended, rank
from shatterproof.kernel.core.errors import Undefined
from shatterproof.kernel.core.logic.circuit import Cardinality, Literal, Truth, all_of, any_of, is_truth, negate
from shatterproof.kernel.core.values.conditions import Conditions, tolerantly
from shatterproof.kernel.core.values.kinds import Cases, Entry, Value

Level: TypeAlias = tuple[Extended, Truth]
"""A number, and the truth that it is reached."""


class OrderEncoded(Cases):
    """A number in the order encoding: its values rise, and each truth says that it is at least that value."""

    values: Sequence[Extended]

    def among(self, start: int, stop: int) -> Truth:
        return all_of((self.truths[start], stop >= len(self.truths) or negate(self.truths[stop])))


class Count(OrderEncoded):
    """`base` plus how many of some formulas hold. Sums and comparisons of counts are again one count."""

    def __init__(self, base: int, counted: Iterable[Literal]) -> None:
        self.base, self.cardinality = base, Cardinality.of(counted)
        needs = range(len(self.cardinality.inputs) + 1)
        super().__init__([(base + need, self.cardinality.at_least(need)) for need in needs])

    def negative(self) -> Count:
        counted = self.cardinality.inputs
        return Count(-self.base - len(counted), (literal.negation for literal in counted))

    def plus(self, other: Count) -> Count:
        return Count(self.base + other.base, self.cardinality.inputs + other.cardinality.inputs)


def count_of(truths: Iterable[Truth]) -> int | OrderEncoded:
    """How many hold."""
    listed = list(truths)
    base, counted = listed.count(True), [truth for truth in listed if isinstance(truth, Literal)]
    if len(counted) == 1:
        return OrderEncoded([(base, True), (base + 1, counted[0])])
    return Count(base, counted) if counted else base


def order_encoded(levels: Iterable[Level]) -> Extended | OrderEncoded:
    """The number with these rising levels. Each truth implies those before it, and the first is taken to hold."""
    kept: list[Level] = []
    for value, truth in levels:
        if truth is True or not kept:
            kept = [(value, True)]
        elif truth is not False:
            kept.append((value, truth))
    return OrderEncoded(kept) if len(kept) > 1 else kept[0][0]


def levels_of(number: Extended | OrderEncoded) -> list[Level]:
    if isinstance(number, OrderEncoded):
        return list(zip(number.values, number.truths, strict=True))
    return [(number, True)]


def choice(table: Iterable[Entry]) -> Value:
    """The value of the entry whose truth holds. Exactly one does, wherever the value is defined."""
    flat = [
        (value, all_of((truth, inner)))
        for outer, truth in table
        if truth is not False
        for value, inner in (outer.table() if isinstance(outer, Cases) else [(outer, True)])
    ]
    if not flat:
        raise Undefined("this has no value in any case")
    if len(formulas := [(value, truth) for value, truth in flat if is_truth(value)]) == len(flat):
        return True if all(value is True for value, _ in formulas) else any_of(map(all_of, formulas))
    groups: dict[tuple[type, Value], list[Truth]] = {}
    for value, truth in flat:
        groups.setdefault((type(value), value), []).append(truth)
    merged = [(value, any_of(truths)) for (_, value), truths in groups.items()]
    if len(levels := [(value, truth) for value, truth in merged if is_extended(value)]) == len(merged):
        levels.sort(key=lambda level: rank(level[0]))
        return order_encoded((value, any_of(t for _, t in levels[i:])) for i, (value, _) in enumerate(levels))
    return Cases(merged) if len(merged) > 1 else merged[0][0]


def in_each_case(function: Callable[..., Value], *args: Value) -> Value:
    """Apply a function that has no well-definedness conditions in each case of its arguments."""
    for i, arg in enumerate(args):
        if isinstance(arg, Cases):
            return _joined(arg, [in_each_case(function, *args[:i], v, *args[i + 1 :]) for v in ticking(arg.values)])
    return function(*args)


def lift(function: Callable[..., Value], wd: Conditions, *args: Value) -> Value:
    """Apply `function(wd, ...)` in each case of its arguments. A case in which it has no value is a failure."""
    for arg in args:
        if isinstance(arg, Cases):
            return _lift_at(arg, function, wd, args)
    return function(wd, *args)


def _lift_at(cases: Cases, function: Callable[..., Value], wd: Conditions, args: tuple[Value, ...]) -> Value:
    i = next(i for i, arg in enumerate(args) if arg is cases)

    def at(value: Value, own: Conditions) -> Value | None:
        return lift(function, own, *args[:i], value, *args[i + 1 :])

    results = []
    for index, value in enumerate(cases.values):
        tick()
        result, failure = tolerantly(partial(at, value), None)
        if failure is not False:
            wd.fail_if(all_of((cases.among(index, index + 1), failure)))
        results.append(result)
    return _joined(cases, results)


def _joined(cases: Cases, results: Sequence[Value | None]) -> Value:
    """The value that is `results[i]` in case i. A monotone map of an order encoding keeps its truths."""
    runs = [list(run) for _, run in groupby(range(len(results)), lambda i: (type(results[i]), results[i]))]
    spans = [(results[run[0]], run[0], run[-1] + 1) for run in runs]
    levels = [(value, start, stop) for value, start, stop in spans if is_extended(value)]
    if isinstance(cases, OrderEncoded) and len(levels) == len(spans):
        ranks = [rank(value) for value, _, _ in levels]
        if all(a < b for a, b in pairwise(ranks)):
            return order_encoded((value, cases.truths[start]) for value, start, _ in levels)
        if all(a > b for a, b in pairwise(ranks)):
            return order_encoded((value, cases.among(0, stop)) for value, _, stop in reversed(levels))
    return choice((value, cases.among(start, stop)) for value, start, stop in spans if value is not None)
