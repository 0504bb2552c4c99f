"""An upper bound on what one member can hold, by branch and bound over the parameters."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, cast

from shatterproof.clock import tick
from shatterproof.kernel.core.algebra.numbers import Rational
from shatterproof.kernel.core.errors import Rejected, require
from shatterproof.kernel.core.rules.step import Context, Step
from shatterproof.kernel.core.values.points import coordinates
from shatterproof.kernel.facts import AtMost, Fact
from shatterproof.kernel.theories.nets.lifting import Lifting, lifting
from shatterproof.kernel.theories.nets.loops import goal_of
from shatterproof.kernel.theories.nets.quantities import Heaviest, LargestGap, MostHeld, weights_of

if TYPE_CHECKING:
    from shatterproof.kernel.theories.nets.pieces import Arrangement


@dataclass(frozen=True)
class Subdivide(Step):
    """No member has a score above `bound`.

    Each member has a vector of lifted parameters, and the orthants cover these vectors. A binary space partition cuts
    each orthant into pieces. The members of a piece hold some points surely and others possibly, and no subset between
    the two has a higher score. Vectors that belong to no member can only raise the bound.
    """

    rule = "subdivide"
    quantity: Literal["most_held", "largest_gap"]
    family: str
    points: str
    sample: str
    bound: int
    cuts: tuple[tuple[int, ...], ...]
    """For each piece that is not empty, in preorder, its cut; or `()` if it is not cut. Branches come in turn."""

    def check(self, context: Context) -> list[Fact]:
        context.subject = values = tuple(map(context.term, (self.family, self.points, self.sample)))
        if (goal := goal_of(MostHeld if self.quantity == MostHeld.name else LargestGap, *values)) is None:
            raise Rejected("this step needs a family that can be linearised, and rational points")
        require(self.bound >= 0, "no score is negative")
        weights, cuts = weights_of(goal), iter(self.cuts)
        for arrangement in arrangements(goal):
            stack = arrangement.roots()[::-1]
            while stack:
                tick()
                piece, cut = stack.pop(), next(cuts, None)
                if cut is None:
                    raise Rejected("the cuts end before the parameters are covered")
                if cut:
                    stack += arrangement.parts(piece, cut)[::-1]
                else:
                    score = goal.score(weights, *arrangement.held(arrangement.atoms_in(piece)))
                    require(score <= self.bound, "a piece may have a member above the bound")
        require(next(cuts, None) is None, "there are more cuts than pieces")
        return [AtMost(goal, self.bound)]


def arrangements(goal: Heaviest) -> Iterator[Arrangement]:
    """One for each branch, for a goal from `goal_of`."""
    from shatterproof.kernel.theories.nets.pieces import Arrangement
    from shatterproof.kernel.theories.traces.members import whole_columns

    family = goal.family
    places = [coordinates(point, family.dimension) for point in weights_of(goal).points.items]
    columns = whole_columns(cast(list[tuple[Rational, ...]], places), family.point)
    # Any positive multiple of a point's row serves. Those of about one size let the leading bits decide most signs.
    factors = columns[""].max() // columns[""]
    columns = {name: column * factors for name, column in columns.items()}
    return (Arrangement(cast(Lifting, lifting(branch, family.dimension)), columns) for branch in family.branches)
