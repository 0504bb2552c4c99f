"""Among tidy witnesses, one that leaves its members room is preferred."""

from itertools import permutations

import pytest

from lower_bench import prover_for
from shatterproof.search.lower_bounds.lattice import tidy_witness

ROUND = "family open_round = { (u, v) : (u - p)^2 + (v - q)^2 < s } for p, q, s"


@pytest.mark.parametrize("family", ["disks", "open_round"])
def test_disks_shatter_an_acute_triangle(family):
    points = tidy_witness(prover_for(family, ROUND)[1], 3).points
    for corner, p, q in permutations(points):
        assert sum((a - c) * (b - c) for a, b, c in zip(p, q, corner, strict=True)) > 0
