"""Nothing that a search does to the objects in its reach can change a verdict."""

from contextlib import suppress
from dataclasses import replace

import pytest

import shatterproof as sp
from shatterproof.kernel.api import Answer, List, Proof, Setting, parsed_claim
from shatterproof.kernel.core.spaces.incidence import Incidence
from shatterproof.kernel.facts import GrowthAtMost
from shatterproof.search import large_systems, settle

FALSE = "vc(disks) < 3"


def test_the_search_has_no_way_to_add_a_fact():
    facts = settle.new_prover(parsed_claim("true", [])).facts
    assert not hasattr(facts, "add")
    with pytest.raises(TypeError):
        facts._table[GrowthAtMost, None] = []


def test_facts_that_the_search_makes_up_prove_nothing(monkeypatch):
    def make_up_a_fact(prover, open_goal):
        disks = open_goal.goal.space
        prover.proof._table[GrowthAtMost, disks] = [(GrowthAtMost(disks, 3, 7), 0)]
        return []

    monkeypatch.setattr(settle, "strategy", make_up_a_fact)
    result = sp.check(FALSE)
    assert (result.verdict, result.reason) == ("rejected", "the steps do not settle the claim")


def test_the_cache_of_the_search_proves_nothing(monkeypatch):
    def poisoned(claim, read, theorems, cache, *others, usual=settle.settle):
        proof = Proof(claim.formula, Setting(cache=cache.steps))
        proof.evaluate = lambda: (True, False)
        assert proof.conclude() == (True, False)  # which the cache now holds
        attempt = usual(claim, read, theorems, cache, *others)
        assert attempt.certificate.answer.verdict == "proved"
        return attempt

    monkeypatch.setattr("shatterproof.run.session.settle", poisoned)
    assert sp.check(FALSE).verdict == "rejected"


def test_estimates_that_the_search_makes_up_prove_nothing(monkeypatch):
    monkeypatch.setattr(settle.Estimator, "__call__", lambda *_: frozenset([1]))
    assert sp.check("forall x in reals(0, 1): exp(x) > 2*x + 1").verdict != "proved"


@pytest.mark.parametrize("in_place", [False, True])
def test_data_that_the_search_has_changed_prove_nothing(monkeypatch, in_place):
    def with_other_data(*arguments, usual=settle.settle):
        attempt = usual(*arguments)
        [(key, value)] = attempt.certificate.data.items()
        value.items = (2,)
        data = {key: value if in_place else List([2])}
        return replace(attempt, certificate=replace(attempt.certificate, answer=Answer("proved"), data=data))

    monkeypatch.setattr("shatterproof.run.session.settle", with_other_data)
    result = sp.check("L[1] = 2", L=[1])
    assert result.verdict == "rejected"
    assert result.reason == ("the steps lead to another answer" if in_place else "the certificate is for other data")


def test_an_earlier_claim_lends_nothing_of_the_checkers(monkeypatch, tmp_path):
    def with_lent_data_changed(claim, read, theorems, cache, formula, borrowed, *others, usual=settle.settle):
        for value in (value for lent in borrowed.earlier for value in lent.certificate.data.values()):
            value.items = (2,)
        for value in borrowed.data.values():
            value.items = (2,)
        return usual(claim, read, theorems, cache, formula, borrowed, *others)

    monkeypatch.setattr("shatterproof.run.session.settle", with_lent_data_changed)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.csv").write_text("1\n")
    (tmp_path / "earlier.claims").write_text('claim single: size(points("one.csv")) = 1\n')
    result = sp.check('claim by single: points("one.csv")[1] = 2', using="earlier.claims")
    assert (result.verdict, result.reason) == ("rejected", "the steps lead to another answer")


@pytest.fixture
def long_cycle(tmp_path):
    """The VC dimension of a system that is too large for the evaluator. It is 2."""
    (file := tmp_path / "cycle.txt").write_text("".join(f"{v} {(v + 1) % 3000}\n" for v in range(3000)))
    return f'vc(closed_neighborhoods(graph("{file.as_posix()}")))'


def test_an_exhaustion_that_the_search_makes_up_proves_nothing(monkeypatch, long_cycle):
    monkeypatch.setattr("shatterproof.run.checking.Checker.shattering", lambda *_: lambda k: None)
    result = sp.check(f"{long_cycle} < 2")
    assert result.verdict == "rejected" and "more points are shattered" in result.reason


class Two(int):
    """A key for 2 that does not compute as 2."""

    def __sub__(self, other):
        return 10**6


@pytest.mark.parametrize("meddle", [lambda ask: ask.__self__._answers.update({2: None}), lambda ask: ask(Two(2))])
def test_the_search_cannot_write_what_the_checker_remembers(monkeypatch, long_cycle, meddle):
    def meddling(*arguments, usual=large_systems._routine):
        ask = yield from usual(*arguments)
        with suppress(AttributeError):
            meddle(ask)
        return ask

    monkeypatch.setattr(large_systems, "_routine", meddling)
    assert sp.check(f"{long_cycle} < 2").verdict == "refuted"


def test_only_the_checker_goes_through_a_large_system(monkeypatch, long_cycle):
    def counted(incidence, k, usual=Incidence._search):
        sizes.append(k)
        return usual(incidence, k)

    sizes = []
    monkeypatch.setattr(Incidence, "_search", counted)
    assert sp.evaluate(long_cycle).value == 2
    assert sizes == [1, 2, 3]
