"""The signs that a real term may have, as its variables run through their ranges.

The core knows interval arithmetic. Anything sharper is an *estimate*, which the certificate derives step by step.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeAlias

from shatterproof.kernel.core.algebra import ranges, reals
from shatterproof.kernel.core.algebra.numbers import Extended, Rational, is_rational
from shatterproof.kernel.core.algebra.polynomials import Poly, Symbol, Term, variable, variables_of
from shatterproof.kernel.core.errors import Undefined

Signs: TypeAlias = frozenset[int]
"""A set that holds every sign, among -1, 0 and 1, which a term has where it is defined."""

ANY, POSITIVE, NEGATIVE = frozenset((-1, 0, 1)), frozenset([1]), frozenset([-1])
BOTH = POSITIVE | NEGATIVE


def between(least: int, most: int) -> Signs:
    return frozenset(range(least, most + 1))


@lru_cache(maxsize=8192)
def interval_signs(term: Term) -> Signs:
    signs = ANY
    for precision in ranges.PRECISIONS[:1] if variables_of(term) else ranges.PRECISIONS:
        if len(signs := signs & between(*map(ranges.sign, ranges.enclose(term, precision)))) <= 1:
            break
    return signs or ANY


class Estimates:
    """The estimates of one proof."""

    def __init__(self, source: Callable[[Poly], Signs | None]) -> None:
        self.asked = 0
        """Grows with each question, so that a cache can tell what does not depend on the proof."""
        self.answered = False
        self._source = source

    def signs(self, term: Poly) -> Signs | None:
        self.asked += 1
        signs = self._source(term)
        self.answered |= signs is not None
        return signs


estimates: ContextVar[Estimates] = ContextVar("estimates", default=Estimates(lambda _: None))  # noqa: B039
"""Those of the proof in hand."""


@contextmanager
def unestimated() -> Iterator[None]:
    """For stating a premise: an inequality that an estimate settles would fold to True, and be of no use."""
    token = estimates.set(Estimates(lambda _: None))
    try:
        yield
    finally:
        estimates.reset(token)


def possible_signs(term: Term) -> Signs:
    signs = interval_signs(term)
    return (len(signs) > 1 and isinstance(term, Poly) and estimates.get().signs(term)) or signs


class Interior(Symbol):
    """A real variable that lies strictly between its bounds."""


def interior(name: str, low: Extended, high: Extended, beside: Term) -> Poly:
    """A variable that the term `beside` does not have. Its own may since have been moved away from what they name."""
    while (symbol := Interior(variable(f"<{name}>", low, high))) in variables_of(beside):
        name += "+"
    symbol.low, symbol.high = low, high
    return symbol.term


def in_interior(term: Term, x: Symbol) -> Term:
    """The term for x strictly between its bounds. A negative x is written as minus a positive one."""
    value = -interior(f"-{x}", -x.high, -x.low, term) if ranges.sign(x.high) <= 0 else interior(x, x.low, x.high, term)
    return reals.substitute(term, {x: value})


def at_ends(term: Term, x: Symbol) -> dict[Rational, Term]:
    """The term at each finite bound of x, unless it has no value there."""
    values = {}
    for end in (x.low, x.high):
        if is_rational(end):
            with suppress(Undefined):
                values[end] = reals.substitute(term, {x: end})
    return values
