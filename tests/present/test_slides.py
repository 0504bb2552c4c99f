import re

import numpy as np
import pytest

import shatterproof as sp
from shatterproof.language.errors import InputError
from shatterproof.present.draw import draw
from shatterproof.present.figures import layout
from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.drawing import Drawing
from shatterproof.present.figures.scene import BLACK, SHADE, Frame, Pen, Scene

DISKS = "vc(disks) = 3"


def places(scene, fill=...):
    return [place for dot, at in scene.dots.items() if fill in (..., dot.fill) for place in at]


def colours(svg):
    return {code for code in re.findall(r"#([0-9a-f]{6})\b", svg.decode()) if code != code[:2] * 3}


def test_grey_is_the_default_and_colour_an_option(settled):
    verified = settled(DISKS).verified
    assert not colours(draw(verified, ".svg")) and b"definecolor" not in draw(verified, ".tex")
    assert {"0072b2", "d55e00"} <= colours(draw(verified, ".svg", Drawing(colour=True)))


def test_coloured_tikz_compiles(settled, compiles):
    pictures = [draw(settled(DISKS).verified, ".tex", Drawing(True, panel=panel)).decode() for panel in (None, 9)]
    assert "Overfull \\hbox" not in compiles([f"\\noindent{picture}" for picture in pictures], "\\usepackage{tikz}")


def test_an_equality_shows_both_bounds(settled):
    verified = settled(DISKS).verified
    both, lower, upper = (figure(verified, bound) for bound in (None, "lower", "upper"))
    assert len(lower.frames) == 8 and len(both.frames) == 8 + len(upper.frames) > 8
    assert "Below:" in both.caption and both.height > lower.height + upper.height
    assert figure(settled("vc(disks) <= 3").verified).caption == upper.caption


def test_a_side_step_keeps_the_figure_of_the_claim(settled):
    assert "Below:" not in figure(settled("2^vc(disks) < 9").verified).caption


def test_the_panels_alone_share_out_the_figure(settled):
    scene = figure(settled(DISKS).verified)
    parts = [layout.alone(scene, index) for index in range(len(scene.frames))]
    assert [len(places(part, BLACK)) for part in parts[:8]] == [0, 1, 1, 1, 2, 2, 2, 3]
    assert sum(len(places(part)) for part in parts) == len(places(scene))
    assert sum(len(part.labels) for part in parts) == len(scene.labels)
    assert all(0 <= x <= part.width and 0 <= y <= part.height for part in parts for x, y in places(part))


def test_a_text_stays_whole_with_its_panel():
    scene = Scene(240, frames=[Frame(0, 140, 100, 240), Frame(0, 0, 100, 100)])
    for row, text in enumerate(["one", "two", "three"]):
        scene.write((50, 132 - 10 * row), text)
    assert [len(layout.alone(scene, index).labels) for index in (0, 1)] == [3, 0]


@pytest.mark.parametrize(
    "claim",
    [
        "shatters(disks, [(0, 0), (4, 0), (2, 3)])",
        "shatters(rectangles, [(0, 1), (1, 0), (0, -1), (-1, 0)])",
        "shatters(squares, [(-2, 0), (0, 2), (2, 0)])",
    ],
)
def test_members_fit_and_keep_off_the_points(settled, claim):
    scene = figure(settled(claim).verified, "lower")
    loops = scene.lines[Pen(1, SHADE)]
    assert all(any(not f.widened(-0.2).distance(Frame.around([p])) for f in scene.frames) for o in loops for p in o)
    edges = np.concatenate([np.linspace(loop[:-1], loop[1:], 60).reshape(-1, 2) for loop in loops])
    for dot, at in scene.dots.items():
        assert np.linalg.norm(np.array(at)[:, None] - edges, axis=2).min() > dot.radius + dot.line_width / 2 + 0.4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"panel": 9}, "this figure has 8 panels"),
        ({"panel": 0}, "counted from 1"),
        ({"panel": True}, "whole number"),
        ({"bound": "upper"}, "no upper bound"),
        ({"bound": "both"}, '"lower" or "upper"'),
    ],
)
def test_a_choice_that_cannot_be_met(settled, options, message):
    with pytest.raises(InputError, match=message):
        draw(settled("vc(disks) >= 3").verified, ".svg", Drawing(**options))


def test_the_command_line_and_python_agree(shatterproof, tmp_path):
    result = sp.check(DISKS, proofs=tmp_path / "proofs")
    result.draw(tmp_path / "a.tex", colour=True, bound="upper", panel=2, caption=False)
    options = "--colour", "--bound", "upper", "--panel", "2", "--no-caption"
    shatterproof("draw", str(result.path), "-o", str(tmp_path / "b.tex"), *options)
    picture = (tmp_path / "a.tex").read_text()
    assert picture == (tmp_path / "b.tex").read_text() and "definecolor" in picture and "Panel" not in picture
    assert len(result.explain(full=True)) >= len(result.explain())
