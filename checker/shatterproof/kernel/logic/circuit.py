"""Formulas over atoms whose truth is open.

A truth value is True, False or a `Bit`. Gates are shared: equal formulas are the same object. Constants fold away,
so a formula that comes out as True is true whatever its atoms stand for.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from hashlib import blake2b
from operator import attrgetter
from typing import Any, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from shatterproof.kernel.clock import tick

T = TypeVar("T")
_MARK_BITS = 60
_SMALL = 12
_by_order = attrgetter("order")
_shared: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


def mark_of(text: str) -> int:
    """A fingerprint that is the same on every machine. It orders and names things; it never identifies them."""
    return int.from_bytes(blake2b(text.encode(errors="backslashreplace"), digest_size=6).digest(), "big")


def _blend(salt: int, inputs: tuple[Bit, ...]) -> int:
    """The order of a gate: the position of its first atom, then a fingerprint of its structure."""
    mixed = pow(salt + sum([bit.order * bit.order for bit in inputs]), 3, 2**59 - 55)
    return inputs[0].order >> _MARK_BITS << _MARK_BITS | mixed << 1


class Bit:
    """An atom, a conjunction of `inputs`, "at least `need` of `tally` hold", or the negation of one of these.

    `order` depends on structure alone, so clauses come out the same however a formula was put together.
    """

    __slots__ = ("__weakref__", "inputs", "meaning", "need", "negation", "order", "positive", "rival", "tally")

    def __init__(self, order: int, negation: Bit | None = None) -> None:
        self.order = order
        self.positive = negation is None
        self.inputs: tuple[Bit, ...] = ()
        self.meaning: Any = None
        self.rival: Bit | None = None  # an atom that cannot hold together with this one
        self.tally: Tally | None = None
        self.need = 0
        self.negation: Bit = Bit(order + 1, self) if negation is None else negation

    def __bool__(self) -> bool:
        raise TypeError("an open formula is neither true nor false")


Truth: TypeAlias = bool | Bit


def is_truth(value: object) -> bool:
    return type(value) is bool or type(value) is Bit


def new_atom(meaning: object, mark: int, position: int = 0) -> Bit:
    """An atom unlike every other. Atoms of near `position` are counted together."""
    bit = Bit(position << _MARK_BITS | mark << 1)
    bit.meaning = meaning
    return bit


def shared(key: Hashable, make: Callable[[], Any]) -> Any:
    """The one living object for `key`."""
    found = _shared.get(key)
    return _shared.setdefault(key, make()) if found is None else found


def negate(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else truth.negation


def all_of(truths: Iterable[Truth]) -> Truth:
    parts: dict[Bit, None] = {}
    for truth in truths:
        if truth is False:
            return False
        if truth is True:
            continue
        if truth.inputs and len(truth.inputs) <= _SMALL:
            parts.update(dict.fromkeys(truth.inputs))
        else:
            parts[truth] = None
    if len(parts) < 2:
        return next(iter(parts), True)
    for part in parts:
        denied = part.negation
        if denied in parts or (denied.inputs and all(map(parts.__contains__, denied.inputs))):
            return False
    inputs = tuple(sorted(parts, key=_by_order))
    gate: Bit | None = _shared.get(inputs)
    if gate is None:
        tick()
        gate = Bit(_blend(0, inputs))
        gate.inputs = inputs
        _shared[inputs] = gate  # last, so that an interrupt leaves no half-made gate
    return gate


def any_of(truths: Iterable[Truth]) -> Truth:
    return negate(all_of(not truth if isinstance(truth, bool) else truth.negation for truth in truths))


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return any_of((negate(premise), conclusion))


def iff(left: Truth, right: Truth) -> Truth:
    return all_of((implies(left, right), implies(right, left)))


class Tally:
    """Formulas to be counted, repeats included and in no particular order."""

    def __init__(self, inputs: tuple[Bit, ...]) -> None:
        self.inputs = inputs
        self._order = _blend(1, inputs) if inputs else 0

    @staticmethod
    def of(bits: Iterable[Bit]) -> Tally:
        inputs = tuple(sorted(bits, key=_by_order))
        tally: Tally = shared(("tally", inputs), lambda: Tally(inputs))
        return tally

    def at_least(self, need: int) -> Truth:
        if not 0 < need <= len(self.inputs):
            return need <= 0
        if len(self.inputs) == 1:
            return self.inputs[0]
        gate: Bit = shared((self, need), lambda: Bit(self._order ^ need << 1))
        gate.tally, gate.need = self, need
        return gate


def at_least(need: int, truths: Iterable[Truth]) -> Truth:
    truths = list(truths)
    bits = [truth for truth in truths if isinstance(truth, Bit)]
    need -= sum(truth is True for truth in truths)
    if need in (1, len(bits)) and bits:
        return any_of(bits) if need == 1 else all_of(bits)
    return Tally.of(bits).at_least(need)


def below(gate: Bit) -> tuple[Bit, ...]:
    """The inputs of a positive gate; none for an atom."""
    return gate.tally.inputs if gate.tally else gate.inputs


def conjuncts(truth: Truth) -> set[Bit]:
    """Formulas that hold whenever `truth` does: itself, and the inputs of each conjunction among them."""
    found: set[Bit] = set()
    stack = [truth] if isinstance(truth, Bit) else []
    while stack:
        if (bit := stack.pop()) not in found:
            found.add(bit)
            stack += bit.inputs
    return found


def fold(
    formula: Truth,
    constant: Callable[[bool], T],
    atom: Callable[[Bit], T],
    negation: Callable[[T], T],
    threshold: Callable[[int, list[T]], T],
) -> T:
    """Evaluate bottom-up, each subformula once. A gate is `threshold(need, values)`; a conjunction needs them all."""
    done: dict[Bit, T] = {}

    def visit(bit: Bit) -> T:
        if bit not in done:
            if not bit.positive:
                done[bit] = negation(visit(bit.negation))
            elif values := list(map(visit, below(bit))):
                done[bit] = threshold(bit.need if bit.tally else len(values), values)
            else:
                done[bit] = atom(bit)
        return done[bit]

    return constant(formula) if isinstance(formula, bool) else visit(formula)


def replace_atoms(truth: Truth, replacement: Callable[[Bit], Truth]) -> Truth:
    done: dict[Bit, Truth] = {}

    def visit(bit: Bit) -> Truth:
        if not bit.positive:
            return negate(visit(bit.negation))
        if bit not in done:
            if bit.tally:
                done[bit] = at_least(bit.need, map(visit, bit.tally.inputs))
            else:
                done[bit] = all_of(map(visit, bit.inputs)) if bit.inputs else replacement(bit)
        return done[bit]

    return truth if isinstance(truth, bool) else visit(truth)


def atoms(*truths: Truth) -> Iterator[Bit]:
    """Each atom of the formulas once."""
    seen: set[Bit | Tally] = set()
    stack = [truth for truth in reversed(truths) if isinstance(truth, Bit)]
    while stack:
        bit = stack.pop()
        bit = bit if bit.positive else bit.negation
        if (key := bit.tally or bit) not in seen:
            seen.add(key)
            stack.extend(reversed(below(bit)))
            if not below(bit):
                yield bit
