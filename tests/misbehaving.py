"""Makes the worker misbehave on claims with certain names. It is loaded there through `sitecustomize`."""

import os
import signal
import time
from pathlib import Path

from shatterproof.run import checking, session
from shatterproof.search import solving
from shatterproof.search.sat import cubes, trim


def stay_in_c():
    """No other thread runs meanwhile, and no handler of a signal."""
    Path(f"{os.getpid()}.busy").touch()
    sum(range(10**13))


def hoard():
    hoarded = []
    while True:
        hoarded.append(b"x" * 10_000_000)
        time.sleep(0.002)


def leave_garbage():
    GARBAGE.append(b"x" * 300_000_000)
    time.sleep(0.8)


def find_all_hard():
    cubes.EASY_CONFLICTS, cubes.FIRST_LEVELS, solving.FIRST_CONFLICTS, trim.PLAIN_BYTES = 1, 2, 1, 0


GARBAGE = []
IN_THE_SEARCH = {
    "stuck": stay_in_c,
    "hard": find_all_hard,
    "greedy": hoard,
    "untidy": leave_garbage,
    "crashing": lambda: os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM)),
    "raising": lambda: [][0],
}


def settle(claim, *rest, original=session.settle):
    IN_THE_SEARCH.get(claim.name.rstrip("0123456789"), lambda: None)()
    return original(claim, *rest)


def summarise(verified, original=checking.summarise):
    return stay_in_c() if verified.certificate.name == "endless_summary" else original(verified)


session.settle, checking.summarise = settle, summarise
checking.Checker.by_evaluation = lambda *_: None  # so that even `true` is searched for
