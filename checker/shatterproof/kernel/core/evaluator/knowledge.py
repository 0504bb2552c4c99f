"""The facts that the steps so far have shown, and the placeholders for what they have not."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import ClassVar, Protocol, TypeAlias, TypeVar, cast

from shatterproof.kernel.core.algebra.numbers import INF, Extended, is_infinite, rank
from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, spelling, variable
from shatterproof.kernel.core.logic.circuit import Key, Literal, any_of, negate, new_atom
from shatterproof.kernel.core.values.cases import choice
from shatterproof.kernel.core.values.kinds import Structure, Value
from shatterproof.kernel.core.values.text import show
from shatterproof.kernel.facts import AtLeast, AtMost, Fact

F = TypeVar("F", bound=Fact)
Curves: TypeAlias = tuple[tuple[Term, ...], tuple[Term, ...]]
_serials = count()


@dataclass(frozen=True)
class Quantity:
    """A built-in function whose value takes steps to find. The fields of a subclass are its arguments."""

    name: ClassVar[str]

    @property
    def args(self) -> tuple[Value, ...]:
        return tuple(vars(self).values())

    @property
    def label(self) -> str:
        """`show` drops `standard.`, which a name has in the search but not as a certificate defines it."""
        shown = ("" if isinstance(arg, Structure) and arg.term is None else show(arg) for arg in self.args)
        return f"{self.name}({','.join(shown)})"


class Unknown(Hashable, Protocol):
    """What a symbol can stand for."""

    @property
    def label(self) -> str:
        """Short, and the same in every run. Different unknowns may have one label."""


@dataclass(frozen=True)
class Infinite:
    """The meaning of an atom: that a quantity is `value`, one of the two infinities."""

    goal: Unknown
    value: float


class Knowledge:
    """It only reads the table that it is given. The proof that owns the table is the one who writes to it."""

    def __init__(self, table: Mapping[tuple[type, Hashable], Sequence[tuple[Fact, int]]]) -> None:
        """The table has each fact, with the number of its step, under its class and its subject."""
        self.used: set[int] = set()
        """The steps whose facts have been read."""
        self.reads = 0
        """Grows whenever a result may depend on the facts, so that the evaluator can tell what does not."""
        self.met: dict[Hashable, int] = {}
        """The open goals, numbered in the order in which they were met."""
        self._table = table
        self._atoms: dict[Hashable, Literal] = {}
        self._symbols: dict[Hashable, Symbol] = {}

    def _about(self, sort: type[F], subject: Hashable) -> Sequence[tuple[F, int]]:
        self.reads += 1
        return cast(Sequence[tuple[F, int]], self._table.get((sort, subject), ()))

    def highest(
        self, sort: type[F], subject: Hashable, score: Callable[[F], Extended | None], default: Extended
    ) -> Extended:
        """The highest score of any fact, if above `default`. A score of None counts for nothing."""
        source = None
        for fact, step in self._about(sort, subject):
            if (value := score(fact)) is not None and rank(value) > rank(default):
                default, source = value, step
        if source is not None:
            self.used.add(source)
        return default

    def lowest(
        self, sort: type[F], subject: Hashable, score: Callable[[F], Extended | None], default: Extended
    ) -> Extended:
        return -self.highest(sort, subject, lambda fact: None if (value := score(fact)) is None else -value, -default)

    def find(self, sort: type[F], subject: Hashable, wanted: Callable[[F], bool] = lambda _: True) -> F | None:
        """The first fact that is wanted."""
        for fact, step in self._about(sort, subject):
            if wanted(fact):
                self.used.add(step)
                return fact
        return None

    def every(self, sort: type[F], subject: Hashable) -> list[F]:
        found = self._about(sort, subject)
        self.used.update(step for _, step in found)
        return [fact for fact, _ in found]

    def bounds(self, goal: Hashable, low: Extended = -INF, high: Extended = INF) -> tuple[Extended, Extended]:
        return self.highest(AtLeast, goal, lambda f: f.bound, low), self.lowest(AtMost, goal, lambda f: f.bound, high)

    def atom(self, goal: Hashable, key: Callable[[], Key] = tuple, position: int = 0) -> Literal:
        """The atom that stands for an open statement."""
        self.reads += 1
        if (atom := self._atoms.get((goal, position))) is None:
            self.met.setdefault(goal, len(self.met))
            atom = self._atoms[goal, position] = new_atom(goal, key(), position)
        return atom

    def number(
        self,
        goal: Unknown,
        low: Extended,
        high: Extended,
        *,
        integer: bool = True,
        finite: bool = True,
        curves: Curves = ((), ()),
    ) -> Value:
        """The value of a quantity that is known to lie from `low` to `high`: a symbol, unless they are equal.

        The symbol's text has all that an estimate may depend on, and then a serial number that keeps it apart.
        """
        self.reads += 1
        if low == high:
            return low
        if rank(low) > rank(high):
            raise AssertionError(f"the bounds {low} and {high} contradict each other")
        if (symbol := self._symbols.get(key := (goal, low, high, curves))) is None:
            self.met.setdefault(goal, len(self.met))
            between = " to ".join(", ".join(map(spelling, side)) for side in curves)
            symbol = variable(f"?{goal.label}{{{between}}}?{next(_serials)}", low, high, integer)
            symbol.goal, symbol.curves = goal, curves
            self._symbols[key] = symbol
        infinities = [] if finite else [end for end in (low, high) if is_infinite(end)]
        table = [(end, self.atom(Infinite(goal, end))) for end in infinities]
        return choice([(symbol.term, negate(any_of(atom for _, atom in table))), *table])
