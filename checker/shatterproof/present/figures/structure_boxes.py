"""The least region that a member must cover once it holds some points, if its sides have fixed directions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from shatterproof.kernel.api import (
    Family,
    Literal,
    Rational,
    Term,
    Truth,
    Value,
    collect,
    coordinates,
    factors_in,
    point_of,
    polynomials_of,
    ratio,
    terms_of,
)
from shatterproof.present.evidence.members import Points
from shatterproof.present.figures.fields import near
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.regions import hull
from shatterproof.present.figures.scene import Dot, Polyline
from shatterproof.present.prose.structure_parts import is_comparison, positive_side, thresholds

SIDE = 150.0
"""Of a panel of the plane."""
Normal = tuple[Rational, Rational]
"""Of a side, outwards."""


def normals_of(family: Family, formula: Truth) -> list[Normal]:
    """There are none unless the formula is a conjunction of bounds on linear functions of a point of the plane."""
    if family.dimension != 2:
        return []
    normals, axes = [], [(x,) for x in family.point]
    for part in factors_in(formula):
        sides = thresholds(family, part)
        if sides and all(monomial in axes for side in sides for monomial in side.key.terms):
            outwards = ((-side.key if side.lower else side.key).terms for side in sides)
            normals += [(terms.get(axes[0], 0), terms.get(axes[1], 0)) for terms in outwards]
        elif across := _across_strip(family, part):
            normals += [across, (-across[0], -across[1])]
        elif any(term.variables & set(family.point) for term in polynomials_of(part)):
            return []
    return list(dict.fromkeys(normals))


def _across_strip(family: Family, formula: Truth) -> Normal | None:
    """If the formula bounds a concave quadratic in one linear function from below, as `(x - a)^2 <= w^2` does."""
    if not isinstance(formula, Literal) or not is_comparison(formula):
        return None
    height, (x, y) = positive_side(formula), family.point
    by_degrees: dict[tuple[int, int], Term] = {}
    for monomial, c in height.terms.items():
        rest, degrees = tuple(s for s in monomial if s not in (x, y)), (monomial.count(x), monomial.count(y))
        if sum(degrees) > 2 or (sum(degrees) == 2 and rest) or any(s.variables & {x, y} for s in rest):
            return None
        by_degrees[degrees] = by_degrees.get(degrees, 0) + collect({rest: c})
    xx, xy, yy = (terms_of(by_degrees.get(degrees, 0)).get((), 0) for degrees in ((2, 0), (1, 1), (0, 2)))
    if xx + yy >= 0 or xy**2 != 4 * xx * yy:
        return None
    a, b = (1, ratio(xy, 2 * xx)) if xx else (0, 1)
    return (a, b) if by_degrees.get((1, 0), 0) * b == by_degrees.get((0, 1), 0) * a else None


def on_circle(angle: float, radius: float = 1.0) -> tuple[int, int]:
    """In thousandths."""
    return round(1000 * radius * math.cos(angle)), round(1000 * radius * math.sin(angle))


def ring(panel: Panel, points: Iterable[Value]) -> None:
    panel.scene.mark(Dot("circle", panel.dot.radius * 1.9, None), panel.at(points))


def _along(normal: Normal, point: Value) -> Rational:
    x, y = map(near, coordinates(point))
    return normal[0] * x + normal[1] * y


@dataclass(frozen=True)
class BoundingRegion:
    normals: Sequence[Normal]
    points: Points

    @property
    def name(self) -> str:
        is_box = len(self.normals) == 4 and all(0 in normal for normal in self.normals)
        return "bounding box" if is_box else "bounding region"

    @cached_property
    def _sides(self) -> list[tuple[Normal, Rational]]:
        return [(normal, max(_along(normal, point) for point in self.points)) for normal in self.normals]

    def holds(self, point: Value) -> bool:
        return all(_along(normal, point) <= level for normal, level in self._sides)

    def outline(self, view: View) -> Polyline:
        """Its corners are where two sides, or edges of the view, cross."""
        (left, bottom), (wide, tall) = view.corner, view.sizes
        edges = [((-1, 0), -left), ((1, 0), left + wide), ((0, -1), -bottom), ((0, 1), bottom + tall)]
        sides, corners = [*self._sides, *edges], []
        for ((a, b), e), ((c, d), f) in combinations(sides, 2):
            if cross := a * d - b * c:
                corner = point_of([ratio(e * d - b * f, cross), ratio(a * f - e * c, cross)])
                corners += [corner] if all(_along(normal, corner) <= level for normal, level in sides) else []
        return hull([view.unit(corner) for corner in corners])

    def draw(self, panel: Panel) -> None:
        panel.shade([self.outline(panel.view)])
