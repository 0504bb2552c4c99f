"""A scene as SVG, PDF or PNG. All that shares a pen is one matplotlib path, which keeps large sheets quick."""

import io
import warnings

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from shatterproof.present.figures.scene import MARGIN, Scene

_MARKERS = {"circle": "o", "square": "s", "triangle": "^", "diamond": "D", "cross": "x"}
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "shatterproof", "pdf.fonttype": 42, "lines.scale_dashes": False}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


def image(scene: Scene, form: str, captioned: bool = True) -> bytes:
    """The same bytes each time, whatever matplotlib settings the user has."""
    output = io.BytesIO()
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        _figure(scene, captioned).savefig(output, format=form, dpi=300, metadata=_UNDATED[form])
    return output.getvalue()


def _figure(scene: Scene, captioned: bool) -> Figure:
    labels, bottom = scene.all_labels(captioned)
    figure = Figure(figsize=((scene.width + 2 * MARGIN) / 72, (scene.height - bottom + 2 * MARGIN) / 72))
    place = Affine2D().translate(MARGIN, MARGIN - bottom).scale(1 / 72) + figure.dpi_scale_trans
    for order, (pen, polylines) in enumerate(scene.layers()):
        path = Path.make_compound_path(*(Path(np.round(polyline, 2)) for polyline in polylines))
        patch = PathPatch(path, transform=place, zorder=order - 1000, joinstyle="round", linewidth=pen.width)
        patch.set(fill=not pen.width, color=pen.colour or str(pen.shade))
        patch.set(linestyle=(0, pen.dashes) if pen.dashes else "-")
        figure.add_artist(patch)
    for dot, places in scene.dots.items():
        marks = Line2D(*np.round(places, 2).reshape(-1, 2).T, transform=place, linestyle="", marker=_MARKERS[dot.form])
        marks.set(markersize=dot.radius * (1.5 if dot.form == "diamond" else 2))
        marks.set(markeredgecolor=dot.colour or str(dot.rim))
        marks.set(markerfacecolor="none" if dot.fill is None else str(dot.fill), markeredgewidth=dot.line_width)
        figure.add_artist(marks)
    for label in labels:
        text = Text(*label.at, label.text, transform=place, fontsize=label.size, parse_math=False)
        text.set(ha=label.align, va="center_baseline", rotation=label.angle, rotation_mode="anchor")
        figure.add_artist(text)
    return figure
