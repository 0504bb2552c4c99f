"""Branch and bound: a rule that goes through a range of numbers piece by piece."""

import typing
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from shatterproof.kernel.core.algebra import ranges
from shatterproof.kernel.core.algebra.numbers import (
    INF,
    Extended,
    Rational,
    floor,
    is_extended,
    is_infinite,
    is_rational,
    normal,
    rank,
)
from shatterproof.kernel.core.algebra.polynomials import Poly, Term, variable, variables_of
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.binders import is_small
from shatterproof.kernel.core.rules.step import About, Context, Step
from shatterproof.kernel.core.spaces.domains import IntegerRange, Reals
from shatterproof.kernel.core.values.collections import Collection, entries
from shatterproof.kernel.core.values.comparison import real
from shatterproof.kernel.core.values.kinds import Entry
from shatterproof.kernel.facts import Fact

Box = Mapping[str, tuple[Extended, Extended]]
"""For some variables (a, b): the values x with a < x <= b."""
Leaf: TypeAlias = typing.Literal["bound", "list"] | int
"""How a piece is gone through: "bound", "list", or a modulus, for each residue of the integer variables in turn."""
MOST_RESIDUES = 720


Cut: TypeAlias = tuple[str, Rational]


@dataclass(frozen=True)
class Enclose(Step):
    """The `pieces` cover all values of the variables, and on each piece the statement evaluates to false.

    On a piece a variable is a symbol with bounds, whose terms get their signs from intervals and estimates. A piece may
    be unbounded, which settles a claim for all n.
    """

    rule = "enclose"
    about: About
    pieces: tuple[Cut | Leaf, ...]

    def check(self, context: Context) -> list[Fact]:
        goal = context.to_refute(self.about)
        for box, leaf in boxes(self.pieces):
            found = goal.holds(context.evaluator, partial(within, box, leaf), context.wd)
            require(found is False, "a piece is not ruled out")
        return goal.refuted()


def boxes(pieces: Iterable[Cut | Leaf]) -> Iterator[tuple[Box, Leaf]]:
    """The leaves of a tree in prefix order. `(NAME, c)` cuts into x <= c and x > c."""
    waiting: list[Box] = [{}]
    for piece in pieces:
        require(len(waiting) > 0, "the pieces go on after their end")
        box = waiting.pop()
        if isinstance(piece, tuple):
            waiting += reversed(halves(box, *piece))
        else:
            require(isinstance(piece, str) or 1 < piece <= MOST_RESIDUES, "a modulus is out of range")
            yield box, piece
    require(not waiting, "the pieces do not cover the domain")


def halves(box: Box, name: str, cut: Extended) -> list[Box]:
    low, high = box.get(name, (-INF, INF))
    require(rank(low) < rank(cut) < rank(high), "a cut lies outside its piece")
    return [{**box, name: (low, cut)}, {**box, name: (cut, high)}]


def extent(box: Box, name: str, domain: Reals) -> tuple[Extended, Extended]:
    """Closed bounds on the part of the domain that lies in the box."""
    ends = [ranges.rational_bounds(domain.low)[0], ranges.rational_bounds(domain.high)[1]]
    low, high = box.get(name, (-INF, INF))
    if isinstance(domain, IntegerRange):
        low, high = low if is_infinite(low) else floor(low) + 1, high if is_infinite(high) else floor(high)
        ends = [end if is_infinite(end) else floor(end) for end in ends]
    return max(low, ends[0], key=rank), min(high, ends[1], key=rank)


def within(box: Box, leaf: Leaf, name: str, domain: Collection) -> Iterable[Entry]:
    """A chooser for one piece. What it gives can stand for every member of the domain that lies in the box."""
    if is_small(domain) or not isinstance(domain, Reals):
        return entries(domain)
    low, high = extent(box, name, domain)
    integer = isinstance(domain, IntegerRange)
    if integer and leaf == "list":
        exact = all(map(is_extended, domain.parts()))
        return ((n, exact or domain.contains(n)) for n, _ in entries(IntegerRange(low, high)))
    if integer and isinstance(leaf, int):
        values = [value for residue in range(leaf) for value in _congruent(name, low, high, residue, leaf)]
    else:
        values = _from_an_end(name, low, high, domain) or _any_from(name, low, high, integer)
    return [(value, domain.contains(value)) for value in values]


def _from_an_end(name: str, low: Extended, high: Extended, domain: Reals) -> list[Term]:
    """A piece that holds an end of the domain which is not rational, as that end plus or minus a distance.

    A tie at the end is then exact. The end lies from `low` to `high` on its side, so no distance exceeds their gap.
    """
    ends, outer = (domain.low, domain.high), extent({}, name, domain)
    for side, edge in enumerate((low, high)):
        end, other = ends[side], ends[1 - side]
        worthwhile = isinstance(end, Poly) and (is_infinite(other) or not variables_of(end))
        if worthwhile and edge == outer[side] and not is_infinite(edge) and rank(low) < rank(high):
            gap = normal(high - low) if is_rational(low) and is_rational(high) else INF
            distance = variable(name, 0, gap, isinstance(domain, IntegerRange)).term
            return [real(end) - distance if side else real(end) + distance]
    return []


def _congruent(name: str, low: Extended, high: Extended, residue: int, modulus: int) -> list[Term]:
    """What can stand for each integer from `low` to `high` that has this residue."""
    first = low if is_infinite(low) else -((residue - int(low)) // modulus)  # rounded up
    last = high if is_infinite(high) else (int(high) - residue) // modulus
    return [k * modulus + residue for k in _any_from(name, first, last, True)]


def _any_from(name: str, low: Extended, high: Extended, integer: bool) -> list[Term]:
    """What can stand for each number from `low` to `high`: a symbol, the only one, or nothing."""
    if rank(low) < rank(high):
        return [variable(name, low, high, integer).term]
    return [low] if low == high and is_rational(low) else []
