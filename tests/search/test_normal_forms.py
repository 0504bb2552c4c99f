"""The textbook's families, written in other ways, get the textbook's arguments."""

import pytest

from settling import settle
from shatterproof.present.prose.notation import plainly

_TURNS = ["(c - a)*(y - b) - (d - b)*(x - a)", "(f - c)*(y - d) - (g - d)*(x - c)", "(a - f)*(y - g) - (b - g)*(x - f)"]
_AREA = "(c - a)*(g - b) - (d - b)*(f - a)"


def each_turn(form):
    return " and ".join(form.format(turn) for turn in _TURNS)


def by_vertices(member, constraint="true"):
    return f"{{ (x, y) : {member} }} for a, b, c, d, f, g where {constraint}"


@pytest.mark.parametrize(
    ("family", "bound", "rule"),
    [
        ("{ x : (x - a)*(x - b) <= 0 } for a, b", 2, "sort"),
        ("{ x where x != 0 : a <= 1/x <= b } for a, b", 2, "sort"),
        ("{ x : (x - a)^2 < r^2 or (x - b)^2 < s^2 } for a, b, r, s", 4, "sort"),
        ("{ (x, y) : abs(x) <= w and abs(y) <= h } for w, h", 2, "pigeonhole"),
        ("{ (x, y) : (x - a)^2 <= w^2 and (y - b)^2 <= h^2 } for a, b, w, h", 4, "pigeonhole"),
        ("{ (x, y) : (x - a)^2 <= r^2 and (y - b)^2 <= r^2 } for a, b, r", 3, "cases"),
        ("{ (x, y) : (x - a)^2 <= s and (y - b)^2 <= s } for a, b, s where s >= 0", 3, "cases"),
        ("{ (x, y) : (x - a)^2 <= s and (y - b)^2 <= s } for a, b, s", 3, "cases"),
        ("{ (x, y) : max(abs(x - a), abs(y - b)) <= abs(r) } for a, b, r", 3, "cases"),
        ("{ (x, y) : abs(x - a)^2 + abs(y - b)^2 <= r^2 } for a, b, r", 3, "cases"),
        (
            "{ (x, y) : h*x >= h*a and w*y >= w*b and h*(x - a) + w*(y - b) <= w*h }"
            " for a, b, w, h where w > 0 and h > 0",
            4,
            "cases",
        ),
        (by_vertices(f"({each_turn('{} >= 0')}) or ({each_turn('{} <= 0')})"), 7, "sort_by_angle"),
        (by_vertices(each_turn(f"({{}})/({_AREA}) >= 0"), f"{_AREA} != 0"), 7, "sort_by_angle"),
        (by_vertices(" + ".join(f"abs({turn})" for turn in _TURNS) + f" = abs({_AREA})"), 7, "sort_by_angle"),
        (by_vertices(each_turn(f"({{}})*({_AREA}) >= 0")), 7, "sort_by_angle"),
    ],
)
def test_a_normal_form_lends_its_argument(family, bound, rule):
    verified = settle(f"family F = {family}\nvc(F) <= {bound}").verified
    assert verified.answer.verdict == "proved"
    assert {accepted.step.rule for accepted in verified.proof.steps.values()} - {"signs"} == {rule, "determined"}


@pytest.mark.parametrize(
    "family",
    [
        "{ x : (x - a)^2 >= s } for a, s",
        "{ x where x != 0 : a*x <= 1 and 1 <= b*x and x > 0 or x < 0 and a*x > 1 } for a, b",
        "{ (x, y) : -w < x <= w and -h < y <= h } for w, h",
    ],
)
def test_a_form_that_says_something_else_gives_no_false_bound(family):
    assert settle(f"family F = {family}\nvc(F) <= 1").verified.answer.verdict == "refuted"


def test_a_ray_and_an_interval_are_two_parts():
    verified = settle("family F = { x : x <= a or b <= x <= c } for a, b, c\nvc(F) <= 3").verified
    [accepted] = verified.proof.steps.values()
    assert sorted(accepted.step.capacities) == [0, 1]


@pytest.mark.parametrize(
    ("term", "written"),
    [("max(r, -r)", "abs(r)"), ("-max(-a, -b[1])", "min(a, b[1])"), ("(1/(x))", "1/x"), ("max(r, -s)", "max(r, -s)")],
)
def test_terms_are_written_plainly(term, written):
    assert plainly(term) == written
