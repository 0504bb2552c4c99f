"""Statements about integers and finite set systems, as trees in the vocabulary of SystemDefs.lean."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from shatterproof.lean.brackets import applied, bracketed, infix, listed, negated, opposite

RELATIONS = ("=", "≠", "<", "≤", ">", "≥")
CONNECTIVES = ("∧", "∨", "→", "↔")
_INFIX = (*RELATIONS, *CONNECTIVES, "+", "-", "*", "%", "^", "∈")
_ARITHMETIC = ("numeral", "neg", "+", "-", "*", "%", "^", "min", "max")


@dataclass(frozen=True)
class Expr:
    """`op` is a Lean operator or function, or a field such as `.vc`.

    A binder is `∀`, `∃`, `filter` or `map`, with its variable, its domain and its body. A quantifier over all
    integers has no domain.
    """

    op: str
    args: tuple[Expr, ...] = ()
    name: str = ""
    """Of a `numeral`, a `variable` or a `family`: its Lean text."""
    origin: str = ""
    """Of a variable: the user's name for the variable from which it comes."""

    @property
    def binds(self) -> bool:
        return self.op in ("∀", "∃", "filter", "map")

    @cached_property
    def is_closed(self) -> bool:
        return not self.free

    @cached_property
    def free(self) -> frozenset[Expr]:
        if self.op == "variable":
            return frozenset([self])
        return frozenset[Expr]().union(*(part.free for part in self.args)) - set(self.args[: self.binds])

    def walk(self, under_binders: bool = True) -> Iterator[Expr]:
        yield self
        for part in self.args if under_binders or not self.binds else ():
            yield from part.walk(under_binders)

    def substituted(self, values: Mapping[Expr, Expr]) -> Expr:
        """No binder may bind a variable of the keys or the values."""
        if self in values:
            return values[self]
        return replace(self, args=tuple(part.substituted(values) for part in self.args))

    def __add__(self, other: Expr | int) -> Expr:
        return call("+", self, other)

    def __sub__(self, other: Expr | int) -> Expr:
        return call("-", self, other)

    def __mul__(self, other: Expr | int) -> Expr:
        return call("*", self, other)

    def __le__(self, other: Expr | int) -> Expr:
        return call("≤", self, other)

    def __lt__(self, other: Expr | int) -> Expr:
        return call("<", self, other)

    def __ge__(self, other: Expr | int) -> Expr:
        return call("≤", other, self)

    def equals(self, other: Expr | int) -> Expr:
        return call("=", self, other)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        op, parts = self.op, list(map(str, self.args))
        if self.name:
            return self.name
        if op in ("∀", "∃"):
            return f"{op} {parts[0]} {'∈ ' + parts[1] if len(parts) == 3 else ': Int'}, {parts[-1]}"
        if self.binds:
            return f"{bracketed(parts[1])}.{op} fun {parts[0]} => {parts[2]}"
        if op == "^" and self.args[0].is_closed:  # `omega` then takes it as an atom, whatever the base
            return applied("power", *parts)
        if (op in RELATIONS or op == "∈") and all(part.op in _ARITHMETIC for side in self.args for part in side.walk()):
            parts[0] = f"({parts[0]} : Int)"  # numerals alone would be read as natural numbers
        if op in _INFIX:
            return infix(parts[0], op, parts[1])
        if op == ".sum":
            return f"(({parts[0]}).sum : Int)"
        if op.startswith("."):
            return applied(bracketed(parts[0]) + op, *parts[1:])
        if op == "set":
            return f"({listed(parts)} : List Int)"
        if op == "sets":
            return listed(listed(member.args) if member.op == "set" else member for member in self.args)
        if op == "if":
            return f"(if {parts[0]} then {parts[1]} else {parts[2]} : Int)"
        return negated(*parts) if op == "¬" else opposite(*parts) if op == "neg" else applied(op, *parts)


def numeral(value: int) -> Expr:
    return Expr("numeral", name=str(value)) if value >= 0 else Expr("neg", (numeral(-value),))


def call(op: str, *args: Expr | int) -> Expr:
    return Expr(op, tuple(numeral(part) if isinstance(part, int) else part for part in args))
