"""The smallest ball around points that are symbolic or irrational.

There is exactly one around any points, so its radius and the coordinates of its centre are functions of theirs. The
lemma `SmallestBall` is their definition, and all that is assumed of them.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

from shatterproof.clock import ticking
from shatterproof.kernel.core.algebra import reals
from shatterproof.kernel.core.algebra.polynomials import (
    Operator,
    Term,
    determinant,
    spelling,
    symbols_of,
    total,
    variables_of,
)
from shatterproof.kernel.core.errors import Blocked, require
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, implies, negate
from shatterproof.kernel.core.rules.arguments import Lemma, Replay
from shatterproof.kernel.core.rules.step import Polynomial
from shatterproof.kernel.core.signs.atoms import sign_atoms
from shatterproof.kernel.core.signs.possible import unestimated
from shatterproof.kernel.core.values.comparison import at_most, is_defined, less

Place: TypeAlias = tuple[Term, ...]
Places: TypeAlias = tuple[Place, ...]
_MOST_SUPPORTS = 2000


@dataclass(frozen=True)
class OfBall(Operator):
    """Of the coordinates of some points, one point after another: the radius, or with an `axis` that of the centre."""

    dimension: int = 1
    axis: int | None = None

    def places(self, args: Sequence[Term]) -> Places:
        """Their order and their repeats make no difference to the ball."""
        places = {tuple(args[i : i + self.dimension]) for i in range(0, len(args), self.dimension)}
        return tuple(sorted(places, key=lambda place: list(map(spelling, place))))

    def __call__(self, *args: Term) -> Term:
        if len(places := self.places(args)) > 1 and any(map(variables_of, args)):
            return super().__call__(*(x for place in places for x in place))
        centre, squared = _exactly(places)
        return reals.root(squared, 2) if self.axis is None else centre[self.axis]

    def written(self, args: Sequence[str], prefix: str) -> str:
        d = self.dimension
        points = ", ".join(f"({', '.join(args[i : i + d])})" if d > 1 else args[i] for i in range(0, len(args), d))
        if self.axis is None:
            return f"{prefix}radius([{points}], 1)"
        return f"{prefix}enclosing_ball([{points}])[1]" + f"[{self.axis + 1}]" * (d > 1)


def ball_radius(places: Sequence[Place]) -> Term:
    d = len(places[0])
    return OfBall(f"radius_{d}", low=0, dimension=d)(*(x for place in places for x in place))


def ball_centre(places: Sequence[Place]) -> Place:
    d, args = len(places[0]), [x for place in places for x in place]
    return tuple(OfBall(f"centre_{d}_{axis}", dimension=d, axis=axis)(*args) for axis in range(d))


def _dot(left: Iterable[Term], right: Iterable[Term]) -> Term:
    return total(reals.multiply(a, b) for a, b in zip(left, right, strict=True))


def squared_distance(p: Place, q: Place) -> Term:
    gaps = [a - b for a, b in zip(p, q, strict=True)]
    return _dot(gaps, gaps)


@lru_cache(maxsize=256)
@unestimated()  # the result outlives the proof in hand
def _exactly(places: Places) -> tuple[Place, Term]:
    """The centre and the squared radius of a ball that holds all the points, and has some on its sphere whose weighted
    mean is its centre. Their variance is then its squared radius, so no smaller ball holds them.
    """
    supports = (part for size in range(len(places[0]) + 1) for part in combinations(places, size + 1))
    for _, (origin, *others) in zip(ticking(range(_MOST_SUPPORTS)), supports, strict=False):
        edges = [[a - b for a, b in zip(other, origin, strict=True)] for other in others]
        # The centre is the origin plus weights times edges. Equal distances give these equations for the weights.
        rows = [(*(_dot(edge, other) * 2 for other in edges), _dot(edge, edge)) for edge in edges]
        minors = [_determinant((*row[:i], row[-1], *row[i + 1 : -1]) for row in rows) for i in range(len(rows))]
        scale = _determinant(row[:-1] for row in rows)
        if less(0, scale) is True and all(at_most(0, minor) is True for minor in (*minors, scale - total(minors))):
            weights = [reals.multiply(minor, reals.inverse(scale)) for minor in minors]
            centre = tuple(x + _dot(weights, (edge[axis] for edge in edges)) for axis, x in enumerate(origin))
            squared = squared_distance(origin, centre)
            rest = (place for place in places if place != origin and place not in others)
            if all(at_most(squared_distance(place, centre), squared) is True for place in rest):
                return centre, squared
    raise Blocked("the smallest ball around these irrational points was not found; they may be too many")


def _determinant(rows: Iterable[Place]) -> Term:
    """Substitution multiplies each term out anew, which works out the products of roots."""
    expanded = determinant(tuple(rows))
    return reals.substitute(expanded, {symbol: symbol.term for symbol in symbols_of(expanded)})


def groupings(places: Places, k: float) -> Iterator[list[Places]]:
    """The ways to divide the points into at most k groups."""
    if not places:
        yield []
        return
    for groups in ticking(groupings(places[1:], k)):
        yield from ([*groups[:i], (places[0], *group), *groups[i + 1 :]] for i, group in enumerate(groups))
        yield from [[(places[0],), *groups]] if len(groups) < k else []


@dataclass(frozen=True)
class SmallestBall(Lemma):
    """The smallest ball around the points holds them all. Or, given any `other` centre: some point is at least as far
    from that as the radius. The lemma says nothing unless every coordinate has a value.
    """

    smallest_ball: tuple[tuple[Polynomial, ...], ...]
    other: tuple[Polynomial, ...] | None = None

    def apply(self, to: Replay) -> Truth:
        places = tuple(tuple(map(to.term, point)) for point in self.smallest_ball)
        return to.problem.assume(ball_law(places, None if self.other is None else tuple(map(to.term, self.other))))


def ball_law(places: Places, other: Place | None) -> Truth:
    """What `SmallestBall` asserts."""
    listed = places if other is None else (*places, other)
    require(len(places) > 0 and all(len(p) == len(places[0]) > 0 for p in listed), "the points have no one dimension")
    radius, centre = ball_radius(places), other or ball_centre(places)
    signs = [sign_atoms(squared_distance(p, centre) - reals.multiply(radius, radius)) for p in places]
    law = any_of(negate(nearer) for _, nearer in signs) if other else all_of(negate(farther) for farther, _ in signs)
    return implies(all_of(is_defined(x) for p in listed for x in p), all_of((law, negate(sign_atoms(radius)[1]))))
