"""A family with a size that is not known, such as `halfspaces(d)` or `unions(intervals, k)`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import count

from shatterproof.kernel.core.algebra.numbers import is_extended
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, awaits_quantity, is_whole, variable
from shatterproof.kernel.core.errors import Blocked
from shatterproof.kernel.core.logic.circuit import Key
from shatterproof.kernel.core.spaces.families import Family
from shatterproof.kernel.core.values.kinds import Kind, Structure, Value
from shatterproof.kernel.core.values.parts import is_closed, order_key
from shatterproof.kernel.core.values.text import applied
from shatterproof.language.lazy import cached_property
from shatterproof.language.scope import QUALIFIER
from shatterproof.language.syntax import Definition


def size_symbol(number: int) -> Symbol:
    return variable(f"n{number}", integer=True)


def _is_size(value: Value) -> bool:
    return isinstance(value, Poly) and not is_closed(value)


def _digest(key: object, known: dict[int, str]) -> str:
    """Each part is visited once, since a key whose shared parts were written out could be exponentially long."""
    if not isinstance(key, tuple):
        return ascii(key)
    if id(key) not in known:
        known[id(key)] = sha256(ascii([_digest(part, known) for part in key]).encode()).hexdigest()
    return known[id(key)]


@dataclass(frozen=True, eq=False)
class SymbolicFamily(Structure):
    """A definition, or the name of a built-in function, applied to arguments. Its *sizes* are the unknown integers."""

    maker: Definition | str
    args: tuple[Value, ...]

    def __post_init__(self) -> None:
        for arg in self.args:
            if isinstance(arg, Poly):
                admitted = is_closed(arg) or (is_whole(arg) and not awaits_quantity(arg))
            else:
                admitted = isinstance(arg, Family | SymbolicFamily) or (is_extended(arg) and type(arg) is not bool)
            if not admitted:
                raise Blocked("the arguments of a family must be known exactly, or be integers", *self.args)

    @property
    def kind(self) -> Kind:  # type: ignore[override]
        """At each size it may be a family or a finite system. So whatever does not expect it is blocked here."""
        raise Blocked("the arguments of a family must be known exactly", *self.sizes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SymbolicFamily) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        """A definition can tell apart two families with the same formulas, by `ground` or by `dual`."""
        if isinstance(self.maker, str):
            return _digest((self.maker, *map(order_key, self.args)), {})
        families = (arg for arg in self.args if isinstance(arg, Family))
        shapes = [(family.ground is None, *(branch.arity for branch in family.branches)) for family in families]
        return _digest((self.maker.digest, *map(order_key, self.args), *shapes), {})

    def order_key(self, key_of: Callable[[Value], Key]) -> Key:
        return "symbolic family", self.digest

    @property
    def term(self) -> str:
        maker = self.maker
        return applied(
            QUALIFIER + maker if isinstance(maker, str) else QUALIFIER * maker.standard + maker.name, *self.args
        )

    def parts(self) -> Iterable[Value]:
        return self.sizes

    @cached_property
    def sizes(self) -> tuple[Poly, ...]:
        """From left to right, with repeats."""
        nested = (arg.sizes if isinstance(arg, SymbolicFamily) else (arg,) for arg in self.args)
        return tuple(size for group in nested for size in group if isinstance(size, Poly) and _is_size(size))

    @cached_property
    def general(self) -> SymbolicFamily:
        """The same with n1, n2, ... for its sizes. Facts are about this."""
        return self.with_sizes(size_symbol(number).term for number in count(1))

    @property
    def instance(self) -> dict[Symbol, Term]:
        """What to put for n1, n2, ... in a fact about `general`."""
        return {size_symbol(number): size for number, size in enumerate(self.sizes, 1)}

    def with_sizes(self, sizes: Sequence[Term] | Iterator[Term]) -> SymbolicFamily:
        rest = iter(sizes)
        args = (
            arg.with_sizes(rest) if isinstance(arg, SymbolicFamily) else next(rest) if _is_size(arg) else arg
            for arg in self.args
        )
        return replace(self, args=tuple(args))
