import tempfile

import pytest

from clause_sets import pigeons, random_clauses, satisfiable, satisfies
from shatterproof.kernel.api import CompressedLrat, check_refutation
from shatterproof.language.errors import InputError
from shatterproof.search.sat import trim
from shatterproof.search.sat.decide import Unsatisfiable, decide
from shatterproof.search.sat.solver import LoggingSolver


def test_agrees_with_truth_tables():
    for seed in range(300):
        clauses = random_clauses(seed)
        answer = decide(clauses)
        if isinstance(answer, Unsatisfiable):
            assert not satisfiable([clauses[index] for index in answer.core])
            check_refutation([c if index in answer.core else [1, -1] for index, c in enumerate(clauses)], answer.proof)
        else:
            assert satisfies(answer.model, clauses)


def test_no_clauses_and_an_empty_clause():
    assert decide([]).model == []
    answer = decide(clauses := [[1], (), [2]])
    assert answer.core == [1]
    check_refutation(clauses, answer.proof)


def test_a_spent_budget_gives_none():
    assert decide(pigeons(9), 100) is None


def test_a_long_proof_is_compressed_and_the_same_when_trimmed_by_compiled_code(monkeypatch):
    answer = decide(clauses := [[100], [-100, 101, 101], *pigeons(7)])
    assert isinstance(answer.proof, CompressedLrat)
    check_refutation(clauses, answer.proof)
    monkeypatch.setattr(trim, "LARGE_BYTES", 0)
    monkeypatch.setattr(trim, "_NUMBERS_PER_CHUNK", 1000)
    assert decide(clauses) == answer


def test_every_lemma_is_used_and_few_outlive_their_use():
    clauses = pigeons(7)
    lines = [line.split() for line in b"".join(decide(clauses).proof.text()).splitlines()]
    lemmas = [line for line in lines if line[1] != b"d"]
    assert [int(line[0]) for line in lemmas] == list(range(len(clauses) + 1, len(clauses) + len(lemmas) + 1))
    hints = {hint for line in lemmas for hint in line[line.index(b"0") :]}
    assert all(line[0] in hints for line in lemmas[:-1])
    assert sum(len(line) - 3 for line in lines if line[1] == b"d") > 0.9 * len(lemmas)


def test_a_full_temporary_folder_is_a_clear_error(monkeypatch):
    whole = LoggingSolver.trace
    monkeypatch.setattr(LoggingSolver, "trace", lambda solver: whole(solver)[:500])
    with pytest.raises(InputError, match="is the disk full"):
        decide(pigeons(5))


def test_a_missing_temporary_folder_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    with pytest.raises(InputError, match="Set TMPDIR"):
        decide([[1]])
