"""A view of the line or the plane, placed in a scene."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from flint import fmpq

from shatterproof.kernel.api import (
    Array,
    Closure,
    Family,
    Kind,
    Rational,
    Symbol,
    Term,
    Value,
    coordinates,
    is_infinite,
    kind,
    ratio,
)
from shatterproof.present.evidence.members import Member, Points, base_of
from shatterproof.present.figures import regions
from shatterproof.present.figures.centring import recentred, without_idle_parts
from shatterproof.present.figures.clearing import cleared
from shatterproof.present.figures.fields import U, V, at_least, field_of, near, to_float
from shatterproof.present.figures.scene import (
    BLACK,
    CHARACTER_WIDTH,
    DARK,
    GREY,
    SHADE,
    WHITE,
    XY,
    Dot,
    Frame,
    Pen,
    Polyline,
    Scene,
    box,
)
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import clipped

_LEAST_GAP = 0.025
"""Points of the line that would be closer than this share of a panel are spaced evenly instead."""
_MOST_ELONGATION = 10
"""Points that spread this much further along one axis than the other get a scale for each."""
KEY = "Black points are inside."
_DASHES = (3.0, 2.0)
_CROSSING = Dot("circle", 6.0, None)
_MOST_CENTRED = 200
"""Among more points than this, a member is drawn just as the proof has it."""
_MOST_FITTED = 7
"""Among more points, no member is drawn in from the frame: a sheet then has hundreds of tiny panels."""
_MOST_OUTLINED = 6
"""A member in more pieces than this gets no outline, which would hide its shading."""


def dimension_of(points: Points) -> int | None:
    """1 or 2, if these are some points of the line or the plane."""
    rows = [point if type(point) is tuple else (point,) for point in points]
    numeric = all(kind(x) is Kind.NUMBER and not is_infinite(x) for row in rows for x in row)
    lengths = {len(row) for row in rows}
    return lengths.pop() if numeric and lengths in ({1}, {2}) else None


def detail_for(width: float) -> int:
    """The size of the grid on which a curved outline is traced."""
    return int(min(240, 90 + width))


class View:
    """A rectangle around some points, as a rule at one scale on both axes. It is exact, so no digits are lost."""

    def __init__(self, points: Points, padding: Rational, aspect: Rational | None = None, also: Points = ()) -> None:
        """`aspect` is the height over the width; without one, the points decide. `also` must be in view too."""
        self.points = points
        self._drawn: dict[Value, XY] = {}
        columns = list(zip(*(map(near, coordinates(point)) for point in points + also), strict=True))
        self.on_line = len(columns) == 1
        spans = [max(column) - min(column) for column in columns] + ([0] if self.on_line else [])
        self.stretched: bool = 0 < min(spans) * _MOST_ELONGATION < max(spans)
        wide, tall = (fmpq(span + 2 * padding * (span if self.stretched else max(spans) or 8)) for span in spans)
        self.aspect = aspect or (fmpq(3, 5) if self.stretched else min(max(tall / wide, fmpq(2, 5)), fmpq(2, 3)))
        width = wide if self.on_line else max(wide, tall / self.aspect)
        self.sizes = (wide, tall) if self.stretched else (width, width * self.aspect)
        self.corner = [ratio(max(c) + min(c) - size, 2) for c, size in zip(columns, self.sizes, strict=False)]

    def unit(self, point: Value) -> XY:
        """Where a point lies in the unit square, to scale."""
        parts = zip(coordinates(point), self.corner, self.sizes, strict=False)
        u, v, *_ = *(to_float((near(x) - start) / size) for x, start, size in parts), 0.5
        return u, v

    @cached_property
    def places(self) -> Array:
        return np.array([self.unit(point) for point in self.points])

    @cached_property
    def respaced(self) -> bool:
        few = self.on_line and 1 < len(self.points) <= 16
        return few and bool(np.diff(np.sort(self.places[:, 0])).min() < _LEAST_GAP)

    @property
    def remark(self) -> str:
        if self.respaced:
            return "The line is not drawn to scale."
        return "The axes have different scales." if self.stretched else ""

    def drawn(self, point: Value) -> XY:
        """Where a point is drawn. On a respaced line, any other point keeps its place among those of the view."""
        if point not in self._drawn:
            self._drawn[point] = self._evenly(point) if self.respaced else self.unit(point)
        return self._drawn[point]

    def _evenly(self, point: Value) -> XY:
        marks = [self.corner[0], *sorted(map(near, self.points)), self.corner[0] + self.sizes[0]]
        index = bisect(marks, near(point), 1, len(marks) - 1) - 1
        share = to_float(ratio(near(point) - marks[index], marks[index + 1] - marks[index]))
        return (index + share) / (len(marks) - 1), 0.5

    def outline(
        self, space: Family | Closure, members: Sequence[Member], inside: Points, detail: int, centred: bool
    ) -> list[Polyline]:
        family, held, fields = base_of(space), set(inside), []
        terms = (s.term * size + start for s, size, start in zip((U, V), self.sizes, self.corner, strict=False))
        point = dict(zip(family.point, terms, strict=True))
        if centred and len(self.points) <= _MOST_CENTRED:
            members = [self._tidied(space, member, inside, point) for member in members]
        for member in members:
            values = point | dict(zip(member.branch.parameters, member.parameters, strict=True))
            formulas = [member.branch.member]
            if family.domain is not True and family.ground is None:
                formulas.append(family.domain)
            fields.append(at_least(len(formulas), [field_of(part, values, self.places) for part in formulas]))
        field = at_least(1 if isinstance(space, Closure) and not space.meet else len(fields), fields)
        labels = np.array([point in held for point in self.points])
        if self.on_line:
            return regions.stretches(field, self.places, labels, np.array([self.drawn(p)[0] for p in self.points]))
        return regions.region(field, self.places, labels, detail)

    def _tidied(self, space: Family | Closure, member: Member, inside: Points, point: dict[Symbol, Term]) -> Member:
        """A member of a closure's base keeps to its part of the labelling, and is free on the other points."""
        family, outside = base_of(space), tuple(p for p in self.points if p not in inside)
        if isinstance(space, Closure):
            inside = tuple(p for p in inside if member.gives(family, (p,), ()))
            outside = tuple(p for p in outside if member.gives(family, (), (p,)))
        member = recentred(family, member, (inside, outside), point, self.places)
        if not self.respaced:
            places = np.array([self.drawn(p) for p in inside + outside])
            fit = len(self.points) <= _MOST_FITTED and not (isinstance(space, Closure) and space.meet)
            member = cleared(family, member, (inside, outside), point, places, fit)
        return without_idle_parts(family, member, inside, outside)


@dataclass(frozen=True)
class Panel:
    scene: Scene
    view: View
    x: float
    y: float
    width: float
    height: float
    clearance: float = math.inf
    """From the points to the nearest boundary, as a share of the width. Dots shrink somewhat to keep off it."""

    def __post_init__(self) -> None:
        self.scene.frames.append(Frame(self.x, self.y, self.x + self.width, self.y + self.height))

    @property
    def dot(self) -> Dot:
        crowding = 0.25 * self.width / len(self.view.points) ** (1 if self.view.on_line else 0.5)
        usual = min(3.2, 0.4 + self.width / (60 if self.view.on_line else 36), crowding)
        return Dot("circle", max(0.7, 0.6 * usual, min(usual, 0.6 * self.clearance * self.width)))

    def placed(self, polyline: Iterable[XY]) -> Polyline:
        return [(self.x + u * self.width, self.y + v * self.height) for u, v in polyline]

    def at(self, points: Iterable[Value]) -> Polyline:
        return self.placed(map(self.view.drawn, points))

    def frame(self, dashed: bool = False) -> None:
        outline = self.placed([(0, 0.5), (1, 0.5)] if self.view.on_line else box(0, 0, 1, 1))
        self.scene.draw(Pen(2, GREY, 0.4, (1.0, 1.5) if dashed else ()), [outline])

    def shade(self, loops: Sequence[Polyline]) -> None:
        self.scene.draw(Pen(1, SHADE), map(self.placed, loops))
        if len(loops) <= _MOST_OUTLINED:
            pen = Pen(3, DARK, 0.8 if self.width > 60 else 0.4)
            self.scene.draw(pen, map(self.placed, regions.borders(loops)))

    def member(self, space: Family | Closure, members: Sequence[Member], inside: Points, centred: bool = True) -> None:
        self.shade(self.view.outline(space, members, inside, detail_for(self.width), centred))

    def labelled(self, inside: Points, outside: Points) -> None:
        self.scene.mark(replace(self.dot, fill=WHITE), self.at(outside))
        self.scene.mark(self.dot, self.at(inside))

    def _hulls(self, inside: Points, outside: Points) -> None:
        """Solid for the first part and dashed for the second. On the line they are drawn above and below it."""
        for side, dashes, lift in (inside, (), 7), (outside, _DASHES, -7):
            loop = regions.hull(self.at(side))
            if self.view.on_line and len(loop) > 1:
                (left, y), (right, _) = min(loop), max(loop)
                loop = [(left, y), (left, y + lift), (right, y + lift), (right, y)]
            self.scene.draw(
                Pen(4, BLACK, 0.9 if self.width > 60 else 0.5, dashes), [loop[:2] if len(loop) == 3 else loop]
            )

    def labelled_with_hulls(self, parts: tuple[Points, Points], crossing: Value | None = None) -> None:
        """A labelling with the hulls of its parts, and a ring around their common point if that is given."""
        self._hulls(*parts)
        if crossing is not None:
            self.scene.mark(_CROSSING, self.at([crossing]))
        self.labelled(*parts)

    def name(self, points: Points) -> None:
        """Write the coordinates beside the points, on the side away from the middle."""
        places = self.at(points)
        middle = sum(y for _, y in places) / len(places)
        taken: list[Frame] = []
        for (x, y), text in zip(places, (clipped(brief(point), 26) for point in points), strict=True):
            lift = -self.height / 2 - 5 if self.view.on_line else 12 if y >= middle else -12
            half = len(text) * 7.5 * CHARACTER_WIDTH / 2
            shifts = [(0, lift), (0, 10)] if self.view.on_line else [(0, lift), (half, lift), (-half, lift), (0, -lift)]
            spots = [Frame(x + u - half, y + v - 4, x + u + half, y + v + 4) for u, v in shifts]
            taken.append(next((spot for spot in spots if all(spot.distance(other) > 1 for other in taken)), spots[0]))
            self.scene.write(taken[-1].middle[:2], text, 7.5)
