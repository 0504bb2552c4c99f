"""A scene as a TikZ picture, which needs `\\usepackage{tikz}` and no library."""

import re
from collections.abc import Iterator

from shatterproof.present.figures.scene import XY, Dot, Pen, Polyline, Scene, area
from shatterproof.present.prose.latex import escaped

_ANCHORS = {"left": "west", "center": "center", "right": "east"}
_CORNERS = {
    "square": [(-1.0, -1.0), (1, -1), (1, 1), (-1, 1)],
    "triangle": [(-1.0, -1.0), (1, -1), (0, 1)],
    "diamond": [(-1.0, 0.0), (0, -1), (1, 0), (0, 1)],
}


def tikz(scene: Scene) -> str:
    lines = [r"% Needs \usepackage{tikz}", r"\begin{tikzpicture}[x=1pt, y=1pt, line join=round, inner sep=0pt]"]
    colours = {pen.colour for pen in scene.lines} | {dot.colour for dot in scene.dots}
    lines += [rf"\definecolor{{{_ink(0, c)}}}{{HTML}}{{{c[1:].upper()}}}" for c in sorted(colours) if c]
    for pen, polylines in scene.layers():
        lines += _drawn(pen, polylines)
    for dot, places in scene.dots.items():
        fill = "" if dot.fill is None or dot.form == "cross" else f", fill={_grey(dot.fill)}"
        options = f"{_ink(dot.rim, dot.colour)}, line width={dot.line_width:.2f}pt{fill}"
        lines += [rf"\draw[{options}] {_dot(dot, place)};" for place in places]
    for label in scene.all_labels(captioned=True)[0]:
        font = rf"\sffamily\fontsize{{{label.size:.1f}}}{{{label.size:.1f}}}\selectfont"
        options = f"anchor={_ANCHORS[label.align]}, rotate={label.angle:.1f}, font={font}"
        lines.append(rf"\node[{options}] at {_at(label.at)} {{\strut {_text(label.text)}}};")
    return "\n".join([*lines, r"\end{tikzpicture}", ""])


def _text(text: str) -> str:
    powers = {"²": "${}^2$", "³": "${}^3$"}
    return "".join(powers.get(part) or escaped(part) for part in re.split("([²³])", text))


def _drawn(pen: Pen, polylines: list[Polyline]) -> Iterator[str]:
    ink = _ink(pen.shade, pen.colour)
    if pen.width:
        pattern = " ".join(f"{('on', 'off')[i % 2]} {length:.2f}pt" for i, length in enumerate(pen.dashes))
        options = f"{ink}, line width={pen.width:.2f}pt" + (pattern and f", dash pattern={pattern}")
        yield from (rf"\draw[{options}] {_path(polyline)};" for polyline in polylines)
        return
    # A hole must share a path with its outline, and TeX is slow on long paths.
    groups: list[list[Polyline]] = []
    for polyline in polylines:
        if groups and area(polyline) < 0:
            groups[-1].append(polyline)
        else:
            groups.append([polyline])
    yield from (rf"\fill[{ink}] {' '.join(map(_path, group))};" for group in groups)


def _dot(dot: Dot, place: XY) -> str:
    def around(*corners: XY) -> str:
        return _path([(place[0] + x * dot.radius, place[1] + y * dot.radius) for x, y in corners])

    if dot.form == "circle":
        return f"{_at(place)} circle[radius={dot.radius:.2f}]"
    if dot.form == "cross":
        return f"{around((-1, -1), (1, 1))} {around((-1, 1), (1, -1))}"
    return f"{around(*_CORNERS[dot.form])}--cycle"


def _path(polyline: Polyline) -> str:
    return "--".join(_at(place) + ("\n  " if i % 7 == 6 else "") for i, place in enumerate(polyline))


def _at(place: XY) -> str:
    return f"({place[0]:.2f},{place[1]:.2f})"


def _ink(shade: float, colour: str) -> str:
    return f"ink{colour[1:]}" if colour else _grey(shade)


def _grey(shade: float) -> str:
    return f"black!{round(100 * (1 - shade))}"
