"""The words and the figures of the arguments by sorting and by the pigeonhole principle."""

import pytest

from settling import settle
from shatterproof.present.explain import explain
from shatterproof.present.figures import structure
from shatterproof.present.figures.choice import figure

NEAR = "family near = { t : abs(t - c) < r } for c, r\n"


@pytest.mark.parametrize(
    ("claim", "words", "obstacle", "panels"),
    [
        ("vc(rays) <= 1", "A member that holds p1 has a <= p1 < p2, so it holds p2.", "all after it", 1),
        ("vc(intervals) <= 2", "has a <= p1 < p2 < p3 <= b, so it holds p2. No member gives {p1, p3}.", "stretch", 1),
        (NEAR + "vc(near) <= 2", "has c - r < p1 < p2 < p3 < c + r, so it holds p2.", "stretch", 1),
        ("vc(unions(intervals, 2)) <= 4", "at most one of the three inside ones. Two parts are too few.", "stretch", 1),
        ("vc(rectangles) <= 4", "left <= x(q) <= right and bottom <= y(q) <= top, so it holds q.", "bounding box", 1),
        ("vc(complements(rectangles)) <= 4", "so it misses q. No member gives q alone.", "misses their bounding", 1),
        ("vc(triangles) <= 7", "at most one of the four outside ones. Three sides are too few.", "octagon", 2),
    ],
)
def test_the_argument_is_told_and_drawn(claim, words, obstacle, panels):
    verified = settle(claim).verified
    assert words in " ".join(explain(verified).split())
    scene = structure.figure(verified.proof)
    assert obstacle in scene.caption
    assert len(scene.frames) == panels


def test_an_argument_in_more_dimensions_is_told_but_not_drawn():
    verified = settle("vc(stumps(10)) <= 6").verified
    assert "binom(7, 4) = 35" in " ".join(explain(verified).split())
    assert structure.figure(verified.proof) is None


def test_the_obstacle_for_a_rectangle_is_the_bounding_box():
    assert "bounding box" in figure(settle("not realizes(rectangles, [(0, 0), (4, 3)], [(3, 1)])").verified).caption


def test_a_point_outside_the_bounding_box_is_not_said_to_lie_in_it():
    claim = "not realizes(squares, [(0, 0), (4, 0)], [(2, 1), (2, -1)])"
    assert "bounding box" not in figure(settle(claim).verified).caption
