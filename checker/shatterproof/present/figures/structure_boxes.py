"""The least region that a member must cover once it holds some points, if its sides have fixed directions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from shatterproof.kernel.api import Family, Rational, Truth, Value, coordinates, point_of, ratio
from shatterproof.present.evidence.members import Points
from shatterproof.present.figures.fields import near
from shatterproof.present.figures.panels import Panel
from shatterproof.present.figures.regions import hull
from shatterproof.present.figures.scene import Dot
from shatterproof.present.prose.structure_parts import thresholds

Normal = tuple[Rational, Rational]
"""Of a side, outwards."""


def normals_of(family: Family, formula: Truth) -> list[Normal]:
    """There are none unless the formula is a conjunction of bounds on linear functions of a point of the plane."""
    sides, axes = thresholds(family, formula), [(x,) for x in family.point]
    if family.dimension != 2 or any(monomial not in axes for side in sides for monomial in side.key.terms):
        return []
    outwards = ((-side.key if side.lower else side.key).terms for side in sides)
    return list(dict.fromkeys((terms.get(axes[0], 0), terms.get(axes[1], 0)) for terms in outwards))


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

    def draw(self, panel: Panel) -> None:
        """Its corners are where two sides, or edges of the panel, cross."""
        (left, bottom), (wide, tall) = panel.view.corner, panel.view.sizes
        edges = [((-1, 0), -left), ((1, 0), left + wide), ((0, -1), -bottom), ((0, 1), bottom + tall)]
        sides, corners = [*self._sides, *edges], []
        for ((a, b), e), ((c, d), f) in combinations(sides, 2):
            if cross := a * d - b * c:
                corner = point_of([ratio(e * d - b * f, cross), ratio(a * f - e * c, cross)])
                corners += [corner] if all(_along(normal, corner) <= level for normal, level in sides) else []
        panel.shade([hull([panel.view.unit(corner) for corner in corners])])
