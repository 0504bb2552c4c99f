"""The only maker of verdicts."""

from dataclasses import dataclass

from shatterproof.kernel.algebra import ranges
from shatterproof.kernel.algebra.numbers import INF, is_extended, is_infinite, number_text, rank
from shatterproof.kernel.algebra.polynomials import Poly
from shatterproof.kernel.algebra.ranges import PRECISIONS
from shatterproof.kernel.builtins import library
from shatterproof.kernel.certificate import FORMAT
from shatterproof.kernel.errors import Blocked, Rejected, require
from shatterproof.kernel.logic.circuit import is_truth
from shatterproof.kernel.proof import Memory, Proof
from shatterproof.kernel.rules.step import typed
from shatterproof.kernel.spaces.data import Json
from shatterproof.kernel.values.arithmetic import kind
from shatterproof.kernel.values.cases import Cases, Value
from shatterproof.kernel.values.collections import is_closed
from shatterproof.kernel.values.text import DIGITS, decimal, show
from shatterproof.language.errors import InputError
from shatterproof.language.scope import Scope
from shatterproof.language.source import Source
from shatterproof.language.syntax import Definition

ANSWER = ("verdict", "value", "lower", "upper")


@dataclass(frozen=True)
class Verified:
    name: str
    title: str
    answer: dict[str, str]
    """The verdict and, if the certificate is for a term that is not a formula, its value or its bounds."""
    value: Value
    rests_on: list[str]
    redefines: list[str]
    proof: Proof


def verify(certificate: Json, memory: Memory | None = None) -> Verified:
    """Recheck a certificate from its own text: parse it, check each step, and evaluate the claim with the facts."""
    stored = typed(certificate, dict, "a certificate")
    require(typed(stored.get("format"), int, "`format`") == FORMAT, f"this release reads format {FORMAT} only")
    name, title, text = (
        typed(stored.get(key, "" if key == "title" else None), str, f"`{key}`") for key in ("name", "title", "claim")
    )
    try:
        scope = Scope(library(standard=False))
        for definition in typed(stored.get("definitions"), list, "`definitions`"):
            scope.define(Source(typed(definition, str, "a definition"), "<definitions>"))
        claim = scope.term(Source(text, "<claim>"))
        proof = Proof(claim, typed(stored.get("data", {}), dict, "`data`"), None, memory or Memory())
        for number, step in enumerate(typed(stored.get("steps"), list, "`steps`"), 1):
            try:
                proof.add(step)
            except Rejected as rejection:
                raise Rejected(f"step {number}: {rejection}") from rejection
        value, trouble = proof.conclude()
        answer = answer_for(value)
    except InputError as error:
        raise Rejected(error.message) from error
    except RecursionError as error:
        raise Rejected("the certificate is nested too deeply") from error
    require(answer != {"verdict": "unknown"}, "the steps do not settle the claim")
    require(trouble is False, "the claim is not shown to be defined everywhere")
    require(answer == {key: stored[key] for key in ANSWER if key in stored}, "the steps lead to another answer")
    cited = {step.stored["theorem"] for step in proof.steps.values() if step.stored["rule"] == "cite"}
    return Verified(name, title, answer, value, sorted(cited), redefined(proof.definitions), proof)


def answer_for(value: Value) -> dict[str, str]:
    if isinstance(value, bool):
        return {"verdict": "proved" if value else "refuted"}
    if isinstance(value, Blocked) or is_truth(value) or not (kind(value) == "a number" or is_closed(value)):
        return {"verdict": "unknown"}
    if kind(value) != "a number":
        return {"verdict": "proved", "value": show(value, None, digits=DIGITS)}
    digits, low, high = decimal(value) if isinstance(value, Poly) and is_closed(value) else (None, None, None)
    if digits is None:
        digits, (low, high) = number_text(value) if is_extended(value) else None, bounds(value)
    known = {"verdict": "proved", "value": digits} if digits else {"verdict": "unknown"}
    return known | {"lower": number_text(low), "upper": number_text(high)}


def bounds(number: Value) -> tuple[Value, Value]:
    """Rational or infinite bounds on a number."""
    ends = []
    for case in number.values if isinstance(number, Cases) else [number]:
        for side, end in enumerate((case, case) if is_extended(case) else ranges.enclose(case, PRECISIONS[0])):
            exact = end if is_infinite(end) else ranges.exact(end)
            ends.append((-INF, INF)[side] if exact is None else exact)
    return min(ends, key=rank), max(ends, key=rank)


def redefined(definitions: list[Definition]) -> list[str]:
    """The standard names that are defined here in a way other than the standard one."""
    standard = library()
    taken = (d for d in definitions if d.name in standard.sources or d.name in standard.builtins)
    return sorted({definition.name for definition in taken if not standard.is_standard(definition)})
