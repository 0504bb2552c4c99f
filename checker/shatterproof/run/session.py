"""One run: for each claim a recorded certificate or a search, and then the kernel's verdict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import monotonic

from shatterproof.kernel.clock import remaining, time_limit
from shatterproof.kernel.errors import OutOfTime, Rejected
from shatterproof.kernel.proof import Proof
from shatterproof.kernel.rules.step import typed
from shatterproof.kernel.spaces.data import Json
from shatterproof.kernel.verify import verify
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import definitions_used
from shatterproof.result import Outcome
from shatterproof.run import records
from shatterproof.run.checking import describe, room_to_work, timed_out
from shatterproof.run.sources import Sources, refuse_namesakes
from shatterproof.run.targets import Job
from shatterproof.run.watchdog import watched_time_limit
from shatterproof.search.sat.workers import current, run_all, workers
from shatterproof.search.settle import GRACE_SECONDS, Attempt, Workshop, settle


@dataclass(frozen=True)
class Options:
    timeout: float = 60.0
    theorems: bool = True
    proofs: Path | None = None
    jobs: int = 1
    scheduler: str | None = None
    given: Mapping[str, Json] = field(default_factory=dict)


class Session:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._sources = Sources(options.given)
        self._workshop = Workshop()

    def run(self, jobs: Sequence[Job], starting: Callable[[Job], None] = lambda _: None) -> Iterator[Outcome]:
        """The outcomes, in order. An error in one claim is part of its outcome, and the others still run."""
        options = self.options
        with workers(options.jobs, options.scheduler):
            shared = len(jobs) > 1 and (options.jobs > 1 or options.scheduler is not None)
            away = [job for job in jobs if shared and self._may_travel(job)]
            searches, sent = run_all(partial(_search_elsewhere, options), away), set(map(id, away))
            for job in jobs:
                starting(job)
                current.get().folder = unfinished = options.proofs and records.unfinished(options.proofs, job)
                outcome = self._outcome(job, partial(next, searches) if id(job) in sent else None)
                if unfinished and outcome.path and outcome.verdict != "unknown":
                    records.clear(unfinished)
                yield outcome

    def _may_travel(self, job: Job) -> bool:
        """A record is rechecked here; and a cluster's workers may not see this machine's files."""
        if self.options.proofs and any(map(Path.exists, records.paths(self.options.proofs, job))):
            return False
        return self.options.scheduler is None or not any(node.kind == "text" for node in job.claim.formula.walk())

    def _outcome(self, job: Job, elsewhere: Callable[[], tuple[Attempt | InputError, float]] | None) -> Outcome:
        claim = job.claim
        outcome = Outcome(claim.name, claim.formula.text, "unknown", claim.expected)
        found, outcome.seconds = elsewhere() if elsewhere else (None, 0.0)
        started = monotonic()
        self._sources.notes.clear()
        try:
            with watched_time_limit(self.options.timeout), room_to_work():
                refuse_namesakes(claim.formula)
                if isinstance(found, InputError):
                    raise found
                if found or not self._reuse(job, outcome):
                    self._conclude(job, found or self.search(job), outcome, foreign=found is not None)
            self._record(job, outcome)
        except InputError as error:
            error.place = error.place or claim.formula.place
            outcome.error, outcome.reason = error, error.message
        except OutOfTime:
            outcome.reason = outcome.reason or timed_out("the claim was not settled", self.options.timeout)
        except Rejected as rejection:
            outcome.verdict, outcome.reason = "rejected", str(rejection)
        outcome.readings = list(self._sources.notes)
        outcome.seconds += monotonic() - started
        return outcome

    def search(self, job: Job) -> Attempt:
        return settle(job.claim, self._sources, self.options.theorems, self._workshop, job.formula)

    def _reuse(self, job: Job, outcome: Outcome) -> bool:
        """A record that does not fit, or does not verify, is simply searched for again."""
        path, stored = records.recorded(self.options.proofs, job) if self.options.proofs else (None, None)
        if isinstance(stored, dict) and stored.get("verdict") != "unknown":
            with suppress(Rejected):
                self._conclude(job, Attempt(stored), outcome, foreign=True)
                outcome.path = path if outcome.certificate == stored else None
        return outcome.verified is not None

    def _record(self, job: Job, outcome: Outcome) -> None:
        if outcome.verified and outcome.certificate and (proofs := self.options.proofs):
            from shatterproof.present.explain import explain

            with room_to_work():
                outcome.path = outcome.path or records.record(proofs, job, outcome.certificate)
                records.record_log(proofs, job, explain(outcome.verified))

    def _conclude(self, job: Job, attempt: Attempt, outcome: Outcome, foreign: bool) -> None:
        reason = attempt.reason or "the claim was not evaluated to the end"
        if attempt.certificate is None or attempt.certificate["verdict"] == "unknown":
            outcome.reason = timed_out(reason, self.options.timeout) if attempt.out_of_time else reason
        if attempt.certificate is not None:
            with time_limit(max(remaining(), GRACE_SECONDS)):
                self._accept(job, attempt.certificate, outcome, foreign)

    def _accept(self, job: Job, certificate: dict[str, Json], outcome: Outcome, foreign: bool) -> None:
        """Verify the certificate, and that it is for exactly this claim, these definitions and these data."""
        claim = job.claim
        texts = claim.formula.text, [definition.text for definition in definitions_used(claim.formula)]
        if (certificate.get("claim"), certificate.get("definitions")) != texts:
            raise Rejected("the certificate is for another claim")
        if foreign and "data" in certificate:
            certificate = {**certificate, "data": self._current_data(job, certificate)}
        named = {key: certificate[key] for key in certificate if key not in ("format", "name", "title")}
        certificate = {"format": certificate.get("format"), "name": claim.name}
        certificate |= ({"title": claim.title} if claim.title else {}) | named
        verified = verify(certificate, self._workshop.memory)
        if verified.proof.claim.digest != claim.formula.digest:
            raise Rejected("the certificate's text does not mean what the claim does")
        if verified.rests_on and not self.options.theorems:
            raise Rejected("the certificate cites a theorem")
        if job.formula and not isinstance(verified.value, bool):
            raise Rejected("the certificate is not for a formula")
        if not foreign:
            self._workshop.hand_over(verified.proof)
        describe(outcome, certificate, verified, as_term=not job.formula)

    def _current_data(self, job: Job, certificate: dict[str, Json]) -> dict[str, Json]:
        """The data as they are now, which must be those of the certificate. Only the claim says which files to open."""
        proof = Proof(job.claim.formula, {}, self._sources, self._workshop.memory)
        proof.conclude()
        stored = typed(certificate["data"], dict, "`data`")
        if any(stored[key] != data for key, data in proof.data.table.items() if key in stored):
            raise Rejected("the certificate is for other data")
        return dict(sorted(proof.data.table.items()))


def _search_elsewhere(options: Options, job: Job) -> tuple[Attempt | InputError, float]:
    started = monotonic()
    try:
        with watched_time_limit(options.timeout), room_to_work():
            return Session(options).search(job), monotonic() - started
    except InputError as error:
        return error, monotonic() - started
    except OutOfTime:
        return Attempt(None, out_of_time=True), monotonic() - started
