"""Solves a hard formula in cubes: sets of assumed literals that between them cover every assignment.

Each cube has a budget of conflicts, and is split again if it spends it. Nothing depends on the clock or on which
cube ends first, so the refutation is the same for any number of jobs, and after any number of restarts.
"""

import json
import os
import zlib
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from itertools import chain

from shatterproof.clock import tick
from shatterproof.kernel.api import Clause, Cube, CubeAndConquer
from shatterproof.search.sat.answers import Satisfied, Unsatisfiable, attempt
from shatterproof.search.sat.checkpoints import Assumptions, Checkpoints
from shatterproof.search.sat.proof_files import ProofFile
from shatterproof.search.sat.solver import Solver
from shatterproof.search.sat.workers import Workers

EASY_CONFLICTS = 50_000
"""A formula that takes more is hard."""
CUBE_CONFLICTS = 400_000
FIRST_LEVELS, LEVELS = 6, 4
"""The variables that the first split assumes in each cube, and that a later one adds."""

CubeResult = Unsatisfiable | Satisfied | list[Assumptions]


def begun(clauses: Sequence[Clause], branch: Sequence[int], workers: Workers) -> bool:
    """Whether an earlier run has found the formula hard."""
    if workers.folder is None or not os.path.isdir(workers.folder):
        return False
    return Checkpoints(workers.folder, _text(clauses, branch)).load(()) is not None


def conquer(clauses: Sequence[Clause], branch: Sequence[int], workers: Workers) -> Unsatisfiable | Satisfied:
    """Decide `clauses`, splitting on the variables of `branch` in their order, and then on the most frequent."""
    text = _text(clauses, branch)
    checkpoints = Checkpoints(workers.folder, text)
    first = checkpoints.load(())
    if not isinstance(first, list):
        first = _split(clauses, branch, ())
        if len(first) == 1:
            return attempt(clauses, None)
        checkpoints.save((), first)
    proof_file, proofs, core = ProofFile(), {}, set()
    with closing(_leaves(zlib.compress(text, level=1), first, workers, checkpoints)) as answers:
        for cube, answer in answers:
            if isinstance(answer, Satisfied):
                return answer
            proofs[cube] = proof_file.kept(answer.lrat)
            core.update(answer.core)
    cubes = sorted(proofs)
    cover = attempt([[-literal for literal in cube] for cube in cubes], None)
    if not isinstance(cover, Unsatisfiable):
        raise RuntimeError("the cubes do not cover every assignment")
    proof = CubeAndConquer(tuple(Cube(cube, proofs[cube]) for cube in cubes), cover.lrat)
    return Unsatisfiable(proof, sorted(index for index in core if index < len(clauses)))


def _text(clauses: Sequence[Clause], branch: Sequence[int]) -> bytes:
    return json.dumps([list(clauses), list(branch)]).encode()


def _leaves(
    formula: bytes, cubes: list[Assumptions], workers: Workers, checkpoints: Checkpoints
) -> Generator[tuple[Assumptions, Unsatisfiable | Satisfied], None, None]:
    """The answer for each cube, or for its parts, in the order in which they are found."""
    running: dict[Future[bytes], Assumptions] = {}
    try:
        while cubes or running:
            outcome: CubeResult | None
            if cubes:
                tick()
                cube = cubes.pop()
                outcome = checkpoints.load(cube)
                if outcome is None and workers.pool:
                    running[workers.pool.submit(partial(_solve, formula, cube, CUBE_CONFLICTS))] = cube
                    continue
                if outcome is None:
                    checkpoints.save(cube, outcome := _solve(formula, cube, CUBE_CONFLICTS))
            elif workers.pool:
                cube = running.pop(future := workers.pool.first_done(running))
                checkpoints.save(cube, outcome := workers.pool.result(future))
            if isinstance(outcome, list):
                cubes += outcome
            elif outcome:
                yield cube, outcome
    finally:
        if workers.pool:
            workers.pool.cancel(list(running))


def _solve(formula: bytes, cube: Assumptions, conflicts: int) -> CubeResult:
    clauses, branch = json.loads(zlib.decompress(formula))
    within = [*clauses, *([literal] for literal in cube)]
    if answer := attempt(within, conflicts):
        return answer
    parts = _split(clauses, branch, cube)
    return parts if len(parts) > 1 else _solve(formula, cube, 2 * conflicts)


def _split(clauses: Sequence[Clause], branch: Sequence[int], cube: Assumptions) -> list[Assumptions]:
    """Longer cubes that cover `cube`; or just `cube`, if no variable is open."""
    uses = Counter(map(abs, chain.from_iterable(clauses)))
    order = [
        variable for variable in dict.fromkeys(chain(map(abs, branch), dict(uses.most_common()))) if uses[variable]
    ]
    with Solver(clauses) as solver:
        return list(_parts(solver, order, cube, LEVELS if cube else FIRST_LEVELS))


def _parts(solver: Solver, order: list[int], cube: Assumptions, levels: int) -> Iterator[Assumptions]:
    """Split on the first variable that propagation leaves open both ways."""
    implied = solver.implied(cube) if levels else None
    if implied is not None:
        settled = set(map(abs, chain(cube, implied)))
        for variable in order:
            tick()
            if variable not in settled and all(solver.implied((*cube, v)) is not None for v in (variable, -variable)):
                yield from _parts(solver, order, (*cube, variable), levels - 1)
                yield from _parts(solver, order, (*cube, -variable), levels - 1)
                return
    yield cube
