"""What the steps so far have shown, by content, and the placeholders for what they have not."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any

from shatterproof.kernel.algebra.numbers import INF, Extended, rank
from shatterproof.kernel.algebra.polynomials import Term, variable
from shatterproof.kernel.logic.circuit import Bit, any_of, negate, new_atom
from shatterproof.kernel.values.cases import Value, choice

Fact = tuple[Hashable, Any]
"""A topic, and something that is true of it. The module that reads a topic says what it means."""

_serials = count()


@dataclass(frozen=True)
class Quantity:
    """A hard built-in function, applied to values."""

    name: str
    args: tuple[Value, ...]


@dataclass(frozen=True)
class Infinite:
    """The meaning of an atom: that a quantity is `value`, one of the two infinities."""

    goal: Any
    value: float


class Facts:
    def __init__(self) -> None:
        self.used: set[str] = set()
        """The steps whose facts have been read."""
        self.reads = 0
        """Grows whenever a result may depend on the facts, so that the evaluator can tell what does not."""
        self.met: dict[Hashable, int] = {}
        """The open goals, numbered in the order in which they were met."""
        self._known: dict[Hashable, list[tuple[Any, str]]] = {}
        self._placeholders: dict[Hashable, Any] = {}

    def add(self, facts: Iterable[Fact], step: str) -> None:
        for topic, content in facts:
            self._known.setdefault(topic, []).append((content, step))

    def best(self, topic: Hashable, score: Callable[[Any], Extended | None], default: Extended = None) -> Any:
        """The highest score of any fact on the topic, if above `default`. A score of None counts for nothing."""
        self.reads += 1
        source = None
        for content, step in self._known.get(topic, ()):
            value = score(content)
            if value is not None and (default is None or rank(value) > rank(default)):
                default, source = value, step
        if source:
            self.used.add(source)
        return default

    def find(self, topic: Hashable, wanted: Callable[[Any], bool] = lambda _: True) -> Any:
        """The first fact on the topic that is wanted, or None."""
        self.reads += 1
        for content, step in self._known.get(topic, ()):
            if wanted(content):
                self.used.add(step)
                return content
        return None

    def every(self, topic: Hashable) -> list[Any]:
        self.reads += 1
        self.used.update(step for _, step in self._known.get(topic, ()))
        return [content for content, _ in self._known.get(topic, ())]

    def bounds(self, goal: Hashable, low: Extended = -INF, high: Extended = INF) -> tuple[Extended, Extended]:
        """The topics ("at least", goal) and ("at most", goal) hold bounds on a quantity."""
        return self.best(("at least", goal), lambda x: x, low), -self.best(("at most", goal), lambda x: -x, -high)

    def atom(self, goal: Hashable, mark: int = 0, position: int = 0) -> Bit:
        """The atom that stands for an open statement."""
        self.reads += 1
        if (goal, position) not in self._placeholders:
            self.met.setdefault(goal, len(self.met))
            self._placeholders[goal, position] = new_atom(goal, mark or len(self._placeholders), position)
        bit: Bit = self._placeholders[goal, position]
        return bit

    def quantity(
        self,
        goal: Hashable,
        low: Extended,
        high: Extended,
        *,
        integer: bool = True,
        finite: bool = True,
        curves: tuple[tuple[Term, ...], tuple[Term, ...]] = ((), ()),
    ) -> Value:
        """The value of a quantity that is known to lie from `low` to `high`: a symbol, unless they are equal."""
        self.reads += 1
        if low == high:
            return low
        if rank(low) > rank(high):
            raise AssertionError(f"the bounds {low} and {high} contradict each other")
        key = goal, low, high, curves
        if key not in self._placeholders:
            self.met.setdefault(goal, len(self.met))
            symbol = self._placeholders[key] = variable(f"?{next(_serials)}", low, high, integer)
            symbol.goal, symbol.curves = goal, curves
        infinities = [] if finite else [end for end in (low, high) if end in (INF, -INF)]
        table = [(end, self.atom(Infinite(goal, end))) for end in infinities]
        return choice([(self._placeholders[key].term, negate(any_of(atom for _, atom in table))), *table])
