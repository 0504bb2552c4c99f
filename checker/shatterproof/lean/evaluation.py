"""Evaluates an `Expr` as SystemDefs.lean does, and counts the work, so as to know beforehand what `decide` will do."""

import operator
from collections.abc import Callable, Iterable, Mapping
from math import comb
from typing import Any, NamedTuple

from shatterproof.clock import tick
from shatterproof.lean.expressions import Expr

Items = tuple[Any, ...]
_OPERATORS: dict[str, Callable[..., Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod, "neg": operator.neg},
    **{"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge},
    **{"↔": operator.eq, "¬": operator.not_, "min": min, "max": max, "True": lambda: True, "False": lambda: False},
    **{"set": lambda *items: items, "sets": lambda *items: items, ".sum": sum, "card": len},
    **{".ground": lambda s: s.ground, ".sets": lambda s: s.sets, ".size": lambda s: len(s.sets)},
}
_LARGEST_EXPONENT = 256


class Undecided(Exception):
    """The term has no value that Lean could compute within the budget."""


class _System(NamedTuple):
    ground: Items
    sets: Items


class Evaluation:
    """A unit of work is about one comparison of two integers."""

    def __init__(self, budget: int, longest: int) -> None:
        self.left, self._longest = budget, longest

    def _spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Undecided

    def value(self, term: Expr, env: Mapping[str, Any]) -> Any:
        self._spend(1)

        def part(index: int) -> Any:
            return self.value(term.args[index], env)

        match term.op:
            case "numeral":
                return int(term.name)
            case "variable" if term.name in env:
                return env[term.name]
            case "∧":
                return part(0) and part(1)
            case "∨":
                return part(0) or part(1)
            case "→":
                return not part(0) or part(1)
            case "if":
                return part(1) if part(0) else part(2)
            case "∀" | "∃" | "filter" | "map" if len(term.args) == 3:
                tick()
                items = part(1)
                values = (self.value(term.args[2], {**env, term.args[0].name: item}) for item in items)
                if term.op == "filter":
                    return tuple(item for item, kept in zip(items, values, strict=True) if kept)
                return all(values) if term.op == "∀" else any(values) if term.op == "∃" else tuple(values)
        name = {"∈": "member", "^": "power"}.get(term.op, term.op).rpartition(".")[2].lower()
        if not (function := _OPERATORS.get(term.op) or getattr(self, f"_{name}", None)):
            raise Undecided
        return function(*map(part, range(len(term.args))))

    def _listing(self, count: int) -> None:
        if count > self._longest:
            raise Undecided
        self._spend(max(count, 0))

    def _integers(self, low: int, high: int) -> Items:
        self._listing(high + 1 - low)
        return tuple(range(low, high + 1))

    def _power(self, base: int, exponent: int) -> int:
        if not 0 <= exponent <= _LARGEST_EXPONENT:
            raise Undecided
        self._spend(base.bit_length() * exponent >> 8)
        return int(base**exponent)

    def _binom(self, n: int, k: int) -> int:
        self._listing(k)
        if n < 0:
            raise Undecided
        return comb(n, k) if k >= 0 else 0

    def _sauer(self, n: int, d: int) -> int:
        return sum(self._binom(n, k) for k in (-1, *self._integers(0, d)))

    def _b(self, n: int, k: int) -> int:
        return self._sauer(n, k - 1)

    def _member(self, item: Any, items: Items) -> bool:
        found = item in items
        self._spend((items.index(item) + 1 if found else len(items)) * (2 if isinstance(item, tuple) else 1))
        return found

    def _subsets(self, items: Items) -> Items:
        self._listing(2 ** min(len(items), 64))
        parts: Items = ((),)
        for item in reversed(items):
            parts += tuple((item, *part) for part in parts)
        return parts

    def _meet(self, first: Items, second: Items) -> Items:
        return tuple(item for item in first if self._member(item, second))

    def _without(self, first: Items, second: Items) -> Items:
        return tuple(item for item in first if not self._member(item, second))

    def _unite(self, first: Items, second: Items) -> Items:
        return first + self._without(second, first)

    def _sameset(self, first: Items, second: Items) -> bool:
        return all(self._member(x, second) for x in first) and all(self._member(x, first) for x in second)

    def _dedup(self, items: Items) -> Items:
        return tuple(item for i, item in enumerate(items) if not self._member(item, items[i + 1 :]))

    def _mk(self, ground: Items, sets: Items) -> _System:
        return _System(ground, sets)

    def _systems(self, n: int) -> Items:
        ground = self._integers(1, n)
        return tuple(_System(ground, sets) for sets in self._subsets(self._subsets(ground))[1:])

    def _powerset(self, n: int) -> _System:
        return _System(ground := self._integers(1, n), self._subsets(ground))

    def _system(self, points: Items, sets: Iterable[Items]) -> _System:
        ground = self._dedup(points)
        return _System(ground, self._dedup(tuple(self._meet(ground, member) for member in sets)))

    def _has(self, system: _System, part: Items) -> bool:
        return any(self._sameset(part, member) for member in system.sets)

    def _shatters(self, system: _System, points: Items) -> bool:
        traces = tuple(self._meet(points, member) for member in system.sets)
        return all(self._member(part, traces) for part in self._subsets(points))

    def _vc(self, system: _System) -> int:
        return max((len(part) for part in self._subsets(system.ground) if self._shatters(system, part)), default=-1)

    def _traceon(self, system: _System, points: Items) -> _System:
        return self._system(points, system.sets)

    def _growth(self, system: _System, n: int) -> int:
        few = (part for part in self._subsets(system.ground) if len(part) <= n)
        return max((len(self._traceon(system, part).sets) for part in few), default=0)

    def _dual(self, system: _System) -> _System:
        columns = (tuple(member for member in system.sets if self._member(x, member)) for x in system.ground)
        return self._system(system.sets, columns)

    def _complemented(self, system: _System) -> _System:
        return self._system(system.ground, (self._without(system.ground, member) for member in system.sets))

    def _twins(self, system: _System, x: int) -> _System:
        doubled = (part for part in system.sets if not self._member(x, part) and self._has(system, (x, *part)))
        return self._system(self._without(system.ground, (x,)), doubled)


def is_computable(term: Expr) -> bool:
    """Whether `decide` finds an instance, also for the parts that the evaluation skips."""
    return not any(part.op == "family" or (part.binds and len(part.args) == 2) for part in term.walk())


def constant(term: Expr) -> int | None:
    """The value of a closed term, if it is quick to find."""
    try:
        return int(Evaluation(2000, 256).value(term, {})) if term.is_closed and is_computable(term) else None
    except Undecided:
        return None
