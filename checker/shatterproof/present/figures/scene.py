"""The description of a figure: lines, dots and labels in shades of grey, measured in points, with y upwards."""

import math
import re
import textwrap
import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from shatterproof.present.prose.words import line

XY = tuple[float, float]
Polyline = Sequence[XY]
Align = typing.Literal["left", "center", "right"]

WIDTH = 336.0
"""With its margins a figure fits the text of a LaTeX article."""
MARGIN = 4.0
BLACK, DARK, GREY, SHADE, PALE, WHITE = 0.0, 0.3, 0.6, 0.84, 0.94, 1.0
CHARACTER_WIDTH = 0.55
"""Of an average character, as a share of the size of the type."""
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CAPTION_SIZE, _LEADING = 7.5, 10.0


@dataclass(frozen=True, order=True)
class Pen:
    """Lower layers are drawn first. Filled outlines run anticlockwise, and their holes clockwise."""

    layer: int
    shade: float
    width: float = 0.0
    """Of the line; 0 fills the outline instead."""
    dashes: tuple[float, ...] = ()
    hue: str = ""
    """The colour to take in a coloured figure, if not the palette's choice."""
    colour: str = ""
    """As `#rrggbb`, in place of the shade."""


@dataclass(frozen=True)
class Dot:
    form: typing.Literal["circle", "square", "triangle", "diamond", "cross"]
    radius: float
    fill: float | None = BLACK
    rim: float = BLACK
    hue: str = ""
    colour: str = ""
    """These two are as for a pen, and concern the rim."""

    @property
    def line_width(self) -> float:
        return min(1.0, self.radius / 3)


@dataclass(frozen=True)
class Label:
    at: XY
    text: str
    size: float
    align: Align
    angle: float


class Frame(typing.NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @staticmethod
    def around(places: Iterable[XY]) -> "Frame":
        xs, ys = zip(*places, strict=True)
        return Frame(min(xs), min(ys), max(xs), max(ys))

    @property
    def middle(self) -> "Frame":
        return Frame.around([((self.left + self.right) / 2, (self.bottom + self.top) / 2)])

    def widened(self, by: float) -> "Frame":
        return Frame(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def distance(self, other: "Frame") -> float:
        across = max(self.left - other.right, other.left - self.right, 0)
        return math.hypot(across, max(self.bottom - other.top, other.bottom - self.top, 0))


@dataclass
class Scene:
    height: float
    caption: str = ""
    lines: dict[Pen, list[Polyline]] = field(default_factory=dict)
    dots: dict[Dot, list[XY]] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)
    frames: list[Frame] = field(default_factory=list)
    """Where its panels are."""
    width: float = WIDTH
    own_captions: dict[Frame, str] = field(default_factory=dict)
    """For those panels that have another caption when they are alone."""

    def draw(self, pen: Pen, polylines: Iterable[Polyline]) -> None:
        self.lines.setdefault(pen, []).extend(polyline for polyline in polylines if len(polyline) > 1)

    def mark(self, dot: Dot, places: Iterable[XY]) -> None:
        self.dots.setdefault(dot, []).extend(places)

    def write(self, at: XY, text: str, size: float = 7.5, align: Align = "center", angle: float = 0.0) -> None:
        self.labels.append(Label(at, line(text), size, align, angle))

    def layers(self) -> list[tuple[Pen, list[Polyline]]]:
        return [(pen, self.lines[pen]) for pen in sorted(self.lines) if self.lines[pen]]

    def typographic(self, text: str) -> str:
        """With ≤, p₁ and x². Only panels of points get this: elsewhere, labels come from users' data."""
        if not self.frames:
            return text
        text = re.sub(r"(?<=\b[a-z])[0-9]+\b", lambda digits: digits[0].translate(_SUBSCRIPTS), text)
        text = re.sub(r"\^([23])(?![\w^]|\.\d)", lambda power: "²³"[int(power[1]) - 2], text)
        return text.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠")

    def all_labels(self, captioned: bool) -> tuple[list[Label], float]:
        """The labels, with the caption set below the picture if `captioned`; and the height of the lowest."""
        labels = [replace(label, text=self.typographic(label.text)) for label in self.labels]
        if not (captioned and self.caption):
            return labels, 0
        tied = re.sub(r"\([^()]{,30}\)| = ", lambda unbroken: unbroken[0].replace(" ", "\0"), line(self.caption))
        columns = int(self.width / (_CAPTION_SIZE * CHARACTER_WIDTH))
        rows = [row.replace("\0", " ") for row in textwrap.wrap(tied, columns)]
        below = [
            Label((0, -_LEADING * (i + 1.2)), self.typographic(row), _CAPTION_SIZE, "left", 0)
            for i, row in enumerate(rows)
        ]
        return labels + below, -_LEADING * (len(rows) + 0.7)


def box(x: float, y: float, width: float, height: float) -> Polyline:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]


def area(loop: Polyline) -> float:
    """Of a closed loop; negative if it runs clockwise."""
    return sum(p[0] * q[1] - p[1] * q[0] for p, q in pairwise(loop)) / 2
