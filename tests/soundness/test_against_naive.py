"""Random claims about finite things get the verdict of the naive evaluator."""

from dataclasses import replace
from random import Random
from typing import get_args

import pytest

import naive
import shatterproof as sp
from effort import cases
from random_claims import Claims, Term, all_systems, meaning, some_domain, some_samples
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.encoding import DEFAULT_ENCODING
from shatterproof.kernel.core.errors import TooLarge, Undefined
from shatterproof.kernel.core.evaluator.functions import BUILTINS, library
from shatterproof.kernel.core.logic.circuit import atoms, is_truth, replace_atoms
from shatterproof.kernel.core.spaces.domains import Systems
from shatterproof.kernel.core.spaces.systems import Membership
from shatterproof.kernel.proof import Proof, Setting
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import AGGREGATES, QUANTIFIERS, NodeKind

STANDARD = library()
KINDS = {
    "listed": (150, lambda claims: claims.term("formula", 4, {})),
    "values": (100, lambda claims: claims.compared(claims.term("number", 3, {}))),
    "compiled": (60, lambda claims: claims.summed(3, claims.some_domains()[0])),
    "short as long": (
        60,
        lambda claims: claims.unlisted(3, some_domain(claims.random, claims.random.choice([2, 2, 3]))),
    ),
    "systems": (50, lambda claims: claims.unlisted(3, all_systems(claims.random.choice([0, 1, 2, 2, 2, 3])))),
    "long": (8, lambda claims: claims.unlisted(2, some_domain(claims.random, 7))),
    "long sums": (3, lambda claims: claims.summed(2, some_domain(claims.random, 7))),
    "samples": (30, lambda claims: claims.summed(3, some_samples(claims.random))),
}
NOTHING_LISTED = replace(DEFAULT_ENCODING, listed=1, listed_for_extrema=1, searched=0, searched_if_few=0, compiled=0)
THRESHOLDS = {  # with these, small cases are treated as large ones are
    "systems": ("search.quantified_systems._FEWEST_SYMMETRIC", 1),
    "compiled": ("kernel.core.fast.entry.WORTHWHILE", 0),
    "short as long": ("search.dimension.families.DEFAULT_ENCODING", NOTHING_LISTED),
}
FROM_FILES = {"points", "sets", "matrix", "graph", "graphs", "given", "closed_neighborhoods", "open_neighborhoods"}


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
    if kind in THRESHOLDS:
        monkeypatch.setattr(f"shatterproof.{THRESHOLDS[kind][0]}", THRESHOLDS[kind][1])
    verdicts = [compare(kind, random)[0] for random in cases(KINDS[kind][0])]
    assert verdicts.count("unknown") <= len(verdicts) / 8


def test_all_the_language_is_generated():
    """But for data files, and the standard families with real parameters, which other tests take."""
    meanings = {name: STANDARD.lookup(name) for name in STANDARD.names()}
    infinite = {name for name, own in meanings.items() if getattr(own, "text", "").startswith("family")}
    missing = {*BUILTINS, *meanings} - FROM_FILES - infinite - {"polygons", "convex_sets", "<defined>"}
    missing |= {*get_args(NodeKind), *(f"binding {name}" for name in (*AGGREGATES, *QUANTIFIERS))}
    seeds = iter(range(2000))
    while missing and (seed := next(seeds, None)) is not None:
        claims = Claims(Random(seed))
        [claim] = Scope(STANDARD).read(claims.text(claims.term("formula", 4, {}).text), "<test>")
        for node in claim.formula.walk():
            missing -= {node.kind, f"{node.kind} {node.name}", node.callee and node.callee.name}
            missing -= {*node.name.split()} if node.kind in ("builtin", "fold") else set()
    assert not missing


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
    results = [compare_encoding(random)[0] for random in cases(55)]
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
    for random in cases(60):
        claims, size, (frame, combine) = Claims(random), random.randint(0, 2), random.choice(list(FRAMES.items()))
        body = claims.term("formula", 2, {"S": "system"})

        def truth(env, size=size, body=body, combine=combine):
            return combine(all(len(member) == size for member in env["S"].sets), lambda: meaning(body, env)[0])

        formula = Term(frame.format(f"forall Z in S: size(Z) = {size}", body.text), truth)
        results.append(check_encoding(claims, formula, random.choice([2, 2, 3]))[0])
    assert results.count("encoded") > len(results) / 2
