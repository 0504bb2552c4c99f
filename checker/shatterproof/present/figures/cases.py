"""A panel for each case of a case analysis, with the labelling that fails and what stands in its way."""

import re
import textwrap
from collections.abc import Sequence
from itertools import combinations

from flint import fmpq

from shatterproof.kernel.api import (
    Branch,
    ByCases,
    Inequalities,
    Poly,
    Proof,
    determinant,
    point_of,
    polynomials_of,
    sign_atoms,
)
from shatterproof.present.evidence.cases import ByExtremePoints, BySignsOfMultipliers, analysis
from shatterproof.present.evidence.members import Member, Points
from shatterproof.present.figures import regions
from shatterproof.present.figures.cases_examples import (
    Example,
    flat,
    of_extremes,
    of_multipliers,
    value,
)
from shatterproof.present.figures.cases_members import closest_member
from shatterproof.present.figures.naming import name_points
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.scene import BLACK, CHARACTER_WIDTH, WIDTH, Dot, Pen, Scene
from shatterproof.present.figures.structure_boxes import BoundingRegion
from shatterproof.present.prose.cases_dependence import arrangement
from shatterproof.present.prose.cases_extremes import comparison, wider
from shatterproof.present.prose.cases_notation import Notation
from shatterproof.present.prose.naming import called
from shatterproof.present.prose.words import plain, spaced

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
                return _scene(cases, titled, called(proof, cases.member.family))
    return None


def _can_draw(cases: _Cases) -> bool:
    member = cases.member
    formulas = [part for branch in member.family.branches for part in (branch.allowed, branch.member)]
    polynomial = not any(symbol.function for term in polynomials_of(*formulas) for symbol in term.symbols)
    if isinstance(cases, ByExtremePoints):
        return polynomial and member.family.dimension <= 2 and len(cases.sides) <= _MOST_POINTS
    drawable = member.family.dimension <= (3 if cases.in_full_space else 2)
    return polynomial and drawable and 1 < cases.size + len(cases.keyed) <= _MOST_POINTS


def _examples(cases: _Cases) -> list[tuple[str, Example]]:
    """A case for which no points are found, as when it cannot arise, gets no panel."""
    if isinstance(cases, ByExtremePoints):
        found = of_extremes(cases)
        titles = {0: "Case 1: a point is not extreme"}
        titles |= {
            sign: f"Case {number}: {wider(cases, sign) or comparison(cases, sign)}"
            for number, sign in ((2, -1), (3, 1))
        }
    elif cases.axes:
        found, numbered = of_multipliers(cases), len(cases.counts) > 1
        titles = {k: f"Case {i}: " * numbered + arrangement(cases, k) for i, k in enumerate(cases.counts, 1)}
    elif cases.is_equation:
        found, last = of_multipliers(cases), Notation(cases.member).point(cases.size - 1)
        titles = {
            cases.size - 1: "Case 1: " * (cases.rest != 0) + f"the curve through the others meets {last}",
            cases.size: "Case 2: no curve meets them all",
        }
    else:
        found = of_multipliers(cases)
        titles = {k: f"multipliers {', '.join(map(str, found[k].multipliers))}" for k in sorted(found, reverse=True)}
    return [(plain(title), found[case]) for case, title in titles.items() if case in found][:4]


def _scene(cases: _Cases, titled: Sequence[tuple[str, Example]], name: str) -> Scene:
    family, count = cases.member.family, len(titled)
    width = min((WIDTH - _GAP * (count - 1)) / count, WIDTH if family.dimension == 1 else _WIDEST)
    height = 44.0 if family.dimension == 1 else width
    titles = [_wrapped(title, width) for title, _ in titled]
    below = _LEADING * max(map(len, titles)) + 3
    scene, shaded = Scene(below + height), False
    for index, (_, example) in enumerate(titled):
        flattened = family.dimension > 2 or (isinstance(cases, BySignsOfMultipliers) and cases.is_equation)
        near, extent = (None, ()) if flattened else closest_member(cases.member, example)
        points = tuple(point_of(flat(row)) for row in example.rows)
        view = View(points, fmpq(1, 7 if extent else 3 if near else 4), fmpq(1), extent + _origin(cases))
        left = (WIDTH - count * (width + _GAP) + _GAP) / 2 + index * (width + _GAP)
        panel = Panel(scene, view, left, below, width, height)
        panel.frame()
        _draw(panel, cases, example, near)
        shaded |= near is not None and bool(example.outside)
        for row, text in enumerate(titles[index], 1):
            scene.write((left + width / 2, below - _LEADING * row + 1), text, _TYPE)
    scene.caption = spaced(
        f"No {len(titled[0][1].rows)} points are shattered by {name}:",
        "no member holds the black points without the white ones.",
        _key(cases),
        "A shaded member holds the black points, and with them a white one." if shaded else "",
    )
    return scene


def _origin(cases: _Cases) -> Points:
    """It is shown where the dependence is among the points themselves, as vectors."""
    point = cases.member.family.point
    linear = isinstance(cases, BySignsOfMultipliers) and cases.features == [x.term for x in point]
    return (point_of([0] * len(point)),) if linear else ()


def _wrapped(title: str, width: float) -> list[str]:
    """A sum, or a list of corners, stays on one line if it can."""
    columns = int(width / (_TYPE * CHARACTER_WIDTH))
    tied = re.sub(r" [-+] |(?<=\d) (?=\w\d)", lambda space: space[0].replace(" ", "\0"), title)
    rows = textwrap.wrap(tied, columns, break_long_words=False)
    return [part for row in rows for part in textwrap.wrap(row.replace("\0", " "), columns)]


def _key(cases: _Cases) -> str:
    if isinstance(cases, ByExtremePoints):
        return "Dotted lines pass through the extreme points."
    extremes = "Dotted lines pass through the extreme points." if cases.keyed else ""
    if cases.is_equation:
        return extremes
    if not cases.axes:
        vectors = "The cross is the origin." if _origin(cases) else ""
        return spaced("White points are those with negative multipliers in the dependence.", vectors, extremes)
    return spaced(
        extremes, "A small diamond marks where two hulls cross." if cases.in_full_space and cases.size > 3 else ""
    )


def _draw(panel: Panel, cases: _Cases, example: Example, near: Member | None) -> None:
    member, family, points = cases.member, cases.member.family, panel.view.points
    outside = tuple(points[i] for i in example.outside)
    _extreme_lines(panel, member, cases.sides if isinstance(cases, ByExtremePoints) else cases.keyed)
    if isinstance(cases, BySignsOfMultipliers) and not panel.view.on_line:
        if cases.axes:
            _hulls(panel, cases, example)
        elif cases.is_equation:
            _curve(panel, cases, example)
    for origin in panel.at(_origin(cases)):
        panel.scene.mark(Dot("cross", 3.0), [origin])
        panel.scene.draw(_DASHED, ([origin, place] for place in panel.at(points[: len(example.multipliers)])))
    if near:
        held = tuple(p for p in points if family.at(near.branch.member, p, near.parameters) is True)
        panel.member(family, [near], held, centred=False)
    panel.labelled(tuple(point for point in points if point not in outside), outside)
    name_points(panel, list(map(Notation(member).point, range(len(points)))))


def _hulls(panel: Panel, cases: BySignsOfMultipliers, example: Example) -> None:
    """Where they meet in one coordinate only, a dashed line joins a single point to the other hull."""
    places, count = panel.at(panel.view.points[: cases.size]), example.outside[0]
    parts = list(zip(places, map(abs, example.multipliers), strict=True))
    means = []
    for pen, part in (_SOLID, parts[:count]), (_DASHED, parts[count:]):
        panel.scene.draw(pen, combinations([place for place, _ in part], 2))
        x, y = (sum(place[axis] * m for place, m in part) / sum(m for _, m in part) for axis in (0, 1))
        means.append((x, y))
    if not cases.in_full_space:
        panel.scene.draw(_DASHED, [means])
    elif 1 < count < cases.size - 1:
        panel.scene.mark(Dot("diamond", 2.2), means[:1])


def _curve(panel: Panel, cases: BySignsOfMultipliers, example: Example) -> None:
    """The solution of the family's equation through all the points of the dependence but the last."""
    family, terms = cases.member.family, [*cases.features, cases.rest][: cases.size - (cases.rest == 0)]
    rows = [[value(term, family, row) for term in terms] for row in example.rows[: len(terms) - 1]]
    branch = Branch(0, True, sign_atoms(determinant((tuple(terms), *map(tuple, rows))))[0], ())
    above = tuple(point for point in panel.view.points if family.at(branch.member, point) is True)
    loops = panel.view.outline(family, [Member(branch, ())], above, 200, centred=False)
    panel.scene.draw(_SOLID, map(panel.placed, regions.borders(loops)))


def _extreme_lines(panel: Panel, member: Inequalities, sides: Sequence[Poly]) -> None:
    """The border of the region in which no key that is linear falls below its least value at the points."""
    if member.family.dimension == 2:
        x, y = member.family.point
        keys = (key.terms for key in map(member.key, sides) if all(len(monomial) == 1 for monomial in key.terms))
        region = BoundingRegion([(-key.get((x,), 0), -key.get((y,), 0)) for key in keys], panel.view.points)
        panel.scene.draw(_DOTTED, map(panel.placed, regions.borders([region.outline(panel.view)])))
