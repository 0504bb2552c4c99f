"""The figure of the argument by normal cones."""

import math

import pytest

from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.normal_cones import _cone, _failure
from shatterproof.present.figures.scene import WHITE


def test_both_cases_are_drawn_and_a_white_corner_is_ringed(settled):
    scene = figure(settled("vc(rotated_rectangles) < 8").verified)
    white = {place for dot, places in scene.dots.items() if dot.fill == WHITE for place in places}
    ringed = {place for dot, places in scene.dots.items() if dot.fill is None for place in places}
    assert len(scene.frames) == 3
    assert ringed
    assert ringed < white


@pytest.mark.parametrize("groups", [[[0, 90, 180, 270]], [[0, 180], [90]]])
def test_a_labelling_that_the_normals_can_give_is_not_shown(groups):
    assert _failure(8, [(0, 2, 4)], [groups]) is None


def test_the_normals_shown_keep_their_angles_and_miss_one_cone():
    outside, normals = _failure(8, [(0, 2, 4), (0, 2, 5)], [[[0, 90, 180, 270]]])
    assert outside == (0, 2, 5)
    assert all(math.isclose(direction - normals[0], 90 * i) for i, direction in enumerate(normals))
    assert len(set(outside) - {_cone(8, direction) for direction in normals}) == 1
