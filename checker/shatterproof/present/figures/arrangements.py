"""The dual of a family as an arrangement: its points are members of that family, and each trace is a cell."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
from flint import fmpq

from shatterproof.kernel.api import (
    Array,
    Family,
    Proof,
    Shattered,
    SomeTraces,
    Value,
    coordinates,
    integer,
    point_of,
    positions,
    show,
)
from shatterproof.present.evidence.lookup import facts_of, primal_of
from shatterproof.present.evidence.members import Member, Points, member_for, sides
from shatterproof.present.figures import regions
from shatterproof.present.figures.panels import Panel, View, dimension_of
from shatterproof.present.figures.scene import DARK, GREY, PALE, SHADE, WIDTH, XY, Dot, Pen, Polyline, Scene
from shatterproof.present.prose.words import counted, spaced

_NAMES = "ABCDEFGH"
_DASHES = ((), (5.0, 2.0), (1.0, 1.5), (5.0, 1.5, 1.0, 1.5))
_PADDINGS = (fmpq(1, 3), fmpq(2, 3), fmpq(5, 4))
_ROW = 16.0
_GRID = 70


def figure(proof: Proof) -> Scene | None:
    """For the most members, of a family on the line or in the plane, whose dual has a lower bound in the proof."""
    for family, points, masks in sorted(_lower_bounds(proof), key=lambda bound: -len(bound[1])):
        if not 0 < len(points) <= len(_NAMES) or not (primal := primal_of(proof, family)) or primal.dimension > 2:
            continue
        members = {mask: member_for(proof, family, *sides(points, mask)) for mask in masks}
        cells = {mask: point_of(member.parameters) for mask, member in members.items() if member}
        if len(cells) == len(masks) and dimension_of(tuple(cells.values())):
            return _arrangement(primal, [_as_member(primal, point) for point in points], cells)
    return None


def _lower_bounds(proof: Proof) -> Iterator[tuple[Family, Points, Collection[int]]]:
    for some, _ in facts_of(proof, SomeTraces):
        yield some.subject[0], some.subject[1].items, some.members
    for every, _ in facts_of(proof, Shattered):
        yield every.subject[0], every.subject[1].items, range(2 ** len(every.subject[1].items))


def _as_member(primal: Family, point: Value) -> Member:
    """Where a first coordinate is needed to number the branch, the point has one more than the parameters."""
    row = coordinates(point)
    branch = primal.branches[integer(row[0]) - 1 if len(row) > primal.arity else 0]
    return Member(branch, row[len(row) - primal.arity :][: branch.arity])


def _arrangement(primal: Family, members: Sequence[Member], cells: dict[int, Value]) -> Scene:
    """`cells` has a point for each set of members. The view grows until bounded members fit, if they can."""
    drawings = []
    for padding in _PADDINGS:
        view = View(tuple(cells.values()), padding, fmpq(3, 4))
        held = (tuple(point for mask, point in cells.items() if mask >> index & 1) for index in range(len(members)))
        shapes = [view.outline(primal, [each], inside, 200, True) for each, inside in zip(members, held, strict=True)]
        drawings.append((view, shapes))
        if view.on_line:
            break
    view, shapes = min(drawings, key=lambda drawing: sum(map(_is_cut_off, drawing[1])))
    scene = _on_the_line(view, shapes, cells) if view.on_line else _in_the_plane(view, shapes, cells)
    every = ", one for every subset" if len(cells) == 2 ** len(members) else ""
    scene.caption = spaced(
        f"The dual of {show(primal)} as an arrangement of {counted(len(members), 'member')}.",
        f"Each label names the members that hold the points of its cell: {counted(len(cells), 'trace')}{every}.",
        view.remark,
    )
    return scene


def _is_cut_off(loops: Sequence[Polyline]) -> bool:
    return any(not 0.01 < x < 0.99 for loop in loops for corner in loop for x in corner)


def _label(mask: int) -> str:
    return "".join(_NAMES[index] for index in positions(mask)) or "none"


def _on_the_line(view: View, shapes: Sequence[Sequence[Polyline]], cells: dict[int, Value]) -> Scene:
    """The members lie one above another, over the line."""
    scene = Scene(_ROW * (len(shapes) + 1.6))
    panel = Panel(scene, view, 14, 0, WIDTH - 14, scene.height)
    scene.draw(Pen(2, GREY, 0.6), [[(panel.x, _ROW), (WIDTH, _ROW)]])
    for index, loops in enumerate(shapes):
        y = scene.height - _ROW * (index + 1)
        bands = [[(panel.x + u * panel.width, y + v * _ROW) for u, v in loop] for loop in loops]
        scene.draw(Pen(1, SHADE), bands)
        scene.write((0, y + _ROW / 2), _NAMES[index], 8, "left")
    for mask, (x, _) in zip(cells, panel.at(cells.values()), strict=True):
        scene.draw(Pen(2, GREY, 0.4, (1.0, 1.5)), [[(x, _ROW), (x, scene.height)]])
        scene.mark(Dot("circle", 2.2), [(x, _ROW)])
        scene.write((x, 5), _label(mask))
    return scene


def _in_the_plane(view: View, shapes: Sequence[Sequence[Polyline]], cells: dict[int, Value]) -> Scene:
    scene = Scene(_ROW + WIDTH * 3 / 4)
    panel = Panel(scene, view, 0, _ROW, WIDTH, scene.height - _ROW)
    panel.frame()
    for index, loops in enumerate(shapes):
        pen = Pen(3, DARK, 1.0 + index // len(_DASHES), _DASHES[index % len(_DASHES)])
        scene.draw(Pen(1, PALE), map(panel.placed, loops))
        scene.draw(pen, map(panel.placed, regions.borders(loops)))
        x = WIDTH / 2 + 42 * (index - len(shapes) / 2)
        scene.draw(pen, [[(x + 14, 6), (x + 36, 6)]])
        scene.write((x + 4, 6), _NAMES[index], 8, "left")
    places = _roomiest([[panel.placed(loop) for loop in loops] for loops in shapes], panel)
    for mask, point in cells.items():
        scene.write(places.get(mask) or panel.at([point])[0], _label(mask), 8)
    return scene


def _roomiest(shapes: Sequence[Sequence[Polyline]], panel: Panel) -> dict[int, XY]:
    """For each cell as it is drawn, the node of a grid that is furthest from every outline and from the frame."""
    steps = (np.arange(_GRID) + 0.5) / _GRID
    nodes = np.array(panel.placed((u, v) for u in steps for v in steps))
    room = np.minimum(nodes - (panel.x, panel.y), (panel.x + panel.width, panel.y + panel.height) - nodes).min(axis=1)
    masks = np.zeros(len(nodes), int)
    for index, loops in enumerate(shapes):
        for corners in map(np.array, loops):
            masks ^= _crossings(nodes, corners[:-1], corners[1:]) % 2 << index
            room = np.minimum(room, regions.distances(nodes, corners[:-1], corners[1:]).min(axis=1))
    return {
        int(masks[node]): (float(nodes[node, 0]), float(nodes[node, 1])) for node in np.argsort(room, kind="stable")
    }


def _crossings(nodes: Array, starts: Array, ends: Array) -> Array:
    """For each node, how many edges cross the ray to its right."""
    along, offsets = ends - starts, nodes[:, None] - starts
    spans = (offsets[..., 1] < 0) != (offsets[..., 1] < along[:, 1])
    to_the_right = (along[:, 0] * offsets[..., 1] > along[:, 1] * offsets[..., 0]) == (along[:, 1] > 0)
    return np.asarray((spans & to_the_right).sum(axis=1))
