"""A statement about the systems of one size is left to SAT, after a brief attempt by the lemmas for every size."""

import shatterproof as sp
from shatterproof.search import systems
from shatterproof.search.systems.instantiation import Search


def test_the_lemmas_still_serve_where_sat_is_hopeless():
    result = sp.assert_proved("let holds(n) = forall S in systems(n): size(S) <= sauer(n, vc(S))\nholds(14)")
    assert [step["rule"] for step in result.certificate["steps"]] == ["sets"]


def test_they_do_not_hold_up_sat(monkeypatch):
    steps = []
    monkeypatch.setattr(Search, "run", lambda _: iter(lambda: steps.append(1), "never"))
    triples = "let most(n) = max(S in systems(n) where (forall A in S: size(A) = 3) and vc(S) <= 2: size(S))"
    sp.assert_proved(f"{triples}\nmost(7) < 17")
    assert 0 < len(steps) <= systems._BRIEF * systems._STEPS_IN_A_SLICE
