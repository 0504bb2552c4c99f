"""The sheet of the labellings of a few points, each with the member that gives it."""

from collections.abc import Mapping, Sequence

from flint import fmpq

from shatterproof.kernel.api import Closure, Family
from shatterproof.present.evidence.members import Member, Points, by_size, sides
from shatterproof.present.figures.panels import KEY, Panel, View, detail_for
from shatterproof.present.figures.regions import clearance
from shatterproof.present.figures.scene import WIDTH, Polyline, Scene
from shatterproof.present.prose.words import plain, spaced

MOST_PANELS = 512
_MOST_WIDENED = 32
_COLUMNS = {16: 4, 24: 6, 64: 8, 144: 12, 256: 16, MOST_PANELS: 20}
"""For up to so many panels of the plane."""


def sheet(space: Family | Closure, points: Points, members: Mapping[int, Sequence[Member]], caption: str) -> Scene:
    """`members` make the shape for each labelling. One that has none is marked as impossible."""
    view, count = View(points, fmpq(1, 2) if len(members) <= 64 else fmpq(2, 5), 1), len(members)
    if view.on_line:
        view, columns = View(points, fmpq(1, 4), 1), 2 if count <= 16 else 4
        gap, (height, below) = 48 / columns, (16.0, 2.0) if count <= 64 else (8.0, 0.0)
        width = (WIDTH + gap) / columns - gap
    else:
        columns = next(across for most, across in _COLUMNS.items() if count <= most)
        gap = below = WIDTH / columns / 14
        width = height = (WIDTH + gap) / columns - gap
    view, outlines = _outlined(space, view, members, detail_for(width))
    hulls = "" if all(members.values()) else "Where no member gives a labelling, the hulls of its two parts are drawn."
    rows = -(-count // columns)
    scene = Scene(rows * (height + below) - below, spaced(plain(caption), KEY, hulls, view.remark))
    room = 1.0 if view.on_line else min((clearance(loops, view.places) for loops in outlines.values()), default=1.0)
    for index, mask in enumerate(sorted(members, key=by_size)):
        row, column = divmod(index, columns)
        x, y = column * (width + gap), scene.height - height - row * (height + below)
        panel, (inside, outside) = Panel(scene, view, x, y, width, height, room), sides(points, mask)
        panel.frame(dashed=not members[mask])
        if members[mask]:
            panel.shade(outlines[mask])
            panel.labelled(inside, outside)
        else:
            panel.labelled_with_hulls((inside, outside))
            scene.write(panel.placed([(0.03, 0.9)])[0], "none", min(7, width / 7), "left")
    return scene


def _outlined(
    space: Family | Closure, view: View, members: Mapping[int, Sequence[Member]], detail: int
) -> tuple[View, dict[int, list[Polyline]]]:
    """If the view cuts off some members but not all, and a wider one cuts off none, that is taken instead."""

    def outlines(within: View) -> dict[int, list[Polyline]]:
        drawn = (mask for mask in members if members[mask])
        return {m: within.outline(space, members[m], sides(view.points, m)[0], detail, centred=True) for m in drawn}

    def fitting(shapes: Mapping[int, list[Polyline]]) -> set[bool]:
        return {
            all(0 < round(x, 9) < 1 for loop in loops for p in loop for x in p) for loops in shapes.values() if loops
        }

    usual = outlines(view)
    if not view.on_line and len(members) <= _MOST_WIDENED and len(fitting(usual)) == 2:
        wider = View(view.points, fmpq(4, 5), 1)
        if fitting(widened := outlines(wider)) == {True}:
            return wider, widened
    return view, usual
