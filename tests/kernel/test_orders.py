"""`orders`: each way in which it rejects, its clauses against real members, and the search against the definition."""

import random
from dataclasses import replace
from itertools import combinations, permutations, product

import numpy as np
import pytest

import shatterproof as sp
from forging import checked, genuine, proof_of, verified
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.orders.cuts import KeyCuts
from shatterproof.kernel.theories.orders.rules import (
    OrderPattern,
    UnavoidablePatterns,
    all_patterns_avoided,
    some_pattern_realised,
)
from shatterproof.kernel.theories.traces.members import cut_out
from shatterproof.present.figures.orders import figure
from shatterproof.present.prose.orders import argued
from shatterproof.present.prose.words import plain
from shatterproof.search.orders.formulas import shapes_of
from shatterproof.search.orders.traces import traces
from shatterproof.search.sat.solver import Solver

CROSSES = "{ (x, y) : a <= x <= b or c <= y <= d } for a, b, c, d"
FAMILIES = [
    CROSSES,
    "{ (x, y) : (a < x < b) iff (y >= c) } for a, b, c",
    "{ (x, y) : (x <= a and y <= b) or (x > a and y > c) } for a, b, c",
    "{ (x, y) : (x <= a and s*y <= c) or (x >= b and y >= d) } for a, b, c, d, s in {-1, 1} where b <= a",
    "{ (x, y) : (if a <= b then a <= x <= b else x >= a or x <= b) and y < c } for a, b, c",
]
WITH_TIES = [
    "{ (x, y) : x = a or y = b } for a, b",
    "{ (x, y) : (x < a and y < c) or (x > b and y >= c) } for a, b, c where b <= a",
    "{ (x, y) : (x <= a iff x >= b) and x + y > c } for a, b, c where a <= b",
    "{ (x, y) : a <= x <= a + 1 and x^2 + y^2 >= b } for a, b",
]


def family_of(text):
    return proof_of(f"family F = {text}\nF").evaluate()[0]


def traces_on(family, points, values):
    found = set()
    for branch in family.branches:
        allowed = [row for row in product(values, repeat=branch.arity) if family.at(branch.allowed, None, row)]
        found.update(cut_out(family, branch, points, allowed))
    return found


def solvable(clauses):
    with Solver(clauses.flush()) as solver:
        return solver.solve()


def certificate():
    return genuine(f"family F = {CROSSES}\nvc(F) < 7")


def found():
    [step] = decode(certificate()).steps
    assert isinstance(step, UnavoidablePatterns)
    return step


@pytest.mark.parametrize(
    ("family", "changes", "reason"),
    [
        (CROSSES, {"about": "growth(F, 0)"}, "out of range"),
        (CROSSES, {"about": "growth(F, 21)"}, "out of range"),
        (CROSSES, {"about": "growth(F, 6)"}, "a place needs a point|too many"),
        (CROSSES, {"about": "vc(F)"}, "should be about `growth`"),
        (CROSSES, {"patterns": ()}, "LRAT"),
        (CROSSES, {"patterns": (OrderPattern((), (), ((),)),)}, "no points"),
        (CROSSES, {"patterns": (OrderPattern((True, False), ((2, 0, 1),), ()),)}, "needs a key"),
        (CROSSES, {"patterns": (OrderPattern((True, False), ((-1, 0, 1),), ()),)}, "needs a key"),
        (CROSSES, {"patterns": (OrderPattern((True, False), ((0, 1, 1),), ()),)}, "two points"),
        (CROSSES, {"patterns": (OrderPattern((True, False), ((0, 0, 2),), ()),)}, "two points"),
        (CROSSES, {"patterns": (OrderPattern((True, False), (), ((3, 3),)),)}, "a place needs"),
        (CROSSES, {"patterns": (OrderPattern((True, False), (), ((-1, 3),)),)}, "a place needs"),
        (CROSSES, {"patterns": (OrderPattern((True, False), (), ((3,),)),)}, "a place needs"),
        (CROSSES.replace(" or ", " or e <= x <= f or ") + ", e, f", {}, "LRAT"),
        (CROSSES.replace("<= x <=", "<= t*x <=") + ", t", {}, "does not separate"),
        (CROSSES.replace("a <= x <= b", "(x > 0 and a <= ln(x) <= b)"), {}, "no value|not known to have a value"),
    ],
)
def test_rejections(family, changes, reason):
    with pytest.raises(Rejected, match=reason):
        checked("F", f"family F = {family}", replace(found(), **changes))


@pytest.mark.parametrize("change", [{"places": ()}, {"before": ()}])
def test_both_proofs_are_checked(change):
    patterns = tuple(replace(pattern, **change) for pattern in found().patterns)
    with pytest.raises(Rejected, match="LRAT"):
        checked("F", f"family F = {CROSSES}", replace(found(), patterns=patterns))


@pytest.mark.parametrize("text", FAMILIES[1:] + WITH_TIES)
def test_no_real_trace_is_refuted_however_ties_are_broken(text):
    family, chance = family_of(text), random.Random(1)
    for _ in range(3):
        points, before = chance.sample(list(product(range(3), repeat=2)), 4), []
        for index, key in enumerate(KeyCuts(family).keys):
            values = [
                sum(c * np.prod([point[family.point.index(x)] for x in monomial]) for monomial, c in key.terms.items())
                for point in points
            ]
            order = sorted(chance.sample(range(4), 4), key=values.__getitem__)
            before += [(index, i, j) for i, j in combinations(order, 2)]
        for mask in traces_on(family, points, range(-1, 3)):
            pattern = OrderPattern(tuple(bool(mask >> i & 1) for i in range(4)), tuple(before), ())
            assert solvable(some_pattern_realised(family, [pattern]))


@pytest.mark.parametrize(("n", "avoided"), [(4, True), (5, False)])
def test_the_cover_agrees_with_erdos_and_szekeres(n, avoided):
    places = tuple(permutations(range(n), 3))
    rising, falling = ((0, 0, 1), (0, 1, 2), (1, 0, 1), (1, 1, 2)), ((0, 0, 1), (0, 1, 2), (1, 2, 1), (1, 1, 0))
    patterns = [OrderPattern((True,) * 3, before, places) for before in (rising, falling)]
    assert solvable(all_patterns_avoided(n, 2, patterns)) == avoided


@pytest.mark.parametrize("text", FAMILIES[:3] + FAMILIES[4:])
def test_traces_on_orders_are_those_of_the_definition(text):
    family, order = family_of(text), (1, 4, 2, 0, 3)
    formulas = [shape.formula for shape in shapes_of(family, KeyCuts(family), generic=True)]
    given = traces(formulas, np.array([[range(5), order]]))[:, 0]
    points = [(2 * i + 1, 2 * rank + 1) for i, rank in enumerate(order)]
    assert set(np.flatnonzero(given)) == traces_on(family, points, range(0, 11, 2))


@pytest.mark.parametrize(
    "claim",
    [
        "vc(unions(rectangles, 2)) = 10",
        "family F = { (u, v) where 0 < u < 1 and v < 0 : abs(u + v - p) < w or c <= u - v <= d } for p, w, c, d"
        " where w > 0 and c < d\nvc(F) = 6",
    ],
)
def test_both_bounds_are_found(claim):
    sp.assert_proved(claim, theorems=False)


def test_the_words_and_the_figure_give_the_number_of_patterns():
    proof = verified(certificate()).proof
    [accepted] = proof.steps.values()
    count = len(accepted.step.patterns)
    words = plain(" ".join(argued(proof, accepted, accepted.step, True)))
    assert f"lists {count} patterns" in words
    assert words.count("no member holds") == count
    assert f"one of {count} such patterns" in figure(proof).caption
