"""Subdivisions of the parameters: against the list of all traces, and with certificates that must be rejected."""

import random
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import shatterproof as sp
from forging import forged, genuine, rejection, verified
from shatterproof.kernel.core.algebra.numbers import ratio
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.spaces.masks import mask_of
from shatterproof.kernel.core.values.collections import List
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.kernel.theories.nets.cones import orthants
from shatterproof.kernel.theories.nets.pieces import Hyperplanes
from shatterproof.kernel.theories.nets.quantities import LargestGap, MostHeld
from shatterproof.kernel.theories.nets.rules import Subdivide, arrangements
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.search.nets.branch_and_bound import BranchAndBound
from shatterproof.search.prover import finish
from shatterproof.search.settle import new_prover

OWN = {
    "open_disks": "family open_disks = { (x, y) : (x - a)^2 + (y - b)^2 < r } for a, b, r",
    "lines": "family lines = { (x, y) : y = a*x + b } for a, b",
    "wide": "family wide = { x : a <= x <= b } for a, b where b >= a + 1",
}
FAMILIES = ["halfplanes", "disks", "rectangles", "squares", "intervals", "linear(2)", "complements(rectangles)"]
FAMILIES += ["stumps(2)", "halfspaces(3)", *OWN]


def term(text):
    scope = Scope(library())
    for definition in OWN.values():
        scope.define(Source(definition, "<test>"))
    return scope.term(Source(text, "<test>"))


def listed_traces(name, points):
    prover = new_prover(term(f"trace({name}, {points})"))
    with prover.proof.in_force():
        system, _ = finish(prover.settle(prover.proof.conclude))
    return [set(system.subset(mask).items) for mask in system.members]


@pytest.mark.parametrize("name", FAMILIES)
def test_branch_and_bound_agrees_with_the_list_of_traces(name):
    """On a small grid, so with repeats and points on one line or circle; and the sample need not be among them."""
    rng, family = random.Random(name), Proof(term(name), Setting()).evaluate()[0]
    grid = list(product(range(-1, 2), repeat=family.dimension)) if family.dimension > 1 else range(-3, 4)
    ground = rng.sample(grid, 6)
    traces = listed_traces(name, ground)
    for _ in range(6):
        points, sample = rng.choices(ground, k=7), rng.choices(ground, k=rng.randint(1, 3))
        counts = [[sum(p in held for p in listed) for listed in (points, sample)] for held in traces]
        most = max((p for p, n in counts if n == 0), default=0)
        gap = max(abs(p * len(sample) - n * len(points)) for p, n in counts)
        for sort, expected in (MostHeld, most), (LargestGap, gap):
            search = BranchAndBound(sort(family, List(points), List(sample)))
            while search.advance():
                assert search.bound >= expected
            assert search.bound == expected


def test_the_rays_of_a_cut_cone_are_its_extreme_rays():
    rng = random.Random(1)
    for _ in range(40):
        cone, normals = next(orthants(4, False)), [tuple(-(i == j) for j in range(4)) for i in range(4)]
        for _ in range(4):
            normals.append(tuple(rng.randint(-2, 1) for _ in range(4)))
            cone = cone.cut(normals[-1])[1]
        triples = np.array(list(combinations(normals, 3)))
        minors = np.rint([(-1) ** j * np.linalg.det(np.delete(triples, j, 2)) for j in range(4)]).astype(int).T
        inside = [v for v in (*minors, *-minors) if v.any() and (np.array(normals) @ v <= 0).all()]
        assert sorted(cone.rays) == sorted({tuple((v // np.gcd.reduce(v)).tolist()) for v in inside})


@pytest.mark.parametrize("name", ["linear(2)", "halfplanes", "intervals", "lines", "open_disks"])
def test_any_cuts_leave_each_vector_in_a_piece_that_allows_its_trace(name):
    """Small vectors and points, so that most lie on a boundary. The cuts are not those that the search would make."""
    rng, family = random.Random(name), Proof(term(name), Setting()).evaluate()[0]
    points = List(product(range(-1, 2), repeat=2) if family.dimension > 1 else range(-4, 5))
    [arrangement] = arrangements(MostHeld(family, points, List([])))
    atoms, lifted = arrangement.atoms, arrangement.lifting
    vectors = product(*[range(-2, 3)] * (lifted.dimension - lifted.affine), *[(1, 2)] * lifted.affine)
    signs = {tuple(mask_of(np.flatnonzero(atom.rows @ u > 0).tolist()) for atom in atoms) for u in vectors}
    pieces = arrangement.roots()
    for _ in range(150):
        cut = rng.randrange(len(atoms)), *rng.choices(range(9), k=rng.randint(1, 2))
        pieces += arrangement.parts(pieces.pop(rng.randrange(len(pieces))), cut)
    bounds = {tuple(arrangement.atoms_in(piece)) for piece in pieces}
    for masks in signs:
        assert any(all(s & m == s and m & p == m for m, (s, p) in zip(masks, each, strict=True)) for each in bounds)


@pytest.mark.parametrize("size", [3, 2**31, 2**63, 10**40])
def test_signs_are_exact_next_to_a_tie(size):
    rng = random.Random(size)
    xs = [rng.randint(-size, size) for _ in range(20)]
    columns = {"": np.ones(60, dtype=object), "x": np.array([x + d for x in xs for d in (-1, 0, 1)], dtype=object)}
    atom = Hyperplanes({("x",): (1, 0), (): (0, 1)}, columns)
    for ray in ((sign * 7, -sign * 7 * x + d) for x in xs for sign in (1, -1) for d in (-1, 0, 1)):
        assert atom.positive(ray) == sum((x * ray[0] + ray[1] > 0) << i for i, x in enumerate(columns["x"]))


@pytest.mark.parametrize("family", ["rectangles", "squares", "disks"])
def test_the_threshold_is_sharp_on_a_grid_of_fractions(family):
    """The net is the middle row and column of a 7 by 7 grid, which leave four corners of 9 points."""
    points = "let P = list(p in grid(7, 2): (p[1]/3, p[2]/3))\nlet N = set(p in P where p[1] = 1 or p[2] = 1: p)\n"

    claim = f"{points}is_net(N, {family}, P, 10/49) and not is_net(N, {family}, P, 9/49)"
    assert {step["rule"] for step in genuine(claim)["steps"]} == {"subdivide", "members"}
    assert verified(genuine(claim)).value is True


def test_sample_error_of_intervals_is_the_range_of_the_prefix_sums():
    sample = random.Random(2).choices(range(-5, 110), k=15)
    shares = (Fraction(min(max(t, 0), 100), 100) - Fraction(sum(x <= t for x in sample), 15) for t in range(-6, 111))
    error = max(shares := list(shares)) - min(shares)
    certificate = genuine(f"sample_error({sample}, intervals, 1..100) = {error}")
    assert verified(certificate).value is True
    assert "subdivide" in {step["rule"] for step in certificate["steps"]}


@pytest.mark.parametrize(
    "claim",
    [
        "not is_net([20], intervals, 1..40, 0)",
        "family F = { x : x >= a or x <= a } for a\nis_net([20], F, 1..40, 0)",
        "family F = { x : x >= a } for a where a > 1 and a < 0\nsample_error([20], F, 1..40) = -inf",
        "family F = { x : a <= x <= a + 3 } for a where a^2 > 1\nsample_error([20], F, 1..40) = 37/40",
        "family F = { x : (x - a)^2 <= 4 } for a\nis_net([20], F, 1..40, 6/40) and not is_net([20], F, 1..40, 5/40)",
        "family F = { x : x >= a or x < a + 1 } for a\n"
        "forall A in trace(F, (1..40) | [20]) where held(A, [20]) = 0: held(A, 1..40) < 1/0",
        "family F = { x : x >= a or x < a + 1 } for a\nforall e in reals: is_net([20], F, 1..40, e)",
        "not forall e in reals where e >= 1/2: is_net([20], intervals, 1..40, e)",
        "let P = 1..40\nforall P in trace(rays, P | [20]) where held(P, [20]) = 0: held(P, P) < 21",
        "let held(A, X) = size(X) - 1\n"
        "not forall A in trace(rays, (1..40) | [20]) where held(A, [20]) = 0: held(A, 1..40) < 21",
        "is_net([20], intervals, list(i in 1..80: min(i, 40)), 61/80)",
        "not is_net([20], intervals, list(i in 1..80: min(i, 40)), 60/80)",
        "count(n in 19..22: is_net([n], rays, 1..40, 1/2)) = 2",
        "let is_net(N, F, P, e) = forall A in trace(F, P | N) where held(A, N) = 0: held(A, P) <= e * size(P)\n"
        "is_net([20], intervals, 1..40, 1/2) and not standard.is_net([20], intervals, 1..40, 1/2)",
        "forall A in trace(rays, (1..40) | [20]) where held(A, [20]) = 0: held(A, 1..40) < size(A) + 1",
        "not forall A in trace(rays, (1..40) | [40]) where held(A, [20]) = 0: held(A, 1..40) < 20",
    ],
)
def test_the_loops_keep_their_meaning(claim):
    assert sp.check(claim).verdict == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        "is_net([500], intervals, 1..1000, vc(intervals)/3)",
        "forall e in reals where e > 1/2: is_net([500], intervals, 1..1000, e)",
        "not is_net([500], intervals, 1..1000, 0)",
    ],
)
def test_eps_need_not_be_a_positive_constant(claim):
    assert verified(genuine(claim)).value is True


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("sample_error([], intervals, 1..1000) < 1", "division by zero"),
        ("forall A in trace(rays, (1..40) | [20]) where held(A, [20]) = 0: held(A, 1..40) < 1/0", "division by zero"),
        ("is_net([20], intervals, 1..40, {1})", "not a set"),
        ("family F = { x where x > 0 : x >= a } for a\nis_net([0], F, 1..40, 1)", "outside the domain"),
    ],
)
def test_undefined_loops(claim, message):
    with pytest.raises(sp.InputError, match=message):
        sp.check(claim)


NET = "is_net([10, 20, 30], intervals, 1..40, 11/40)"


def edited(**fields):
    certificate = genuine(NET)
    [step] = certificate["steps"]
    step.update({name: change(step[name]) if callable(change) else change for name, change in fields.items()})
    return certificate


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"bound": 9}, "above the bound"),
        ({"bound": -1}, "no score is negative"),
        ({"bound": 11}, "do not settle"),
        ({"sample": "[10, 20]"}, "above the bound"),
        ({"sample": "[10, 20, 30, 40]"}, "do not settle"),
        ({"quantity": "largest_gap"}, "above the bound"),
        ({"cuts": []}, "the cuts end"),
        ({"cuts": lambda cuts: cuts[:-1]}, "the cuts end"),
        ({"cuts": lambda cuts: [*cuts, []]}, "more cuts than pieces"),
        ({"cuts": [[]] * 4}, "above the bound"),
        ({"cuts": [[2, 0]]}, "needs an atom"),
        ({"cuts": [[-1, 0]]}, "needs an atom"),
        ({"cuts": [[0]]}, "needs an atom"),
        ({"cuts": [[0, 40]]}, "no such point"),
        ({"cuts": [[0, 1, -1]]}, "no such point"),
        ({"points": "[sqrt(2)]"}, "rational points"),
        ({"points": "[(1, 2)]"}, "rational points"),
        ({"points": "[]"}, "rational points"),
        ({"family": "3"}, "can be linearised"),
    ],
)
def test_rejections(fields, reason):
    assert reason in rejection(edited(**fields))


def test_a_function_of_the_point_is_not_linearised():
    step = Subdivide("most_held", "F", "1..40", "[1]", 0, ())
    sine = ["family F = { x : sin(w*x) >= 0 } for w"]
    assert "can be linearised" in rejection(forged("vc(F) >= 0", step, definitions=sine))


def test_the_zero_vector_is_a_member_too():
    """Of the closed halfplanes through the origin, only the one with normal (0, 0) holds all these points."""
    family, points = Proof(term("linear(2)"), Setting()).evaluate()[0], [(1, 0), (-1, ratio(1, 2)), (-1, -1)]
    search = BranchAndBound(MostHeld(family, List(points), List([])))
    while search.advance():
        pass
    assert search.bound == 3
