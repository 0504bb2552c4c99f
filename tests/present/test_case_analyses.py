"""The words and the figure of a case analysis."""

import pytest

from shatterproof.kernel.api import ByCases, point_of
from shatterproof.present.evidence.cases import ByExtremePoints, analysis
from shatterproof.present.explain import explain
from shatterproof.present.figures.cases import figure
from shatterproof.present.figures.cases_examples import of_extremes, of_multipliers
from shatterproof.present.prose.cases import argued
from shatterproof.present.prose.words import plain

CORNERS = "family F = { (u, v) : u >= a and v >= b and p*u + q*v <= c } for a, b, c, p, q where p > 0 and q > 0"
RIGHT_TRIANGLES = f"{CORNERS}\nvc(F) < 5"
LINES = "family F = { (x, y) : y = a*x + b } for a, b\nvc(F) < 3"
EQUAL_SIDES = "family F = { (x, y) : a <= x <= b and c <= y <= d } for a, b, c, d where b - a = d - c\nvc(F) < 4"


def step_of(outcome):
    proof = outcome.verified.proof
    [accepted] = [accepted for accepted in proof.steps.values() if isinstance(accepted.step, ByCases)]
    return proof, accepted, accepted.step


def words(outcome, full=False):
    return " ".join(map(plain, argued(*step_of(outcome), full)))


@pytest.mark.parametrize(
    ("claim", "cases", "phrase"),
    [
        ("growth(halfplanes, 4) <= 14", 2, "rules out a second labelling"),
        ("vc(disks) < 4", 2, "w3*h(p3) + w4*h(p4) >= w1*h(p1) + w2*h(p2) >= 0"),
        ("vc(squares) < 4", 3, "y(p4) - y(p3) > side >= x(p2) - x(p1)"),
        (EQUAL_SIDES, 3, "y(p4) - y(p3) > d - c = b - a >= x(p2) - x(p1)"),
        (RIGHT_TRIANGLES, 2, "z3 lies on or below the segment z1 z2"),
        ("vc(halfspaces(3)) < 5", 2, "the triangle p1 p2 p3 meets the segment p4 p5"),
        ("vc(linear(2)) < 3", 0, "Label the points with negative multipliers outside"),
        (LINES, 2, "m3*h(p3) = 0"),
    ],
)
def test_words(settled, claim, cases, phrase):
    text = words(settled(claim))
    assert phrase in text
    assert text.count("Case ") == cases


def test_many_cases_are_argued_at_once_unless_all_are_asked_for(settled):
    outcome = settled("vc(balls(5)) < 7")
    assert [words(outcome, full).count("Case ") for full in (False, True)] == [0, 5]


def test_the_latex_compiles(settled, compiles):
    fragments = [explain(settled(claim).verified, latex=True) for claim in ("vc(disks) < 4", RIGHT_TRIANGLES)]
    assert "Output written" in compiles(fragments)


@pytest.mark.parametrize(("claim", "panels"), [("vc(disks) < 4", 2), ("vc(squares) < 4", 3), (LINES, 2)])
def test_a_panel_for_each_case(settled, claim, panels):
    assert len(figure(settled(claim).verified.proof).frames) == panels


def test_no_figure_without_a_case_analysis(settled):
    assert figure(settled("1 < 2").verified.proof) is None


@pytest.mark.parametrize("name", ["disks", "squares"])
def test_the_labellings_that_are_drawn_do_fail(settled, name):
    cases = analysis(*step_of(settled(f"vc({name}) < 4"))[1:])
    examples = of_extremes(cases) if isinstance(cases, ByExtremePoints) else of_multipliers(cases)
    assert len(examples) >= 2
    for example in examples.values():
        inside, outside = (
            [point_of(row) for i, row in enumerate(example.rows) if (i in example.outside) == out]
            for out in (False, True)
        )
        assert settled(f"not realizes({name}, {inside}, {outside})").verdict == "proved"
