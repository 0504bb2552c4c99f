import errno
import os
import random
from dataclasses import replace

import pytest

from clause_sets import in_memory, pigeons, satisfies
from shatterproof.clock import OutOfTime
from shatterproof.kernel.api import PlainLrat, check_refutation
from shatterproof.language.errors import InputError
from shatterproof.search.sat import cubes
from shatterproof.search.sat.decide import Unsatisfiable, decide
from shatterproof.search.sat.workers import workers

HARD = pigeons(7)


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    for name, value in {"EASY_CONFLICTS": 1, "CUBE_CONFLICTS": 400, "FIRST_LEVELS": 3}.items():
        monkeypatch.setattr(cubes, name, value)


@pytest.fixture
def solved(monkeypatch):
    """The cubes that are solved in this process."""
    log, solve = [], cubes._solve
    monkeypatch.setattr(cubes, "_solve", lambda formula, cube, n: log.append(cube) or solve(formula, cube, n))
    return log


def run(jobs=1, folder=None, clauses=HARD, branch=()):
    with workers(jobs, None, folder):
        answer = decide(clauses, branch=branch)
    return replace(answer, proof=in_memory(answer.proof)) if isinstance(answer, Unsatisfiable) else answer


def kept(folder):
    return {path: path.read_bytes() for path in sorted(folder.glob("*/*"))}


def test_hard_cubes_are_split_again_and_jobs_change_nothing():
    answer = run()
    assert len(answer.proof.cubes) > 8
    check_refutation(HARD, answer.proof)
    assert run(jobs=2) == answer


def test_splits_follow_the_branch_variables():
    assert {abs(cube.assume[0]) for cube in run(branch=[1000, 30]).proof.cubes} == {30}


def test_a_budget_or_an_easy_goal_makes_no_cubes():
    with workers(2):
        assert decide(HARD, 10) is None
        assert isinstance(decide([[1], [-1]]).proof, PlainLrat)


@pytest.mark.parametrize("jobs", [1, 2])
def test_agrees_with_one_solver(jobs, monkeypatch):
    monkeypatch.setattr(cubes, "CUBE_CONFLICTS", 10)
    rng = random.Random(1)
    formulas = [[[rng.choice([-v, v]) for v in rng.sample(range(1, 41), 3)] for _ in range(175)] for _ in range(20)]
    with workers(jobs):
        answers = list(map(decide, formulas))
    assert len(set(map(type, answers))) == 2
    for clauses, answer in zip(formulas, answers, strict=True):
        if isinstance(answer, Unsatisfiable):
            check_refutation([c if index in answer.core else [1, -1] for index, c in enumerate(clauses)], answer.proof)
        else:
            assert satisfies(answer.model, clauses)


def test_a_run_that_timed_out_resumes(tmp_path, monkeypatch, solved):
    whole, everything = run(), solved.copy()
    solved.clear()

    def tick():
        if len(solved) == 5:
            raise OutOfTime

    with monkeypatch.context() as patch, pytest.raises(OutOfTime):
        patch.setattr(cubes, "tick", tick)
        run(folder=tmp_path)
    assert run(folder=tmp_path) == whole
    assert len(everything) <= len(solved) <= len(everything) + 1


def test_damaged_and_misplaced_files_are_solved_again(tmp_path, solved):
    whole, files = run(folder=tmp_path), kept(tmp_path)
    a, b, c, d, e = [path for path, data in files.items() if b"core" in data][:5]
    a.write_bytes(b"")
    b.write_bytes(files[b][:-20])
    c.write_bytes(files[c][:-3] + b"\xff]}")
    d.write_bytes(files[e])
    solved.clear()
    assert run(folder=tmp_path) == whole
    assert len(solved) == 4
    assert kept(tmp_path) == files


def test_another_formula_shares_no_cubes(tmp_path):
    run(folder=tmp_path)
    assert satisfies(run(folder=tmp_path, clauses=HARD[1:]).model, HARD[1:])


def test_the_same_formula_numbered_otherwise_shares_no_cubes(tmp_path):
    run(folder=tmp_path)
    renamed = [[literal + (1 if literal > 0 else -1) for literal in clause] for clause in HARD]
    for clauses in HARD[::-1], renamed:
        check_refutation(clauses, run(folder=tmp_path, clauses=clauses).proof)
    assert len(list(tmp_path.iterdir())) == 3


def test_a_full_disk_loses_no_cube(tmp_path, monkeypatch, solved):
    def fsync(_):
        if len(solved) == 4:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(InputError, match=r"cannot write .*\.cube: No space left"):
        patch.setattr(os, "fsync", fsync)
        run(folder=tmp_path)
    before, finished = kept(tmp_path), set(solved[:3])
    assert [path.suffix for path in before] == [".cube"] * 4
    solved.clear()
    check_refutation(HARD, run(folder=tmp_path).proof)
    assert not finished & set(solved)
    assert before.items() <= kept(tmp_path).items()
