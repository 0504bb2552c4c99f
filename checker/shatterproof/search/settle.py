"""From a claim to a certificate."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from shatterproof.kernel.api import (
    FORMAT,
    Blocked,
    Cache,
    Json,
    OutOfTime,
    Proof,
    Reader,
    Rejected,
    Undefined,
    answer_for,
    is_truth,
    kind,
    remaining,
    time_limit,
)
from shatterproof.language.errors import InputError
from shatterproof.language.syntax import Claim
from shatterproof.search.prover import Evaluated, Prover, finish
from shatterproof.search.reasons import reason
from shatterproof.search.strategies import strategy

GRACE_SECONDS = 0.3
_MEND = "compare it with something, or use `shatterproof eval`"


@dataclass
class SearchCache:
    """What the searches of one run share. No verdict depends on it."""

    memory: Cache = field(default_factory=Cache)
    found: dict[Hashable, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Attempt:
    certificate: dict[str, Json] | None
    """Without its name and title, which are put on when it is accepted."""
    reason: str = ""
    out_of_time: bool = False


def settle(claim: Claim, reader: Reader, theorems: bool, cache: SearchCache, formula: bool) -> Attempt:
    """Search until the time limit. A term that need not be a `formula` may get a certificate for its bounds alone."""
    proof = Proof(claim.formula, {}, reader, cache.memory)
    prover = Prover(proof, strategy, theorems, cache.found)
    late = False
    outcome: Evaluated = None, True

    def question() -> Evaluated:
        value, failure = proof.conclude()
        if formula and not isinstance(value, Blocked) and not is_truth(value):
            raise Undefined(f"a claim is a formula, but this is {kind(value)}; {_MEND}", claim.formula.place)
        prover.open_goals = prover.open_goals_of((value, failure), claim.expected == "proved")
        return value, failure

    try:
        finish(prover.settle(question, claim.expected == "proved"))
        outcome = proof.conclude()
        steps = _pruned(claim, proof, needed_steps(proof), outcome, cache.memory)
    except OutOfTime:
        late = True
        with suppress(OutOfTime), time_limit(GRACE_SECONDS):
            outcome = proof.conclude() if proof.steps else outcome
        steps = needed_steps(proof)
    with time_limit(max(remaining(), GRACE_SECONDS)):
        answer = answer_for(outcome[0]) if outcome[1] is False else {"verdict": "unknown"}
        why = reason(prover) if answer["verdict"] == "unknown" else ""
    certificate = None
    if answer != {"verdict": "unknown"}:
        definitions = [definition.text for definition in proof.definitions]
        certificate = {
            "format": FORMAT,
            "claim": claim.formula.text,
            "definitions": definitions,
            **answer,
            "steps": steps,
        }
        certificate |= {"data": dict(sorted(proof.data.table.items()))} if proof.data.table else {}
    return Attempt(certificate, why, late)


def _pruned(claim: Claim, proof: Proof, steps: list[Json], outcome: Evaluated, memory: Cache) -> list[Json]:
    """Drop each theorem, earlier flips, and the refuted tries before a witness, if the answer stands without them."""
    theorems = {step["theorem"] for step in steps if step["rule"] == "cite"}
    groups = [[step for step in steps if step.get("theorem") == theorem] for theorem in sorted(theorems, reverse=True)]
    flips = [step for step in steps if step["rule"] == "alternate"]
    groups.append([step for i, step in enumerate(flips) if any(step["about"] == s["about"] for s in flips[i + 1 :])])
    if any("values" in step for step in steps[-1:]):
        groups.append([step for step in steps if step["rule"] == "signs"])
    for group in filter(None, groups) if outcome[1] is False and answer_for(outcome[0])["verdict"] != "unknown" else []:
        fewer = Proof(claim.formula, proof.data.table, None, memory)
        for step in (step for step in steps if not any(step is dropped for dropped in group)):
            with suppress(Rejected):
                fewer.add(step)
        with suppress(Rejected, InputError):
            value, failure = fewer.conclude()
            if failure is False and answer_for(value) == answer_for(outcome[0]):
                steps = needed_steps(fewer)
    return steps


def needed_steps(proof: Proof) -> list[Json]:
    """The steps that the last evaluation of the claim rests on, in order."""
    needed = set(proof.facts.used)
    for digest, step in reversed(proof.steps.items()):
        needed |= step.premises if digest in needed else set()
    return [step.stored for digest, step in proof.steps.items() if digest in needed]
