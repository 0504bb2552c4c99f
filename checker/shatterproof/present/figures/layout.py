"""Scenes made from scenes: one above another, or one panel alone."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shatterproof.present.figures.scene import CHARACTER_WIDTH, GREY, WIDTH, XY, Frame, Label, Pen, Scene
from shatterproof.present.prose.words import spaced

_GAP = 20.0
_TALLEST, _NARROWEST = 220.0, 150.0
"""For a panel alone."""
_MOST_GROWTH = 2.0
"""Of lines, dots and type, when a panel is enlarged."""


def stacked(above: Scene, below: Scene) -> Scene:
    """A sentence that both captions have is said once."""
    repeated = {f"{sentence.rstrip('.')}." for sentence in above.caption.split(". ")}
    rest = (f"{sentence.rstrip('.')}." for sentence in below.caption.split(". "))
    second = below.caption
    for sentence in repeated.intersection(rest):
        second = second.replace(f" {sentence}", "")
    scene = Scene(
        above.height + _GAP + below.height, spaced("Above:", _run_on(above.caption), "Below:", _run_on(second))
    )
    for part, lift in (above, below.height + _GAP), (below, 0.0):
        _copy(replace(part, frames=panels(part)), scene, (0, lift))
        scene.own_captions |= {frame: part.caption for frame in scene.frames if frame not in scene.own_captions}
    scene.draw(Pen(0, GREY, 0.6), [[(0, below.height + _GAP / 2), (WIDTH, below.height + _GAP / 2)]])
    return scene


def _run_on(caption: str) -> str:
    """After a colon. A caption may also begin with a name, which keeps its capital."""
    return re.sub(r"^(No|The|Rows)(?= )", lambda word: word[0].lower(), caption)


def _copy(source: Scene, target: Scene, shift: XY, scale: float = 1.0) -> None:
    growth = min(scale, _MOST_GROWTH)

    def moved(place: XY) -> XY:
        return place[0] * scale + shift[0], place[1] * scale + shift[1]

    for pen, polylines in source.lines.items():
        grown = replace(pen, width=pen.width * growth, dashes=tuple(length * growth for length in pen.dashes))
        target.draw(grown, (list(map(moved, polyline)) for polyline in polylines))
    for dot, places in source.dots.items():
        target.mark(replace(dot, radius=dot.radius * max(growth, min(scale, 4 / dot.radius))), map(moved, places))
    target.labels += (replace(label, at=moved(label.at), size=label.size * growth) for label in source.labels)
    target.frames += (Frame(*moved(frame[:2]), *moved(frame[2:])) for frame in source.frames)


def panels(scene: Scene) -> list[Frame]:
    """In reading order. A plot or a matrix is one panel."""
    frames = set(scene.frames) or {Frame(0, 0, scene.width, scene.height)}
    return sorted(frames, key=lambda frame: (-round(frame.top), frame))


def alone(scene: Scene, index: int) -> Scene:
    """One of the `panels`, enlarged, with the lines, dots and labels that are nearest to it."""
    frames = panels(scene)
    if len(frames) == 1:
        return scene
    frame, part = frames[index], Scene(0, frames=[frames[index]])
    around = frame.widened(_GAP)
    rivals = [other for other in frames if other.distance(around) <= _GAP]

    def belongs(places: Sequence[XY]) -> bool:
        extent = Frame.around(places)
        across = extent.right - extent.left > frame.right - frame.left + _GAP
        near = not across and frame.distance(extent) <= _GAP
        return near and not _divides(extent, scene) and min(rivals, key=extent.middle.distance) == frame

    for pen, polylines in scene.lines.items():
        part.draw(pen, filter(belongs, polylines))
    for dot, places in scene.dots.items():
        part.mark(dot, (place for place in places if belongs([place])))
    part.labels = _labels_by_panel(scene.labels, frames)[index]
    drawn = [place for polylines in part.lines.values() for polyline in polylines for place in polyline]
    drawn += (place for places in part.dots.values() for place in places)
    corners = [corner for each in (frame, *map(_extent, part.labels)) for corner in (each[:2], each[2:])]
    left, bottom, right, top = Frame.around(drawn + corners)
    scale = min(WIDTH / (right - left), _TALLEST / (top - bottom))
    width = max((right - left) * scale, _NARROWEST)
    caption = spaced(
        f"Panel {index + 1} of {len(frames)}.", _for_case(scene.own_captions.get(frame, scene.caption), part)
    )
    result = Scene((top - bottom) * scale, caption, width=width)
    _copy(part, result, ((width - (left + right) * scale) / 2, -bottom * scale), scale)
    return result


def _for_case(caption: str, part: Scene) -> str:
    """Without the sentences about other cases, if the panel is labelled as one."""
    case = next((match[0] for label in part.labels if (match := re.match(r"Case \d+", label.text))), None)
    return re.sub(rf" (?!{case}:)Case \d+: .*?\.(?= |$)", "", caption) if case else caption


def _divides(extent: Frame, scene: Scene) -> bool:
    """Whether this is a rule across the scene, between its panels."""
    return extent.right - extent.left >= scene.width and all(frame.distance(extent) for frame in scene.frames)


def _labels_by_panel(labels: Sequence[Label], frames: Sequence[Frame]) -> list[list[Label]]:
    """Single-linkage clustering, so that the last line of a text stays with its first, even if near the next panel."""
    groups: list[list[Label]] = [[] for _ in frames]
    extents = {label: _extent(label) for label in labels}
    nearest = {label: min((extents[label].distance(f), i) for i, f in enumerate(frames)) for label in extents}
    while nearest:
        label = min(nearest, key=nearest.__getitem__)
        _, index = nearest.pop(label)
        groups[index].append(label)
        for other, known in nearest.items():
            if known[0] and other.at[0] == label.at[0]:
                nearest[other] = min(known, (extents[other].distance(extents[label]), index))
    return groups


def _extent(label: Label) -> Frame:
    (x, y), length = label.at, len(label.text) * label.size * CHARACTER_WIDTH
    left = x - length * {"left": 0, "center": 0.5, "right": 1}[label.align]
    return Frame(left, y - label.size * 0.6, left + length, y + label.size * 0.6)
