"""No n points are shattered, by the pigeonhole principle: shattering makes more demands than the parts can meet.

A member is a conjunction of parts. So to give a labelling, every part must hold all the inside points, and each outside
point is a *demand* that some part must meet by missing it. A union is treated through its complement, since a family
and the complements of its members shatter the same sets.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import comb

from shatterproof.kernel.core.algebra.polynomials import Symbol, Term, determinant, variable, variables_of
from shatterproof.kernel.core.algebra.reals import substitute
from shatterproof.kernel.core.errors import require
from shatterproof.kernel.core.logic.circuit import Truth, all_of, any_of, negate
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Context, Polynomial, Step, expect, polynomials_over
from shatterproof.kernel.core.signs.atoms import is_zero
from shatterproof.kernel.core.spaces.families import Family, polynomials_of
from shatterproof.kernel.core.values.comparison import at_most, less
from shatterproof.kernel.facts import Fact, GrowthAtMost
from shatterproof.kernel.theories.structure.parts import (
    Excess,
    MemberPart,
    PartTrial,
    parts_in,
    refute_each,
    require_capacities,
    unguarded_failure,
)

_MOST_POINTS = 50_000
_OUTRIGHT = Argument()
SHEAR = variable("shear").term
"""The s of the direction x + s y, in which no two of finitely many distinct points tie."""


@dataclass(frozen=True, kw_only=True)
class ByParts(Step):
    """About `growth(F, n)`, which is below 2^n. As n is at least 2, each labelling that is used has a point inside."""

    about: str
    complemented: bool = False
    """Whether the parts are those of the complements of the members."""
    capacities: tuple[int, ...]
    """For each part of each branch in turn, the most demands that it meets."""
    arguments: tuple[Argument, ...] = ()
    """One against each statement of `excesses`."""
    defined: Argument = _OUTRIGHT
    """Against `unguarded_failure`: so each part has a value by itself, and so has a key made of its functions."""

    def parts(self, family: Family) -> list[list[MemberPart]]:
        """For each branch."""
        return [list(parts_in(branch, self.complemented)) for branch in family.branches]

    def shares(self, family: Family) -> list[list[tuple[MemberPart, int]]]:
        """For each branch, its parts with their capacities."""
        parts, capacities = self.parts(family), iter(self.capacities)
        require(len(self.capacities) == sum(map(len, parts)), "each part needs a capacity")
        require_capacities(self.capacities)
        return [[(part, next(capacities)) for part in branch] for branch in parts]

    def require_shape(self, family: Family, n: int) -> None:
        """That the rule's own fields fit the family, even one that has no parts."""
        raise NotImplementedError

    def are_too_few(self, n: int, totals: Sequence[int]) -> bool:
        """Whether some demand is left unmet, if the parts of each branch meet so many in total."""
        raise NotImplementedError

    def exceeding(self, family: Family, n: int, part: MemberPart, capacity: int) -> Iterator[Excess]:
        """If n points are shattered and a part meets more demands than its capacity, some part has a solvable one."""
        raise NotImplementedError

    def excesses(self, family: Family, n: int) -> list[Excess]:
        """All that must be refuted, each statement once."""
        self.require_shape(family, n)
        shares = self.shares(family)
        totals = [sum(capacity for _, capacity in branch) for branch in shares]
        require(self.are_too_few(n, totals), "the parts may be enough for the demands")
        every = (excess for branch in shares for share in branch for excess in self.exceeding(family, n, *share))
        return list({excess.statement: excess for excess in every}.values())

    def check(self, context: Context) -> list[Fact]:
        value, points = context.arguments(self.about, "growth")
        family, n = expect(value, Family), expect(points, int)
        self.refute_excesses(context, family, n)
        return [GrowthAtMost(family, n, 2**n - 1)]

    def refute_excesses(self, context: Context, family: Family, n: int) -> None:
        """Require that the parts are too few for n points, and that each keeps to its capacity."""
        require(2 <= n <= _MOST_POINTS, "the number of points is out of range")
        self.defined.refute(context, unguarded_failure(family))
        refute_each(context, self.arguments, self.excesses(family, n))


@dataclass(frozen=True, kw_only=True)
class Pigeonhole(ByParts):
    """The demands are the labellings that have exactly `outside` points outside. Any branch may meet each.

    With one point outside, some part gives the labelling by itself. If it gives c + 1 of them, then among c + 1 points
    it misses each while holding the rest. With more points outside, a whole branch counts as one part. If it gives two
    labellings, then each has a point inside that the other has outside, which is the same statement with c = 1.
    """

    rule = "pigeonhole"
    outside: int = 1

    def parts(self, family: Family) -> list[list[MemberPart]]:
        return [list(parts_in(branch, self.complemented, whole=self.outside > 1)) for branch in family.branches]

    def require_shape(self, family: Family, n: int) -> None:
        require(0 < self.outside < n, "the labellings need points on both sides")
        require(self.outside == 1 or set(self.capacities) <= {1}, "a whole branch must be nested")

    def are_too_few(self, n: int, totals: Sequence[int]) -> bool:
        return sum(totals) < comb(n, self.outside)

    def exceeding(self, family: Family, n: int, part: MemberPart, capacity: int) -> Iterator[Excess]:
        trial = PartTrial(part, part.coordinates, capacity + 1, capacity + 1)
        yield Excess(trial, all_of(trial.singles_out()))


@dataclass(frozen=True, kw_only=True)
class SortByKey(ByParts):
    """Sort the points by a function of the point alone, ties in any order, and label them in and out by turns.

    One member gives this labelling, so one branch must meet all the demands. A part that misses c + 1 outside points
    holds an inside point between each two of them; and one before them, or after them, if the labelling begins, or
    ends, inside. The keys of these points rise only weakly.
    """

    rule = "sort"
    key: Polynomial
    """In the coordinates, and in the functions of them alone that the members mention."""
    first_inside: bool = False

    def key_term(self, family: Family) -> Term:
        return polynomials_over(_of_the_point(family), 1, [self.key])[0]

    def labels(self, n: int) -> list[bool]:
        return [(i % 2 == 0) == self.first_inside for i in range(n)]

    def pattern(self, n: int, capacity: int) -> list[bool]:
        """The labels that a part gives to some of the points, if it meets more demands than this."""
        last_inside = (n % 2 == 1) == self.first_inside
        return self.labels(self.first_inside + 2 * capacity + 1 + last_inside)

    def require_shape(self, family: Family, n: int) -> None:
        self.key_term(family)

    def are_too_few(self, n: int, totals: Sequence[int]) -> bool:
        return max(totals, default=0) < self.labels(n).count(False)

    def exceeding(self, family: Family, n: int, part: MemberPart, capacity: int) -> Iterator[Excess]:
        key, labels = self.key_term(family), self.pattern(n, capacity)
        trial = PartTrial(part, sorted({*part.coordinates, *variables_of(key)}), len(labels))
        keys = [substitute(key, point) for point in trial.points]
        yield Excess(trial, all_of((*(at_most(*pair) for pair in combinations(keys, 2)), trial.gives(0, labels))))


@dataclass(frozen=True, kw_only=True)
class SortByAngle(ByParts):
    """In the plane, label the points in and out by turns, in their cyclic order about the least.

    Shattered points are distinct, so for some s no two have the same u = x + s y. Let o have the least u, and sort the
    others by their slope (y - y(o)) / (u - u(o)), and then by u. These are numbers, so the order is total. Label o
    inside and the next point outside, which makes n // 2 demands. A part that meets two, a and c, holds o and a point b
    between them in the order. If a, b, c turn left, that is the first statement. If not, then by shattering some part
    of some branch holds o, a and c and misses b, which is the second.
    """

    rule = "sort_by_angle"

    def require_shape(self, family: Family, n: int) -> None:
        require(family.dimension == 2, "this is for the plane")
        require(set(self.capacities) <= {1}, "this is for one demand to a part")

    def are_too_few(self, n: int, totals: Sequence[int]) -> bool:
        return max(totals, default=0) < n // 2

    def exceeding(self, family: Family, n: int, part: MemberPart, capacity: int) -> Iterator[Excess]:
        trial, (x, y) = PartTrial(part, family.point, 4), family.point
        o, *others = ((1, point[x] + SHEAR * point[y], point[y]) for point in trial.points)

        def before(p: tuple[Term, ...], q: tuple[Term, ...]) -> Truth:
            turn = determinant((o, p, q))
            return any_of((less(0, turn), all_of((is_zero(turn), less(p[1], q[1])))))

        in_order = all_of((*(less(o[1], p[1]) for p in others), *(before(*pair) for pair in combinations(others, 2))))
        turns_left = less(0, determinant(tuple(others)))
        yield Excess(trial, all_of((in_order, turns_left, trial.gives(0, (True, False, True, False)))))
        yield Excess(trial, all_of((in_order, negate(turns_left), trial.gives(0, (True, True, False, True)))))


@lru_cache(maxsize=1)
def _of_the_point(family: Family) -> list[Symbol]:
    mentioned = {s for h in polynomials_of(*(b.member for b in family.branches)) for s in h.symbols if s.function}
    point = set(family.point)
    return [*family.point, *(s for s in mentioned if s.variables <= point)]
