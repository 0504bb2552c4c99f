"""A panel for each case of a case analysis, with the labelling that fails and what stands in its way."""

import math
import textwrap
from collections.abc import Sequence
from itertools import combinations

from flint import fmpq

from shatterproof.kernel.api import ByCases, Inequalities, Poly, Proof, point_of, show, terms_of
from shatterproof.present.evidence.cases import ByExtremePoints, BySignsOfMultipliers, analysis
from shatterproof.present.figures import regions
from shatterproof.present.figures.cases_examples import (
    Example,
    closest_member,
    flat,
    of_extremes,
    of_multipliers,
    value,
)
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.scene import BLACK, CHARACTER_WIDTH, WIDTH, XY, Dot, Pen, Scene
from shatterproof.present.prose.cases import arrangement, comparison
from shatterproof.present.prose.cases_notation import Notation
from shatterproof.present.prose.words import counted, plain, spaced

_MOST_POINTS = 7
_GAP, _LEADING, _TYPE, _WIDEST = 8.0, 9.0, 7.0, 150.0
_SOLID, _DASHED, _DOTTED = (Pen(4, BLACK, 0.8, dashes) for dashes in ((), (3.0, 2.0), (0.8, 1.6)))
_Cases = BySignsOfMultipliers | ByExtremePoints


def figure(proof: Proof) -> Scene | None:
    """For the last case analysis in the proof, if its points can be drawn."""
    for accepted in reversed(list(proof.steps.values())):
        if isinstance(accepted.step, ByCases):
            cases = analysis(accepted, accepted.step)
            if _can_draw(cases) and (titled := _examples(cases)):
                return _scene(cases, titled)
    return None


def _can_draw(cases: _Cases) -> bool:
    member = cases.member
    polynomial = not any(symbol.function for side in member.sides for symbol in side.symbols)
    if isinstance(cases, ByExtremePoints):
        return polynomial and member.family.dimension <= 2 and len(cases.sides) <= _MOST_POINTS
    drawable = member.family.dimension <= (3 if cases.in_full_space else 2)
    return polynomial and drawable and 1 < cases.size + len(cases.keyed) <= _MOST_POINTS


def _examples(cases: _Cases) -> list[tuple[str, Example]]:
    """A case for which no points are found, as when it cannot arise, gets no panel."""
    if isinstance(cases, ByExtremePoints):
        found = of_extremes(cases)
        titles = {0: "Case 1: a point is not extreme"}
        titles |= {sign: f"Case {number}: {comparison(cases, sign)}" for number, sign in ((2, -1), (3, 1))}
    elif cases.axes:
        found, numbered = of_multipliers(cases), len(cases.counts) > 1
        titles = {k: f"Case {i}: " * numbered + arrangement(cases, k) for i, k in enumerate(cases.counts, 1)}
    else:
        found = of_multipliers(cases)
        titles = {k: counted(cases.size - k, "negative multiplier") for k in range(cases.size, -1, -1)}
    return [(plain(title), found[case][0]) for case, title in titles.items() if case in found][:4]


def _scene(cases: _Cases, titled: Sequence[tuple[str, Example]]) -> Scene:
    family, count = cases.member.family, len(titled)
    width = min((WIDTH - _GAP * (count - 1)) / count, WIDTH if family.dimension == 1 else _WIDEST)
    height = 44.0 if family.dimension == 1 else width
    titles = [_wrapped(title, width) for title, _ in titled]
    below = _LEADING * max(map(len, titles)) + 3
    scene, shaded = Scene(below + height), False
    for index, (_, example) in enumerate(titled):
        view = View(tuple(point_of(flat(row)) for row in example.rows), fmpq(3, 10), fmpq(1))
        left = (WIDTH - count * (width + _GAP) + _GAP) / 2 + index * (width + _GAP)
        panel = Panel(scene, view, left, below, width, height)
        panel.frame()
        shaded |= _draw(panel, cases, example)
        for row, text in enumerate(titles[index], 1):
            scene.write((left + width / 2, below - _LEADING * row + 1), text, _TYPE)
    scene.caption = spaced(
        f"No {len(titled[0][1].rows)} points are shattered by {show(family)}:",
        "no member holds the black points without the white ones.",
        _key(cases),
        "A shaded member holds the black points, and with them a white one." if shaded else "",
    )
    return scene


def _wrapped(title: str, width: float) -> list[str]:
    """A comparison is broken after its relation."""
    columns = int(width / (_TYPE * CHARACTER_WIDTH))
    rows = textwrap.wrap(title.replace(" - ", "\0-\0").replace(" + ", "\0+\0"), columns, break_long_words=False)
    return [part for row in rows for part in textwrap.wrap(row.replace("\0", " "), columns)]


def _key(cases: _Cases) -> str:
    if isinstance(cases, ByExtremePoints):
        return "Dotted lines pass through the extreme points."
    extremes = "Dotted lines pass through the extreme points." if cases.keyed else ""
    if not cases.axes:
        return spaced("White points are those with negative multipliers in the dependence.", extremes)
    return spaced(extremes, "The ring marks where the two hulls meet." if cases.in_full_space else "")


def _draw(panel: Panel, cases: _Cases, example: Example) -> bool:
    """Whether a member is shaded."""
    member, family, view = cases.member, cases.member.family, panel.view
    points = view.points
    outside = tuple(points[i] for i in example.outside)
    inside = tuple(point for point in points if point not in outside)
    _extreme_lines(panel, member, cases.sides if isinstance(cases, ByExtremePoints) else cases.keyed, example)
    if isinstance(cases, BySignsOfMultipliers) and cases.axes:
        _hulls(panel, cases, example)
    near = None
    if family.dimension <= 2 and inside and outside:
        near = closest_member(member, example, tuple(view.corner), view.sizes)
    if near:
        held = tuple(p for p in points if family.at(near.branch.member, p, near.parameters) is True)
        panel.member(family, [near], held, centred=False)
    panel.labelled(inside, outside)
    _names(panel, Notation(member))
    return near is not None


def _hulls(panel: Panel, cases: BySignsOfMultipliers, example: Example) -> None:
    """Where they meet in one coordinate only, a dashed line joins the single point to the segment."""
    places = panel.at(panel.view.points[: cases.size])
    inside, outside = places[: example.outside[0]], places[example.outside[0] :]
    if panel.view.on_line:
        return
    for pen, part in (_SOLID, inside), (_DASHED, outside):
        panel.scene.draw(pen, combinations(part, 2))
    if cases.in_full_space and example.meeting:
        panel.scene.mark(Dot("circle", 5.5, None), panel.at([point_of(flat(example.meeting))]))
    elif len(cases.axes) == 1:
        [alone], (p, q) = sorted((inside, outside), key=len)
        axis = cases.member.family.point.index(cases.axes[0])
        share = (alone[axis] - p[axis]) / (q[axis] - p[axis])
        panel.scene.draw(_DASHED, [[alone, (p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1]))]])


def _extreme_lines(panel: Panel, member: Inequalities, sides: Sequence[Poly], example: Example) -> None:
    """The border of the region in which no key that is linear falls below its least value at the points."""
    family, view = member.family, panel.view
    if family.dimension != 2:
        return
    lines = [(1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (-1.0, 0.0, 1.0), (0.0, -1.0, 1.0)]
    for key in map(member.key, sides):
        if all(len(monomial) == 1 for monomial in key.terms):
            a, b = (terms_of(key).get((x,), 0) * size for x, size in zip(family.point, view.sizes, strict=True))
            c = value(key, family, tuple(view.corner)) - min(value(key, family, row) for row in example.rows)
            lines.append((float(a), float(b), float(c)))
    corners = []
    for (a, b, c), (d, e, f) in combinations(lines, 2):
        if determinant := a * e - b * d:
            u, v = (b * f - c * e) / determinant, (c * d - a * f) / determinant
            corners += [(round(u, 12), round(v, 12))] * all(p * u + q * v + r > -1e-9 for p, q, r in lines)
    panel.scene.draw(_DOTTED, map(panel.placed, regions.borders([regions.hull(corners)])))


def _names(panel: Panel, write: Notation) -> None:
    """Each goes where it is furthest from the lines and from the other points."""
    places = panel.at(panel.view.points)
    strokes = [line for pen, lines in panel.scene.lines.items() if pen.width for line in lines]
    edges = [(p, q) for line in strokes for p, q in zip(line, line[1:], strict=False)]
    for index, (x, y) in enumerate(places):
        others = [(p, p) for p in places if p != (x, y)]
        spots = [(x + 11 * math.cos(k * math.tau / 16), y + 10 * math.sin(k * math.tau / 16)) for k in range(16)]
        spot = max(spots, key=lambda spot: min((_distance(spot, *edge) for edge in edges + others), default=0))
        panel.scene.write((x, y + 10) if panel.view.on_line else spot, write.point(index), _TYPE)


def _distance(place: XY, start: XY, end: XY) -> float:
    """From a segment."""
    along, away = complex(*end) - complex(*start), complex(*place) - complex(*start)
    return abs(away - along * min(1, max(0, (away / along).real))) if along else abs(away)
