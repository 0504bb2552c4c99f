"""From a claim to a certificate."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from shatterproof.clock import OutOfTime, remaining, time_limit
from shatterproof.kernel.api import (
    UNKNOWN,
    Alternate,
    Answer,
    AnyStep,
    Blocked,
    BySigns,
    Cache,
    Cases,
    Certificate,
    Cite,
    Data,
    Earlier,
    FewTraces,
    Lend,
    Proof,
    Rejected,
    Setting,
    Undefined,
    Value,
    Witness,
    answer_for,
    is_truth,
    kind,
)
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Claim, Node
from shatterproof.search.derivations import Estimator
from shatterproof.search.dimension.families import encoding_for
from shatterproof.search.earlier import on_trust
from shatterproof.search.prover import Evaluated, Prover, Shattering, finish
from shatterproof.search.reasons import reason
from shatterproof.search.strategies import strategy

GRACE_SECONDS = 0.3
_HINT = "compare it with something, or use `shatterproof eval`"


@dataclass
class SearchCache:
    """What the searches of one run share. No verdict depends on it."""

    steps: Cache = field(default_factory=Cache)
    found: dict[Hashable, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Attempt:
    certificate: Certificate | None
    reason: str = ""
    out_of_time: bool = False


@dataclass(frozen=True)
class Borrowed:
    """The certificates of the proved claims that a claim builds on, and the data that these have read."""

    earlier: Sequence[Earlier] = ()
    data: Mapping[str, Value] = field(default_factory=dict)


_NOTHING = Borrowed()


def new_prover(
    claim: Node,
    read: Data | None = None,
    theorems: bool = True,
    cache: SearchCache | None = None,
    borrowed: Borrowed = _NOTHING,
) -> Prover:
    """Its proof takes the solver's word for a SAT proof, since the verdict will check that."""
    cache = cache or SearchCache()
    setting = Setting(dict(borrowed.data), read, estimates=Estimator(), check_sat=lambda *_: None, cache=cache.steps)
    proof = Proof(claim, replace(setting, check_earlier=on_trust, encoding=encoding_for(claim)))
    prover = Prover(proof, strategy, theorems, cache.found)
    for earlier in borrowed.earlier:
        prover.earlier[earlier], facts = proof.proved(earlier)
        if facts:
            proof.add(Lend(earlier))
    return prover


def settle(
    claim: Claim,
    read: Data,
    theorems: bool,
    cache: SearchCache,
    formula: bool,
    borrowed: Borrowed = _NOTHING,
    shattering: Shattering | None = None,
) -> Attempt:
    """Search until the time limit. A term that need not be a `formula` may get a certificate for its bounds alone."""
    prover = new_prover(claim.formula, read, theorems, cache, borrowed)
    prover.leaves_time, prover.shattering = not formula, shattering
    with prover.proof.in_force():
        answer, steps, late = _search(prover, claim, formula)
        with time_limit(max(remaining(), GRACE_SECONDS)):
            why = reason(prover) if answer.verdict == "unknown" else ""
    return Attempt(None if answer == UNKNOWN else certificate_of(prover.proof, claim.name, answer, steps), why, late)


def certificate_of(proof: Proof, name: str, answer: Answer, steps: Iterable[AnyStep]) -> Certificate:
    """It has every estimate that was found. The check that gives the verdict tells which are needed."""
    estimator = proof.setting.estimates
    return Certificate(
        name=name,
        claim=proof.claim.text,
        definitions=tuple(definition.text for definition in proof.definitions),
        answer=answer,
        encoding=proof.setting.encoding,
        steps=tuple(steps),
        estimates=tuple(sorted(estimator.found.items())) if isinstance(estimator, Estimator) else (),
        data=proof.setting.data,
    )


def _search(prover: Prover, claim: Claim, formula: bool) -> tuple[Answer, list[AnyStep], bool]:
    """The answer, the steps that it rests on, and whether the time ran out."""
    proof, hoped = prover.proof, claim.expected == "proved"

    def question() -> Evaluated:
        value, failure = proof.conclude()
        cases = value.values if isinstance(value, Cases) else [] if isinstance(value, Blocked) else [value]
        if formula and cases and not any(map(is_truth, cases)):
            kinds = " or ".join(sorted({str(kind(case)) for case in cases}))
            raise Undefined(f"a claim is a formula, but this is {kinds}; {_HINT}", claim.formula.place)
        prover.open_goals = prover.open_goals_of((value, failure), hoped)
        return value, failure

    answer = UNKNOWN
    try:
        finish(prover.settle(question, hoped))
        answer = _answer(proof)
        return answer, _pruned(proof, needed_steps(proof), answer), False
    except OutOfTime:
        with suppress(OutOfTime), time_limit(GRACE_SECONDS):
            answer = _answer(proof) if proof.steps else answer
        return answer, needed_steps(proof), True


def _answer(proof: Proof) -> Answer:
    value, failure = proof.conclude()
    return answer_for(value) if failure is False else UNKNOWN


def _pruned(proof: Proof, steps: list[AnyStep], answer: Answer) -> list[AnyStep]:
    """Drop each theorem, earlier alternations, and the refuted tries before a witness, if the answer stands so."""
    theorems = sorted({step.theorem for step in steps if isinstance(step, Cite)}, reverse=True)
    groups: list[Sequence[AnyStep]] = [[s for s in steps if isinstance(s, Cite) and s.theorem == t] for t in theorems]
    flips = [step for step in steps if isinstance(step, Alternate)]
    groups.append([step for i, step in enumerate(flips) if any(step.about == later.about for later in flips[i + 1 :])])
    if steps and isinstance(steps[-1], Witness):
        groups.append([step for step in steps if isinstance(step, BySigns | FewTraces)])
    for group in filter(None, groups) if answer.verdict != "unknown" else []:
        fewer = Proof(proof.claim, replace(proof.setting, read=None))
        for step in (step for step in steps if not any(step is dropped for dropped in group)):
            with suppress(Rejected):
                fewer.add(step)
        with suppress(Rejected, InputError):
            if _answer(fewer) == answer:
                steps = needed_steps(fewer)
    return steps


def needed_steps(proof: Proof) -> list[AnyStep]:
    """The steps that the last evaluation of the claim rests on, in order."""
    needed = set(proof.facts.used)
    for number, accepted in reversed(list(proof.steps.items())):
        needed |= accepted.premises if number in needed else set()
    return [accepted.step for number, accepted in proof.steps.items() if number in needed]
