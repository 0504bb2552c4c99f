import random

import pytest

from clause_sets import random_clauses, satisfiable
from shatterproof.clock import OutOfTime, time_limit
from shatterproof.kernel.core.errors import Rejected
from shatterproof.kernel.core.sat import lrat
from shatterproof.search.sat.decide import Unsatisfiable, decide

SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
PROOF = "5 1 0 1 2 0\n5 d 1 2 0\n6 0 5 3 4 0\n"


@pytest.fixture(params=[False, True], ids=["interpreted", "compiled"])
def check(request):
    return lambda clauses, *chunks: lrat.check_lrat(clauses, [chunk.encode() for chunk in chunks], large=request.param)


@pytest.mark.parametrize(
    ("clauses", "proof"),
    [
        (SQUARE, PROOF),
        (SQUARE, "\n  5  1 0 1 2 0 \n999999999999999999 0 5 3 4 0\n"),
        ([[1], []], "3 0 2 0\n"),
        ([[]], "2 0 1 0\n"),
        ([(1, 1), (-1, -1, -1)], "3 0 1 2 0\n"),
        ([[9_000_000], [-9_000_000]], "3 0 1 2 0\n"),
    ],
)
def test_accepts(check, clauses, proof):
    check(clauses, proof)


def test_chunks_may_end_anywhere(check):
    check(SQUARE, *PROOF)


@pytest.mark.parametrize(
    ("clauses", "proof", "reason"),
    [
        (SQUARE, "", "does not derive the empty clause"),
        ([], "", "does not derive the empty clause"),
        ([[]], "", "does not derive the empty clause"),
        (SQUARE, "5 1 0 1 2 0\n", "does not derive the empty clause"),
        (SQUARE, "5 d 0\n", "does not derive the empty clause"),
        ([], "1 0 0\n", "end without a conflict"),
        (SQUARE, "5 0\n", "end without a conflict"),
        (SQUARE, "5 0 0\n", "end without a conflict"),
        (SQUARE, "5 1 0 1 0\n", "end without a conflict"),
        ([[1]], "2 0 1 1 0\n", "end without a conflict"),
        (SQUARE, "5 0 1 0\n", "not unit"),
        ([[1, -1], [1]], "3 0 1 2 0\n", "not unit"),
        (SQUARE, "5 1 0 1 2 0\n6 0 1 0\n", "after clause 5: a hint is not unit"),
        (SQUARE, "5 0 5 0\n", "hint is not a live clause"),
        (SQUARE, "5 0 6 0\n6 0 5 0\n", "hint is not a live clause"),
        (SQUARE, "4 d 2 0\n5 1 0 1 2 0\n", "hint is not a live clause"),
        (SQUARE, "5 1 0 -1 2 0\n", "hint is not a live clause"),
        (SQUARE, "5 1 0 0 1 2 0\n", "hint is not a live clause"),
        (SQUARE, "4 d 1 1 0\n", "deleted clause is not live"),
        (SQUARE, "4 1 0 1 2 0\n", "ids do not rise"),
        (SQUARE, "5 1 0 1 2 0\n5 0 1 0\n", "ids do not rise"),
        (SQUARE, "0 0 1 0\n", "ids do not rise"),
        (SQUARE, "-5 0 1 0\n", "ids do not rise"),
        (SQUARE, "5 3 0 1 0\n", "variable is not in the formula"),
        (SQUARE, "5 -4 0 1 2 0\n", "variable is not in the formula"),
        (SQUARE, f"5 {2**32 + 1} 0 1 2 0\n", "variable is not in the formula"),
        (SQUARE, f"5 {2**64 + 1} 0 1 2 0\n", "number is too long"),
        (SQUARE, "5 1 0 1 2\n", "does not end in 0"),
        (SQUARE, "0\n", "does not end in 0"),
        (SQUARE, "5 - 1 0 1 2 0\n", "minus sign stands alone"),
        *((SQUARE, f"{line} 0\n", "out of place") for line in ["5 --1", "5 1-2", "d 1", "5 d d", "5 1 d", "5 1_0"]),
        (SQUARE, PROOF + "é\n", "out of place"),
        (SQUARE, PROOF[:-1], "cut short"),
        ([[1, 0]], "2 0 1 0\n", "0 is not a literal"),
        ([[2**64 + 1], [-1]], "3 0 1 2 0\n", "numbered above"),
    ],
)
def test_rejects(check, clauses, proof, reason):
    with pytest.raises(Rejected, match=reason):
        check(clauses, proof)


def test_clauses_that_share_a_bucket_stay_apart_as_the_table_is_rebuilt(check):
    ids = [number << 40 for number in range(1, 60)]
    lines = [*(f"{step} 1 0 1 2 0\n" for step in ids), f"5 d {' '.join(map(str, ids[1::2]))} 0\n"]
    for padding in "\n", " " * 9999 + "\n":
        check(SQUARE, *lines, padding, f"{2**50} 0 {ids[0]} 3 4 0\n")
        for absent in ids[1], 0, 1 << 39:
            with pytest.raises(Rejected, match="hint is not a live clause"):
                check(SQUARE, *lines, padding, f"{2**50} 0 {absent} 3 4 0\n")


def test_an_endless_line_is_not_gathered(check, monkeypatch):
    monkeypatch.setattr(lrat, "LINE_BYTES", 100)
    with pytest.raises(Rejected, match="line is too long"):
        check(SQUARE, *["1 " * 30] * 2)


def test_one_long_step_does_not_outlast_the_time_limit(check):
    with time_limit(0.3), pytest.raises(OutOfTime):
        check([[1] * 100_000], "2 0" + " 1" * 1_000_000 + " 0\n")


def test_no_altered_proof_refutes_a_satisfiable_formula(check):
    rng, tried = random.Random(0), 0
    for seed in range(120):
        clauses = random_clauses(seed)
        if isinstance(answer := decide(clauses), Unsatisfiable):
            check(clauses, answer.proof.lrat)
            clauses[rng.choice(answer.core)].append(9)
            clauses = [clause if index in answer.core else [9, -9] for index, clause in enumerate(clauses)]
            if satisfiable([clause for clause in clauses if 9 not in clause]):
                for _ in range(10):
                    words = answer.proof.lrat.split(" ")
                    words[rng.randrange(len(words))] = str(rng.randint(-9, 20))
                    tried += 1
                    with pytest.raises(Rejected, match="LRAT proof"):
                        check(clauses, " ".join(words))
    assert tried > 300
