"""Figures of the arguments by sorting and by the pigeonhole principle: the labelling that fails, and the obstacle."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import cast

from flint import fmpq

from shatterproof.kernel.api import (
    Family,
    Pigeonhole,
    Proof,
    SortByAngle,
    SortByKey,
    StructureStep,
    Value,
    all_of,
)
from shatterproof.present.evidence.members import Points
from shatterproof.present.figures.panels import KEY, Panel, View
from shatterproof.present.figures.regions import band, hull
from shatterproof.present.figures.scene import BLACK, GREY, WHITE, WIDTH, Pen, Scene
from shatterproof.present.figures.structure_boxes import BoundingRegion, normals_of, ring
from shatterproof.present.prose.structure_parts import Wording, in_words, letter, pattern_of, polygon
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import clipped, spaced

_MOST_POINTS, _MOST_NAMED = 64, 15
_SIDE = 150.0
"""Of a panel of the plane."""


def figure(proof: Proof) -> Scene | None:
    """For the step with the fewest points, if it is about the line or the plane, or sorts by a key."""
    steps = [
        (a.step, *cast(tuple[Family, int], a.subject))
        for a in proof.steps.values()
        if isinstance(a.step, StructureStep)
    ]
    for step, family, n in sorted(steps, key=lambda found: found[2]):
        if n > _MOST_POINTS or not step.capacities:
            continue
        if isinstance(step, SortByKey):
            scene: Scene | None = _alternation(family, n, step)
        else:
            scene = _corners(family, n, step) if isinstance(step, SortByAngle) else _extremes(family, n, step)
        if scene:
            scene.caption = spaced(f"No {n} points are shattered by {clipped(brief(family), 60)}.", KEY, scene.caption)
            return scene
    return None


def _label(panel: Panel, held: Points, missed: Points, complemented: bool) -> None:
    panel.labelled(*((missed, held) if complemented else (held, missed)))


def _alternation(family: Family, n: int, step: SortByKey) -> Scene:
    """Each part takes a run in turn, and the last is left with too much."""
    points, key, shares = tuple(range(n)), step.key_term(family), step.shares(family)
    panel = Panel(scene := Scene(40.0), View(points, fmpq(1, n), 1), 0, 14, WIDTH, 26)
    panel.frame()
    labels = [label != step.complemented for label in step.labels(n)]
    inside = tuple(p for p in points if labels[p])
    panel.labelled(inside, tuple(p for p in points if not labels[p]))
    for p in points if n <= _MOST_NAMED else (0, n - 1):
        scene.write((panel.at([p])[0][0], 7), f"{letter('pqzu', family)}{p + 1}")
    if family.dimension > 1 or key != family.point[0].term:
        scene.caption = f"They are drawn in the order of {Wording(family, family.branches[0]).term(key)}."
    patterns = {pattern_of(step, n, capacity) for _, capacity in shares[0]}
    parts, told = len(shares[0]), "No member gives this labelling."

    def stretch(first: int | None, last: int | None) -> None:
        margin = (panel.view.drawn(1)[0] - panel.view.drawn(0)[0]) / 4
        start = 0 if first is None else panel.view.drawn(first)[0] - margin
        panel.shade([band(start, 1 if last is None else panel.view.drawn(last)[0] + margin)])

    if (
        len(shares) == 1
        and patterns == {(True, False, True)}
        and len(inside) > parts
        and (step.complemented or parts == 1)
    ):
        for p in inside[: parts - 1]:
            stretch(p, p)
        stretch(first := inside[parts - 1], first + 2)
        ring(panel, [first + 1])
        who = "A member that holds both" if n == 3 else "Some part of a member must hold two black points, and so it"
        told = f"{who} holds the stretch between them, with the ringed point."
    elif len(shares) == parts == 1 and n == 2:
        stretch(*((0, None) if labels[0] else (None, 1)))
        ring(panel, [int(labels[0])])
        way = "after" if labels[0] else "before"
        told = f"A member that holds the black one holds all {way} it, with the ringed point."
    scene.caption = spaced(scene.caption, told)
    return scene


def _at(angle: float, radius: float = 1.0) -> Value:
    return round(1000 * radius * math.cos(angle)), round(1000 * radius * math.sin(angle))


def _extremes(family: Family, n: int, step: Pigeonhole) -> Scene | None:
    """Points of a circle, each the furthest towards one side, and one near the centre."""
    [shares, *others] = step.shares(family)
    normals = normals_of(family, all_of(part.holds for part, _ in shares))
    if others or step.outside > 1 or not 1 < len(normals) < n:
        return None
    angles = sorted(math.atan2(float(b), float(a)) for a, b in normals)
    turn = min(0.45, min(b - a for a, b in pairwise([*angles, angles[0] + math.tau])) / 4)
    chosen = tuple(_at(angle + turn) for angle in angles)
    spare = tuple(_at(1 + 2.4 * i, 0.5) for i in range(n - 1 - len(chosen)))
    region, q = BoundingRegion(normals, chosen), _at(-0.6, 0.2)
    panel = Panel(
        scene := Scene(_SIDE), View((*chosen, *spare, q), fmpq(1, 5), 1), (WIDTH - _SIDE) / 2, 0, _SIDE, _SIDE
    )
    panel.frame()
    region.draw(panel)
    _label(panel, chosen + spare, (q,), step.complemented)
    ring(panel, [q])
    [(x, y)], name = panel.at([q]), letter("qzuw", family)
    scene.write((x + 12, y), name)
    holds = "misses" if step.complemented else "holds"
    scene.caption = f"A member that {holds} the extreme points {holds} their {region.name} (shaded), and so {name} too."
    return scene


def _corners(family: Family, n: int, step: SortByAngle) -> Scene:
    scene, sides = Scene(_SIDE + 14), max(map(len, step.shares(family)))

    def case(number: int, points: Points, x: float) -> Panel:
        panel = Panel(scene, View(points, fmpq(1, 6), 1), x, 14, _SIDE, _SIDE)
        panel.frame()
        scene.write((x + _SIDE / 2, 6), f"Case {number}")
        return panel

    around, within = tuple(_at(math.tau * (i / (n - 1) + 1 / 4)) for i in range(n - 1)), _at(0.5, 0.15)
    panel = case(1, (*around, within), 9)
    panel.shade([hull([panel.view.unit(point) for point in around])])
    _label(panel, around, (within,), step.complemented)
    ring(panel, [within])

    angles = [math.tau * (1 / 4 + (i + 2) / n) for i in range(n)]
    corners = tuple(map(_at, angles))
    panel = case(2, corners, WIDTH - _SIDE - 9)
    scene.draw(Pen(2, GREY, 0.5), [hull(panel.at(corners))])
    depth = (1 + math.cos(math.tau / n)) / 2
    reach = min(math.acos(depth / 1.25), 1.7 * math.pi / n)
    for angle in angles[: 2 * sides : 2]:
        ends = (_at(angle + way * reach, depth / math.cos(reach)) for way in (-1, 1))
        scene.draw(Pen(3, BLACK, 0.7), [panel.at(ends)])
    clearance = (1 - depth) * _SIDE / 4
    dot, black = replace(panel.dot, radius=max(1.2, min(panel.dot.radius, clearance))), int(not step.complemented)
    scene.mark(dot, panel.at(corners[black::2]))
    scene.mark(replace(dot, fill=WHITE), panel.at(corners[1 - black :: 2]))
    ring(panel, corners[2 * sides :: 2])
    holds, colour = ("misses", "black") if step.complemented else ("holds", "white")
    scene.caption = (
        f"Case 1: a member that {holds} the others {holds} their hull, with the ringed point. Case 2: a side cuts off"
        f" at most one {colour} corner of the {polygon(n)}, so with {in_words(sides, 'side')} the ringed one is left."
    )
    return scene
