"""`hulls_meet` on given points."""

import random

import shatterproof as sp


def test_it_agrees_with_intervals_on_the_line_and_boxes_in_the_plane():
    rng = random.Random(0)
    for _ in range(40):
        first, second = ([[rng.randint(0, 4) for _ in range(rng.randint(1, 2))] for _ in range(2)] for _ in range(2))
        overlaps = [max(a) >= min(b) and max(b) >= min(a) for a, b in zip(first, second, strict=True)]
        assert sp.evaluate("hulls_meet(A, C)", A=first[0], C=second[0]).value is overlaps[0]
        boxes = [[(x, y) for x in xs for y in ys] for xs, ys in (first, second)]
        assert sp.evaluate("hulls_meet(A, C)", A=boxes[0], C=boxes[1]).value is all(overlaps)


def test_more_points_than_a_program_over_their_weights_could_take():
    sp.assert_refuted("hulls_meet(grid(33, 2), [(32.001, 3), (40, 9)])")
    sp.assert_proved("hulls_meet(grid(33, 2), [(32, 3), (40, 9)])")
