"""Values that depend on open atoms, as tables of cases of which exactly one applies."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from shatterproof.kernel.algebra.numbers import Extended, is_extended, rank
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import Undefined
from shatterproof.kernel.logic.circuit import Bit, Tally, Truth, all_of, any_of, is_truth, negate
from shatterproof.kernel.values.guards import doubt, tolerantly

Value = Any
"""A truth, a number, a text, a point (a tuple), one of the classes of `values`, `systems` or `families`, or `Cases`."""
Entry = tuple[Value, Truth]


class Cases:
    def __init__(self, table: Sequence[Entry]) -> None:
        self.values = [value for value, _ in table]
        self.truths = [truth for _, truth in table]

    def among(self, start: int, stop: int) -> Truth:
        """Whether the case is one of those from `start` up to, but not including, `stop`."""
        return any_of(self.truths[start:stop])

    def table(self) -> list[Entry]:
        return [(value, self.among(index, index + 1)) for index, value in enumerate(self.values)]


class Ladder(Cases):
    """A number. Its values rise, and each truth says that the number is at least that value."""

    def among(self, start: int, stop: int) -> Truth:
        return all_of((self.truths[start], stop >= len(self.truths) or negate(self.truths[stop])))


class Count(Ladder):
    """`base` plus how many of `bits` hold. Sums and comparisons of counts are again one count."""

    def __init__(self, base: int, bits: Iterable[Bit]) -> None:
        self.base, self.tally = base, Tally.of(bits)
        super().__init__([(base + need, self.tally.at_least(need)) for need in range(len(self.tally.inputs) + 1)])

    def negative(self) -> "Count":
        return Count(-self.values[-1], (bit.negation for bit in self.tally.inputs))


def units(number: Ladder) -> list[Bit]:
    """Formulas that each add one to the least value of a ladder of integers."""
    if isinstance(number, Count):
        return list(number.tally.inputs)
    steps = zip(pairwise(number.values), number.truths[1:], strict=True)
    return [bit for (low, high), bit in steps if isinstance(bit, Bit) for _ in range(high - low)]


def ladder(rungs: Iterable[Entry]) -> Value:
    """The number with these rising values. Each truth implies those before it, and the first is taken to hold."""
    kept: list[Entry] = []
    for value, truth in rungs:
        if truth is True or not kept:
            kept = [(value, True)]
        elif truth is not False:
            kept.append((value, truth))
    return Ladder(kept) if len(kept) > 1 else kept[0][0]


def rungs(number: Extended | Ladder) -> list[Entry]:
    return list(zip(number.values, number.truths, strict=True)) if isinstance(number, Ladder) else [(number, True)]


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
    if all(is_truth(value) for value, _ in flat):
        return True if all(value is True for value, _ in flat) else any_of(map(all_of, flat))
    groups: dict[tuple[type, Value], list[Truth]] = {}
    for value, truth in flat:
        groups.setdefault((type(value), value), []).append(truth)
    merged = [(value, any_of(truths)) for (_, value), truths in groups.items()]
    if all(is_extended(value) for value, _ in merged):
        merged.sort(key=lambda entry: rank(entry[0]))
        return ladder((value, any_of(truth for _, truth in merged[i:])) for i, (value, _) in enumerate(merged))
    return Cases(merged) if len(merged) > 1 else merged[0][0]


def lift(function: Callable[..., Value], *args: Value) -> Value:
    """Apply a function in each case of its arguments."""
    for arg in args:
        if isinstance(arg, Cases):
            return _lift_first(function, args)
    return function(*args)


def _lift_first(function: Callable[..., Value], args: tuple[Value, ...]) -> Value:
    i = next(i for i, arg in enumerate(args) if isinstance(arg, Cases))
    return _each(args[i], lambda value: lift(function, *args[:i], value, *args[i + 1 :]))


def _each(cases: Cases, function: Callable[..., Value]) -> Value:
    results = []
    for index, value in enumerate(cases.values):
        tick()
        result, trouble = tolerantly(partial(function, value), None)
        if trouble is not False:
            doubt(all_of((cases.among(index, index + 1), trouble)))
        results.append(result)
    runs = [list(run) for _, run in groupby(range(len(results)), lambda i: (type(results[i]), results[i]))]
    values = [results[run[0]] for run in runs]
    if isinstance(cases, Ladder) and all(map(is_extended, values)):
        if all(rank(a) < rank(b) for a, b in pairwise(values)):
            return ladder((value, cases.truths[run[0]]) for value, run in zip(values, runs, strict=True))
        if all(rank(a) > rank(b) for a, b in pairwise(values)):
            return ladder((results[run[0]], cases.among(0, run[-1] + 1)) for run in reversed(runs))
    return choice((results[run[0]], cases.among(run[0], run[-1] + 1)) for run in runs if results[run[0]] is not None)
