"""Finite set systems as incidence matrices, and graphs around their shattered sets."""

import math
from collections.abc import Sequence

import numpy as np

from shatterproof.kernel.cases import Value
from shatterproof.kernel.sparse import Graph
from shatterproof.kernel.systems import System, positions
from shatterproof.present.evidence.members import Points
from shatterproof.present.figures.scene import (
    BLACK,
    CHARACTER_WIDTH,
    GREY,
    PALE,
    SHADE,
    WHITE,
    WIDTH,
    XY,
    Dot,
    Pen,
    Scene,
    box,
)
from shatterproof.present.prose.words import brief, clipped, counted

MOST_SHATTERED = 8
_ROWS, _COLUMNS = 41, 64


def _name(label: Value) -> str:
    return clipped(label if type(label) is str else brief(label), 22)


def _in_order(mask: int) -> tuple[int, list[int]]:
    return mask.bit_count(), positions(mask)


def matrices(named: Sequence[tuple[str, System, Points]], note: str = "") -> Scene:
    """One under another. Each has a row for each point and a column for each set, the given points first."""
    scene, captions = Scene(0), list[str]()
    for name, system, points in reversed(named):
        scene.height += 12 * bool(captions)
        captions.insert(0, _matrix(scene, name, system, points))
    scene.caption = " ".join(filter(None, ["Rows are points and columns are sets.", *captions, note]))
    return scene


def _matrix(scene: Scene, name: str, system: System, points: Points) -> str:
    """Adds to the top of the scene, and returns the caption."""
    first, total = system.indices(points), system.labels.count
    rows = (
        first
        + [i for i in range(min(total, _ROWS)) if i not in first][: (_ROWS if total <= _ROWS else 16) - len(first)]
    )
    masks, low = sorted(system.cuts(rows), key=_in_order), (1 << len(first)) - 1
    by_trace = {mask & low: mask for mask in reversed(masks)} if first else {}
    framed = [by_trace[trace] for trace in sorted(by_trace, key=_in_order)]
    columns = (framed + [mask for mask in masks if by_trace.get(mask & low) != mask])[: max(_COLUMNS, len(framed))]
    labels = [_name(system.labels.items[index]) for index in rows]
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
            scene.trace(
                Pen(1, shade), [box(left + (column + 0.08) * across, y + 0.08 * down, 0.84 * across, 0.84 * down)]
            )
    if first:
        scene.trace(
            Pen(2, BLACK, 1.2),
            [box(left - 0.6, top - down * len(first) - 0.6, across * len(framed) + 1.2, down * len(first) + 1.2)],
        )
    scene.write((WIDTH / 2, top + 9), clipped(name, 60), 8.5)
    scene.height = top + 15
    part = f" (shown: {counted(len(rows), 'row')} and {counted(len(columns), 'column')})"
    caption = f"{clipped(name, 60)} has {counted(system.count, 'set')} on {counted(total, 'point')}"
    caption += part * ((len(rows), len(columns)) != (total, system.count))
    if len(framed) > low:
        return f"{caption}; the frame has every pattern on {counted(len(first), 'shattered point')}."
    return caption + f"; the frame has only {len(framed)} of the {low + 1} patterns on its rows" * bool(first) + "."


def neighbourhoods(graph: Graph, closed: bool, points: Points) -> Scene:
    """The shattered vertices in the middle, and around them one vertex for each subset."""
    chosen = [graph.vertices.index[point] for point in points]
    bits = np.zeros(graph.vertices.count, np.int64)
    bits[chosen] = 1 << np.arange(len(chosen))
    edges = graph.edges[graph.edges[:, 0] != graph.edges[:, 1]]
    traces = bits * closed
    for near, far in edges.T, edges.T[::-1]:
        np.bitwise_or.at(traces, near, bits[far])
    preferred = np.argsort(bits > 0, kind="stable")
    givers = preferred[np.unique(traces[preferred], return_index=True)[1]].tolist()
    outer = [vertex for vertex in givers if vertex not in chosen]

    names = {vertex: clipped(_name(graph.vertices.items[vertex]), 14) for vertex in chosen + outer}
    size = min(8, 640 / max(len(outer), 1))
    radius = min(WIDTH / 2 - 7 - size * 0.62 * max(map(len, names.values())), 60 + 4 * len(outer))
    scene = Scene(2 * (radius + 7 + size * 0.62 * max(map(len, names.values()))))

    def polar(distance: float, angle: float) -> XY:
        return WIDTH / 2 + distance * math.cos(angle), scene.height / 2 + distance * math.sin(angle)

    angles = {vertex: math.tau * (i + 0.5) / len(chosen) for i, vertex in enumerate(chosen)}
    places = {vertex: polar(radius * 0.42 * (len(chosen) > 1), angle) for vertex, angle in angles.items()}

    def pull(vertex: int) -> float:
        ends = [angles[chosen[i]] for i in positions(int(traces[vertex]))]
        return round(math.atan2(sum(map(math.sin, ends)), sum(map(math.cos, ends))) % math.tau, 6)

    for index, vertex in enumerate(sorted(outer, key=pull)):
        angle = math.tau * (index + 0.5) / len(outer)
        places[vertex], flipped = polar(radius, angle), math.cos(angle) < 0
        turn = math.degrees(angle) + 180 * flipped if len(outer) > 16 else 0
        scene.write(polar(radius + 6, angle), names[vertex], size, "right" if flipped else "left", turn)
    for vertex in outer + chosen:
        ends = [chosen[i] for i in positions(int(traces[vertex])) if chosen[i] != vertex]
        pen = Pen(2, BLACK, 1.0) if vertex in chosen else Pen(1, GREY, 0.5 if len(outer) <= 32 else 0.25)
        scene.trace(pen, ([places[vertex], places[end]] for end in ends))
    for vertex in chosen:
        (x, y), half = places[vertex], 4 + 4 * 0.62 * len(names[vertex])
        scene.trace(Pen(3, SHADE), [plate := box(x - half, y - 7, 2 * half, 14)])
        scene.trace(Pen(4, BLACK, 1.0), [plate])
        scene.write((x, y), names[vertex], 8)
    scene.mark(Dot("circle", size / 3, WHITE), (places[vertex] for vertex in outer))
    scene.caption = (
        f"The boxed {len(chosen)} of the graph's {graph.vertices.count:,} vertices are shattered: each subset of them"
        f" is cut out by the {'closed' if closed else 'open'} neighbourhood of a vertex that is shown."
        " Only edges to boxed vertices are drawn."
    )
    return scene
