"""Upper bounds for any number m of parts: each part meets only so many of the demands that shattering makes."""

from dataclasses import dataclass
from itertools import combinations

from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.evaluator.statements import Solvable
from shatterproof.kernel.core.logic.circuit import all_of, any_of, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.spaces.families import Family, numbered
from shatterproof.kernel.core.values.points import point_of
from shatterproof.kernel.theories.many_parts.copies import Copies, LinearBound, OfCopies
from shatterproof.kernel.theories.structure import StructureStep
from shatterproof.kernel.theories.structure.rules import Pigeonhole

_MOST_HELD = 16


@dataclass(frozen=True, kw_only=True)
class PartsAddUp(OfCopies):
    """The argument `single` shows that one copy shatters no n `points`; its statements are about one part at a time.

    After sorting, a copy meets at most c demands, where c is the largest total of a branch. Each 2 c further points
    make c more demands, and leave the labels at both ends as they are. So m copies shatter no n + 2 c (m - 1) points.
    Without sorting, a capacity counts the points that a part can single out with any parameters, so further copies of
    it add nothing. Either bound is at least 0 at m = 0, where there is at most one member.
    """

    rule = "parts_add_up"
    from_above = True
    points: int
    single: StructureStep
    """Its `about` is not read."""

    def slope(self, base: Family) -> int:
        """The points that each further copy adds."""
        totals = (sum(capacity for _, capacity in branch) for branch in self.single.shares(base))
        return 0 if isinstance(self.single, Pigeonhole) else 2 * max(totals, default=0)

    def bound(self, context: Context, copies: Copies) -> LinearBound:
        single = self.single
        require(single.complemented == copies.union, "the parts of a union are those of its complement")
        require(not isinstance(single, Pigeonhole) or single.outside == 1, "one part must give a labelling by itself")
        single.refute_excesses(context, copies.base, self.points)
        slope = self.slope(copies.base)
        return LinearBound(slope, self.points - 1 - slope)


def holds_more(family: Family, most: int) -> Solvable:
    """That a member holds more than so many distinct points of the domain."""
    require(0 <= most <= _MOST_HELD, "the number of points is out of range")
    d, parameters = family.dimension, numbered("t", family.arity)
    symbols = numbered("p", d * (most + 1))
    rows = [[x.term for x in symbols[i * d : (i + 1) * d]] for i in range(most + 1)]
    apart = (any_of(negate(is_zero(x - y)) for x, y in zip(*pair, strict=True)) for pair in combinations(rows, 2))
    points = list(map(point_of, rows))
    held = family.realizes([t.term for t in parameters], points, [])
    return Solvable(symbols + parameters, all_of((*apart, *(family.at(family.domain, p) for p in points), held)))


@dataclass(frozen=True, kw_only=True)
class SmallParts(OfCopies):
    """No piece holds more than `most` points. Some union of m pieces holds all of a shattered set."""

    rule = "small_parts"
    from_above = True
    most: int
    argument: Argument

    def bound(self, context: Context, copies: Copies) -> LinearBound:
        self.argument.refute(context, holds_more(copies.pieces, self.most))
        return LinearBound(self.most, 0)
