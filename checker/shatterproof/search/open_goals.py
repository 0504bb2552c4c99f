"""The open goals of a partly evaluated term, and what is asked of each: its truth, a comparison or its value."""

from collections.abc import Container, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar, cast

from shatterproof.kernel.api import (
    Blocked,
    Exists,
    Extended,
    Goal,
    Infinite,
    Literal,
    Poly,
    Quantity,
    Rational,
    Truth,
    Value,
    below,
    coefficients,
    floor,
    is_closed,
    is_rational,
    rank,
    ratio,
    unknowns,
    variables_of,
)


@dataclass(frozen=True, order=True)
class Query:
    """A comparison that waits for a quantity: whether it is above `threshold` (or below it, if not `above`)."""

    threshold: Rational
    above: bool
    hoped: bool
    """The outcome with which the claim would come out as its author expects."""

    @property
    def cut(self) -> int:
        """For an integer quantity: the m for which the query asks whether it is at most m, or at least m + 1."""
        return floor(self.threshold) if self.above else -floor(-self.threshold) - 1

    def is_decided(self, low: Extended, high: Extended) -> bool:
        """Whether it comes out the same for every value from `low` to `high`."""
        least, threshold, most = rank(low), rank(self.threshold), rank(high)
        return not (least <= threshold < most if self.above else least < threshold <= most)

    @property
    def hopes_low(self) -> bool:
        return self.above != self.hoped


G = TypeVar("G")


@dataclass
class OpenGoal(Generic[G]):
    """`goal` is a `Quantity`, an `Exists`, or the `Quantified` that stands for an extremum."""

    goal: G
    hoped: bool = True
    """For a statement: the truth with which the claim would come out as its author expects."""
    queries: list[Query] = field(default_factory=list)
    exact: bool = False
    """Whether the value itself is needed."""
    finite: bool = False
    """Whether it matters if the quantity is infinite."""
    beside: Container[object] = ()
    """The goals that are wanted along with it."""


class OpenGoals:
    def __init__(self) -> None:
        self.by_goal: dict[Goal, OpenGoal[Goal]] = {}
        self.obstacles: list[str] = []
        """What blocks evaluation, whatever steps are added."""

    def __iter__(self) -> Iterator[OpenGoal[Goal]]:
        return iter(self.by_goal.values())

    def sort(self, met: Mapping[Hashable, int]) -> None:
        """Into the order of evaluation, so that the first counterexample found is the first that there is."""
        self.by_goal = dict(sorted(self.by_goal.items(), key=lambda item: met.get(item[0], len(met))))
        for open_goal in self:
            open_goal.queries = sorted(set(open_goal.queries))

    def value(self, value: Value | Blocked | Quantity) -> None:
        """Ask for a value exactly."""
        if isinstance(value, Blocked):
            self._blocked(value)
        elif isinstance(value, Quantity):
            self._open_goal(value).exact = True
        else:
            for part in unknowns(value):
                if isinstance(part, Literal):
                    self.formula(part, True)
                else:
                    self._exactly(part)

    def formula(self, formula: Truth, hoped: bool) -> None:
        """Ask for the truth of a formula."""
        seen: set[Hashable] = set()
        stack = [(formula, hoped)] if isinstance(formula, Literal) else []
        while stack:
            literal, hoped = stack.pop()
            literal, hoped = (literal, hoped) if literal.positive else (literal.negation, not hoped)
            if (literal.cardinality or literal, hoped) not in seen:
                seen.add((literal.cardinality or literal, hoped))
                stack.extend((part, hoped) for part in reversed(below(literal)))
                if not below(literal):
                    self._atom(literal.meaning, hoped)

    def _atom(self, meaning: object, hoped: bool) -> None:
        if isinstance(meaning, Blocked):
            self._blocked(meaning)
        elif isinstance(meaning, Infinite):
            self._open_goal(meaning.goal).finite = True
        elif not isinstance(meaning, Poly):
            if is_goal(meaning):
                self._open_goal(meaning, hoped)
        elif not variables_of(meaning):
            self.obstacles.append("two real numbers agree to thousands of digits, and no exact tie was found")
        elif not self._query(meaning, hoped):
            self._exactly(meaning)

    def _query(self, positive: Poly, hoped: bool) -> bool:
        symbols = [symbol for symbol in positive.symbols if symbol.goal and not isinstance(symbol.goal, Blocked)]
        parts = coefficients(positive, symbols)
        slope, rest = parts.pop(tuple(symbols), None), parts.pop((), 0)
        if len(symbols) != 1 or parts or not (is_rational(slope) and is_rational(rest)):
            return False
        self._open_goal(symbols[0].goal).queries.append(Query(ratio(-rest, slope), slope > 0, hoped))
        return True

    def _exactly(self, term: Poly) -> None:
        for symbol in sorted(variables_of(term)):
            if isinstance(symbol.goal, Blocked):
                self._blocked(symbol.goal)
            elif symbol.goal:
                self._open_goal(symbol.goal).exact = True

    def _blocked(self, blocked: Blocked) -> None:
        inner = OpenGoals()
        for cause in cast(tuple[Value | Quantity, ...], blocked.causes):
            inner.value(cause)
            self.value(cause)
        if not inner.by_goal and not inner.obstacles:
            self.obstacles.append(f"`{blocked.part[:120]}`: {blocked.reason}" if blocked.part else blocked.reason)

    def _open_goal(self, meaning: object, hoped: bool = True) -> OpenGoal[Goal]:
        goal = cast(Goal, meaning)  # the core does not know which goals the theories have
        open_goal = self.by_goal.setdefault(goal, OpenGoal(goal, hoped, beside=self.by_goal))
        open_goal.hoped |= hoped
        return open_goal


def is_goal(meaning: object) -> bool:
    """Whether an atom stands for something that a step can be about: not for something that depends on variables."""
    return isinstance(meaning, Quantity) or (isinstance(meaning, Exists) and is_closed(meaning.parts))
