"""A graph around a set of vertices that its neighbourhoods shatter."""

import math

import numpy as np

from shatterproof.kernel.api import Graph, positions
from shatterproof.present.evidence.members import Points
from shatterproof.present.figures.matrices import point_name
from shatterproof.present.figures.scene import (
    BLACK,
    GREY,
    SHADE,
    WHITE,
    WIDTH,
    XY,
    Dot,
    Pen,
    Scene,
    box,
)
from shatterproof.present.prose.words import clipped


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
    representatives = preferred[np.unique(traces[preferred], return_index=True)[1]].tolist()
    outer = [vertex for vertex in representatives if vertex not in chosen]

    names = {vertex: clipped(point_name(graph.vertices.items[vertex]), 14) for vertex in chosen + outer}
    size = min(8, 640 / max(len(outer), 1))
    for_names = 7 + size * 0.62 * max(map(len, names.values()))
    radius = min(WIDTH / 2 - for_names, 60 + 4 * len(outer))
    scene = Scene(2 * (radius + for_names))

    def polar(distance: float, angle: float) -> XY:
        return WIDTH / 2 + distance * math.cos(angle), scene.height / 2 + distance * math.sin(angle)

    angles = {vertex: math.tau * (i + 0.5) / len(chosen) for i, vertex in enumerate(chosen)}
    places = {vertex: polar(radius * 0.42 if len(chosen) > 1 else 0, angle) for vertex, angle in angles.items()}

    def direction(vertex: int) -> float:
        """The direction of its shattered neighbours, so that edges are short."""
        ends = [angles[chosen[i]] for i in positions(int(traces[vertex]))]
        return round(math.atan2(sum(map(math.sin, ends)), sum(map(math.cos, ends))) % math.tau, 6)

    for index, vertex in enumerate(sorted(outer, key=direction)):
        angle = math.tau * (index + 0.5) / len(outer)
        places[vertex], flipped = polar(radius, angle), math.cos(angle) < 0
        turn = math.degrees(angle) + 180 * flipped if len(outer) > 16 else 0
        scene.write(polar(radius + 6, angle), names[vertex], size, "right" if flipped else "left", turn)
    for vertex in outer + chosen:
        ends = [chosen[i] for i in positions(int(traces[vertex])) if chosen[i] != vertex]
        pen = Pen(2, BLACK, 1.0) if vertex in chosen else Pen(1, GREY, 0.5 if len(outer) <= 32 else 0.25)
        scene.draw(pen, ([places[vertex], places[end]] for end in ends))
    for vertex in chosen:
        (x, y), half = places[vertex], 4 + 4 * 0.62 * len(names[vertex])
        scene.draw(Pen(3, SHADE), [outline := box(x - half, y - 7, 2 * half, 14)])
        scene.draw(Pen(4, BLACK, 1.0), [outline])
        scene.write((x, y), names[vertex], 8)
    scene.mark(Dot("circle", size / 3, WHITE), (places[vertex] for vertex in outer))
    scene.caption = (
        f"The boxed {len(chosen)} of the graph's {graph.vertices.count:,} vertices are shattered: each subset of them"
        f" is cut out by the {'closed' if closed else 'open'} neighbourhood of a vertex that is shown."
        " Only edges to boxed vertices are drawn."
    )
    return scene
