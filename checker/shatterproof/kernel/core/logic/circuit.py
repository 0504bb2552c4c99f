"""Boolean circuits over atoms whose truth is open: an and-inverter graph with cardinality constraints.

A truth value is True, False or a `Literal`. Gates are hash-consed: equal formulas are the same object. Constants fold
away, so a formula that comes out as True is true whatever its atoms stand for.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast
from weakref import WeakValueDictionary

from shatterproof.clock import tick
from shatterproof.kernel.core.encoding import encoding

T = TypeVar("T")
Key: TypeAlias = tuple["str | int | Key", ...]
"""A description by content, in lexicographic order. Keys share their parts, so they are compared but never hashed."""
Order: TypeAlias = tuple[int, int, Key, bool]
"""The position of a formula's first atom; its kind of gate; its atom's or its inputs' keys; whether it is negated."""

_ATOM, _CONJUNCTION, _CARDINALITY = range(3)
_by_order = attrgetter("order")
_shared: WeakValueDictionary[Hashable, object] = WeakValueDictionary()
_serials = count()


class Literal:
    """An atom, a conjunction of `inputs`, "at least `need` of `cardinality` hold", or the negation of one of these.

    `order` depends on structure alone, so clauses come out the same however a formula was put together.
    """

    __slots__ = ("__weakref__", "cardinality", "inputs", "meaning", "need", "negation", "order", "positive", "rival")

    def __init__(self, order: Order, negation: Literal | None = None) -> None:
        self.order = order
        self.positive = negation is None
        self.inputs: tuple[Literal, ...] = ()
        self.meaning: object = None
        self.rival: Literal | None = None  # an atom that cannot hold together with this one
        self.cardinality: Cardinality | None = None
        self.need = 0
        self.negation: Literal = Literal((order[0], order[1], order[2], True), self) if negation is None else negation

    def __bool__(self) -> bool:
        raise TypeError("an open formula is neither true nor false")


if TYPE_CHECKING:
    from typing_extensions import TypeIs


Truth: TypeAlias = bool | Literal


def is_truth(value: object) -> TypeIs[Truth]:
    return type(value) is bool or type(value) is Literal


def order_of(truth: Truth) -> Order:
    return (-1, _ATOM, (), truth) if isinstance(truth, bool) else truth.order


def new_atom(meaning: object, key: Key = (), position: int = 0) -> Literal:
    """An atom unlike every other. Atoms of near `position` are counted together.

    An atom that a proof may rest on needs a `key`, whose first item is a word for its sort.
    """
    atom = Literal((position, _ATOM, key or ("unknown", next(_serials)), False))
    atom.meaning = meaning
    return atom


def shared(key: Hashable, make: Callable[[], T]) -> T:
    """The one living object for `key`."""
    found = _shared.get(key)
    return cast(T, _shared.setdefault(key, make()) if found is None else found)


def negate(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else truth.negation


def all_of(truths: Iterable[Truth]) -> Truth:
    parts: dict[Literal, None] = {}
    flattened = encoding.get().flattened
    for truth in truths:
        if truth is False:
            return False
        if truth is True:
            continue
        if truth.inputs and len(truth.inputs) <= flattened:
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
    if isinstance(gate := _shared.get(inputs), Literal):
        return gate
    tick()
    gate = Literal((inputs[0].order[0], _CONJUNCTION, tuple(map(_by_order, inputs)), False))
    gate.inputs = inputs
    _shared[inputs] = gate
    return gate


def any_of(truths: Iterable[Truth]) -> Truth:
    return negate(all_of(not truth if isinstance(truth, bool) else truth.negation for truth in truths))


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return any_of((negate(premise), conclusion))


def iff(left: Truth, right: Truth) -> Truth:
    return all_of((implies(left, right), implies(right, left)))


class Cardinality:
    """The inputs of cardinality constraints: formulas to be counted, repeats included."""

    def __init__(self, inputs: tuple[Literal, ...]) -> None:
        self.inputs = inputs
        self._key: Key = tuple(map(_by_order, inputs))

    @staticmethod
    def of(bits: Iterable[Literal]) -> Cardinality:
        inputs = tuple(sorted(bits, key=_by_order))
        return shared((_CARDINALITY, inputs), lambda: Cardinality(inputs))

    def at_least(self, need: int) -> Truth:
        if not 0 < need <= len(self.inputs):
            return need <= 0
        if len(self.inputs) == 1:
            return self.inputs[0]
        order = self.inputs[0].order[0], _CARDINALITY, (self._key, need), False
        gate = shared((self, need), lambda: Literal(order))
        gate.cardinality, gate.need = self, need
        return gate


def at_least(need: int, truths: Iterable[Truth]) -> Truth:
    truths = list(truths)
    bits = [truth for truth in truths if isinstance(truth, Literal)]
    need -= sum(truth is True for truth in truths)
    if need in (1, len(bits)) and bits:
        return any_of(bits) if need == 1 else all_of(bits)
    return Cardinality.of(bits).at_least(need)


def below(gate: Literal) -> tuple[Literal, ...]:
    """The inputs of a positive gate; none for an atom."""
    return gate.cardinality.inputs if gate.cardinality else gate.inputs


def conjuncts(truth: Truth) -> set[Literal]:
    """Formulas that hold whenever `truth` does: itself, and the inputs of each conjunction among them."""
    found: set[Literal] = set()
    stack = [truth] if isinstance(truth, Literal) else []
    while stack:
        if (bit := stack.pop()) not in found:
            found.add(bit)
            stack += bit.inputs
    return found


def fold(
    formula: Truth,
    constant: Callable[[bool], T],
    atom: Callable[[Literal], T],
    negation: Callable[[T], T],
    threshold: Callable[[int, list[T]], T],
) -> T:
    """Compute a value for each gate once, from the atoms up. A conjunction is the threshold that needs all inputs."""
    done: dict[Literal, T] = {}

    def visit(literal: Literal) -> T:
        if not literal.positive:
            return negation(visit(literal.negation))
        if literal not in done:
            inputs = below(literal)
            done[literal] = (
                threshold(literal.need or len(inputs), list(map(visit, inputs))) if inputs else atom(literal)
            )
        return done[literal]

    return constant(formula) if isinstance(formula, bool) else visit(formula)


def replace_atoms(truth: Truth, replacement: Callable[[Literal], Truth]) -> Truth:
    """Unlike `fold`, this leaves a conjunction at its first false input, which spares most of the replacements."""
    done: dict[Literal, Truth] = {}

    def visit(literal: Literal) -> Truth:
        if not literal.positive:
            return negate(visit(literal.negation))
        if literal not in done:
            if literal.cardinality:
                done[literal] = at_least(literal.need, map(visit, literal.cardinality.inputs))
            else:
                done[literal] = all_of(map(visit, literal.inputs)) if literal.inputs else replacement(literal)
        return done[literal]

    return truth if isinstance(truth, bool) else visit(truth)


def atoms(*truths: Truth) -> Iterator[Literal]:
    """Each atom of the formulas once."""
    seen: set[Literal | Cardinality] = set()
    stack = [truth for truth in reversed(truths) if isinstance(truth, Literal)]
    while stack:
        bit = stack.pop()
        bit = bit if bit.positive else bit.negation
        if (key := bit.cardinality or bit) not in seen:
            seen.add(key)
            stack.extend(reversed(below(bit)))
            if not below(bit):
                yield bit
