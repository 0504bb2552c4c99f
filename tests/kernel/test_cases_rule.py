"""`cases`: each way in which it rejects, and its bounds against members sampled in plain integers."""

import random
from itertools import product

import pytest

from forging import checked, genuine, linear, proof_of, verified
from settling import settle
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.facts import GrowthAtMost
from shatterproof.kernel.theories.cases import ByCases, ExtremePoints, MultiplierSigns
from shatterproof.search.cases import by_cases
from shatterproof.search.prover import Prover

X, Y, ONE, ZERO = linear(x1=1), linear(x2=1), linear(1), linear()
A, B, C = linear(t1=1), linear(t2=1), linear(t3=1)
PLANE = MultiplierSigns((X, Y, ONE), ZERO, ((A, B, C, ZERO),))
SLOPED = MultiplierSigns((X, ONE), Y, ((A, C, B),))
HALFPLANES = "{ (x, y) : a*x + b*y + c >= 0 } for a, b, c"
SQUARES = "{ (x, y) : a <= x <= a + c and b <= y <= b + c } for a, b, c"
SIDES = (linear(x1=1, t1=-1), linear(x1=-1, t1=1, t3=1), linear(x2=1, t2=-1), linear(x2=-1, t2=1, t3=1))
WIDTHS = ExtremePoints((1, 1, -1, -1), SIDES)


def bound(family, n, split):
    facts, space = checked("F", f"family F = {family}", ByCases(f"growth(F, {n})", split))
    return min(fact.traces for fact in facts.every(GrowthAtMost, space))


@pytest.mark.parametrize(
    ("family", "n", "split", "traces"),
    [
        (HALFPLANES, 4, PLANE, 14),
        (HALFPLANES, 5, PLANE, 30),
        (f"{HALFPLANES} where b >= 0", 3, SLOPED, 7),
        ("{ (x, y) : a*x + b*y + c >= 0 and b > 0 } for a, b, c", 3, SLOPED, 7),
        ("{ (x, y) : a*x + b*y + c = 0 } for a, b, c", 4, PLANE, 15),
        (SQUARES, 4, WIDTHS, 15),
    ],
)
def test_accepted(family, n, split, traces):
    assert bound(family, n, split) == traces


@pytest.mark.parametrize(
    ("family", "n", "split", "reason"),
    [
        (HALFPLANES, 0, PLANE, "out of range"),
        (HALFPLANES, 3, PLANE, "too few points"),
        (HALFPLANES, 3, SLOPED, "not known to be positive"),
        (f"{HALFPLANES} where b <= 0", 3, SLOPED, "not known to be positive"),
        (f"{HALFPLANES} where b > 0 or a > 0", 3, SLOPED, "not known to be positive"),
        ("{ (x, y) : a*x + b*y + c = 0 } for a, b, c where b >= 0", 3, SLOPED, "not known to be positive"),
        (
            "{ (x, y) : a*x + b*y >= 0 } for a, b where b >= 0",
            2,
            MultiplierSigns((X,), Y, ((A, B),)),
            "not known to be positive",
        ),
        (HALFPLANES, 3, MultiplierSigns((X, ONE), ZERO, ((A, C, ZERO),)), "do not add up"),
        (HALFPLANES, 4, MultiplierSigns((X, Y, ONE), ZERO, ((A, B, C),)), "one coefficient"),
        (HALFPLANES, 4, MultiplierSigns((X, Y, ONE), ZERO, ()), "each branch"),
        (HALFPLANES, 4, MultiplierSigns((A, B, C), ZERO, ((X, Y, ONE, ZERO),)), "depends on the point"),
        (HALFPLANES, 4, MultiplierSigns((X, Y, C), ZERO, ((A, B, ONE, ZERO),)), "depends on a parameter"),
        (HALFPLANES, 4, MultiplierSigns((linear(z=1),), ZERO, ((A, ZERO),)), "not declared"),
        (f"{HALFPLANES} where b > 0", 3, MultiplierSigns((X, ONE), Y, ((A, C, B),), -1), "curvature"),
        (f"{HALFPLANES}, s in 1..0", 4, MultiplierSigns((ONE,), ZERO, ()), "each branch"),
        ("{ (x, y) : a*x + b*y + c >= 0 or x > 1 } for a, b, c", 4, PLANE, "not a conjunction"),
        ("{ (x, y) : a*x + b*y + c >= 0 and x >= d } for a, b, c, d", 4, PLANE, "too few points"),
        ("{ (x, y) : a*x + b*y + c >= 0 and d*x >= 1 } for a, b, c, d", 5, PLANE, "apart from the parameters"),
        (
            "{ x : a*x >= 0 and b > 0 } for a, b",
            2,
            MultiplierSigns((X,), ZERO, ((A, ZERO),)),
            "empty member",
        ),
        (
            "{ (x, y) : (s = 1 and a*x + b*y + c >= 0) or (s = 2 and a*x + b*y + c > 0) } for a, b, c, s in 1..2",
            4,
            MultiplierSigns(PLANE.features, ZERO, PLANE.coefficients * 2),
            "different labellings",
        ),
        (
            "{ (x, y) : a*x + b*y + c >= 0 and s*x >= d } for a, b, c, d, s in {-1, 1}",
            5,
            MultiplierSigns(PLANE.features, ZERO, PLANE.coefficients * 2),
            "different labellings",
        ),
        ("{ (x, y) : a*x + s*b*y + c >= 0 } for a, b, c, s in {-1, 1} where b > 0", 3, SLOPED, "each branch"),
        (SQUARES, 3, WIDTHS, "as many points"),
        (SQUARES, 4, ExtremePoints((0, 0, 0, 0), SIDES), "no inequality is strict"),
        (SQUARES, 4, ExtremePoints((1, 1, -2, -2), SIDES), "do not cancel"),
        (SQUARES, 4, ExtremePoints((1, 1, -1, -1), SIDES, 1), "do not cancel"),
        (SQUARES, 3, ExtremePoints((1, 1, -1), SIDES[:3]), "not the inequalities"),
        (SQUARES, 4, ExtremePoints((1, -1, 0, 0), (SIDES[0], *SIDES[:3])), "not the inequalities"),
        (f"{SQUARES.replace('x <= a + c', 'x <= a + s*c')}, s in 1..2", 4, WIDTHS, "finite parameters"),
        ("{ (x, y) : a <= x <= a + c and b < y < b + c } for a, b, c", 4, WIDTHS, "no inequality is strict"),
        (
            "{ (x, y) : a <= x <= b and c <= y <= d } for a, b, c, d where b - a >= d - c",
            4,
            ExtremePoints((1, 1, -1, -1), (SIDES[0], linear(x1=-1, t2=1), linear(x2=1, t3=-1), linear(x2=-1, t4=1))),
            "do not cancel",
        ),
        (
            "{ x : a <= x <= a + 1 } for a",
            2,
            ExtremePoints((-1, -1), (SIDES[0], linear(1, x1=-1, t1=1)), -1),
            "no point inside",
        ),
        (
            "{ (x, y) : x >= a and y >= b and 2*x + y >= a + b } for a, b",
            3,
            ExtremePoints((1, 1, -1), (SIDES[0], SIDES[2], linear(x1=2, x2=1, t1=-1, t2=-1))),
            "may fail another",
        ),
    ],
)
def test_rejected(family, n, split, reason):
    with pytest.raises(Rejected, match=reason):
        bound(family, n, split)


def test_an_inequality_that_is_undefined_behind_a_guard_is_rejected():
    proof = settle("family F = { x : x > 0 and a*ln(x) + b >= 0 } for a, b\nrealizes(F, [1], [-1])").verified.proof
    with pytest.raises(Rejected, match="may be undefined"):
        proof.add(ByCases("growth(F, 5)", PLANE))


@pytest.mark.parametrize("claim", ["vc(disks) < 4", "vc(squares) < 4", "growth(halfplanes, 4) <= 14"])
def test_the_stored_form_verifies(claim):
    stored = genuine(claim)
    assert [step["rule"] for step in stored["steps"]] == ["cases"]
    assert verified(stored).answer.verdict == "proved"


def random_family(draw):
    """Its conditions on x, y and its constraint, in text that Python also reads."""

    def relation():
        return draw.choice([">=", ">=", ">", "<=", "<"])

    def offset():
        return f"{draw.choice(['a', 'b', 'a + c', 'b + c', 'b - c', 'a + 1', 'b + 2*c'])}"

    if draw.random() < 0.4:
        sides = [f"{key} {sign}{draw.choice(['', '='])} {offset()}" for key in "xy" for sign in "><"]
    else:
        features = [draw.choice(["1", "1", "x", "y", "x*x", "x*y", "(x + y)"]) for _ in range(3)]
        h = " + ".join(f"{t}*{f}" for t, f in zip(("a", "b", draw.choice(["c", "1", "a*b"])), features, strict=True))
        sides = [f"{h} {draw.choice([relation(), relation(), '=='])} 0"]
        sides += draw.choice([[], [], [f"x {relation()} {offset()}"], [f"c {relation()} 0"]])
    return " and ".join(sides), draw.choice(["0 < 1", f"{draw.choice('abc')} {relation()} 0"])


def test_no_sampled_points_have_more_traces_than_a_bound():
    draw, bounds, tight = random.Random(1), 0, 0
    for _ in range(60):
        member, constraint = random_family(draw)
        proof = proof_of(f"family F = {{ (x, y) : {member} }} for a, b, c where {constraint}\nvc(F)")
        family, prover = proof.context().term("F"), Prover(proof, lambda *_: (), False, {})
        if not (n := next((n for n in range(1, 5) if by_cases(prover, family, n, 2**n - 1)), 0)):
            continue
        most = min(fact.traces for fact in proof.facts.every(GrowthAtMost, family))
        holds, allowed = eval(f"lambda x, y, a, b, c: {member}"), eval(f"lambda a, b, c: {constraint}")
        members = [t for t in product(range(-4, 5), repeat=3) if allowed(*t)]
        columns = {p: [holds(*p, *t) for t in members] for p in product(range(-2, 3), repeat=2)}
        seen = max(len(set(zip(*draw.choices(list(columns.values()), k=n), strict=True))) for _ in range(150))
        assert seen <= most, (member, constraint)
        bounds, tight = bounds + 1, tight + (seen == most)
    assert bounds >= 30
    assert tight >= 10
