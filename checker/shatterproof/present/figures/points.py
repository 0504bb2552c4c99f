"""Figures of one set of points: a labelling, two hulls, a net, a clustering."""

import math
from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq

from shatterproof.kernel.api import Family, Rational, Set, Value, bounds, coordinates, is_rational, point_of, root
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.members import Points
from shatterproof.present.evidence.weights import common_point
from shatterproof.present.figures.fields import near, to_float
from shatterproof.present.figures.panels import KEY, Panel, View
from shatterproof.present.figures.regions import band
from shatterproof.present.figures.scene import DARK, GREY, SHADE, WIDTH, Dot, Pen, Polyline, Scene
from shatterproof.present.figures.structure_boxes import BoundingRegion, normals_of, ring
from shatterproof.present.prose.sentences import sentence
from shatterproof.present.prose.values import brief
from shatterproof.present.prose.words import capital, counted, formula, plain, spaced

_MOST_NAMED = 12
_MOST_DOTS = 3000


def _whole_panel(points: Points, caption: str, also: Points = ()) -> Panel:
    """The points are named if they are few, and if there is nothing else that must `also` be in view."""
    named = len(points) <= _MOST_NAMED and not also
    view = View(points, fmpq(1, 4 if named else 12), also=also)
    height, below = (26.0, 12.0) if view.on_line else (WIDTH * float(view.aspect), 0.0)
    caption = spaced(capital(plain(caption)), view.remark)
    panel = Panel(Scene(height + below, caption), view, 0, below, WIDTH, height)
    panel.frame()
    if named:
        panel.name(points)
    return panel


def _thinned(panel: Panel, points: Points) -> Points:
    step = len(panel.view.points) // _MOST_DOTS + 1
    if step > 1 and "is drawn" not in panel.scene.caption:
        panel.scene.caption += f" One point in {step} is drawn."
    return points[::step]


def configuration(points: Points, caption: str) -> Scene:
    panel = _whole_panel(points, caption)
    panel.labelled(_thinned(panel, points), ())
    return panel.scene


def _with_others(points: Points, parts: tuple[Points, Points], caption: str) -> Panel:
    """The points that are in neither part are small and grey."""
    panel, chosen = _whole_panel(points, caption), {*parts[0], *parts[1]}
    rest = tuple(point for point in points if point not in chosen)
    panel.scene.mark(Dot("circle", panel.dot.radius / 2, GREY, GREY), panel.at(_thinned(panel, rest)))
    return panel


def _among(points: Points, parts: tuple[Points, Points], crossing: Value | None, caption: str) -> Scene:
    panel = _with_others(points, parts, caption)
    panel.labelled_with_hulls(parts, crossing)
    return panel.scene


def _boxed(finding: found.Impossible, caption: str) -> Scene | None:
    """Where sides have fixed directions, and the least such shape around the inside points holds an outside one."""
    family, inside, outside = finding.space, finding.inside, finding.outside
    exact = all(is_rational(x) for point in inside + outside for x in coordinates(point))
    if not (isinstance(family, Family) and len(family.branches) == 1 and inside and exact):
        return None
    region = BoundingRegion(normals_of(family, family.branches[0].member), inside)
    caught = next(filter(region.holds, outside), None) if region.normals else None
    if caught is None:
        return None
    reason = f"A member that holds the black points holds their {region.name} (shaded), and so the ringed point too."
    panel = _with_others(finding.points, (inside, outside), spaced(caption, reason))
    region.draw(panel)
    panel.labelled(inside, outside)
    ring(panel, [caught])
    return panel.scene


def impossible(finding: found.Impossible) -> Scene:
    inside, outside = finding.inside, finding.outside
    key = "Black is inside, white outside, and grey either." if len(finding.points) > len({*inside, *outside}) else KEY
    if scene := _boxed(finding, spaced(sentence(finding), key)):
        return scene
    crossing = common_point(finding)
    caption = spaced(
        sentence(finding),
        key,
        "Lines show the hulls of the two parts." if max(len(inside), len(outside)) > 1 else "",
        "" if crossing is None else f"They meet in the ring, at {formula(brief(crossing))}.",
    )
    return _among(finding.points, (inside, outside), crossing, caption)


def hulls(finding: found.Meeting | found.Apart) -> Scene:
    crossing = finding.point if isinstance(finding, found.Meeting) else None
    caption = spaced(sentence(finding), "" if crossing is None else "The ring marks that point.")
    return _among(tuple(dict.fromkeys(sum(finding.parts, ()))), finding.parts, crossing, caption)


def realized(finding: found.Realized, caption: str = "") -> Panel:
    """Under its own caption, which gives its parameters, the member is drawn just as the proof has it."""
    points = tuple(dict.fromkeys(finding.inside + finding.outside))
    panel = _whole_panel(points, caption or sentence(finding))
    panel.member(finding.space, finding.members, finding.inside, centred=bool(caption))
    panel.labelled(_thinned(panel, finding.inside), _thinned(panel, finding.outside))
    return panel


def marked(finding: found.Marked) -> Scene:
    chosen, member = set(finding.marked), finding.member
    caption = (
        f"squares mark {formula(finding.name, 40)}: {len(chosen):,} of the {counted(len(finding.points), 'point')}."
    )
    if member:
        held = len(chosen & set(member.inside))
        caption += f" The shaded member of {formula(member.name, 60)} holds {counted(len(member.inside), 'point')}"
        panel = realized(member, f"{caption} (black), and {held or 'none'} of those marked.")
    else:
        panel = _whole_panel(finding.points, caption)
        panel.labelled((), _thinned(panel, finding.points))
    panel.scene.mark(Dot("square", panel.dot.radius * 1.7 + 0.6, None), panel.at(dict.fromkeys(finding.marked)))
    return panel.scene


def selected(finding: found.Selected, points: Points) -> Scene:
    """`points` stand for those of the ground set. Black is the subset if it is a colouring, and else the member."""
    at = dict(zip(finding.system.labels.items, points, strict=True))
    name, member = finding.member or ("", Set(()))
    chosen, held = (tuple(at[label] for label in part.items) for part in (finding.chosen, member))
    black, boxed = (chosen, held) if finding.two_colours else (held, chosen)
    panel = _whole_panel(tuple(dict.fromkeys(points)), _selection(finding, name))
    panel.labelled(black, tuple(point for point in points if point not in black))
    panel.scene.mark(Dot("square", panel.dot.radius * 1.7 + 0.6, None), panel.at(boxed))
    return panel.scene


def _selection(finding: found.Selected, member: str) -> str:
    count, subset = counted(finding.chosen.count, "point"), formula(finding.name)
    of = f"the set {formula(member)} of {formula(finding.system_name, 60)}"
    if finding.two_colours:
        return spaced(f"the colouring: {subset} has the {count} in black.", member and f"Squares mark {of}.")
    return spaced(f"squares mark the {count} of {subset}.", member and f"Black points are those of {of}.")


def clustered(finding: found.Clustered) -> Scene:
    balls = [
        ([*map(near, coordinates(centre))], near(bounds(root(finding.squared, 2))[1])) for centre in finding.centres
    ]
    extent = tuple(point_of([x + side * radius for x in centre]) for centre, radius in balls for side in (1, -1))
    points, left = tuple(dict.fromkeys(finding.points)), set(finding.outliers)
    caption = spaced(sentence(finding), "Crosses mark the outliers." if left else "")
    panel = _whole_panel(points, caption, extent)
    for centre, radius in balls:
        loop = panel.placed(_ball(panel.view, centre, radius))
        panel.scene.draw(Pen(1, SHADE), [loop])
        panel.scene.draw(Pen(3, DARK, 0.8), [loop])
    dot = replace(panel.dot, radius=min(panel.dot.radius, _spacing(panel) / 3))
    panel.scene.mark(dot, panel.at(_thinned(panel, tuple(point for point in points if point not in left))))
    panel.scene.mark(Dot("cross", dot.radius * 1.3), panel.at(dict.fromkeys(finding.outliers)))
    return panel.scene


def _ball(view: View, centre: Sequence[Rational], radius: Rational) -> Polyline:
    if view.on_line:
        (left, _), (right, _) = view.drawn(centre[0] - radius), view.drawn(centre[0] + radius)
        return band(left, right)
    (u, v), (across, up) = view.unit(point_of(centre)), (to_float(radius / size) for size in view.sizes)
    return [(u + across * math.cos(i * math.tau / 90), v + up * math.sin(i * math.tau / 90)) for i in range(91)]


def radius_bound(finding: found.RadiusBound) -> Scene:
    points, caption = tuple(dict.fromkeys(finding.everything)), sentence(finding) + " Those points are black."
    panel = _whole_panel(points, caption)
    panel.labelled(tuple(dict.fromkeys(finding.points)), _thinned(panel, points))
    return panel.scene


def _spacing(panel: Panel) -> float:
    """A usual distance from a point to its nearest neighbour, but no less than keeps a dot visible."""
    places = panel.at(panel.view.points[:200])
    gaps = sorted(min((math.dist(p, q) for q in places if q != p), default=WIDTH) for p in places)
    return max(gaps[len(gaps) // 2], 4.5)
