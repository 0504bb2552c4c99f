"""What a run has worked out for the verdict is not worked out again."""

import pytest

import shatterproof as sp
from shatterproof.kernel.core.evaluator import evaluate


@pytest.mark.parametrize(("bound", "counterexample"), [(90, None), (80, {"n": "9"})])
def test_the_summary_of_a_plain_evaluation_repeats_no_loop(bound, counterexample, monkeypatch):
    loops, quantify = [], evaluate.quantify
    monkeypatch.setattr(evaluate, "quantify", lambda *args: loops.append(args) or quantify(*args))
    assert sp.check(f"forall n in 1..9: n^2 < {bound}").counterexample == counterexample
    assert len(loops) == 1


def test_only_the_verdict_replays_a_lemma(monkeypatch):
    monkeypatch.setattr("shatterproof.search.earlier.check_earlier", None)
    result = sp.assert_proved("forall x in reals, y in reals, z in reals: exp(x*y + z) >= 1 + x*y + z")
    assert result.certificate["earlier"]
