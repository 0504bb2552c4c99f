"""The names of a panel's points, each set where it is furthest from the lines and from the other points and names."""

import math
from collections.abc import Sequence
from itertools import pairwise

from shatterproof.present.figures.panels import Panel
from shatterproof.present.figures.scene import XY

_TYPE, _DIRECTIONS, _HALF_WIDTH = 7.0, 24, 3.0


def name_points(panel: Panel, names: Sequence[str], reach: float = 11.0) -> None:
    places = panel.at(panel.view.points)
    strokes = [line for pen, lines in panel.scene.lines.items() if pen.width for line in lines]
    edges = [(p, q) for line in strokes for p, q in pairwise(line)]
    angles = [k * math.tau / _DIRECTIONS for k in range(_DIRECTIONS)]
    taken: dict[XY, XY] = {}
    for x, y in [*places, *places]:  # twice, so that an early name can make way for a later one
        others = [spot for place, spot in taken.items() if place != (x, y)]
        obstacles = edges + [(p, p) for p in places if p != (x, y)]
        obstacles += [((u - _HALF_WIDTH, v + up), (u + _HALF_WIDTH, v + up)) for u, v in others for up in (-3, 3)]
        spots = [(x + reach * math.cos(angle), y + (reach - 1) * math.sin(angle)) for angle in angles]
        taken[x, y] = max((_room(spot, obstacles), spot) for spot in spots)[1]
    for name, (x, y) in zip(names, places, strict=True):
        panel.scene.write((x, y + 10) if panel.view.on_line else taken[x, y], name, _TYPE)


def _room(spot: XY, obstacles: Sequence[tuple[XY, XY]]) -> float:
    ends = [(spot[0] + side * _HALF_WIDTH / 2, spot[1]) for side in (-1, 1)]
    return min((_distance(end, *edge) for end in ends for edge in obstacles), default=0)


def _distance(place: XY, start: XY, end: XY) -> float:
    """From a segment."""
    along, away = complex(*end) - complex(*start), complex(*place) - complex(*start)
    return abs(away - along * min(1, max(0, (away / along).real))) if along else abs(away)
