"""Colours for a scene, by the part that each pen or dot plays in it.

They are from Okabe and Ito's palette, which colour-blind readers can tell apart. Colour only repeats what shade, form
and dashes already say. Dots stay black, white or grey inside, as captions call them.
"""

from dataclasses import replace

from shatterproof.present.figures.scene import BLACK, GREY, SHADE, WHITE, Dot, Pen, Scene

BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"
_FILLS = {BLACK: BLUE, GREY: SKY, SHADE: "#bfe2f7"}
_BOUNDARIES = 3
"""The layer of members' boundaries. Frames lie under it, and hulls and other obstacles over it."""


def coloured(scene: Scene) -> Scene:
    lines = {replace(pen, colour=pen.hue or _of_pen(pen)): polylines for pen, polylines in scene.lines.items()}
    dots = {replace(dot, colour=dot.hue or _of_dot(dot)): places for dot, places in scene.dots.items()}
    return replace(scene, lines=lines, dots=dots)


def _of_pen(pen: Pen) -> str:
    if not pen.width:
        return _FILLS.get(pen.shade, "")
    if pen.layer < _BOUNDARIES:
        return ""
    return VERMILION if pen.layer > _BOUNDARIES and pen.dashes else BLUE


def _of_dot(dot: Dot) -> str:
    """Points outside a member, and the marks that single a point out."""
    return VERMILION if dot.fill in (WHITE, None) or dot.form == "cross" else ""
