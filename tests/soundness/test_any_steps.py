"""Steps whose fields are well typed and otherwise arbitrary are rejected or true, and never crash the kernel."""

import typing
from collections import Counter
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest
from flint import fmpq

from effort import cases
from forging import forged, genuine, linear
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.algebra.numbers import INF
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.rules.arguments import Lemma
from shatterproof.kernel.core.rules.step import Earlier, Polynomial, Step
from shatterproof.kernel.core.sat.slices import FileSlice
from shatterproof.kernel.format import decode, encode
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.kernel.theories import AnyLemma, AnyStep
from shatterproof.kernel.theories.cited import THEOREMS
from shatterproof.kernel.verify import check_earlier, parsed_claim
from shatterproof.language.errors import InputError

DEFINITIONS = (
    "family rays = { x : x >= a } for a",
    "family two = { (x, y) where x > 0 : s*(a*x + b*y) > 1 } for s in {-1, 1}, a, b",
    "family few = { x : x >= a } for a in 1..2",
    "family none = { x : x >= a } for a where false",
    "family pole = { x : x > 1/a } for a",
    "family flat(d) = { x[d] : sum(i in 1..d: w[i]*x[i]) >= 0 } for w[d]",
    "family curve(d) = { x : sum(i in 1..d: w[i]*x^i) >= 0 } for w[d]",
)
BINDINGS = [  # no quantifier among them is true
    "forall x in reals, y in reals: x < y or (exists z in reals: z^2 < x)",
    "forall n in 1..inf: 1/(n - 3) > -9",
    "forall S in systems(2): vc(S) < 2",
    "forall S in systems: vc(dual(S)) <= vc(S)",
    "forall A in subsets(1..12): size(A) < 12",
    "forall P in configs(2, 1): not shatters(rays, [P[1]])",
    "max(x in reals(0, 1): x)",
    "least(n in 1..inf: n > 5)",
]
SPACES = ["rays", "rays", "two", "few", "none", "pole", "unions(rays, inf)", "powerset(2)", "system({}, {})", "1"]
POINTS = ["[]", "[0]", "[0, 1]", "{0, 1, 2}", "[0, 0, 5]", "[(1, 0), (1, 1)]", "[0, (1, 1)]", "[pi]", "[inf]", "reals"]
NUMBERS = ["0", "1", "1", "2", "2", "3", "-1", "1/2", "inf", "-inf", "10^30", "pi", "true"]
CALLS = {
    "members": "trace({space}, {points})",
    "traces": "trace({space}, {points})",
    "interpolate": "shatters({space}, {points})",
    **dict.fromkeys(["alternate", "curves"], "shatter_dim({space})"),
    **dict.fromkeys(["few_traces", "cases", "determined", "determines"], "growth({space}, {number})"),
    **dict.fromkeys(["pigeonhole", "sort", "sort_by_angle"], "growth({space}, {number})"),
    **dict.fromkeys(["shattered", "unshattered", "cite", "formula"], "vc({space})"),
    **dict.fromkeys(["small_sets", "split"], "B({number}, {other})"),
    **dict.fromkeys(["balls", "groups", "apart"], "radius({points}, {number})"),
    **dict.fromkeys(["normal_cones", "orders", "zero_sets"], "growth({space}, {number})"),
    **dict.fromkeys(["dependent_features", "extreme_points", "axis_formula"], "flat(d)"),
    **dict.fromkeys(["parts_add_up", "small_parts", "one_part", "runs", "blocks"], "unions({space}, d)"),
    "powers": "curve(d)",
    "witness": "realizes({space}, {points}, [])",
    "enumerate": "{space}",
    "enclose": "hulls_meet({points}, [1])",
    **dict.fromkeys(["signs", "instances"], "realizes({space}, [1], {points})"),
}
TEXTS = {  # by the name of the field
    "text": BINDINGS,
    "theorem": [*THEOREMS],
    "points": POINTS,
    "sizes": ["d"],
    "family": SPACES,
    "point": ["x1", "x1", "-x1", "x1^2", "x2", "1/x1", "t1", "0"],
    "where": ["true", "x1 > 0", "false", "ln(x1) > 0", "t1 > 0", "1"],
    "parameters": ["t1", "t1", "-t1", "t2", "1/t1", "x1", "1"],
    "function": ["exp", "ln", "power", "sin"],
}
EARLIER = [
    "vc(rays) = 1",
    "vc(rays) = 2",
    "family rays = { x : a <= x <= b } for a, b\nvc(rays) = 2",
    "forall x in reals(0, 1): x^2 <= x",
    "(forall x in reals: x^2 >= 0) and (forall n in 4..inf: 1/(n - 3) > -9)",
]
NAMES = ["x", "y", "z", "n", "S", "A", "P", "s", "t1", "t2", "x1", "y1", "c1", "w1", "w2", "z#1", "m1#1", "n'", ""]
LIKELY = [linear(), linear(1), linear(3), linear(x1=1), linear(x1=-1), linear(t1=-1), linear(1, y1=-1), linear(s=1)]
EVERY, GEOMETRIC = "forall d in 1..inf:", "forall n in 0..inf: sum(i in 0..n: 2^i) = 2^(n + 1)"
LOGARITHM = "forall x in reals, y in reals where x*y > 0: ln(x*y)"
INTEGERS = [0] * 6 + [1] * 6 + [2, 2, 3, -1, 64, 10**9, 10**5000, -(10**30)]
FALSE = [
    "(forall d in 1..inf: vc(flat(d)) < d) or (forall d in 1..inf: vc(curve(d)) > d)",
    "vc(rays) = 0 or vc(rays) = 2 or vc(few) = 2 or vc(none) = 0 or B(2, 2) != 3 or radius([0, 1], 1) != 1/2",
    "vc(few) = 0 or vc(two) < 2 or vc(two) > 2 or growth(rays, 2) < 3 or growth(rays, 2) > 3 or shatter_dim(few) > 0",
]
CLAIM = " or ".join([*FALSE, *(f"({text})" for text in BINDINGS[:-2]), f"{BINDINGS[-2]} != 1", f"{BINDINGS[-1]} != 6"])


def text(random, rule, field):
    match field:
        case "about":
            form = CALLS.get(rule, "{space}") if random.random() < 0.9 else random.choice([*CALLS.values()])
            space, points, number, other = map(random.choice, (SPACES, POINTS, NUMBERS, NUMBERS))
            return form.format(space=space, points=points, number=number, other=other)
        case "values" if rule == "instances":
            return random.choice(["x", "x", "y", "n", "x - y", "1/x", *NUMBERS[:3]])
        case "values" | "given":
            return random.choice(random.choice([NUMBERS, POINTS]))
    return random.choice(TEXTS.get(field, NAMES))


@cache
def earlier(claim):
    return Earlier(decode(genuine(claim)))


def arbitrary(random, sort, rule, field=""):
    """A value of the type. `rule` and `field` only guide the choice of a text."""
    sort = AnyLemma if sort is Lemma else sort
    origin, args = get_origin(sort), get_args(sort)
    if origin in (typing.Union, UnionType):
        return arbitrary(random, random.choice([arg for arg in args if arg is not FileSlice]), rule, field)
    if origin is typing.Literal:
        return random.choice(args)
    if origin is tuple and args[-1] is Ellipsis:
        items = [arbitrary(random, args[0], rule, field) for _ in range(random.choice([0, 1, 1, 1, 2, 2, 3]))]
        named = field in ("values", "given", "smaller")
        return tuple({random.choice(NAMES): value for _, value in items}.items() if named else items)
    if origin is tuple:
        return tuple(arbitrary(random, arg, rule, field) for arg in args)
    if sort is Earlier:
        return earlier(random.choice(EARLIER))
    if sort is Polynomial and random.random() < 0.7:  # most others name a variable that is not declared
        return random.choice(LIKELY)
    if is_dataclass(sort):
        hints = get_type_hints(sort)
        chosen = (f.name for f in fields(sort) if f.default is MISSING or random.random() < 0.5)
        return sort(**{name: arbitrary(random, hints[name], rule, name) for name in chosen})
    if sort is str:
        return text(random, rule, field)
    choices = {
        int: INTEGERS,
        fmpq: [fmpq(1, 2), fmpq(-7, 3)],
        float: [INF, -INF],
        bool: [False, True],
        NoneType: [None],
    }
    return random.choice(choices[sort])


def altered(random, value, sort, rule, field=""):
    """The same but for one part, at any depth, which is arbitrary."""
    if is_dataclass(value) and not isinstance(value, Earlier) and (isinstance(value, Step) or random.random() < 0.8):
        name, hint = random.choice([(f.name, get_type_hints(type(value))[f.name]) for f in fields(value)])
        return replace(value, **{name: altered(random, getattr(value, name), hint, rule, name)})
    if get_origin(sort) is tuple and value and random.random() < 0.8:
        at, args = random.randrange(len(value)), get_args(sort)
        item = altered(random, value[at], args[0 if args[-1] is Ellipsis else at], rule, field)
        return (*value[:at], item, *value[at + 1 :])
    return arbitrary(random, sort, rule, field)


def attempt(claim, steps, outcomes, seconds=0.1):
    """The rejected steps are left out."""
    proof = Proof(claim, Setting(check_earlier=check_earlier))
    for step in steps:
        try:
            with time_limit(seconds):
                proof.add(step)
            outcomes[step.rule] += 1
        except Rejected as rejected:
            assert str(rejected)
        except OutOfTime:
            pass
    with suppress(OutOfTime, InputError), time_limit(0.1):
        value, failure = proof.evaluate()
        assert value is not True or failure is not False, list(proof.steps.values())


@pytest.mark.parametrize("sort", get_args(AnyStep), ids=lambda sort: sort.rule)
def test_a_step_of_every_rule_survives_being_stored(sort):
    survived = 0
    for random in cases(20):
        stored = forged("true", arbitrary(random, sort, sort.rule))
        with suppress(Rejected):  # past a limit of the format
            assert encode(decode(stored), {}) == stored
            survived += 1
    assert survived


def test_arbitrary_steps():
    claim, outcomes = parsed_claim(f"{CLAIM} or (false and vc(pole) < 0)", DEFINITIONS), Counter()
    for random in cases(150):
        sorts = random.choices(get_args(AnyStep), k=45)
        attempt(claim, (arbitrary(random, sort, sort.rule) for sort in sorts), outcomes)
    assert len(outcomes) > len(get_args(AnyStep)) / 3


@pytest.mark.parametrize(
    ("rule", "true", "false"),
    [
        ("pigeonhole", "vc(rectangles) <= 4", "vc(rectangles) < 4 or growth(rectangles, 5) < 28"),
        ("pigeonhole", "vc(stumps(4)) <= 4", "vc(stumps(4)) < 4"),
        ("sort", "vc(intervals) <= 2", "vc(intervals) < 2 or growth(intervals, 3) < 7"),
        ("sort_by_angle", "vc(triangles) <= 7", "vc(triangles) < 7"),
        ("cases", "growth(halfplanes, 4) <= 14", "vc(halfplanes) < 3 or growth(halfplanes, 4) < 14"),
        ("cases", "vc(squares) <= 3", "vc(squares) < 3"),
        ("determined", "growth(either(intervals, rays), 30) <= 497", "growth(either(intervals, rays), 30) < 466"),
        ("determines", "vc(complements(intervals)) >= 2", "vc(complements(intervals)) > 2 or vc(intervals) > 2"),
        ("formula", "vc(halfspaces(9)) >= 10", "vc(halfspaces(9)) > 10"),
        ("curves", "shatter_dim(rectangles) >= 4", "shatter_dim(rectangles) > 4"),
        ("induction", f"{GEOMETRIC} - 1", f"({GEOMETRIC} - 1) and ({GEOMETRIC} - 2)"),
        ("dependent_features", f"{EVERY} vc(linear(d)) <= d", f"{EVERY} vc(linear(d)) < d"),
        ("extreme_points", f"{EVERY} vc(boxes(d)) <= 2*d", f"{EVERY} vc(boxes(d)) < 2*d"),
        ("axis_formula", f"{EVERY} vc(linear(d)) >= d", f"{EVERY} vc(linear(d)) > d"),
        ("parts_add_up", f"{EVERY} vc(polygons(d)) <= 2*d + 1", f"{EVERY} vc(polygons(d)) <= 2*d"),
        ("instances", f"{LOGARITHM} <= x*y - 1", f"({LOGARITHM} <= x*y - 1) and ({LOGARITHM} < x*y - 1)"),
    ],
)
def test_steps_with_one_arbitrary_part(rule, true, false):
    """These rules ask so much that a step which is arbitrary throughout seldom gets past their first checks."""
    certificate, outcomes = decode(genuine(true, theorems=rule == "determined")), Counter()
    at = [step.rule for step in certificate.steps].index(rule)
    *premises, step = certificate.steps[: at + 1]
    claim = parsed_claim(false, certificate.definitions)
    for random in cases(60):
        attempt(claim, [*premises, altered(random, step, type(step), rule)], outcomes)
    attempt(claim, [*premises, step], unaltered := Counter(), seconds=60)
    assert unaltered[rule] == 1 and outcomes[rule] < len(list(cases(60)))
