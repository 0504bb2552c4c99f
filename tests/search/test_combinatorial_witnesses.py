"""Witnesses from incidences on a lattice, from divisors, and from the branches of a family."""

import numpy as np
import pytest

from forging import genuine
from lower_bench import finished, prover_for
from shatterproof.kernel.api import point_of
from shatterproof.search.lower_bounds.annealing import Annealing
from shatterproof.search.lower_bounds.chirotopes import chain_traces
from shatterproof.search.lower_bounds.hyperplanes import chain_of
from shatterproof.search.prover import limited
from shatterproof.search.realizability.enumeration import enumerate_traces
from shatterproof.search.realizability.oracle import RealizabilityOracle

FAMILIES = """
family lines = { (x, y) : a*x + b*y = c } for a, b, c where a != 0 or b != 0
family graphs = { (x, y) : y = m*x + q } for m, q
family circles = { (x, y) : (x - a)^2 + (y - b)^2 = r^2 } for a, b, r where r > 0
family multiples = { n in 1..inf : n mod k = 0 } for k in 1..inf
family divisors = { n in 1..inf : k mod n = 0 } for k in 1..inf
family cells = { x[3] : exists c in S: forall i in 1..3: (x[i] > t[i] iff i in c) } for t[3],
    S in subsets(subsets(1..3))
"""


def counted(term, rows):
    _, family = prover_for(term, FAMILIES)
    return set(np.flatnonzero(chain_traces(chain_of(family, family.branches[0]), np.array([rows], float))[0]).tolist())


@pytest.mark.parametrize(
    "term", ["disks", "complements(disks)", "intersections(disks, halfplanes)", "symdiffs(halfplanes, halfplanes)"]
)
def test_the_chirotope_gives_the_traces_of_the_exact_enumeration(term):
    rows = [(0, 0), (9, 1), (2, 8), (3, 2), (4, 4)]
    prover, family = prover_for(term)
    exact = finished(prover, enumerate_traces(RealizabilityOracle(prover, family, list(map(point_of, rows)))))
    assert not exact.undecided
    assert counted(term, rows) == set(exact.masks)


def test_an_equation_cuts_out_the_flats_that_it_can_reach():
    rows, singles = [(0, 0), (1, 0), (2, 0), (0, 1)], {0, 1, 2, 4, 8}
    assert counted("lines", rows) == singles | {0b0111, 0b1001, 0b1010, 0b1100}
    assert counted("graphs", rows) == singles | {0b0111, 0b1010, 0b1100}
    assert counted("circles", rows) == set(range(15)) - {0b0111}


@pytest.mark.parametrize("term", ["rings", "unit_disks", "rectangles", "sine", "halfspaces(5)"])
def test_annealing_leaves_other_families_alone(term):
    prover, family = prover_for(term)
    with prover.proof.in_force():
        assert list(Annealing(family, 5).search(pytest.fail)) == []


def test_three_lines_shatter_nine_small_points():
    prover, family = prover_for("unions(lines, 3)", FAMILIES)
    offers = []
    finished(prover, limited(Annealing(family, 9).search(lambda witness: offers.append(witness) or True), 20))
    [(points, members)] = offers
    assert len(members) == 512
    assert max(abs(x) for point in points for x in point) <= 4


@pytest.mark.parametrize(
    "claim",
    [
        "vc(unions(graphs, 3)) >= 9",
        "vc(unions(circles, 2)) >= 7",
        "vc(multiples) >= 9",
        "vc(divisors) >= 5",
        "shatters(cells, grid(2, 3))",
        f"not shatters(stumps(16), {[(i,) * 16 for i in range(3)]})",
    ],
)
def test_claims_are_proved(claim):
    assert genuine(f"{FAMILIES}\n{claim}")["verdict"] == "proved"
