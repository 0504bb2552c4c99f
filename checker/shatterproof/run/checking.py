"""From a certificate's text to a verdict. No solver is imported here."""

import marshal
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from time import monotonic
from typing import Any, cast

from shatterproof.clock import OutOfTime, remaining, time_limit
from shatterproof.kernel.api import (
    BUILTINS,
    Blocked,
    Cache,
    Certificate,
    FileSlice,
    Json,
    List,
    Observer,
    Proof,
    Rejected,
    Setting,
    System,
    Value,
    Verified,
    answer_for,
    decode,
    decode_value,
    dumps,
    encode,
    is_rational,
    library,
    load,
    loads,
    theory_of,
    verify,
)
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Claim
from shatterproof.present.summary import summarise
from shatterproof.present.tables import aligned, table_of
from shatterproof.processes.child import Stopped
from shatterproof.processes.serving import allow, if_stopped
from shatterproof.result import Outcome
from shatterproof.run import failures
from shatterproof.run.inputs import Stored
from shatterproof.run.options import OVERRUN_SECONDS, Options

_SUMMARY_SECONDS = 0.3


@dataclass(frozen=True)
class Checked:
    """A certificate that the kernel has accepted. It never leaves the worker."""

    certificate: dict[str, Json]
    """In the current format."""
    verified: Verified
    migrated: bool = False
    """Whether it was stored in an earlier format."""
    migration: str = ""
    """What that took, if it is worth saying."""

    @property
    def readings(self) -> list[str]:
        """What the certificate says of how its files were read. The kernel does not look at this."""
        return list(self.verified.certificate.readings) if self.verified.certificate.data else []


Render = Callable[[Checked], object]
"""Makes plain data for the caller, such as the bytes of a figure."""


def read(stored: Stored) -> Json:
    """The only place where a certificate is read, from a file or from text. The value shares nothing with any other."""
    if stored.text is None and stored.path:
        try:
            return load(stored.path)
        except OSError as error:
            raise InputError(f"cannot read {stored.path}: {error.strerror}") from None
    try:
        return loads(stored.text or "", stored.spans)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"this is not a certificate: {str(error)[:200]}") from error


def as_text(certificate: Json) -> Stored:
    spans: list[FileSlice] = []
    return Stored(text=dumps(certificate, spans), spans=spans)


def in_current_format(certificate: Json) -> tuple[dict[str, Json], str]:
    """Still unchecked; and what is to be said of the migration."""
    if not isinstance(certificate, dict):
        raise Rejected("a certificate should be a JSON object")
    if certificate.get("format") != 1 or certificate["format"] is True:
        return certificate, ""
    from shatterproof.migrate import from_format_1

    return from_format_1(certificate)


class Checker:
    """Gives the verdicts of one run. What it remembers between certificates, it shows to nobody."""

    def __init__(self, observer: Observer | None = None) -> None:
        self._cache, self._observer = Cache(), observer
        self._data: dict[bytes, Value] = {}
        self._evaluated: Proof | None = None

    def check(self, stored: Stored, claimed: Callable[[dict[str, Json]], None] = lambda _: None) -> Checked:
        """The only caller of the kernel's `verify`. Before that, `claimed` is told what the certificate says."""
        original = read(stored)
        if isinstance(original, dict):
            claimed(original)
        certificate, migration = in_current_format(original)
        migrated, decoded = certificate is not original, decode(certificate, self._decoded)
        verified = verify(decoded, self._cache, self._observer)
        if len(verified.certificate.estimates) < len(decoded.estimates):
            certificate = encode(verified.certificate, cast(dict[str, Json], certificate.get("data", {})))
        return Checked(certificate, verified, migrated, migration)

    def by_evaluation(self, claim: Claim, formula: bool) -> Certificate | None:
        """A certificate with no steps, if the claim needs none. Its check will find the value in the cache.

        So a long sum or enumeration is evaluated once, where a search would have evaluated it first.
        """
        if any(node.kind == "builtin" and _may_need_more(node.name) for node in claim.formula.walk()):
            return None
        proof = Proof(claim.formula, Setting(cache=self._cache))
        value, failure = proof.conclude()
        if failure is not False or not (isinstance(value, bool) or (is_rational(value) and not formula)):
            return None
        self._evaluated, texts = proof, tuple(definition.text for definition in proof.definitions)
        return Certificate(
            name=claim.name,
            claim=claim.formula.text,
            definitions=texts,
            answer=answer_for(value),
            encoding=proof.setting.encoding,
            steps=(),
        )

    def for_summary(self, claim: Claim, verified: Verified) -> Verified:
        """After `by_evaluation`, with the proof that did the work, whose loops the summary need not run again."""
        proof, self._evaluated = self._evaluated, None
        return replace(verified, proof=proof) if proof and proof.claim is claim.formula else verified

    def shattering(self, claim: Claim, data: dict[str, Json], about: str) -> Callable[[int], tuple[int, ...] | None]:
        """For `vc(S)`, the kernel's exhaustive routine on this checker's own copy of the data.

        A search may call it: only plain integers pass in and out. The answers are kept with the system that was gone
        through, whatever `about` says, so the check of a certificate with equal data finds the work done. Raises
        `Blocked` if the data alone do not determine S.
        """
        proof = Proof(claim.formula, Setting({key: self._decoded(stored) for key, stored in data.items()}))
        with proof.in_force():
            [system] = proof.context().arguments(about, "vc")
        if not (isinstance(system, System) and system.exact):
            raise Blocked("the system is not known exactly")
        return lambda k: system.incidence.shattered(int(k))  # a bound method would hand over its object

    def _decoded(self, data: Json) -> Value:
        """Equal data are one value, so that what was checked about it is remembered."""
        try:
            digest = sha256(marshal.dumps(cast(Any, data), 2)).digest()  # in version 2 only the content counts
        except ValueError:
            raise Rejected("the data are malformed") from None
        if digest not in self._data:
            self._data[digest] = decode_value(data)
        return self._data[digest]


def _may_need_more(function: str) -> bool:
    """Whether a built-in function reads data, or may leave a goal for a step."""
    builtin = BUILTINS[function]
    return (
        function in ("given", "reals", "configs", "systems")
        or builtin.arity.options
        or bool(theory_of(builtin.function))
    )


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """A time limit that the work looks at. If it does not, its process is killed soon after."""
    allow(max(seconds, 0) + OVERRUN_SECONDS)
    with time_limit(seconds):
        yield


@contextmanager
def reporting(outcome: Outcome, unfinished: str, options: Options) -> Iterator[None]:
    """Whatever ends the block early goes into the outcome, so that the next claim or certificate still runs."""
    started = monotonic()
    try:
        yield
    except InputError as error:
        outcome.error, outcome.reason = error.with_traceback(None), error.message
    except Rejected as rejection:
        outcome.verdict, outcome.reason = "rejected", str(rejection)
    except OutOfTime:
        failures.report_limit(outcome, unfinished, options.out_of_time)
    except MemoryError:
        failures.report_limit(outcome, unfinished, "the system has no more memory for it")
    except Stopped as stop:
        failures.report_stop(outcome, unfinished, stop, options)
    except Exception:
        failures.report_fault(outcome, traceback.format_exc())
    outcome.seconds += monotonic() - started


def rendered(checked: Checked, render: Render | None) -> object:
    with checked.verified.proof.in_force():
        return render and render(checked)


def give_verdict(outcome: Outcome, checked: Checked, as_term: bool = False) -> None:
    """Fill in an outcome from the kernel's answer. As a term, a false formula has been found to have a value."""
    verified = checked.verified
    outcome.accepted, outcome.verdict, outcome.title = True, verified.answer.verdict, verified.certificate.title
    outcome.claim = verified.proof.claim.text  # without comments, in which a stranger could show another claim
    outcome.answer = {key: text for key, text in vars(verified.answer).items() if key != "verdict" and text is not None}
    outcome.theories, outcome.migration = verified.theories, outcome.migration or checked.migration
    outcome.rests_on, outcome.redefines, outcome.readings = verified.rests_on, verified.redefines, checked.readings
    if as_term and isinstance(verified.value, bool):
        outcome.verdict, outcome.answer = "proved", {"value": str(verified.value).lower()}


def add_summary(outcome: Outcome, verified: Verified) -> None:
    """The verdict does not wait on this: it is reported even if the summary never ends."""
    if_stopped(outcome)
    with suppress(OutOfTime), time_limit(max(remaining(), _SUMMARY_SECONDS)), verified.proof.in_force():
        outcome.counterexample, outcome.details = summarise(verified)
        if "value" in outcome.answer and isinstance(verified.value, List) and verified.value.count:
            outcome.table = aligned(table_of(verified))


def verify_stored(checker: Checker, stored: Stored, options: Options, render: Render | None, summary: bool) -> Outcome:
    outcome = Outcome(stored.name, "", "unknown", path=stored.path)

    def claimed(certificate: dict[str, Json]) -> None:
        for key in ("name", "claim"):
            if isinstance(certificate.get(key), str):
                setattr(outcome, key, certificate[key])
        if_stopped(outcome)

    with reporting(outcome, failures.NOT_CHECKED, options), limited(options.timeout):
        checked = checker.check(stored, claimed)
        outcome.rendered = rendered(checked, render)
        give_verdict(outcome, checked)
        outcome.expected = "refuted" if outcome.verdict == "refuted" else "proved"
        outcome.definitions, outcome.own_data = _not_standard(checked.verified), bool(checked.certificate.get("data"))
        if summary:
            add_summary(outcome, checked.verified)
    return outcome


def _not_standard(verified: Verified) -> list[str]:
    standard = library().sources
    return [
        definition.text
        for definition in verified.proof.definitions
        if definition.name not in standard or definition.name in verified.redefines
    ]
