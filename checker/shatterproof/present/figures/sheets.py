"""The sheet of all labellings of a few points, each with the member that gives it."""

from collections.abc import Sequence

from flint import fmpq

from shatterproof.kernel.families import Closure, Family
from shatterproof.kernel.systems import positions
from shatterproof.present.evidence.members import Fitter, Points, sides
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.scene import WIDTH, Scene

MOST_PANELS = 512
_COLUMNS = {16: 4, 24: 6, 64: 8, 144: 12, 256: 16, MOST_PANELS: 20}


def sheet(space: Family | Closure, points: Points, masks: Sequence[int], fit: Fitter, caption: str) -> Scene:
    """A labelling for which `fit` has no member gets a dotted frame and the hulls of its two parts."""
    view, count = View(points, fmpq(2, 5), 1), len(masks)
    if view.flat:
        view, columns = View(points, fmpq(1, 4), 1), 2 if count <= 16 else 4
    else:
        columns = next(across for most, across in _COLUMNS.items() if count <= most)
    gap = 48 / columns if view.flat else WIDTH / columns / 14
    width = (WIDTH + gap) / columns - gap
    height, below = (16.0, 2.0) if view.flat and count <= 64 else (8.0, 0.0) if view.flat else (width, gap)
    scene = Scene(-(-count // columns) * (height + below) - below, caption)
    scene.caption += view.remark
    for index, mask in enumerate(sorted(masks, key=lambda mask: (mask.bit_count(), positions(mask)))):
        row, column = divmod(index, columns)
        panel = Panel(
            scene, view, column * (width + gap), scene.height - height - row * (height + below), width, height
        )
        inside, outside = sides(points, mask)
        if members := fit(inside, outside):
            panel.member(space, members, inside)
        else:
            panel.hulls(inside, outside)
            scene.write(panel.placed([(0.03, 0.9)])[0], "none", min(7, width / 7), "left")
        panel.frame(dashed=not members)
        panel.labelled(inside, outside)
    return scene
