import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

import shatterproof as sp
from forging import forged, rejection, verified
from shatterproof.language.errors import InputError


@cache
def smallest(points):
    """The squared radius of the smallest disk, whose centre is a midpoint or a circumcentre."""
    centres = [(Fraction(a + c, 2), Fraction(b + d, 2)) for (a, b), (c, d) in product(points, repeat=2)]
    for (a, b), (c, d), (e, f) in combinations(points, 3):
        c, d, e, f = c - a, d - b, e - a, f - b
        if det := 2 * (c * f - d * e):
            u, v = c * c + d * d, e * e + f * f
            centres.append((a + Fraction(f * u - d * v, det), b + Fraction(c * v - e * u, det)))
    return min((max((x - a) ** 2 + (y - b) ** 2 for x, y in points) for a, b in centres), default=0)


def squared_radius(points, k):
    return min(
        max(smallest(frozenset(p for p, own in zip(points, shares, strict=True) if own == c)) for c in range(k))
        for shares in product(range(k), repeat=len(points))
    )


@pytest.mark.parametrize("seed", range(12))
def test_against_trying_every_partition(seed):
    rng = random.Random(seed)
    points, k = rng.choices(list(product(range(4), repeat=2)), k=6), seed % 3 + 1
    limit = squared_radius(points[:3], max(k - 1, 1))
    most = max(n for n in range(7) for kept in combinations(points, n) if squared_radius(kept, k) <= limit)
    sp.assert_proved(
        f"radius(P, {k})^2 = s and outliers(P, {k}, sqrt(limit)) = {6 - most}",
        P=points,
        s=squared_radius(points, k),
        limit=limit,
    )


@pytest.mark.parametrize(
    "claim",
    [
        "radius([], 0) = 0 and radius([], 2) = 0 and radius([1], 0) = inf and radius([1, 2], inf) = 0",
        "clusterable([], 0, 0) and not clusterable([1], 0, 5) and outliers([1, 1], 0, 5) = 2",
        "not clusterable([(0, 0)], 1, -1) and outliers([1], 1, -1) = inf",
        "clusterable([1, 1, 1], 1, 0) and outliers([1, 1, 1, 5, 5], 1, 1) = 2",
        "clusterable([0, 9], 1, inf)",
        "radius(grid(2, 2), 1) = sqrt(1/2) and clusterable(grid(2, 2), 1, radius(grid(2, 2), 1))",
        "clusterable([0, 6], 1, pi) and not clusterable([0, 6.3], 1, pi)",
        "clusterable([0, 2], 1, 1) and not clusterable([0, 2], 1, 1 - 1e-50)",
        "enclosing_ball([(0, 0), (6, 0), (3, 4)]) = ((3, 7/8), 625/64) and enclosing_ball({1, 4}) = (5/2, 9/4)",
        "enclosing_ball(grid(2, 6))[2] = 3/2",
        "radius([1e400, 1e400 + 1, 0], 2) = 1/2",
        "outliers(grid(6, 2), 3, 3/2) = 9",
        "outliers(list(i in 0..599: (i mod 3 * 50 + i mod 7, i mod 29)), 2, 15) = 200",
        "outliers([1e400, 0, 1, 5], 1, 1) = 2 and outliers([1e400, 0, 1, 1e399], 1, 1e398) = 2",
    ],
)
def test_edges(claim):
    sp.assert_proved(claim, timeout=20)


@pytest.mark.parametrize(("term", "message"), [("enclosing_ball([])", "no points"), ("radius([1], -1)", "at least 0")])
def test_errors(term, message):
    with pytest.raises(InputError, match=message):
        sp.evaluate(term)


ABOUT = "radius([0, 2, 2], 1)"
ABOVE = {"rule": "balls", "about": ABOUT, "centres": [[1]], "squared": 1}
BELOW = {"rule": "groups", "about": ABOUT, "among": [0, 1], "spared": 0, "groups": [[[0, 1], [1, 1]]]}


def changed(change):
    steps = ({key: change.get(key, value) for key, value in step.items()} for step in (ABOVE, BELOW))
    return forged(f"{ABOUT} = 1", *({key: value for key, value in step.items() if value is not None} for step in steps))


def test_steps_written_by_hand():
    assert verified(changed({})).answer.verdict == "proved"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"about": "radius([0, 2, 2], 0)"}, "some balls and some points"),
        ({"about": "radius([], 1)"}, "some balls and some points"),
        ({"about": "radius([0, pi], 1)"}, "rational coordinates"),
        ({"about": "radius([0, 2, 2], 2)"}, "there is no proof"),
        ({"about": "size([1])"}, "should be about `radius`"),
        ({"centres": None}, "`centres` is missing"),
        ({"groups": None}, "`groups` is missing"),
        ({"about": "radius([0, 2, 2], inf)"}, "arguments of other kinds"),
        ({"centres": [[0], [2]]}, "too many centres"),
        ({"centres": []}, "too many centres, or none"),
        ({"centres": [[1, 0]]}, "wrong dimension"),
        ({"centres": [[0]]}, "do not settle"),
        ({"squared": -1}, "is negative"),
        ({"among": [0, 3]}, "there is no such point"),
        ({"among": [0, -1]}, "there is no such point"),
        ({"among": [1, 2]}, "listed twice"),
        ({"spared": -1}, "fewer than no points"),
        ({"spared": 1}, "there is no proof"),
        ({"groups": []}, "there is no group"),
        ({"groups": [[]]}, "or one is empty"),
        ({"groups": [[[0, 1], [2, 1]]]}, "a group has no such point"),
        ({"groups": [[[0, 2], [1, -1]]]}, "not positive"),
        ({"groups": [[[0, 0], [1, 0]]]}, "not positive"),
        ({"groups": [[[0, 1], [1, 2]]]}, "do not settle"),
        ({"groups": [[[0, 1], [1, 1]], [[0, 1]]]}, "do not settle"),
    ],
)
def test_rejections(change, reason):
    assert reason in rejection(changed(change))


def far_apart(claim, k, sets):
    return forged(claim, {"rule": "apart", "about": f"radius({LINE}, {k})", "sets": sets})


LINE = [0, 0, 4, 5, 9]


def test_sets_that_lie_apart_each_lose_all_but_k():
    assert verified(far_apart(f"outliers({LINE}, 1, 1.9) >= 3", 1, [[0, 3, 4], [0, 2]])).answer.verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "k", "sets", "reason"),
    [
        ("1, 1.9) >= 4", 1, [[0, 3, 4], [0, 2]], "do not settle"),
        ("1, 2) >= 3", 1, [[0, 3, 4], [0, 2]], "do not settle"),
        ("1, 1) >= 1", 1, [[0, 1]], "do not settle"),
        ("2, 1) >= 2", 2, [[0, 2, 4]], "do not settle"),
        ("1, 1) >= 3", 1, [[0, 2], [1, 3], [0, 4]], "listed too often"),
        ("2, 1) >= 1", 2, [[0, 4]], "too few points"),
        ("1, 1) >= 1", 1, [], "there is none"),
        ("1, 1) >= 1", 1, [[True, 4]], "neither an integer nor a string"),
        ("1, 1) >= 1", 1, [[0, -1]], "no such point"),
        ("1, 1) >= 1", 1, [[0, 5]], "no such point"),
        ("1, 1) >= 1", 1, [0, 4], "should be of type list"),
    ],
)
def test_rejections_of_sets_that_lie_apart(claim, k, sets, reason):
    assert reason in rejection(far_apart(f"outliers({LINE}, {claim}", k, sets))
