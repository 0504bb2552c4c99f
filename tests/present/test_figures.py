import math
from xml.etree import ElementTree

import matplotlib
import networkx
import pytest
from matplotlib.path import Path

from settling import settle
from shatterproof.language.errors import InputError
from shatterproof.present.draw import draw
from shatterproof.present.evidence.record import Recorder
from shatterproof.present.evidence.walk import evidence
from shatterproof.present.figures import choice
from shatterproof.present.figures.choice import figure
from shatterproof.present.figures.scene import BLACK, SHADE, WHITE, Pen
from shatterproof.present.figures.sweeps import sweep

SHEETS = {
    "shatters(disks, [(0, 0), (2, 0), (1, 2)])": 8,
    "shatters(disks, [(0, 0), (1, 1e-30), (2, 0)])": 8,
    "shatters(halfplanes, [(10^40, 0), (10^40 + 1, 0), (10^40, 1)])": 8,
    "vc(rectangles) >= 4": 16,
    "vc(signed(disks)) >= 4": 16,
    "vc(triangles) >= 5": 32,
    "vc(convex_sets) = inf": 16,
    "shatters(convex_sets, [(0, 1), (1, 0), (0, -1), (-1, 0)])": 16,
    "shatters(rings, [(0, 0), (1, 0), (2, 0)])": 8,
    "shatters(unions(intervals, 2), [1, 2, 3, 1000])": 16,
    "vc(sine) >= 3": 8,
    "size(trace(unions(intervals, inf), [1, 2, 3])) = 8": 8,
    "family f = { x : s*x >= k } for s in {-1, 1}, k in {-2, 1/2, 2}\nsize(trace(f, [-1, 1])) = 4": 4,
    "family f = { (x, y) : abs(x - a) + abs(y - b) < r } for a, b, r\nvc(f) >= 3": 8,
    "family f = { (x, y) : y = a*x + b } for a, b\nshatters(f, [(0, 0), (1, 1)])": 4,
}
KINDS = {
    "size(trace(disks, grid(2, 2))) = 14": "cuts 14 sets",
    "shatters(disks, [(0, 0), (1, 0), (2, 0)])": "meet in the ring, at (1, 0)",
    "radon([(0, 0), (4, 0), (0, 4), (1, 1)])": "meet at (1, 1)",
    "vc(disks) < 4": "No 4 points are shattered by disks",
    "realizes(disks, [(0, 0)], [(1, 1)])": "A member of disks",
    "vc(powerset(3)) = 3": "every pattern on 3 shattered points",
    "forall S in systems(2): size(S) <= 2^vc(S)": "S has 3 sets",
    "is_net([3, 7, 9, 12], intervals, 1..12, 1/4)": "none of those marked",
    "outliers([(0, 0), (1, 0), (5, 5), (6, 5), (9, 0)], 2, 1) <= 1": "Crosses mark the outliers",
    "forall n in 1..inf: growth(rays, n) = n + 1": "Values against n",
    "forall x in reals(-1, 1): x^2 >= 1/2": "where the claim fails",
    "list(n in 1..9: (hoeffding(1, n, 1/2), 1/n))": "Values against n",
}
AWKWARD = "<b>&\\x%$_{$\x1b"


def holds(loops, place):
    """By the even-odd rule, without the code that made the loops."""
    return sum(Path(loop).contains_point(place) for loop in loops) % 2 == 1


def dots(scene, fill):
    return [place for dot, places in scene.dots.items() if (dot.form, dot.fill) == ("circle", fill) for place in places]


@pytest.mark.parametrize("claim", SHEETS)
def test_each_shape_holds_exactly_its_black_points(settled, claim):
    scene = figure(settled(claim).verified)
    loops, black, white = scene.lines[Pen(1, SHADE)], dots(scene, BLACK), dots(scene, WHITE)
    assert all(holds(loops, place) for place in black) and not any(holds(loops, place) for place in white)
    [frames] = [polylines for pen, polylines in scene.lines.items() if pen.layer == 2]

    def labelling(frame):
        (left, bottom), (right, top) = min(frame), max(frame)
        inside = [(x, y) for x, y in black if left <= x <= right and bottom - 1e-6 <= y <= top + 1e-6]
        return frozenset((round(x - left, 3), round(y - bottom, 3)) for x, y in inside)

    assert len(set(map(labelling, frames))) == len(frames) == SHEETS[claim]


def test_the_member_that_a_net_misses(settled):
    scene = figure(settled("is_net([(0, 0), (3, 3), (1, 2)], disks, grid(4, 2), 1/4)").verified)
    [marked] = [places for dot, places in scene.dots.items() if dot.form == "square"]
    loops, black = scene.lines[Pen(1, SHADE)], dots(scene, BLACK)
    assert len(marked) == 3 and not any(holds(loops, place) for place in marked + dots(scene, WHITE))
    assert len(black) >= 4 and all(holds(loops, place) for place in black)


@pytest.mark.parametrize("claim", KINDS)
def test_each_kind(settled, claim):
    verified = settled(claim, term=True).verified
    assert KINDS[claim] in figure(verified).caption
    assert ElementTree.fromstring(draw(verified, ".svg")).tag.endswith("svg")


def test_a_growth_function_is_set_against_its_bounds(settled):
    scene = figure(settled("forall n in 1..inf: growth(intervals, n) = binom(n + 1, 2) + 1").verified)
    assert {"sauer(n, 2)", "2^n"} <= {label.text for label in scene.labels}


def test_balls_on_a_line_that_is_not_to_scale_hold_their_points(settled):
    scene = figure(settled("outliers([1, 2, 3, 50, 51, 100], 2, 1.25) <= 1").verified)
    assert "not drawn to scale" in scene.caption and len(dots(scene, BLACK)) == 5
    stretches = [(min(loop)[0], max(loop)[0]) for loop in scene.lines[Pen(1, SHADE)]]
    assert all(any(left <= x <= right for left, right in stretches) for x, _ in dots(scene, BLACK))


def test_a_shape_keeps_its_corner_where_the_slope_vanishes(settled):
    claim = "family f = { (x, y) : x*y > a } for a where a = 0\nrealizes(f, [(1, 1), (-1, -1)], [(1, -1)])"
    scene = figure(settled(claim).verified)
    (left, bottom), (right, top) = sorted(dots(scene, BLACK))
    assert holds(scene.lines[Pen(1, SHADE)], ((left + right) / 2 + 4, (bottom + top) / 2 + 4))


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("forall x in reals(1, 2): 1/x <= sqrt(x) and x^2 < 3", "x^2"),
        ("forall n in 3..6: growth(halfplanes, n) >= n", "growth(halfplanes, n) (lower bound)"),
        ("not (forall n in 1..9: n^2 < 50)", "where the condition fails"),
        ("let small(n) = forall k in 1..n: k < 2*n\nsmall(5)", "at n = 5"),
    ],
)
def test_a_plot_shows_what_decides(settled, claim, words):
    scene = figure(settled(claim).verified)
    assert words in scene.caption or words in {label.text for label in scene.labels}


def test_a_curve_passes_through_the_counterexample_and_not_across_a_gap(settled):
    verified = settled("forall x in reals(-1, 1) where x != 0: 1/x < 100").verified
    [curve, _] = sweep(Recorder(verified.proof), evidence(verified).findings[0]).curves.values()
    assert math.isnan(dict(curve)[0]) and max(height for _, height in curve) >= 100


def test_a_plot_that_takes_too_long_is_left_out(settled, monkeypatch):
    monkeypatch.setattr(choice, "_SECONDS_FOR_A_PLOT", -1)
    assert figure(settled("forall x in reals(-1, 1): x^2 >= 1/2").verified) is None


def awkward_graph():
    graph = networkx.Graph([(AWKWARD, "p"), (AWKWARD, "r"), ("中", "q"), ("中", "r")])
    graph.add_node("s")
    return settle("vc(open_neighborhoods(G))", term=True, G=graph).verified


def test_a_graph_keeps_its_labels_as_text():
    texts = [element.text for element in ElementTree.fromstring(draw(awkward_graph(), ".svg")).iter()]
    assert "<b>&\\x%$_{$\\x1b" in texts and "中" in texts


def test_the_tikz_compiles_and_fits_the_page(settled, compiles):
    proofs = [awkward_graph(), *(settled(claim, term=True).verified for claim in KINDS)]
    proofs.append(settled("shatters(rings, [(0, 0), (1, 0), (2, 0)])").verified)
    log = compiles(["\\noindent" + draw(verified, ".tex").decode() for verified in proofs], "\\usepackage{tikz}")
    assert "Overfull \\hbox" not in log


@pytest.mark.parametrize(("suffix", "start"), [(".svg", b"<?xml"), (".pdf", b"%PDF"), (".png", b"\x89PNG")])
def test_the_same_bytes_whatever_the_settings(settled, suffix, start):
    verified = settled("vc(rectangles) >= 4").verified
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "red"}):
        first = draw(verified, suffix)
    assert first.startswith(start) and first == draw(verified, suffix)


@pytest.mark.parametrize(
    "claim", ["1 < 2", "let f(n) = forall n in 1..n: n < 5\nf(7)", "shatters(halfspaces(3), [(0, 0, 0), (1, 0, 0)])"]
)
def test_no_sensible_picture(settled, claim):
    with pytest.raises(InputError, match="no sensible picture"):
        draw(settled(claim).verified, ".svg")


def test_an_unknown_format(settled):
    with pytest.raises(InputError, match=r"\.svg, \.pdf"):
        draw(settled("vc(rectangles) >= 4").verified, ".jpg")
