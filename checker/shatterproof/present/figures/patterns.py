"""Labellings of sorted points that no member gives: along the line, or among the level curves of a key in the plane."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

from flint import fmpq

from shatterproof.kernel.api import (
    Branch,
    Family,
    FewTraces,
    Proof,
    Rational,
    SortByKey,
    Term,
    all_of,
    at_most,
    normal,
    terms_of,
    variables_of,
)
from shatterproof.present.evidence.lookup import terms_in, upper_bounds
from shatterproof.present.evidence.members import Member, by_size
from shatterproof.present.figures.cases_examples import Row, value
from shatterproof.present.figures.naming import name_points
from shatterproof.present.figures.panels import KEY, Panel, View
from shatterproof.present.figures.regions import band
from shatterproof.present.figures.scene import DARK, WIDTH, Pen, Scene
from shatterproof.present.figures.structure_boxes import SIDE, ring
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.notation import free_letter
from shatterproof.present.prose.structure_parts import Wording, pattern_of
from shatterproof.present.prose.words import clipped, spaced

_MOST_NAMED, _MOST_PATTERNS, _MOST_IN_THE_PLANE = 15, 4, 5
_ROW, _BELOW = 26.0, 14.0
_CHANGE = Pen(3, DARK, 0.6, (2.0, 1.5))
_Stretch = tuple[int | None, int | None]
"""From one of the points to another, with None for no end."""


def unshattered(proof: Proof, family: Family, n: int, scene: Scene) -> Scene:
    """The scene, with the bound that it shows at the head of its caption."""
    scene.caption = spaced(f"No {n} points are shattered by {clipped(called(proof, family), 60)}.", KEY, scene.caption)
    return scene


def figure(proof: Proof) -> Scene | None:
    """For the last step which shows that a few labellings of sorted points cannot all occur."""
    for step, family, n in upper_bounds(proof, FewTraces):
        if 0 < len(step.labellings) <= _MOST_PATTERNS:
            key = None if step.key is None else terms_in(family.point, [step.key])[0]
            drawable = family.branches and 1 < n <= _MOST_NAMED and (family.dimension <= 2 or key is not None)
            if drawable and step.bound == 2**n - 1:
                rows = [[bool(mask >> i & 1) for i in range(n)] for mask in sorted(step.labellings, key=by_size)]
                return unshattered(proof, family, n, _changes(family, key, rows))
    return None


def _changes(family: Family, key: Term | None, rows: Sequence[Sequence[bool]]) -> Scene:
    """A row for each labelling. On the line, the places where it changes are marked."""
    scene, along = Scene(_BELOW + _ROW * len(rows)), family.dimension == 1 and not _order(family, key)
    for index, labels in enumerate(rows, 1):
        panel = _on_the_line(scene, scene.height - _ROW * index, labels)
        pairs = zip(pairwise(panel.at(panel.view.points)), pairwise(labels), strict=True)
        cuts = [((x + u) / 2, y) for ((x, y), (u, _)), (this, following) in pairs if this != following]
        scene.draw(_CHANGE, ([(x, y - 8), (x, y + 8)] for x, y in cuts if along))
    _name(panel, family)
    several = f"These labellings cannot {'both' if len(rows) == 2 else 'all'} occur on the same points."
    told = several if len(rows) > 1 else "No member gives this labelling."
    marks = "Dashes mark where a member would have to change sides." if scene.lines[_CHANGE] else ""
    scene.caption = spaced(_order(family, key), told, marks)
    return scene


def _order(family: Family, key: Term | None) -> str:
    if key is None:
        return "" if family.dimension == 1 else "They are drawn in order along a direction that tells them apart."
    if not variables_of(key):
        return "They may come in any order."
    if family.dimension == 1 and key == family.point[0].term:
        return ""
    return f"They are drawn in the order of {Wording(family, family.branches[0]).term(key)}."


def _on_the_line(scene: Scene, y: float, labels: Sequence[bool]) -> Panel:
    panel = Panel(scene, View(tuple(range(len(labels))), fmpq(1, len(labels)), 1), 0, y, WIDTH, _ROW)
    _label(panel, labels)
    return panel


def _label(panel: Panel, labels: Sequence[bool]) -> None:
    pairs = list(zip(panel.view.points, labels, strict=True))
    panel.frame()
    panel.labelled(tuple(p for p, label in pairs if label), tuple(p for p, label in pairs if not label))


def _name(panel: Panel, family: Family) -> None:
    names = [f"{free_letter(family, 'pqzu')}{i + 1}" for i in range(len(panel.view.points))]
    if not panel.view.on_line:
        name_points(panel, names, 13)
        return
    for name, (x, y) in zip(names, panel.at(panel.view.points), strict=True):
        if len(names) <= _MOST_NAMED or name in (names[0], names[-1]):
            panel.scene.write((x, y - 20), name)


def alternation(family: Family, n: int, step: SortByKey) -> Scene:
    """Each part takes a run in turn, and the last is left with too much."""
    key, labels = step.key_term(family), [label != step.complemented for label in step.labels(n)]
    if not (obstacle := _obstacle(family, step, labels)):
        return _changes(family, key, [labels])
    stretches, caught, told = obstacle
    if rows := _in_the_plane(family, key, n):
        panel = _between_levels(family, key, rows, stretches)
        _label(panel, labels)
        name = Wording(family, family.branches[0]).term(key)
        order = f"They are numbered in the order of {name}, and the shading follows its level curves."
    else:
        panel, order = _on_the_line(Scene(_BELOW + _ROW), _BELOW, labels), _order(family, key)
        for first, last in stretches:
            start = 0 if first is None else panel.view.unit(first - fmpq(1, 4))[0]
            panel.shade([band(start, 1 if last is None else panel.view.unit(last + fmpq(1, 4))[0])])
    ring(panel, [panel.view.points[caught]])
    _name(panel, family)
    panel.scene.caption = spaced(order, told)
    return panel.scene


def _obstacle(family: Family, step: SortByKey, labels: Sequence[bool]) -> tuple[list[_Stretch], int, str] | None:
    """What the parts must hold, the outside point that lies in it, and the reason in words."""
    [shares, *others], n = step.shares(family), len(labels)
    inside, parts = [i for i, label in enumerate(labels) if label], len(shares)
    patterns = {pattern_of(step, n, capacity) for _, capacity in shares}
    if not others and patterns == {(True, False, True)} and len(inside) > parts and (step.complemented or parts == 1):
        first, two = inside[parts - 1], "Some part of a member must hold two black points, and so it"
        who = "A member that holds both black points" if n == 3 else two
        stretches: list[_Stretch] = [*((i, i) for i in inside[: parts - 1]), (first, first + 2)]
        return stretches, first + 1, f"{who} holds the stretch between them, with the ringed point."
    if not others and parts == 1 and n == 2:
        way = "after" if labels[0] else "before"
        told = f"A member that holds the black point holds all {way} it, with the ringed point."
        return [(0, None) if labels[0] else (None, 1)], int(labels[0]), told
    return None


def _in_the_plane(family: Family, key: Term, n: int) -> list[Row]:
    """Points of a grid at which a polynomial key rises, far from each other; or none."""
    polynomial = all(symbol in family.point for monomial in terms_of(key) for symbol in monomial)
    if family.dimension != 2 or family.domain is not True or n > _MOST_IN_THE_PLANE or not polynomial:
        return []
    nodes = [
        (normal(fmpq(x, 4)), normal(fmpq(y, 4))) for x, y in product(range(-12, 13), repeat=2) if x**2 + y**2 < 145
    ]
    nodes.sort(key=lambda node: value(key, family, node))
    rows: list[Row] = []
    for i in range(n):
        middle = len(nodes) * (2 * i + 1) // (2 * n)
        near = nodes[middle - 6 : middle + 7]
        taken = [[float(x) for x in row] for row in rows]
        rows.append(max(near, key=lambda node: min((math.dist(map(float, node), p) for p in taken), default=0)))
    return rows if all(value(key, family, p) < value(key, family, q) for p, q in pairwise(rows)) else []


def _between_levels(family: Family, key: Term, rows: Sequence[Row], stretches: Sequence[_Stretch]) -> Panel:
    view = View(tuple(rows), fmpq(1, 7), 1, ((-3, -3), (3, 3)))
    panel = Panel(Scene(SIDE), view, (WIDTH - SIDE) / 2, 0, SIDE, SIDE)
    levels = [value(key, family, row) for row in rows]
    margin: Rational = min(b - a for a, b in pairwise(levels)) * fmpq(1, 4)
    for first, last in stretches:
        above = True if first is None else at_most(levels[first] - margin, key)
        between = all_of((above, True if last is None else at_most(key, levels[last] + margin)))
        held = tuple(rows[first : None if last is None else last + 1])
        panel.member(family, [Member(Branch(0, True, between, ()), ())], held, centred=False)
    return panel
