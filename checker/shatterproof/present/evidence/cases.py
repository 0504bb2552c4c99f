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
    MultiplierSigns,
    Poly,
    Rational,
    Symbol,
    Term,
    terms_of,
)


@dataclass(frozen=True)
class BySignsOfMultipliers:
    """The points of the dependence come first, those inside before those outside; then one for each of `keyed`."""

    member: Inequalities
    side: Poly
    keyed: list[Poly]
    features: list[Term]
    coefficients: list[Term]
    rest: Term
    scale: Term
    curvature: int

    @property
    def size(self) -> int:
        """The number of points in the dependence."""
        return len(self.features) + 1

    @cached_property
    def axes(self) -> list[Symbol]:
        """If the features are 1 and some coordinates: those. The dependence then says that two hulls meet."""
        axes = [x for x in self.member.family.point if x.term in self.features]
        return axes if 1 in self.features and len(axes) + 1 == len(self.features) else []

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

    def having(self, sign: int) -> list[int]:
        """The points whose weights have this sign."""
        return [j for j, weight in enumerate(self.weights) if weight * sign > 0]

    @property
    def constant(self) -> Rational:
        """What is left of the weighted sides without their keys."""
        pairs = zip(self.weights, self.sides, strict=True)
        return sum(weight * terms_of(side).get((), 0) for weight, side in pairs)


def analysis(accepted: Accepted, step: ByCases) -> BySignsOfMultipliers | ByExtremePoints:
    member = Inequalities(cast(tuple[Family, int], accepted.subject)[0])
    read = member.read
    match split := step.split:
        case ExtremePoints():
            return ByExtremePoints(member, [cast(Poly, read(side)) for side in split.sides], split.weights)
        case MultiplierSigns():
            h = cast(Poly, split.side(member))
            keyed = sorted((side for side in member.sides if side != h), key=lambda side: min(member.key(side).terms))
            features, coefficients = list(map(read, split.features)), list(map(read, split.coefficients))
            rest, scale = read(split.rest), read(split.scale)
            return BySignsOfMultipliers(member, h, keyed, features, coefficients, rest, scale, split.curvature)
