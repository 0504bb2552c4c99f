"""Sparse polynomials with rational coefficients.

Proofs make fresh variables by the thousand and use polynomials as keys, which rules out a ring with a fixed list of
generators. Arithmetic returns a plain rational wherever the result is constant.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from flint import fmpq

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import (
    INF,
    Extended,
    Rational,
    bits,
    is_rational,
    normal,
    number_text,
    ratio,
)
from shatterproof.kernel.core.errors import Blocked
from shatterproof.language.lazy import cached_property

_MOST_PRODUCTS = 2_000_000


class Symbol(str):
    """A real variable, or `function` applied to `args`. Its text says all about it: equal texts are equal symbols."""

    function = ""
    args: tuple[Term, ...] = ()
    operator: Operator | None = None
    """The function, if it is none of the elementary ones in `reals`."""
    low: Extended = -INF
    high: Extended = INF
    integer = False
    goal: Hashable = None
    """For a quantity known only by its bounds: what it is."""
    curves: tuple[tuple[Term, ...], tuple[Term, ...]] = ((), ())
    """Terms known to lie below such a quantity, and terms known to lie above it."""

    @cached_property
    def variables(self) -> frozenset[Symbol]:
        return frozenset().union(*map(variables_of, self.args)) if self.function else frozenset([self])

    @cached_property
    def term(self) -> Poly:
        return Poly({(self,): 1})


Monomial = tuple[Symbol, ...]


@dataclass(frozen=True)
class Operator:
    """A function that has one real value, within its bounds, at all real arguments. Nothing else is assumed of it.

    Where the user's function has no value, the evaluator says so, and the operator has some value that no rule speaks
    of. Operators with one name must be one function, with the same bounds.
    """

    name: str
    low: Extended = -INF
    high: Extended = INF
    integer: bool = False

    def __call__(self, *args: Term) -> Term:
        """Substitution calls this too, so a subclass may work out the values that it knows."""
        symbol = Symbol(f"{self.name}({','.join(map(spelling, args))})")
        symbol.function, symbol.args, symbol.operator = self.name, args, self
        symbol.low, symbol.high, symbol.integer = self.low, self.high, self.is_whole_at(args)
        return symbol.term

    def is_whole_at(self, args: Sequence[Term]) -> bool:
        return self.integer

    def written(self, args: Sequence[str], prefix: str) -> str:
        """In the claim language. `prefix` goes before a standard name."""
        return f"{prefix}{self.name}({', '.join(args)})"


def variable(name: str, low: Extended = -INF, high: Extended = INF, integer: bool = False) -> Symbol:
    bounds = "" if low == -INF and high == INF else f"[{number_text(low)};{number_text(high)}]"
    symbol = Symbol(name + bounds + "'" * integer)
    symbol.low, symbol.high, symbol.integer = low, high, integer
    return symbol


class Poly:
    """A polynomial that is not constant. `terms` maps sorted tuples of symbols to non-zero rationals."""

    def __init__(self, terms: dict[Monomial, Rational]) -> None:
        self.terms = terms

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __repr__(self) -> str:
        return f"Poly({self.spelling})"

    @cached_property
    def spelling(self) -> str:
        """The one way in which certificates write it as text, such as `-1 + 3*x*x`."""
        return " + ".join("*".join((number_text(self.terms[monomial]), *monomial)) for monomial in sorted(self.terms))

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        return frozenset().union(*self.terms)

    @cached_property
    def variables(self) -> frozenset[Symbol]:
        return frozenset().union(*(symbol.variables if symbol.function else (symbol,) for symbol in self.symbols))

    @cached_property
    def plain(self) -> bool:
        """Whether nothing is known of its symbols: they are variables without bounds."""
        return not any(s.function or s.goal or s.low != -INF or s.high != INF for s in self.symbols)

    @cached_property
    def primitive(self) -> tuple[Rational, Poly]:
        """(c, p) with self = c * p, where p has coprime whole coefficients and its last is positive."""
        scale = math.lcm(*(int(c.denominator) for c in self.terms.values()))
        whole = {monomial: int(c * scale) for monomial, c in self.terms.items()}
        common = math.gcd(*whole.values()) * (1 if whole[max(whole)] > 0 else -1)
        if scale == common == 1:
            return 1, self
        return ratio(common, scale), Poly({monomial: c // common for monomial, c in whole.items()})

    def __add__(self, other: Term) -> Term:
        return total((self, other))

    def __neg__(self) -> Poly:
        return Poly({monomial: -c for monomial, c in self.terms.items()})

    def __sub__(self, other: Term) -> Term:
        return total((self, -other))

    def __rsub__(self, other: Term) -> Term:
        return total((-self, other))

    def __mul__(self, other: Term) -> Term:
        if is_rational(other):
            return self if other == 1 else collect({monomial: c * other for monomial, c in self.terms.items()})
        if len(self.terms) * len(other.terms) > _MOST_PRODUCTS:
            raise Blocked("a polynomial has too many terms")
        product: dict[Monomial, Rational] = {}
        for left, a in self.terms.items():
            tick()
            for right, b in other.terms.items():
                monomial = tuple(sorted(left + right))
                product[monomial] = product.get(monomial, 0) + a * b
        return collect(product)

    __radd__ = __add__
    __rmul__ = __mul__


Term: TypeAlias = int | fmpq | Poly


def collect(terms: Mapping[Monomial, Rational]) -> Term:
    kept = {monomial: c if type(c) is int else normal(c) for monomial, c in terms.items() if c}
    return Poly(kept) if len(kept) > (() in kept) else kept.get((), 0)


def terms_of(term: Term) -> Mapping[Monomial, Rational]:
    return term.terms if isinstance(term, Poly) else {(): term} if term else {}


def spelling(term: Term) -> str:
    return term.spelling if isinstance(term, Poly) else number_text(term)


def symbols_of(term: Term) -> frozenset[Symbol]:
    return term.symbols if isinstance(term, Poly) else frozenset()


def variables_of(term: Term) -> frozenset[Symbol]:
    """The variables of a term, those inside functions included."""
    return term.variables if isinstance(term, Poly) else frozenset()


def awaits_quantity(term: Term) -> bool:
    """Whether the term depends on a quantity that is known only by its bounds."""
    return any(symbol.goal for symbol in variables_of(term))


def total(terms: Iterable[Term]) -> Term:
    summed: dict[Monomial, Rational] = {}
    for term in terms:
        for monomial, c in terms_of(term).items():
            summed[monomial] = summed.get(monomial, 0) + c
    return collect(summed)


def product(terms: Iterable[Term]) -> Term:
    result: Term = 1
    for term in terms:
        result = term * result
    return normal(result)


def coefficients(term: Term, symbols: Iterable[Symbol]) -> dict[Monomial, Term]:
    """The term as a polynomial in `symbols`, whose coefficients are terms in the other symbols."""
    chosen = frozenset(symbols)
    groups: dict[Monomial, dict[Monomial, Rational]] = {}
    for monomial, c in terms_of(term).items():
        inner = tuple(symbol for symbol in monomial if symbol in chosen)
        groups.setdefault(inner, {})[tuple(symbol for symbol in monomial if symbol not in chosen)] = c
    return {monomial: collect(groups[monomial]) for monomial in sorted(groups)}


def linear_in(term: Term, symbol: Symbol) -> tuple[Term, Term] | None:
    """(a, b) with term = a * symbol + b, if the symbol occurs, and no higher power of it."""
    parts = coefficients(term, [symbol])
    return (parts[symbol,], parts.get((), 0)) if set(parts) - {()} == {(symbol,)} else None


def degree(term: Term, symbols: Iterable[Symbol]) -> int:
    return max(map(len, coefficients(term, symbols)), default=0)


def height(term: Term) -> int:
    """The bits of its longest coefficient."""
    return max(map(bits, terms_of(term).values()), default=0)


def is_whole(term: Term) -> bool:
    """Whether the term's form shows that its value is an integer."""
    return all(type(c) is int for c in terms_of(term).values()) and all(s.integer for s in symbols_of(term))


def determinant(rows: tuple[tuple[Term, ...], ...]) -> Term:
    """By expansion along the rows, each minor once."""
    minors: dict[tuple[int, ...], Term] = {(): 1}
    for row in rows:
        larger: dict[tuple[int, ...], list[Term]] = {}
        for columns, minor in minors.items():
            tick()
            for column, entry in enumerate(row):
                if column not in columns:
                    sign = (-1) ** sum(other > column for other in columns)
                    larger.setdefault(tuple(sorted((*columns, column))), []).append(minor * (entry * sign))
        minors = {columns: total(parts) for columns, parts in larger.items()}
    return total(minors.values())
