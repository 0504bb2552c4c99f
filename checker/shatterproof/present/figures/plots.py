"""A sweep as a plot, whose curves differ in their marks and dashes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from matplotlib.ticker import MaxNLocator

from shatterproof.present.figures.fields import to_float
from shatterproof.present.figures.palette import BLUE, GREEN, ORANGE, PURPLE, SKY, VERMILION
from shatterproof.present.figures.scene import BLACK, DARK, GREY, PALE, WHITE, WIDTH, Dot, Pen, Scene
from shatterproof.present.figures.sweeps import Curve, Sweep
from shatterproof.present.prose.values import assignment, brief
from shatterproof.present.prose.words import clipped, plain

_STYLES = [
    (Pen(5, BLACK, 1.0), Dot("circle", 1.7)),
    (Pen(4, GREY, 2.0, (4.0, 2.5)), Dot("square", 3.0, None, DARK)),
    (Pen(4, DARK, 0.9, (1.0, 1.8)), Dot("triangle", 2.4, WHITE)),
    (Pen(4, DARK, 0.9, (6.0, 2.0, 1.0, 2.0)), Dot("cross", 2.2)),
    (Pen(3, GREY, 1.0), Dot("diamond", 2.8, GREY)),
    (Pen(4, BLACK, 0.6, (8.0, 3.0)), Dot("circle", 2.6, WHITE)),
]
_HUES = (BLUE, ORANGE, GREEN, VERMILION, SKY, PURPLE)
_LEFT, _HEIGHT, _ROW = 44.0, 180.0, 13.0
_MOST_MARKED = 30
"""A curve over separate values gets a mark at each, if there are no more than this."""


class _Axis:
    """Logarithmic if the values are positive and span this ratio or more."""

    def __init__(self, values: Sequence[float], start: float, length: float, ratio: float) -> None:
        self._start, self._length = start, length
        self.logarithmic = min(values) > 0 and max(values) >= ratio * min(values)
        low, high = self._scaled(min(values)), self._scaled(max(values))
        room = (high - low) * 0.04 if high - low > abs(high) * 1e-12 else abs(high) * 0.5 or 1
        self._low, self._high = low - room, high + room
        whole = self.logarithmic or all(value.is_integer() for value in values)
        marks = MaxNLocator(7, integer=whole, steps=[1, 2, 5, 10]).tick_values(self._low, self._high)
        self.ticks = [(self._placed(mark), self._text(mark)) for mark in marks if self._low <= mark <= self._high]

    def __call__(self, value: float) -> float:
        return self._placed(self._scaled(value))

    def _scaled(self, value: float) -> float:
        return math.log10(value) if self.logarithmic else value

    def _placed(self, scaled: float) -> float:
        return self._start + self._length * (scaled - self._low) / (self._high - self._low)

    def _text(self, mark: float) -> str:
        if self.logarithmic:
            return f"{10**mark:g}" if abs(mark) <= 3 else f"1e{mark:.0f}"
        return f"{round(mark, 15) + 0:.6g}".replace("e+0", "e").replace("e-0", "e-").replace("e+", "e")


def _runs(curve: Curve) -> list[Curve]:
    """The stretches that can be drawn."""
    return [list(run) for finite, run in groupby(curve, lambda place: all(abs(c) < 1e300 for c in place)) if finite]


def plot(sweep: Sweep) -> Scene | None:
    curves = [(title, runs) for title, curve in sweep.curves.items() if (runs := _runs(curve))][: len(_STYLES)]
    if not curves:
        return None
    xs, ys = zip(*(place for _, runs in curves for run in runs for place in run), strict=True)
    bottom, marked = _ROW * len(curves) + 28, not sweep.continuous and len(set(xs)) <= _MOST_MARKED
    x, y = _Axis(xs, _LEFT, WIDTH - _LEFT - 14, 1000), _Axis(ys, bottom, _HEIGHT, 100)
    scene, right, top = Scene(bottom + _HEIGHT + 2), WIDTH - 14, bottom + _HEIGHT
    scene.draw(Pen(2, BLACK, 0.6), [[(_LEFT, top), (_LEFT, bottom), (right, bottom)]])
    for place, text in x.ticks:
        scene.draw(Pen(2, BLACK, 0.6), [[(place, bottom), (place, bottom - 3)]])
        scene.write((place, bottom - 9), text, 8)
    for place, text in y.ticks:
        scene.draw(Pen(0, PALE - 0.04, 0.5), [[(_LEFT, place), (right, place)]])
        scene.write((_LEFT - 4, place), text, 8, "right")
    scene.write(((_LEFT + right) / 2, bottom - 20), clipped(sweep.variable, 40), 9)
    for index, ((title, runs), (pen, dot)) in enumerate(zip(curves, _STYLES, strict=False)):
        pen, dot = replace(pen, hue=_HUES[index]), replace(dot, hue=_HUES[index])
        row, lines = _ROW * (len(curves) - index - 0.5), [[(x(a), y(b)) for a, b in run] for run in runs]
        scene.draw(
            replace(pen, width=min(pen.width, 1.0)) if marked else pen, [*lines, [(_LEFT, row), (_LEFT + 26, row)]]
        )
        if marked:
            scene.mark(dot, [*(place for line in lines for place in line), (_LEFT + 13, row)])
        scene.write((_LEFT + 32, row), clipped(title, 56), 8.5, "left")
    scene.caption = f"Values against {sweep.variable}" + (
        f", at {plain(assignment(sweep.fixed))}" if sweep.fixed else ""
    )
    scene.caption += ", on a logarithmic scale." if y.logarithmic else "."
    if sweep.focus is not None and min(xs) <= (focus := to_float(sweep.focus)) <= max(xs):
        scene.draw(Pen(1, DARK, 0.6, (2.0, 2.0)), [[(x(focus), bottom), (x(focus), top)]])
        scene.caption += f" The upright line marks {sweep.variable} = {brief(sweep.focus)}, where {sweep.event}."
    return scene
