"""The two cases of the argument by normal cones. The second is shown on the regular polygon.

Places are complex numbers, in a panel from -1 - i to 1 + i. Directions are in degrees, and normals point outwards.
"""

import math
from cmath import rect
from collections.abc import Iterable, Sequence
from itertools import chain, product

from shatterproof.kernel.api import NormalCones, Proof
from shatterproof.present.evidence.lookup import upper_bounds
from shatterproof.present.figures.patterns import unshattered
from shatterproof.present.figures.scene import BLACK, DARK, GREY, SHADE, WHITE, WIDTH, XY, Dot, Frame, Pen, Scene, box
from shatterproof.present.prose.words import joined

_GAP, _BELOW, _TYPE = 8.0, 21.0, 7.0
_SIDE = (WIDTH - 2 * _GAP) / 3
_FILL, _THIN, _OUTLINE, _ARROW = Pen(1, SHADE), Pen(2, GREY, 0.4), Pen(3, DARK, 0.8), Pen(4, BLACK, 0.9)
_INSIDE, _OUTSIDE, _RING = Dot("circle", 2.6), Dot("circle", 2.6, WHITE), Dot("circle", 5.0, None)
_COMMON_ANGLE = 15
"""Every angle within a group is a multiple of this."""


def figure(proof: Proof) -> Scene | None:
    """For the last such step."""
    for step, family, n in upper_bounds(proof, NormalCones):
        if n > 3 and (failure := _failure(n, step.labellings, list(step.groups(family)))):
            return unshattered(proof, family, n, _scene(n, *failure))
    return None


def _cone(n: int, direction: float) -> int:
    """Corner i of the regular polygon lies in the direction 360i/n, in the middle of its cone."""
    return round(direction * n / 360) % n


def _failure(
    n: int, labellings: Iterable[Sequence[int]], branches: Sequence[Sequence[Sequence[int]]]
) -> tuple[Sequence[int], Sequence[float]] | None:
    """Outside corners whose cones no branch can all meet, and normals that meet as many of them as any do."""
    for outside in labellings:
        turned = (product(*(_positions(n, outside, group) for group in groups)) for groups in branches)
        choices = [list(chain(*groups)) for groups in chain(*turned)]
        met = [len({_cone(n, direction) for direction in normals}.intersection(outside)) for normals in choices]
        if met and max(met) < len(outside):
            return outside, choices[met.index(max(met))]
    return None


def _positions(n: int, outside: Sequence[int], group: Sequence[int]) -> list[list[float]]:
    """For each set of outside cones that the group can meet, the position that is furthest from their borders."""
    turns = ((k + 0.5) * _COMMON_ANGLE / n for k in range(360 * n // _COMMON_ANGLE))
    positions = sorted(
        ([turn + angle for angle in group] for turn in turns),
        key=lambda normals: -round(max(abs(math.remainder(direction, 360 / n)) for direction in normals), 6),
    )
    return list(
        {frozenset(_cone(n, d) for d in normals).intersection(outside): normals for normals in positions}.values()
    )


class _Panel:
    def __init__(self, scene: Scene, index: int, *title: str) -> None:
        left = index * (_SIDE + _GAP)
        self.scene, self.centre = scene, complex(left + _SIDE / 2, _BELOW + _SIDE / 2)
        scene.frames.append(Frame(left, _BELOW, left + _SIDE, _BELOW + _SIDE))
        scene.draw(_THIN, [box(left, _BELOW, _SIDE, _SIDE)])
        for row, text in enumerate(title, 1):
            scene.write((self.centre.real, _BELOW + 1 - 9 * row), text, _TYPE)

    def at(self, places: Iterable[complex]) -> list[XY]:
        return [(z.real, z.imag) for z in (self.centre + place * _SIDE / 2 for place in places)]

    def draw(self, pen: Pen, places: Iterable[complex]) -> None:
        self.scene.draw(pen, [self.at(places)])

    def arrow(self, start: complex, direction: float, length: float) -> None:
        tip = start + _polar(length, direction)
        self.draw(_ARROW, [start, tip])
        self.draw(_ARROW, [tip - _polar(0.08, direction - 25), tip, tip - _polar(0.08, direction + 25)])

    def cone(self, apex: complex, n: int, corner: int, length: float, shaded: bool) -> None:
        loop = [apex, *(apex + _polar(length, (corner + k / 12 - 0.5) * 360 / n) for k in range(13)), apex]
        for pen in [_THIN, _FILL] if shaded else [_THIN]:
            self.draw(pen, loop)

    def number(self, place: complex, corner: int) -> None:
        self.scene.write(self.at([place])[0], str(corner + 1), _TYPE)


def _polar(length: float, direction: float) -> complex:
    return rect(length, math.radians(direction))


def _scene(n: int, outside: Sequence[int], normals: Sequence[float]) -> Scene:
    scene = Scene(_BELOW + _SIDE)
    hull = _Panel(scene, 0, "Case 1: a point is in", "the hull of the others")
    others = [_polar(0.75, 90 + 360 * i / (n - 1)) for i in range(n - 1)]
    for pen in _FILL, _OUTLINE:
        hull.draw(pen, [*others, others[0]])
    scene.mark(_INSIDE, hull.at(others))
    scene.mark(_OUTSIDE, hull.at([0.15 - 0.1j]))

    polygon = _Panel(scene, 1, f"Case 2: a convex {n}-gon,", "and its outside corners")
    circle = _Panel(scene, 2, "Case 2: the cones of all", "corners, and the normals")
    corners = [_polar(0.52, 360 * i / n) for i in range(n)]
    polygon.draw(_OUTLINE, [*corners, corners[0]])
    for i, corner in enumerate(corners):
        scene.mark(_OUTSIDE if i in outside else _INSIDE, polygon.at([corner]))
        polygon.number(corner * 0.68, i)
        circle.number(_polar(0.87, 360 * i / n), i)
        circle.cone(0, n, i, 0.74, i in outside)
        if i in outside:
            polygon.cone(corner, n, i, 0.42, True)
    for direction in normals:
        circle.arrow(0, direction, 0.68)
        if (i := _cone(n, direction)) in outside:
            polygon.arrow(corners[i], direction, 0.38)
    missed = sorted(set(outside) - {_cone(n, direction) for direction in normals})
    scene.mark(_RING, polygon.at(corners[i] for i in missed))
    scene.caption = (
        "Case 1: members are convex. Case 2: a side that cuts off one corner has its outer normal, an arrow, in"
        " that corner's cone, and however the normals turn, a shaded cone stays empty; here that of"
        f" {joined(str(i + 1) for i in missed)}. On other polygons another labelling may be the one that fails."
    )
    return scene
