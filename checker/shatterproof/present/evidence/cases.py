"""The cases of a checked `cases` step, in the order in which its words and its figure take them."""

from dataclasses import dataclass
from functools import cached_property
from typing import cast

from shatterproof.kernel.api import (
    Accepted,
    ByCases,
    ExtremePoints,
    Family,
    Inequalities,
    Poly,
    Rational,
    Symbol,
    Term,
    read_terms,
    total,
)


@dataclass(frozen=True)
class BySignsOfMultipliers:
    """The points of the dependence come first, those inside before those outside; then one for each of `keyed`."""

    member: Inequalities
    """The first branch."""
    features: list[Term]
    rest: Term
    coefficients: list[list[Term]]
    curvature: int

    @cached_property
    def side(self) -> Poly:
        pairs = zip(self.coefficients[0], [*self.features, self.rest], strict=True)
        return cast(Poly, total(coefficient * term for coefficient, term in pairs))

    @cached_property
    def keyed(self) -> list[Poly]:
        return sorted(self.member.others(self.side), key=lambda side: min(self.member.key(side).terms))

    @property
    def is_equation(self) -> bool:
        return self.member.is_equation(self.side)

    @property
    def size(self) -> int:
        """The number of points in the dependence."""
        return len(self.features) + 1

    @cached_property
    def axes(self) -> list[Symbol]:
        """If the features are 1 and some coordinates: those. The dependence then says that two hulls meet."""
        axes = [x for x in self.member.family.point if x.term in self.features]
        affine = 1 in self.features and len(axes) + 1 == len(self.features)
        return axes if affine and not self.is_equation else []

    @property
    def in_full_space(self) -> bool:
        return len(self.axes) == self.member.family.dimension

    @property
    def counts(self) -> list[int]:
        """For each case of two hulls that meet, the number of points inside."""
        counts = range(self.size - 1, 0, -1)
        if self.rest == 0:
            return [inside for inside in counts if 2 * inside >= self.size]
        return [inside for inside in counts if inside != {-1: 1, 1: self.size - 1}.get(self.curvature)]


@dataclass(frozen=True)
class ByExtremePoints:
    """Point j is extreme for side j."""

    member: Inequalities
    sides: list[Poly]
    weights: tuple[Rational, ...]
    constant: Rational

    def having(self, sign: int) -> list[int]:
        """The points whose weights have this sign."""
        return [j for j, weight in enumerate(self.weights) if weight * sign > 0]


def analysis(accepted: Accepted, step: ByCases) -> BySignsOfMultipliers | ByExtremePoints:
    family, _ = cast(tuple[Family, int], accepted.subject)
    members = [Inequalities(family, branch) for branch in family.branches]
    if isinstance(split := step.split, ExtremePoints):
        sides = cast(list[Poly], read_terms(members, split.sides))
        return ByExtremePoints(members[0], sides, split.weights, split.constant)
    *features, rest = read_terms(members, (*split.features, split.rest))
    coefficients = [read_terms(members, row) for row in split.coefficients]
    return BySignsOfMultipliers(members[0], features, rest, coefficients, split.curvature)
