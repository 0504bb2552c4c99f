"""The rule for all finite systems: its laws and definitions against the evaluator, and what it must reject."""

from dataclasses import replace
from itertools import combinations, product

import pytest

from forging import forged, genuine, rejection, verified
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.evaluator.evaluate import Evaluator
from shatterproof.kernel.core.evaluator.knowledge import Knowledge
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Binders, Polynomial
from shatterproof.kernel.core.spaces.systems import System
from shatterproof.kernel.core.values.collections import Set, as_set
from shatterproof.kernel.core.values.conditions import Conditions
from shatterproof.kernel.format import decode
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.kernel.theories.systems.laws import SET_LAWS, SHATTERS, SYSTEMS, parsed_law
from shatterproof.kernel.theories.systems.rules import BySets, Grounding, NamedExample, OfLaw, OfSmaller, SpecialCase
from shatterproof.kernel.theories.systems.terms import FiniteSystems
from shatterproof.kernel.verify import parsed_claim


def subsets(items):
    return [part for k in range(len(items) + 1) for part in combinations(items, k)]


def systems_on(*points):
    return [System(Set(points), dict.fromkeys(masks, True)) for masks in subsets(range(2 ** len(points)))]


SETS = [Set(part) for part in subsets((1, 2, 3))]
TINY = [*systems_on(), *systems_on(2), *systems_on(1, 2), *systems_on(1, 2, 3)[::9]]
"""With the empty system and the empty ground set."""


def value(text, **env):
    return evaluate(parsed_law(text), env)


def evaluate(node, env):
    wd = Conditions()
    result = Evaluator(Knowledge({}), None, {}).value(node, env, wd)
    assert wd.failure is False
    return result


@pytest.mark.parametrize("name", [name for name in SET_LAWS if not name.startswith("B ")])
def test_each_law_holds_by_the_evaluator(name):
    *binders, body = parsed_law(SET_LAWS[name]).args
    envs = [{}]
    for binder in binders:
        domain = binder.args[0]
        listed = {"finite_sets": SETS, "finite_systems": TINY, "..": range(5)}.get(domain.name)
        envs = [e | {binder.name: x} for e in envs for x in listed or [x for x, _ in evaluate(domain, e).entries()]]
    assert envs
    assert all(evaluate(body, env) is True for env in envs)


@pytest.mark.parametrize("name", SYSTEMS)
def test_each_definition_is_the_evaluators(name):
    def seconds(system):
        points = system.points.items
        options = {"trace": map(Set, subsets(points)), "twins": points, "complements": [None], "dual": [None]}
        return options.get(name, TINY[::4])

    pairs = [(s, y) for s in TINY for y in seconds(s)]
    for x, y in [(s.points, as_set(s)) for s in TINY] if name == "system" else pairs:
        made = value(f"{name}(X)" if y is None else f"{name}(X, Y)", X=x, Y=y)
        ground, members = (as_set(value(text, X=x, Y=y)) for text in SYSTEMS[name])
        assert (as_set(made.points), as_set(made)) == (ground, members)


def test_shattering_is_the_evaluators():
    for system, points in product(TINY, SETS):
        if set(points.items) <= set(system.points.items):
            assert value(SHATTERS, X=system, Y=points, SETS=Set.of(SETS)) is value("shatters(X, Y)", X=system, Y=points)


def step(claim, *premises, measure=None):
    left = len(parsed_claim(claim, ()).args) - 1
    return BySets(Binders(claim, left), premises, Argument(), measure)


def transplanted(true, false):
    """The proof of a true claim, for a false one."""
    [found] = [each for each in decode(genuine(true)).steps if isinstance(each, BySets)]
    assert verified(forged(true, found)).answer.verdict == "proved"
    return forged(false, replace(found, about=replace(found.about, text=false)))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("forall S in systems: vc(S) >= 0", "forall S in finite_systems: vc(S) >= 0"),  # the empty system
        ("forall S in systems: size(ground(S)) > 0", "forall S in finite_systems: size(ground(S)) > 0"),
        ("forall S in systems: vc(twins(S, 1)) >= -1", "forall S in systems: vc(twins(S, 2)) >= -1"),  # no point 2
        ("forall n in 1..inf, S in systems(n): vc(twins(S, 1)) >= -1",) * 2,
    ],
)
def test_a_proof_serves_for_no_wider_claim(true, false):
    assert rejection(transplanted(true, false.replace("1..inf", "0..inf")))


ANY = "forall S in finite_systems: size(S) < 0"


@pytest.mark.parametrize(
    ("premises", "reason"),
    [
        ((), "do not clash"),
        ((OfLaw("Sauer", ()),), "no such law"),
        ((OfLaw("size", ()),), "has no value"),
        ((OfLaw("size", (("X", "T"),)),), "has not occurred"),
        ((OfLaw("vc of no sets", (("S", Polynomial.of(1)),)),), "a system of unknown size should"),
        ((OfSmaller((("S", "S"),)),), "needs a measure"),
        ((SpecialCase("0", "S"),), "has not occurred"),
    ],
)
def test_bad_premises(premises, reason):
    assert reason in rejection(forged(ANY, step(ANY, *premises)))


def test_the_hypothesis_says_nothing_of_the_counterexample_itself():
    assert "do not clash" in rejection(forged(ANY, step(ANY, OfSmaller((("S", "S"),)), measure="size(S)")))


def test_a_measure_is_an_integer():
    assert "integer" in rejection(forged(ANY, step(ANY, OfSmaller((("S", "S"),)), measure="size(S)/2")))


def test_an_example_needs_a_new_name():
    claim = parsed_claim(text := "forall S in finite_systems: not (exists A in S: true)", ())
    at = Grounding(Proof(claim, Setting()).context(), Quantified.of(claim, 1, {}))
    example = NamedExample(next(iter(at.statements)), 1)
    assert "used twice" in rejection(forged(text, step(text, example, example)))


def test_points_and_sets_are_kept_apart():
    claim = "forall S in finite_systems: size(S | ground(S)) < 0"
    assert "mixed up" in rejection(forged(claim, step(claim)))


def test_the_domain_holds_the_empty_cases():
    assert all(FiniteSystems().contains(system) is True for system in TINY)


def test_a_measure_has_a_value_everywhere():
    assert "no value" in rejection(
        forged(ANY, step(ANY, OfSmaller((("S", "S"),)), measure="growth(S, vc(S))"))  # none for the empty system
    )


def test_a_measure_takes_a_system_for_its_sets_where_the_variable_is_a_set():
    """Or else equal sets would differ as systems, and a counterexample could be smaller than itself."""
    text = "forall X in finite_sets, A in subsets(subsets(X)): size(system(X, A)) < 0"
    claim = parsed_claim(text, ())
    at = Grounding(Proof(claim, Setting()).context(), Quantified.of(claim, 2, {}), "size(set(x in X where A = A: x))")
    OfSmaller((("A", "system(X,A)"), ("X", "X"))).formula(at)
    assert {env["A"].head for _, env in at.reading.images.values()} == {"constant", "sets"}


def test_a_system_is_no_point():
    claim = "forall S in finite_systems: size(twins(dual(dual(S)), S)) < 0"
    assert "no point" in rejection(forged(claim, step(claim)))


@pytest.mark.parametrize(("n", "k"), list(product(range(4), repeat=2)))
def test_b_is_a_bound_that_is_attained(n, k):
    most = max(value("size(X)", X=s) for s in systems_on(*range(1, n + 1)) if value("vc(X)", X=s) < k)
    assert verified(genuine(f"B({n}, {k}) = {most}")).answer.verdict == "proved"
