"""The rule for all finite systems where a condition is stricter than the language, or a domain has no value."""

import pytest
from flint import fmpq

from forging import forged, linear, rejection
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.evaluator.binders import Quantified
from shatterproof.kernel.core.logic.circuit import atoms, replace_atoms
from shatterproof.kernel.core.rules.arguments import Argument
from shatterproof.kernel.core.rules.step import Binders
from shatterproof.kernel.core.signs.atoms import instance
from shatterproof.kernel.core.signs.possible import unestimated
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.kernel.theories.systems.rules import BySets, Grounding, OfSmaller, SpecialCase
from shatterproof.kernel.verify import parsed_claim


def grounding(text, definitions=()):
    claim = parsed_claim(text, definitions)
    return Grounding(Proof(claim, Setting()).context(), Quantified.of(claim, len(claim.args) - 1, {}))


@pytest.mark.parametrize(
    "inner",
    [
        "exists w in -inf..inf: w = -1 and w^size(X) != 0",
        "exists w in 0..inf: w = 1 and count(j in 1..1: exists k in 0..1: 1/(w - k) > 0) = 1",
        "exists w in 0..inf: count(j in 1..1: exists k in 0..1: (k = 0 and w = 0) or 1/(1 - k) < 0) = 1",
        "exists w in 0..inf: w in [0, (1, 2)]",
        "exists w in 0..inf: (if w < 5 then w else 0) in [0, (1, 2)]",
        "exists w in -inf..inf: binom(inf, w) = 0",
        "exists w in -inf..inf: sauer(inf, w) = 0",
    ],
)
def test_an_example_is_not_held_to_conditions_that_a_number_escapes(inner):
    """Or else the named example would refute the statement that the special case proves."""
    with unestimated(), pytest.raises(Rejected, match="may have a value"):
        grounding(f"forall X in finite_sets: not ({inner})")


def test_an_inner_quantifier_is_read_in_full():
    """Or else a lemma would seem to look into no point, and serve for sets of sets. This is true of integers alone."""
    is_of_integers = "let plain(a, X) = exists Z in finite_sets: Z = X"
    with unestimated(), pytest.raises(Rejected, match="may have a value"):
        grounding("forall X in finite_sets: exists k in 1..inf: plain([0][k], X)", (is_of_integers,))


def test_a_lemma_serves_for_sets_of_sets_only_if_it_is_read_exactly_at_integers():
    lemma = parsed_claim("forall X in finite_sets, a in -inf..inf: a != 1 or a^size(X) = 1", ())
    with unestimated():
        at = grounding("forall X in finite_sets, F in subsets(subsets(X)): size(F) < 0")
        assert at.instance(lemma, {"X": at.env["X"], "a": 1}) is True
        with pytest.raises(Rejected, match="may have a value"):
            at.instance(lemma, {"X": at.env["F"], "a": 1})


def test_a_lemma_says_nothing_false_of_a_power_with_a_negative_base():
    with unestimated():
        at = grounding("forall X in finite_sets, a in -inf..inf, n in 0..inf: size(X) < a + n")
        formula = at.instance(parsed_claim("forall a in {-1}, n in {1}: a^n != 0", ()), at.env)
    [a], [n] = at.env["a"].symbols, at.env["n"].symbols
    plain = [atom for atom in atoms(formula) if not any(symbol.function for symbol in atom.meaning.symbols)]
    assert replace_atoms(formula, lambda atom: instance(atom, {a: -1, n: 1}) if atom in plain else atom) is True


def test_no_system_has_a_negative_number_of_points():
    """A named example of `systems(n)` has n points, so nothing may show that there is one for n < 0."""
    with unestimated():
        at = grounding(
            "forall T in finite_systems, n in -inf..inf: "
            "n < 0 or size(trace(T, 1..n)) < 0 or (exists S in systems(n): size(S) = size(S))"
        )
        [name] = [name for name, atom in at.statements.items() if "Systems" in str(at.reading.statements[atom].key)]
        formula = SpecialCase(name, next(text for text in at.terms if text.startswith("trace"))).formula(at)
    [n] = at.env["n"].symbols
    signs = [atom for atom in atoms(formula) if atom not in at.reading.statements]
    assert replace_atoms(formula, lambda atom: instance(atom, {n: -1}) if atom in signs else atom) is True


@pytest.mark.parametrize(
    "binders",
    ["n in 0..inf: X | {n}", "Y in finite_sets: X | Y", "S in systems: X | ground(S)", "x in X, n in -inf..0: {x, n}"],
)
def test_an_infinite_set_is_no_term(binders):
    """Each term has an integer for its size, and obeys the laws of finite sets."""
    with unestimated(), pytest.raises(Rejected, match="may be infinite"):
        grounding(f"forall X in finite_sets: size(set({binders})) < inf")


@pytest.mark.parametrize(
    "binders", ["n in 0..size(X): X | {n}", "S in systems(2): X | ground(S)", "n in {1, 2}: X | {n}"]
)
def test_a_set_may_be_made_from_any_finite_domain(binders):
    with unestimated():
        assert grounding(f"forall X in finite_sets: size(set({binders})) < inf").root is False


@pytest.mark.parametrize(
    ("domain", "reason"),
    [
        ("reals(binom(inf, w), 1)", "may have a value"),
        ("(if w > 0 then 0..inf else reals(binom(inf, w), 1))", "may have a value"),
        ("(if w > 0 then 1 else reals(0, 1))", "cannot choose"),
        ("reals(count(j in 1..1: exists k in 0..1: 1/(w - k) > 0) * 0, 1)", "where each domain has a value"),
    ],
)
def test_a_hypothesis_needs_constants_that_cover_their_domains(domain, reason):
    """An integer constant y has the measure 1. So the counterexample y = 1/2 would count as smaller."""
    claim = f"forall w in -inf..-1, y in {domain}: y != 1/2"
    smaller = OfSmaller((("w", linear(-1)), ("y", linear(fmpq(1, 2)))))
    step = BySets(Binders(claim, 2), (smaller,), Argument(), "1 + floor(y) - ceil(y)")
    assert reason in rejection(forged(claim, step))


def test_no_item_lies_between_ends_that_have_no_value():
    """A number and a named example need not compare alike with such an end."""
    with unestimated():
        at = grounding("forall X in finite_sets, w in -inf..inf: w < 0 or (exists x in reals(-1, sqrt(w)): x = 0)")
        [name] = at.statements
        formula = SpecialCase(name, linear(0)).formula(at)
    [w] = at.env["w"].symbols
    signs = [atom for atom in atoms(formula) if atom not in at.reading.statements]
    assert replace_atoms(formula, lambda atom: instance(atom, {w: -1}) if atom in signs else atom) is True
