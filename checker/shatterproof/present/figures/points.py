"""Figures of one set of points: a labelling, two hulls, a net, a clustering."""

import math
from dataclasses import replace

from flint import fmpq

from shatterproof.kernel.cases import Value
from shatterproof.kernel.reals import root
from shatterproof.kernel.systems import System, coordinates, point_of
from shatterproof.kernel.verify import bounds
from shatterproof.present.evidence import findings as found
from shatterproof.present.evidence.members import Points, sides
from shatterproof.present.evidence.obstacles import hulls_crossing
from shatterproof.present.figures.fields import to_float
from shatterproof.present.figures.panels import Panel, View
from shatterproof.present.figures.scene import DARK, GREY, SHADE, WIDTH, Dot, Pen, Scene, box
from shatterproof.present.prose.sentences import labelling, sentence
from shatterproof.present.prose.words import brief, capital, counted, formula, plain

_NAMED = 12
_MOST_DOTS = 3000
_CROSSING = Dot("circle", 6.0, None)


def _whole_panel(points: Points, caption: str, also: Points = ()) -> Panel:
    """The points are named if they are few, and if there is nothing else that must `also` be in view."""
    named = len(points) <= _NAMED and not also
    view = View(points, fmpq(1, 4 if named else 12), also=also)
    height, below = (26.0, 12.0) if view.flat else (WIDTH * float(view.aspect), 0.0)
    caption = capital(plain(caption)) + view.remark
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


def _two_parts(points: Points, parts: tuple[Points, Points], crossing: Value, caption: str) -> Scene:
    panel = _whole_panel(points, caption)
    panel.hulls(*parts)
    rest = tuple(point for point in points if point not in parts[0] + parts[1])
    panel.scene.mark(Dot("circle", panel.dot.radius / 2, GREY, GREY), panel.at(_thinned(panel, rest)))
    if crossing is not None and (not panel.view.respaced or crossing in points):
        panel.scene.mark(_CROSSING, panel.at([crossing]))
    panel.labelled(*parts)
    return panel.scene


def impossible(finding: found.Impossible) -> Scene:
    inside, outside = finding.inside, finding.outside
    crossing = None if isinstance(finding.space, System) else hulls_crossing(inside, outside)
    caption = f"no member of {formula(finding.name, 60)} {labelling(inside, outside)}. Black is inside, white outside."
    caption += f" The hulls of the two parts meet in the ring, at {formula(brief(crossing.point))}." if crossing else ""
    return _two_parts(finding.points, (inside, outside), crossing and crossing.point, caption)


def hulls(finding: found.Meeting | found.Apart) -> Scene:
    crossing = finding.point if isinstance(finding, found.Meeting) else None
    caption = sentence(finding) + " The ring marks that point." * (crossing is not None)
    return _two_parts(tuple(dict.fromkeys(sum(finding.parts, ()))), finding.parts, crossing, caption)


def radon_cases(caption: str) -> Scene:
    """The two ways in which the signs of an affine dependence can part four points of the plane in general position."""
    scene = Scene(WIDTH * 0.36, caption)
    for index, (points, mask) in enumerate(
        [(((0, 0), (9, 1), (4, 6), (4, 2)), 7), (((0, 1), (8, 5), (7, 0), (2, 6)), 3)]
    ):
        panel = Panel(scene, View(points, fmpq(1, 8), fmpq(3, 4)), index * WIDTH * 0.52, 0, WIDTH * 0.48, scene.height)
        parts = sides(points, mask)
        panel.frame()
        panel.hulls(*parts)
        if crossing := hulls_crossing(*parts):
            scene.mark(_CROSSING, panel.at([crossing.point]))
        panel.labelled(*parts)
    return scene


def fitted(finding: found.Fitted, caption: str = "") -> Panel:
    """Under its own caption, which gives its parameters, the member is drawn just as the proof has it."""
    points = tuple(dict.fromkeys(finding.inside + finding.outside))
    panel = _whole_panel(points, caption or sentence(finding))
    panel.member(finding.space, finding.members, finding.inside, ease=bool(caption))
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
        panel = fitted(member, f"{caption} (black), and {held or 'none'} of those marked.")
    else:
        panel = _whole_panel(finding.points, caption)
        panel.labelled((), _thinned(panel, finding.points))
    panel.scene.mark(Dot("square", panel.dot.radius * 1.7 + 0.6, None), panel.at(dict.fromkeys(finding.marked)))
    return panel.scene


def clustered(finding: found.Clustered) -> Scene:
    balls = [(coordinates(centre), bounds(root(finding.squared, 2))[1]) for centre in finding.centres]
    extent = tuple(point_of([x + side * radius for x in centre]) for centre, radius in balls for side in (1, -1))
    points, left = tuple(dict.fromkeys(finding.points)), set(finding.outliers)
    caption = sentence(finding) + " Crosses mark the outliers." * bool(left)
    panel = _whole_panel(points, caption, extent)
    for centre, radius in balls:
        (u, v), (across, up) = panel.view.unit(point_of(centre)), (to_float(radius / s) for s in panel.view.sizes)
        ring = [(u + across * math.cos(i * math.tau / 90), v + up * math.sin(i * math.tau / 90)) for i in range(91)]
        loop = panel.placed(box(u - across, 0.14, 2 * across, 0.72) if panel.view.flat else ring)
        panel.scene.trace(Pen(1, SHADE), [loop])
        panel.scene.trace(Pen(3, DARK, 0.8), [loop])
    dot = replace(panel.dot, radius=min(panel.dot.radius, _spacing(panel) / 3))
    panel.scene.mark(dot, panel.at(_thinned(panel, tuple(point for point in points if point not in left))))
    panel.scene.mark(Dot("cross", dot.radius * 1.3), panel.at(dict.fromkeys(finding.outliers)))
    return panel.scene


def scattered(finding: found.Scattered) -> Scene:
    points, caption = tuple(dict.fromkeys(finding.everything)), sentence(finding) + " Those points are black."
    panel = _whole_panel(points, caption)
    panel.labelled(finding.points, _thinned(panel, points))
    return panel.scene


def _spacing(panel: Panel) -> float:
    """A usual distance from a point to its nearest neighbour, but no less than keeps a dot visible."""
    places = panel.at(panel.view.points[:200])
    gaps = sorted(min((math.dist(p, q) for q in places if q != p), default=WIDTH) for p in places)
    return max(gaps[len(gaps) // 2], 4.5)
