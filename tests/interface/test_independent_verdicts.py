"""Nothing that a search does to the objects in its reach can change a verdict."""

from dataclasses import replace

import shatterproof as sp
from shatterproof.kernel.proof import Proof
from shatterproof.search import settle

FALSE = "vc(disks) < 3"


def test_facts_that_the_search_makes_up_prove_nothing(monkeypatch):
    def make_up_a_fact(prover, want):
        prover.facts.add([(("all", want.goal.args[0]), (3, 7))], "made up")  # 3 points have at most 7 traces
        return []

    monkeypatch.setattr(settle, "strategy", make_up_a_fact)
    result = sp.check(FALSE)
    assert (result.verdict, result.reason) == ("rejected", "the steps do not settle the claim")


def test_the_memory_of_the_search_proves_nothing(monkeypatch):
    def poisoned(claim, reader, theorems, cache, formula, usual=settle.settle):
        proof = Proof(claim.formula, {}, reader, cache.memory)
        proof.evaluate = lambda: (True, False)
        assert proof.conclude() == (True, False)  # which the memory now holds
        attempt = usual(claim, reader, theorems, cache, formula)
        assert attempt.certificate["verdict"] == "proved"
        return attempt

    monkeypatch.setattr("shatterproof.run.session.settle", poisoned)
    assert sp.check(FALSE).verdict == "rejected"


def test_data_that_the_search_has_changed_prove_nothing(monkeypatch):
    def with_other_data(*arguments, usual=settle.settle):
        attempt = usual(*arguments)
        for data in attempt.certificate["data"].values():
            data["list"][0] = 2
        return replace(attempt, certificate=attempt.certificate | {"verdict": "proved"})

    monkeypatch.setattr("shatterproof.run.session.settle", with_other_data)
    result = sp.check("L[1] = 2", L=[1])
    assert (result.verdict, result.reason) == ("rejected", "the certificate is for other data")
