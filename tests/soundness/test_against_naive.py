"""Random claims about finite things get the verdict of the naive evaluator."""

import pytest

import naive
import shatterproof as sp
from effort import cases
from random_claims import Claims, Term, all_systems, many_subsets, meaning
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.evaluator.functions import library
from shatterproof.kernel.core.logic.circuit import atoms, is_truth, replace_atoms
from shatterproof.kernel.core.spaces.domains import Systems
from shatterproof.kernel.core.spaces.systems import Membership
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source

KINDS = {
    "listed": (500, lambda claims: claims.term("formula", 4, {})),
    "systems": (100, lambda claims: claims.unlisted(3, all_systems(claims.random.choice([0, 1, 2, 2, 2, 3])))),
    "subsets": (8, lambda claims: claims.unlisted(2, many_subsets())),
}


def compare(kind, random):
    """Half of the claims are negated, so a claim and its negation are held to the one answer."""
    claims, negated = Claims(random), random.random() < 0.5
    formula = KINDS[kind][1](claims)
    text = claims.text(f"not ({formula.text})" if negated else formula.text)
    truth, defined = meaning(formula)
    try:
        verdict = sp.check(text, timeout=3).verdict
    except Undefined:
        assert not defined, text
        return "error", text
    except TooLarge:
        return "unknown", text
    assert verdict in ("unknown", None if truth is None else "proved" if truth != negated else "refuted"), text
    return verdict, text


@pytest.mark.parametrize("kind", KINDS)
def test_verdicts(kind, monkeypatch):
    monkeypatch.setattr("shatterproof.search.quantified_systems._FEWEST_SYMMETRIC", 1)
    verdicts = [compare(kind, random)[0] for random in cases(KINDS[kind][0])]
    assert verdicts.count("unknown") <= len(verdicts) / 8


def compare_encoding(random):
    claims, n = Claims(random), random.choice([1, 2, 2, 2, 3])
    return check_encoding(claims, claims.term("formula", 3, {"S": "system"}), n)


def check_encoding(claims, formula, n):
    scope = Scope(library())
    scope.read(claims.text(""), "<test>")
    node = scope.term(Source(formula.text, "<test>"), ["S"])
    text = f"{claims.text(formula.text)} on {n} points"
    try:
        with time_limit(1):
            encoded, failure = Proof(node, Setting()).evaluate(node, {"S": Systems(n).fresh("S")})
    except (Undefined, TooLarge, OutOfTime):
        return "error", text
    if not is_truth(encoded) or not all(isinstance(atom.meaning, Membership) for atom in atoms(encoded, failure)):
        return "unknown", text
    for system in naive.systems(n):
        masks = {sum(1 << x - 1 for x in member) for member in system.sets}
        value, fails = (replace_atoms(f, lambda atom, m=masks: atom.meaning.index in m) for f in (encoded, failure))
        assert fails or value is meaning(formula, {"S": system})[0], f"{text}, at {system}"
    return "encoded", text


def test_the_encoding_of_an_unknown_system_is_right_for_every_system():
    results = [compare_encoding(random)[0] for random in cases(150)]
    assert results.count("encoded") > len(results) / 2


@pytest.mark.parametrize(
    "formula",
    [
        Term("count(A in S: true) = 2", lambda env: len(env["S"].sets) == 2),
        Term("sum(A in S, C in S: 1) = 4", lambda env: len(env["S"].sets) == 2),
        Term("argmax(A in S: size(A)) = {1}", lambda env: max(naive.listed(env["S"]), key=len) == {1}),
    ],
    ids=lambda formula: formula.text,
)
def test_aggregates_count_only_the_sets_that_are_there(formula):
    assert check_encoding(Claims(None), formula, 2)[0] == "encoded"


FRAMES = {
    "({0}) and ({1})": lambda condition, body: condition and body(),
    "({0}) implies ({1})": lambda condition, body: not condition or body(),
    "not ({0}) or ({1})": lambda condition, body: not condition or body(),
    "({0}) or ({1})": lambda condition, body: condition or body(),
    "(({0}) and true) or ({1})": lambda condition, body: condition or body(),
    "exists z in 1..2 where (z = 1 implies ({0})): z = 2 and ({1})": lambda _, body: body(),
    "forall z in 1..2 where ({0}): ({1})": lambda condition, body: not condition or body(),
}


def test_a_condition_rules_out_sets_only_where_it_holds():
    results = []
    for random in cases(100):
        claims, size, (frame, combine) = Claims(random), random.randint(0, 2), random.choice(list(FRAMES.items()))
        body = claims.term("formula", 2, {"S": "system"})

        def truth(env, size=size, body=body, combine=combine):
            return combine(all(len(member) == size for member in env["S"].sets), lambda: meaning(body, env)[0])

        formula = Term(frame.format(f"forall Z in S: size(Z) = {size}", body.text), truth)
        results.append(check_encoding(claims, formula, random.choice([2, 2, 3]))[0])
    assert results.count("encoded") > len(results) / 2
