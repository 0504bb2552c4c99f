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
    all_of,
)
from shatterproof.present.evidence.lookup import primal_text
from shatterproof.present.evidence.members import Points
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.patterns import alternation, unshattered
from shatterproof.present.figures.regions import hull
from shatterproof.present.figures.scene import BLACK, GREY, WHITE, WIDTH, Pen, Scene
from shatterproof.present.figures.structure_boxes import SIDE, BoundingRegion, normals_of, on_circle, ring
from shatterproof.present.figures.structure_demands import demands
from shatterproof.present.prose.notation import free_letter
from shatterproof.present.prose.structure_parts import in_words, polygon
from shatterproof.present.prose.words import clipped, spaced

_MOST_POINTS = 64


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
            scene: Scene | None = alternation(family, n, step)
        elif isinstance(step, SortByAngle):
            scene = _corners(family, n, step)
        else:
            scene = _extremes(family, n, step) or demands(family, n, step)
        if scene:
            return unshattered(proof, family, n, scene)
    return None


def _label(panel: Panel, held: Points, missed: Points, complemented: bool) -> None:
    panel.labelled(*((missed, held) if complemented else (held, missed)))


def _extremes(family: Family, n: int, step: Pigeonhole) -> Scene | None:
    """Points of a circle, each the furthest towards one side, and one near the centre."""
    [shares, *others] = step.shares(family)
    normals = normals_of(family, all_of(part.holds for part, _ in shares))
    if others or step.outside > 1 or not 1 < len(normals) < n:
        return None
    angles = sorted(math.atan2(float(b), float(a)) for a, b in normals)
    turn = min(0.45, min(b - a for a, b in pairwise([*angles, angles[0] + math.tau])) / 4)
    chosen = tuple(on_circle(angle + turn) for angle in angles)
    spare = tuple(on_circle(1 + 2.4 * i, 0.5) for i in range(n - 1 - len(chosen)))
    region, q = BoundingRegion(normals, chosen), on_circle(-0.6, 0.2)
    panel = Panel(scene := Scene(SIDE), View((*chosen, *spare, q), fmpq(1, 5), 1), (WIDTH - SIDE) / 2, 0, SIDE, SIDE)
    panel.frame()
    region.draw(panel)
    _label(panel, chosen + spare, (q,), step.complemented)
    ring(panel, [q])
    [(x, y)], name = panel.at([q]), free_letter(family, "qzuw")
    scene.write((x + 12, y), name)
    holds = "misses" if step.complemented else "holds"
    scene.caption = f"A member that {holds} the extreme points {holds} their {region.name} (shaded), and so {name} too."
    if primal := primal_text(family):
        scene.caption += f" A point stands for a member of {clipped(primal, 40)}, with its parameters as coordinates."
    return scene


def _corners(family: Family, n: int, step: SortByAngle) -> Scene:
    scene, sides = Scene(SIDE + 14), max(map(len, step.shares(family)))

    def case(title: str, view: View, x: float) -> Panel:
        panel = Panel(scene, view, x, 14, SIDE, SIDE)
        panel.frame()
        scene.write((x + SIDE / 2, 6), title, 7)
        return panel

    around, within = tuple(on_circle(math.tau * (i / (n - 1) + 1 / 4)) for i in range(n - 1)), on_circle(0.5, 0.15)
    panel = case("Case 1: a point lies in the hull", View((*around, within), fmpq(1, 6), 1), 9)
    panel.shade([hull([panel.view.unit(point) for point in around])])
    _label(panel, around, (within,), step.complemented)
    ring(panel, [within])

    angles, depth, vertices = _convex_position(n, sides)
    corners, cuts = tuple(map(on_circle, angles)), angles[: 2 * sides : 2]
    view = View(corners, fmpq(1, 14 if vertices else 6), 1, vertices)
    panel = case(f"Case 2: a convex {polygon(n)}", view, WIDTH - SIDE - 9)
    BoundingRegion(list(map(on_circle, cuts)), tuple(on_circle(angle, depth) for angle in cuts)).draw(panel)
    scene.draw(Pen(2, GREY, 0.5), [hull(panel.at(corners))])
    if n == 4:
        scene.draw(Pen(4, BLACK, 0.8), [panel.at(corners[1::2])])
        scene.draw(Pen(4, BLACK, 0.8, (3.0, 2.0)), [panel.at(corners[::2])])
    clearance = (1 - depth) * SIDE / 4
    dot, black = replace(panel.dot, radius=max(1.2, min(panel.dot.radius, clearance))), int(not step.complemented)
    scene.mark(dot, panel.at(corners[black::2]))
    scene.mark(replace(dot, fill=WHITE), panel.at(corners[1 - black :: 2]))
    scene.mark(replace(dot, radius=dot.radius * 1.9, fill=None), panel.at(corners[2 * sides :: 2]))
    holds, colour = ("misses", "black") if step.complemented else ("holds", "white")
    scene.caption = spaced(
        "Shading shows what a member misses." * step.complemented,
        f"Case 1: a member that {holds} the others {holds} their hull, with the ringed point. Case 2: a side cuts off"
        f" at most one {colour} corner of the {polygon(n)}, so with {in_words(sides, 'side')} the ringed one is left.",
    )
    return scene


def _convex_position(n: int, sides: int) -> tuple[list[float], float, Points]:
    """Angles on the unit circle; the distance of a side that cuts off one; and where such sides meet."""
    if sides < 3 or n != 2 * sides + 2:
        apex = (on_circle(-math.pi / 2, 1.5),) if (sides, n) == (2, 6) else ()
        return [math.tau * (1 / 4 + (i + 2) / n) for i in range(n)], (1 + math.cos(math.tau / n)) / 2, apex
    step = math.pi / sides
    turns, depth = [*range(1, 2 * sides), -0.28, 0, 0.28], math.cos(0.6 * step)
    vertices = tuple(on_circle(math.pi / 2 + 2 * step * i, depth / math.cos(step)) for i in range(sides))
    return [math.pi / 2 + step * turn for turn in turns], depth, vertices
