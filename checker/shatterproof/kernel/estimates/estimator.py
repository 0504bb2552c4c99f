"""Sets of signs, and the recursion by which one argument asks for the signs of another term."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from shatterproof.kernel.algebra.polynomials import Poly, Term
from shatterproof.kernel.clock import tick
from shatterproof.kernel.errors import Blocked, TooLarge, Undefined

Signs = frozenset[int]
"""The signs, among -1, 0 and 1, that a term may have."""

ANY, POSITIVE, NEGATIVE = frozenset((-1, 0, 1)), frozenset([1]), frozenset([-1])
BOTH = POSITIVE | NEGATIVE
_DEPTH = 70
COSTLY = 10
"""The depth taken by a step that may lead anywhere. One that leads to a simpler term takes 1."""


def between(least: int, most: int) -> Signs:
    return frozenset(range(least, most + 1))


def strictly_between(least: int, most: int) -> Signs:
    """The signs of the numbers that lie strictly between two numbers with these signs."""
    return between(least or 1, most or -1)


def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def raised(signs: Signs, exponent: int) -> Signs:
    return frozenset(sign**exponent for sign in signs)


@dataclass
class _Shared:
    fuel: int = 2500
    known: dict[Poly, tuple[Signs, int]] = field(default_factory=dict)
    """What was found, and with how much depth."""


@dataclass
class Estimator:
    """Depth and fuel are counted in steps, so a term gets the same answer on every machine and in every run."""

    arguments: Callable[[Poly, Estimator], Iterator[Signs]]
    depth: int = _DEPTH
    shared: _Shared = field(default_factory=_Shared)

    def __call__(self, term: Term) -> Signs:
        if not isinstance(term, Poly):
            return frozenset([int(term > 0) - int(term < 0)])
        signs, depth = self.shared.known.get(term, (ANY, self.depth - 1))
        if len(signs) > 1 and depth < self.depth:
            tick()
            self.shared.fuel -= len(term.terms)
            with suppress(Blocked, TooLarge, Undefined):
                for found in self.arguments(term, self):
                    signs &= found
                    if len(signs) <= 1:
                        break
            self.shared.known[term] = signs or ANY, self.depth
        return signs or ANY

    def deeper(self, cost: int = 1) -> Estimator:
        return Estimator(self.arguments, self.depth - cost, self.shared)

    @property
    def spent(self) -> bool:
        return self.depth <= 0 or self.shared.fuel <= 0
