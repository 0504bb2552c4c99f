"""A sweep as a plot, whose curves differ in their marks and dashes."""

import math
from collections.abc import Sequence

from matplotlib.ticker import MaxNLocator

from shatterproof.present.figures.fields import to_float
from shatterproof.present.figures.scene import BLACK, DARK, GREY, PALE, WHITE, WIDTH, Dot, Pen, Scene
from shatterproof.present.figures.sweeps import Sweep
from shatterproof.present.prose.words import assignment, brief, clipped, plain

_STYLES = [
    (Pen(5, BLACK, 1.0), Dot("circle", 1.7)),
    (Pen(4, GREY, 2.0, (4.0, 2.5)), Dot("square", 3.0, None, DARK)),
    (Pen(4, DARK, 0.9, (1.0, 1.8)), Dot("triangle", 2.4, WHITE)),
    (Pen(4, DARK, 0.9, (6.0, 2.0, 1.0, 2.0)), Dot("cross", 2.2)),
    (Pen(3, GREY, 1.0), Dot("diamond", 2.8, GREY)),
    (Pen(4, BLACK, 0.6, (8.0, 3.0)), Dot("circle", 2.6, WHITE)),
]
_LEFT, _HEIGHT, _ROW = 44.0, 180.0, 13.0


class _Axis:
    """Logarithmic if the values are positive and span this ratio or more."""

    def __init__(self, values: Sequence[float], start: float, length: float, ratio: float) -> None:
        self._start, self._length = start, length
        self.logarithmic = min(values) > 0 and max(values) / min(values) >= ratio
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


def plot(sweep: Sweep, decides: str) -> Scene | None:
    """`decides` says what happens at the focus."""
    finite = {title: [p for p in curve if max(map(abs, p)) < 1e300] for title, curve in sweep.curves.items()}
    curves = [(title, curve) for title, curve in finite.items() if curve][: len(_STYLES)]
    if not curves:
        return None
    bottom, (xs, ys) = _ROW * len(curves) + 28, zip(*(place for _, curve in curves for place in curve), strict=True)
    x, y = _Axis(xs, _LEFT, WIDTH - _LEFT - 14, 1000), _Axis(ys, bottom, _HEIGHT, 100)
    scene, right, top = Scene(bottom + _HEIGHT + 2), WIDTH - 14, bottom + _HEIGHT
    scene.trace(Pen(2, BLACK, 0.6), [[(_LEFT, top), (_LEFT, bottom), (right, bottom)]])
    for place, text in x.ticks:
        scene.trace(Pen(2, BLACK, 0.6), [[(place, bottom), (place, bottom - 3)]])
        scene.write((place, bottom - 9), text, 8)
    for place, text in y.ticks:
        scene.trace(Pen(0, PALE - 0.04, 0.5), [[(_LEFT, place), (right, place)]])
        scene.write((_LEFT - 4, place), text, 8, "right")
    scene.write(((_LEFT + right) / 2, bottom - 20), clipped(sweep.variable, 40), 9)
    for index, ((title, curve), (pen, dot)) in enumerate(zip(curves, _STYLES, strict=False)):
        row, places = _ROW * (len(curves) - index - 0.5), [(x(a), y(b)) for a, b in curve]
        scene.trace(
            Pen(pen.layer, pen.shade, min(pen.width, 1.0), pen.dashes) if sweep.discrete else pen,
            [places, [(_LEFT, row), (_LEFT + 26, row)]],
        )
        scene.mark(dot, [*places, (_LEFT + 13, row)] if sweep.discrete else [])
        scene.write((_LEFT + 32, row), clipped(title, 56), 8.5, "left")
    scene.caption = f"Values against {sweep.variable}" + f", at {plain(assignment(sweep.fixed))}" * bool(sweep.fixed)
    scene.caption += ", on a logarithmic scale." if y.logarithmic else "."
    if sweep.focus is not None and min(xs) <= (focus := to_float(sweep.focus)) <= max(xs):
        scene.trace(Pen(1, DARK, 0.6, (2.0, 2.0)), [[(x(focus), bottom), (x(focus), top)]])
        scene.caption += f" The upright line marks {sweep.variable} = {brief(sweep.focus)}, where {decides}."
    return scene
