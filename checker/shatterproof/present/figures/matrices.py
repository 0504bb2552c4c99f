"""Finite set systems as incidence matrices."""

from collections.abc import Sequence

from shatterproof.kernel.api import Set, System, Value
from shatterproof.present.evidence.findings import Selected
from shatterproof.present.evidence.members import Points, by_size
from shatterproof.present.figures.scene import (
    BLACK,
    CHARACTER_WIDTH,
    GREY,
    PALE,
    WIDTH,
    Pen,
    Scene,
    box,
)
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import clipped, counted, spaced

MOST_SHATTERED = 8
_KEY = "Rows are points and columns are sets."
_ROWS, _COLUMNS = 41, 64
_ROWS_OF_MANY = 16
"""Where not all rows fit, this many are shown."""


def point_name(label: Value) -> str:
    return clipped(label if type(label) is str else brief(label), 22)


def matrices(named: Sequence[tuple[str, System, Points]], note: str = "") -> Scene:
    """One under another. Each has a row for each point and a column for each set, the given points first."""
    scene, captions = Scene(0), list[str]()
    for name, system, points in reversed(named):
        scene.height += 12 if captions else 0
        captions.insert(0, _matrix(scene, name, system, points))
    scene.caption = spaced(_KEY, *captions, note)
    return scene


def selected(finding: Selected) -> Scene:
    """The rows of the subset come first, and the column of the member."""
    scene, (name, member) = Scene(0), finding.member or ("", None)
    caption = _matrix(scene, finding.system_name, finding.system, finding.chosen.items, member, patterns=False)
    rows = f"The framed rows are {finding.name}" + ", and have one of the two colours" * finding.two_colours
    scene.caption = spaced(
        _KEY, caption, f"{rows}." * (finding.chosen.count > 0), name and f"The framed column is {name}."
    )
    return scene


def _matrix(
    scene: Scene, name: str, system: System, points: Points, member: Set | None = None, patterns: bool = True
) -> str:
    """Adds to the top of the scene, and returns the caption. The frame holds the `patterns`, or else whole rows."""
    first, total = system.indices(points), system.labels.count
    others = [index for index in range(min(total, _ROWS)) if index not in first]
    rows = (first + others)[: _ROWS if total <= _ROWS else _ROWS_OF_MANY]
    masks, low = sorted(system.cuts(rows), key=by_size), (1 << len(first)) - 1
    by_trace = {mask & low: mask for mask in reversed(masks)} if first else {}
    framed = [by_trace[trace] for trace in sorted(by_trace, key=by_size)]
    columns = (framed + [mask for mask in masks if by_trace.get(mask & low) != mask])[: max(_COLUMNS, len(framed))]
    if not patterns:
        own = (
            [sum(1 << row for row, i in enumerate(rows) if system.labels.items[i] in member.items)]
            if member is not None
            else []
        )
        framed = columns = (own + [mask for mask in masks if mask not in own])[:_COLUMNS]
    labels = [point_name(system.labels.items[index]) for index in rows]
    indent = 6 + 7 * CHARACTER_WIDTH * max(map(len, labels), default=0)
    across = min(18 if len(rows) <= 8 else 11, (WIDTH - indent) / max(len(columns), 1))
    down = max(across, 7.5)
    left, top = indent + (WIDTH - indent - across * len(columns)) / 2, scene.height + down * len(rows)
    for row, label in enumerate(labels):
        y = top - (row + 1) * down
        scene.write((left - 4, y + down / 2), label, min(8, down - 1), "right")
        for column, mask in enumerate(columns):
            marked = not first or (row < len(first) and column < len(framed))
            shade = (BLACK if marked else GREY) if mask >> row & 1 else PALE
            scene.draw(
                Pen(1, shade), [box(left + (column + 0.08) * across, y + 0.08 * down, 0.84 * across, 0.84 * down)]
            )
    if high := min(len(first), len(rows)):
        scene.draw(
            Pen(2, BLACK, 1.2),
            [box(left - 0.6, top - down * high - 0.6, across * len(framed) + 1.2, down * high + 1.2)],
        )
    if member is not None:
        scene.draw(Pen(2, BLACK, 1.2), [box(left - 0.6, scene.height - 0.6, across + 1.2, down * len(rows) + 1.2)])
    scene.write((WIDTH / 2, top + 9), clipped(name, 60), 8.5)
    scene.height = top + 15
    caption = f"{clipped(name, 60)} has {counted(system.count, 'set')} on {counted(total, 'point')}"
    if (len(rows), len(columns)) != (total, system.count):
        caption += f" (shown: {counted(len(rows), 'row')} and {counted(len(columns), 'column')})"
    if patterns and len(framed) > low:
        caption += f"; the frame has every pattern on {counted(len(first), 'shattered point')}"
    elif patterns and first:
        caption += f"; the frame has only {len(framed)} of the {low + 1} patterns on its rows"
    return f"{caption}."
