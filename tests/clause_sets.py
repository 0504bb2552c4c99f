"""Formulas for the tests of the propositional layer, and tasks that workers can import."""

import os
import random
import signal
import time
from dataclasses import is_dataclass, replace
from functools import partial
from itertools import combinations, product
from pathlib import Path

import psutil

from shatterproof.kernel.api import FileSlice
from shatterproof.language.errors import InputError, Place
from shatterproof.search.sat import cubes
from shatterproof.search.sat.decide import decide
from shatterproof.search.sat.workers import current, on_one_worker


def pigeons(holes, birds=None):
    """Unsatisfiable if there are more birds than holes, as by default."""
    seats = [range(bird * holes + 1, (bird + 1) * holes + 1) for bird in range(birds or holes + 1)]
    apart = [[-a[hole], -b[hole]] for a, b in combinations(seats, 2) for hole in range(holes)]
    return [*map(list, seats), *apart]


def random_clauses(seed, variables=8):
    """With units, repeated literals and tautologies."""
    rng = random.Random(seed)
    widths = rng.choices([1, 2, 3, 4], [1, 4, 12, 2], k=rng.randint(0, 6 * variables))
    return [[rng.choice([-1, 1]) * rng.randint(1, variables) for _ in range(width)] for width in widths]


def satisfies(model, clauses):
    return all(set(clause) & set(model) for clause in clauses)


def satisfiable(clauses, variables=8):
    return any(satisfies(model, clauses) for model in product(*([v, -v] for v in range(1, variables + 1))))


def in_memory(value):
    """The same JSON or refutation, with the proofs that were left on disk read in."""
    if isinstance(value, FileSlice):
        return b"".join(value).decode()
    if isinstance(value, dict):
        return {key: in_memory(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(in_memory, value))
    return replace(value, **in_memory(vars(value))) if is_dataclass(value) else value


def run_all(function, items):
    """`function` of each item, in order, on the present pool."""
    pool = current.get().pool
    futures = [pool.submit(partial(on_one_worker, partial(function, item))) for item in items]
    try:
        yield from map(pool.result, futures)
    finally:
        pool.cancel(futures)


def until(condition):
    for _ in range(3000):
        if value := condition():
            return value
        time.sleep(0.02)
    raise AssertionError("it never happened")


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def process_id(_):
    return os.getpid()


def noisy_square(number):
    print("noise")
    if number < 0:
        raise InputError("negative", Place("here", 3))
    return number * number


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)


def die_once(mark: Path):
    if not mark.exists():
        mark.touch()
        die(None)
    return mark.name


def hang(mark: Path):
    mark.with_suffix(".draft").write_text(str(os.getpid()))
    mark.with_suffix(".draft").replace(mark)
    time.sleep(600)


def refute_pigeons(holes):
    easy, cubes.EASY_CONFLICTS = cubes.EASY_CONFLICTS, 100
    try:
        return decide(pigeons(holes)).proof
    finally:
        cubes.EASY_CONFLICTS = easy
