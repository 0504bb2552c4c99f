"""Rules that go through a whole domain: item by item, or piece by piece."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from shatterproof.kernel.algebra import ranges
from shatterproof.kernel.algebra.numbers import INF, Extended, floor, is_extended, is_infinite, normal, rank
from shatterproof.kernel.algebra.polynomials import Poly, Term, variable, variables_of
from shatterproof.kernel.errors import Rejected, require
from shatterproof.kernel.evaluator.binders import is_small
from shatterproof.kernel.knowledge.facts import Fact, Quantity
from shatterproof.kernel.rules.step import Step
from shatterproof.kernel.spaces.data import Json, rational
from shatterproof.kernel.spaces.domains import Reals, Span
from shatterproof.kernel.spaces.systems import System
from shatterproof.kernel.values.cases import Entry
from shatterproof.kernel.values.collections import Collection, entries

Box = Mapping[str, tuple[Extended, Extended]]
"""For some variables (a, b): the values x with a < x <= b."""
Leaf = str | int
"""How a piece is gone through: "bound", "list", or a modulus, for each residue of the integer variables in turn."""
MOST_RESIDUES = 720


def enumerate_all(step: Step) -> list[Fact]:
    """No binding at all decides the quantifier; or no `bound` + 1 points of a finite system are shattered."""
    if isinstance(step.subject, Quantity):
        [system] = step.arguments("vc", System)
        bound = step.field("bound", int)
        require(system.exact and bound >= -1, "the system is not known exactly, or the bound is below -1")
        require(system.incidence.shattered(bound + 1) is None, "more points are shattered")
        return [(("at most", step.subject), bound)]
    goal = step.to_refute()
    require(goal.holds(step.evaluator, lambda _, domain: entries(domain)) is False, "not every binding is ruled out")
    return goal.refuted()


def enclose(step: Step) -> list[Fact]:
    """The `pieces` cover all values of the variables, and on each piece the statement evaluates to false.

    On a piece a variable is a symbol with bounds, which `signs` handles by intervals and derivatives. A piece may be
    unbounded, which settles a claim for all n.
    """
    goal = step.to_refute()
    for box, leaf in boxes(step.field("pieces", list)):
        require(goal.holds(step.evaluator, partial(within, box, leaf)) is False, "a piece is not ruled out")
    return goal.refuted()


def boxes(pieces: list[Json]) -> Iterator[tuple[Box, Leaf]]:
    """The leaves of a tree in prefix order: `[NAME, c]` cuts into x <= c and x > c, and anything else is a `Leaf`."""
    waiting: list[Box] = [{}]
    for piece in pieces:
        require(len(waiting) > 0, "the pieces go on after their end")
        box = waiting.pop()
        match piece:
            case "bound" | "list":
                yield box, piece
            case int() if type(piece) is int and 1 < piece <= MOST_RESIDUES:
                yield box, piece
            case [str(name), stored]:
                waiting += reversed(halves(box, name, rational(stored)))
            case _:
                raise Rejected("a piece is malformed")
    require(not waiting, "the pieces do not cover the domain")


def halves(box: Box, name: str, cut: Extended) -> list[Box]:
    low, high = box.get(name, (-INF, INF))
    require(rank(low) < rank(cut) < rank(high), "a cut lies outside its piece")
    return [{**box, name: (low, cut)}, {**box, name: (cut, high)}]


def extent(box: Box, name: str, domain: Reals) -> tuple[Extended, Extended]:
    """Closed bounds on the part of the domain that lies in the box."""
    ends = [ranges.rational_bounds(domain.low)[0], ranges.rational_bounds(domain.high)[1]]
    low, high = box.get(name, (-INF, INF))
    if isinstance(domain, Span):
        low, high = low if is_infinite(low) else floor(low) + 1, high if is_infinite(high) else floor(high)
        ends = [end if is_infinite(end) else floor(end) for end in ends]
    return max(low, ends[0], key=rank), min(high, ends[1], key=rank)


def within(box: Box, leaf: Leaf, name: str, domain: Collection) -> Iterable[Entry]:
    """A chooser for one piece. What it gives can stand for every member of the domain that lies in the box."""
    if is_small(domain) or not isinstance(domain, Reals):
        return entries(domain)
    low, high = extent(box, name, domain)
    integer = isinstance(domain, Span)
    if integer and leaf == "list":
        exact = all(map(is_extended, domain.parts()))
        return ((n, exact or domain.contains(n)) for n, _ in entries(Span(low, high)))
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
            gap = INF if is_infinite(low) or is_infinite(high) else normal(high - low)
            distance = variable(name, 0, gap, isinstance(domain, Span)).term
            return [end - distance if side else end + distance]
    return []


def _congruent(name: str, low: Extended, high: Extended, residue: int, modulus: int) -> list[Term]:
    """What can stand for each integer from `low` to `high` that has this residue."""
    first = low if is_infinite(low) else -((residue - low) // modulus)  # rounded up
    last = high if is_infinite(high) else (high - residue) // modulus
    return [k * modulus + residue for k in _any_from(name, first, last, True)]


def _any_from(name: str, low: Extended, high: Extended, integer: bool) -> list[Term]:
    """What can stand for each number from `low` to `high`: a symbol, the only one, or nothing."""
    if rank(low) < rank(high):
        return [variable(name, low, high, integer).term]
    return [low] if low == high and not is_infinite(low) else []
