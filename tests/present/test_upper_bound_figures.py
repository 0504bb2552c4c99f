"""The figures of upper bounds: patterns along sorted points, level curves, strips and counted labellings."""

import pytest

from shatterproof.language.errors import InputError
from shatterproof.present.draw import draw
from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.drawing import Drawing
from shatterproof.present.figures.layout import alone
from shatterproof.present.figures.scene import BLACK, SHADE, Pen

RELU = "family f = { x : c + a*max(0, w*x + b) >= 0 } for w, b, a, c\nvc(f) <= 2"
RINGS = "family f = { (x, y) : a^2 <= x^2 + y^2 <= b^2 } for a, b\nvc(f) <= 2"
STRIPS = "family f = { (x, y) : (x - a)^2 <= w^2 and (y - b)^2 <= h^2 } for a, b, w, h\nvc(f) <= 4"


@pytest.mark.parametrize(
    ("claim", "obstacle", "panels"),
    [
        (RELU, "change sides", 1),
        (RINGS, "level curves", 1),
        (STRIPS, "bounding box", 1),
        ("vc(stumps(2)) <= 3", "at most four of these six labellings", 6),
    ],
)
def test_the_obstacle_is_drawn(settled, claim, obstacle, panels):
    scene = figure(settled(claim).verified)
    assert obstacle in scene.caption
    assert len(scene.frames) == panels


def test_the_pattern_that_a_relu_cannot_give_alternates(settled):
    dots = figure(settled(RELU).verified).dots
    labels = sorted((x, dot.fill == BLACK) for dot, places in dots.items() for x, _ in places)
    assert [inside for _, inside in labels] in ([False, True, False], [True, False, True])


def test_two_labellings_are_beyond_stumps(settled):
    assert [label.text for label in figure(settled("vc(stumps(2)) <= 3").verified).labels] == ["none", "none"]


def test_the_upper_bound_of_a_dual_is_never_its_arrangement(settled):
    with pytest.raises(InputError, match="no upper bound"):
        draw(settled("vc(dual(disks)) >= 3").verified, ".svg", Drawing(bound="upper"))


def test_a_part_of_a_union_that_holds_no_point_is_left_out(settled):
    sheet = figure(settled("vc(unions(intervals, 2)) = 4").verified, "lower")
    assert [len(alone(sheet, index).lines[Pen(1, SHADE)]) for index in range(1, 5)] == [1, 1, 1, 1]


def test_a_union_with_a_guarded_part_has_a_sheet(settled):
    claim = "family f = { x : x <= 0 or ln(x) >= a or x = b } for a, b\nshatters(f, [1, 2])"
    assert len(figure(settled(claim).verified).frames) == 4


def test_a_panel_alone_keeps_its_subscripts(settled):
    panel = alone(figure(settled("vc(disks) <= 3").verified), 1)
    assert "p₁" in [label.text for label in panel.all_labels(captioned=False)[0]]


def test_powers_in_a_caption_reach_latex(settled):
    assert "x${}^2$ + y${}^2$" in draw(settled(RINGS).verified, ".tex").decode()
