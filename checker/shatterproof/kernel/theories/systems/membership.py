"""Membership, inclusion and equality of sets of unknown size, as formulas of first-order logic.

A set is known by its members alone: `member` and `some` unfold each function by its definition. What is left are atoms
for "x is in this constant", "these points are equal" and "some item of this set has that property", and an integer
variable for each size, `vc`, `growth` and `B`. Each has one true value, once the constants have theirs.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

from shatterproof.kernel.core.algebra.numbers import is_rational
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, variable
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.evaluator.relations import RELATIONS
from shatterproof.kernel.core.logic.circuit import Literal, Truth, all_of, any_of, negate
from shatterproof.kernel.core.spaces.domains import Reals, Systems, membership
from shatterproof.kernel.core.values.collections import Set, equal
from shatterproof.kernel.core.values.comparison import at_most, is_defined
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.core.values.kinds import Entry, Value
from shatterproof.kernel.theories.systems.terms import (
    FiniteSets,
    FiniteSystems,
    SetTerm,
    alike,
    as_integer,
    as_term,
    spelled,
)

Property = Callable[[Value], Truth]


@dataclass(frozen=True)
class Statement:
    """Some item of `domain` has a property, which `key` determines."""

    name: str
    key: Hashable
    domain: Value
    holds: Property
    is_basic: bool = False
    """Whether it is a membership in a constant, or an equation of points."""


class Sets:
    """Membership, inclusion and equality. A subclass says what a definition in the claim language means."""

    def __init__(self) -> None:
        self.statements: dict[Literal, Statement] = {}
        self.quantities: dict[Symbol, SetTerm] = {}
        """For the variable of a size, a `vc`, a `growth` or a `B`: the call."""

    def unfolded(self, term: SetTerm) -> SetTerm:
        """The same set, by its definition."""
        raise NotImplementedError

    def ground(self, system: SetTerm) -> SetTerm:
        raise NotImplementedError

    def in_image(self, image: SetTerm, key: Hashable, holds: Property) -> Truth:
        """That some item of `set(...)` has a property."""
        raise NotImplementedError

    def _atom(self, key: Hashable, domain: Value, holds: Property, is_basic: bool = False) -> Literal:
        name = sha256(spelled(key).encode()).hexdigest()[:12]
        atom = membership(name, 0)
        known = self.statements.setdefault(atom, Statement(name, key, domain, holds, is_basic))
        require(known.key == key, "two statements have one name")
        return atom

    def quantity(self, function: str, *args: SetTerm | Term) -> Term:
        call = SetTerm(function, args, -1)
        symbol = variable(call.text, integer=True)
        require(self.quantities.setdefault(symbol, call) == call, "two quantities have one name")
        return symbol.term

    def size(self, term: SetTerm) -> Term:
        return 1 if term.head == "<set>" else self.quantity("size", term.args[0] if term.head == "sets" else term)

    def some(self, domain: Value, key: Hashable, holds: Property) -> Truth:
        if isinstance(domain, Set):
            return any_of([holds(item) for item in domain.items])
        if not isinstance(domain, SetTerm):
            if not isinstance(domain, FiniteSets | Systems | Reals):
                raise Rejected("a quantifier ranges over something else than sets, systems or numbers")
            name = type(domain).__name__, *domain.parts(), getattr(domain, "depth", 0)
            return self._atom((name, key), domain, holds)
        match (term := self.unfolded(domain)).head:
            case "empty":
                return False
            case "<set>":
                return holds(term.args[0])
            case "|":
                return any_of([self.some(part, key, holds) for part in term.args])
            case "image":
                return self.in_image(term, key, holds)
        require(term.depth > 0, "a point has no items")
        return self._atom((term, key), term, holds)

    def member(self, item: Value, whole: SetTerm) -> Truth:
        require(whole.depth > 0, "a point has no items")
        x, term = as_term(item, whole.depth - 1), self.unfolded(whole)
        match term.head:
            case "&" | "|" | "\\":
                left, right = (self.member(x, part) for part in term.args)
                return any_of((left, right)) if term.head == "|" else all_of((left, signed(right, term.head == "&")))
            case "subsets":
                return all_of((self.subset(x, term.args[0]), *(equal(self.size(x), k) for k in term.args[1:])))
            case "range" if x.head == "number":
                return all_of((at_most(1, x.args[0]), at_most(x.args[0], term.args[0])))
            case "constant" | "ground" | "range":
                return self._atom(("in", x, term), term, partial(self.same, x), is_basic=True)
        return self.some(term, ("=", x), partial(self.same, x))

    def subset(self, part: SetTerm, whole: SetTerm) -> Truth:
        require(part.depth == whole.depth, "points and sets are mixed up")
        return part == whole or negate(self.some(part, ("not in", whole), lambda x: negate(self.member(x, whole))))

    def same(self, left: Value, right: Value) -> Truth:
        x, y = sorted(alike(left, right), key=str)
        if x.depth > 0:
            return all_of((self.subset(x, y), self.subset(y, x)))
        if x == y or x.head == y.head == "number":
            return x == y or equal(x.args[0], y.args[0])
        return self._atom(("=", x, y), SetTerm("<set>", (x,), 1), partial(self.same, y), is_basic=True)

    def fresh(self, name: str, domain: Value) -> Entry:
        """A constant that can stand for any one item of the domain, and the truth that it is one."""
        if isinstance(domain, Reals):
            return (number := domain.fresh(name)), domain.contains(number)
        if isinstance(domain, Set) and all(type(item) is int for item in domain.items):
            return (number := variable(name, integer=True).term), any_of(equal(number, k) for k in domain.items)
        if isinstance(domain, Systems):
            n = variable(f"points({name})", integer=True).term if domain.n is None else as_integer(domain.n)
            value = SetTerm("constant", (name, points := SetTerm("range", (n,), 1)), 2, True)
            return value, all_of((self.contains(domain, value), equal(self.size(points), n)))
        if isinstance(domain, FiniteSets):
            return SetTerm("constant", (name,), domain.depth, isinstance(domain, FiniteSystems)), True
        value = SetTerm("constant", (name,), (whole := as_term(domain)).depth - 1)
        return value, self.member(value, whole)

    def contains(self, domain: Value, value: Value) -> Truth:
        if isinstance(domain, Systems):
            if (points := self.ground(as_system(value))).head != "range":
                raise Rejected("the ground set is not known to be 1..n")
            n, has_sets = points.args[0], self.some(value, "true", lambda _: True)
            return all_of((at_most(1, n) if domain.n is None else equal(n, domain.n), has_sets))
        if isinstance(domain, FiniteSets):
            term = as_system(value) if isinstance(domain, FiniteSystems) else as_term(value)
            require(term.depth == domain.depth, "points and sets are mixed up")
            return True
        if isinstance(domain, Reals | Set) and (is_rational(value) or isinstance(value, Poly)):
            return all_of((is_defined(value), RELATIONS["in"](Conditions(), value, domain)))
        if not isinstance(domain, SetTerm):
            raise Rejected("a value is of the wrong kind for its domain")
        return self.member(value, domain)


def signed(truth: Truth, positive: bool) -> Truth:
    return truth if positive else negate(truth)


def as_system(value: Value) -> SetTerm:
    if not (isinstance(value, SetTerm) and value.is_system):
        raise Rejected("a system of unknown size should stand here")
    return value
