"""Certificates that already exist: verifying them, and exporting their SAT steps. No solver is imported here."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from time import monotonic

from shatterproof.files import write_atomically
from shatterproof.kernel import certificate as stored
from shatterproof.kernel.clock import remaining, time_limit
from shatterproof.kernel.errors import OutOfTime, Rejected
from shatterproof.kernel.proof import Memory
from shatterproof.kernel.refutation import exported
from shatterproof.kernel.rules.arguments import observer
from shatterproof.kernel.spaces.data import Json
from shatterproof.kernel.verify import Verified, verify
from shatterproof.language import limits
from shatterproof.language.errors import InputError
from shatterproof.present.summary import summarise
from shatterproof.result import Outcome
from shatterproof.run.records import SUFFIXES
from shatterproof.run.targets import files_under
from shatterproof.run.watchdog import watched_time_limit

_SUMMARY_SECONDS = 0.3


@contextmanager
def room_to_work() -> Iterator[None]:
    """Room for the deepest term allowed. And the garbage collector, at its usual pace, takes a third of the time."""
    thresholds, depth = gc.get_threshold(), sys.getrecursionlimit()
    gc.set_threshold(max(thresholds[0], 100_000) if thresholds[0] else 0)
    sys.setrecursionlimit(max(depth, 20 * limits.NESTING_THROUGH_DEFINITIONS))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setrecursionlimit(depth)


def timed_out(established: str, seconds: float) -> str:
    return f"{established}; the time limit of {seconds:g} s ran out. Try --timeout {max(10 * seconds, 60):g}"


def describe(outcome: Outcome, certificate: dict[str, Json], verified: Verified, as_term: bool) -> None:
    """Fill in an outcome from the kernel's answer. As a term, a false formula has been found to have a value."""
    outcome.certificate, outcome.verified, outcome.verdict = certificate, verified, verified.answer["verdict"]
    outcome.claim = verified.proof.claim.text  # without comments, in which a stranger could show another claim
    outcome.answer = {key: text for key, text in verified.answer.items() if key != "verdict"}
    if as_term and isinstance(verified.value, bool):
        outcome.verdict, outcome.answer = "proved", {"value": str(verified.value).lower()}
    with suppress(OutOfTime), time_limit(max(remaining(), _SUMMARY_SECONDS)):
        outcome.counterexample, outcome.details = summarise(verified)


def certificate_files(paths: Iterable[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"there is no file or folder `{path}`")
        files += files_under(path, SUFFIXES)
    if not files:
        raise InputError("no certificate was found")
    return list(dict.fromkeys(files))


def verify_all(sources: Iterable[Path | dict[str, Json]], timeout: float) -> Iterator[Outcome]:
    memory = Memory()
    for source in sources:
        path = source if isinstance(source, Path) else None
        outcome = Outcome(path.name.partition(".")[0] if path else "certificate", "", "rejected", path=path)
        started = monotonic()
        try:
            with room_to_work(), watched_time_limit(timeout):
                certificate = stored.load(path) if path else source
                for key in ("name", "claim"):
                    if isinstance(certificate, dict) and isinstance(certificate.get(key), str):
                        setattr(outcome, key, certificate[key])
                describe(outcome, certificate, verify(certificate, memory), as_term=False)  # type: ignore[arg-type]
                outcome.expected = "refuted" if outcome.verdict == "refuted" else "proved"
        except Rejected as rejection:
            outcome.reason = str(rejection)
        except OutOfTime:
            outcome.verdict, outcome.reason = "unknown", timed_out("the certificate was not checked", timeout)
        except OSError as error:
            outcome.verdict, outcome.error = "unknown", InputError(f"cannot read {path}: {error.strerror}")
        outcome.seconds = monotonic() - started
        yield outcome


def export(path: Path, folder: Path, timeout: float) -> tuple[Outcome, int]:
    """Write each SAT step of a certificate that verifies as K.cnf and K.lrat. Returns how many there are."""
    steps: list[tuple[list[list[int]], Json]] = []
    token = observer.set(lambda clauses, proof: steps.append((clauses, proof)))
    try:
        [outcome] = verify_all([path], timeout)
    finally:
        observer.reset(token)
    numbers = count(1)
    for clauses, proof in steps if outcome.verified else []:
        for formula, lrat in exported(clauses, proof):
            number, variables = next(numbers), max((abs(x) for clause in formula for x in clause), default=0)
            lines = [f"p cnf {variables} {len(formula)}", *(" ".join(map(str, (*clause, 0))) for clause in formula)]
            write_atomically(folder / f"{number}.cnf", ("\n".join(lines) + "\n").encode())
            write_atomically(folder / f"{number}.lrat", lrat)
    return outcome, next(numbers) - 1
