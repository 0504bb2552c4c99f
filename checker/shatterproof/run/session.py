"""One run, in the worker: for each claim a recorded certificate or a search, and then the kernel's verdict."""

import math
import os
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic

from shatterproof.clock import OutOfTime, remaining, time_limit
from shatterproof.kernel.api import Earlier, Json, Rejected, Value, decode, dumps, encode, require
from shatterproof.language.errors import InputError
from shatterproof.language.scope import encodings
from shatterproof.language.syntax import Claim, definitions_used
from shatterproof.processes.serving import if_stopped
from shatterproof.result import Outcome
from shatterproof.run import checking, failures
from shatterproof.run.checking import Checked, Checker, Render, limited
from shatterproof.run.inputs import Stored
from shatterproof.run.jobs import Job, job_in_file
from shatterproof.run.lending import Loan, lineage, loan_key, withheld
from shatterproof.run.options import Options
from shatterproof.run.records import Record, Records
from shatterproof.run.sources import Sources, reads_in_several_folders, refuse_namesakes
from shatterproof.search.sat.pools import Pool
from shatterproof.search.sat.proof_files import ProofFile
from shatterproof.search.sat.workers import NeedsPool, current, on_one_worker, workers
from shatterproof.search.settle import GRACE_SECONDS, Borrowed, SearchCache, new_prover, settle

_LABELS = "name", "title", "readings"
_SHARE_OF_A_TERM = 0.9
"""The search for a term's value gets this much of the time. The rest is for checking the bounds that it has found."""
_CLUSTER_SECONDS = 0.5
"""How long after the time limit an answer from a cluster is waited for."""


@dataclass(frozen=True)
class Found:
    """What a search has come to, as plain data that can pass between processes."""

    certificate: dict[str, Json] | None
    reason: str = ""
    out_of_time: bool = False


@dataclass(frozen=True)
class _Elsewhere:
    """The search for one claim, in another process."""

    pool: Pool
    future: Future[bytes]
    all_futures: Sequence[Future[bytes]]


class Session:
    def __init__(self, options: Options, given: Mapping[str, Json], notes: Mapping[str, str] | None = None) -> None:
        self.options = options
        self._sources = Sources(given, notes)
        self._records = options.proofs and Records(options.proofs)
        self._search_cache = SearchCache()
        self._checker = Checker()
        self._loans: dict[Hashable, Loan] = {}

    def run(self, jobs: Sequence[Job], render: Render | None = None) -> Iterator[Outcome]:
        """The outcomes, in order. An error in one claim is part of its outcome, and the others still run."""
        options = self.options
        with workers(options.jobs, options.scheduler, memory=options.memory) as shared:
            away = self._send_away(jobs, shared.pool) if shared.pool and len(jobs) > 1 else {}
            for job in jobs:
                claim = job.claim
                outcome = Outcome(claim.name, claim.formula.text, "unknown", claim.expected)
                self._sources.clear_notes()
                with checking.reporting(outcome, failures.NOT_SETTLED, options):
                    self._settle(job, outcome, away.get(id(job)), render)
                if job.lends:
                    self._loans.setdefault(loan_key(claim), Loan(claim.name, None, _state(outcome)))
                if outcome.error:
                    outcome.error.place = outcome.error.place or claim.formula.place
                if not outcome.accepted:
                    outcome.readings = outcome.readings or list(self._sources.notes)
                yield outcome

    def _settle(self, job: Job, outcome: Outcome, elsewhere: _Elsewhere | None, render: Render | None) -> None:
        attempt, spent = self._wait(elsewhere, outcome) if elsewhere else (None, 0.0)
        record = self._record_of(job)
        checked = self._prepare(job, record, outcome) if job.claim.by else None
        with limited(self.options.timeout - spent):
            refuse_namesakes(*(claim.formula for claim in lineage(job.claim)))
            current.get().folder = record.cubes if record and self._records else None
            checked = checked or (None if attempt or not record else self._reuse(job, record, outcome))
            checked = checked or self._conclude(job, attempt or self._found(job), outcome, foreign=bool(attempt))
            if checked:
                if job.lends:
                    self._loans[loan_key(job.claim)] = self._loan(job, checked)
                outcome.rendered, outcome.inputs = checking.rendered(checked, render), list(self._sources.files)
                checking.give_verdict(outcome, checked, as_term=not job.formula)
                self._present(job, checked, outcome)

    def _record_of(self, job: Job) -> Record | None:
        """Where a certificate for the claim may lie: under `--proofs`, or else among those of the shipped lemmas."""
        if self._records:
            return self._records.locate(job)
        shipped = Record(encodings() / "lemmas" / job.folder, job.claim.name)
        return shipped if job.file and shipped.stored() else None

    def _prepare(self, job: Job, record: Record | None, outcome: Outcome) -> Checked | None:
        """Settle what the claim builds on, the earliest first; unless its record, which carries that, can serve."""
        claims = lineage(job.claim)
        if record and not any(map(_reads_data, claims)):
            with limited(self.options.timeout):
                if checked := self._reuse(job, record, outcome):
                    return checked
        waiting = list(reversed(job.claim.by))
        while waiting:
            if loan_key(claim := waiting[-1]) in self._loans:
                waiting.pop()
            elif unsettled := [earlier for earlier in claim.by if loan_key(earlier) not in self._loans]:
                waiting += reversed(unsettled)
            else:
                self._loans[loan_key(claim)] = self._settle_unseen(claim)
        self._sources.clear_notes()
        return None

    def _settle_unseen(self, claim: Claim) -> Loan:
        """An earlier claim that this run does not report. It has a time limit of its own, and its record may serve."""
        job, outcome = job_in_file(claim) or Job(claim, ""), Outcome(claim.name, claim.formula.text, "unknown")
        self._sources.clear_notes()
        current.get().folder = None
        with checking.reporting(outcome, failures.NOT_SETTLED, self.options), limited(self.options.timeout):
            refuse_namesakes(*(each.formula for each in lineage(claim)))
            checked = self._reuse(job, record, outcome) if job.file and (record := self._record_of(job)) else None
            if not checked and (certificate := self._found(job).certificate):
                checked = self._accept(job, certificate, foreign=False)
            if checked:
                return self._loan(job, checked)
        if outcome.fault:
            raise RuntimeError(outcome.fault)
        return Loan(claim.name, None, _state(outcome))

    def _loan(self, job: Job, checked: Checked) -> Loan:
        if checked.verified.value is not True:
            return Loan(job.claim.name, None, "is refuted")
        data = self._current_data(job, checked.certificate) if "data" in checked.certificate else {}
        notes, files = dict(self._sources.notes), dict(self._sources.files)
        lent = replace(decode(checked.certificate, lambda _: 0), data={})  # the checker's own objects stay with it
        return Loan(job.claim.name, Earlier(lent), "", data, notes, files)

    def _loans_to(self, job: Job) -> list[Loan]:
        return [self._loans[key] for key in map(loan_key, job.claim.by) if key in self._loans]

    def _borrowed(self, job: Job) -> Borrowed:
        """What was read for the earlier claims counts as read for this one."""
        loans = self._loans_to(job)
        for loan in loans:
            self._sources.notes.update(loan.notes)
            self._sources.files.update(loan.files)
        data: dict[str, Value] = {}
        for key, value in (entry for loan in loans for entry in loan.data.items()):
            if data.setdefault(key, value) is not value:
                raise InputError(f"`{key}` names two files in the earlier claims; spell one of the paths differently")
        return Borrowed([loan.earlier for loan in loans if loan.earlier], data)

    def _found(self, job: Job) -> Found:
        plain = self._checker.by_evaluation(job.claim, job.formula)
        return Found(encode(plain, {})) if plain else self.search(job)

    def search(self, job: Job) -> Found:
        def shattering(data: Mapping[str, Value], about: str) -> Callable[[int], tuple[int, ...] | None]:
            return self._checker.shattering(job.claim, self._sources.stored(data), about)

        with time_limit(remaining() * (1 if job.formula else _SHARE_OF_A_TERM)):
            theorems, borrowed = self.options.theorems, self._borrowed(job)
            attempt = settle(
                job.claim, self._sources, theorems, self._cache_for(job), job.formula, borrowed, shattering
            )
        found = attempt.certificate
        certificate = encode(found, self._sources.stored(found.data)) if found else None
        return Found(certificate, attempt.reason, attempt.out_of_time)

    def _cache_for(self, job: Job) -> SearchCache:
        """What is found in the cache is not evaluated, and so would not open the file of its own folder."""
        return SearchCache() if _may_have_namesakes(job.claim) else self._search_cache

    def _send_away(self, jobs: Sequence[Job], pool: Pool) -> dict[int, _Elsewhere]:
        """Start the searches that other processes can do. They are filed under the `id` of their job."""
        away = list(filter(self._may_travel, jobs))
        futures = [pool.submit(partial(on_one_worker, partial(_search_alone, self.options, job))) for job in away]
        return {id(job): _Elsewhere(pool, future, futures) for job, future in zip(away, futures, strict=True)}

    def _may_travel(self, job: Job) -> bool:
        """Records and earlier claims are kept here; and a cluster's workers may not see this machine's files."""
        if job.claim.by or ((record := self._record_of(job)) and record.stored()):
            return False
        return self.options.scheduler is None or not _reads_data(job.claim)

    def _wait(self, elsewhere: _Elsewhere, outcome: Outcome) -> tuple[Found | None, float]:
        """What the other process found, and the seconds of the claim's time limit that are used up.

        A claim that has met a hard goal is to be started again once the others are done, so that its cubes have all
        the workers and its time limit is not spent in a queue.
        """
        pool, started = elsewhere.pool, monotonic()
        # A local process is held to the limits by its pool. A cluster may have no worker at all.
        patience = math.inf if self.options.scheduler is None else self.options.timeout + _CLUSTER_SECONDS
        try:
            with time_limit(patience):
                attempt, seconds, outcome.readings = pool.result(elsewhere.future)
        except OutOfTime:
            pool.cancel([elsewhere.future])
            raise
        except NeedsPool:
            with suppress(OutOfTime):
                for future in elsewhere.all_futures:
                    with time_limit(patience):
                        pool.first_done([future])
            return None, 0.0
        waited = monotonic() - started
        outcome.seconds = max(0.0, seconds - waited)
        return attempt, seconds if self.options.scheduler is None else max(seconds, waited)

    def _reuse(self, job: Job, record: Record, outcome: Outcome) -> Checked | None:
        """A record that does not fit, or is damaged in any way, is simply searched for again."""
        for path in record.stored():
            with suppress(Rejected, InputError):
                recorded = _recorded(path)
                if not (isinstance(recorded, dict) and _is_for(job, recorded) and recorded.get("verdict") != "unknown"):
                    continue
                certificate, migration = checking.in_current_format(recorded)
                checked = self._accept(job, certificate, foreign=True)
                is_as_labelled = all(checked.certificate.get(key) == recorded.get(key) for key in _LABELS)
                outcome.path, outcome.migration = path if is_as_labelled else None, migration
                return checked
        return None

    def _conclude(self, job: Job, attempt: Found, outcome: Outcome, foreign: bool) -> Checked | None:
        if attempt.certificate is None or attempt.certificate["verdict"] == "unknown":
            reason = attempt.reason or "the claim was not evaluated to the end"
            reason = "; ".join([*withheld(self._loans_to(job)), reason])
            outcome.reason = f"{reason}; {self.options.out_of_time}" if attempt.out_of_time else reason
            if_stopped(outcome)
        if attempt.certificate is None:
            return None
        with time_limit(max(remaining(), 2 * GRACE_SECONDS)):
            return self._accept(job, attempt.certificate, foreign)

    def _accept(self, job: Job, certificate: dict[str, Json], foreign: bool) -> Checked:
        """Verify the certificate, and that it is for exactly this claim, these definitions and these data."""
        claim = job.claim
        require(_is_for(job, certificate), "the certificate is for another claim")
        if foreign and "data" in certificate:
            self._require_current_data(job, certificate)
        checked = self._checker.check(checking.as_text(self._labelled(job, certificate)))
        verified = checked.verified
        require(
            verified.proof.claim.digest == claim.formula.digest, "the certificate does not mean what the claim does"
        )
        require(self.options.theorems or not verified.rests_on, "the certificate cites a theorem")
        require(not job.formula or isinstance(verified.value, bool), "the certificate is not for a formula")
        return checked

    def _labelled(self, job: Job, certificate: dict[str, Json]) -> dict[str, Json]:
        """With the present name, title and readings in place of any that it has."""
        labels: list[Json] = [job.claim.name, job.claim.title, [*sorted(self._sources.notes)]]
        rest = {key: value for key, value in certificate.items() if key not in _LABELS}
        present = {key: label for key, label in zip(_LABELS, labels, strict=True) if label}
        return {"format": rest.get("format")} | present | rest

    def _require_current_data(self, job: Job, certificate: dict[str, Json]) -> None:
        """The data as they are now must be those of the certificate."""
        now = dict(sorted(self._sources.stored(self._current_data(job, certificate)).items()))
        require(dumps(now, []) == dumps(certificate["data"], []), "the certificate is for other data")

    def _current_data(self, job: Job, certificate: dict[str, Json]) -> dict[str, Value]:
        """What the certificate names, as it is now. Only the claim and those before it say which files to open."""
        decoded, borrowed = decode(certificate, lambda _: 0), Borrowed((), self._borrowed(job).data)
        proof = new_prover(job.claim.formula, self._sources, cache=self._cache_for(job), borrowed=borrowed).proof
        proof.conclude()
        to_the_end = _may_have_namesakes(job.claim)
        for step in decoded.steps:  # some files are read only once a fact is known
            if not to_the_end and decoded.data.keys() <= proof.setting.data.keys():
                break
            proof.add(step)
            proof.conclude()
        return {key: value for key, value in proof.setting.data.items() if key in decoded.data}

    def _present(self, job: Job, checked: Checked, outcome: Outcome) -> None:
        """What matters most comes first, since the time may run out."""
        record = None
        if self._records:
            if_stopped(outcome)
            record = self._records.reserve(job)
            if outcome.path not in record.stored():
                outcome.path = record.write(checked.certificate)
            if outcome.verdict != "unknown":
                record.clear_cubes()
        checking.add_summary(outcome, self._checker.for_summary(job.claim, checked.verified))
        if record:
            from shatterproof.present.explain import explain

            if_stopped(outcome)
            with (
                time_limit(math.inf),
                checked.verified.proof.in_force(),
            ):  # a log is whole or absent, so that it depends on the certificate alone
                record.write_log(explain(checked.verified, readings=checked.readings))


def _reads_data(claim: Claim) -> bool:
    return any(node.kind == "text" for node in claim.formula.walk())


def _may_have_namesakes(claim: Claim) -> bool:
    return reads_in_several_folders(*(each.formula for each in lineage(claim)))


def _state(outcome: Outcome) -> str:
    """Of a claim that has no accepted certificate."""
    return f"has an error ({outcome.error.message})" if outcome.error else "is not settled"


def _recorded(path: Path) -> Json:
    """Windows cannot replace a file that is open. So there the long proofs, which would keep it open, are copied."""
    certificate = checking.read(Stored(path))
    if os.name != "nt" or not (stored := checking.as_text(certificate)).spans:
        return certificate
    return checking.read(Stored(text=stored.text, spans=list(map(ProofFile().appended, stored.spans))))


def _is_for(job: Job, certificate: dict[str, Json]) -> bool:
    definitions = [definition.text for definition in definitions_used(job.claim.formula)]
    return certificate.get("claim") == job.claim.formula.text and certificate.get("definitions") == definitions


def _search_alone(options: Options, job: Job) -> tuple[Found, float, list[str]]:
    """In a process of a pool: the attempt, its seconds, and how the files were read."""
    started, session = monotonic(), Session(options, {})
    try:
        with limited(options.timeout):
            attempt = session.search(job)
    except OutOfTime:
        attempt = Found(None, out_of_time=True)
    return attempt, monotonic() - started, list(session._sources.notes)
