"""The rule `axis_formula`: what it must reject, and what it accepts, against the definitions in dimensions 1 to 4."""

import math
import random
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import shatterproof as sp
from forging import forged, genuine, proof_of, rejection, verified
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.format import decode
from shatterproof.kernel.theories.dimension.reading import reading_of
from shatterproof.kernel.theories.dimension_witnesses.rules import AxisGroup, AxisWitness


def dot(w, x):
    return sum(a * b for a, b in zip(w, x, strict=True))


def squares(x, c):
    return [(a - b) ** 2 for a, b in zip(x, c, strict=True)]


def anything(*_, **__):
    return True


SUM = "sum(i in 1..d: w[i]*x[i])"
# The definition, the bound, and in Python: membership, the domain and the constraint.
FAMILIES = {
    "halfspaces": (f"{{ x[d] : {SUM} > t }} for w[d], t", "d + 1", lambda x, w, t: dot(w, x) > t, anything, anything),
    "balls": (
        "{ x[d] : sum(i in 1..d: (x[i] - c[i])^2) <= r } for c[d], r",
        "d + 1",
        lambda x, c, r: sum(squares(x, c)) <= r,
        anything,
        anything,
    ),
    "by_radius": (
        "{ x[d] : sum(i in 1..d: (x[i] - c[i])^2) < r^2 } for c[d], r where r > 0",
        "d + 1",
        lambda x, c, r: sum(squares(x, c)) < Fraction(r * r).limit_denominator(1000),
        anything,
        lambda c, r: r > 0,
    ),
    "boxes": (
        "{ x[d] : forall i in 1..d: abs(x[i] - c[i]) <= w[i] } for c[d], w[d]",
        "2*d",
        lambda x, c, w: all(abs(a - b) <= h for a, b, h in zip(x, c, w, strict=True)),
        anything,
        anything,
    ),
    "beyond": (
        "{ x[d] : exists i in 1..d: x[i] > t[i] } for t[d]",
        "d",
        lambda x, t: any(a > b for a, b in zip(x, t, strict=True)),
        anything,
        anything,
    ),
    "ellipsoids": (
        "{ x[d] : sum(i in 1..d: a[i]*(x[i] - c[i])^2) <= 1 } for a[d], c[d] where forall i in 1..d: a[i] > 0",
        "2*d",
        lambda x, a, c: dot(a, squares(x, c)) <= 1,
        anything,
        lambda a, c: min(a) > 0,
    ),
    "paraboloids": (
        "{ x[d] : sum(i in 1..d: a[i]*x[i]^2 + b[i]*x[i]) + c >= 0 } for a[d], b[d], c",
        "2*d + 1",
        lambda x, a, b, c: dot(a, [v * v for v in x]) + dot(b, x) + c >= 0,
        anything,
        anything,
    ),
    "positive_points": (
        f"{{ x[d] where forall i in 1..d: x[i] > 0 : {SUM} >= 0 }} for w[d]",
        "d",
        lambda x, w: dot(w, x) >= 0,
        lambda x: min(x) > 0,
        anything,
    ),
    "on_signs": (
        f"{{ x[d] in {{-1, 1}} : {SUM} >= t }} for w[d], t",
        "d + 1",
        lambda x, w, t: dot(w, x) >= t,
        lambda x: {*x} <= {-1, 1},
        anything,
    ),
    "odd": (
        f"{{ x[d] in 0..1 : {SUM} mod 2 = 1 }} for w[d] in 0..1",
        "d",
        lambda x, w: dot(w, x) % 2 == 1,
        lambda x: {*x} <= {0, 1},
        lambda w: {*w} <= {0, 1},
    ),
}


def claim(definition, bound="d"):
    return f"family F(d) = {definition}\nforall d in 1..inf: vc(F(d)) >= {bound}"


@cache
def found(name):
    steps = decode(genuine(claim(*FAMILIES[name][:2]))).steps
    return [step for step in steps if isinstance(step, AxisWitness)][-1]


def accepted(definition, step):
    proof = proof_of(claim(definition))
    proof.add(step)
    return next(iter(proof.steps.values()))


@cache
def compiled(text):
    return compile(re.sub(r"\b\d+\b", r"Fraction(\g<0>)", text).replace("^", "**"), "<test>", "eval")


def value(text, **variables):
    return eval(compiled(text), {"Fraction": Fraction, "sqrt": math.sqrt}, variables)


def numbered(letter, values):
    return {f"{letter}{k}": Fraction(v) for k, v in enumerate(values, 1)}


def assert_shatters(name, step, n, rng):
    definition, _, holds, in_domain, allowed = FAMILIES[name]
    cells = reading_of(accepted(definition, step).subject[0]).parameters.values()
    axes, width, size = range(n), len(step.groups), Fraction(n)
    points = [[value((g.own if i == j else g.base)[0], n=size) for i in axes] for j in axes for g in step.groups]
    points += [[value(single[0], n=size)] * n for single in step.singles]
    assert all(map(in_domain, points))
    labellings = list(product((0, 1), repeat=len(points)))
    for labels in [labellings[0], labellings[-1], *rng.sample(labellings, min(len(labellings), 16))]:
        z = {"n": size, **numbered("z", labels[n * width :])}
        envs = [z | numbered("y", labels[i * width : (i + 1) * width]) for i in axes]
        sums = numbered("s", [sum(value(text, **env) for env in envs) for text in step.sums])
        member = {
            cell.name: [value(text, **env) for env in envs] if cell.running else value(text, **z, **sums)
            for cell, text in zip(cells, step.parameters, strict=True)
        }
        assert allowed(**member), step
        assert tuple(holds(point, **member) for point in points) == labels, step


def mutated(step, rng):
    def changed(texts):
        k = rng.randrange(len(texts))
        change = rng.choice(["+ 1/2", "- 1/2", "+ 1/n", "* n", "/ n", "* 2", "+ n - 1", "- (n - 1)*(n - 2)", "+ 1/8"])
        return (*texts[:k], f"({texts[k]}) {change}", *texts[k + 1 :])

    first, *rest = step.groups
    groups = [(replace(first, **{field: changed(getattr(first, field))}), *rest) for field in ("own", "base")]
    return rng.choice([*(replace(step, groups=g) for g in groups), replace(step, parameters=changed(step.parameters))])


@pytest.mark.parametrize("name", FAMILIES)
def test_the_witness_that_is_found_shatters_its_points_in_small_dimensions(name):
    for n in range(1, 5):
        assert_shatters(name, found(name), n, random.Random(n))


def test_every_mutant_that_is_accepted_shatters_its_points_too():
    rng, outcomes = random.Random(15), []
    for name in [*FAMILIES] * 8:
        try:
            accepted(FAMILIES[name][0], step := mutated(found(name), rng))
        except Rejected:
            outcomes.append(False)
            continue
        outcomes.append(True)
        for n in range(1, 5):
            assert_shatters(name, step, n, rng)
    assert 10 <= sum(outcomes) <= len(outcomes) - 10


UNITS = AxisGroup(("0",), ("1",))
LINEAR = f"{{ x[d] : {SUM} >= 0 }} for w[d]"
AFFINE = f"{{ x[d] : {SUM} + c >= 0 }} for w[d], c"
SIGNS = AxisWitness("F(d)", ("d",), (UNITS,), ("2*y1 - 1",))
WITH_ORIGIN = replace(SIGNS, parameters=("2*z1 - 1", "4*y1 - 2"), singles=(("0",),))
BELOW = "{ x[d] : forall i in 1..d: x[i] <= t[i] } for t[d]"
FOLLOW = "not known to follow its label"


@pytest.mark.parametrize(
    ("definition", "step", "reason"),
    [
        (LINEAR, replace(SIGNS, parameters=("y1",)), FOLLOW),
        (LINEAR, replace(SIGNS, singles=(("0",),)), FOLLOW),
        (LINEAR, replace(SIGNS, groups=(UNITS, UNITS)), FOLLOW),  # each point twice
        (LINEAR, replace(SIGNS, parameters=("(2*y1 - 1)*(n - 1)",)), FOLLOW),  # fails for d = 1 alone
        (LINEAR, replace(SIGNS, parameters=("(2*y1 - 1)*(1000 - n)",)), FOLLOW),  # fails late
        (LINEAR, replace(SIGNS, groups=(AxisGroup(("1",), ("1000",)),)), FOLLOW),  # the other axes add up
        (BELOW, replace(SIGNS, parameters=("2*y1 - 1",)), FOLLOW),  # another axis shuts the point out
        (AFFINE, replace(WITH_ORIGIN, parameters=("2*z1 - 1", "2*y1 - 1")), FOLLOW),
        (AFFINE, replace(SIGNS, parameters=("2*y1 - 1", "0")), "y1"),  # a scalar that differs from axis to axis
        (AFFINE, replace(SIGNS, parameters=("2*s1 - 1", "0"), sums=("y1",)), FOLLOW),
        (LINEAR, replace(SIGNS, parameters=("2*s1 - 1",), sums=("y1",)), "s1"),
        (LINEAR, replace(SIGNS, groups=(AxisGroup(("0",), ("2*y1 - 1",)),), parameters=("1",)), "y1"),
        (LINEAR, replace(SIGNS, parameters=("(2*y1 - 1)*(n - 1)/(n - 1)",)), "undefined|follow"),
        (AFFINE, replace(SIGNS, parameters=("0/s1", "2*y1 - 1"), sums=("y1",)), "undefined"),
        (LINEAR, replace(SIGNS, parameters=("(2*y1 - 1)*(2 + B(30, 7))",)), "not known exactly"),
        (LINEAR + " in reals(0, inf)", SIGNS, "allowed"),
        (LINEAR + " where sum(i in 1..d: w[i]^2) <= 1000", SIGNS, "allowed"),
        (LINEAR + " where exists i in 1..d: w[i] > 0", SIGNS, "allowed"),
        (LINEAR.replace("x[d] :", "x[d] where forall i in 1..d: x[i] > 0 :"), SIGNS, "domain"),
        (LINEAR.replace("x[d] :", "x[d] where exists i in 1..d: x[i] = 0 :"), SIGNS, "domain"),  # d = 1
        (AFFINE.replace("x[d] :", "x[d] where sum(i in 1..d: x[i]) = 1 :"), WITH_ORIGIN, "domain"),
        (LINEAR.replace("w[i]*", "(i - 1)*w[i]*"), SIGNS, "number of an axis"),
        (AFFINE.replace("+ c", "+ w[1]"), WITH_ORIGIN, "same number"),
        (LINEAR, replace(SIGNS, groups=()), "no groups"),
        (LINEAR, replace(SIGNS, groups=(UNITS,) * 5), "too many"),
        (LINEAR, replace(SIGNS, singles=(("0",),) * 4), "too many"),
        (LINEAR, replace(SIGNS, parameters=()), "wrong length"),
        (LINEAR, replace(SIGNS, groups=(AxisGroup(("0",), ()),)), "wrong length"),
    ],
)
def test_a_wrong_witness_is_rejected(definition, step, reason):
    with pytest.raises(Rejected, match=reason):
        accepted(definition, step)


def test_the_witnesses_from_which_those_are_made_are_accepted():
    for definition, step in (LINEAR, SIGNS), (AFFINE, WITH_ORIGIN), (BELOW, replace(SIGNS, parameters=("y1",))):
        assert accepted(definition, step).facts


def test_nothing_is_shown_where_there_is_no_axis():
    # The constraint holds whenever there is an axis. At d = 0 there is no member, and `vc` is -1.
    family = f"family F(d) = {{ x[d + 1] : {SUM} >= 0 }} for w[d] where exists i in 1..d: w[i] != 0"
    certificate = genuine(f"{family}\nforall d in 1..inf: vc(F(d)) >= d")
    assert verified(certificate)
    steps = [{**step, "about": _from_zero(step["about"])} for step in certificate["steps"]]
    assert rejection(certificate | {"claim": _from_zero(certificate["claim"]), "steps": steps})


def _from_zero(about):
    return about.replace("1..inf", "0..inf") if isinstance(about, str) else about | {"text": _from_zero(about["text"])}


def test_a_witness_alone_gives_no_larger_bound():
    assert rejection(forged("forall d in 1..inf: vc(linear(d)) >= d + 1", replace(SIGNS, about="linear(d)")))


def test_the_explanation_gives_the_points_and_the_member():
    text = " ".join(sp.check("forall m in 1..inf: vc(balls(m)) > m", theorems=False).explain().split())
    assert "For each axis i in 1..m, take the point with x[i] = 1 and all other coordinates 0, labelled y[i]." in text
    assert "Also take the origin, labelled z." in text
    assert "take the member with c[i] = " in text
